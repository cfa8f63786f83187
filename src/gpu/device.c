#include "gpu/device.h"

#include "gpu/choose.h"
#include "gpu/pipeline.h"

#include <stdlib.h>
#include <string.h>

/* 0 for a driver too old to say. */
static VkDriverId driver_id(VkPhysicalDevice device) {
    VkPhysicalDeviceDriverProperties driver = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES};
    VkPhysicalDeviceProperties2 properties = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &driver};
    vkGetPhysicalDeviceProperties2(device, &properties);
    return driver.driverID;
}

static mb_driver describe_driver(const mb_gpu *gpu, VkDriverId id) {
    const VkPhysicalDeviceLimits *limits = &gpu->limits;
    const bool has_small_views =
        limits->maxTexelBufferElements <= 2 * MB_MAX_BALLS &&
        limits->maxTexelBufferElements < limits->maxStorageBufferRange / 16;
    /* Metal cannot both read and write a view of two channels, and older MoltenVK does not
     * specialize an array's size. */
    const bool lacks_views = has_small_views || id == VK_DRIVER_ID_MOLTENVK;
    const bool is_lavapipe = id == VK_DRIVER_ID_MESA_LLVMPIPE;
    return (mb_driver){.is_software = gpu->info.type == MB_DEVICE_SOFTWARE,
                       .keeps_atomic_order = is_lavapipe,
                       .uses_storage_blocks =
                           lacks_views &&
                           limits->maxPerStageDescriptorStorageBuffers >= MB_MAX_BINDINGS,
                       .loop_cap = is_lavapipe ? UINT16_MAX : UINT32_MAX};
}

static mb_status read_properties(mb_gpu *gpu, mb_error *error) {
    VkPhysicalDevice device = gpu->host.physical_device;
    gpu->info = mb_describe_device(device);
    if (gpu->info.vulkan_major == 1 && gpu->info.vulkan_minor == 0)
        return MB_FAIL(error, MB_ERROR_UNSUPPORTED, "%s lacks Vulkan 1.1", gpu->info.name);
    VkQueueFamilyProperties families[MB_MAX_QUEUE_FAMILIES];
    uint32_t count = MB_MAX_QUEUE_FAMILIES;
    vkGetPhysicalDeviceQueueFamilyProperties(device, &count, families);
    const uint32_t family = gpu->host.queue_family;
    if (family >= count || !(families[family].queueFlags & VK_QUEUE_COMPUTE_BIT))
        return MB_FAIL(error, MB_ERROR_UNSUPPORTED, "queue family %u of %s cannot compute", family,
                       gpu->info.name);

    VkPhysicalDeviceMaintenance3Properties sizes = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_3_PROPERTIES};
    VkPhysicalDeviceProperties2 properties = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &sizes};
    vkGetPhysicalDeviceProperties2(device, &properties);
    vkGetPhysicalDeviceMemoryProperties(device, &gpu->memory);
    gpu->limits = properties.properties.limits;
    gpu->max_allocation = sizes.maxMemoryAllocationSize;
    gpu->driver = describe_driver(gpu, driver_id(device));
    gpu->tuning = (gpu->driver.is_software ? mb_software_tuning : mb_gpu_tuning)(&gpu->driver);
    gpu->timestamp_bits = families[family].timestampValidBits;
    return MB_OK;
}

static VkResult create_submission_objects(mb_gpu *gpu) {
    VkDevice device = gpu->host.device;
    const VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                          .flags = VK_COMMAND_POOL_CREATE_TRANSIENT_BIT,
                                          .queueFamilyIndex = gpu->host.queue_family};
    VkResult result = MB_CREATE(vkCreateCommandPool, device, &pool, &gpu->command_pool);
    const VkCommandBufferAllocateInfo commands = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = gpu->command_pool,
        .commandBufferCount = 1};
    if (!result) result = vkAllocateCommandBuffers(device, &commands, &gpu->commands);
    const VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    if (!result) result = MB_CREATE(vkCreateFence, device, &fence, &gpu->fence);
    const VkQueryPoolCreateInfo queries = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                           .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                           .queryCount = MB_MAX_MARKS + 1};
    if (!result && gpu->timestamp_bits)
        result = MB_CREATE(vkCreateQueryPool, device, &queries, &gpu->timestamps);
    return result;
}

mb_status mb_gpu_import(mb_gpu *gpu, const mb_host *host, mb_error *error) {
    gpu->host = *host;
    MB_TRY(read_properties(gpu, error));
    return mb_vulkan_status(create_submission_objects(gpu), "set up the device", error);
}

mb_status mb_gpu_open(mb_gpu *gpu, const char *device, mb_error *error) {
    gpu->owns_device = true;
    MB_TRY(mb_create_instance(NULL, 0, &gpu->host.instance, error));
    MB_TRY(mb_host_choose_device(&gpu->host, device, VK_NULL_HANDLE, error));
    MB_TRY(mb_create_device(&gpu->host, NULL, 0, error));
    const mb_host host = gpu->host;
    return mb_gpu_import(gpu, &host, error);
}

void mb_gpu_close(mb_gpu *gpu) {
    VkDevice device = gpu->host.device;
    if (device) {
        mb_pipelines_destroy(gpu);
        vkDestroyQueryPool(device, gpu->timestamps, NULL);
        vkDestroyFence(device, gpu->fence, NULL);
        vkDestroyCommandPool(device, gpu->command_pool, NULL);
    }
    if (gpu->owns_device) {
        vkDestroyDevice(device, NULL);
        vkDestroyInstance(gpu->host.instance, NULL);
    }
}
