#include "viewer/presenter.h"

#include "program/basics.h"

/* The first rectangles of a frame's buffer. */
enum { CANVAS_RECTANGLE, ROWS_RECTANGLE, OVERLAY_RECTANGLES };

/* A hidden window may get no image for ever, and must still answer its events. */
static const uint64_t acquire_nanoseconds = 100000000;

/* The largest storage buffer that every device can bind. */
static const VkDeviceSize most_row_bytes = 1 << 27;

static VkResult create_frame(const viewer_presenter *presenter, viewer_frame *frame) {
    const mb_host *host = &presenter->window->host;
    const VkCommandBufferAllocateInfo commands = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = presenter->pool,
        .commandBufferCount = 1};
    const VkSemaphoreCreateInfo semaphore = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    const VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO,
                                     .flags = VK_FENCE_CREATE_SIGNALED_BIT};
    VkResult result = vkAllocateCommandBuffers(host->device, &commands, &frame->commands);
    if (!result) result = vkCreateSemaphore(host->device, &semaphore, NULL, &frame->acquired);
    if (!result) result = vkCreateFence(host->device, &fence, NULL, &frame->finished);
    if (!result)
        result = mapped_buffer_create(
            host, (OVERLAY_RECTANGLES + MOST_OVERLAY_RECTANGLES) * sizeof(rectangle),
            VK_BUFFER_USAGE_VERTEX_BUFFER_BIT, &frame->rectangles);
    if (!result) frame->overlay = (rectangle *)frame->rectangles.bytes + OVERLAY_RECTANGLES;
    return result;
}

mb_status presenter_create(viewer_presenter *presenter, const viewer_window *window,
                           mb_error *error) {
    presenter->window = window;
    presenter->frame = presenter->frames;
    VkResult result = swapchain_create(&presenter->swapchain, window);
    if (!result) result = fills_create(&presenter->fills, &presenter->swapchain);
    const VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                          .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                          .queueFamilyIndex = window->host.queue_family};
    if (!result) result = vkCreateCommandPool(window->host.device, &pool, NULL, &presenter->pool);
    for (int i = 0; i < FRAMES_IN_FLIGHT && !result; i++)
        result = create_frame(presenter, &presenter->frames[i]);
    return mb_vulkan_status(result, "set up the window", error);
}

void presenter_destroy(viewer_presenter *presenter) {
    if (!presenter->window) return;
    VkDevice device = presenter->window->host.device;
    vkDeviceWaitIdle(device);
    for (viewer_frame *frame = presenter->frames; frame < presenter->frames + FRAMES_IN_FLIGHT;
         frame++) {
        mapped_buffer_destroy(device, &frame->rectangles);
        vkDestroyFence(device, frame->finished, NULL);
        vkDestroySemaphore(device, frame->acquired, NULL);
    }
    vkDestroyCommandPool(device, presenter->pool, NULL);
    mapped_buffer_destroy(device, &presenter->rows);
    canvas_destroy(device, &presenter->canvas);
    fills_destroy(device, &presenter->fills);
    swapchain_destroy(&presenter->swapchain);
}

mb_status presenter_wait(const viewer_presenter *presenter, mb_error *error) {
    return mb_vulkan_status(vkQueueWaitIdle(presenter->window->host.queue), "draw a frame", error);
}

static VkResult resize(viewer_presenter *presenter, VkExtent2D wanted) {
    const mb_host *host = &presenter->window->host;
    VkResult result = vkDeviceWaitIdle(host->device);
    if (result) return result;
    canvas_destroy(host->device, &presenter->canvas);
    mapped_buffer_destroy(host->device, &presenter->rows);
    presenter->picture = (VkExtent2D){0, 0};
    presenter->row_count = 0;
    result = swapchain_resize(&presenter->swapchain, wanted);
    if (result) return result;

    const VkExtent2D extent = presenter->swapchain.extent;
    const VkDeviceSize row_bytes = extent.width * sizeof(mb_color);
    presenter->row_capacity = (uint32_t)MIN(extent.height, most_row_bytes / row_bytes);
    result = canvas_create(host, extent, &presenter->canvas);
    if (!result)
        result = mapped_buffer_create(host, presenter->row_capacity * row_bytes,
                                      VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, &presenter->rows);
    if (result) return result;
    fills_connect(&presenter->fills, host->device, presenter->canvas.view, presenter->rows.handle);
    presenter->made_for = wanted;
    return VK_SUCCESS;
}

static bool is_same_size(VkExtent2D a, VkExtent2D b) {
    return a.width == b.width && a.height == b.height;
}

/* Some drivers report a new size as out of date, some as suboptimal and some not at all. So the
 * size is compared in every frame, and a suboptimal swapchain of the right size is kept. */
