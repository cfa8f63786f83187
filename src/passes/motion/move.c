#include "passes/motion/move.h"

#include "core/numbers.h"
#include "layout.h"
#include "passes/motion/walls.h"

#include <string.h>

#include "move.comp.h"

void mb_move_record(mb_batch *batch, const mb_movers *balls, const mb_motion *motion,
                    uint32_t steps) {
    float low[4] = {0};
    float high[4] = {0};
    float kick[4] = {0};
    for (int axis = 0; axis < 3; axis++) {
        const double from = motion->bounds.low[axis] - balls->origin[axis];
        const double to = motion->bounds.high[axis] - balls->origin[axis];
        low[axis] = mb_wall_at(from, to);
        high[axis] = MB_MAX(mb_wall_at(to, from), low[axis]);
        kick[axis] = from < to ? (float)(motion->gravity[axis] * motion->seconds) : 0;
    }
    MovePush push = {.seconds = (float)motion->seconds,
                     .bounce = (float)motion->bounce,
                     .steps = (int)steps,
                     .count = (int)balls->count};
    memcpy(&push.low, low, sizeof low);
    memcpy(&push.high, high, sizeof high);
    memcpy(&push.kick, kick, sizeof kick);
    mb_batch_dispatch(batch,
                      MB_DISPATCH(move, .AXES = balls->is_flat && kick[2] == 0 ? 2 : 3,
                                  .places = balls->places, .remainders = balls->remainders,
                                  .velocities = balls->velocities, .place_halves = balls->places,
                                  .new_remainders = balls->remainders,
                                  .velocity_halves = balls->velocities, .push = push,
                                  .groups = mb_divide_up(balls->count, GROUP_SIZE)));
    mb_batch_mark(batch, "move");
}
