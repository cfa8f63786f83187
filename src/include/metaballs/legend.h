/* Draws a colour bar or swatches at the right of a picture. Part of libmetaballs_files, under the
 * rules of files.h.
 *
 * The picture's size gives the legend's, and its background the colours of text and panel. A legend
 * that is NULL draws nothing and has no width; so has any in the styles without colours, mask and
 * field. */
#ifndef METABALLS_LEGEND_H
#define METABALLS_LEGEND_H

#include <metaballs/files.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct mb_legend mb_legend;

typedef struct mb_swatch {
    const char *name;
    mb_color color;
} mb_swatch;

enum { MB_MAX_BAR_COLORS = 256, MB_MAX_SHOWN_SWATCHES = 48 };

/* Text is UTF-8. Nothing need outlast mb_legend_create. */
typedef struct mb_legend_desc {
    const char *title; /* may be NULL */
    /* The bar's colours, evenly spaced from `low` to `high`; none for no bar. */
    const mb_color *colors;
    size_t color_count;
    double low, high;
    bool under, over; /* that end is pointed, to say that values go on past it */
    /* Those past MB_MAX_SHOWN_SWATCHES are only counted. */
    const mb_swatch *swatches;
    size_t swatch_count;
    bool built_in_font; /* which is otherwise used only where the system has none */
    uint64_t reserved[8];
} mb_legend_desc;

/* Errors: MB_ERROR_ARGUMENT for a range that falls or is not finite, or past MB_MAX_BAR_COLORS. */
MB_API mb_status mb_legend_create(const mb_legend_desc *desc, mb_legend **legend, mb_error *error);
MB_API void mb_legend_destroy(mb_legend *legend);

/* The columns of pixels that it takes with its margin: at most two fifths of the picture's. */
MB_API uint32_t mb_legend_width(const mb_legend *legend, const mb_picture *picture);

/* Draws over what mb_render_rows gave for these rows. */
MB_API void mb_legend_draw(mb_legend *legend, const mb_picture *picture, uint32_t first_row,
                           uint32_t row_count, mb_color *pixels);

/* A rectangle of whole pixels, with y down, to be blended over the earlier ones by its alpha. */
typedef void mb_fill(void *user, int left, int top, int width, int height, mb_color color);

/* The same drawing, for a host that has the picture on a device. */
MB_API void mb_legend_fill(mb_legend *legend, const mb_picture *picture, mb_fill *fill, void *user);

enum { MB_STROKED_LINE_HEIGHT = 12 };

/* Draws one line in the built-in font, from 0, 0 on, and returns its width. `fill` may be NULL.
 * Letters outside ASCII show as "?". */
MB_API int mb_stroke_text(const char *text, mb_color color, mb_fill *fill, void *user);

#ifdef __cplusplus
}
#endif

#endif
