#include "passes/field/derive.h"

#include "core/numbers.h"

#include <float.h>

#include "derive.comp.h"

static DerivePush describe(const mb_balls *balls, const mb_given_planes *given) {
    float shift[3], remainder[3];
    bool shifts = false;
    for (int axis = 0; axis < 3; axis++) {
        const double exact = balls->origin[axis] - given->origin[axis];
        shift[axis] = (float)exact;
        remainder[axis] = (float)mb_float_remainder(exact);
        shifts |= exact != 0;
    }
    const float support_scale = (float)balls->falloff.support_scale;
    /* Farther off, floats are a reach apart, and would heap the balls on a few points. */
    const bool hides_far = shifts && !mb_is_inverse_square(balls);
    return (DerivePush){.shift = {shift[0], shift[1], shift[2], 0},
                        .remainder = {remainder[0], remainder[1], remainder[2], 0},
                        .count = (int)balls->count,
                        .stride = (int)given->stride,
                        .group = given->group,
                        .last_group = balls->traits.last_group,
                        .support_scale = support_scale,
                        .sharp_radii = hides_far ? 0x1p23F * support_scale : FLT_MAX};
}

void mb_derive_record(mb_batch *batch, const mb_balls *balls, const mb_given_planes *given) {
    const mb_buffer *unread = given->places;
    const bool is_shaped = given->boxes;
    mb_batch_dispatch(batch,
                      MB_DISPATCH(derive, .HAS_REMAINDERS = given->remainders, .SHAPED = is_shaped,
                                  .places = given->places, .looks = given->looks,
                                  .boxes = is_shaped ? given->boxes : unread,
                                  .scales = is_shaped ? given->scales : unread,
                                  .rotations = is_shaped ? given->rotations : unread,
                                  .remainders = given->remainders ? given->remainders : unread,
                                  .derived_places = balls->places, .shape_rows = balls->shape_rows,
                                  .push = describe(balls, given),
                                  .groups = mb_divide_up(balls->count, GROUP_SIZE)));
}
