#include "gpu/binding_set.h"

#include <stdlib.h>

typedef struct mb_binding_set {
    struct mb_binding_set *next;
    VkDescriptorPool pool;
    VkDescriptorSet handle;
    uint32_t count;
    mb_descriptor descriptors[MB_MAX_BINDINGS];
    VkBufferView views[MB_MAX_BINDINGS];
} mb_binding_set;

static const struct {
    VkFormat format;
    uint32_t bytes;
} texels[] = {[MB_UINT] = {VK_FORMAT_R32_UINT, 4},
              [MB_UVEC2] = {VK_FORMAT_R32G32_UINT, 8},
              [MB_UVEC4] = {VK_FORMAT_R32G32B32A32_UINT, 16},
              [MB_FLOAT] = {VK_FORMAT_R32_SFLOAT, 4},
              [MB_VEC2] = {VK_FORMAT_R32G32_SFLOAT, 8},
              [MB_VEC4] = {VK_FORMAT_R32G32B32A32_SFLOAT, 16}};

static bool is_texel_view(const mb_gpu *gpu, mb_access access) {
    return (access == MB_READS || access == MB_WRITES) && !gpu->driver.uses_storage_blocks;
}

VkDescriptorType mb_descriptor_type(const mb_gpu *gpu, mb_access access) {
    if (access == MB_UNIFORM) return VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    if (!is_texel_view(gpu, access)) return VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    return access == MB_READS ? VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER
                              : VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER;
}

VkDeviceSize mb_binding_limit(const mb_gpu *gpu, mb_texel texel) {
    if (gpu->driver.uses_storage_blocks)
        return gpu->limits.maxStorageBufferRange / texels[texel].bytes;
    return gpu->limits.maxTexelBufferElements;
}

const char *mb_binding_limit_name(const mb_gpu *gpu) {
    return gpu->driver.uses_storage_blocks ? "maxStorageBufferRange" : "maxTexelBufferElements";
}

static mb_status check_size(const mb_gpu *gpu, const mb_descriptor *binding, mb_error *error) {
    const bool texel = is_texel_view(gpu, binding->access);
    const VkDeviceSize needed = binding->range.range / (texel ? texels[binding->texel].bytes : 1);
    const uint32_t limit =
        texel ? gpu->limits.maxTexelBufferElements : gpu->limits.maxStorageBufferRange;
    if (needed <= limit) return MB_OK;
    return MB_FAIL(error, MB_ERROR_LIMIT, "the job needs a %s of %llu, and the limit of %s is %u",
                   texel ? mb_binding_limit_name(gpu) : "maxStorageBufferRange",
                   (unsigned long long)needed, gpu->info.name, limit);
}

static bool matches(const mb_binding_set *set, const mb_descriptor *descriptors, uint32_t count) {
    return set->count == count &&
           memcmp(set->descriptors, descriptors, count * sizeof *descriptors) == 0;
}

_Static_assert(sizeof(mb_descriptor) == sizeof(VkDescriptorBufferInfo) + 8, "it has no padding");

static VkResult allocate(const mb_gpu *gpu, VkDescriptorSetLayout layout, mb_binding_set *set) {
    VkDescriptorPoolSize sizes[MB_MAX_BINDINGS];
    for (uint32_t i = 0; i < set->count; i++)
        sizes[i] = (VkDescriptorPoolSize){mb_descriptor_type(gpu, set->descriptors[i].access), 1};
    const VkDescriptorPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                             .maxSets = 1,
                                             .poolSizeCount = set->count,
                                             .pPoolSizes = sizes};
    const VkResult result = MB_CREATE(gpu, CreateDescriptorPool, &pool, &set->pool);
    if (result) return result;
    const VkDescriptorSetAllocateInfo info = {.sType =
                                                  VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                              .descriptorPool = set->pool,
                                              .descriptorSetCount = 1,
                                              .pSetLayouts = &layout};
    return gpu->vk.AllocateDescriptorSets(gpu->host.device, &info, &set->handle);
}

static VkResult bind(const mb_gpu *gpu, mb_binding_set *set, uint32_t index) {
    const mb_descriptor *held = &set->descriptors[index];
    if (is_texel_view(gpu, held->access)) {
        const VkBufferViewCreateInfo view = {.sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
                                             .buffer = held->range.buffer,
                                             .format = texels[held->texel].format,
                                             .offset = held->range.offset,
                                             .range = held->range.range};
        const VkResult result = MB_CREATE(gpu, CreateBufferView, &view, &set->views[index]);
        if (result) return result;
    }
    const VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                        .dstSet = set->handle,
                                        .dstBinding = index,
                                        .descriptorCount = 1,
                                        .descriptorType = mb_descriptor_type(gpu, held->access),
                                        .pBufferInfo = &held->range,
                                        .pTexelBufferView = &set->views[index]};
    gpu->vk.UpdateDescriptorSets(gpu->host.device, 1, &write, 0, NULL);
    return VK_SUCCESS;
}

void mb_binding_sets_destroy(const mb_gpu *gpu, mb_binding_set **list) {
    while (*list) {
        mb_binding_set *set = *list;
        *list = set->next;
        gpu->vk.DestroyDescriptorPool(gpu->host.device, set->pool, NULL);
        for (uint32_t i = 0; i < set->count; i++)
            gpu->vk.DestroyBufferView(gpu->host.device, set->views[i], NULL);
        free(set);
    }
}

mb_status mb_binding_set_get(mb_gpu *gpu, VkDescriptorSetLayout layout,
                             const mb_descriptor *descriptors, uint32_t count, VkDescriptorSet *set,
                             mb_error *error) {
    for (const mb_binding_set *known = gpu->binding_sets; known; known = known->next) {
        if (!matches(known, descriptors, count)) continue;
        *set = known->handle;
        return MB_OK;
    }
    for (uint32_t i = 0; i < count; i++) MB_TRY(check_size(gpu, &descriptors[i], error));
    mb_binding_set *built = calloc(1, sizeof *built);
    if (!built) return MB_FAIL_MEMORY(error);
    built->count = count;
    memcpy(built->descriptors, descriptors, count * sizeof *descriptors);
    VkResult result = allocate(gpu, layout, built);
    for (uint32_t i = 0; !result && i < count; i++) result = bind(gpu, built, i);
    if (result) {
        mb_binding_sets_destroy(gpu, &built);
        return mb_vulkan_status(result, "bind buffers", error);
    }
    built->next = gpu->binding_sets;
    gpu->binding_sets = built;
    *set = built->handle;
    return MB_OK;
}

void mb_binding_sets_retire(mb_gpu *gpu, VkBuffer buffer, mb_binding_set **list) {
    for (mb_binding_set **link = &gpu->binding_sets; *link;) {
        mb_binding_set *set = *link;
        bool holds = false;
        for (uint32_t i = 0; i < set->count; i++)
            holds |= set->descriptors[i].range.buffer == buffer;
        if (holds) {
            *link = set->next;
            set->next = *list;
            *list = set;
        } else {
            link = &set->next;
        }
    }
}
