/* Opening Vulkan. The viewer compiles its own copy, as it makes its own instance and device. */
#ifndef MB_GPU_OPEN_H
#define MB_GPU_OPEN_H

#include <metaballs/embed.h>

/* Turns the result of a Vulkan call into a status. `action` completes "cannot ...". */
mb_status mb_vulkan_status(VkResult result, const char *action, mb_error *error);

mb_status mb_fail_no_driver(mb_error *error);

mb_status mb_create_instance(const char *const *extensions, uint32_t count, VkInstance *instance,
                             mb_error *error);

/* Fills in the device and the queue of a host whose device is chosen. `extension` may be NULL. */
mb_status mb_create_device(mb_host *host, const char *extension, mb_error *error);

#endif
