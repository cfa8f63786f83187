/* Turns a liquid's motion into inner steps, and into the solver's units. */
#ifndef MB_PASSES_MOTION_FLOW_PLAN_H
#define MB_PASSES_MOTION_FLOW_PLAN_H

#include "motion/flow.h"
#include "passes/motion/move.h"

/* An obstacle, as flow_obstacles.comp reads it. The scale is positive and the rotation a unit. */
typedef struct mb_pose {
    float centre[3], radius;
    float box[4], scale[4], rotation[4];
} mb_pose;

typedef struct mb_sweep {
    mb_pose before, after; /* a step */
} mb_sweep;

typedef struct mb_flow {
    mb_movers balls; /* with the obstacles among them */
    const mb_buffer *looks;
    uint32_t capacity;
    double radius; /* 0 if there is no ball to move */
    const uint32_t *group_counts;
    const mb_sweep *obstacles;
    uint32_t obstacle_count;
} mb_flow;

typedef struct mb_flow_plan {
    int dims;
    bool has_groups, expands;
    uint32_t steps; /* inner; 0 if nothing moves */
    FlowPlan shared;
    vec4 table[FIRST_PULL_TEXEL + MB_MAX_FORCES];
} mb_flow_plan;

/* The cells in the table of so many balls. */
uint32_t mb_flow_key_count(uint32_t balls);

mb_flow_plan mb_plan_flow(const mb_flow *liquid, const mb_motion *motion);

#endif
