#include "gpu/pipeline.h"

#include <stdlib.h>

typedef struct slot {
    VkDescriptorBufferInfo range;
    mb_texel texel;
    VkBufferView view;
} slot;

typedef struct mb_binding_set {
    struct mb_binding_set *next;
    const uint32_t *code; /* a shader's variants have compatible layouts, so they share sets */
    VkDescriptorPool pool;
    VkDescriptorSet handle;
    uint32_t count;
    slot slots[MB_MAX_BINDINGS];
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
    return (access == MB_READ || access == MB_WRITE) && !gpu->driver.uses_storage_blocks;
}

VkDescriptorType mb_descriptor_type(const mb_gpu *gpu, mb_access access) {
    if (access == MB_UNIFORM) return VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    if (!is_texel_view(gpu, access)) return VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    return access == MB_READ ? VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER
                             : VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER;
}

static VkDeviceSize bound_size(const mb_binding *binding) {
    return binding->size ? binding->size : binding->buffer->size - binding->offset;
}

VkDeviceSize mb_binding_limit(const mb_gpu *gpu, mb_texel texel) {
    if (gpu->driver.uses_storage_blocks)
        return gpu->limits.maxStorageBufferRange / texels[texel].bytes;
    return gpu->limits.maxTexelBufferElements;
}

const char *mb_binding_limit_name(const mb_gpu *gpu) {
    return gpu->driver.uses_storage_blocks ? "maxStorageBufferRange" : "maxTexelBufferElements";
}

static mb_status check_size(const mb_gpu *gpu, const mb_binding *binding, mb_error *error) {
    const bool texel = is_texel_view(gpu, binding->access);
    const VkDeviceSize needed = bound_size(binding) / (texel ? texels[binding->texel].bytes : 1);
    const uint32_t limit =
        texel ? gpu->limits.maxTexelBufferElements : gpu->limits.maxStorageBufferRange;
    if (needed <= limit) return MB_OK;
    return MB_FAIL(error, MB_ERROR_LIMIT, "the job needs a %s of %llu, and the limit of %s is %u",
                   texel ? mb_binding_limit_name(gpu) : "maxStorageBufferRange",
                   (unsigned long long)needed, gpu->info.name, limit);
}

static bool matches(const mb_binding_set *set, const mb_binding *bindings) {
    for (uint32_t i = 0; i < set->count; i++) {
        const slot *held = &set->slots[i];
        if (held->range.buffer != bindings[i].buffer->handle ||
            held->range.offset != bindings[i].offset ||
            held->range.range != bound_size(&bindings[i]) || held->texel != bindings[i].texel)
            return false;
    }
    return true;
}

static VkResult allocate(const mb_gpu *gpu, const mb_pipeline *pipeline, const mb_binding *bindings,
                         mb_binding_set *set) {
    VkDevice device = gpu->host.device;
    VkDescriptorPoolSize sizes[MB_MAX_BINDINGS];
    for (uint32_t i = 0; i < set->count; i++)
        sizes[i] = (VkDescriptorPoolSize){mb_descriptor_type(gpu, bindings[i].access), 1};
    const VkDescriptorPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                             .maxSets = 1,
                                             .poolSizeCount = set->count,
                                             .pPoolSizes = sizes};
    const VkResult result = MB_CREATE(vkCreateDescriptorPool, device, &pool, &set->pool);
    if (result) return result;
    const VkDescriptorSetAllocateInfo info = {.sType =
                                                  VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                              .descriptorPool = set->pool,
                                              .descriptorSetCount = 1,
                                              .pSetLayouts = &pipeline->set_layout};
    return vkAllocateDescriptorSets(device, &info, &set->handle);
}

static VkResult bind(const mb_gpu *gpu, const mb_binding *binding, mb_binding_set *set,
                     uint32_t index) {
    VkDevice device = gpu->host.device;
    slot *held = &set->slots[index];
    held->range =
        (VkDescriptorBufferInfo){binding->buffer->handle, binding->offset, bound_size(binding)};
    held->texel = binding->texel;
    if (is_texel_view(gpu, binding->access)) {
        const VkBufferViewCreateInfo view = {.sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
                                             .buffer = held->range.buffer,
                                             .format = texels[held->texel].format,
                                             .offset = held->range.offset,
                                             .range = held->range.range};
        const VkResult result = MB_CREATE(vkCreateBufferView, device, &view, &held->view);
        if (result) return result;
    }
    const VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                        .dstSet = set->handle,
                                        .dstBinding = index,
                                        .descriptorCount = 1,
                                        .descriptorType = mb_descriptor_type(gpu, binding->access),
                                        .pBufferInfo = &held->range,
                                        .pTexelBufferView = &held->view};
    vkUpdateDescriptorSets(device, 1, &write, 0, NULL);
    return VK_SUCCESS;
}

static void destroy(VkDevice device, mb_binding_set *set) {
    vkDestroyDescriptorPool(device, set->pool, NULL);
    for (uint32_t i = 0; i < set->count; i++) vkDestroyBufferView(device, set->slots[i].view, NULL);
    free(set);
}

mb_status mb_binding_set_get(mb_gpu *gpu, const mb_pipeline *pipeline, const mb_binding *bindings,
                             VkDescriptorSet *set, mb_error *error) {
    for (const mb_binding_set *known = gpu->binding_sets; known; known = known->next) {
        if (known->code == pipeline->shader.code && matches(known, bindings)) {
            *set = known->handle;
            return MB_OK;
        }
    }
    uint32_t count = 0;
    for (; count < MB_MAX_BINDINGS && bindings[count].buffer; count++)
        MB_TRY(check_size(gpu, &bindings[count], error));
    mb_binding_set *built = calloc(1, sizeof *built);
    if (!built) return MB_FAIL_MEMORY(error);
    built->code = pipeline->shader.code;
    built->count = count;
    VkResult result = allocate(gpu, pipeline, bindings, built);
    for (uint32_t i = 0; !result && i < count; i++) result = bind(gpu, &bindings[i], built, i);
    if (result) {
        destroy(gpu->host.device, built);
        return mb_vulkan_status(result, "bind buffers", error);
    }
    built->next = gpu->binding_sets;
    gpu->binding_sets = built;
    *set = built->handle;
    return MB_OK;
}

void mb_binding_sets_forget(mb_gpu *gpu, VkBuffer buffer) {
    for (mb_binding_set **link = &gpu->binding_sets; *link;) {
        mb_binding_set *set = *link;
        bool holds = false;
        for (uint32_t i = 0; i < set->count; i++) holds |= set->slots[i].range.buffer == buffer;
        if (holds) {
            *link = set->next;
            destroy(gpu->host.device, set);
        } else {
            link = &set->next;
        }
    }
}
