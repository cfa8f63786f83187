#include "gpu/device.h"

#include "gpu/choose.h"
#include "gpu/pipeline.h"

#include <stdlib.h>
#include <string.h>

mb_status mb_vulkan_status(VkResult result, const char *action, mb_error *error) {
    if (result >= VK_SUCCESS) return MB_OK;
    switch (result) {
    case VK_ERROR_OUT_OF_HOST_MEMORY:
        return MB_FAIL(error, MB_ERROR_MEMORY, "cannot %s: out of memory", action);
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
        return MB_FAIL(error, MB_ERROR_DEVICE_MEMORY, "cannot %s: out of device memory", action);
    case VK_ERROR_DEVICE_LOST:
        return MB_FAIL(error, MB_ERROR_DEVICE_LOST, "cannot %s: the device was lost", action);
    default:
        return MB_FAIL(error, MB_ERROR_VULKAN, "cannot %s: Vulkan error %d", action, result);
    }
}

static mb_status has_extension(VkPhysicalDevice device, const char *name, bool *found,
                               mb_error *error) {
    uint32_t count = 0;
    MB_TRY(mb_vulkan_status(vkEnumerateDeviceExtensionProperties(device, NULL, &count, NULL),
                            "list the device's extensions", error));
    VkExtensionProperties *extensions = calloc(count + 1, sizeof *extensions);
    if (!extensions) return MB_FAIL_MEMORY(error);
    const VkResult result = vkEnumerateDeviceExtensionProperties(device, NULL, &count, extensions);
    *found = false;
    for (uint32_t i = 0; i < count; i++) *found |= strcmp(extensions[i].extensionName, name) == 0;
    free(extensions);
    return mb_vulkan_status(result, "list the device's extensions", error);
}

mb_status mb_host_create_device(mb_host *host, mb_error *error) {
    /* A device that has this extension may not be opened without it. */
    const char *subset = "VK_KHR_portability_subset";
    bool is_subset = false;
    MB_TRY(has_extension(host->physical_device, subset, &is_subset, error));
    const float priority = 1;
    const VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                           .queueFamilyIndex = host->queue_family,
                                           .queueCount = 1,
                                           .pQueuePriorities = &priority};
    const VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                     .queueCreateInfoCount = 1,
                                     .pQueueCreateInfos = &queue,
                                     .enabledExtensionCount = is_subset,
                                     .ppEnabledExtensionNames = &subset};
    VkDevice device = VK_NULL_HANDLE;
    MB_TRY(mb_vulkan_status(vkCreateDevice(host->physical_device, &info, NULL, &device),
                            "open the device", error));
    host->device = device;
    vkGetDeviceQueue(device, host->queue_family, 0, &host->queue);
    return MB_OK;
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
    gpu->is_processor = gpu->info.type == MB_DEVICE_SOFTWARE;
    gpu->timestamp_bits = families[family].timestampValidBits;
    return MB_OK;
}

static VkResult create_submission_objects(mb_gpu *gpu) {
    VkDevice device = gpu->host.device;
    const VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                          .flags = VK_COMMAND_POOL_CREATE_TRANSIENT_BIT,
                                          .queueFamilyIndex = gpu->host.queue_family};
    VkResult result = vkCreateCommandPool(device, &pool, NULL, &gpu->command_pool);
    const VkCommandBufferAllocateInfo commands = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = gpu->command_pool,
        .commandBufferCount = 1};
    if (!result) result = vkAllocateCommandBuffers(device, &commands, &gpu->commands);
    const VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    if (!result) result = vkCreateFence(device, &fence, NULL, &gpu->fence);
    const VkQueryPoolCreateInfo queries = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                           .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                           .queryCount = MB_MAX_MARKS + 1};
    if (!result && gpu->timestamp_bits)
        result = vkCreateQueryPool(device, &queries, NULL, &gpu->timestamps);
    return result;
}

mb_status mb_gpu_import(mb_gpu *gpu, const mb_host *host, mb_error *error) {
    gpu->host = *host;
    MB_TRY(read_properties(gpu, error));
    return mb_vulkan_status(create_submission_objects(gpu), "set up the device", error);
}

mb_status mb_gpu_open(mb_gpu *gpu, const char *device, mb_error *error) {
    gpu->owns_device = true;
    MB_TRY(mb_create_instance(&gpu->host.instance, error));
    MB_TRY(mb_host_choose_device(&gpu->host, device, VK_NULL_HANDLE, error));
    MB_TRY(mb_host_create_device(&gpu->host, error));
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
