/* The window's images, and the render pass that draws to them. */
#ifndef VIEWER_SWAPCHAIN_H
#define VIEWER_SWAPCHAIN_H

#include "viewer/window.h"

enum { MOST_SWAPCHAIN_IMAGES = 32 };

typedef struct swapchain_image {
    VkImageView view;
    VkFramebuffer framebuffer;
    VkSemaphore drawn; /* one an image: only its next acquisition shows that this is free again */
} swapchain_image;

typedef struct viewer_swapchain {
    const viewer_window *window;
    VkSurfaceFormatKHR format;
    VkRenderPass pass;
    VkSwapchainKHR handle;
    VkExtent2D extent;
    uint32_t image_count;
    swapchain_image images[MOST_SWAPCHAIN_IMAGES];
} viewer_swapchain;

/* Chooses the format and makes the pass. `swapchain` starts zeroed and has no images yet. */
VkResult swapchain_create(viewer_swapchain *swapchain, const viewer_window *window);

/* Makes the images anew, on an idle device. The surface may insist on another extent than
 * `wanted`. VK_ERROR_OUT_OF_DATE_KHR means that it has no area now, or has changed again. */
VkResult swapchain_resize(viewer_swapchain *swapchain, VkExtent2D wanted);

/* Whether the device turns linear colours into sRGB as it writes to the images. */
bool swapchain_encodes_srgb(const viewer_swapchain *swapchain);

void swapchain_destroy(viewer_swapchain *swapchain);

/* A view of a whole 2D colour image. */
VkResult create_color_view(VkDevice device, VkImage image, VkFormat format, VkImageView *view);

#endif
