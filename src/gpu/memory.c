#include "gpu/memory.h"

#include "core/numbers.h"
#include "system/system.h"

#include <stdio.h>
#include <stdlib.h>

/* Each new slab is as large as those before it together, within these. */
enum { SMALLEST_SLAB = 1 << 18, LARGEST_SLAB = 1 << 23, LARGEST_SHARED = LARGEST_SLAB / 4 };

typedef struct mb_slab {
    struct mb_slab *next;
    VkDeviceMemory memory;
    VkDeviceSize size;
    uint32_t type;
    bool is_shared;
    char *mapped;
    mb_block *blocks;
} mb_slab;

typedef struct request {
    VkMemoryRequirements needs;
    bool is_mapped;
} request;

/* Puts the block into the slab's first gap that holds it. */
static bool place(mb_slab *slab, mb_block *block, const VkMemoryRequirements *needs) {
    VkDeviceSize start = 0;
    for (mb_block **link = &slab->blocks;; link = &(*link)->next_in_slab) {
        start = (start + needs->alignment - 1) / needs->alignment * needs->alignment;
        if (start + needs->size <= (*link ? (*link)->offset : slab->size)) {
            block->slab = slab;
            block->offset = start;
            block->size = needs->size;
            block->mapped = slab->mapped ? slab->mapped + start : NULL;
            block->next_in_slab = *link;
            *link = block;
            return true;
        }
        if (!*link) return false;
        start = (*link)->offset + (*link)->size;
    }
}

static VkDeviceSize next_slab_size(const mb_gpu *gpu, VkDeviceSize needed) {
    if (needed > LARGEST_SHARED) return needed;
    VkDeviceSize shared = 0;
    for (const mb_slab *slab = gpu->slabs; slab; slab = slab->next)
        shared += slab->is_shared ? slab->size : 0;
    return MB_CLAMP(MB_MAX(shared, 2 * needed), SMALLEST_SLAB, LARGEST_SLAB);
}

static void remove_slab(mb_gpu *gpu, mb_slab *slab) {
    mb_slab **link = &gpu->slabs;
    while (*link != slab) link = &(*link)->next;
    *link = slab->next;
    gpu->vk.FreeMemory(gpu->host.device, slab->memory, NULL);
    gpu->allocation_count--;
    gpu->memory_held -= slab->size;
    free(slab);
}

/* The new slab is the list's first. */
static VkResult add_slab(mb_gpu *gpu, uint32_t type, const request *wanted) {
    const VkMemoryAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                       .allocationSize = next_slab_size(gpu, wanted->needs.size),
                                       .memoryTypeIndex = type};
    const VkMemoryType *kind = &gpu->memory.memoryTypes[type];
    if (info.allocationSize > gpu->memory.memoryHeaps[kind->heapIndex].size)
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    if (gpu->allocation_count >= gpu->limits.maxMemoryAllocationCount)
        return VK_ERROR_TOO_MANY_OBJECTS;
    mb_slab *slab = malloc(sizeof *slab);
    if (!slab) return VK_ERROR_OUT_OF_HOST_MEMORY;
    *slab = (mb_slab){.next = gpu->slabs,
                      .size = info.allocationSize,
                      .type = type,
                      .is_shared = wanted->needs.size <= LARGEST_SHARED};
    gpu->slabs = slab;
    gpu->allocation_count++;
    gpu->memory_held += slab->size;
    VkResult result = MB_CREATE(gpu, AllocateMemory, &info, &slab->memory);
    void *mapped = NULL;
    if (!result && wanted->is_mapped && kind->propertyFlags & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT)
        result = gpu->vk.MapMemory(gpu->host.device, slab->memory, 0, VK_WHOLE_SIZE, 0, &mapped);
    slab->mapped = mapped;
    /* A software driver's memory is the process's own, which takes a fault for each page. */
    if (gpu->driver.is_software && !slab->is_shared)
        mb_ask_for_huge_pages(mapped, (size_t)slab->size);
    if (result) remove_slab(gpu, slab);
    gpu->memory_peak = MB_MAX(gpu->memory_peak, gpu->memory_held);
    return result;
}

