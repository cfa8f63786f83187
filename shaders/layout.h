/* What the host and the shaders of the common passes share. */
#ifndef MB_SHADERS_LAYOUT_H
#define MB_SHADERS_LAYOUT_H

#include "shared.h"

#define GROUP_SIZE 64
#define SLICE_GROUPS 32 /* in a row of a dispatch that may run long; a slice is whole rows */

/* The first member of the push constants of a shader that includes rounds.glsl. */
SHARED_STRUCT(Round) {
    int index;
    int request_slot;
};
SHARED_SIZE(Round, 8)

#define FIRST_SAVED_TEXEL 2 /* of round_requests, in a paced batch */

SHARED_STRUCT(SceneInfo) {
    int count;
    int place_stride, look_stride; /* texels from one ball to the next */
    int look_offset;               /* of the first */
    uint last_group;
    float threshold;
    float support_scale;   /* support over radius */
    float amplitude_scale; /* amplitude over weight */
    float max_weight;
    float steepness, tail, table_steps;
    float color_reach, ample_color_weight; /* as in blend.h */
};
SHARED_SIZE(SceneInfo, 56)

SHARED_STRUCT(MovePush) {
    vec4 low, high; /* the walls */
    vec4 kick;      /* gravity * seconds */
    float seconds, bounce;
    int steps, count;
};
SHARED_SIZE(MovePush, 64)

SHARED_STRUCT(DerivePush) {
    vec4 shift, remainder; /* their sum is the new origin */
    int count;
    int stride; /* texels from one ball to the next: above 1 in a host's buffer */
    int group;  /* the one to keep, or -1 */
    uint last_group;
    float support_scale;
    float sharp_radii; /* a ball that lies more of them away is left out */
};
SHARED_SIZE(DerivePush, 56)

SHARED_STRUCT(ScanPush) {
    int texels; /* of four values, in a row */
    int rows;
    int span;             /* texels of a row for each invocation */
    int partials, totals; /* where this level's sums start in the scratch buffer */
    int first;            /* the texel at which the values start */
};
SHARED_SIZE(ScanPush, 24)

SHARED_STRUCT(SortPush) {
    int count, run_length;
    int shift, digit_mask;
    int digit_stride, run_stride; /* between counters */
};
SHARED_SIZE(SortPush, 24)

/* In place of an attribute's number. Those that count are under half of it. */
#define NO_VALUE 2e30

#define STARTS_EACH 16 /* keys an invocation */

SHARED_STRUCT(StartsPush) {
    int count, key_count;
};
SHARED_SIZE(StartsPush, 8)

#endif
