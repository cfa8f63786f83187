/* Where the 2D and 3D passes draw: some rows of a picture, in buffers on the device. */
#ifndef MB_PASSES_CANVAS_H
#define MB_PASSES_CANVAS_H

#include "backdrop.h"
#include "core/daylight.h"
#include "core/styles.h"
#include "gpu/batch.h"

/* The buffers' rows, and their number, are padded to a multiple of this, so that passes can write
 * whole tiles. */
enum { MB_CANVAS_TILE = 8 };

/* A word a pixel, top row first. Zeroed means none. */
typedef struct mb_device_image {
    mb_buffer texels;
    uint32_t width, height;
} mb_device_image;

typedef struct mb_images {
    mb_device_image backdrop, environment;
    mb_device_image frame; /* for MB_BACKDROP_TARGET */
    mb_daylight daylight;  /* of the environment */
} mb_images;

typedef struct mb_canvas {
    const mb_picture *picture; /* checked */
    const mb_images *images;
    uint32_t first_row, row_count;
    uint32_t pitch; /* pixels from one row to the next */
    /* Four bytes a pixel, from `first_row` on; NULL where not wanted. In 2D only one is. */
    const mb_buffer *pixels, *values;
    bool swap_red_blue;
    /* In 2D values: a bit for the one group that they show, or 0. They then pass the threshold
     * where a point belongs to that group. */
    uint32_t focus;
} mb_canvas;

/* The groups' styles, four bits each. */
static inline ivec2 mb_packed_styles(const mb_picture *picture) {
    uint32_t words[2] = {0};
    for (uint32_t group = 0; group < MB_MAX_GROUPS; group++)
        words[group / 8] |= (uint32_t)mb_style_of(picture, group) << 4 * (group % 8);
    return (ivec2){(int32_t)words[0], (int32_t)words[1]};
}

/* sRGB from 0 to 1. A mask has black in place of an opaque background. */
static inline vec4 mb_canvas_background(const mb_canvas *canvas) {
    const mb_color color = canvas->picture->background;
    const bool is_black = canvas->picture->style == MB_STYLE_MASK && color.alpha == UINT8_MAX;
    const float unit = is_black ? 0 : 1.0F / UINT8_MAX;
    return (vec4){unit * (float)color.red, unit * (float)color.green, unit * (float)color.blue,
                  (float)color.alpha / UINT8_MAX};
}

static inline const mb_device_image *mb_canvas_backdrop_image(const mb_canvas *canvas) {
    const mb_images *images = canvas->images;
    return canvas->picture->backdrop == MB_BACKDROP_TARGET ? &images->frame : &images->backdrop;
}

static inline Backdrop mb_canvas_backdrop(const mb_canvas *canvas) {
    const mb_picture *picture = canvas->picture;
    const mb_device_image *image = mb_canvas_backdrop_image(canvas);
    const mb_backdrop kind =
        picture->style == MB_STYLE_MASK ? MB_BACKDROP_COLOR : picture->backdrop;
    const mb_color low = picture->background_bottom;
    const float unit = 1.0F / UINT8_MAX;
    const vec4 top = mb_canvas_background(canvas);
    const vec4 bottom = {unit * (float)low.red, unit * (float)low.green, unit * (float)low.blue,
                         unit * (float)low.alpha};
    const bool is_frame = kind == MB_BACKDROP_TARGET;
    const bool has_image = (kind == MB_BACKDROP_IMAGE || is_frame) && image->width;
    return (Backdrop){
        .top = top,
        .is_frame = is_frame,
        .is_swapped = is_frame && canvas->swap_red_blue,
        .bottom = kind == MB_BACKDROP_GRADIENT ? bottom : top,
        .picture_size = {(float)picture->width, (float)picture->height},
        .image_size = {has_image ? (int)image->width : 0, has_image ? (int)image->height : 0}};
}

#endif
