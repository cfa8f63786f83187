/* Finds which of the bricks' points are inside. */
#include "core/numbers.h"
#include "passes/mesh/mesher.h"

#include "mesh_far.comp.h"
#include "mesh_rivals.comp.h"
#include "mesh_sieve.comp.h"
#include "mesh_signs.comp.h"

static mb_dispatch far_dispatch(const mb_mesher *mesher, const mb_field_sums *sums) {
    return MB_DISPATCH(mesh_far, MB_SUM_ON_TREE(mesher, sums), .brick_keys = &mesher->keys,
                       .far_values = sums->values);
}

static mb_field_sums far_sums(const mb_mesher *mesher) {
    return (mb_field_sums){.dispatch = far_dispatch,
                           .saved_texels = FAR_TEXELS + 1,
                           .is_long = true,
                           .push = {.total = (int)mesher->bricks.count}};
}

VkDeviceSize mb_mesher_far_bytes(const mb_mesher *mesher) {
    return mesher->bricks.count * FAR_TEXELS * sizeof(vec4);
}

mb_status mb_mesher_sum_far(mb_mesher *mesher, int group, const mb_buffer *to, int field,
                            double done, double share) {
    const bool was_crowded = mesher->crowded;
    mb_field_sums sums = far_sums(mesher);
    sums.values = to;
    sums.push.field = field;
    sums.push.summed = group;
    mesher->crowded = false; /* a long walk of the tree says nothing of the near balls */
    MB_TRY(mb_mesher_sum(mesher, &sums, done, share));
    mesher->crowded = was_crowded;
    return MB_OK;
}

/* The rivals' too, for the contests. */
static mb_status sum_far_fields(mb_mesher *mesher, double share) {
    const uint32_t groups = mesher->balls->traits.last_group + 1;
    MB_TRY(mb_mesher_reserve(mesher, &mesher->far_values, groups * mb_mesher_far_bytes(mesher)));
    for (int group = 0; group < (int)groups; group++)
        MB_TRY(mb_mesher_sum_far(mesher, group, &mesher->far_values, group, share * group / groups,
                                 share / groups));
    if (!mesher->keeping) mb_tree_release(mesher->gpu, &mesher->tree);
    return MB_OK;
}

/* A list has no nearest balls. The spline is dear to sum, and its proof is quick to load. */
static bool sieve_can_prove(const mb_mesher *mesher) {
    const mb_balls *balls = mesher->balls;
    const bool repays = balls->count >= mesher->gpu->tuning.mesh.least_sieved ||
                        mesher->keeping == MB_KEEPS_FOR_FRAMES ||
                        balls->falloff.kernel == MB_KERNEL_SPLINE;
    return repays && !mb_is_inverse_square(balls) &&
           (balls->traits.min_weight >= 0 || mesher->grid.layout.carving_level > 0) &&
           !mesher->is_listed;
}

#define BLOCK_INPUTS(mesher, sums)                                                                 \
    MB_SUM_ON_GRID(mesher, sums), .IN_ATLAS = (mesher)->is_atlas, .brick_keys = &(mesher)->keys,   \
                                  .signs = &(mesher)->signs, .blocks = (sums)->blocks,             \
                                  .contents = &(mesher)->contents

static mb_dispatch sieve_dispatch(const mb_mesher *mesher, const mb_field_sums *sums) {
    return MB_DISPATCH(mesh_sieve, .CAN_PROVE = sieve_can_prove(mesher),
                       BLOCK_INPUTS(mesher, sums));
}

static mb_dispatch signs_dispatch(const mb_mesher *mesher, const mb_field_sums *sums) {
    return MB_DISPATCH(mesh_signs, BLOCK_INPUTS(mesher, sums), .far_values = &mesher->far_values);
}

static mb_field_sums sieve_sums(const mb_mesher *mesher, int first, int count) {
    return (mb_field_sums){
        .dispatch = sieve_dispatch,
        .blocks = &mesher->sort.pairs[0],
        .push = {.first = first, .total = first + count, .levels = mesher->levels}};
}

static mb_field_sums sign_sums(const mb_mesher *mesher, const mb_buffer *blocks, int count) {
    mb_field_sums sums = sieve_sums(mesher, 0, count);
    sums.dispatch = signs_dispatch;
    sums.saved_texels = 16;
    sums.blocks = blocks;
    return sums;
}

typedef struct block_sort {
    mb_mesher *mesher;
    uint32_t count;
    const mb_buffer **sorted;
} block_sort;

static void record_sort_room(mb_batch *batch, const void *job) {
    const block_sort *blocks = job;
    mb_sort_reserve(batch, &blocks->mesher->sort,
                    (uint32_t)mb_mesher_room(blocks->mesher, blocks->count));
    mb_batch_reserve(batch, &blocks->mesher->results, (SETTLED_KEY + 1) * sizeof(uint32_t));
}

