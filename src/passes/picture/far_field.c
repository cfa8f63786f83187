/* Plans and records the far field of inverse-square; shaders/picture/tree.glsl has the method. */
#include "core/numbers.h"
#include "passes/picture/sum.h"

#include "far_across.comp.h"
#include "far_down.comp.h"
#include "proxies.comp.h"

/* Leaves are whole tiles. A cell that is not square needs more neighbours along its short side. */
enum { LEAF_STEP = 8, MAX_NEAR = 2, MIN_CHUNK = 128, MAX_CHUNKS = 32768 };
enum { CHUNKS, CELLS, CHILDREN };

static int layers_of(const mb_sum *sum) {
    return sum->is_lifted ? 2 * STACK : 1;
}

static int cells_at(const Plan *plan, int level) {
    return tree_span(plan->leaves.x, plan->near.x, level) *
           tree_span(plan->leaves.y, plan->near.y, level);
}

static int targets_at(const Plan *plan, int level) {
    return tree_targets(plan->leaves.x, level) * tree_targets(plan->leaves.y, level);
}

static int cells_below(const Plan *plan, int level) {
    int cells = 0;
    while (level > 0) cells += cells_at(plan, --level);
    return cells;
}

static ivec2 leaves_over(ivec2 size, ivec2 leaf) {
    return (ivec2){(size.x + leaf.x - 1) / leaf.x, (size.y + leaf.y - 1) / leaf.y};
}

uint32_t mb_most_tree_cells(ivec2 size) {
    const Plan finest = {.leaves = leaves_over(size, (ivec2){LEAF_STEP, LEAF_STEP}),
                         .near = {MAX_NEAR, MAX_NEAR}};
    return (uint32_t)cells_below(&finest, MB_MAX_TREE_HEIGHT);
}

/* In pixels: from this far away, all the balls together would give a hundredth of the accuracy. */
static double negligible_distance(const mb_sum *sum) {
    const mb_traits *traits = &sum->balls->traits;
    const double negative_mass =
        sum->balls->count * squared(traits->max_radius) * fmax(-traits->min_weight, 0);
    return sqrt((traits->max_mass + negative_mass) / (1e-5 * sum->balls->falloff.threshold)) *
           sum->plan.scale.x;
}

/* In leaves: how wide a margin holds every ball, also by its height. */
static double margin_for_all(const mb_sum *sum, const Plan *plan, ivec2 leaf) {
    const mb_box *centres = &sum->balls->traits.centres;
    const double origin[] = {plan->origin.x, plan->origin.y};
    const double scale[] = {plan->scale.x, plan->scale.y};
    double leaves_away = 0;
    for (int axis = 0; axis < 2; axis++) {
        const double units =
            fmax(fabs(centres->low[axis] - origin[axis]), fabs(centres->high[axis] - origin[axis]));
        const double pixels =
            units * fabs(scale[axis]) + fabs((double)(axis ? plan->anchor.y : plan->anchor.x));
        leaves_away = fmax(leaves_away, 1.01 * pixels / (axis ? leaf.y : leaf.x));
    }
    const double depth =
        fmax(fabs(centres->low[2] - plan->plane), fabs(centres->high[2] - plan->plane));
    const double highest = hypot(depth, sum->balls->traits.max_offset) * plan->scale.x;
    return fmax(leaves_away, 2.02 * highest / (TALLEST * leaf.x));
}

/* The top level must lie under one parent, and hold every ball that matters. */
static int height_for(const mb_sum *sum, const Plan *plan, ivec2 leaf) {
    const double matters = negligible_distance(sum) / fmin(leaf.x, leaf.y * (double)plan->aspect);
    const double leaves_away = fmax(fmin(margin_for_all(sum, plan, leaf), matters),
                                    MB_MAX(plan->leaves.x, plan->leaves.y));
    return (int)fmin(fmax(ceil(log2(leaves_away)), 1), MB_MAX_TREE_HEIGHT + 1);
}

/* Returns the cost, in pairs of a ball and a pixel. */
static double plan_with_leaf(const mb_sum *sum, ivec2 leaf, Plan *plan, double *near_pairs) {
    const double tallness = leaf.y * (double)plan->aspect / leaf.x;
    plan->near = (ivec2){tallness > 1.02 ? 2 : 1, tallness < 0.98 ? 2 : 1};
    plan->leaves = leaves_over(plan->size, leaf);
    plan->tree_height = height_for(sum, plan, leaf);
    if (tallness > MAX_NEAR || tallness < 1.0 / MAX_NEAR || plan->tree_height > MB_MAX_TREE_HEIGHT)
        return INFINITY;
    plan->cell_count = cells_below(plan, plan->tree_height);
    if (plan->cell_count * layers_of(sum) > (int)mb_most_tree_cells(plan->size)) return INFINITY;
    plan->is_sorted = true;
    plan->levels[0] =
        (Level){.inverse_cell = {1.0F / (float)leaf.x, 1.0F / (float)leaf.y},
                .reach = {(float)(plan->near.x * leaf.x), (float)(plan->near.y * leaf.y)},
                .size = {tree_span(plan->leaves.x, plan->near.x, 0),
                         tree_span(plan->leaves.y, plan->near.y, 0)}};
    const double neighbours = (2 * plan->near.x + 1) * (2 * plan->near.y + 1);
    *near_pairs = sum->balls->count * sum->group_share * neighbours * leaf.x * leaf.y;
    const double node_pairs =
        targets_at(plan, 0) * 4.0 * neighbours * 36 * 36 * (sum->is_lifted ? 4.0 / 3 * STACK : 1);
    const double fixed =
        sum->gpu->tuning.picture.tree_cost + 100.0 * layers_of(sum) * sum->balls->count;
    return *near_pairs * sum->share + (sum->adds_areas ? 0.4 : 0.6) * node_pairs + fixed;
}

