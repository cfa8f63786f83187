#include "gpu/buffer.h"

#include "core/numbers.h"
#include "gpu/binding_set.h"
#include "gpu/queue.h"

static bool is_empty(const mb_garbage *garbage) {
    return !garbage->blocks && !garbage->binding_sets;
}

static void destroy(mb_gpu *gpu, mb_garbage *garbage) {
    mb_binding_sets_destroy(gpu, &garbage->binding_sets);
    while (garbage->blocks) {
        mb_block *first = garbage->blocks;
        garbage->blocks = first->next_garbage;
        mb_block_destroy(gpu, first);
    }
}

void mb_destroy_garbage(mb_gpu *gpu) {
    destroy(gpu, &gpu->fenced);
    destroy(gpu, &gpu->unfenced);
    gpu->has_host_frames = false;
}

void mb_collect_garbage(mb_gpu *gpu) {
    if (!gpu->has_host_frames) destroy(gpu, &gpu->unfenced);
    if (!is_empty(&gpu->fenced)) {
        if (gpu->vk.GetFenceStatus(gpu->host.device, gpu->garbage_fence) == VK_NOT_READY) return;
        destroy(gpu, &gpu->fenced);
    }
    /* If the fence cannot be submitted, the garbage waits for the next try. */
    if (is_empty(&gpu->unfenced) || mb_queue_submit(gpu, VK_NULL_HANDLE, gpu->garbage_fence))
        return;
    gpu->fenced = gpu->unfenced;
    gpu->unfenced = (mb_garbage){0};
}

void mb_buffer_release(mb_gpu *gpu, mb_buffer *buffer) {
    if (!buffer->handle) return;
    mb_binding_sets_retire(gpu, buffer->handle, &gpu->unfenced.binding_sets);
    if (buffer->block) {
        buffer->block->next_garbage = gpu->unfenced.blocks;
        gpu->unfenced.blocks = buffer->block;
    }
    *buffer = (mb_buffer){0};
    mb_collect_garbage(gpu);
}

mb_status mb_buffer_reserve(mb_gpu *gpu, mb_buffer *buffer, VkDeviceSize size, mb_memory memory,
                            mb_error *error) {
    if (buffer->handle && buffer->size >= size) return MB_OK;
    mb_buffer_release(gpu, buffer);
    /* Whole texels of the widest format, and never none. */
    size = MB_MAX((size + 15) / 16, 1) * 16;
    mb_block *block = NULL;
    MB_TRY(mb_block_create(gpu, size, memory, &block, error));
    *buffer =
        (mb_buffer){block->buffer, 0, size, memory == MB_MEMORY_HOST ? block->mapped : NULL, block};
    return MB_OK;
}
