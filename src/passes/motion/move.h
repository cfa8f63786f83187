/* Moves balls, and bounces them off the walls. */
#ifndef MB_PASSES_MOTION_MOVE_H
#define MB_PASSES_MOTION_MOVE_H

#include "gpu/batch.h"

typedef struct mb_movers {
    const mb_buffer *places, *remainders, *velocities;
    uint32_t count;
    const double *origin;
    bool is_flat; /* all have one z, and the walls hold them there */
} mb_movers;

/* Takes `steps` steps of a motion that has been checked. */
void mb_move_record(mb_batch *batch, const mb_movers *balls, const mb_motion *motion,
                    uint32_t steps);

#endif
