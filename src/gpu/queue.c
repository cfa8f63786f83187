#include "gpu/queue.h"

static void lock(const mb_gpu *gpu) {
    if (gpu->options.lock_queue) gpu->options.lock_queue(gpu->options.user);
}

static void unlock(const mb_gpu *gpu) {
    if (gpu->options.unlock_queue) gpu->options.unlock_queue(gpu->options.user);
}

VkResult mb_queue_submit(const mb_gpu *gpu, VkCommandBuffer commands, VkFence fence) {
    const VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                 .commandBufferCount = commands ? 1 : 0,
                                 .pCommandBuffers = &commands};
    VkResult result = gpu->vk.ResetFences(gpu->host.device, 1, &fence);
    if (result) return result;
    lock(gpu);
    result = gpu->vk.QueueSubmit(gpu->host.queue, 1, &submit, fence);
    unlock(gpu);
    return result;
}

void mb_queue_wait_idle(const mb_gpu *gpu) {
    lock(gpu);
    (void)gpu->vk.QueueWaitIdle(gpu->host.queue);
    unlock(gpu);
}

VkResult mb_queue_begin(const mb_gpu *gpu) {
    const VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                           .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    const VkResult result = gpu->vk.ResetCommandPool(gpu->host.device, gpu->command_pool, 0);
    return result ? result : gpu->vk.BeginCommandBuffer(gpu->commands, &info);
}

VkResult mb_queue_finish(const mb_gpu *gpu) {
    VkResult result = gpu->vk.EndCommandBuffer(gpu->commands);
    if (!result) result = mb_queue_submit(gpu, gpu->commands, gpu->fence);
    if (result) return result;
    result = gpu->vk.WaitForFences(gpu->host.device, 1, &gpu->fence, VK_TRUE, UINT64_MAX);
    /* A wait can fail for lack of memory while the commands still run. */
    if (result) mb_queue_wait_idle(gpu);
    return result;
}
