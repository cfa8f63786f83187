#include "core/numbers.h"
#include "layout.h"
#include "passes/field/balls.h"

#include <string.h>

static const uint32_t move_code[] =
#include "move.comp.inc"
    ;

/* Rounded towards the other wall, so that a centre on it is inside the bounds as given. */
static float wall_at(double wall, double other) {
    const float rounded = (float)wall;
    const bool outside = other > wall ? rounded < wall : other < wall && rounded > wall;
    return outside ? nextafterf(rounded, (float)other) : rounded;
}

void mb_move_record(mb_batch *batch, const mb_balls *balls, const mb_motion *motion,
                    uint32_t steps) {
    float low[4] = {0};
    float high[4] = {0};
    float kick[4] = {0};
    for (int axis = 0; axis < 3; axis++) {
        const double from = motion->bounds.low[axis] - balls->origin[axis];
        const double to = motion->bounds.high[axis] - balls->origin[axis];
        low[axis] = wall_at(from, to);
        high[axis] = MB_MAX(wall_at(to, from), low[axis]);
        kick[axis] = from < to ? (float)(motion->gravity[axis] * motion->seconds) : 0;
    }
    MovePush push = {.seconds = (float)motion->seconds,
                     .bounce = (float)motion->bounce,
                     .steps = (int)steps,
                     .count = (int)balls->count};
    memcpy(&push.low, low, sizeof low);
    memcpy(&push.high, high, sizeof high);
    memcpy(&push.kick, kick, sizeof kick);
    const bool is_flat =
        balls->traits.centres.low[2] == balls->traits.centres.high[2] && kick[2] == 0;
    mb_dispatch dispatch = {
        .shader = MB_SHADER(move_code),
        .constants = {is_flat ? 2 : 3},
        .bindings = {balls->shapes, balls->velocities, balls->shapes, balls->velocities},
        MB_PUSH(push),
        .groups = mb_divide_up(balls->count, GROUP_SIZE)};
    for (int i = 0; i < 4; i++) dispatch.bindings[i].access = MB_WRITE;
    dispatch.bindings[2].texel = dispatch.bindings[3].texel = MB_VEC2;
    mb_batch_dispatch(batch, &dispatch);
    mb_batch_mark(batch, "move");
}
