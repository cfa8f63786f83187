/* From the ways in which people give a shape to an mb_shape. */
#ifndef MB_CORE_POSING_H
#define MB_CORE_POSING_H

#include "core/numbers.h"

#include <metaballs/metaballs.h>

static inline mb_shape mb_plain_shape(void) {
    return (mb_shape){.scale = {1, 1, 1}, .rotation = {1, 0, 0, 0}};
}

/* Counterclockwise about z. */
static inline void mb_quaternion_of_degrees(double degrees, double quaternion[4]) {
    const double half = remainder(degrees, 360) * MB_PI / 360;
    quaternion[0] = cos(half);
    quaternion[1] = quaternion[2] = 0;
    quaternion[3] = sin(half);
}

static inline double mb_quaternion_length(const double quaternion[4]) {
    return hypot(hypot(quaternion[0], quaternion[1]), hypot(quaternion[2], quaternion[3]));
}

/* From one number, in degrees, or a quaternion that is not zero. One of unit length stays as it is,
 * so that a file reads back the same. */
static inline void mb_shape_set_rotation(mb_shape *shape, const double *values, size_t count) {
    double turn[4];
    if (count == 1) mb_quaternion_of_degrees(values[0], turn);
    const double *quaternion = count == 1 ? turn : values;
    const double length = mb_quaternion_length(quaternion);
    for (int i = 0; i < 4; i++)
        shape->rotation[i] = (float)(quaternion[i] / (fabs(length - 1) < 1e-6 ? 1 : length));
}

/* The capsule from `position` to `to`. It moves `position` to the middle. */
static inline mb_shape mb_capsule_between(double *position, const double *to, int dims) {
    double half[3] = {0};
    for (int axis = 0; axis < dims; axis++) {
        half[axis] = to[axis] / 2 - position[axis] / 2;
        position[axis] += half[axis];
    }
    mb_shape shape = mb_plain_shape();
    const double length = hypot(hypot(half[0], half[1]), half[2]);
    shape.box[0] = (float)length;
    /* Turns x to the nearer end, since a half turn would have no axis. */
    const double way = half[0] < 0 ? -1 : 1;
    const double turn[4] = {length + way * half[0], 0, 0 - way * half[2], way * half[1]};
    const double norm = mb_quaternion_length(turn);
    for (int i = 0; i < 4 && length > 0; i++) shape.rotation[i] = (float)(turn[i] / norm);
    return shape;
}

#endif