static mb_status check(viewer_presenter *presenter, VkResult result, mb_error *error) {
    if (result == VK_ERROR_SURFACE_LOST_KHR)
        return FAIL(error, MB_ERROR_VULKAN, "the display has dropped the window");
    const bool fits = is_same_size(presenter->swapchain.extent, presenter->made_for);
    if (result != VK_ERROR_OUT_OF_DATE_KHR && (result != VK_SUBOPTIMAL_KHR || fits))
        return mb_vulkan_status(result, "draw to the window", error);
    presenter->made_for = (VkExtent2D){0, 0};
    return MB_OK;
}

mb_status presenter_begin(viewer_presenter *presenter, bool *ready, mb_error *error) {
    VkDevice device = presenter->window->host.device;
    const VkExtent2D wanted = window_pixels(presenter->window);
    *ready = false;
    if (wanted.width == 0) return MB_OK;
    if (MAX(wanted.width, wanted.height) > presenter->window->longest_side)
        return FAIL(error, MB_ERROR_LIMIT,
                    "a window of %ux%u is past the limit of %u pixels a side", wanted.width,
                    wanted.height, presenter->window->longest_side);
    viewer_frame *frame =
        &presenter->frames[(presenter->frame - presenter->frames + 1) % FRAMES_IN_FLIGHT];
    VkResult result = vkWaitForFences(device, 1, &frame->finished, VK_TRUE, UINT64_MAX);
    if (!result && !is_same_size(wanted, presenter->made_for)) result = resize(presenter, wanted);
    if (!result)
        result = vkAcquireNextImageKHR(device, presenter->swapchain.handle, acquire_nanoseconds,
                                       frame->acquired, VK_NULL_HANDLE, &presenter->image_index);
    if (result != VK_SUCCESS && result != VK_SUBOPTIMAL_KHR) return check(presenter, result, error);

    const VkCommandBufferBeginInfo once = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                           .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    TRY(check(presenter, vkBeginCommandBuffer(frame->commands, &once), error));
    frame->overlay_count = 0;
    presenter->frame = frame;
    *ready = true;
    return MB_OK;
}

static void record_window(const viewer_presenter *presenter) {
    const viewer_frame *frame = presenter->frame;
    const VkExtent2D extent = presenter->swapchain.extent, picture = presenter->picture;
    const float width = (float)extent.width, border = (float)presenter->row_count;
    rectangle *rectangles = frame->rectangles.bytes;
    rectangles[ROWS_RECTANGLE] = (rectangle){.right = width, .bottom = border};
    rectangles[CANVAS_RECTANGLE] =
        (rectangle){.top = border, .right = width, .bottom = (float)extent.height};

    const VkRenderPassBeginInfo pass = {
        .sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
        .renderPass = presenter->swapchain.pass,
        .framebuffer = presenter->swapchain.images[presenter->image_index].framebuffer,
        .renderArea = {.extent = extent}};
    const bool exact = is_same_size(picture, extent);
    const viewer_fills *fills = &presenter->fills;
    vkCmdBeginRenderPass(frame->commands, &pass, VK_SUBPASS_CONTENTS_INLINE);
    fills_begin(fills, frame->commands, frame->rectangles.handle, extent, picture);
    fills_draw(fills, frame->commands, exact ? FILL_EXACT : FILL_STRETCHED, CANVAS_RECTANGLE, 1);
    fills_draw(fills, frame->commands, FILL_ROWS, ROWS_RECTANGLE, presenter->row_count > 0);
    fills_draw(fills, frame->commands, FILL_TINT, OVERLAY_RECTANGLES, frame->overlay_count);
    vkCmdEndRenderPass(frame->commands);
}

mb_status presenter_end(viewer_presenter *presenter, mb_error *error) {
    const mb_host *host = &presenter->window->host;
    const viewer_frame *frame = presenter->frame;
    const VkSemaphore *drawn = &presenter->swapchain.images[presenter->image_index].drawn;
    record_window(presenter);
    const VkPipelineStageFlags needs_image = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT;
    const VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                 .waitSemaphoreCount = 1,
                                 .pWaitSemaphores = &frame->acquired,
                                 .pWaitDstStageMask = &needs_image,
                                 .commandBufferCount = 1,
                                 .pCommandBuffers = &frame->commands,
                                 .signalSemaphoreCount = 1,
                                 .pSignalSemaphores = drawn};
    const VkPresentInfoKHR present = {.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                                      .waitSemaphoreCount = 1,
                                      .pWaitSemaphores = drawn,
                                      .swapchainCount = 1,
                                      .pSwapchains = &presenter->swapchain.handle,
                                      .pImageIndices = &presenter->image_index};
    VkResult result = vkEndCommandBuffer(frame->commands);
    if (!result) result = vkResetFences(host->device, 1, &frame->finished);
    if (!result) result = vkQueueSubmit(host->queue, 1, &submit, frame->finished);
    if (!result) result = vkQueuePresentKHR(host->queue, &present);
    return check(presenter, result, error);
}
