#include "gpu/life.h"

#include "gpu/pipeline.h"
#include "gpu/queue.h"

static VkResult create_submission_objects(mb_gpu *gpu) {
    VkResult result = mb_submission_create(gpu, &gpu->own);
    const VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    if (!result) result = MB_CREATE(gpu, CreateFence, &fence, &gpu->garbage_fence);
    const VkQueryPoolCreateInfo queries = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                           .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                           .queryCount = MB_MAX_MARKS + 1};
    if (!result && gpu->timestamp_bits)
        result = MB_CREATE(gpu, CreateQueryPool, &queries, &gpu->timestamps);
    return result;
}

mb_status mb_gpu_import(mb_gpu *gpu, const mb_host *host, const mb_host_options *options,
                        mb_error *error) {
    if (options) gpu->options = *options;
    gpu->vk = mb_linked_vulkan();
    if (gpu->options.get_instance_proc_addr)
        MB_TRY(
            mb_load_vulkan(&gpu->vk, gpu->options.get_instance_proc_addr, host->instance, error));
    gpu->host = *host;
    MB_TRY(mb_gpu_read_properties(gpu, error));
    return mb_vulkan_status(create_submission_objects(gpu), "set up the device", error);
}

mb_status mb_gpu_open(mb_gpu *gpu, const char *device, mb_error *error) {
    gpu->owns_device = true;
    MB_TRY(mb_create_instance(NULL, 0, &gpu->host.instance, error));
    MB_TRY(mb_host_choose_device(&gpu->host, device, VK_NULL_HANDLE, error));
    MB_TRY(mb_create_device(&gpu->host, NULL, 0, error));
    const mb_host host = gpu->host;
    return mb_gpu_import(gpu, &host, NULL, error);
}

void mb_gpu_close(mb_gpu *gpu) {
    VkDevice device = gpu->host.device;
    if (gpu->own.pool) {
        /* The last fence may still be on its way. */
        if (gpu->has_host_frames) mb_queue_wait_idle(gpu);
        mb_destroy_garbage(gpu);
        mb_pipelines_destroy(gpu);
        gpu->vk.DestroyFence(device, gpu->garbage_fence, NULL);
        gpu->vk.DestroyQueryPool(device, gpu->timestamps, NULL);
        mb_submission_destroy(gpu, &gpu->own);
    }
    if (gpu->owns_device && gpu->host.instance) { /* without one, there may be no loader to call */
        vkDestroyDevice(device, NULL);
        vkDestroyInstance(gpu->host.instance, NULL);
    }
}