void mb_plan_tree(mb_sum *sum) {
    const Plan direct = sum->plan;
    double least = sum->pairs;
    for (int width = LEAF_STEP; width <= 256; width += LEAF_STEP) {
        const int steps = (int)fmin(width / (double)direct.aspect / LEAF_STEP, 1024);
        for (int height = MB_MAX(steps, 1); height <= steps + 1; height++) {
            Plan plan = direct;
            double near_pairs = 0;
            const double cost =
                plan_with_leaf(sum, (ivec2){width, height * LEAF_STEP}, &plan, &near_pairs);
            if (cost >= least) continue;
            least = cost;
            sum->plan = plan;
            sum->pairs = near_pairs;
        }
    }
}

void mb_far_field_reserve(mb_batch *batch, const mb_sum *sum) {
    const bool may_need =
        mb_is_inverse_square(sum->balls) && sum->canvas->picture->method == MB_METHOD_AUTO;
    const VkDeviceSize cells = may_need ? mb_most_tree_cells(sum->plan.size) : 0;
    const VkDeviceSize chunks = may_need ? MB_MIN(sum->balls->capacity / MIN_CHUNK, MAX_CHUNKS) : 0;
    mb_batch_reserve(batch, &sum->pass->proxies, (cells + chunks) * CELL_BLOCKS * sizeof(vec4));
    mb_batch_reserve(batch, &sum->pass->far_values, cells * CELL_BLOCKS * sizeof(vec4));
}

static uint32_t groups_for(TreePush push) {
    return mb_divide_up((uint32_t)push.count, GROUP_SIZE);
}

static void record_proxies(mb_batch *batch, const mb_sum *sum, int phase, TreePush push) {
    const mb_picture_pass *pass = sum->pass;
    mb_batch_dispatch(batch, MB_DISPATCH(proxies, MB_SUM_CONSTANTS(sum), .PHASE = phase,
                                         MB_SUM_INPUTS(sum), .starts = &pass->starts,
                                         .terms = &pass->terms, .proxies = &pass->proxies,
                                         .push = push, .groups = groups_for(push)));
}

static void record_upward(mb_batch *batch, const mb_sum *sum) {
    const Plan *plan = &sum->plan;
    /* Few balls need no chunks, which saves building a pipeline. */
    const uint32_t count = sum->balls->count;
    const int layers = layers_of(sum);
    const uint32_t least_chunked = batch->gpu->tuning.picture.least_chunked;
    const int chunk = count < least_chunked
                          ? (int)least_chunked
                          : layers * MB_MAX(MIN_CHUNK, (int)mb_divide_up(count, MAX_CHUNKS));
    if ((int)count >= chunk)
        record_proxies(batch, sum, CHUNKS,
                       (TreePush){0, plan->cell_count, (int)count / chunk * layers, chunk});
    record_proxies(batch, sum, CELLS, (TreePush){0, 0, plan->cell_count * layers, chunk});
    for (int level = 1; level < plan->tree_height; level++)
        record_proxies(
            batch, sum, CHILDREN,
            (TreePush){level, cells_below(plan, level), cells_at(plan, level) * layers, 0});
}

void mb_far_field_record(mb_batch *batch, const mb_sum *sum) {
    const Plan *plan = &sum->plan;
    const mb_picture_pass *pass = sum->pass;
    record_upward(batch, sum);
    mb_batch_mark(batch, "proxies");

    const int blocks = batch->gpu->tuning.picture.far_whole_cells ? CELL_BLOCKS : 1;
    int targets = 0;
    for (int level = 0; level < plan->tree_height; level++) targets += targets_at(plan, level);
    const TreePush across = {.count = targets * CELL_BLOCKS / blocks};
    mb_batch_dispatch(batch, MB_DISPATCH(far_across, .LIFTED = sum->is_lifted, .BLOCKS = blocks,
                                         MB_SUM_INPUTS(sum), .proxies = &pass->proxies,
                                         .far_values = &pass->far_values, .push = across,
                                         .groups = groups_for(across)));
    for (int level = plan->tree_height - 2; level >= 0; level--) {
        const TreePush down = {level, cells_below(plan, level), targets_at(plan, level), 0};
        mb_batch_dispatch(batch,
                          MB_DISPATCH(far_down, MB_SUM_INPUTS(sum), .far_values = &pass->far_values,
                                      .push = down, .groups = groups_for(down)));
    }
    mb_batch_mark(batch, "far field");
}
