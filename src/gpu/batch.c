#include "gpu/batch.h"

#include "core/clock.h"
#include "core/numbers.h"
#include "gpu/queue.h"

void mb_batch_barrier(const mb_batch *batch) {
    const VkPipelineStageFlags stages =
        VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT;
    const VkAccessFlags writes = VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_TRANSFER_WRITE_BIT;
    const VkMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
        .srcAccessMask = writes,
        .dstAccessMask = writes | VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_UNIFORM_READ_BIT |
                         VK_ACCESS_TRANSFER_READ_BIT | VK_ACCESS_INDIRECT_COMMAND_READ_BIT};
    batch->gpu->vk.CmdPipelineBarrier(batch->commands, stages | VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT,
                                      stages | VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT, 0, 1, &barrier,
                                      0, NULL, 0, NULL);
}

void mb_batch_separate(const mb_batch *batch) {
    if (!mb_batch_records(batch)) return;
    const VkMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                     .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                     .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT |
                                                      VK_ACCESS_MEMORY_WRITE_BIT |
                                                      VK_ACCESS_HOST_READ_BIT};
    batch->gpu->vk.CmdPipelineBarrier(batch->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                                      VK_PIPELINE_STAGE_ALL_COMMANDS_BIT |
                                          VK_PIPELINE_STAGE_HOST_BIT,
                                      0, 1, &barrier, 0, NULL, 0, NULL);
}

static void reserve(mb_batch *batch, mb_buffer *buffer, VkDeviceSize size, mb_memory memory) {
    if (batch->status != MB_OK || batch->only_lists || (buffer->handle && buffer->size >= size))
        return;
    if (batch->may_allocate)
        batch->status = mb_buffer_reserve(batch->gpu, buffer, size, memory, batch->error);
    else
        batch->status = MB_FAIL(batch->error, MB_ERROR_LIMIT,
                                "this picture needs more memory than mb_prepare has reserved");
}

void mb_batch_reserve(mb_batch *batch, mb_buffer *buffer, VkDeviceSize size) {
    reserve(batch, buffer, size, MB_MEMORY_DEVICE);
}

void mb_batch_reserve_host(mb_batch *batch, mb_buffer *buffer, VkDeviceSize size) {
    reserve(batch, buffer, size, MB_MEMORY_HOST);
}

bool mb_batch_flush(mb_batch *batch) {
    if (!mb_batch_records(batch) || !batch->is_paced) return false;
    mb_batch_separate(batch);
    const struct timespec start = mb_now();
    VkResult result = mb_queue_finish(batch->gpu);
    batch->waited_ms += mb_milliseconds_since(start);
    batch->load = 0;
    if (!result) result = mb_queue_begin(batch->gpu);
    batch->status = mb_vulkan_status(result, "run commands", batch->error);
    const mb_progress *progress = batch->progress;
    if (batch->status == MB_OK && progress && !progress->report(progress->user, progress->done))
        batch->status = MB_FAIL(batch->error, MB_ERROR_CANCELLED, "cancelled");
    return batch->status == MB_OK;
}

void mb_batch_stage(mb_batch *batch, double end) {
    mb_progress *progress = batch->progress;
    if (!progress || !mb_batch_records(batch)) return;
    progress->stage_start = MB_MAX(progress->stage_end, progress->start);
    progress->done = MB_MAX(progress->done, progress->stage_start);
    progress->stage_end = progress->start + end * progress->share;
}

void mb_batch_fill(mb_batch *batch, const mb_buffer *buffer, VkDeviceSize offset, VkDeviceSize size,
                   uint32_t value) {
    if (!mb_batch_records(batch) || !size) return;
    mb_batch_barrier(batch);
    batch->gpu->vk.CmdFillBuffer(batch->commands, buffer->handle, offset, size, value);
}

void mb_batch_copy(mb_batch *batch, const mb_buffer *from, const mb_buffer *to,
                   VkBufferCopy range) {
    if (!mb_batch_records(batch) || !range.size) return;
    mb_batch_barrier(batch);
    batch->gpu->vk.CmdCopyBuffer(batch->commands, from->handle, to->handle, 1, &range);
}

void mb_batch_update(mb_batch *batch, const mb_buffer *buffer, VkDeviceSize offset,
                     const void *data, size_t size) {
    if (!mb_batch_records(batch) || !size) return;
    mb_batch_barrier(batch);
    batch->gpu->vk.CmdUpdateBuffer(batch->commands, buffer->handle, offset, size, data);
}

static void change_layout(const mb_batch *batch, VkImage image, VkImageLayout from,
                          VkImageLayout to) {
    const VkImageMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
        .oldLayout = from,
        .newLayout = to,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .image = image,
        .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    batch->gpu->vk.CmdPipelineBarrier(batch->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                                      VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL, 1,
                                      &barrier);
}

void mb_batch_copy_to_image(mb_batch *batch, const mb_buffer *from, uint32_t row_texels,
                            VkImage image, VkExtent2D size, VkImageLayout final_layout) {
    if (!mb_batch_records(batch) || !image) return;
    mb_batch_barrier(batch);
    change_layout(batch, image, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    const VkBufferImageCopy region = {.bufferRowLength = row_texels,
                                      .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                      .imageExtent = {size.width, size.height, 1}};
    batch->gpu->vk.CmdCopyBufferToImage(batch->commands, from->handle, image,
                                        VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &region);
    change_layout(batch, image, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, final_layout);
}

void mb_batch_copy_from_image(mb_batch *batch, VkImage image, VkImageLayout layout, VkExtent2D size,
                              const mb_buffer *to) {
    if (!mb_batch_records(batch)) return;
    mb_batch_barrier(batch);
    change_layout(batch, image, layout, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    const VkBufferImageCopy region = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                      .imageExtent = {size.width, size.height, 1}};
    batch->gpu->vk.CmdCopyImageToBuffer(
        batch->commands, image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, to->handle, 1, &region);
}

void mb_batch_mark(mb_batch *batch, const char *name) {
    if (!mb_batch_records(batch) || !batch->timed || batch->mark_count == MB_MAX_MARKS) return;
    batch->marks[batch->mark_count++] = name;
    batch->gpu->vk.CmdWriteTimestamp(batch->commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT,
                                     batch->gpu->timestamps, batch->mark_count);
}
