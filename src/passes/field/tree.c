#include "passes/field/tree.h"

#include "core/numbers.h"
#include "field/tree.h"
#include "layout.h"

#include "tree_keys.comp.h"
#include "tree_leaves.comp.h"
#include "tree_level.comp.h"
#include "tree_pack.comp.h"
#include "tree_thin.comp.h"

enum {
    MIN_CURVE_BITS = 9,
    MAX_CURVE_BITS = 19,
    MAX_KEY_BITS = 64,
    MAX_SIZE_BITS = 2,
    MAX_LEVELS = 25
};

int mb_tree_leaf_count(const mb_balls *balls) {
    return (int)MB_MAX(balls->count, 1);
}

double mb_tree_scale(const mb_balls *balls) {
    const double support = balls->traits.bulk_max_radius * balls->falloff.support_scale;
    return support > 0 ? ldexp(1, -MB_CLAMP(ilogb(support), -100, 100)) : 1;
}

int mb_tree_top_level(const mb_balls *balls) {
    int level = 1;
    while (level_size(mb_tree_leaf_count(balls), level) > 1) level++;
    return level;
}

static int key_bits(const KeysPush *push) {
    return push->has_strays + push->group_bits + 1 + push->size_bits + 3 * push->bits;
}

static double bulk_width(const mb_traits *traits) {
    double width = 1e-30;
    for (int axis = 0; axis < 3; axis++)
        width = fmax(width, traits->bulk.high[axis] - traits->bulk.low[axis]);
    return width;
}

/* The curve's cells are no larger than the bulk's smallest ball, however wide the bulk is. */
static KeysPush plan_keys(const mb_tree *tree, const mb_balls *balls) {
    const mb_traits *traits = &balls->traits;
    const double *low = traits->bulk.low, width = bulk_width(traits);
    KeysPush push = {.largest_support =
                         (float)(traits->bulk_max_radius * balls->falloff.support_scale),
                     .bits = MIN_CURVE_BITS,
                     .has_strays = mb_traits_have_strays(traits)};
    if (tree->parts_groups || mb_is_inverse_square(balls))
        while (traits->last_group >> push.group_bits) push.group_bits++;
    while (push.size_bits < MAX_SIZE_BITS &&
           ldexp(traits->bulk_min_radius, 1 << (SIZE_CLASS_SHIFT + push.size_bits)) <=
               traits->bulk_max_radius)
        push.size_bits++;
    /* Far groups of inverse-square balls are the better for taking all sizes. */
    if (mb_is_inverse_square(balls)) push.size_bits = 0;
    while (push.bits < MAX_CURVE_BITS && key_bits(&push) + 3 <= MAX_KEY_BITS &&
           ldexp(traits->bulk_min_radius, push.bits) < width)
        push.bits++;
    push.grid = (vec4){(float)low[0], (float)low[1], (float)low[2],
                       (float)fmin(ldexp(1 / width, push.bits), 1e30)};
    return push;
}

static const mb_buffer *record_sort(mb_batch *batch, const mb_tree *tree, const mb_sort *sort,
                                    const mb_balls *balls) {
    KeysPush push = plan_keys(tree, balls);
    const mb_buffer *sorted = &sort->pairs[0];
    for (int bits = key_bits(&push); bits > 0; bits -= 32, push.word++) {
        mb_batch_dispatch(batch,
                          MB_DISPATCH(tree_keys, MB_BALL_INPUTS(balls), .earlier_pairs = sorted,
                                      .pairs = &sort->pairs[0], .push = push,
                                      .groups = mb_divide_up(balls->count, GROUP_SIZE)));
        sorted = mb_sort_record(batch, sort, balls->count, UINT32_MAX >> MB_MAX(32 - bits, 0));
    }
    mb_batch_mark(batch, "sort");
    return sorted;
}

static void record_thinning(mb_batch *batch, const mb_tree *tree, const mb_sort *sort,
                            const mb_balls *balls, uint32_t members) {
    const mb_box *box = &balls->traits.centres;
    double diagonal2 = 0;
    for (int axis = 0; axis < 3; axis++)
        diagonal2 += squared((box->high[axis] - box->low[axis]) * mb_tree_scale(balls));
    const ThinPush push = {(int)balls->count, (int)members, (float)fmin(diagonal2 / 2, 1e30),
                           balls->traits.has_many_colors, tree->unseen_shift};
    mb_batch_dispatch(
        batch, MB_DISPATCH(tree_thin, .KERNEL = balls->falloff.kernel, MB_BALL_INPUTS(balls),
                           .node_bounds = &tree->bounds, .node_looks = &tree->looks,
                           .pairs = &sort->pairs[0], .push = push,
                           .groups = mb_divide_up(balls->count,
                                                  (uint64_t)members * THIN_BALLS * GROUP_SIZE)));
    const mb_buffer *sorted = mb_sort_record(batch, sort, balls->count, 1);
    mb_batch_dispatch(batch, MB_DISPATCH(tree_pack, .sorted = sorted, .node_bounds = &tree->bounds,
                                         .node_looks = &tree->looks, .push = push,
                                         .groups = mb_divide_up(balls->count, GROUP_SIZE)));
}

