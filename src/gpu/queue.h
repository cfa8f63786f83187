/* Every use of the device's queue. Each takes the host's lock, if it gave one. */
#ifndef MB_GPU_QUEUE_H
#define MB_GPU_QUEUE_H

#include "gpu/device.h"

/* `commands` may be none. The fence is then signalled once all earlier work is done. */
VkResult mb_queue_submit(const mb_gpu *gpu, VkCommandBuffer commands, VkFence fence);

/* A lost device runs nothing, so the queue is idle whatever the result. */
void mb_queue_wait_idle(const mb_gpu *gpu);

/* Start the context's own command buffer; and end, submit and wait for it. */
VkResult mb_queue_begin(const mb_gpu *gpu);
VkResult mb_queue_finish(const mb_gpu *gpu);

#endif
