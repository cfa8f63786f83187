/* Contours as SVG: a path for each outline and its holes. */
#include "core/error.h"
#include "core/numbers.h"
#include "core/styles.h"
#include "io/legend_layout.h"
#include "io/patch.h"
#include "io/svg_fills.h"
#include "io/svg_seams.h"
#include "io/svg_text.h"
#include "io/text.h"

#include <metaballs/svg.h>
#include <stdlib.h>

/* MB_STYLE_SOFT is 0.6 opaque at the edge, and more further in. */
static const double soft_opacity = 0.8;

/* An SVG cannot bend what lies behind, so glass is a tint with a bright rim. */
static const char glass_paint[] =
    "\" fill-opacity=\"0.35\" stroke=\"#ffffff\" stroke-opacity=\"0.6";

typedef struct writer {
    mb_output *output;
    const mb_contours *contours;
    const mb_picture *picture;
} writer;

mb_status mb_svg_check(const mb_picture *picture, mb_error *error) {
    MB_REQUIRE(error, picture);
    if (picture->dims != 2)
        return MB_FAIL(error, MB_ERROR_UNSUPPORTED,
                       "an SVG holds 2D outlines: cut the scene with --slice x,y, or write a .png");
    if (mb_has_style(picture, MB_STYLE_FIELD))
        return MB_FAIL(error, MB_ERROR_UNSUPPORTED,
                       "the field style is a heat map, which an SVG of outlines cannot hold: "
                       "choose another style, or write a .png");
    if ((picture->backdrop == MB_BACKDROP_IMAGE || picture->backdrop == MB_BACKDROP_TARGET) &&
        picture->style != MB_STYLE_MASK)
        return MB_FAIL(error, MB_ERROR_UNSUPPORTED,
                       "an SVG takes no picture as its background: give one or two colours, or "
                       "write a .png");
    return MB_OK;
}

static void put_point(const writer *w, const char *before, mb_point point) {
    point = mb_to_pixels(w->picture, point);
    mb_svg_number(w->output, before, point.x);
    mb_svg_number(w->output, " ", point.y);
}

static void put_contour(const writer *w, const mb_contour *contour) {
    const mb_curve *curves = w->contours->curves + contour->first_curve;
    put_point(w, "M", curves[0].start);
    for (size_t i = 0; i < contour->curve_count; i++) {
        put_point(w, "C", curves[i].controls[0]);
        put_point(w, " ", curves[i].controls[1]);
        put_point(w, " ", curves[(i + 1) % contour->curve_count].start);
    }
    mb_output_text(w->output, "Z");
}

static void put_shape(const writer *w, size_t first, mb_color fill) {
    const mb_region s = mb_shape_at(w->contours, first);
    const bool stroked = mb_style_of(w->picture, s.contours->group) == MB_STYLE_OUTLINE;
    mb_output_text(w->output, stroked ? "<path stroke=\"" : "<path fill=\"");
    if (fill.alpha) {
        mb_svg_color(w->output, "", fill);
    } else {
        mb_svg_id(w->output, "url(#p", first);
        mb_output_text(w->output, ")");
    }
    mb_output_text(w->output, "\" d=\"");
    for (size_t i = 0; i < s.count; i++) put_contour(w, &s.contours[i]);
    mb_output_text(w->output, "\"/>\n");
}

static void put_size(const writer *w, const char *before) {
    mb_output_text(w->output, before);
    mb_svg_number(w->output, " width=\"", w->picture->width);
    mb_svg_number(w->output, "\" height=\"", w->picture->height);
}

static void put_stop(const writer *w, double offset, mb_color color) {
    mb_svg_number(w->output, "<stop offset=\"", offset);
    mb_svg_color(w->output, "\" stop-color=\"", color);
    if (color.alpha < UINT8_MAX)
        mb_svg_number(w->output, "\" stop-opacity=\"", color.alpha / 255.0);
    mb_output_text(w->output, "\"/>");
}

static void put_gradient(const writer *w) {
    mb_output_text(w->output, "<linearGradient id=\"backdrop\" x2=\"0\" y2=\"1\">");
    put_stop(w, 0, w->picture->background);
    put_stop(w, 1, w->picture->background_bottom);
    put_size(w, "</linearGradient>\n<rect");
    mb_output_text(w->output, "\" fill=\"url(#backdrop)\"/>\n");
}

static void put_background(const writer *w) {
    mb_color color = w->picture->background;
    if (color.alpha == 0) return;
    if (w->picture->style == MB_STYLE_MASK) color = (mb_color){0, 0, 0, UINT8_MAX};
    put_size(w, "<rect");
    mb_svg_color(w->output, "\" fill=\"", color);
    if (color.alpha < UINT8_MAX)
        mb_svg_number(w->output, "\" fill-opacity=\"", color.alpha / 255.0);
    mb_output_text(w->output, "\"/>\n");
}

