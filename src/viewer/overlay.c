#include "viewer/overlay.h"

#include "program/console.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static const double notice_seconds = 1.5, error_seconds = 8, fade_seconds = 0.4;

/* In the font's own pixels. */
enum { LINE_HEIGHT = MB_STROKED_LINE_HEIGHT, PADDING = 4, MARGIN = 5, COLUMN_GAP = 10 };

static const mb_color panel_color = {10, 12, 20, 205};
static const mb_color fault_color = {130, 16, 24, 235};
static const mb_color text_color = {225, 230, 240, 255};
static const mb_color key_color = {255, 205, 115, 255};

typedef struct viewer_pen {
    viewer_frame *frame;
    int scale; /* the window's pixels in one of the font's; whole, so that strokes stay sharp */
    double opacity;
} viewer_pen;

void overlay_say(viewer_overlay *overlay, const char *format, ...) {
    va_list values;
    va_start(values, format);
    (void)vsnprintf(overlay->notice, sizeof overlay->notice, format, values);
    va_end(values);
    for (char *c = overlay->notice; *c; c++)
        if (*c < ' ' || *c > '~') *c = '?'; /* the font has no other characters */
    overlay->notice_end = seconds_now() + notice_seconds;
    overlay->hint_left = 0;
    overlay->stale = true;
}

void overlay_report(viewer_overlay *overlay, mb_status status, const mb_error *error) {
    if (status == MB_OK) return;
    console_say(&(app_console){0}, error->message);
    overlay_say(overlay, "%s", error->message);
    overlay->notice_end = seconds_now() + error_seconds;
}

void overlay_hold(viewer_overlay *overlay, mb_status status, const mb_error *error) {
    overlay->stale |= *overlay->fault != '\0';
    *overlay->fault = '\0';
    if (status == MB_OK) return;
    overlay_report(overlay, status, error);
    memcpy(overlay->fault, overlay->notice, sizeof overlay->fault);
    overlay->notice_end = 0;
}

double overlay_due(const viewer_overlay *overlay) {
    return overlay->shows_notice ? overlay->notice_end - fade_seconds : INFINITY;
}

static void fill(const viewer_pen *pen, int left, int top, int width, int height, mb_color color) {
    if (pen->frame->overlay_count == MOST_OVERLAY_RECTANGLES) return;
    color.alpha = (uint8_t)(color.alpha * pen->opacity);
    const float scale = (float)pen->scale;
    pen->frame->overlay[pen->frame->overlay_count++] =
        (rectangle){scale * (float)left, scale * (float)top, scale * (float)(left + width),
                    scale * (float)(top + height), color};
}

static int width_of(const char *text) {
    return mb_stroke_text(text, text_color, NULL, NULL);
}

typedef struct placed_pen {
    const viewer_pen *pen;
    int left, top;
} placed_pen;

static void fill_placed(void *user, int left, int top, int width, int height, mb_color color) {
    const placed_pen *placed = user;
    fill(placed->pen, placed->left + left, placed->top + top, width, height, color);
}

static void print(const viewer_pen *pen, int left, int top, const char *text, mb_color color) {
    (void)mb_stroke_text(text, color, fill_placed, &(placed_pen){pen, left, top});
}

void overlay_draw_legend(const viewer_presenter *presenter, mb_legend *legend,
                         const mb_picture *picture) {
    const viewer_pen pen = {presenter->frame, .scale = 1, .opacity = 1};
    mb_legend_fill(legend, picture, fill_placed, &(placed_pen){.pen = &pen});
}

/* As large as `scale`, or as what fits. */
static viewer_pen pen_for(const viewer_presenter *presenter, double scale, int width, int height,
                          double opacity) {
    const VkExtent2D window = presenter->swapchain.extent;
    float density = 1;
    glfwGetWindowContentScale(presenter->window->handle, &density, NULL);
    const int fitting = MIN((int)window.width / (width + 2 * (MARGIN + PADDING)),
                            (int)window.height / (height + 2 * (MARGIN + PADDING)));
    return (viewer_pen){presenter->frame, MAX(MIN((int)lround(scale * density), fitting), 1),
                        fmin(opacity, 1)};
}

static void draw_help(const viewer_presenter *presenter, const help_page *help) {
    const help_line *lines = help->lines;
    const int count = help->count;
    int keys_width = 0, meaning_width = 0;
    for (int i = 0; i < count; i++) {
        keys_width = MAX(keys_width, width_of(lines[i].keys));
        meaning_width = MAX(meaning_width, width_of(lines[i].meaning));
    }
    const int width = keys_width + COLUMN_GAP + meaning_width, height = count * LINE_HEIGHT;
    const viewer_pen pen = pen_for(presenter, 2, width, height, 1);
    fill(&pen, MARGIN, MARGIN, width + 2 * PADDING, height + 2 * PADDING, panel_color);
    for (int i = 0; i < count; i++) {
        const int left = MARGIN + PADDING, top = MARGIN + PADDING + i * LINE_HEIGHT;
        print(&pen, left, top, lines[i].keys, key_color);
        print(&pen, left + keys_width + COLUMN_GAP, top, lines[i].meaning, text_color);
    }
}

static void draw_corner(const viewer_presenter *presenter, const char *text, double seconds_left) {
    const int window_height = (int)presenter->swapchain.extent.height;
    const int width = width_of(text);
    int height_in_units = 0;
    glfwGetWindowSize(presenter->window->handle, NULL, &height_in_units);
    const viewer_pen pen = pen_for(presenter, height_in_units < 700 ? 1 : 2, width, LINE_HEIGHT,
                                   seconds_left / fade_seconds);
    const int top = window_height / pen.scale - MARGIN - LINE_HEIGHT;
    fill(&pen, MARGIN, top, width + 2 * PADDING, LINE_HEIGHT, panel_color);
    print(&pen, MARGIN + PADDING, top, text, text_color);
}

/* Takes the words that fit the width from `rest`, or else as much of one as does. */
static void take_line(const char **rest, int width, char *line) {
    size_t length = 0, after_space = 0;
    for (int used = 0; (*rest)[length]; length++) {
        used += width_of((char[]){(*rest)[length], '\0'});
        if (used > width && length > 0) break;
        if ((*rest)[length] == ' ') after_space = length + 1;
    }
    if ((*rest)[length] && after_space) length = after_space;
    memcpy(line, *rest, length);
    line[length] = '\0';
    *rest += length;
}

/* A band along the top, in as many lines as it takes. */
static void draw_fault(const viewer_presenter *presenter, const viewer_overlay *overlay) {
    const viewer_pen pen = pen_for(presenter, 2, 400, LINE_HEIGHT, 1);
    const int width = (int)presenter->swapchain.extent.width / pen.scale + 1;
    int top = 0;
    for (const char *rest = overlay->fault; *rest; top += LINE_HEIGHT) {
        char line[sizeof overlay->fault];
        take_line(&rest, width - 2 * MARGIN, line);
        fill(&pen, 0, top, width, LINE_HEIGHT, fault_color);
        print(&pen, MARGIN, top, line, text_color);
    }
}

void overlay_draw(viewer_overlay *overlay, const viewer_presenter *presenter, const help_page *help,
                  double now) {
    overlay->stale = false;
    if (overlay->help) draw_help(presenter, help);
    draw_fault(presenter, overlay);
    overlay->shows_notice = now < overlay->notice_end;
    if (overlay->shows_notice)
        draw_corner(presenter, overlay->notice, overlay->notice_end - now);
    else if (overlay->hint_left > 0)
        draw_corner(presenter, overlay->hint, overlay->hint_left);
}
