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

typedef struct sum_job {
    mb_mesher *mesher;
    mb_field_sums sums;
    mb_progress *progress;
} sum_job;

static void record_sums(mb_batch *batch, const void *pointer) {
    const sum_job *job = pointer;
    mb_mesher *mesher = job->mesher;
    const size_t saved =
        mesher->crowded ? (size_t)job->sums.push.count * job->sums.saved_texels : 0;
    batch->progress = job->progress;
    mb_batch_stage(batch, 1);
    mb_rounds_start(batch, &mesher->rounds, saved);
    mb_batch_reserve(batch, &mesher->far_values, 0);
    mb_batch_reserve(batch, &mesher->trims, 0);
    const mb_dispatch dispatch = job->sums.dispatch(mesher, &job->sums);
    mb_rounds_record(
        batch, &mesher->rounds,
        &(mb_round_plan){&dispatch, &dispatch, &dispatch, .most = saved ? UINT32_MAX : 1});
}

mb_status mb_mesher_expect_sum(mb_mesher *mesher, mb_field_sums sums) {
    return mb_gpu_expect(mesher->gpu, record_sums, &(sum_job){mesher, sums, NULL}, mesher->error);
}

static bool report(void *user, double fraction) {
    mb_mesher *mesher = user;
    const mb_mesh_desc *desc = mesher->desc;
    const double whole = mesher->stage_start + fraction * (mesher->stage_end - mesher->stage_start);
    if (!mesher->is_quiet) mesher->shown = fmax(mesher->shown, whole);
    return !desc->progress || desc->progress(desc->user, mesher->shown);
}

mb_status mb_mesher_sum(mb_mesher *mesher, const mb_field_sums *sums, double done, double share) {
    mb_progress progress = {.report = report, .user = mesher};
    sum_job job = {mesher, *sums, &progress};
    WalkPush *push = &job.sums.push;
    const double item_share = share / (push->total - push->first);
    while (push->first < push->total) {
        push->count = MB_MIN(push->total - push->first,
                             mesher->crowded || sums->is_long ? HEAVY_DISPATCH : LIGHT_DISPATCH);
        progress.start = progress.stage_end = done + item_share * (push->first - sums->push.first);
        progress.share = item_share * push->count;
        if (!report(mesher, progress.start))
            return MB_FAIL(mesher->error, MB_ERROR_CANCELLED, "meshing was cancelled");
        MB_TRY(mb_gpu_run(mesher->gpu, record_sums, &job, NULL, mesher->error));
        if (mesher->crowded || !mb_rounds_overran(&mesher->rounds))
            push->first += push->count;
        else
            mesher->crowded = true;
    }
    return MB_OK;
}

void mb_mesher_release(mb_mesher *mesher) {
    mb_buffer *buffers[] = {
        &mesher->info,     &mesher->keys,        &mesher->signs,         &mesher->cube_table,
        &mesher->links,    &mesher->edges,       &mesher->vertex_starts, &mesher->triangle_starts,
        &mesher->scan,     &mesher->vertex_list, &mesher->triangle_list, &mesher->results,
        &mesher->transfer, &mesher->far_values,  &mesher->contents,      &mesher->trims};
    for (size_t i = 0; i < MB_LENGTH(buffers); i++) mb_buffer_release(mesher->gpu, buffers[i]);
    mb_rounds_release(mesher->gpu, &mesher->rounds);
    mb_sort_release(mesher->gpu, &mesher->sort);
    mb_tree_release(mesher->gpu, &mesher->tree);
    mb_grid_release(mesher->gpu, &mesher->grid);
    mb_grid_release(mesher->gpu, &mesher->lists);
    free(mesher->bricks.items);
    free(mesher->tallies);
}
