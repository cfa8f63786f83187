#include "gpu/vulkan.h"

#include "core/error.h"

mb_vulkan mb_linked_vulkan(void) {
#define LINKED(name) .name = vk##name,
    return (mb_vulkan){MB_VULKAN_FUNCTIONS(LINKED)};
}

static PFN_vkVoidFunction find(PFN_vkGetInstanceProcAddr get, VkInstance instance, const char *name,
                               const char **missing) {
    const PFN_vkVoidFunction function = get(instance, name);
    if (!function) *missing = name;
    return function;
}

mb_status mb_load_vulkan(mb_vulkan *vk, PFN_vkGetInstanceProcAddr get, VkInstance instance,
                         mb_error *error) {
    const char *missing = NULL;
#define LOAD(name) vk->name = (PFN_vk##name)find(get, instance, "vk" #name, &missing);
    MB_VULKAN_FUNCTIONS(LOAD)
    if (!missing) return MB_OK;
    return MB_FAIL(error, MB_ERROR_UNSUPPORTED, "the instance lacks %s, of Vulkan 1.1", missing);
}
