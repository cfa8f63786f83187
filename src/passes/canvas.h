/* Where the 2D and 3D passes draw: some rows of a picture, in buffers on the device. */
#ifndef MB_PASSES_CANVAS_H
#define MB_PASSES_CANVAS_H

#include "gpu/batch.h"
#include "shared.h"

/* The buffers' rows, and their number, are padded to a multiple of this, so that passes can write
 * whole tiles. */
enum { MB_CANVAS_TILE = 8 };

typedef struct mb_canvas {
    const mb_picture *picture; /* checked */
    uint32_t first_row, row_count;
    uint32_t pitch; /* pixels from one row to the next */
    /* Four bytes a pixel, from `first_row` on; NULL where not wanted. In 2D only one is. */
    const mb_buffer *pixels, *values;
    bool swap_red_blue;
} mb_canvas;

/* sRGB from 0 to 1. A mask has black in place of an opaque background. */
static inline vec4 mb_canvas_background(const mb_canvas *canvas) {
    const mb_color color = canvas->picture->background;
    const bool is_black = canvas->picture->style == MB_STYLE_MASK && color.alpha == UINT8_MAX;
    const float unit = is_black ? 0 : 1.0F / UINT8_MAX;
    return (vec4){unit * (float)color.red, unit * (float)color.green, unit * (float)color.blue,
                  (float)color.alpha / UINT8_MAX};
}

#endif
