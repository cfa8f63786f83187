#include "viewer/swapchain.h"

#include "program/basics.h"

static bool is_srgb(VkFormat format) {
    return format == VK_FORMAT_B8G8R8A8_SRGB || format == VK_FORMAT_R8G8B8A8_SRGB ||
           format == VK_FORMAT_A8B8G8R8_SRGB_PACK32 || format == VK_FORMAT_B8G8R8_SRGB ||
           format == VK_FORMAT_R8G8B8_SRGB;
}

bool swapchain_encodes_srgb(const viewer_swapchain *swapchain) {
    return is_srgb(swapchain->format.format);
}

/* The picture is sRGB bytes already, so a format that takes them unchanged is best. */
static int merit(VkSurfaceFormatKHR format) {
    if (format.colorSpace != VK_COLOR_SPACE_SRGB_NONLINEAR_KHR) return 0;
    if (format.format == VK_FORMAT_B8G8R8A8_UNORM || format.format == VK_FORMAT_R8G8B8A8_UNORM)
        return 3;
    return is_srgb(format.format) ? 2 : 1;
}

static VkResult choose_format(viewer_swapchain *swapchain) {
    VkSurfaceFormatKHR formats[256];
    uint32_t count = LENGTH(formats);
    const VkResult result = vkGetPhysicalDeviceSurfaceFormatsKHR(
        swapchain->window->host.physical_device, swapchain->window->surface, &count, formats);
    if (result < 0) return result;
    if (count == 0) return VK_ERROR_FORMAT_NOT_SUPPORTED;
    swapchain->format = formats[0];
    for (uint32_t i = 1; i < count; i++)
        if (merit(formats[i]) > merit(swapchain->format)) swapchain->format = formats[i];
    return VK_SUCCESS;
}

VkResult swapchain_create(viewer_swapchain *swapchain, const viewer_window *window) {
    swapchain->window = window;
    const VkResult result = choose_format(swapchain);
    if (result) return result;
    const VkAttachmentDescription attachment = {.format = swapchain->format.format,
                                                .samples = VK_SAMPLE_COUNT_1_BIT,
                                                .loadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                                .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
                                                .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                                .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
                                                .finalLayout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR};
    const VkAttachmentReference color = {0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
    const VkSubpassDescription subpass = {.colorAttachmentCount = 1, .pColorAttachments = &color};
    /* The image changes its layout only after the semaphore of its acquisition. */
    const VkSubpassDependency acquired = {
        .srcSubpass = VK_SUBPASS_EXTERNAL,
        .srcStageMask = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
        .dstStageMask = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
        .dstAccessMask =
            VK_ACCESS_COLOR_ATTACHMENT_READ_BIT | VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT};
    const VkRenderPassCreateInfo info = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                         .attachmentCount = 1,
                                         .pAttachments = &attachment,
                                         .subpassCount = 1,
                                         .pSubpasses = &subpass,
                                         .dependencyCount = 1,
                                         .pDependencies = &acquired};
    return vkCreateRenderPass(window->host.device, &info, NULL, &swapchain->pass);
}

VkResult create_color_view(VkDevice device, VkImage image, VkFormat format, VkImageView *view) {
    const VkImageViewCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .image = image,
        .viewType = VK_IMAGE_VIEW_TYPE_2D,
        .format = format,
        .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    return vkCreateImageView(device, &info, NULL, view);
}

static VkResult adopt_image(const viewer_swapchain *swapchain, VkImage handle,
                            swapchain_image *image) {
    VkDevice device = swapchain->window->host.device;
    VkResult result = create_color_view(device, handle, swapchain->format.format, &image->view);
    const VkFramebufferCreateInfo framebuffer = {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                                 .renderPass = swapchain->pass,
                                                 .attachmentCount = 1,
                                                 .pAttachments = &image->view,
                                                 .width = swapchain->extent.width,
                                                 .height = swapchain->extent.height,
                                                 .layers = 1};
    if (!result) result = vkCreateFramebuffer(device, &framebuffer, NULL, &image->framebuffer);
    const VkSemaphoreCreateInfo semaphore = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    return result ? result : vkCreateSemaphore(device, &semaphore, NULL, &image->drawn);
}

