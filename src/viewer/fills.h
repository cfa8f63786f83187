/* The graphics pipelines. All draw rectangles, and differ in what fills them. */
#ifndef VIEWER_FILLS_H
#define VIEWER_FILLS_H

#include "viewer/layout.h"
#include "viewer/swapchain.h"

/* One instance in the vertex buffer. */
typedef struct rectangle {
    float left, top, right, bottom; /* pixels */
    mb_color tint;
} rectangle;

typedef struct viewer_fills {
    VkSampler sampler;
    VkDescriptorSetLayout set_layout;
    VkDescriptorPool pool;
    VkDescriptorSet set;
    VkPipelineLayout layout;
    VkPipeline pipelines[FILL_COUNT];
} viewer_fills;

/* `fills` starts zeroed. */
VkResult fills_create(viewer_fills *fills, const viewer_swapchain *swapchain);
void fills_destroy(VkDevice device, viewer_fills *fills);

/* Says what they read. No frame may be in flight. */
void fills_connect(const viewer_fills *fills, VkDevice device, VkImageView canvas, VkBuffer rows);

/* Inside the render pass: binds what every fill needs. */
void fills_begin(const viewer_fills *fills, VkCommandBuffer commands, VkBuffer rectangles,
                 VkExtent2D window, VkExtent2D picture);

void fills_draw(const viewer_fills *fills, VkCommandBuffer commands, int fill,
                uint32_t first_rectangle, uint32_t count);

#endif
