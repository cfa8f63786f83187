/* One sum over the balls at every pixel, and the steps that plan and record it. A picture takes one
 * such sum, or with inverse-square and many colours, one for the field and one for the colours. */
#ifndef MB_PASSES_PICTURE_SUM_H
#define MB_PASSES_PICTURE_SUM_H

#include "layout.h"
#include "passes/picture/picture.h"
#include "picture/plan.h"

enum {
    MB_MAX_TREE_HEIGHT = 40,
    MB_WINDOW_ROWS = 8, /* the most rows of cells that a tile visits in one level */
    MB_SUM_LIFTED = 3,  /* that constant's number */
    MB_SUM_CONSTANT_COUNT = 9
};

typedef struct mb_sum {
    const mb_gpu *gpu;
    const mb_balls *balls;
    const mb_canvas *canvas;
    mb_picture_pass *pass;
    bool is_tint, has_specks, is_lifted, has_colors, are_alike, adds_areas; /* as in plan.glsl */
    Plan plan;
    double share; /* of the picture that these rows are, and so of the balls to expect in them */
    double pairs; /* of a ball and a pixel, at most */
} mb_sum;

/* The first constants and bindings of a shader that includes plan.glsl. */
#define MB_SUM_CONSTANTS(sum)                                                                      \
    (sum)->balls->falloff.kernel, (sum)->is_tint, (sum)->has_specks, (sum)->is_lifted,             \
        (sum)->has_colors, (sum)->plan.level_count > 1, (sum)->plan.tree_height > 0,               \
        (sum)->are_alike, (sum)->adds_areas
#define MB_SUM_BINDINGS(sum)                                                                       \
    MB_BALL_BINDINGS((sum)->balls), mb_uniform(&(sum)->pass->plan),                                \
        mb_reads(&(sum)->pass->plan, MB_UVEC4)

/* The pixels that the field is summed at, apron and all. */
static inline double mb_sum_pixels(const mb_sum *sum) {
    return (double)sum->plan.size.x * sum->plan.size.y;
}

/* The pixels that one invocation sums. Colours take five times the registers. */
static inline ivec2 mb_gather_tile(const mb_gpu *gpu, bool has_colors) {
    const uint32_t quads =
        has_colors ? gpu->tuning.picture.color_tile_quads : gpu->tuning.picture.tile_quads;
    return (ivec2){4 * (int)quads, (int)gpu->tuning.picture.tile_rows};
}

/* These two replace a plan's one cell by cells or by a tree, where that is faster. */
void mb_plan_cells(mb_sum *sum);
void mb_plan_tree(mb_sum *sum);

/* The most cells that those make for a grid of this size. */
uint32_t mb_most_cells(ivec2 size);
uint32_t mb_most_tree_cells(ivec2 size);

void mb_filing_reserve(mb_batch *batch, const mb_sum *sum, mb_sort *sort);
void mb_filing_record(mb_batch *batch, const mb_sum *sum, const mb_sort *sort);
void mb_far_field_reserve(mb_batch *batch, const mb_sum *sum);
void mb_far_field_record(mb_batch *batch, const mb_sum *sum);
void mb_gather_record(mb_batch *batch, const mb_sum *sum);
void mb_shade_record(mb_batch *batch, const mb_sum *sum);

#endif
