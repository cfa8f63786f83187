#include "io/svg_fills.h"

#include "core/error.h"
#include "core/numbers.h"
#include "core/styles.h"
#include "io/paint.h"
#include "io/patch_image.h"
#include "io/svg_text.h"
#include "io/text.h"

#include <stdlib.h>

typedef struct filler {
    mb_output *output;
    const mb_contours *contours;
    const mb_picture *picture;
    mb_paint *paint;
    mb_patch patch;
    int written_inks;
    bool has_patterns;
} filler;

static mb_style style_at(const filler *f, size_t contour) {
    return mb_style_of(f->picture, f->contours->contours[contour].group);
}

static void put_new_inks(filler *f) {
    for (; f->written_inks < f->paint->ink_count; f->written_inks++) {
        const float *ink = f->paint->inks[f->written_inks];
        const mb_color color = {(uint8_t)ink[0], (uint8_t)ink[1], (uint8_t)ink[2], UINT8_MAX};
        mb_svg_id(f->output, "<radialGradient id=\"c", (size_t)f->written_inks);
        mb_output_text(f->output, "\">");
        for (int i = 0; i < MB_DAB_STOPS; i++) {
            mb_svg_number(f->output, "<stop offset=\"", i / (MB_DAB_STOPS - 1.0));
            mb_svg_color(f->output, "\" stop-color=\"", color);
            if (i > 0) mb_svg_number(f->output, "\" stop-opacity=\"", mb_dab_profile[i]);
            mb_output_text(f->output, "\"/>");
        }
        mb_output_text(f->output, "</radialGradient>\n");
    }
}

/* One tile, with a margin so that the shape never shows the next. What follows is placed in the
 * patch's samples. */
static void open_pattern(const filler *f, size_t id) {
    const mb_picture *picture = f->picture;
    const double step = f->contours->color_grid.step;
    const double line = style_at(f, id) == MB_STYLE_OUTLINE ? picture->line_width : 0;
    const double margin = 2 * step + ceil(fmin(line / 2, MB_MAX(picture->width, picture->height)));
    const double width = step * f->patch.columns + 2 * margin;
    const double height = step * f->patch.rows + 2 * margin;
    mb_svg_id(f->output, "<pattern id=\"p", id);
    mb_svg_number(f->output, "\" patternUnits=\"userSpaceOnUse\" x=\"",
                  step * f->patch.left - margin);
    mb_svg_number(f->output, "\" y=\"", step * f->patch.top - margin);
    mb_svg_number(f->output, "\" width=\"", width);
    mb_svg_number(f->output, "\" height=\"", height);
    mb_svg_number(f->output, "\"><rect width=\"", width);
    mb_svg_number(f->output, "\" height=\"", height);
    mb_svg_color(f->output, "\" fill=\"", f->paint->base);
    mb_svg_number(f->output, "\"/><g transform=\"translate(", margin + 0.5);
    mb_svg_number(f->output, " ", margin + 0.5);
    mb_svg_number(f->output, ") scale(", step);
    mb_output_text(f->output, ")\">\n");
}

static void put_dabs(const filler *f) {
    for (const mb_dab *dab = f->paint->dabs; dab < f->paint->dabs + f->paint->dab_count; dab++) {
        mb_svg_number(f->output, "<circle cx=\"", dab->x);
        mb_svg_number(f->output, "\" cy=\"", dab->y);
        mb_svg_number(f->output, "\" r=\"", dab->radius);
        mb_svg_id(f->output, "\" fill=\"url(#c", (size_t)dab->ink);
        mb_output_text(f->output, ")");
        if (dab->opacity < 1) mb_svg_number(f->output, "\" fill-opacity=\"", dab->opacity);
        mb_output_text(f->output, "\"/>\n");
    }
}

static mb_status put_bitmap(const filler *f, mb_error *error) {
    mb_svg_number(f->output, "<image x=\"-1.5\" y=\"-1.5\" width=\"", f->patch.columns + 2);
    mb_svg_number(f->output, "\" height=\"", f->patch.rows + 2);
    mb_output_text(f->output, "\" xlink:href=\"");
    MB_TRY(mb_patch_write_image(f->output, &f->patch, f->paint->base, error));
    mb_output_text(f->output, "\"/>\n");
    return MB_OK;
}

static mb_status fill_shape(filler *f, size_t first, mb_color *fill, mb_error *error) {
    mb_patch_cut(&f->patch, f->contours, f->picture, mb_shape_at(f->contours, first));
    const mb_paint_kind kind = mb_paint_fit(f->paint, &f->patch);
    if (kind == MB_PAINT_PLAIN) *fill = f->paint->base;
    if (kind == MB_PAINT_PLAIN || kind == MB_PAINT_NOTHING) return MB_OK;

    *fill = (mb_color){0};
    if (!f->has_patterns)
        mb_output_text(f->output, "<defs xmlns:xlink=\"http://www.w3.org/1999/xlink\">\n");
    f->has_patterns = true;
    if (kind == MB_PAINT_DABS) put_new_inks(f);
    open_pattern(f, first);
    if (kind == MB_PAINT_DABS)
        put_dabs(f);
    else
        MB_TRY(put_bitmap(f, error));
    mb_output_text(f->output, "</g></pattern>\n");
    return MB_OK;
}

mb_color mb_svg_point_color(const mb_contours *contours, const mb_picture *picture,
                            const mb_contour *contour, size_t point) {
    const bool is_white =
        mb_style_of(picture, contour->group) == MB_STYLE_MASK || !contours->colors;
    mb_color color =
        is_white ? (mb_color){255, 255, 255, 255} : contours->colors[contour->first_point + point];
    color.alpha = UINT8_MAX;
    return color;
}

mb_status mb_svg_write_fills(mb_output *output, const mb_contours *contours,
                             const mb_picture *picture, mb_color *fills, mb_error *error) {
    /* A shape so small that the colour grid misses it keeps the colour of its first point. */
    for (size_t i = 0; i < contours->count; i++)
        fills[i] = mb_svg_point_color(contours, picture, &contours->contours[i], 0);
    if (!contours->colors || !contours->color_grid.colors) return MB_OK;

    const size_t samples = (size_t)contours->color_grid.columns * contours->color_grid.rows;
    filler f = {output, contours, picture, .paint = mb_paint_create(samples),
                .patch.colors = malloc(samples * sizeof(mb_color))};
    mb_status status = f.paint && f.patch.colors ? MB_OK : MB_FAIL_MEMORY(error);
    for (size_t i = 0; i < contours->count && status == MB_OK; i++)
        if (!contours->contours[i].hole && style_at(&f, i) != MB_STYLE_MASK)
            status = fill_shape(&f, i, &fills[i], error);
    if (f.has_patterns) mb_output_text(output, "</defs>\n");
    free(f.patch.colors);
    free(f.paint);
    return status;
}
