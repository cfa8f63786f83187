/* Records commands, each behind a barrier, so that every one sees what came before.
 *
 * Work is described by a recorder, which runs twice. The rehearsal has no command buffer: it grows
 * scratch buffers and builds pipelines and descriptor sets. The second run then cannot fail. So a
 * recorder changes nothing on the host, and asks for the same things both times.
 *
 * The first error sticks in the batch, and later calls do nothing. */
#ifndef MB_GPU_BATCH_H
#define MB_GPU_BATCH_H

#include "gpu/shader.h"

/* Where a caller's job stands, in shares of the whole. */
typedef struct mb_progress {
    bool (*report)(void *user, double done); /* returns false to cancel */
    void *user;
    double start, share; /* of the batch at hand */
    double stage_start, stage_end, done;
} mb_progress;

typedef struct mb_batch {
    mb_gpu *gpu;
    VkCommandBuffer commands; /* none in the rehearsal */
    bool may_allocate, only_lists, timed;
    /* It submits as it goes, in parts that are sized by the clock. A host's batch cannot, and a
     * recorder that knows its work to be short may turn this off at its start. */
    bool is_paced;
    mb_progress *progress; /* told after each such part, if a recorder sets it */
    double load;           /* the share of a submission's time that the commands so far may take */
    double waited_ms;
    mb_status status;
    mb_error *error;
    uint32_t mark_count;
    const char *marks[MB_MAX_MARKS];
} mb_batch;

typedef void mb_recorder(mb_batch *batch, const void *job);

/* Device memory, as mb_buffer_reserve gives. For a host's recording to fit, sizes must follow from
 * the scene's capacity and the picture's size, not from the count or the view. */
void mb_batch_reserve(mb_batch *batch, mb_buffer *buffer, VkDeviceSize size);
void mb_batch_reserve_host(mb_batch *batch, mb_buffer *buffer, VkDeviceSize size);

void mb_batch_dispatch(mb_batch *batch, mb_dispatch dispatch);

/* Offsets and sizes are multiples of 4. */
void mb_batch_fill(mb_batch *batch, const mb_buffer *buffer, VkDeviceSize offset, VkDeviceSize size,
                   uint32_t value);
void mb_batch_copy(mb_batch *batch, const mb_buffer *from, const mb_buffer *to, VkBufferCopy range);

/* Carries at most 64 KiB in the commands themselves, which is safe with frames in flight. */
void mb_batch_update(mb_batch *batch, const mb_buffer *buffer, VkDeviceSize offset,
                     const void *data, size_t size);

/* Replaces a colour image's top left with texels whose rows lie `row_texels` apart. */
void mb_batch_copy_to_image(mb_batch *batch, const mb_buffer *from, uint32_t row_texels,
                            VkImage image, VkExtent2D size, VkImageLayout final_layout);
/* It leaves the image in a layout for transfers. */
void mb_batch_copy_from_image(mb_batch *batch, VkImage image, VkImageLayout layout, VkExtent2D size,
                              const mb_buffer *to);

/* Runs the commands so far, if the batch is paced and recording. Returns whether it did, and host
 * buffers can then be read. */
bool mb_batch_flush(mb_batch *batch);

/* How much to submit next, after `size` took so long. */
uint32_t mb_paced_size(const mb_gpu *gpu, uint32_t size, double ms, uint32_t most);

/* Starts a stage, whose long dispatch brings the batch's progress up to the share `end`. */
void mb_batch_stage(mb_batch *batch, double end);

static inline bool mb_batch_records(const mb_batch *batch) {
    return batch->commands && batch->status == MB_OK;
}

/* Orders the batch's own commands; and all work before, the host's too, ahead of all after. */
void mb_batch_barrier(const mb_batch *batch);
void mb_batch_separate(const mb_batch *batch);

/* Names the commands since the last mark, for mb_timing. Marks of one name add up. */
void mb_batch_mark(mb_batch *batch, const char *name);

/* Lists a later job's pipelines, so that the next rehearsal builds them beside its own. The job's
 * buffers need not exist. */
mb_status mb_gpu_expect(mb_gpu *gpu, mb_recorder *recorder, const void *job, mb_error *error);

/* Rehearses alone. */
mb_status mb_gpu_prepare(mb_gpu *gpu, mb_recorder *recorder, const void *job, mb_error *error);

/* Records into a host's command buffer, within the memory that mb_gpu_prepare reserved. */
mb_status mb_gpu_record(mb_gpu *gpu, VkCommandBuffer commands, mb_recorder *recorder,
                        const void *job, mb_error *error);

/* Records and submits, in one part as a host does, and leaves the wait to the caller. */
mb_status mb_gpu_start(mb_gpu *gpu, mb_submission *submission, mb_recorder *recorder,
                       const void *job, mb_error *error);

/* Records, submits and waits; host buffers can then be read. `timing` may be NULL. */
mb_status mb_gpu_run(mb_gpu *gpu, mb_recorder *recorder, const void *job, mb_timing *timing,
                     mb_error *error);

#endif
