/* How densely each part of a frame is sampled. The frame is cut into square blocks, and each has a
 * step: the number of corners of the marching squares from one sample to the next. */
#ifndef MB_GEOM_DETAIL_H
#define MB_GEOM_DETAIL_H

#include "geom/squares.h"

enum { MB_BLOCK_CORNERS = 16 * MB_SQUARES_PER_PIXEL, MB_WIDEST_STEP = MB_SQUARES_PER_PIXEL };

/* From the left column and the top row, to before the right and the bottom. */
typedef struct mb_window {
    uint32_t left, top, right, bottom;
} mb_window;

typedef struct mb_detail {
    uint32_t corner_columns, corner_rows;
    uint32_t columns, rows; /* of blocks */
    uint8_t *steps;         /* powers of two */
} mb_detail;

/* For a frame of width x height pixels, with one sample a pixel. Free `steps` afterwards. */
mb_status mb_detail_create(uint32_t width, uint32_t height, mb_detail *detail, mb_error *error);

/* The step that finds a shape of this radius, in pixels. */
uint8_t mb_detail_step_for(double radius);

/* Makes sure that a shape of this radius is noticed wherever in the box its centre lies. All are in
 * pixels. */
void mb_detail_notice(mb_detail *detail, mb_point low, mb_point high, double radius);

static inline uint8_t *mb_detail_row(const mb_detail *detail, uint32_t row) {
    return detail->steps + (size_t)row * detail->columns;
}

/* The end of the blocks from `column` on that have its step. */
uint32_t mb_detail_run_end(const mb_detail *detail, uint32_t column, uint32_t row);

/* In blocks. */
typedef struct mb_window_limits {
    uint32_t longest_side, largest_area;
    double cost; /* the area that takes as long as one more window */
} mb_window_limits;

/* Appends mb_windows of blocks that cheaply cover those of `area` that have this step. */
mb_status mb_detail_cover(const mb_detail *detail, mb_window area, uint32_t step,
                          const mb_window_limits *limits, mb_list *windows, mb_error *error);

#endif
