/* Where the 2D and 3D passes draw: some rows of a picture, in buffers on the device. */
#ifndef MB_PASSES_CANVAS_H
#define MB_PASSES_CANVAS_H

#include "gpu/batch.h"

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

#endif
