#include "viewer/resources.h"

#include "viewer/swapchain.h"

/* Types are listed best first. One that is full may be followed by one that is not. */
static VkResult allocate(const mb_host *host, const VkMemoryRequirements *needs,
                         VkMemoryPropertyFlags flags, VkDeviceMemory *memory) {
    VkPhysicalDeviceMemoryProperties types;
    vkGetPhysicalDeviceMemoryProperties(host->physical_device, &types);
    VkMemoryAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                 .allocationSize = needs->size};
    VkResult result = VK_ERROR_OUT_OF_DEVICE_MEMORY;
    for (uint32_t i = 0; i < types.memoryTypeCount && result == VK_ERROR_OUT_OF_DEVICE_MEMORY;
         i++) {
        info.memoryTypeIndex = i;
        if ((needs->memoryTypeBits >> i & 1) &&
            (types.memoryTypes[i].propertyFlags & flags) == flags)
            result = vkAllocateMemory(host->device, &info, NULL, memory);
    }
    if (result) *memory = VK_NULL_HANDLE;
    return result;
}

VkResult canvas_create(const mb_host *host, VkExtent2D extent, viewer_canvas *canvas) {
    const VkImageCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                    .imageType = VK_IMAGE_TYPE_2D,
                                    .format = CANVAS_FORMAT,
                                    .extent = {extent.width, extent.height, 1},
                                    .mipLevels = 1,
                                    .arrayLayers = 1,
                                    .samples = VK_SAMPLE_COUNT_1_BIT,
                                    .usage = VK_IMAGE_USAGE_TRANSFER_DST_BIT |
                                             VK_IMAGE_USAGE_SAMPLED_BIT};
    VkResult result = vkCreateImage(host->device, &info, NULL, &canvas->image);
    if (result) return result;
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(host->device, canvas->image, &needs);
    result = allocate(host, &needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, &canvas->memory);
    if (!result) result = vkBindImageMemory(host->device, canvas->image, canvas->memory, 0);
    return result ? result
                  : create_color_view(host->device, canvas->image, CANVAS_FORMAT, &canvas->view);
}

void canvas_destroy(VkDevice device, viewer_canvas *canvas) {
    vkDestroyImageView(device, canvas->view, NULL);
    vkDestroyImage(device, canvas->image, NULL);
    vkFreeMemory(device, canvas->memory, NULL);
    *canvas = (viewer_canvas){0};
}

VkResult mapped_buffer_create(const mb_host *host, VkDeviceSize size, VkBufferUsageFlags usage,
                              mapped_buffer *buffer) {
    const VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = usage};
    VkResult result = vkCreateBuffer(host->device, &info, NULL, &buffer->handle);
    if (result) return result;
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(host->device, buffer->handle, &needs);
    result = allocate(host, &needs,
                      VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
                      &buffer->memory);
    if (!result) result = vkBindBufferMemory(host->device, buffer->handle, buffer->memory, 0);
    return result ? result
                  : vkMapMemory(host->device, buffer->memory, 0, VK_WHOLE_SIZE, 0, &buffer->bytes);
}

void mapped_buffer_destroy(VkDevice device, mapped_buffer *buffer) {
    vkDestroyBuffer(device, buffer->handle, NULL);
    vkFreeMemory(device, buffer->memory, NULL);
    *buffer = (mapped_buffer){0};
}
