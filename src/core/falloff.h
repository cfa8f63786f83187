/* A field's options as the numbers that the formulas take. */
#ifndef MB_CORE_FALLOFF_H
#define MB_CORE_FALLOFF_H

#include "kernel.h"

#include <metaballs/metaballs.h>

/* A ball's term is weight * amplitude_scale * kernel_value(distance^2 / support^2), where the
 * support is radius * support_scale. */
typedef struct mb_falloff {
    uint32_t kernel; /* as kernel.h numbers them */
    mb_like like;
    mb_surface surface;
    bool is_flat;   /* a liquid in two dimensions */
    double spacing; /* as in mb_field */
    double threshold, support_scale, amplitude_scale;
    double max_weight; /* of either sign; a ball with more counts as having this */
    double steepness;
    uint32_t table_count;
    vec2 table[MB_MAX_TABLE];
} mb_falloff;

/* Leaves `falloff` as it was on failure. Errors: as mb_field_check. */
mb_status mb_falloff_set(mb_falloff *falloff, const mb_field *field, mb_error *error);

Kernel mb_falloff_kernel(const mb_falloff *falloff);

static inline double mb_falloff_amplitude(const mb_falloff *falloff, double weight) {
    return fmax(fmin(weight, falloff->max_weight), -falloff->max_weight) * falloff->amplitude_scale;
}

/* The radius at which a lone ball of radius 1 shows. */
double mb_falloff_visible_radius(const mb_falloff *falloff, double weight);

#endif
