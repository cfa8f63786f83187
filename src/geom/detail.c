#include "geom/detail.h"

#include "core/numbers.h"
#include <stdlib.h>
#include <string.h>

/* With fewer samples in its radius, a shape could hide between them. */
static const double samples_per_radius = 3;

/* Pixels around a small shape's centre. Whatever of it reaches further, the samples see. */
static const double small_shape_reach = 4;

mb_status mb_detail_create(uint32_t width, uint32_t height, mb_detail *detail, mb_error *error) {
    *detail = (mb_detail){.corner_columns = width * MB_SQUARES_PER_PIXEL + 1,
                          .corner_rows = height * MB_SQUARES_PER_PIXEL + 1};
    detail->columns = mb_divide_up(detail->corner_columns, MB_BLOCK_CORNERS);
    detail->rows = mb_divide_up(detail->corner_rows, MB_BLOCK_CORNERS);
    const size_t count = (size_t)detail->columns * detail->rows;
    detail->steps = malloc(count);
    if (!detail->steps) return MB_FAIL_MEMORY(error);
    memset(detail->steps, MB_WIDEST_STEP, count);
    return MB_OK;
}

/* The number of whole blocks before this many pixels. */
static uint32_t blocks_before(double pixels, uint32_t most) {
    const double blocks = pixels * MB_SQUARES_PER_PIXEL / MB_BLOCK_CORNERS;
    return (uint32_t)MB_CLAMP(blocks, 0, most);
}

uint8_t mb_detail_step_for(double radius) {
    uint8_t step = MB_WIDEST_STEP;
    while (step > 1 && radius * MB_SQUARES_PER_PIXEL < samples_per_radius * step) step /= 2;
    return step;
}

void mb_detail_notice(mb_detail *detail, mb_point low, mb_point high, double radius) {
    const uint8_t step = mb_detail_step_for(radius);
    if (step == MB_WIDEST_STEP) return;
    const double before = small_shape_reach;
    const double after = small_shape_reach + (double)MB_BLOCK_CORNERS / MB_SQUARES_PER_PIXEL;
    const mb_window blocks = {blocks_before(low.x - before, detail->columns),
                              blocks_before(low.y - before, detail->rows),
                              blocks_before(high.x + after, detail->columns),
                              blocks_before(high.y + after, detail->rows)};
    for (uint32_t row = blocks.top; row < blocks.bottom; row++) {
        uint8_t *steps = mb_detail_row(detail, row);
        for (uint32_t x = blocks.left; x < blocks.right; x++) steps[x] = MB_MIN(steps[x], step);
    }
}

uint32_t mb_detail_run_end(const mb_detail *detail, uint32_t column, uint32_t row) {
    const uint8_t *steps = mb_detail_row(detail, row);
    uint32_t end = column + 1;
    while (end < detail->columns && steps[end] == steps[column]) end++;
    return end;
}

typedef struct covering {
    const mb_detail *detail;
    uint32_t step;
    const mb_window_limits *limits;
    mb_list *windows;
    bool out_of_memory;
} covering;

/* The box around the area's blocks of that step. Its right is 0 if there is none. */
static mb_window shrink(const covering *c, mb_window area) {
    mb_window box = {area.right, area.bottom, 0, 0};
    for (uint32_t y = area.top; y < area.bottom; y++)
        for (uint32_t x = area.left; x < area.right; x++)
            if (mb_detail_row(c->detail, y)[x] == c->step)
                box = (mb_window){MB_MIN(box.left, x), MB_MIN(box.top, y), MB_MAX(box.right, x + 1),
                                  y + 1};
    return box;
}

/* Takes the cheaper of one window and the covers of its two halves. Returns the cost. */
static double cover(covering *c, mb_window area) {
    const mb_window box = shrink(c, area);
    if (box.right == 0) return 0;
    const uint32_t width = box.right - box.left, height = box.bottom - box.top;
    const bool fits = MB_MAX(width, height) <= c->limits->longest_side &&
                      width * height <= c->limits->largest_area;
    const double whole = c->limits->cost + width * height;
    if (!fits || width * height > MB_MAX(c->limits->cost, 1)) {
        mb_window first = box, second = box;
        if (width > height)
            first.right = second.left = box.left + width / 2;
        else
            first.bottom = second.top = box.top + height / 2;
        const size_t before = c->windows->count;
        double halves = cover(c, first);
        halves += cover(c, second);
        if (!fits || halves < whole) return halves;
        c->windows->count = before;
    }
    c->out_of_memory |= !mb_list_reserve(c->windows, 1, sizeof box);
    if (!c->out_of_memory) ((mb_window *)c->windows->items)[c->windows->count++] = box;
    return whole;
}

mb_status mb_detail_cover(const mb_detail *detail, mb_window area, uint32_t step,
                          const mb_window_limits *limits, mb_list *windows, mb_error *error) {
    covering c = {detail, step, limits, windows, false};
    cover(&c, area);
    return c.out_of_memory ? MB_FAIL_MEMORY(error) : MB_OK;
}
