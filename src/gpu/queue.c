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

VkResult mb_submission_create(const mb_gpu *gpu, mb_submission *submission) {
    const VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                          .flags = VK_COMMAND_POOL_CREATE_TRANSIENT_BIT,
                                          .queueFamilyIndex = gpu->host.queue_family};
    VkResult result = VK_SUCCESS;
    if (!submission->pool) result = MB_CREATE(gpu, CreateCommandPool, &pool, &submission->pool);
    const VkCommandBufferAllocateInfo commands = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = submission->pool,
        .commandBufferCount = 1};
    if (!result && !submission->commands)
        result = gpu->vk.AllocateCommandBuffers(gpu->host.device, &commands, &submission->commands);
    const VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    if (!result && !submission->fence)
        result = MB_CREATE(gpu, CreateFence, &fence, &submission->fence);
    return result;
}

void mb_submission_destroy(const mb_gpu *gpu, const mb_submission *submission) {
    gpu->vk.DestroyFence(gpu->host.device, submission->fence, NULL);
    gpu->vk.DestroyCommandPool(gpu->host.device, submission->pool, NULL);
}

VkResult mb_submission_begin(const mb_gpu *gpu, const mb_submission *submission) {
    const VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                           .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    const VkResult result = gpu->vk.ResetCommandPool(gpu->host.device, submission->pool, 0);
    return result ? result : gpu->vk.BeginCommandBuffer(submission->commands, &info);
}

VkResult mb_submission_send(const mb_gpu *gpu, const mb_submission *submission) {
    const VkResult result = gpu->vk.EndCommandBuffer(submission->commands);
    return result ? result : mb_queue_submit(gpu, submission->commands, submission->fence);
}

VkResult mb_submission_wait(const mb_gpu *gpu, const mb_submission *submission) {
    const VkResult result =
        gpu->vk.WaitForFences(gpu->host.device, 1, &submission->fence, VK_TRUE, UINT64_MAX);
    /* A wait can fail for lack of memory while the commands still run. */
    if (result) mb_queue_wait_idle(gpu);
    return result;
}

bool mb_submission_is_over(const mb_gpu *gpu, const mb_submission *submission) {
    return gpu->vk.GetFenceStatus(gpu->host.device, submission->fence) != VK_NOT_READY;
}

VkResult mb_queue_begin(const mb_gpu *gpu) {
    return mb_submission_begin(gpu, &gpu->own);
}

VkResult mb_queue_finish(const mb_gpu *gpu) {
    const VkResult result = mb_submission_send(gpu, &gpu->own);
    return result ? result : mb_submission_wait(gpu, &gpu->own);
}
