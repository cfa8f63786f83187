/* tests/CMakeLists.txt finds the functions to wrap in this file: each starts a line, in a macro. */
#include "gpu/faults.h"

#include <stdatomic.h>
#include <string.h>
#include <vulkan/vulkan.h>

static atomic_int counts[CALL_KINDS];
static call_kind failing_kind;
static int failing_index = -1;

void fail_call(call_kind kind, int index) {
    for (int i = 0; i < CALL_KINDS; i++) counts[i] = 0;
    failing_kind = kind;
    failing_index = index;
}

bool has_failed_a_call(void) {
    return failing_index >= 0 && counts[failing_kind] > failing_index;
}

int count_calls(call_kind kind) {
    return counts[kind];
}

static bool fails(call_kind kind) {
    return counts[kind]++ == failing_index && kind == failing_kind;
}

static VkResult queue_fault(void) {
    counts[CALL_QUEUE]++;
    if (failing_kind == CALL_QUEUE && has_failed_a_call()) return VK_ERROR_DEVICE_LOST;
    return fails(CALL_COMMANDS) ? VK_ERROR_OUT_OF_HOST_MEMORY : VK_SUCCESS;
}

/* The specification leaves a failed call's handle undefined. */
static VkResult fail_creation(void *handle) {
    memset(handle, 0xa5, sizeof(uint64_t));
    return VK_ERROR_OUT_OF_DEVICE_MEMORY;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and lists. */
#define WRAP(name, result, parameters)                                                             \
    result real_##name parameters __asm__("__real_" #name);                                        \
    result wrapped_##name parameters __asm__("__wrap_" #name);                                     \
    result wrapped_##name parameters

#define FALLIBLE(name, result, parameters, arguments, kind, failure)                               \
    WRAP(name, result, parameters) {                                                               \
        return fails(kind) ? (failure) : real_##name arguments;                                    \
    }

#define ALLOCATES(name, parameters, arguments)                                                     \
    FALLIBLE(name, void *, parameters, arguments, CALL_HOST_MEMORY, NULL)

#define PROVIDES(name, parameters, arguments)                                                      \
    FALLIBLE(name, VkResult, parameters, arguments, CALL_VULKAN_OBJECT,                            \
             VK_ERROR_OUT_OF_DEVICE_MEMORY)

#define RECORDS(name, parameters, arguments)                                                       \
    FALLIBLE(name, VkResult, parameters, arguments, CALL_COMMANDS, VK_ERROR_OUT_OF_HOST_MEMORY)

#define CREATES(name, parent, type)                                                                \
    FALLIBLE(name, VkResult,                                                                       \
             (parent owner, const type##CreateInfo *info, const VkAllocationCallbacks *hooks,      \
              type *made),                                                                         \
             (owner, info, hooks, made), CALL_VULKAN_OBJECT, fail_creation(made))
/* NOLINTEND(bugprone-macro-parentheses) */

ALLOCATES(malloc, (size_t size), (size))
ALLOCATES(calloc, (size_t count, size_t size), (count, size))
ALLOCATES(realloc, (void *old, size_t size), (old, size))
ALLOCATES(strdup, (const char *text), (text))

CREATES(vkCreateDevice, VkPhysicalDevice, VkDevice)
CREATES(vkCreateBuffer, VkDevice, VkBuffer)
CREATES(vkCreateBufferView, VkDevice, VkBufferView)
CREATES(vkCreateCommandPool, VkDevice, VkCommandPool)
CREATES(vkCreateDescriptorPool, VkDevice, VkDescriptorPool)
CREATES(vkCreateDescriptorSetLayout, VkDevice, VkDescriptorSetLayout)
CREATES(vkCreateFence, VkDevice, VkFence)
CREATES(vkCreatePipelineLayout, VkDevice, VkPipelineLayout)
CREATES(vkCreateQueryPool, VkDevice, VkQueryPool)
CREATES(vkCreateShaderModule, VkDevice, VkShaderModule)

PROVIDES(vkCreateInstance,
         (const VkInstanceCreateInfo *info, const VkAllocationCallbacks *hooks, VkInstance *made),
         (info, hooks, made))
PROVIDES(vkCreateComputePipelines,
         (VkDevice device, VkPipelineCache cache, uint32_t count,
          const VkComputePipelineCreateInfo *info, const VkAllocationCallbacks *hooks,
          VkPipeline *made),
         (device, cache, count, info, hooks, made))
PROVIDES(vkAllocateCommandBuffers,
         (VkDevice device, const VkCommandBufferAllocateInfo *info, VkCommandBuffer *made),
         (device, info, made))
PROVIDES(vkAllocateDescriptorSets,
         (VkDevice device, const VkDescriptorSetAllocateInfo *info, VkDescriptorSet *made),
         (device, info, made))
PROVIDES(vkBindBufferMemory,
         (VkDevice device, VkBuffer buffer, VkDeviceMemory memory, VkDeviceSize offset),
         (device, buffer, memory, offset))
PROVIDES(vkMapMemory,
         (VkDevice device, VkDeviceMemory memory, VkDeviceSize offset, VkDeviceSize size,
          VkMemoryMapFlags flags, void **mapped),
         (device, memory, offset, size, flags, mapped))

RECORDS(vkResetCommandPool, (VkDevice device, VkCommandPool pool, VkCommandPoolResetFlags flags),
        (device, pool, flags))
RECORDS(vkBeginCommandBuffer, (VkCommandBuffer commands, const VkCommandBufferBeginInfo *info),
        (commands, info))
RECORDS(vkEndCommandBuffer, (VkCommandBuffer commands), (commands))
RECORDS(vkResetFences, (VkDevice device, uint32_t count, const VkFence *fences),
        (device, count, fences))

WRAP(vkAllocateMemory, VkResult,
     (VkDevice device, const VkMemoryAllocateInfo *info, const VkAllocationCallbacks *hooks,
      VkDeviceMemory *made)) {
    if (fails(CALL_DEVICE_MEMORY) || fails(CALL_VULKAN_OBJECT)) return fail_creation(made);
    return real_vkAllocateMemory(device, info, hooks, made);
}

WRAP(vkQueueSubmit, VkResult,
     (VkQueue queue, uint32_t count, const VkSubmitInfo *submits, VkFence fence)) {
    const VkResult fault = queue_fault();
    return fault ? fault : real_vkQueueSubmit(queue, count, submits, fence);
}

/* A lost device runs nothing more, but a wait that lacked memory leaves the commands running. */
WRAP(vkWaitForFences, VkResult,
     (VkDevice device, uint32_t count, const VkFence *fences, VkBool32 all, uint64_t timeout)) {
    const VkResult fault = queue_fault();
    if (fault == VK_ERROR_OUT_OF_HOST_MEMORY) return fault;
    const VkResult result = real_vkWaitForFences(device, count, fences, all, timeout);
    return fault ? fault : result;
}

WRAP(vkQueueWaitIdle, VkResult, (VkQueue queue)) {
    const VkResult result = real_vkQueueWaitIdle(queue);
    const VkResult fault = queue_fault();
    return fault ? fault : result;
}
