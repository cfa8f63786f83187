/* Device memory. Small buffers share slabs, since a device may allow only 4,096 allocations, and
 * each is slow. A large one gets a slab of its own. */
#ifndef MB_GPU_MEMORY_H
#define MB_GPU_MEMORY_H

#include "gpu/device.h"

typedef enum mb_memory {
    MB_MEMORY_DEVICE, /* the device's own heap while that has room, and then any other */
    MB_MEMORY_HOST    /* coherent and mapped, for uploads and reading back */
} mb_memory;

/* A buffer, and its part of a slab. */
typedef struct mb_block {
    VkBuffer buffer;
    char *mapped; /* set for MB_MEMORY_HOST, and on a software driver */
    struct mb_slab *slab;
    VkDeviceSize offset, size;
    struct mb_block *next_in_slab; /* by offset */
    struct mb_block *next_garbage;
} mb_block;

/* Errors: MB_ERROR_LIMIT at the device's maxMemoryAllocationCount. */
mb_status mb_block_create(mb_gpu *gpu, VkDeviceSize size, mb_memory memory, mb_block **block,
                          mb_error *error);

/* The device must be done with it. */
void mb_block_destroy(mb_gpu *gpu, mb_block *block);

#endif
