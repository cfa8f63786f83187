/* The field's value at any points, in up to MB_MAX_DIMS dimensions. The rules on errors, ownership
 * and threads are those of metaballs.h. */
#ifndef METABALLS_SAMPLE_H
#define METABALLS_SAMPLE_H

#include <metaballs/metaballs.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct mb_sample_desc {
    mb_field field;
    int dims; /* 1 to MB_MAX_DIMS */

    size_t ball_count;
    const double *centres; /* `dims` a ball */
    const float *radii;
    const float *weights; /* NULL gives each ball the weight 1 */

    size_t point_count;
    const double *points; /* `dims` a point */

    /* Optional. It is told the share of the work that is done, and returns false to cancel. */
    bool (*progress)(void *user, double fraction);
    void *user;

    /* Optional, one a ball, as in mb_ball_arrays. Shapes need 2 or 3 dimensions. */
    const mb_shape *shapes;
    const uint8_t *groups;
    uint64_t reserved[14];
} mb_sample_desc;

/* Sets `values[i]` to F at point i, and waits for them. With groups it is the greatest F of those
 * that have balls. The accuracy holds however far apart the balls and points lie. Either count may
 * be 0, and its arrays may then be NULL.
 * Errors: as mb_field_check; MB_ERROR_ARGUMENT names the first bad ball or point;
 * MB_ERROR_UNSUPPORTED for shapes in other dimensions, or with inverse-square;
 * MB_ERROR_LIMIT past MB_MAX_BALLS or MB_MAX_DIMS; MB_ERROR_CANCELLED. */
MB_API mb_status mb_sample(mb_context *context, const mb_sample_desc *desc, float *values,
                           mb_error *error);

/* The same for a scene as it now stands on the device, in three dimensions. Each point is x, y and
 * z. `gradients` may be NULL, or gets three floats a point; they head into the shape. With a count
 * of 0 the arrays may be NULL.
 *
 * It waits for the queue, so submit any recordings first. It keeps its index until the balls or the
 * field change, and a second call allocates nothing. A host's buffer may change unseen, so there
 * each call indexes the balls anew: ask for all of a frame's points at once.
 * Errors: MB_ERROR_ARGUMENT names the first bad point; MB_ERROR_UNSUPPORTED for
 * MB_LIKE_SPLASHSURF on a host's buffer. */
MB_API mb_status mb_scene_sample(mb_scene *scene, const mb_array *points, size_t count,
                                 float *values, float *gradients, mb_error *error);

#ifdef __cplusplus
}
#endif

#endif
