/* Sums the field at points, over a tree that has been built. */
#ifndef MB_PASSES_FIELD_SAMPLE_H
#define MB_PASSES_FIELD_SAMPLE_H

#include "passes/field/tree.h"

/* One round's work on one point. */
typedef struct mb_partial_sum {
    float sum;     /* in thresholds */
    int32_t level; /* negative once the point needs no further round */
    int32_t place, waiting;
} mb_partial_sum;

/* Coordinates are in the tree's units. */
typedef struct mb_sample_pass {
    const mb_balls *balls;
    const mb_tree *tree;
    uint32_t further_texels; /* each holds four of the axes past the third */
    mb_buffer ball_further;  /* those texels of each ball */
    mb_buffer points;        /* a texel for the first three axes, then those */
    mb_buffer sums;          /* an mb_partial_sum a point */
} mb_sample_pass;

void mb_sample_pass_record(mb_batch *batch, const mb_sample_pass *pass, uint32_t points,
                           bool resumes);

#endif
