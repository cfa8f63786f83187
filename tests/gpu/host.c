#include "gpu/host.h"

#define assert_vk(call) assert_int_equal(call, VK_SUCCESS)

static VkDeviceMemory allocate(const mb_host *host, const VkMemoryRequirements *needs,
                               VkMemoryPropertyFlags flags) {
    VkPhysicalDeviceMemoryProperties properties;
    vkGetPhysicalDeviceMemoryProperties(host->physical_device, &properties);
    VkMemoryAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                 .allocationSize = needs->size};
    for (uint32_t type = properties.memoryTypeCount; type-- > 0;)
        if (needs->memoryTypeBits >> type & 1 &&
            (properties.memoryTypes[type].propertyFlags & flags) == flags)
            info.memoryTypeIndex = type;
    VkDeviceMemory memory = VK_NULL_HANDLE;
    assert_vk(vkAllocateMemory(host->device, &info, NULL, &memory));
    return memory;
}

host_buffer host_buffer_create(const mb_host *host, VkDeviceSize size) {
    const VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                     .size = size,
                                     .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                                              VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT |
                                              VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    host_buffer buffer = {0};
    assert_vk(vkCreateBuffer(host->device, &info, NULL, &buffer.handle));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(host->device, buffer.handle, &needs);
    buffer.memory = allocate(
        host, &needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    assert_vk(vkBindBufferMemory(host->device, buffer.handle, buffer.memory, 0));
    assert_vk(vkMapMemory(host->device, buffer.memory, 0, size, 0, &buffer.mapped));
    return buffer;
}

void host_buffer_destroy(const mb_host *host, const host_buffer *buffer) {
    vkDestroyBuffer(host->device, buffer->handle, NULL);
    vkFreeMemory(host->device, buffer->memory, NULL);
}

static VkImage add_image(host_frame *frame, int which, VkFormat format) {
    const mb_host *host = &frame->host;
    const VkImageCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                    .imageType = VK_IMAGE_TYPE_2D,
                                    .format = format,
                                    .extent = {frame->size.width, frame->size.height, 1},
                                    .mipLevels = 1,
                                    .arrayLayers = 1,
                                    .samples = VK_SAMPLE_COUNT_1_BIT,
                                    .usage = VK_IMAGE_USAGE_TRANSFER_DST_BIT |
                                             VK_IMAGE_USAGE_TRANSFER_SRC_BIT};
    VkImage image = VK_NULL_HANDLE;
    assert_vk(vkCreateImage(host->device, &info, NULL, &image));
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(host->device, image, &needs);
    frame->memories[which] = allocate(host, &needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    assert_vk(vkBindImageMemory(host->device, image, frame->memories[which], 0));
    frame->copies[which] =
        host_buffer_create(host, (VkDeviceSize)frame->size.width * frame->size.height * 4);
    return image;
}

host_frame host_frame_create(const mb_host *host, const mb_picture *picture, VkFormat format) {
    host_frame frame = {
        .host = *host,
        .size = {picture->width, picture->height},
        .target = {.color_format = format, .final_layout = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL}};
    frame.target.color = add_image(&frame, HOST_COLOR, format);
    if (picture->dims == 3)
        frame.target.depth = add_image(&frame, HOST_DEPTH, VK_FORMAT_R32_SFLOAT);
    const VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                          .queueFamilyIndex = host->queue_family};
    assert_vk(vkCreateCommandPool(host->device, &pool, NULL, &frame.pool));
    const VkCommandBufferAllocateInfo one = {.sType =
                                                 VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                             .commandPool = frame.pool,
                                             .commandBufferCount = 1};
    assert_vk(vkAllocateCommandBuffers(host->device, &one, &frame.commands));
    const VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    assert_vk(vkCreateFence(host->device, &fence, NULL, &frame.fence));
    return frame;
}

void host_frame_destroy(const host_frame *frame) {
    VkDevice device = frame->host.device;
    vkDestroyFence(device, frame->fence, NULL);
    vkDestroyCommandPool(device, frame->pool, NULL);
    vkDestroyImage(device, frame->target.color, NULL);
    vkDestroyImage(device, frame->target.depth, NULL);
    for (int which = HOST_COLOR; which <= HOST_DEPTH; which++) {
        vkFreeMemory(device, frame->memories[which], NULL);
        host_buffer_destroy(&frame->host, &frame->copies[which]);
    }
}

void host_frame_begin(const host_frame *frame) {
    const VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    assert_vk(vkResetCommandPool(frame->host.device, frame->pool, 0));
    assert_vk(vkBeginCommandBuffer(frame->commands, &info));
}

void host_frame_read(const host_frame *frame) {
    const VkImage images[] = {frame->target.color, frame->target.depth};
    const VkBufferImageCopy region = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                      .imageExtent = {frame->size.width, frame->size.height, 1}};
    for (int which = HOST_COLOR; which <= HOST_DEPTH && images[which]; which++)
        vkCmdCopyImageToBuffer(frame->commands, images[which], frame->target.final_layout,
                               frame->copies[which].handle, 1, &region);
    const VkMemoryBarrier to_host = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL,
                                     VK_ACCESS_TRANSFER_WRITE_BIT, VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(frame->commands, VK_PIPELINE_STAGE_TRANSFER_BIT,
                         VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &to_host, 0, NULL, 0, NULL);
}

void host_frame_submit(const host_frame *frame) {
    const VkSubmitInfo info = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                               .commandBufferCount = 1,
                               .pCommandBuffers = &frame->commands};
    assert_vk(vkEndCommandBuffer(frame->commands));
    assert_vk(vkQueueSubmit(frame->host.queue, 1, &info, frame->fence));
}

void host_frame_wait(const host_frame *frame) {
    assert_vk(vkWaitForFences(frame->host.device, 1, &frame->fence, VK_TRUE, UINT64_MAX));
    assert_vk(vkResetFences(frame->host.device, 1, &frame->fence));
}

const mb_color *host_frame_draw(const host_frame *frame, mb_scene *scene,
                                const mb_picture *picture) {
    host_frame_begin(frame);
    assert_ok(mb_record(scene, frame->commands, NULL, picture, &frame->target, &error));
    host_frame_read(frame);
    host_frame_submit(frame);
    host_frame_wait(frame);
    return frame->copies[HOST_COLOR].mapped;
}
