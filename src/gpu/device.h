/* A Vulkan device, our own or a host's, with what work on it needs. */
#ifndef MB_GPU_DEVICE_H
#define MB_GPU_DEVICE_H

#include "core/error.h"
#include "gpu/tuning.h"
#include "gpu/vulkan.h"

enum { MB_MAX_MARKS = 64 }; /* timestamps a submission */
enum { MB_MAX_BINDINGS = 20, MB_MAX_QUEUE_FAMILIES = 32 };

/* What has been released while a host's frames may still use it. */
typedef struct mb_garbage {
    struct mb_block *blocks;
    struct mb_binding_set *binding_sets;
} mb_garbage;

/* Commands that the library submits itself. Zeroed means empty. */
typedef struct mb_submission {
    VkCommandPool pool;
    VkCommandBuffer commands;
    VkFence fence;
} mb_submission;

typedef struct mb_gpu {
    mb_host host;
    mb_host_options options;
    mb_vulkan vk;
    bool owns_device;
    mb_device_info info;
    VkPhysicalDeviceLimits limits;
    VkPhysicalDeviceMemoryProperties memory;
    VkDeviceSize max_allocation;
    mb_driver driver;
    mb_tuning tuning;
    uint32_t timestamp_bits;

    mb_submission own; /* of the work that a call waits for */
    VkQueryPool timestamps;
    struct mb_pipeline *pipelines;
    struct mb_binding_set *binding_sets;

    struct mb_slab *slabs;
    uint64_t memory_held, memory_peak;
    uint32_t allocation_count;

    bool has_host_frames; /* have been recorded or started since the queue was last waited for */
    VkFence garbage_fence;
    mb_garbage fenced, unfenced; /* behind that fence, and released since */
} mb_gpu;

mb_device_info mb_describe_device(const mb_vulkan *vk, VkPhysicalDevice device);

/* Fills in what the host's device is, from `info` to `timestamp_bits`.
 * Errors: MB_ERROR_UNSUPPORTED names what it lacks. */
mb_status mb_gpu_read_properties(mb_gpu *gpu, mb_error *error);

#endif
