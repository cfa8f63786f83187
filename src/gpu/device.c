#include "gpu/device.h"

#include "core/numbers.h"

#include <stdio.h>

static mb_device_type device_type(VkPhysicalDeviceType type) {
    switch (type) {
    case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU:
        return MB_DEVICE_DISCRETE;
    case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU:
        return MB_DEVICE_INTEGRATED;
    case VK_PHYSICAL_DEVICE_TYPE_CPU:
        return MB_DEVICE_SOFTWARE;
    default:
        return MB_DEVICE_OTHER;
    }
}

mb_device_info mb_describe_device(const mb_vulkan *vk, VkPhysicalDevice device) {
    VkPhysicalDeviceProperties properties;
    vk->GetPhysicalDeviceProperties(device, &properties);
    mb_device_info info = {.type = device_type(properties.deviceType),
                           .vulkan_major = VK_API_VERSION_MAJOR(properties.apiVersion),
                           .vulkan_minor = VK_API_VERSION_MINOR(properties.apiVersion)};
    (void)snprintf(info.name, sizeof info.name, "%s", properties.deviceName);
    VkPhysicalDeviceMemoryProperties memory;
    vk->GetPhysicalDeviceMemoryProperties(device, &memory);
    for (uint32_t i = 0; i < memory.memoryHeapCount; i++)
        if (memory.memoryHeaps[i].flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT)
            info.memory_bytes = MB_MAX(info.memory_bytes, memory.memoryHeaps[i].size);
    return info;
}

/* 0 for a driver too old to say. */
static VkDriverId driver_id(const mb_gpu *gpu) {
    VkPhysicalDeviceDriverProperties driver = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES};
    VkPhysicalDeviceProperties2 properties = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &driver};
    gpu->vk.GetPhysicalDeviceProperties2(gpu->host.physical_device, &properties);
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

mb_status mb_gpu_read_properties(mb_gpu *gpu, mb_error *error) {
    VkPhysicalDevice device = gpu->host.physical_device;
    gpu->info = mb_describe_device(&gpu->vk, device);
    if (gpu->info.vulkan_major == 1 && gpu->info.vulkan_minor == 0)
        return MB_FAIL(error, MB_ERROR_UNSUPPORTED, "%s lacks Vulkan 1.1", gpu->info.name);
    VkQueueFamilyProperties families[MB_MAX_QUEUE_FAMILIES];
    uint32_t count = MB_MAX_QUEUE_FAMILIES;
    gpu->vk.GetPhysicalDeviceQueueFamilyProperties(device, &count, families);
    const uint32_t family = gpu->host.queue_family;
    if (family >= count || !(families[family].queueFlags & VK_QUEUE_COMPUTE_BIT))
        return MB_FAIL(error, MB_ERROR_UNSUPPORTED, "queue family %u of %s cannot compute", family,
                       gpu->info.name);

    VkPhysicalDeviceMaintenance3Properties sizes = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_3_PROPERTIES};
    VkPhysicalDeviceProperties2 properties = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &sizes};
    gpu->vk.GetPhysicalDeviceProperties2(device, &properties);
    gpu->vk.GetPhysicalDeviceMemoryProperties(device, &gpu->memory);
    gpu->limits = properties.properties.limits;
    gpu->max_allocation = sizes.maxMemoryAllocationSize;
    gpu->driver = describe_driver(gpu, driver_id(gpu));
    gpu->tuning = (gpu->driver.is_software ? mb_software_tuning : mb_gpu_tuning)(&gpu->driver);
    gpu->timestamp_bits = families[family].timestampValidBits;
    return MB_OK;
}
