/* A host's side of the embedding calls: its buffers, images and command buffers. */
#ifndef TESTS_GPU_HOST_H
#define TESTS_GPU_HOST_H

#include "gpu/fixture.h"

typedef struct host_buffer {
    VkBuffer handle;
    VkDeviceMemory memory;
    void *mapped;
} host_buffer;

host_buffer host_buffer_create(const mb_host *host, VkDeviceSize size);
void host_buffer_destroy(const mb_host *host, const host_buffer *buffer);

enum { HOST_COLOR, HOST_DEPTH };

typedef struct host_frame {
    mb_host host;
    VkExtent2D size;
    VkCommandPool pool;
    VkCommandBuffer commands;
    VkFence fence;
    mb_target target; /* has depth for a 3D picture */
    VkDeviceMemory memories[2];
    host_buffer copies[2];
} host_frame;

host_frame host_frame_create(const mb_host *host, const mb_picture *picture, VkFormat format);
void host_frame_destroy(const host_frame *frame);

void host_frame_begin(const host_frame *frame);

/* Records copying the target into `copies`, with no barrier before. */
void host_frame_read(const host_frame *frame);

void host_frame_submit(const host_frame *frame);
void host_frame_wait(const host_frame *frame);

/* All of the above around one mb_record. Returns the colours. */
const mb_color *host_frame_draw(const host_frame *frame, mb_scene *scene,
                                const mb_picture *picture);

#endif
