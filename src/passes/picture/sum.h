/* One sum over the balls at every pixel, and the steps that plan and record it. A picture takes one
 * such sum, and with inverse-square often a second: see SUM_BLEND. */
#ifndef MB_PASSES_PICTURE_SUM_H
#define MB_PASSES_PICTURE_SUM_H

#include "layout.h"
#include "passes/picture/picture.h"
#include "picture/plan.h"

enum {
    MB_MAX_TREE_HEIGHT = 40,
    MB_WINDOW_ROWS = 8 /* the most rows of cells that a tile visits in one level */
};

typedef struct mb_sum {
    const mb_gpu *gpu;
    const mb_balls *balls;
    const mb_canvas *canvas;
    mb_picture_pass *pass;
    uint32_t kind;                                                 /* SUM_FIELD or another */
    bool has_specks, adds_areas, is_lifted, has_colors, are_alike; /* as in plan.glsl */
    bool sifts, is_grouped, continues;
    bool has_palette; /* each group has one colour, so none are summed */
    uint32_t shape_kind;
    uint32_t present_groups; /* a bit for each that has balls */
    uint32_t styles;         /* a bit for each that those have */
    int margin;              /* pixels on each side beyond the apron, for a flood or a swell */
    Plan plan;
    struct mb_sketch {
        ivec2 size; /* 0 for none; the rest is as in GatherPush */
        vec2 shift;
        float scale, deep_value;
    } sketch;
    double share; /* of the picture that these rows are, and so of the balls to expect in them */
    double group_share; /* of the balls, that its groups have */
    double pairs;       /* of a ball and a pixel, at most */
} mb_sum;

static inline uint32_t mb_sum_speck_kind(const mb_sum *sum) {
    if (!sum->has_specks) return SPECKS_NONE;
    return sum->adds_areas ? SPECKS_SPREAD_AND_MEASURED : SPECKS_SPREAD;
}

/* Only for what seeks the edge between the samples: antialiasing and contours. */
static inline bool mb_sum_has_halos(const mb_sum *sum) {
    const mb_canvas *canvas = sum->canvas;
    return sum->balls->falloff.surface == MB_SURFACE_SPHERES &&
           (canvas->pixels ? canvas->picture->antialias : canvas->focus != 0);
}

static inline uint32_t mb_sum_cell_kind(const mb_sum *sum) {
    if (sum->plan.tree_height > 0) return CELLS_TREE;
    return sum->plan.level_count > 1 ? CELLS_GRIDS : CELLS_ONE_GRID;
}

static inline bool mb_sum_has_style(const mb_sum *sum, mb_style style) {
    return sum->styles >> style & 1;
}

/* Then the groups' colours mix outside the shapes. */
static inline bool mb_sum_glows(const mb_sum *sum) {
    return sum->is_grouped && sum->styles == 1 << STYLE_GLOW;
}

static inline uint32_t mb_sum_group_count(const mb_sum *sum) {
    return (uint32_t)(sum->plan.end_group - sum->plan.first_group);
}

/* The constants and the bindings of plan.glsl. */
#define MB_SUM_CONSTANTS(sum)                                                                      \
    .KERNEL = (sum)->balls->falloff.kernel, .SUM_KIND = (sum)->kind,                               \
    .SPECK_KIND = mb_sum_speck_kind(sum), .LIFTED = (sum)->is_lifted, .COLORS = (sum)->has_colors, \
    .CELL_KIND = mb_sum_cell_kind(sum), .HALOS = mb_sum_has_halos(sum), .ALIKE = (sum)->are_alike, \
    .SHAPE_KIND = (sum)->shape_kind, .SIFTS = (sum)->sifts, .GROUPED = (sum)->is_grouped
#define MB_SUM_INPUTS(sum)                                                                         \
    MB_BALL_INPUTS((sum)->balls), .plan_block = &(sum)->pass->plan,                                \
                                  .plan_texels = &(sum)->pass->plan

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

/* The most cells that those make for each group, on a grid of this size. */
uint32_t mb_most_cells(ivec2 size);
uint32_t mb_most_tree_cells(ivec2 size);

void mb_filing_reserve(mb_batch *batch, const mb_sum *sum, mb_sort *sort);
void mb_filing_record(mb_batch *batch, const mb_sum *sum, const mb_sort *sort);
void mb_far_field_reserve(mb_batch *batch, const mb_sum *sum);
void mb_far_field_record(mb_batch *batch, const mb_sum *sum);
void mb_gather_reserve(mb_batch *batch, const mb_sum *sum);
void mb_gather_record(mb_batch *batch, const mb_sum *sum);

void mb_sketch_reserve(mb_batch *batch, const mb_sum *sum);
/* Returns whether the sum gains by a sketch. `coarse` is then to be recorded, and kept, before it.
 */
bool mb_plan_sketch(mb_sum *sum, mb_sum *coarse);
void mb_sketch_keep(mb_batch *batch, const mb_sum *sum);

bool mb_sum_swells(const mb_sum *sum);
int mb_swell_margin(const mb_sum *sum);
SwellPush mb_plan_swell(const mb_sum *sum);
void mb_swell_record(mb_batch *batch, const mb_sum *sum);

bool mb_outline_needs_flood(const mb_sum *sum);
int mb_outline_margin(double line_width);
/* Returns the buffer whose flood_plane holds each pixel's offset to the edge. */
const mb_buffer *mb_outline_record(mb_batch *batch, const mb_sum *sum);

/* `edge_offsets` is NULL without a flood. */
void mb_shade_record(mb_batch *batch, const mb_sum *sum, const mb_buffer *edge_offsets);

#endif
