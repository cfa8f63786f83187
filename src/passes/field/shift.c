#include "passes/field/shift.h"

#include "core/numbers.h"
#include "layout.h"

#include <float.h>

#include "shift.comp.h"

void mb_shift_record(mb_batch *batch, const mb_balls *balls, const mb_buffer *places,
                     const mb_buffer *remainders, const double *origin) {
    float shift[3], remainder[3];
    for (int axis = 0; axis < 3; axis++) {
        const double exact = balls->origin[axis] - origin[axis];
        shift[axis] = (float)exact;
        remainder[axis] = (float)mb_float_remainder(exact);
    }
    /* Farther off, floats are a reach apart, and would heap the balls on a few points. */
    const ShiftPush push = {.shift = {shift[0], shift[1], shift[2]},
                            .remainder = {remainder[0], remainder[1], remainder[2]},
                            .count = (int)balls->count,
                            .sharp_radii = mb_is_inverse_square(balls)
                                               ? FLT_MAX
                                               : 0x1p23F * (float)balls->falloff.support_scale};
    mb_batch_dispatch(batch, MB_DISPATCH(shift, .HAS_REMAINDERS = remainders, .places = places,
                                         .remainders = remainders ? remainders : places,
                                         .shifted_places = balls->places, .push = push,
                                         .groups = mb_divide_up(balls->count, GROUP_SIZE)));
}
