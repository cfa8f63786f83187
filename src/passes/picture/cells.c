/* Plans the cells for a kernel with a reach: a grid for each range of sizes, so that one large ball
 * does not lengthen every pixel's list. */
#include "core/numbers.h"
#include "passes/picture/sum.h"

#include <string.h>

static const double smallest_cell = 4;

typedef struct size_range {
    float support; /* the largest, in the scene's units */
    double pixels; /* the same on the picture, once specks are spread */
    double count;
} size_range;

/* As spread_support in plan.glsl, with room for rounding. */
static double reach_in_pixels(const mb_sum *sum, double support) {
    double pixels = support * sum->plan.scale.x * (sum->is_tint ? TINT_REACH : 1);
    if (sum->has_specks) pixels = fmax(pixels, fmin(2 * pixels, SPECK_SUPPORT));
    if (sum->has_specks || sum->is_tint) pixels = fmax(pixels, MIN_SUPPORT);
    return fmin(pixels * 1.00001 + 0.02, 1e30);
}

static int find_ranges(const mb_sum *sum, size_range *ranges) {
    const double covers_all = fmax(sum->plan.size.x, (double)sum->plan.size.y * sum->plan.aspect);
    int count = 0;
    for (int octave = MB_OCTAVES - 1; octave >= 0; octave--) {
        const uint32_t balls = sum->balls->traits.octaves[octave].count;
        if (!balls) continue;
        const float support = sum->balls->traits.octaves[octave].max_radius *
                              (float)sum->balls->falloff.support_scale;
        const double pixels = reach_in_pixels(sum, support);
        /* A level costs every pixel some reads, so it must shorten the lists by more. */
        const bool joins = count == MAX_LEVELS ||
                           (count > 0 && (pixels > covers_all ||
                                          pixels + smallest_cell >
                                              0.6 * (ranges[count - 1].pixels + smallest_cell)));
        if (!joins) ranges[count++] = (size_range){support, pixels, 0};
        ranges[count - 1].count += balls;
    }
    return count;
}

/* Each row of cells costs a pixel two reads, and narrow cells cost it nothing. */
static Level plan_level(const mb_sum *sum, const size_range *range) {
    const Plan *plan = &sum->plan;
    const double reach_down = range->pixels / plan->aspect;
    const double area_a_ball = mb_sum_pixels(sum) / range->count;
    const double height = fmax(smallest_cell, fmax(reach_down, 0.7 * sqrt(area_a_ball)));
    const double width = fmax(smallest_cell, fmax(range->pixels / 6, 0.35 * area_a_ball / height));
    return (Level){.inverse_cell = {(float)(1 / width), (float)(1 / height)},
                   .reach = {(float)range->pixels, (float)fmin(reach_down, 1e30)},
                   .size = {(int)ceil(plan->size.x / width), (int)ceil(plan->size.y / height)}};
}

uint32_t mb_most_cells(ivec2 size) {
    return (uint32_t)(3 * (size.x / smallest_cell + 1) * (size.y / smallest_cell + 1)) + MAX_LEVELS;
}

void mb_plan_cells(mb_sum *sum) {
    size_range ranges[MAX_LEVELS];
    const int range_count = find_ranges(sum, ranges);
    Plan plan = sum->plan;
    float supports[MAX_LEVELS] = {0};
    double pairs = 0;
    plan.cell_count = plan.level_count = 0;
    for (int i = 0; i < range_count; i++) {
        Level level = plan_level(sum, &ranges[i]);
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
    const double sorting = sum->gpu->is_processor ? 1.5e7 : 1e8;
    if (!plan.level_count || sum->pairs < sorting) return;
    memcpy(plan.level_supports, supports, sizeof supports);
    plan.is_sorted = true;
    sum->plan = plan;
    sum->pairs = fmin(pairs, sum->pairs);
}
