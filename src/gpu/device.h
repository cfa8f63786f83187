/* A Vulkan device, our own or a host's, with what work on it needs. */
#ifndef MB_GPU_DEVICE_H
#define MB_GPU_DEVICE_H

#include "core/error.h"
#include "gpu/open.h"
#include "gpu/tuning.h"

#include <metaballs/embed.h>
#include <string.h>

static inline VkResult mb_clear_on_failure(VkResult result, void *handle) {
    if (result) memset(handle, 0, sizeof(uint64_t));
    return result;
}

/* Vulkan leaves a failed call's handle undefined. This leaves none, which is safe to destroy. */
#define MB_CREATE(create, device, info, handle)                                                    \
    mb_clear_on_failure(create(device, info, NULL, handle), handle)

enum { MB_MAX_MARKS = 64 }; /* timestamps a submission */

typedef struct mb_gpu {
    mb_host host;
    bool owns_device;
    mb_device_info info;
    VkPhysicalDeviceLimits limits;
    VkPhysicalDeviceMemoryProperties memory;
    VkDeviceSize max_allocation;
    mb_driver driver;
    mb_tuning tuning;
    uint32_t timestamp_bits;

    VkCommandPool command_pool;
    VkCommandBuffer commands;
    VkFence fence;
    VkQueryPool timestamps;
    struct mb_pipeline *pipelines;
    struct mb_binding_set *binding_sets;
    uint64_t memory_held, memory_peak;
    uint32_t allocation_count;
} mb_gpu;

/* `gpu` starts zeroed. After a failure it still needs mb_gpu_close. */
mb_status mb_gpu_open(mb_gpu *gpu, const char *device, mb_error *error);
mb_status mb_gpu_import(mb_gpu *gpu, const mb_host *host, mb_error *error);
void mb_gpu_close(mb_gpu *gpu);

#endif
