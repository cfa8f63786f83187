/* Records a dispatch. Where the library submits it, it keeps each submission short: AMD's driver on
 * Linux resets the GPU after two seconds of one, however short its dispatches. */
#include "gpu/batch.h"

#include "core/numbers.h"
#include "gpu/pipeline.h"
#include "layout.h"

enum { SLICE_GROWTH = 4 };

typedef struct bound_dispatch {
    const mb_dispatch *dispatch;
    const mb_pipeline *pipeline;
    VkDescriptorSet set;
    uint32_t columns, rows; /* of groups */
} bound_dispatch;

static mb_status find_set(mb_batch *batch, bound_dispatch *bound) {
    const mb_shader *shader = bound->dispatch->shader;
    mb_descriptor descriptors[MB_MAX_BINDINGS];
    for (uint32_t i = 0; i < shader->slot_count; i++) {
        const mb_buffer *buffer = bound->dispatch->buffers[i];
        const mb_slot *slot = &shader->slots[i];
        if (!buffer || !buffer->handle)
            return MB_FAIL(batch->error, MB_ERROR_ARGUMENT, "%s.comp has no buffer for %s",
                           shader->name, slot->name);
        descriptors[i] = (mb_descriptor){
            {buffer->handle, buffer->offset, buffer->size}, slot->access, slot->texel};
    }
    return mb_binding_set_get(batch->gpu, bound->pipeline->set_layout, descriptors,
                              shader->slot_count, &bound->set, batch->error);
}

static mb_status look_up(mb_batch *batch, bound_dispatch *bound) {
    MB_TRY(mb_pipeline_get(batch->gpu, bound->dispatch, &bound->pipeline, batch->error));
    if (batch->only_lists) return MB_OK;
    if (batch->commands && !bound->pipeline->handle)
        MB_TRY(mb_pipelines_build(batch->gpu, batch->error));
    return find_set(batch, bound);
}

static void fold(const mb_gpu *gpu, bound_dispatch *bound) {
    const mb_dispatch *dispatch = bound->dispatch;
    const uint32_t longest =
        dispatch->may_run_long ? SLICE_GROUPS : gpu->limits.maxComputeWorkGroupCount[0];
    bound->rows =
        dispatch->group_rows ? dispatch->group_rows : mb_divide_up(dispatch->groups, longest);
    bound->columns =
        dispatch->group_rows ? dispatch->groups : mb_divide_up(dispatch->groups, bound->rows);
}

static void bind(const mb_batch *batch, const bound_dispatch *bound) {
    const mb_vulkan *vk = &batch->gpu->vk;
    const mb_pipeline *pipeline = bound->pipeline;
    mb_batch_barrier(batch);
    vk->CmdBindPipeline(batch->commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline->handle);
    vk->CmdBindDescriptorSets(batch->commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline->layout, 0,
                              1, &bound->set, 0, NULL);
    if (pipeline->shader->push_size)
        vk->CmdPushConstants(batch->commands, pipeline->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0,
                             pipeline->shader->push_size, bound->dispatch->push);
}

/* `load` is the share of a submission's time that the rows are expected to take. */
static void record_rows(mb_batch *batch, const bound_dispatch *bound, uint32_t first, uint32_t rows,
                        double load) {
    if (batch->load > 0 && batch->load + load > 1) (void)mb_batch_flush(batch);
    if (!mb_batch_records(batch)) return;
    batch->load += load;
    bind(batch, bound);
    if (first == 0)
        batch->gpu->vk.CmdDispatch(batch->commands, bound->columns, rows, 1);
    else
        batch->gpu->vk.CmdDispatchBase(batch->commands, 0, first, 0, bound->columns, rows, 1);
}

static void note_progress(const mb_batch *batch, double share) {
    mb_progress *progress = batch->progress;
    if (!progress) return;
    const double stage = progress->stage_end - progress->stage_start;
    progress->done = MB_MAX(progress->done, progress->stage_start + share * stage);
}

uint32_t mb_paced_size(const mb_gpu *gpu, uint32_t size, double ms, uint32_t most) {
    const double growth =
        ms * SLICE_GROWTH < gpu->tuning.pace.ms ? SLICE_GROWTH : gpu->tuning.pace.ms / ms;
    return (uint32_t)MB_CLAMP(size * growth, 1, most);
}

/* Starts with a slice that cannot take too long, and sizes each next one by the time of the last.
 */
static void record_slices(mb_batch *batch, const bound_dispatch *bound) {
    const mb_tuning *tuning = &batch->gpu->tuning;
    const uint32_t most = mb_divide_up(tuning->pace.longest_slice, bound->columns);
    uint32_t rows = mb_divide_up(tuning->pace.first_slice, bound->columns);
    double load = 0.25;
    for (uint32_t first = 0;;) {
        rows = MB_MIN(rows, bound->rows - first);
        record_rows(batch, bound, first, rows, load);
        first += rows;
        note_progress(batch, (double)first / bound->rows);
        const double waited_before = batch->waited_ms;
        if (first == bound->rows || !mb_batch_flush(batch)) return;
        const double ms = batch->waited_ms - waited_before, row_load = ms / rows / tuning->pace.ms;
        rows = mb_paced_size(batch->gpu, rows, ms, most);
        load = row_load * MB_MIN(rows, bound->rows - first);
    }
}

void mb_batch_dispatch(mb_batch *batch, mb_dispatch dispatch) {
    bound_dispatch bound = {.dispatch = &dispatch};
    if (batch->status == MB_OK) batch->status = look_up(batch, &bound);
    if (!mb_batch_records(batch) || (!dispatch.groups && !dispatch.indirect)) return;
    if (dispatch.indirect) {
        bind(batch, &bound);
        batch->gpu->vk.CmdDispatchIndirect(batch->commands, dispatch.indirect->handle,
                                           dispatch.indirect_offset);
        return;
    }
    fold(batch->gpu, &bound);
    if (dispatch.may_run_long && batch->is_paced)
        record_slices(batch, &bound);
    else
        record_rows(batch, &bound, 0, bound.rows,
                    (double)bound.columns * bound.rows / batch->gpu->tuning.pace.light_groups);
}
