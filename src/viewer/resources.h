/* The viewer's own images and buffers. Each starts zeroed, and is zeroed again when destroyed. */
#ifndef VIEWER_RESOURCES_H
#define VIEWER_RESOURCES_H

#include <metaballs/embed.h>

#define CANVAS_FORMAT VK_FORMAT_R8G8B8A8_UNORM

/* What the library draws into, and the window samples. */
typedef struct viewer_canvas {
    VkImage image;
    VkDeviceMemory memory;
    VkImageView view;
} viewer_canvas;

/* Coherent memory that the host writes and the device reads. */
typedef struct mapped_buffer {
    VkBuffer handle;
    VkDeviceMemory memory;
    void *bytes;
} mapped_buffer;

VkResult canvas_create(const mb_host *host, VkExtent2D extent, viewer_canvas *canvas);
void canvas_destroy(VkDevice device, viewer_canvas *canvas);

VkResult mapped_buffer_create(const mb_host *host, VkDeviceSize size, VkBufferUsageFlags usage,
                              mapped_buffer *buffer);
void mapped_buffer_destroy(VkDevice device, mapped_buffer *buffer);

#endif
