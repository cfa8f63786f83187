/* Every use of the device's queue. Each takes the host's lock, if it gave one. */
#ifndef MB_GPU_QUEUE_H
#define MB_GPU_QUEUE_H

#include "gpu/device.h"

/* `commands` may be none. The fence is then signalled once all earlier work is done. */
VkResult mb_queue_submit(const mb_gpu *gpu, VkCommandBuffer commands, VkFence fence);

/* A lost device runs nothing, so the queue is idle whatever the result. */
void mb_queue_wait_idle(const mb_gpu *gpu);

/* Makes what the submission still lacks. Destroy it after a failure too. */
VkResult mb_submission_create(const mb_gpu *gpu, mb_submission *submission);
void mb_submission_destroy(const mb_gpu *gpu, const mb_submission *submission);

/* Start its commands; end and submit them; and wait until they have run, even on failure. */
VkResult mb_submission_begin(const mb_gpu *gpu, const mb_submission *submission);
VkResult mb_submission_send(const mb_gpu *gpu, const mb_submission *submission);
VkResult mb_submission_wait(const mb_gpu *gpu, const mb_submission *submission);

/* Whether a wait would return at once. */
bool mb_submission_is_over(const mb_gpu *gpu, const mb_submission *submission);

/* Start the context's own commands; and end, submit and wait for them. */
VkResult mb_queue_begin(const mb_gpu *gpu);
VkResult mb_queue_finish(const mb_gpu *gpu);

#endif
