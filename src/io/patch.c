#include "io/patch.h"

#include "core/numbers.h"
#include "core/styles.h"

#include <string.h>

/* In samples. The rest of a wider line is painted like its middle. */
static const double widest_half_line = 32;

typedef struct cutter {
    mb_patch *patch;
    const mb_contours *contours;
    const mb_picture *picture;
    double reach; /* of the edge to either side, in samples */
} cutter;

mb_region mb_shape_at(const mb_contours *contours, size_t first) {
    size_t end = first + 1;
    while (end < contours->count && contours->contours[end].hole) end++;
    return (mb_region){contours->contours + first, end - first};
}

mb_point mb_to_pixels(const mb_picture *picture, mb_point point) {
    const mb_view *view = &picture->view;
    return (mb_point){(point.x - view->left) / (view->right - view->left) * picture->width,
                      (view->top - point.y) / (view->top - view->bottom) * picture->height};
}

/* A contour's point, in units that put the patch's samples on whole numbers. */
static mb_point place_of(const cutter *c, size_t point) {
    const mb_point pixel = mb_to_pixels(c->picture, c->contours->points[point]);
    const double step = c->contours->color_grid.step;
    return (mb_point){(pixel.x - 0.5) / step - c->patch->left,
                      (pixel.y - 0.5) / step - c->patch->top};
}

/* The first of `count` samples that lies at `place` or beyond, or else `count`. */
static int first_from(double place, int count) {
    return (int)MB_CLAMP(ceil(place), 0, count);
}

static void bound(const cutter *c, const mb_contour *outline) {
    const mb_color_grid *grid = &c->contours->color_grid;
    mb_patch *patch = c->patch;
    patch->left = patch->top = 0;
    mb_point low = {INFINITY, INFINITY}, high = {-INFINITY, -INFINITY};
    for (size_t i = 0; i < outline->point_count; i++) {
        const mb_point at = place_of(c, outline->first_point + i);
        low = (mb_point){MB_MIN(low.x, at.x), MB_MIN(low.y, at.y)};
        high = (mb_point){MB_MAX(high.x, at.x), MB_MAX(high.y, at.y)};
    }
    patch->left = first_from(low.x - c->reach, (int)grid->columns);
    patch->top = first_from(low.y - c->reach, (int)grid->rows);
    patch->columns = first_from(high.x + c->reach, (int)grid->columns) - patch->left;
    patch->rows = first_from(high.y + c->reach, (int)grid->rows) - patch->top;
}

/* Flips the alpha of the first sample to the right of each crossing of a row. */
static void mark_crossings(const cutter *c, mb_point from, mb_point to) {
    const mb_patch *patch = c->patch;
    const int end = first_from(MB_MAX(from.y, to.y), patch->rows);
    for (int y = first_from(MB_MIN(from.y, to.y), patch->rows); y < end; y++) {
        const double crossing = from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y);
        const int x = first_from(crossing, patch->columns);
        if (x < patch->columns) patch->colors[y * patch->columns + x].alpha ^= 1;
    }
}

/* Sets the red of the samples that the edge reaches. */
static void mark_edge(const cutter *c, mb_point from, mb_point to) {
    const mb_patch *patch = c->patch;
    const int stamps = 1 + (int)(fabs(to.x - from.x) + fabs(to.y - from.y));
    for (int i = 0; i < stamps; i++) {
        const mb_point at = {from.x + (to.x - from.x) * i / stamps,
                             from.y + (to.y - from.y) * i / stamps};
        const int left = first_from(at.x - c->reach, patch->columns);
        const int right = first_from(at.x + c->reach, patch->columns);
        const int bottom = first_from(at.y + c->reach, patch->rows);
        for (int y = first_from(at.y - c->reach, patch->rows); y < bottom; y++)
            for (int x = left; x < right; x++) patch->colors[y * patch->columns + x].red = 1;
    }
}

static void replace_marks(const mb_patch *patch, const mb_color_grid *grid) {
    for (int y = 0; y < patch->rows; y++) {
        const mb_color *from =
            grid->colors + (size_t)(patch->top + y) * grid->columns + patch->left;
        mb_color *to = patch->colors + (size_t)y * (size_t)patch->columns;
        bool inside = false;
        for (int x = 0; x < patch->columns; x++) {
            inside ^= to[x].alpha;
            to[x] = inside || to[x].red ? from[x] : (mb_color){0};
        }
    }
}

void mb_patch_cut(mb_patch *patch, const mb_contours *contours, const mb_picture *picture,
                  mb_region shape) {
    const bool stroked = mb_style_of(picture, shape.contours->group) == MB_STYLE_OUTLINE;
    const double half_line =
        stroked ? fmin(picture->line_width / 2.0 / contours->color_grid.step, widest_half_line) : 0;
    const cutter c = {patch, contours, picture, half_line + 0.5};
    bound(&c, shape.contours);
    memset(patch->colors, 0, (size_t)patch->columns * (size_t)patch->rows * sizeof(mb_color));
    for (const mb_contour *loop = shape.contours; loop < shape.contours + shape.count; loop++) {
        const size_t end = loop->first_point + loop->point_count;
        mb_point from = place_of(&c, end - 1);
        for (size_t i = loop->first_point; i < end; i++) {
            const mb_point to = place_of(&c, i);
            if (!stroked) mark_crossings(&c, from, to);
            mark_edge(&c, from, to);
            from = to;
        }
    }
    mb_color_grid grid = contours->color_grid;
    grid.colors += (size_t)shape.contours->group * grid.columns * grid.rows;
    replace_marks(patch, &grid);
}
