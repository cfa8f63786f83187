/* The Vulkan functions that work on a device calls, from the loader or from a host. */
#ifndef MB_GPU_VULKAN_H
#define MB_GPU_VULKAN_H

#include <metaballs/embed.h>
#include <string.h>

/* clang-format off */
#define MB_VULKAN_FUNCTIONS(X)                                                                     \
    X(AllocateCommandBuffers) X(AllocateDescriptorSets) X(AllocateMemory) X(BeginCommandBuffer)    \
    X(BindBufferMemory) X(CmdBindDescriptorSets) X(CmdBindPipeline) X(CmdCopyBuffer)               \
    X(CmdCopyBufferToImage) X(CmdCopyImageToBuffer)                                                \
    X(CmdDispatch) X(CmdDispatchBase) X(CmdDispatchIndirect)                                       \
    X(CmdFillBuffer) X(CmdPipelineBarrier) X(CmdPushConstants) X(CmdResetQueryPool)                \
    X(CmdUpdateBuffer) X(CmdWriteTimestamp) X(CreateBuffer) X(CreateBufferView)                    \
    X(CreateCommandPool) X(CreateComputePipelines) X(CreateDescriptorPool)                         \
    X(CreateDescriptorSetLayout) X(CreateFence) X(CreatePipelineLayout) X(CreateQueryPool)         \
    X(CreateShaderModule) X(DestroyBuffer) X(DestroyBufferView) X(DestroyCommandPool)              \
    X(DestroyDescriptorPool) X(DestroyDescriptorSetLayout) X(DestroyFence) X(DestroyPipeline)      \
    X(DestroyPipelineLayout) X(DestroyQueryPool) X(DestroyShaderModule) X(EndCommandBuffer)        \
    X(FreeMemory) X(GetBufferMemoryRequirements) X(GetFenceStatus)                                 \
    X(GetPhysicalDeviceMemoryProperties) X(GetPhysicalDeviceProperties)                            \
    X(GetPhysicalDeviceProperties2) X(GetPhysicalDeviceQueueFamilyProperties)                      \
    X(GetQueryPoolResults) X(MapMemory) X(QueueSubmit) X(QueueWaitIdle) X(ResetCommandPool)        \
    X(ResetFences) X(UpdateDescriptorSets) X(WaitForFences)
/* clang-format on */

typedef struct mb_vulkan {
#define MB_MEMBER(name) PFN_vk##name name;
    MB_VULKAN_FUNCTIONS(MB_MEMBER)
#undef MB_MEMBER
} mb_vulkan;

/* Those of the loader that the library is linked to. */
mb_vulkan mb_linked_vulkan(void);

/* Errors: MB_ERROR_UNSUPPORTED names a function that the instance lacks. */
mb_status mb_load_vulkan(mb_vulkan *vk, PFN_vkGetInstanceProcAddr get, VkInstance instance,
                         mb_error *error);

static inline VkResult mb_clear_on_failure(VkResult result, void *handle) {
    if (result) memset(handle, 0, sizeof(uint64_t));
    return result;
}

/* Vulkan leaves a failed call's handle undefined. This leaves none, which is safe to destroy. */
#define MB_CREATE(gpu, create, info, handle)                                                       \
    mb_clear_on_failure((gpu)->vk.create((gpu)->host.device, info, NULL, handle), handle)

#endif