static VkResult place_in_type(mb_gpu *gpu, mb_block *block, uint32_t type, const request *wanted) {
    for (mb_slab *slab = gpu->slabs; slab; slab = slab->next)
        if (slab->type == type && slab->is_shared && (slab->mapped || !wanted->is_mapped) &&
            place(slab, block, &wanted->needs))
            return VK_SUCCESS;
    const VkResult result = add_slab(gpu, type, wanted);
    if (!result) (void)place(gpu->slabs, block, &wanted->needs);
    return result;
}

/* Tries each heap once, by its best type that suits. */
static VkResult place_anywhere(mb_gpu *gpu, mb_block *block, mb_memory memory) {
    const VkMemoryPropertyFlags coherent =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    const VkMemoryPropertyFlags choices[][2] = {
        [MB_MEMORY_DEVICE] = {VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, 0},
        [MB_MEMORY_HOST] = {coherent | VK_MEMORY_PROPERTY_HOST_CACHED_BIT, coherent}};
    request wanted = {.is_mapped = memory == MB_MEMORY_HOST || gpu->driver.is_software};
    gpu->vk.GetBufferMemoryRequirements(gpu->host.device, block->buffer, &wanted.needs);
    uint32_t full_heaps = 0;
    for (int choice = 0; choice < 2; choice++) {
        const VkMemoryPropertyFlags flags = choices[memory][choice];
        for (uint32_t type = 0; type < gpu->memory.memoryTypeCount; type++) {
            const VkMemoryType *kind = &gpu->memory.memoryTypes[type];
            if (!(wanted.needs.memoryTypeBits >> type & 1) || full_heaps >> kind->heapIndex & 1 ||
                (kind->propertyFlags & flags) != flags)
                continue;
            const VkResult result = place_in_type(gpu, block, type, &wanted);
            if (result != VK_ERROR_OUT_OF_DEVICE_MEMORY) return result;
            full_heaps |= 1U << kind->heapIndex;
        }
    }
    return VK_ERROR_OUT_OF_DEVICE_MEMORY;
}

static VkResult create_buffer(mb_gpu *gpu, mb_block *block, VkDeviceSize size, mb_memory memory) {
    if (size > gpu->max_allocation) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    const VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = size,
        .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                 VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT |
                 VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                 VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT};
    VkResult result = MB_CREATE(gpu, CreateBuffer, &info, &block->buffer);
    if (!result) result = place_anywhere(gpu, block, memory);
    if (result) return result;
    return gpu->vk.BindBufferMemory(gpu->host.device, block->buffer, block->slab->memory,
                                    block->offset);
}

mb_status mb_block_create(mb_gpu *gpu, VkDeviceSize size, mb_memory memory, mb_block **block,
                          mb_error *error) {
    mb_block *made = calloc(1, sizeof *made);
    if (!made) return MB_FAIL_MEMORY(error);
    const VkResult result = create_buffer(gpu, made, size, memory);
    if (!result) {
        *block = made;
        return MB_OK;
    }
    mb_block_destroy(gpu, made);
    if (result == VK_ERROR_TOO_MANY_OBJECTS)
        return MB_FAIL(error, MB_ERROR_LIMIT,
                       "the context's %u slabs of memory meet the maxMemoryAllocationCount of %s",
                       gpu->allocation_count, gpu->info.name);
    char action[64];
    (void)snprintf(action, sizeof action, "allocate %u MiB", mb_divide_up(size, 1 << 20));
    return mb_vulkan_status(result, action, error);
}

void mb_block_destroy(mb_gpu *gpu, mb_block *block) {
    gpu->vk.DestroyBuffer(gpu->host.device, block->buffer, NULL);
    mb_slab *slab = block->slab;
    if (slab) {
        mb_block **link = &slab->blocks;
        while (*link != block) link = &(*link)->next_in_slab;
        *link = block->next_in_slab;
        if (!slab->blocks) remove_slab(gpu, slab);
    }
    free(block);
}
