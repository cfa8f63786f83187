#define _DEFAULT_SOURCE /* NOLINT(bugprone-reserved-identifier) */
#include "gpu/buffer.h"

#include "core/numbers.h"
#include "gpu/pipeline.h"

#include <stdio.h>

#ifdef __linux__
#include <sys/mman.h>
#endif

static uint32_t find_memory_type(const mb_gpu *gpu, uint32_t allowed, mb_memory memory) {
    const VkMemoryPropertyFlags coherent =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    /* The specification promises every buffer a type for the second choice. */
    const VkMemoryPropertyFlags choices[][2] = {
        [MB_MEMORY_DEVICE] = {VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, 0},
        [MB_MEMORY_HOST] = {coherent | VK_MEMORY_PROPERTY_HOST_CACHED_BIT, coherent}};
    for (int choice = 0; choice < 2; choice++) {
        const VkMemoryPropertyFlags wanted = choices[memory][choice];
        for (uint32_t type = 0; type < gpu->memory.memoryTypeCount; type++)
            if (allowed >> type & 1 &&
                (gpu->memory.memoryTypes[type].propertyFlags & wanted) == wanted)
                return type;
    }
    return 0;
}

static VkResult allocate(mb_gpu *gpu, mb_buffer *buffer, mb_memory memory) {
    VkDevice device = gpu->host.device;
    const VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = buffer->size,
        .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                 VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT |
                 VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                 VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT};
    VkResult result = MB_CREATE(vkCreateBuffer, device, &info, &buffer->handle);
    if (result) return result;
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device, buffer->handle, &needs);
    const VkMemoryAllocateInfo allocation = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
        .allocationSize = needs.size,
        .memoryTypeIndex = find_memory_type(gpu, needs.memoryTypeBits, memory)};
    const uint32_t heap = gpu->memory.memoryTypes[allocation.memoryTypeIndex].heapIndex;
    if (needs.size > gpu->memory.memoryHeaps[heap].size) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    result = MB_CREATE(vkAllocateMemory, device, &allocation, &buffer->memory);
    if (result) return result;
    buffer->allocated = needs.size;
    buffer->is_mappable = gpu->memory.memoryTypes[allocation.memoryTypeIndex].propertyFlags &
                          VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT;
    gpu->allocation_count++;
    gpu->memory_held += needs.size;
    gpu->memory_peak = MB_MAX(gpu->memory_peak, gpu->memory_held);
    result = vkBindBufferMemory(device, buffer->handle, buffer->memory, 0);
    if (!result && memory == MB_MEMORY_HOST)
        result = vkMapMemory(device, buffer->memory, 0, VK_WHOLE_SIZE, 0, &buffer->mapped);
    return result;
}

static void destroy(mb_gpu *gpu, mb_buffer *buffer) {
    vkDestroyBuffer(gpu->host.device, buffer->handle, NULL);
    vkFreeMemory(gpu->host.device, buffer->memory, NULL);
    gpu->allocation_count -= buffer->allocated > 0;
    gpu->memory_held -= buffer->allocated;
    *buffer = (mb_buffer){0};
}

mb_status mb_buffer_reserve(mb_gpu *gpu, mb_buffer *buffer, VkDeviceSize size, mb_memory memory,
                            mb_error *error) {
    if (buffer->handle && buffer->size >= size) return MB_OK;
    mb_buffer_release(gpu, buffer);
    if (gpu->allocation_count >= gpu->limits.maxMemoryAllocationCount)
        return MB_FAIL(
            error, MB_ERROR_LIMIT,
            "the context's scenes hold %u buffers, which is the maxMemoryAllocationCount of %s",
            gpu->allocation_count, gpu->info.name);
    /* Whole texels of the widest format, and never none. */
    buffer->size = MB_MAX((size + 15) / 16, 1) * 16;
    const VkResult result =
        size > gpu->max_allocation ? VK_ERROR_OUT_OF_DEVICE_MEMORY : allocate(gpu, buffer, memory);
    if (!result) return MB_OK;
    destroy(gpu, buffer);
    char action[64];
    (void)snprintf(action, sizeof action, "allocate %u MiB", mb_divide_up(size, 1 << 20));
    return mb_vulkan_status(result, action, error);
}

/* A software driver's memory is the process's own, and its one queue thread would take a fault for
 * each small page of it. */
void mb_buffer_expect_write(const mb_gpu *gpu, const mb_buffer *buffer, VkDeviceSize offset,
                            VkDeviceSize size) {
#ifdef MADV_HUGEPAGE
    const size_t page = 2 << 20;
    if (!gpu->driver.is_software || !buffer->is_mappable || size < 2 * page) return;
    void *start = buffer->mapped;
    if (!start && vkMapMemory(gpu->host.device, buffer->memory, 0, VK_WHOLE_SIZE, 0, &start))
        return;
    const size_t skipped = -((uintptr_t)start + offset) % page;
    (void)madvise((char *)start + offset + skipped, (size - skipped) / page * page, MADV_HUGEPAGE);
    if (!buffer->mapped) vkUnmapMemory(gpu->host.device, buffer->memory);
#else
    (void)gpu, (void)buffer, (void)offset, (void)size;
#endif
}

void mb_buffer_release(mb_gpu *gpu, mb_buffer *buffer) {
    if (!buffer->handle) return;
    /* A lost device runs nothing, so the buffer can go whatever the result. */
    (void)vkQueueWaitIdle(gpu->host.queue);
    mb_binding_sets_forget(gpu, buffer->handle);
    if (buffer->memory) destroy(gpu, buffer);
    *buffer = (mb_buffer){0};
}
