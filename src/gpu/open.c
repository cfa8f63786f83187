#include "gpu/open.h"

#include "core/error.h"
#include "system/system.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_EXTENSIONS = 64 };

mb_status mb_vulkan_status(VkResult result, const char *action, mb_error *error) {
    if (result >= VK_SUCCESS) return MB_OK;
    MB_REQUIRE(error, action);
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

mb_status mb_fail_no_driver(mb_error *error) {
    return MB_FAIL(error, MB_ERROR_NO_DEVICE, "no Vulkan driver found: %s",
                   mb_system_driver_advice);
}

/* Lists the caller's extensions, and one of ours after them. */
static mb_status list_extensions(const char *const *extensions, uint32_t count, const char *last,
                                 const char *names[MOST_EXTENSIONS + 1], mb_error *error) {
    if (count > MOST_EXTENSIONS)
        return MB_FAIL(error, MB_ERROR_LIMIT, "%u Vulkan extensions are past the limit of %d",
                       count, MOST_EXTENSIONS);
    if (count) MB_REQUIRE(error, extensions);
    for (uint32_t i = 0; i < count; i++) names[i] = extensions[i];
    names[count] = last;
    return MB_OK;
}

mb_status mb_create_instance(const char *const *extensions, uint32_t count, VkInstance *instance,
                             mb_error *error) {
    MB_REQUIRE(error, instance);
    if (!mb_system_has_vulkan_loader()) return mb_fail_no_driver(error);
    /* Loaders hide drivers such as MoltenVK without this extension; older loaders lack it. */
    const char *names[MOST_EXTENSIONS + 1];
    MB_TRY(list_extensions(extensions, count, VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME, names,
                           error));
    const VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                           .pEngineName = "metaballs",
                                           .apiVersion = VK_API_VERSION_1_1};
    VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                 .flags = VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR,
                                 .pApplicationInfo = &application,
                                 .enabledExtensionCount = count + 1,
                                 .ppEnabledExtensionNames = names};
    VkInstance created = VK_NULL_HANDLE;
    VkResult result = vkCreateInstance(&info, NULL, &created);
    if (result == VK_ERROR_EXTENSION_NOT_PRESENT) {
        info.flags = 0;
        info.enabledExtensionCount = count;
        result = vkCreateInstance(&info, NULL, &created);
    }
    if (result == VK_ERROR_INCOMPATIBLE_DRIVER) return mb_fail_no_driver(error);
    MB_TRY(mb_vulkan_status(result, "start Vulkan", error));
    *instance = created;
    return MB_OK;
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

mb_status mb_create_device(mb_host *host, const char *const *extensions, uint32_t count,
                           mb_error *error) {
    MB_REQUIRE(error, host);
    MB_REQUIRE(error, host->physical_device);
    /* A device that has this extension may not be opened without it. */
    const char *subset = "VK_KHR_portability_subset";
    bool is_subset = false;
    MB_TRY(has_extension(host->physical_device, subset, &is_subset, error));
    const char *names[MOST_EXTENSIONS + 1];
    MB_TRY(list_extensions(extensions, count, subset, names, error));
    const float priority = 1;
    const VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                           .queueFamilyIndex = host->queue_family,
                                           .queueCount = 1,
                                           .pQueuePriorities = &priority};
    const VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                     .queueCreateInfoCount = 1,
                                     .pQueueCreateInfos = &queue,
                                     .enabledExtensionCount = count + is_subset,
                                     .ppEnabledExtensionNames = names};
    VkDevice device = VK_NULL_HANDLE;
    MB_TRY(mb_vulkan_status(vkCreateDevice(host->physical_device, &info, NULL, &device),
                            "open the device", error));
    host->device = device;
    vkGetDeviceQueue(device, host->queue_family, 0, &host->queue);
    return MB_OK;
}
