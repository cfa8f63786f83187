/* Moves balls as a liquid. docs/liquid.md gives the method. */
#ifndef MB_PASSES_MOTION_FLOW_H
#define MB_PASSES_MOTION_FLOW_H

#include "passes/field/sort.h"
#include "passes/motion/flow_plan.h"

/* Scratch alone: all that lasts from step to step is in the scene's planes. */
typedef struct mb_flow_pass {
    mb_buffer plan, table;
    mb_buffer states[2], tags[2];
    mb_buffer starts, neighbors, neighbor_counts, pulls;
    mb_buffer poses, obstacles, contacts, contact_speeds;
} mb_flow_pass;

/* Takes one step of a motion that has been checked. */
void mb_flow_record(mb_batch *batch, mb_flow_pass *pass, mb_sort *sort, const mb_flow *liquid,
                    const mb_motion *motion);

void mb_flow_pass_release(mb_gpu *gpu, mb_flow_pass *pass);

#endif
