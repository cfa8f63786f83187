/* What the mesher's steps share: transfers, and sums that take many dispatches. */
#include "passes/mesh/mesher.h"

#include "core/numbers.h"

#include <stdlib.h>
#include <string.h>

/* Invocations in a dispatch, where each visits few balls, and where it may use its whole budget. */
enum { LIGHT_DISPATCH = 1 << 17, HEAVY_DISPATCH = 1 << 15 };

size_t mb_room_to_keep(size_t size) {
    enum { MOST_ROUNDED = 1 << 24 };
    size_t room = 1;
    while (room < size + size / 8 && room < MOST_ROUNDED) room *= 2;
    return room >= size ? room : (size + MOST_ROUNDED - 1) / MOST_ROUNDED * MOST_ROUNDED;
}

size_t mb_mesher_room(const mb_mesher *mesher, size_t size) {
    return mesher->keeping == MB_KEEPS_FOR_FRAMES ? mb_room_to_keep(size) : size;
}

mb_status mb_mesher_reserve(mb_mesher *mesher, mb_buffer *buffer, VkDeviceSize size) {
    return mb_buffer_reserve(mesher->gpu, buffer, mb_mesher_room(mesher, size), MB_MEMORY_DEVICE,
                             mesher->error);
}

typedef struct copy {
    const mb_buffer *from, *to;
    VkBufferCopy range;
} copy;

static void record_copy(mb_batch *batch, const void *job) {
    const copy *bytes = job;
    mb_batch_copy(batch, bytes->from, bytes->to, bytes->range);
}

mb_status mb_mesher_copy(mb_mesher *mesher, const mb_buffer *from, const mb_buffer *to,
                         VkBufferCopy range) {
    return mb_gpu_run(mesher->gpu, record_copy, &(copy){from, to, range}, NULL, mesher->error);
}

mb_status mb_mesher_reserve_transfer(mb_mesher *mesher, size_t size) {
    return mb_buffer_reserve(mesher->gpu, &mesher->transfer, mb_mesher_room(mesher, size),
                             MB_MEMORY_HOST, mesher->error);
}

mb_status mb_mesher_send(mb_mesher *mesher, mb_buffer *buffer, size_t size) {
    MB_TRY(mb_mesher_reserve(mesher, buffer, size));
    return mb_mesher_copy(mesher, &mesher->transfer, buffer, (VkBufferCopy){0, 0, size});
}

mb_status mb_mesher_upload(mb_mesher *mesher, mb_buffer *buffer, const void *bytes, size_t size) {
    MB_TRY(mb_mesher_reserve_transfer(mesher, size));
    memcpy(mesher->transfer.mapped, bytes, size);
    return mb_mesher_send(mesher, buffer, size);
}

mb_status mb_mesher_download(mb_mesher *mesher, const mb_buffer *buffer, size_t offset,
                             size_t size) {
    MB_TRY(mb_mesher_reserve_transfer(mesher, size));
    return mb_mesher_copy(mesher, buffer, &mesher->transfer, (VkBufferCopy){offset, 0, size});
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
    mb_rounds_start(batch, &mesher->rounds, saved ? mb_mesher_room(mesher, saved) : 0);
    mb_batch_reserve(batch, &mesher->far_values, 0);
    mb_batch_reserve(batch, &mesher->trims, 0);
    mb_batch_reserve(batch, &mesher->contested, 0);
    mb_batch_reserve(batch, &mesher->rivals, 0);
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
    const double own = mesher->stage_start + fraction * (mesher->stage_end - mesher->stage_start);
    const double whole = fmin((mesher->group + own) / (mesher->balls->traits.last_group + 1), 1);
    if (!mesher->is_quiet) mesher->shown = fmax(mesher->shown, whole);
    return !desc->progress || desc->progress(desc->user, mesher->shown);
}

mb_status mb_mesher_sum(mb_mesher *mesher, const mb_field_sums *sums, double done, double share) {
    mb_progress progress = {.report = report, .user = mesher};
    sum_job job = {mesher, *sums, &progress};
    WalkPush *push = &job.sums.push;
    push->group = mesher->group;
    push->bricks = (int)mesher->bricks.count;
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

static const size_t memory_start = offsetof(mb_mesher, sort);

static void forget_memory(mb_mesher *mesher) {
    memset((char *)mesher + memory_start, 0, sizeof *mesher - memory_start);
}

void mb_mesher_move_memory(mb_mesher *to, mb_mesher *from) {
    memcpy((char *)to + memory_start, (char *)from + memory_start, sizeof *to - memory_start);
    forget_memory(from);
    to->bricks.count = to->tallies.count = 0;
}

void mb_mesher_release(mb_gpu *gpu, mb_mesher *mesher) {
    mb_buffer *buffers[] = {
        &mesher->info,      &mesher->keys,        &mesher->signs,         &mesher->cube_table,
        &mesher->links,     &mesher->edges,       &mesher->vertex_starts, &mesher->triangle_starts,
        &mesher->scan,      &mesher->vertex_list, &mesher->triangle_list, &mesher->results,
        &mesher->transfer,  &mesher->far_values,  &mesher->contents,      &mesher->trims,
        &mesher->contested, &mesher->means,       &mesher->rivals,        &mesher->factors,
        &mesher->far_means};
    for (size_t i = 0; i < MB_LENGTH(buffers); i++) mb_buffer_release(gpu, buffers[i]);
    for (size_t i = 0; i < MB_LENGTH(mesher->ball_values); i++)
        mb_buffer_release(gpu, &mesher->ball_values[i]);
    mb_rounds_release(gpu, &mesher->rounds);
    mb_sort_release(gpu, &mesher->sort);
    mb_tree_release(gpu, &mesher->tree);
    mb_grid_release(gpu, &mesher->grid);
    mb_grid_release(gpu, &mesher->lists);
    const mb_list lists[] = {mesher->bricks, mesher->tallies, mesher->words, mesher->pairs};
    for (size_t i = 0; i < MB_LENGTH(lists); i++) free(lists[i].items);
    for (int level = 0; level < KEY_LEVELS; level++) free(mesher->sown[level].items);
    forget_memory(mesher);
}
