/* Buffers that grow on demand, and are released without waiting for the device. */
#ifndef MB_GPU_BUFFER_H
#define MB_GPU_BUFFER_H

#include "gpu/memory.h"

/* Zeroed means empty. */
typedef struct mb_buffer {
    VkBuffer handle;
    VkDeviceSize offset, size; /* only a host's buffer has an offset, for shaders to read from */
    void *mapped;              /* coherent; set for MB_MEMORY_HOST */
    mb_block *block;           /* none for a host's buffer */
} mb_buffer;

/* Makes the buffer at least `size` bytes. One that has to grow loses its content, and fresh memory
 * holds garbage. After a failure the buffer is empty. */
mb_status mb_buffer_reserve(mb_gpu *gpu, mb_buffer *buffer, VkDeviceSize size, mb_memory memory,
                            mb_error *error);

/* Leaves the buffer empty. Its memory goes once the host's frames in flight are done. A host's
 * buffer is only forgotten. */
void mb_buffer_release(mb_gpu *gpu, mb_buffer *buffer);

/* Frees what released buffers held, as far as the device is done with it. It never waits. */
void mb_collect_garbage(mb_gpu *gpu);

/* Frees all of that. The device must have finished all that was submitted. */
void mb_destroy_garbage(mb_gpu *gpu);

#endif
