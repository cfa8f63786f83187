/* Frames on their way to the window:
 *
 *     presenter_begin(presenter, &ready, error);
 *     if ready: record into frame->commands, add to frame->overlay, then presenter_end */
#ifndef VIEWER_PRESENTER_H
#define VIEWER_PRESENTER_H

#include "viewer/fills.h"
#include "viewer/resources.h"

enum { FRAMES_IN_FLIGHT = 2, MOST_OVERLAY_RECTANGLES = 1 << 17 };

typedef struct viewer_frame {
    VkCommandBuffer commands;
    VkSemaphore acquired;
    VkFence finished;
    mapped_buffer rectangles;
    rectangle *overlay; /* inside `rectangles` */
    uint32_t overlay_count;
} viewer_frame;

typedef struct viewer_presenter {
    const viewer_window *window;
    viewer_swapchain swapchain;
    VkExtent2D made_for; /* the window's size then; 0 x 0 once the swapchain is out of date */
    viewer_fills fills;
    VkCommandPool pool;
    viewer_frame frames[FRAMES_IN_FLIGHT];
    viewer_frame *frame; /* the one begun last */
    uint32_t image_index;

    /* The window shows the first `row_count` of `rows`, and the canvas below them. The caller sets
     * both counts as it draws. A new size discards the content and zeroes them. */
    viewer_canvas canvas;
    VkExtent2D picture; /* the part of the canvas that is drawn, stretched over the window */
    mapped_buffer rows; /* mb_color, as wide as the window */
    uint32_t row_count, row_capacity;
} viewer_presenter;

/* `presenter` starts zeroed. After a failure it still needs presenter_destroy. */
mb_status presenter_create(viewer_presenter *presenter, const viewer_window *window,
                           mb_error *error);
void presenter_destroy(viewer_presenter *presenter);

/* Follows the window's size and takes its next image. Where that is not possible just now, `ready`
 * is false: look at the window's events and try again. */
mb_status presenter_begin(viewer_presenter *presenter, bool *ready, mb_error *error);

/* Draws, submits and presents the frame. */
mb_status presenter_end(viewer_presenter *presenter, mb_error *error);

/* Waits for every frame in flight. */
mb_status presenter_wait(const viewer_presenter *presenter, mb_error *error);

#endif