static VkResult adopt_images(viewer_swapchain *swapchain) {
    VkImage handles[MOST_SWAPCHAIN_IMAGES];
    uint32_t count = MOST_SWAPCHAIN_IMAGES;
    VkDevice device = swapchain->window->host.device;
    /* The validation layer insists on being asked for the count first. */
    VkResult result = vkGetSwapchainImagesKHR(device, swapchain->handle, &count, NULL);
    if (count > MOST_SWAPCHAIN_IMAGES) return VK_ERROR_TOO_MANY_OBJECTS;
    if (!result) result = vkGetSwapchainImagesKHR(device, swapchain->handle, &count, handles);
    for (uint32_t i = 0; i < count && !result; i++)
        result = adopt_image(swapchain, handles[i], &swapchain->images[swapchain->image_count++]);
    return result;
}

static void release_images(viewer_swapchain *swapchain) {
    VkDevice device = swapchain->window->host.device;
    for (uint32_t i = 0; i < swapchain->image_count; i++) {
        vkDestroySemaphore(device, swapchain->images[i].drawn, NULL);
        vkDestroyFramebuffer(device, swapchain->images[i].framebuffer, NULL);
        vkDestroyImageView(device, swapchain->images[i].view, NULL);
        swapchain->images[i] = (swapchain_image){0};
    }
    swapchain->image_count = 0;
}

/* On Wayland the surface has no size of its own, and takes the swapchain's. */
static VkExtent2D choose_extent(const VkSurfaceCapabilitiesKHR *surface, VkExtent2D wanted) {
    if (surface->currentExtent.width != UINT32_MAX) return surface->currentExtent;
    const VkExtent2D least = surface->minImageExtent, most = surface->maxImageExtent;
    return (VkExtent2D){CLAMP(wanted.width, least.width, most.width),
                        CLAMP(wanted.height, least.height, most.height)};
}

VkResult swapchain_resize(viewer_swapchain *swapchain, VkExtent2D wanted) {
    const viewer_window *window = swapchain->window;
    release_images(swapchain);
    VkSurfaceCapabilitiesKHR surface;
    VkResult result = vkGetPhysicalDeviceSurfaceCapabilitiesKHR(window->host.physical_device,
                                                                window->surface, &surface);
    if (result) return result;
    const VkExtent2D extent = choose_extent(&surface, wanted);
    if (extent.width == 0 || extent.height == 0) return VK_ERROR_OUT_OF_DATE_KHR;

    /* Opaque is the lowest bit. Any other will do as well, since every pixel is opaque. */
    const VkCompositeAlphaFlagsKHR alphas = surface.supportedCompositeAlpha;
    const bool upright = surface.supportedTransforms & VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR;
    const uint32_t most_images = surface.maxImageCount ? surface.maxImageCount : UINT32_MAX;
    const VkSwapchainCreateInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
        .surface = window->surface,
        .minImageCount = CLAMP(3, surface.minImageCount, most_images),
        .imageFormat = swapchain->format.format,
        .imageColorSpace = swapchain->format.colorSpace,
        .imageExtent = extent,
        .imageArrayLayers = 1,
        .imageUsage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
        .preTransform = upright ? VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR : surface.currentTransform,
        .compositeAlpha = (VkCompositeAlphaFlagBitsKHR)(alphas & (~alphas + 1)),
        .presentMode = VK_PRESENT_MODE_FIFO_KHR,
        .clipped = VK_TRUE,
        .oldSwapchain = swapchain->handle};
    VkSwapchainKHR created = VK_NULL_HANDLE;
    result = vkCreateSwapchainKHR(window->host.device, &info, NULL, &created);
    /* The old one is retired even by a failure. */
    vkDestroySwapchainKHR(window->host.device, swapchain->handle, NULL);
    swapchain->handle = result ? VK_NULL_HANDLE : created;
    swapchain->extent = extent;
    return result ? result : adopt_images(swapchain);
}

void swapchain_destroy(viewer_swapchain *swapchain) {
    if (!swapchain->window) return;
    release_images(swapchain);
    vkDestroySwapchainKHR(swapchain->window->host.device, swapchain->handle, NULL);
    vkDestroyRenderPass(swapchain->window->host.device, swapchain->pass, NULL);
}
