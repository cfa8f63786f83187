/* Finding Vulkan's devices and choosing among them. */
#ifndef MB_GPU_CHOOSE_H
#define MB_GPU_CHOOSE_H

#include <metaballs/embed.h>

enum { MB_MAX_QUEUE_FAMILIES = 32 };

mb_device_info mb_describe_device(VkPhysicalDevice device);

#endif
