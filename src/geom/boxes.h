/* Boxes along the axes. */
#ifndef MB_GEOM_BOXES_H
#define MB_GEOM_BOXES_H

#include "core/numbers.h"

#include <metaballs/metaballs.h>

static inline mb_box mb_box_empty(void) {
    return (mb_box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
}

/* Takes in a cube of this half side. */
static inline void mb_box_add(mb_box *box, const double *middle, double half_side) {
    for (int axis = 0; axis < 3; axis++) {
        box->low[axis] = MB_MIN(box->low[axis], middle[axis] - half_side);
        box->high[axis] = MB_MAX(box->high[axis], middle[axis] + half_side);
    }
}

static inline mb_box mb_box_widened(mb_box box, double margin) {
    for (int axis = 0; axis < 3; axis++) {
        box.low[axis] -= margin;
        box.high[axis] += margin;
    }
    return box;
}

static inline mb_box mb_box_around(const double *point, double half_side) {
    return mb_box_widened((mb_box){{point[0], point[1], point[2]}, {point[0], point[1], point[2]}},
                          half_side);
}

static inline mb_box mb_box_moved(mb_box box, const double *shift) {
    for (int axis = 0; axis < 3; axis++) {
        box.low[axis] += shift[axis];
        box.high[axis] += shift[axis];
    }
    return box;
}

/* The longest side. */
static inline double mb_box_width(const mb_box *box) {
    const double x = box->high[0] - box->low[0], y = box->high[1] - box->low[1];
    return MB_MAX(MB_MAX(x, y), box->high[2] - box->low[2]);
}

/* The squared distance between two boxes: 0 where they meet. */
static inline double mb_box_gap2(const mb_box *one, const mb_box *other) {
    double sum = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double gap =
            MB_MAX(one->low[axis] - other->high[axis], other->low[axis] - one->high[axis]);
        sum += gap > 0 ? gap * gap : 0;
    }
    return sum;
}

static inline double mb_distance2(const double *one, const double *other) {
    const double x = one[0] - other[0], y = one[1] - other[1], z = one[2] - other[2];
    return x * x + y * y + z * z;
}

#endif
