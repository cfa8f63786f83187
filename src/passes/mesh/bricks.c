/* Finds the bricks that the surface may cross.
 *
 * The search descends an octree. Each level adds the nodes that its own balls touch, and then keeps
 * the children that the balls of this and higher levels do not prove wholly inside or outside.
 * Smaller balls add their nodes later, so no test has to visit them. Inverse-square balls all count
 * everywhere, so their search starts from the whole region. */
#include "core/numbers.h"
#include "geom/node_keys.h"
#include "passes/mesh/mesher.h"

#include "mesh_bounds.comp.h"
#include "mesh_group_bounds.comp.h"
#include "mesh_seeds.comp.h"

enum {
    MAX_BRICKS = 1 << 23,
    /* With this many balls a node, bounds on the last level cost more than they save. */
    DENSE_NODE = 16,
    /* And with so few nodes, they do not repay their pipeline. */
    FEW_NODES = 2048,
    /* Under these many, rows are best twice and four times as wide. */
    THIN_NODE = 12,
    SPARSE_NODE = 1
};

/* What mesh_seeds.comp counts. */
typedef struct census {
    uint32_t seeds, balls[KEY_LEVELS];
} census;

static void record_seeds(mb_batch *batch, const void *job) {
    const mb_mesher *mesher = job;
    const mb_balls *balls = mesher->balls;
    const mb_grid *grid = &mesher->grid;
    mb_batch_fill(batch, &mesher->results, 0, sizeof(census), 0);
    mb_batch_dispatch(batch,
                      MB_DISPATCH(mesh_seeds, .KERNEL = KERNEL_SEXTIC, MB_BALL_INPUTS(balls),
                                  MB_GRID_WALK_INPUTS(grid), .shape_rows = balls->shape_rows,
                                  .seeds = &mesher->sort.pairs[0], .counts = &mesher->results,
                                  .push = {.group = mesher->group},
                                  .groups = mb_divide_up(balls->count, GROUP_SIZE)));
}

static void record_refiling(mb_batch *batch, const void *job) {
    mb_mesher *mesher = *(mb_mesher *const *)job;
    mb_grid_record(batch, &mesher->grid, mesher->balls, &mesher->sort);
}

/* Where a level has few balls a node, walks would spend their time on empty rows. */
static mb_status widen_rows(mb_mesher *mesher, const census *counts, const mb_list *sown) {
    GridInfo *grid = &mesher->grid.layout;
    const GridInfo before = *grid;
    for (int level = grid->min_level; level <= grid->max_level; level++) {
        const size_t balls = mesher->grid.varied ? counts->balls[level] : mesher->balls->count;
        if (balls < THIN_NODE * sown[level].count) grid->thin_levels |= 1U << level;
        if (balls < SPARSE_NODE * sown[level].count) grid->sparse_levels |= 1U << level;
    }
    if (grid->thin_levels == before.thin_levels && grid->sparse_levels == before.sparse_levels)
        return MB_OK;
    return mb_gpu_run(mesher->gpu, record_refiling, &mesher, NULL, mesher->error);
}

/* Lists the nodes that each level's balls touch. */
static mb_status sow_balls(mb_mesher *mesher, mb_list *sown) {
    MB_TRY(mb_mesher_reserve(mesher, &mesher->results, sizeof(census)));
    MB_TRY(mb_gpu_run(mesher->gpu, record_seeds, mesher, NULL, mesher->error));
    MB_TRY(mb_mesher_download(mesher, &mesher->results, 0, sizeof(census)));
    const census counts = *(const census *)mesher->transfer.mapped;
    MB_TRY(mb_mesher_download(mesher, &mesher->sort.pairs[0], 0, counts.seeds * sizeof(uint64_t)));
    const uint64_t *seeds = mesher->transfer.mapped;
    for (size_t i = 0; i < counts.seeds; i++) mesher->levels |= 1U << mb_key_level(seeds[i]);
    if (mb_mesher_has_rivals(mesher)) mesher->levels |= 1U << mesher->grid.layout.max_level;
    if (!mb_keys_sow(sown, seeds, counts.seeds, &mesher->pairs))
        return MB_FAIL_MEMORY(mesher->error);
    return widen_rows(mesher, &counts, sown);
}

/* The region's middle is point 0. */
static mb_status sow_region(mb_mesher *mesher, mb_list *sown, int level) {
    const GridInfo *grid = &mesher->grid.layout;
    mesher->levels = (2U << grid->max_level) - (1U << grid->min_level);
    const uint64_t seed = mb_seed_around_zero(level);
    return mb_keys_sow(sown, &seed, 1, &mesher->pairs) ? MB_OK : MB_FAIL_MEMORY(mesher->error);
}

