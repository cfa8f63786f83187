/* Plans the cells for a kernel with a reach: a grid for each range of sizes, so that one large ball
 * does not lengthen every pixel's list. */
#include "core/numbers.h"
#include "passes/picture/sum.h"

#include <string.h>

enum { CELL_CHOICES = 8 };
static const double smallest_cell = 4;
/* In units of one ball's work for one tile. */
static const double row_cost = 2;
static const double cell_cost = 8;

typedef struct size_range {
    float support; /* the largest, in the scene's units */
    double pixels; /* the same on the picture, once specks are spread */
    double count;
    Level level;
    double cost; /* of that level, for a tile */
} size_range;

/* As spread_support in plan.glsl, with room for rounding. */
static double reach_in_pixels(const mb_sum *sum, double support) {
    double pixels = support * sum->plan.reach_scale;
    const bool blends = sum->kind != SUM_FIELD;
    const double halo = sum->shape_kind == SHAPES_NONE ? SPHERE_HALO : LONGEST_HALO + CORE_SPREAD;
    if (mb_sum_has_halos(sum)) return fmin(fmax(pixels + halo, MIN_SUPPORT) * 1.00001 + 0.02, 1e30);
    if (sum->has_specks && !blends) pixels = fmax(pixels, fmin(2 * pixels, SPECK_SUPPORT));
    if (sum->has_specks || blends) pixels = fmax(pixels, MIN_SUPPORT);
    if (sum->has_specks && sum->shape_kind > SHAPES_ELLIPSES) pixels += CORE_SPREAD;
    return fmin(pixels * 1.00001 + 0.02, 1e30);
}

/* How many pixels a tile's window spans along an axis, on average. Cells are multiples of four
 * pixels and start where the first tile's window does, so that little of a window is wasted. */
static double window_span(double reach, double tile, double cell) {
    const double phase = cell == tile * floor(cell / tile) ? tile : smallest_cell;
    return (floor((tile - 1 + 2 * reach) / phase) + 1) * phase + cell - phase;
}

static double at_least(double pixels) {
    return smallest_cell * ceil(pixels / smallest_cell);
}

/* Weighs the balls that tiles read in vain against the rows that they visit and the cells that the
 * sort must count. */
static void plan_level(const mb_sum *sum, size_range *range) {
    const Plan *plan = &sum->plan;
    const ivec2 tile = mb_gather_tile(sum->gpu, sum->has_colors);
    const double speck_rows = sum->adds_areas ? SPECK_RADIUS / plan->aspect + 0.5 : 0;
    const double reach[] = {range->pixels,
                            MB_CLAMP(range->pixels / plan->aspect, speck_rows, 1e30)};
    const double count = range->count * sum->share / mb_sum_group_count(sum);
    double least = INFINITY;
    double best[2] = {0};
    double width = at_least(reach[0] / 8);
    for (int wider = 0; wider < CELL_CHOICES; wider++) {
        const double across = fmin(window_span(reach[0], tile.x, width) / plan->size.x, 1);
        double height = at_least((2 * reach[1] + tile.y) / (MB_WINDOW_ROWS - 2));
        for (int taller = 0; taller < CELL_CHOICES; taller++) {
            const double tall = window_span(reach[1], tile.y, height);
            const double rows = fmin(tall / height, ceil((plan->size.y + reach[1]) / height));
            const double in_row = count * across * fmin(tall / plan->size.y, 1) / rows;
            /* Neighbouring lanes wait for the longest of their rows. */
            const double cost = rows * (in_row + 0.7 * sqrt(in_row) + row_cost) +
                                cell_cost * tile.x * tile.y / (width * height);
            if (cost < least) {
                least = cost;
                best[0] = width;
                best[1] = height;
            }
            height = at_least(1.3 * height);
        }
        width = at_least(1.3 * width);
    }
    range->cost = least;
    range->level = (Level){.inverse_cell = {(float)(1 / best[0]), (float)(1 / best[1])},
                           .reach = {(float)reach[0], (float)reach[1]},
                           .size = {(int)ceil((plan->size.x + reach[0]) / best[0]),
                                    (int)ceil((plan->size.y + reach[1]) / best[1])}};
}

/* Gives each octave of radii a level, unless the level above takes its balls for less. */
static int find_ranges(const mb_sum *sum, size_range *ranges) {
    int count = 0;
    for (int octave = MB_OCTAVES - 1; octave >= 0; octave--) {
        const uint32_t balls = sum->balls->traits.octaves[octave].count;
        if (!balls) continue;
        const float support = sum->balls->traits.octaves[octave].max_radius *
                              (float)sum->balls->falloff.support_scale;
        size_range own = {support, reach_in_pixels(sum, support), .count = balls};
        plan_level(sum, &own);
        if (count > 0) {
            size_range joined = ranges[count - 1];
            joined.count += balls;
            plan_level(sum, &joined);
            if (count == MAX_LEVELS || joined.cost < ranges[count - 1].cost + own.cost) {
                own = joined;
                count--;
            }
        }
        ranges[count++] = own;
    }
    return count;
}

uint32_t mb_most_cells(ivec2 size) {
    return (uint32_t)(2 * (size.x / smallest_cell + 10) * (size.y / smallest_cell + 5));
}

void mb_plan_cells(mb_sum *sum) {
    size_range ranges[MAX_LEVELS];
    const int range_count = find_ranges(sum, ranges);
    Plan plan = sum->plan;
    float supports[MAX_LEVELS] = {0};
    double pairs = 0;
    plan.cell_count = plan.level_count = 0;
    for (int i = 0; i < range_count; i++) {
        Level level = ranges[i].level;
        level.first_cell = plan.cell_count;
        /* Without room for a level, the one above takes its balls. */
        if (plan.cell_count + level.size.x * level.size.y > (int)mb_most_cells(plan.size)) break;
        plan.cell_count += level.size.x * level.size.y;
        plan.levels[plan.level_count++] = level;
        supports[i] = ranges[i].support * 1.000001F;
        pairs += ranges[i].count *
                 fmin(2 * level.reach.x + 1 / level.inverse_cell.x + 8, plan.size.x) *
                 fmin(2 * level.reach.y + 1 / level.inverse_cell.y + 4, plan.size.y);
    }
    /* What sorting costs, in pairs. It also drops the balls that are out of view. */
    const double sorting = sum->gpu->tuning.picture.sort_cost;
    if (!plan.level_count || sum->pairs < sorting) return;
    memcpy(plan.level_supports, supports, sizeof supports);
    plan.is_sorted = true;
    sum->plan = plan;
    sum->pairs = fmin(pairs, sum->pairs);
}
