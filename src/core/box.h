#ifndef MB_CORE_BOX_H
#define MB_CORE_BOX_H

#include "core/numbers.h"

#include <metaballs/metaballs.h>

static inline void mb_box_take_in(mb_box *box, const float *point) {
    for (int axis = 0; axis < 3; axis++) {
        box->low[axis] = MB_MIN(box->low[axis], point[axis]);
        box->high[axis] = MB_MAX(box->high[axis], point[axis]);
    }
}

static inline mb_box mb_box_around(mb_box a, mb_box b) {
    for (int axis = 0; axis < 3; axis++) {
        a.low[axis] = MB_MIN(a.low[axis], b.low[axis]);
        a.high[axis] = MB_MAX(a.high[axis], b.high[axis]);
    }
    return a;
}

#endif
