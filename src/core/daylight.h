/* What an environment does to a matte surface: one key light, which casts shadows, and the rest as
 * a quadratic in the normal (Ramamoorthi and Hanrahan, 2001). */
#ifndef MB_CORE_DAYLIGHT_H
#define MB_CORE_DAYLIGHT_H

#include "core/camera.h"

/* The terms are 1, x, y, z, xy, yz, zx, 3yy - 1 and xx - zz. */
enum { MB_AMBIENT_TERMS = 9 };

/* On the environment's axes, y up. Colours are what a white surface shows. */
typedef struct mb_daylight {
    mb_vector to_key;
    mb_vector key; /* on a surface that faces it */
    mb_vector ambient[MB_AMBIENT_TERMS];
} mb_daylight;

/* Of an image as mb_scene_set_environment takes it. */
mb_daylight mb_daylight_of(const float *light, uint32_t width, uint32_t height);

/* What a level, white floor shows, but for the key light. */
static inline mb_vector mb_daylight_from_above(const mb_daylight *daylight) {
    const mb_vector *terms = daylight->ambient;
    return mb_vector_add(mb_vector_add(terms[0], 1, terms[2]), 2, terms[7]);
}

#endif
