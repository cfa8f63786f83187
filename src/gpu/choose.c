/* Finds Vulkan's devices, and chooses among them. */
#include "core/numbers.h"
#include "gpu/device.h"
#include "gpu/open.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DEVICES = 64 };

static mb_status find_devices(VkInstance instance, VkPhysicalDevice *devices, uint32_t *count,
                              mb_error *error) {
    *count = MAX_DEVICES;
    const VkResult result = vkEnumeratePhysicalDevices(instance, count, devices);
    if (result == VK_ERROR_INITIALIZATION_FAILED || (result == VK_SUCCESS && *count == 0))
        return mb_fail_no_driver(error);
    return mb_vulkan_status(result, "list the devices", error);
}

mb_status mb_list_devices(mb_device_info *devices, size_t capacity, size_t *count,
                          mb_error *error) {
    MB_REQUIRE(error, devices);
    MB_REQUIRE(error, count);
    VkInstance instance = VK_NULL_HANDLE;
    MB_TRY(mb_create_instance(NULL, 0, &instance, error));
    const mb_vulkan vk = mb_linked_vulkan();
    VkPhysicalDevice found[MAX_DEVICES];
    uint32_t found_count = 0;
    const mb_status status = find_devices(instance, found, &found_count, error);
    *count = status == MB_OK ? MB_MIN(capacity, found_count) : 0;
    for (size_t i = 0; i < *count; i++) devices[i] = mb_describe_device(&vk, found[i]);
    vkDestroyInstance(instance, NULL);
    return status;
}

static bool contains_in_any_case(const char *text, const char *part) {
    for (; *text; text++) {
        size_t i = 0;
        while (part[i] && tolower((unsigned char)text[i]) == tolower((unsigned char)part[i])) i++;
        if (!part[i]) return true;
    }
    return false;
}

static bool is_wanted(const char *wanted, uint32_t index, const char *name) {
    if (!wanted) return true;
    char *end = NULL;
    const unsigned long number = strtoul(wanted, &end, 10);
    /* A larger number is a model, as in "4090". */
    if (end != wanted && !*end && number < MAX_DEVICES) return number == index;
    return contains_in_any_case(name, wanted);
}

static bool find_queue_family(VkPhysicalDevice device, VkSurfaceKHR surface, uint32_t *family) {
    VkQueueFamilyProperties families[MB_MAX_QUEUE_FAMILIES];
    uint32_t count = MB_MAX_QUEUE_FAMILIES;
    vkGetPhysicalDeviceQueueFamilyProperties(device, &count, families);
    const VkQueueFlags needed = VK_QUEUE_COMPUTE_BIT | (surface ? VK_QUEUE_GRAPHICS_BIT : 0);
    for (*family = 0; *family < count; ++*family) {
        VkBool32 presents = VK_TRUE;
        if (surface && vkGetPhysicalDeviceSurfaceSupportKHR(device, *family, surface, &presents))
            continue;
        if (presents && (families[*family].queueFlags & needed) == needed) return true;
    }
    return false;
}

mb_status mb_host_choose_device(mb_host *host, const char *device, VkSurfaceKHR surface,
                                mb_error *error) {
    MB_REQUIRE(error, host);
    MB_REQUIRE(error, host->instance);
    const mb_vulkan vk = mb_linked_vulkan();
    VkPhysicalDevice found[MAX_DEVICES];
    uint32_t count = 0;
    MB_TRY(find_devices(host->instance, found, &count, error));
    bool any_wanted = false;
    int best_type = MB_DEVICE_SOFTWARE + 1;
    for (uint32_t i = 0; i < count; i++) {
        const mb_device_info info = mb_describe_device(&vk, found[i]);
        if (!is_wanted(device, i, info.name)) continue;
        any_wanted = true;
        uint32_t family = 0;
        if ((int)info.type >= best_type || (info.vulkan_major == 1 && info.vulkan_minor == 0) ||
            !find_queue_family(found[i], surface, &family))
            continue;
        best_type = (int)info.type;
        host->physical_device = found[i];
        host->queue_family = family;
    }
    if (!any_wanted)
        return MB_FAIL(error, MB_ERROR_NO_DEVICE, "no Vulkan device matches \"%s\"", device);
    if (best_type > MB_DEVICE_SOFTWARE)
        return MB_FAIL(error, MB_ERROR_UNSUPPORTED, "no device has Vulkan 1.1 and a queue that %s",
                       surface ? "computes and draws to this window" : "computes");
    return MB_OK;
}