static mb_dispatch bounds_dispatch(const mb_mesher *mesher, const mb_field_sums *sums) {
    if (mb_is_inverse_square(mesher->balls))
        return MB_DISPATCH(mesh_group_bounds, MB_SUM_ON_TREE(mesher, sums), .items = &mesher->keys,
                           .kept_children = &mesher->results);
    return MB_DISPATCH(mesh_bounds, MB_SUM_ON_GRID(mesher, sums), .items = &mesher->keys,
                       .kept_children = &mesher->results);
}

static mb_field_sums bound_sums(const mb_mesher *mesher, int level) {
    const bool takes_groups = mb_is_inverse_square(mesher->balls);
    return (mb_field_sums){.dispatch = bounds_dispatch,
                           .saved_texels = takes_groups ? 0 : 4,
                           .is_long = takes_groups,
                           .push = {.total = (int)mesher->bricks.count,
                                    .levels = mesher->levels >> level << level,
                                    .level = level}};
}

/* Leaves a mask of children for each node in `transfer`. */
static mb_status bound_children(mb_mesher *mesher, int level) {
    const size_t count = mesher->bricks.count;
    const mb_field_sums sums = bound_sums(mesher, level);
    MB_TRY(mb_mesher_reserve(mesher, &mesher->results, count * sizeof(uint32_t)));
    MB_TRY(mb_mesher_sum(mesher, &sums, ldexp(1, -2 * level), ldexp(3, -2 * level)));
    return mb_mesher_download(mesher, &mesher->results, 0, count * sizeof(uint32_t));
}

static mb_status descend(mb_mesher *mesher, int level) {
    const size_t count = mesher->bricks.count;
    const bool is_dense = mesher->balls->traits.group_counts[mesher->group] >= count * DENSE_NODE;
    const bool is_small = count <= FEW_NODES && mesher->levels < 4 &&
                          mesher->keeping != MB_KEEPS_FOR_FRAMES &&
                          !mb_is_inverse_square(mesher->balls);
    const bool keeps_all = level == 1 && !mesher->desc->crop && (is_dense || is_small);
    if (!keeps_all) MB_TRY(bound_children(mesher, level));
    const bool enough = mb_keys_descend(&mesher->bricks, keeps_all ? NULL : mesher->transfer.mapped,
                                        &mesher->pairs);
    return enough ? MB_OK : MB_FAIL_MEMORY(mesher->error);
}

static mb_status search(mb_mesher *mesher, mb_list *sown, int top) {
    mb_list *nodes = &mesher->bricks;
    for (int level = top; level >= 0; level--) {
        if (!mb_keys_merge(nodes, &sown[level], &mesher->pairs))
            return MB_FAIL_MEMORY(mesher->error);
        if (nodes->count > MAX_BRICKS) {
            const double bricks = ldexp((double)nodes->count, 2 * level);
            mesher->triangle_count = bricks / MAX_BRICKS * MB_MAX_TRIANGLES;
            return MB_OK;
        }
        if (!nodes->count) continue;
        MB_TRY(
            mb_mesher_upload(mesher, &mesher->keys, nodes->items, nodes->count * sizeof(uint64_t)));
        if (level > 0) MB_TRY(descend(mesher, level));
    }
    return MB_OK;
}

mb_status mb_mesher_find_bricks(mb_mesher *mesher) {
    MB_TRY(mb_mesher_upload(mesher, &mesher->info, &mesher->layout, sizeof mesher->layout));
    mb_list *sown = mesher->sown;
    for (int level = 0; level < KEY_LEVELS; level++) sown[level].count = 0;
    const GridInfo *grid = &mesher->grid.layout;
    const bool takes_groups = mb_is_inverse_square(mesher->balls);
    const int top = takes_groups ? mb_grid_level(mesher->width / 4 + BRICK_SIDE / 2.0, grid->margin)
                                 : grid->max_level;
    MB_TRY(takes_groups ? sow_region(mesher, sown, top) : sow_balls(mesher, sown));
    return search(mesher, sown, top);
}

mb_status mb_mesher_expect_bricks(mb_mesher *mesher) {
    if (mb_is_inverse_square(mesher->balls))
        return mb_mesher_expect_sum(mesher, bound_sums(mesher, 0));
    if (mesher->grid.layout.max_level > 1)
        MB_TRY(mb_mesher_expect_sum(mesher, bound_sums(mesher, 0)));
    return mb_gpu_expect(mesher->gpu, record_seeds, mesher, mesher->error);
}
