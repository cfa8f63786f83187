/* What the mesher's steps share: transfers, and sums that take many dispatches. */
#include "passes/mesh/mesher.h"

#include "core/numbers.h"

#include <stdlib.h>
#include <string.h>

/* Invocations in a dispatch, where each visits few balls, and where it may use its whole budget. */
enum { LIGHT_DISPATCH = 1 << 17, HEAVY_DISPATCH = 1 << 15 };

mb_status mb_mesher_reserve(mb_mesher *mesher, mb_buffer *buffer, VkDeviceSize size) {
    return mb_buffer_reserve(mesher->gpu, buffer, size, MB_MEMORY_DEVICE, mesher->error);
}

typedef struct copy {
    const mb_buffer *from, *to;
    VkBufferCopy range;
} copy;

static void record_copy(mb_batch *batch, const void *job) {
    const copy *bytes = job;
    mb_batch_copy(batch, bytes->from, bytes->to, bytes->range);
}

static mb_status reserve_transfer(mb_mesher *mesher, size_t size) {
    return mb_buffer_reserve(mesher->gpu, &mesher->transfer, size, MB_MEMORY_HOST, mesher->error);
}

mb_status mb_mesher_upload(mb_mesher *mesher, mb_buffer *buffer, const void *bytes, size_t size) {
    MB_TRY(mb_mesher_reserve(mesher, buffer, size));
    MB_TRY(reserve_transfer(mesher, size));
    memcpy(mesher->transfer.mapped, bytes, size);
    const copy job = {&mesher->transfer, buffer, {0, 0, size}};
    return mb_gpu_run(mesher->gpu, record_copy, &job, NULL, mesher->error);
}

mb_status mb_mesher_download(mb_mesher *mesher, const mb_buffer *buffer, size_t offset,
                             size_t size) {
    MB_TRY(reserve_transfer(mesher, size));
    const copy job = {buffer, &mesher->transfer, {offset, 0, size}};
    return mb_gpu_run(mesher->gpu, record_copy, &job, NULL, mesher->error);
}

typedef struct sum_round {
    mb_mesher *mesher;
    const mb_field_sums *sums;
    WalkPush push;
} sum_round;

static void record_round(mb_batch *batch, const void *job) {
    const sum_round *round = job;
    mb_mesher *mesher = round->mesher;
    const mb_field_sums *sums = round->sums;
    const VkDeviceSize saved = (VkDeviceSize)round->push.count * sums->saved_texels;
    mb_batch_reserve(batch, &mesher->progress, (mesher->crowded ? saved + 1 : 1) * sizeof(vec4));
    mb_batch_fill(batch, &mesher->progress, 0, sizeof(uint32_t), 0);
    mb_batch_reserve(batch, &mesher->far_values, 0);
    mb_batch_reserve(batch, &mesher->trims, 0);
    mb_dispatch dispatch = {
        .shader = sums->shader,
        .constants = {mesher->balls->falloff.kernel, mesher->grid.varied, mesher->crowded && saved,
                      sums->option, mesher->is_atlas},
        .bindings = {MB_WALK_BINDINGS(mesher->balls, &mesher->grid), sums->items, sums->results,
                     mb_uniform(&mesher->info), mb_writes(&mesher->progress, MB_UVEC4),
                     mb_reads(sums->reads_tree ? NULL : &mesher->far_values, MB_VEC4),
                     mb_writes(sums->blocks, MB_UVEC2), mb_writes(&mesher->contents, MB_UINT)},
        MB_PUSH(round->push),
        .groups = mb_divide_up((uint64_t)round->push.count, GROUP_SIZE)};
    if (sums->reads_tree) {
        const mb_binding tree[] = {MB_BALL_BINDINGS(mesher->balls),
                                   MB_TREE_BINDINGS(&mesher->tree)};
        memcpy(dispatch.bindings, tree, sizeof tree);
    }
    mb_batch_dispatch(batch, &dispatch);
    mb_batch_copy(batch, &mesher->progress, &mesher->unfinished,
                  (VkBufferCopy){0, 0, sizeof(uint32_t)});
}

mb_status mb_mesher_expect_sum(mb_mesher *mesher, mb_field_sums sums) {
    return mb_gpu_expect(mesher->gpu, record_round, &(sum_round){mesher, &sums, sums.push},
                         mesher->error);
}

static mb_status report(mb_mesher *mesher, double fraction) {
    const mb_mesh_desc *desc = mesher->desc;
    const double whole = mesher->stage_start + fraction * (mesher->stage_end - mesher->stage_start);
    if (!mesher->is_quiet) mesher->shown = fmax(mesher->shown, whole);
    if (!desc->progress || desc->progress(desc->user, mesher->shown)) return MB_OK;
    return MB_FAIL(mesher->error, MB_ERROR_CANCELLED, "meshing was cancelled");
}

mb_status mb_mesher_sum(mb_mesher *mesher, const mb_field_sums *sums, double done, double share) {
    MB_TRY(mb_buffer_reserve(mesher->gpu, &mesher->unfinished, sizeof(uint32_t), MB_MEMORY_HOST,
                             mesher->error));
    sum_round round = {mesher, sums, sums->push};
    WalkPush *push = &round.push;
    const int start = push->first;
    while (push->first < push->total) {
        const int most = mesher->crowded || sums->reads_tree ? HEAVY_DISPATCH : LIGHT_DISPATCH;
        push->count = MB_MIN(push->total - push->first, most);
        MB_TRY(report(mesher, done + share * (push->first - start) / (push->total - start)));
        MB_TRY(mb_gpu_run(mesher->gpu, record_round, &round, NULL, mesher->error));
        if (!*(const uint32_t *)mesher->unfinished.mapped) {
            push->first += push->count;
            push->round = 0;
        } else if (mesher->crowded) {
            push->round++;
        } else {
            mesher->crowded = true;
        }
    }
    return MB_OK;
}

void mb_mesher_release(mb_mesher *mesher) {
    mb_buffer *buffers[] = {&mesher->info,       &mesher->keys,          &mesher->signs,
                            &mesher->progress,   &mesher->cube_table,    &mesher->links,
                            &mesher->edges,      &mesher->vertex_starts, &mesher->triangle_starts,
                            &mesher->scan,       &mesher->vertex_list,   &mesher->triangle_list,
                            &mesher->results,    &mesher->transfer,      &mesher->unfinished,
                            &mesher->far_values, &mesher->contents,      &mesher->trims};
    for (size_t i = 0; i < MB_LENGTH(buffers); i++) mb_buffer_release(mesher->gpu, buffers[i]);
    mb_sort_release(mesher->gpu, &mesher->sort);
    mb_tree_release(mesher->gpu, &mesher->tree);
    mb_grid_release(mesher->gpu, &mesher->grid);
    free(mesher->bricks.items);
    free(mesher->tallies);
}
