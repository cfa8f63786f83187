/* Sums the field at points, over a tree of its own. */
#ifndef MB_PASSES_FIELD_SAMPLE_H
#define MB_PASSES_FIELD_SAMPLE_H

#include "gpu/rounds.h"
#include "passes/field/tree.h"

enum { MB_SAMPLE_BATCH = 1 << 15 }; /* points at a time */

/* The tree has one float on each of three axes. Where that is too little, balls and points carry
 * all their coordinates beside it, four axes a texel. Each is the sum of `parts` floats: one is
 * relative to `origin`, and three hold any double exactly. */
typedef struct mb_coordinates {
    int dims;
    int parts; /* 0, 1 or MB_EXACT_PARTS */
    const double *origin;
} mb_coordinates;

enum { MB_EXACT_PARTS = 3 };

/* For one place. */
size_t mb_coordinate_texels(const mb_coordinates *format);
void mb_write_coordinates(const mb_coordinates *format, const double *place, float *texels);

/* The sum at one point, in thresholds and the tree's units. */
typedef struct mb_point_sum {
    float gradient[3], value;
    int32_t walk[4]; /* where the next round carries on */
} mb_point_sum;

typedef struct mb_sample_pass {
    mb_tree tree;
    mb_coordinates format;
    mb_buffer ball_coordinates;
    mb_buffer points; /* a texel in the tree's units, then the coordinates */
    mb_buffer sums;   /* an mb_point_sum a point */
    mb_rounds rounds;
} mb_sample_pass;

typedef struct mb_sample_points {
    const mb_buffer *staging; /* holds the points, and gets the sums */
    uint32_t count;
    bool wants_gradient;
    int group; /* whose field it is */
} mb_sample_points;

/* `staging` holds the balls' coordinates, if the format has any. */
void mb_sample_pass_record_index(mb_batch *batch, mb_sample_pass *pass, mb_sort *sort,
                                 const mb_balls *balls, const mb_buffer *staging);
void mb_sample_pass_record(mb_batch *batch, mb_sample_pass *pass, const mb_balls *balls,
                           const mb_sample_points *points);

void mb_sample_pass_release(mb_gpu *gpu, mb_sample_pass *pass);

#endif