/* The shapes over a blurred copy, less the white of their cores. The curves' mean length stands in
 * for the balls' size. */
static void put_glow_filter(const writer *w) {
    const mb_contours *c = w->contours;
    double length = 0;
    for (const mb_contour *contour = c->contours; contour < c->contours + c->count; contour++) {
        const mb_curve *curves = c->curves + contour->first_curve;
        for (size_t i = 0; i < contour->curve_count; i++) {
            const mb_point a = mb_to_pixels(w->picture, curves[i].start);
            const mb_point b =
                mb_to_pixels(w->picture, curves[(i + 1) % contour->curve_count].start);
            length += hypot(b.x - a.x, b.y - a.y);
        }
    }
    put_size(w, "<filter id=\"glow\" filterUnits=\"userSpaceOnUse\" x=\"0\" y=\"0\" "
                "color-interpolation-filters=\"sRGB\"");
    mb_svg_number(w->output, "\"><feGaussianBlur stdDeviation=\"",
                  0.45 * length / (double)MB_MAX(c->curve_count, 1));
    mb_output_text(w->output, "\"/><feColorMatrix values=\"2 0 0 0 -1 0 2 0 0 -1 0 0 2 0 -1 0 0 0 "
                              "1.8 0\" result=\"halo\"/>"
                              "<feComposite in=\"SourceGraphic\" in2=\"halo\"/></filter>\n");
}

static void open_group(const writer *w, uint32_t group) {
    const mb_picture own = mb_picture_of_group(*w->picture, group), *picture = &own;
    const char *name = w->contours->group_names ? w->contours->group_names[group] : NULL;
    mb_output_text(w->output, "<g ");
    if (name && *name) {
        mb_svg_id(w->output, "id=\"group", group);
        mb_svg_words(w->output, "\" data-name=\"", name);
        mb_output_text(w->output, "\" ");
    }
    mb_output_text(w->output, "fill-rule=\"evenodd");
    if (picture->style == MB_STYLE_GLASS) mb_output_text(w->output, glass_paint);
    if (picture->style == MB_STYLE_OUTLINE)
        mb_svg_number(w->output, "\" fill=\"none\" stroke-linejoin=\"round\" stroke-width=\"",
                      picture->line_width);
    if (picture->style == MB_STYLE_GLOW) mb_output_text(w->output, "\" filter=\"url(#glow)");
    if (picture->style == MB_STYLE_SOFT)
        mb_svg_number(w->output, "\" fill-opacity=\"", soft_opacity);
    if (!picture->antialias) mb_output_text(w->output, "\" shape-rendering=\"crispEdges");
    mb_output_text(w->output, "\">\n");
}

static void put_drawing(const writer *w, const mb_color *fills) {
    const mb_picture *picture = w->picture;
    if (picture->backdrop == MB_BACKDROP_GRADIENT && picture->style != MB_STYLE_MASK)
        put_gradient(w);
    else
        put_background(w);
    if (mb_has_style(picture, MB_STYLE_GLOW)) put_glow_filter(w);
    mb_svg_write_seams(w->output, w->contours, picture);
    const mb_contour *loops = w->contours->contours;
    open_group(w, w->contours->count ? loops[0].group : 0);
    for (size_t i = 0; i < w->contours->count; i++) {
        if (i > 0 && loops[i].group != loops[i - 1].group) {
            mb_output_text(w->output, "</g>\n");
            open_group(w, loops[i].group);
        }
        if (!loops[i].hole) put_shape(w, i, fills[i]);
    }
    mb_output_text(w->output, "</g>\n");
}

mb_status mb_write_svg_with_legend(mb_output *output, const mb_contours *contours,
                                   const mb_picture *picture, const mb_legend *legend,
                                   mb_error *error) {
    MB_REQUIRE(error, output);
    MB_REQUIRE(error, contours);
    MB_TRY(mb_svg_check(picture, error));
    mb_color *fills = malloc((contours->count + 1) * sizeof *fills);
    if (!fills) return MB_FAIL_MEMORY(error);
    const writer w = {output, contours, picture};
    put_size(&w, "<svg xmlns=\"http://www.w3.org/2000/svg\"");
    mb_svg_number(output, "\" viewBox=\"0 0 ", picture->width);
    mb_svg_number(output, " ", picture->height);
    mb_output_text(output, "\">\n");
    const mb_status status = mb_svg_write_fills(output, contours, picture, fills, error);
    if (status == MB_OK) put_drawing(&w, fills);
    free(fills);
    MB_TRY(status);
    mb_legend_write_svg(legend, picture, output);
    mb_output_text(output, "</svg>\n");
    return mb_output_check(output, error);
}

mb_status mb_write_svg(mb_output *output, const mb_contours *contours, const mb_picture *picture,
                       mb_error *error) {
    return mb_write_svg_with_legend(output, contours, picture, NULL, error);
}
