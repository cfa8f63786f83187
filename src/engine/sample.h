/* What mb_scene_sample and mb_sample share. */
#ifndef MB_ENGINE_SAMPLE_H
#define MB_ENGINE_SAMPLE_H

#include "engine/scene.h"

typedef struct mb_places {
    mb_array array;
    size_t count;
    int dims;
} mb_places;

/* Errors: MB_ERROR_ARGUMENT names the first bad one, as a `name`. */
mb_status mb_check_places(const char *name, const mb_places *places, mb_error *error);

typedef struct mb_sampling {
    mb_places points;
    int group;
    /* Its F is added to the values, or else replaces the lesser ones, and their gradients. */
    bool adds;
    float *values, *gradients; /* the gradients may be NULL */
    /* Optional. It is told how many points are done, and returns false to cancel. */
    bool (*progress)(void *user, size_t done);
    void *user;
} mb_sampling;

/* Builds the scene's index for samples. If the format has coordinates, the staging buffer holds the
 * balls'. */
mb_status mb_scene_index_for_samples(mb_scene *scene, const mb_coordinates *format,
                                     mb_error *error);

/* Needs that index. */
mb_status mb_scene_take_samples(mb_scene *scene, const mb_sampling *sampling, mb_error *error);

#endif
