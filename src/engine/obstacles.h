/* The scene's fixed balls, as the host knows them: where each stands, and stood at the last step.
 */
#ifndef MB_ENGINE_OBSTACLES_H
#define MB_ENGINE_OBSTACLES_H

#include "core/list.h"
#include "engine/packing.h"
#include "passes/motion/flow.h"

typedef struct mb_obstacles {
    mb_list numbers; /* uint32_t, in the scene */
    mb_list sweeps;  /* mb_sweep, in the same order */
    size_t last_found;
} mb_obstacles;

/* Makes room for the fixed ones among these balls. */
mb_status mb_obstacles_reserve(mb_obstacles *obstacles, const mb_ball_arrays *balls,
                               mb_error *error);

/* The scene's ball `number` has been written, and is now the packed one. */
void mb_obstacles_note(mb_obstacles *obstacles, size_t number, bool was_fixed, mb_packed from,
                       size_t slot);

/* `count` balls from `first` on have gone, and `moved` from `source` on have taken their place. */
void mb_obstacles_remove(mb_obstacles *obstacles, size_t first, size_t count, size_t source,
                         size_t moved);

/* A step has brought each to its new pose. */
void mb_obstacles_settle(mb_obstacles *obstacles);

/* The box, widened to hold their centres. */
mb_box mb_obstacles_box(const mb_obstacles *obstacles, mb_box box);

void mb_obstacles_clear(mb_obstacles *obstacles);
void mb_obstacles_release(mb_obstacles *obstacles);

#endif