static void record_block_sort(mb_batch *batch, const void *job) {
    const block_sort *blocks = job;
    mb_mesher *mesher = blocks->mesher;
    *blocks->sorted =
        mb_sort_record_cells(batch, &mesher->sort, blocks->count, SETTLED_KEY, &mesher->results);
}

/* Sieves some blocks, and sums the field in those that are left. */
static mb_status sum_signs(mb_mesher *mesher, int first, int all, double done) {
    const int count = MB_MIN(all - first, SIEVE_BLOCKS);
    mb_field_sums sums = sieve_sums(mesher, first, count);
    const double start = done + (1 - done) * first / all, share = (1 - done) * count / all;
    const block_sort blocks = {mesher, (uint32_t)count, &sums.blocks};
    MB_TRY(mb_gpu_prepare(mesher->gpu, record_sort_room, &blocks, mesher->error));
    MB_TRY(mb_mesher_sum(mesher, &sums, start, share / 4));
    MB_TRY(mb_gpu_run(mesher->gpu, record_block_sort, &blocks, NULL, mesher->error));
    MB_TRY(mb_mesher_download(mesher, &mesher->results, sizeof(int) * (size_t)SETTLED_KEY,
                              sizeof(int)));
    sums = sign_sums(mesher, sums.blocks, *(const int *)mesher->transfer.mapped);
    return mb_mesher_sum(mesher, &sums, start + share / 4, share * 3 / 4);
}

static void record_no_contents(mb_batch *batch, const void *job) {
    const mb_buffer *contents = job;
    mb_batch_fill(batch, contents, 0, contents->size, 0);
}

mb_status mb_mesher_find_signs(mb_mesher *mesher) {
    const size_t count = mesher->bricks.count;
    const double far_share = mb_mesher_has_far_field(mesher) ? 0.5 : 0;
    if (far_share > 0) MB_TRY(sum_far_fields(mesher, far_share));
    MB_TRY(mb_mesher_reserve(mesher, &mesher->signs, count * BRICK_WORDS * sizeof(uint32_t)));
    MB_TRY(mb_mesher_reserve(mesher, &mesher->contents, count * sizeof(ivec2)));
    MB_TRY(mb_gpu_run(mesher->gpu, record_no_contents, &mesher->contents, NULL, mesher->error));
    for (int first = 0, all = (int)count * BRICK_BLOCKS; first < all; first += SIEVE_BLOCKS)
        MB_TRY(sum_signs(mesher, first, all, far_share));
    if (!mesher->keeping) mb_sort_release(mesher->gpu, &mesher->sort);
    return MB_OK;
}

static mb_dispatch rivals_dispatch(const mb_mesher *mesher, const mb_field_sums *sums) {
    return MB_DISPATCH(mesh_rivals, MB_SUM_ON_GRID(mesher, sums), .brick_keys = &mesher->keys,
                       .contents = &mesher->contents, .far_values = &mesher->far_values,
                       .rivals = &mesher->rivals);
}

static mb_field_sums rival_sums(const mb_mesher *mesher) {
    return (mb_field_sums){.dispatch = rivals_dispatch,
                           .saved_texels = 4,
                           .push = {.total = (int)mesher->bricks.count, .levels = mesher->levels}};
}

mb_status mb_mesher_yield_points(mb_mesher *mesher) {
    const size_t count = mesher->bricks.count;
    if (!mb_mesher_has_rivals(mesher) || !count) return MB_OK;
    const mb_field_sums rivals = rival_sums(mesher);
    MB_TRY(mb_mesher_reserve(mesher, &mesher->rivals, count * sizeof(uint32_t)));
    MB_TRY(mb_mesher_sum(mesher, &rivals, 1, 0));
    MB_TRY(mb_mesher_download(mesher, &mesher->rivals, 0, count * sizeof(uint32_t)));
    return mb_mesher_contest(mesher, count, BRICK_BLOCKS, sign_sums(mesher, &mesher->contested, 0));
}

mb_status mb_mesher_expect_signs(mb_mesher *mesher) {
    if (mb_mesher_has_far_field(mesher)) MB_TRY(mb_mesher_expect_sum(mesher, far_sums(mesher)));
    if (mb_mesher_has_rivals(mesher)) {
        mb_field_sums contest = sign_sums(mesher, &mesher->contested, 0);
        contest.contests = true;
        MB_TRY(mb_mesher_expect_sum(mesher, contest));
        MB_TRY(mb_mesher_expect_sum(mesher, rival_sums(mesher)));
    }
    const mb_field_sums sieve = sieve_sums(mesher, 0, 0);
    MB_TRY(mb_mesher_expect_sum(mesher, sieve));
    return mb_mesher_expect_sum(mesher, sign_sums(mesher, sieve.blocks, 0));
}