/* The estimate of its error knows of no kinks within the support. */
static bool can_thin(const mb_tree *tree, const mb_balls *balls) {
    const uint32_t kernel = balls->falloff.kernel;
    return tree->may_thin && !tree->keeps_indices && !balls->traits.has_shapes &&
           kernel != KERNEL_INVERSE_SQUARE && kernel != KERNEL_SPRITE && kernel != KERNEL_TABLE;
}

/* Each round keeps an eighth of the balls, for as long as their runs could be small enough if they
 * filled the bulk evenly. The last keeps a quarter, of runs that are shorter. */
static void record_thinnings(mb_batch *batch, const mb_tree *tree, const mb_sort *sort,
                             const mb_balls *balls) {
    const double support = balls->traits.bulk_max_radius * balls->falloff.support_scale;
    const double widest_run = sqrt(12) * MAX_THIN_SPREAD * support;
    const double fewest_runs = fmax(cubed(bulk_width(&balls->traits) / widest_run), 16);
    uint32_t runs = balls->count / (8 * THIN_BALLS);
    if (2 * runs < fewest_runs) return;
    for (; runs >= fewest_runs; runs /= 8) record_thinning(batch, tree, sort, balls, 8);
    record_thinning(batch, tree, sort, balls, 4);
}

void mb_tree_record(mb_batch *batch, mb_tree *tree, mb_sort *sort, const mb_balls *balls) {
    const bool is_inverse_square = mb_is_inverse_square(balls);
    const VkDeviceSize nodes = (VkDeviceSize)level_start((int)balls->capacity, MAX_LEVELS + 1);
    mb_sort_reserve(batch, sort, balls->capacity);
    mb_batch_reserve(batch, &tree->bounds, nodes * 16);
    mb_batch_reserve(batch, &tree->looks, nodes * 16);
    mb_batch_reserve(batch, &tree->spreads, (is_inverse_square ? nodes - balls->capacity : 1) * 16);

    const mb_buffer *sorted = record_sort(batch, tree, sort, balls);
    TreePush push = {.count = mb_tree_leaf_count(balls),
                     .keeps_indices = tree->keeps_indices,
                     .scale = (float)mb_tree_scale(balls),
                     .has_factors = tree->factors != NULL};
    /* Only whether the kernel ends matters here, so fewer pipelines are built. */
    const int kernel = is_inverse_square ? KERNEL_INVERSE_SQUARE : KERNEL_SEXTIC;
    mb_batch_dispatch(
        batch, MB_DISPATCH(tree_leaves, .KERNEL = kernel, .SHAPED = balls->traits.has_shapes,
                           MB_BALL_INPUTS(balls), .sorted = sorted,
                           .factors = tree->factors ? tree->factors : sorted,
                           .node_bounds = &tree->bounds, .node_looks = &tree->looks, .push = push,
                           .groups = mb_divide_up((uint32_t)push.count + 1, GROUP_SIZE)));
    if (can_thin(tree, balls)) record_thinnings(batch, tree, sort, balls);
    for (push.level = 1; push.level <= mb_tree_top_level(balls); push.level++) {
        const uint32_t size = (uint32_t)level_size(push.count, push.level);
        mb_batch_dispatch(batch,
                          MB_DISPATCH(tree_level, .KERNEL = kernel, MB_BALL_INPUTS(balls),
                                      MB_SHAPE_INPUTS(balls), MB_TREE_INPUTS(tree), .push = push,
                                      .groups = mb_divide_up(size + 1, GROUP_SIZE)));
    }
    mb_batch_mark(batch, "tree");
}

void mb_tree_release(mb_gpu *gpu, mb_tree *tree) {
    mb_buffer_release(gpu, &tree->bounds);
    mb_buffer_release(gpu, &tree->looks);
    mb_buffer_release(gpu, &tree->spreads);
}
