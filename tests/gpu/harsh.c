#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for RTLD_NEXT */
#include "gpu/harsh.h"

#include "support/testing.h"

#include <dlfcn.h>
#include <vulkan/vulkan.h>

#define LOADERS(name) ((PFN_##name)dlsym(RTLD_NEXT, #name))

enum { TEXELS = 65536, GROUPS = 65535, ALIGNMENT = 256, STORAGE_BYTES = 1 << 27 };
enum { UNIFORM_BYTES = 16384, STORAGE_BINDINGS = 4, SAMPLED_BINDINGS = 16, UNIFORM_BINDINGS = 12 };

bool fills_fresh_memory, has_minimum_limits;

VkResult vkAllocateMemory(VkDevice device, const VkMemoryAllocateInfo *info,
                          const VkAllocationCallbacks *hooks, VkDeviceMemory *memory) {
    const VkResult result = LOADERS(vkAllocateMemory)(device, info, hooks, memory);
    if (result || !fills_fresh_memory) return result;
    void *words = NULL;
    assert_int_equal(LOADERS(vkMapMemory)(device, *memory, 0, VK_WHOLE_SIZE, 0, &words), 0);
    for (size_t i = 0; i < info->allocationSize / 4; i++) ((uint32_t *)words)[i] = 0x7fc57ea5;
    vkUnmapMemory(device, *memory);
    return result;
}

void vkGetPhysicalDeviceProperties2(VkPhysicalDevice device,
                                    VkPhysicalDeviceProperties2 *properties) {
    LOADERS(vkGetPhysicalDeviceProperties2)(device, properties);
    if (!has_minimum_limits) return;
    VkPhysicalDeviceLimits *limits = &properties->properties.limits;
    limits->maxTexelBufferElements = TEXELS;
    limits->maxStorageBufferRange = STORAGE_BYTES;
    limits->maxUniformBufferRange = UNIFORM_BYTES;
    limits->maxPerStageDescriptorStorageBuffers = STORAGE_BINDINGS;
    limits->maxPerStageDescriptorStorageImages = STORAGE_BINDINGS;
    limits->maxPerStageDescriptorSampledImages = SAMPLED_BINDINGS;
    limits->maxPerStageDescriptorUniformBuffers = UNIFORM_BINDINGS;
    limits->maxComputeSharedMemorySize = 16384;
    limits->maxComputeWorkGroupInvocations = limits->maxPushConstantsSize = 128;
    limits->minTexelBufferOffsetAlignment = limits->minStorageBufferOffsetAlignment = ALIGNMENT;
    for (int axis = 0; axis < 3; axis++) limits->maxComputeWorkGroupCount[axis] = GROUPS;
}

static VkDeviceSize texel_bytes(VkFormat format) {
    if (format == VK_FORMAT_R32_UINT || format == VK_FORMAT_R32_SFLOAT) return 4;
    return format == VK_FORMAT_R32G32_UINT || format == VK_FORMAT_R32G32_SFLOAT ? 8 : 16;
}

VkResult vkCreateBufferView(VkDevice device, const VkBufferViewCreateInfo *info,
                            const VkAllocationCallbacks *hooks, VkBufferView *view) {
    assert_int_equal(info->offset % ALIGNMENT, 0);
    if (has_minimum_limits) assert_in_range(info->range / texel_bytes(info->format), 1, TEXELS);
    return LOADERS(vkCreateBufferView)(device, info, hooks, view);
}

VkResult vkCreateDescriptorSetLayout(VkDevice device, const VkDescriptorSetLayoutCreateInfo *info,
                                     const VkAllocationCallbacks *hooks,
                                     VkDescriptorSetLayout *layout) {
    int counts[VK_DESCRIPTOR_TYPE_STORAGE_BUFFER + 1] = {0};
    for (uint32_t i = 0; has_minimum_limits && i < info->bindingCount; i++)
        counts[info->pBindings[i].descriptorType]++;
    assert_in_range(counts[VK_DESCRIPTOR_TYPE_STORAGE_BUFFER], 0, STORAGE_BINDINGS);
    assert_in_range(counts[VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER], 0, STORAGE_BINDINGS);
    assert_in_range(counts[VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER], 0, SAMPLED_BINDINGS);
    assert_in_range(counts[VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER], 0, UNIFORM_BINDINGS);
    return LOADERS(vkCreateDescriptorSetLayout)(device, info, hooks, layout);
}

void vkUpdateDescriptorSets(VkDevice device, uint32_t count, const VkWriteDescriptorSet *writes,
                            uint32_t copy_count, const VkCopyDescriptorSet *copies) {
    for (uint32_t i = 0; has_minimum_limits && i < count; i++) {
        if (writes[i].descriptorType == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER)
            assert_in_range(writes[i].pBufferInfo->range, 1, UNIFORM_BYTES);
        if (writes[i].descriptorType == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER)
            assert_in_range(writes[i].pBufferInfo->range, 1, STORAGE_BYTES);
    }
    LOADERS(vkUpdateDescriptorSets)(device, count, writes, copy_count, copies);
}

void vkCmdDispatch(VkCommandBuffer commands, uint32_t x, uint32_t y, uint32_t z) {
    /* Looked up once, since a benchmark times recording. */
    static _Thread_local PFN_vkCmdDispatch dispatch;
    if (!dispatch) dispatch = LOADERS(vkCmdDispatch);
    assert_true(!has_minimum_limits || (x <= GROUPS && y <= GROUPS && z <= GROUPS));
    dispatch(commands, x, y, z);
}
