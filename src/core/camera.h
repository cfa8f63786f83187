/* The pinhole camera: its axes, its checks and its default place. */
#ifndef MB_CORE_CAMERA_H
#define MB_CORE_CAMERA_H

#include <math.h>
#include <metaballs/metaballs.h>

typedef struct mb_vector {
    double x, y, z;
} mb_vector;

static inline mb_vector mb_vector_of(const double values[3]) {
    return (mb_vector){values[0], values[1], values[2]};
}

static inline void mb_vector_store(mb_vector v, double values[3]) {
    values[0] = v.x;
    values[1] = v.y;
    values[2] = v.z;
}

/* a + times * b */
static inline mb_vector mb_vector_add(mb_vector a, double times, mb_vector b) {
    return (mb_vector){a.x + times * b.x, a.y + times * b.y, a.z + times * b.z};
}

static inline double mb_vector_dot(mb_vector a, mb_vector b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline mb_vector mb_vector_cross(mb_vector a, mb_vector b) {
    return (mb_vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/* The zero vector stays as it is. */
static inline mb_vector mb_vector_unit(mb_vector v) {
    const double length = hypot(hypot(v.x, v.y), v.z);
    return length > 0 ? (mb_vector){v.x / length, v.y / length, v.z / length} : v;
}

typedef struct mb_span_along {
    double low, high;
} mb_span_along;

/* The least and the greatest dot product of `direction` with a point of the box. */
static inline mb_span_along mb_box_span(const mb_box *box, mb_vector direction) {
    const double along[] = {direction.x, direction.y, direction.z};
    mb_span_along span = {0, 0};
    for (int axis = 0; axis < 3; axis++) {
        span.low += fmin(along[axis] * box->low[axis], along[axis] * box->high[axis]);
        span.high += fmax(along[axis] * box->low[axis], along[axis] * box->high[axis]);
    }
    return span;
}

typedef struct mb_camera_axes {
    mb_vector right, up, forward;
} mb_camera_axes;

/* Errors: MB_ERROR_ARGUMENT. */
mb_status mb_camera_check(const mb_camera *camera, mb_error *error);

/* Of a camera that has been checked. */
mb_camera_axes mb_camera_axes_of(const mb_camera *camera);

/* The world's upward unit vector, which is y unless the camera says. */
mb_vector mb_camera_up(const mb_camera *camera);

/* The axes of a level camera that looks at the world's front: x, y and -z where y is up. */
mb_camera_axes mb_world_axes(const mb_camera *camera);

/* The height that the camera shows at its target. */
double mb_camera_shown_height(const mb_camera *camera);

/* The default of mb_picture.tint_depth. */
static inline double mb_camera_tint_depth(const mb_camera *camera) {
    return mb_camera_shown_height(camera) / 2;
}

mb_vector mb_camera_direction(const mb_camera_axes *axes, double right, double up, double forward);

/* Half the picture's height, one unit ahead. */
double mb_camera_slope(const mb_camera *camera);

/* Looks at the box's centre from the front right and a little above, from as near as shows all of
 * it with this margin. `aspect` is width over height. */
void mb_camera_frame(mb_camera *camera, const mb_box *box, double aspect, double margin,
                     bool ortho);

#endif
