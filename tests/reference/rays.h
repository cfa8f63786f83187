/* The oracle for 3D pictures: the camera as the manual defines it, and the field in small steps
 * along a ray, in double precision. */
#ifndef TESTS_REFERENCE_RAYS_H
#define TESTS_REFERENCE_RAYS_H

#include "reference/field.h"

typedef struct reference_ray {
    double origin[3], direction[3];
} reference_ray;

/* `x` and `y` are in pixels from the top left corner. The camera's up must not be zero. */
reference_ray reference_camera_ray(const mb_picture *picture, double x, double y);

typedef struct reference_scene {
    mb_field field;
    const mb_ball *balls;
    size_t count;
    double step, farthest; /* of the search along a ray */
} reference_scene;

/* How wrong it is to say that the ray first meets the surface at `distance`, which may be infinite,
 * as a share of the stated accuracy: the larger of how far the field there is from the threshold,
 * and how far it goes past the threshold anywhere before. */
double reference_ray_miss(const reference_scene *scene, const reference_ray *ray, double distance);

/* The same with a shape and a group for each ball; either may be NULL. From inside a group, the
 * surface is also where another's field passes its own. */
double reference_ray_miss_among(const reference_scene *scene, const mb_shape *shapes,
                                const uint8_t *groups, const reference_ray *ray, double distance);

#endif
