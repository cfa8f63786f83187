/* Opening Vulkan. Most of it is public, for hosts. */
#ifndef MB_GPU_OPEN_H
#define MB_GPU_OPEN_H

#include <metaballs/embed.h>

mb_status mb_fail_no_driver(mb_error *error);

#endif
