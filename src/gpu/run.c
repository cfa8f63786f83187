/* Runs recorders: the rehearsal, the recording and the wait. */
#include "gpu/batch.h"

#include "core/clock.h"
#include "core/numbers.h"
#include "gpu/pipeline.h"
#include "gpu/queue.h"

#include <string.h>

static mb_status rehearse(mb_batch batch, mb_recorder *recorder, const void *job) {
    batch.commands = VK_NULL_HANDLE;
    recorder(&batch, job);
    MB_TRY(batch.status);
    return mb_pipelines_build(batch.gpu, batch.error);
}

mb_status mb_gpu_expect(mb_gpu *gpu, mb_recorder *recorder, const void *job, mb_error *error) {
    mb_batch batch = {.gpu = gpu, .only_lists = true, .is_paced = true, .error = error};
    recorder(&batch, job);
    return batch.status;
}

mb_status mb_gpu_prepare(mb_gpu *gpu, mb_recorder *recorder, const void *job, mb_error *error) {
    mb_collect_garbage(gpu);
    MB_TRY(rehearse((mb_batch){.gpu = gpu, .may_allocate = true, .error = error}, recorder, job));
    /* A buffer that grew late took the descriptor sets of earlier dispatches with it. */
    return rehearse((mb_batch){.gpu = gpu, .error = error}, recorder, job);
}

static mb_status record(mb_batch *batch, mb_recorder *recorder, const void *job) {
    mb_batch_separate(batch);
    recorder(batch, job);
    mb_batch_separate(batch);
    return batch->status;
}

mb_status mb_gpu_record(mb_gpu *gpu, VkCommandBuffer commands, mb_recorder *recorder,
                        const void *job, mb_error *error) {
    mb_batch batch = {.gpu = gpu, .commands = commands, .error = error};
    MB_TRY(rehearse(batch, recorder, job));
    gpu->has_host_frames = true;
    return record(&batch, recorder, job);
}

mb_status mb_gpu_start(mb_gpu *gpu, mb_submission *submission, mb_recorder *recorder,
                       const void *job, mb_error *error) {
    mb_collect_garbage(gpu);
    MB_TRY(mb_vulkan_status(mb_submission_create(gpu, submission), "record commands", error));
    mb_batch batch = {
        .gpu = gpu, .commands = submission->commands, .may_allocate = true, .error = error};
    MB_TRY(rehearse(batch, recorder, job));
    MB_TRY(mb_vulkan_status(mb_submission_begin(gpu, submission), "record commands", error));
    MB_TRY(record(&batch, recorder, job));
    gpu->has_host_frames = true;
    return mb_vulkan_status(mb_submission_send(gpu, submission), "run commands", error);
}

static void start_clock(const mb_gpu *gpu) {
    gpu->vk.CmdResetQueryPool(gpu->own.commands, gpu->timestamps, 0, MB_MAX_MARKS + 1);
    gpu->vk.CmdWriteTimestamp(gpu->own.commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT,
                              gpu->timestamps, 0);
}

static mb_status read_marks(const mb_batch *batch, mb_timing *timing) {
    const mb_gpu *gpu = batch->gpu;
    uint64_t ticks[MB_MAX_MARKS + 1];
    MB_TRY(mb_vulkan_status(
        gpu->vk.GetQueryPoolResults(gpu->host.device, gpu->timestamps, 0, batch->mark_count + 1,
                                    sizeof ticks, ticks, sizeof ticks[0],
                                    VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
        "read timestamps", batch->error));
    const uint64_t valid = UINT64_MAX >> (64 - gpu->timestamp_bits);
    for (uint32_t mark = 0; mark < batch->mark_count; mark++) {
        size_t pass = 0;
        while (pass < timing->pass_count &&
               strcmp(timing->passes[pass].name, batch->marks[mark]) != 0)
            pass++;
        if (pass == MB_MAX_PASSES) continue;
        timing->pass_count = MB_MAX(timing->pass_count, pass + 1);
        timing->passes[pass].name = batch->marks[mark];
        timing->passes[pass].ms +=
            (double)((ticks[mark + 1] - ticks[mark]) & valid) * gpu->limits.timestampPeriod * 1e-6;
    }
    return MB_OK;
}

mb_status mb_gpu_run(mb_gpu *gpu, mb_recorder *recorder, const void *job, mb_timing *timing,
                     mb_error *error) {
    const struct timespec start = mb_now();
    mb_batch batch = {.gpu = gpu,
                      .commands = gpu->own.commands,
                      .may_allocate = true,
                      .is_paced = true,
                      .timed = timing && gpu->timestamps,
                      .error = error};
    MB_TRY(rehearse(batch, recorder, job));
    MB_TRY(mb_vulkan_status(mb_queue_begin(gpu), "record commands", error));
    if (batch.timed) start_clock(gpu);
    MB_TRY(record(&batch, recorder, job));
    const double record_ms = mb_milliseconds_since(start) - batch.waited_ms;
    MB_TRY(mb_vulkan_status(mb_queue_finish(gpu), "run commands", error));
    mb_destroy_garbage(gpu);
    if (!timing) return MB_OK;
    *timing = (mb_timing){.frame_ms = mb_milliseconds_since(start), .record_ms = record_ms};
    return batch.timed ? read_marks(&batch, timing) : MB_OK;
}
