/* A legend as rectangles of whole pixels, and those blended into a picture. */
#include "core/numbers.h"
#include "io/legend_layout.h"

typedef struct raster_pen {
    mb_font *font;
    mb_fill *fill;
    void *user;
} raster_pen;

/* One row of the box, less `inset` at both ends, which may be part of a pixel. */
static void fill_row(const raster_pen *pen, legend_box box, int row, double inset, mb_color color) {
    const int whole = (int)ceil(inset), width = box.width - 2 * whole, y = box.top + row;
    if (width > 0) pen->fill(pen->user, box.left + whole, y, width, 1, color);
    color.alpha = (uint8_t)lround(color.alpha * (whole - inset));
    if (color.alpha == 0) return;
    pen->fill(pen->user, box.left + whole - 1, y, 1, 1, color);
    pen->fill(pen->user, box.left + box.width - whole, y, 1, 1, color);
}

static void fill_box(void *user, legend_box box, int radius, mb_color color) {
    const raster_pen *pen = user;
    pen->fill(pen->user, box.left, box.top + radius, box.width, box.height - 2 * radius, color);
    for (int row = 0; row < radius; row++) {
        const double rise = radius - row - 0.5,
                     inset = radius - sqrt(radius * radius - rise * rise);
        fill_row(pen, box, row, inset, color);
        fill_row(pen, box, box.height - 1 - row, inset, color);
    }
}

static void fill_triangle(void *user, legend_box box, bool points_up, mb_color color) {
    for (int row = 0; row < box.height; row++)
        fill_row(user, box, points_up ? box.height - 1 - row : row,
                 box.width * (row + 0.5) / (2 * box.height), color);
}

static void fill_bar(void *user, legend_box box, const mb_color *colors, int count) {
    for (int row = 0; row < box.height; row++)
        fill_row(user, box, box.height - 1 - row, 0,
                 colors[lround(row * (count - 1.0) / MB_MAX(box.height - 1, 1))]);
}

static void fill_label(void *user, const mb_label *label) {
    const raster_pen *pen = user;
    mb_font_draw(pen->font, label, pen->fill, pen->user);
}

void mb_legend_fill(mb_legend *legend, const mb_picture *picture, mb_fill *fill, void *user) {
    if (!legend || !fill) return;
    raster_pen pen = {legend->font, fill, user};
    mb_legend_trace(legend, picture,
                    &(legend_pen){fill_box, fill_triangle, fill_bar, fill_label, &pen});
}

typedef struct pixel_band {
    mb_color *pixels;
    int width, first_row, end_row;
} pixel_band;

static uint8_t mix(int over, int over_share, int under, int under_share) {
    const int sum = over_share + under_share;
    return (uint8_t)((over * over_share + under * under_share + sum / 2) / sum);
}

/* Both have straight alpha, and that of `over` is not 0. */
static mb_color blend(mb_color over, mb_color under) {
    const int a = UINT8_MAX * over.alpha, b = (UINT8_MAX - over.alpha) * under.alpha;
    return (mb_color){mix(over.red, a, under.red, b), mix(over.green, a, under.green, b),
                      mix(over.blue, a, under.blue, b), (uint8_t)((a + b + 127) / UINT8_MAX)};
}

static void blend_into_band(void *user, int left, int top, int width, int height, mb_color color) {
    const pixel_band *band = user;
    for (int y = MB_MAX(top, band->first_row); y < MB_MIN(top + height, band->end_row); y++) {
        mb_color *row = band->pixels + (size_t)(y - band->first_row) * (size_t)band->width;
        for (int x = MB_MAX(left, 0); x < MB_MIN(left + width, band->width); x++)
            row[x] = blend(color, row[x]);
    }
}

void mb_legend_draw(mb_legend *legend, const mb_picture *picture, uint32_t first_row,
                    uint32_t row_count, mb_color *pixels) {
    if (!picture || !pixels) return;
    pixel_band band = {pixels, (int)picture->width, (int)first_row, (int)(first_row + row_count)};
    mb_legend_fill(legend, picture, blend_into_band, &band);
}
