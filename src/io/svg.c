#include "core/error.h"
#include "core/numbers.h"
#include <metaballs/svg.h>
#include <stdlib.h>

/* Below this change of a colour channel across a shape, one colour will do. */
static const double least_gradient = 12;

/* MB_STYLE_SOFT is 0.6 opaque at the edge and nearly opaque a little further in. */
static const char soft_opacity[] = "0.9";

typedef struct writer {
    mb_output *output;
    const mb_contours *contours;
    const mb_picture *picture;
} writer;

/* An outline and its holes. */
typedef struct shape {
    const mb_contour *contours;
    size_t count;
} shape;

/* A colour that changes evenly from one point, in pixels, to another. */
typedef struct paint {
    bool is_gradient;
    mb_point ends[2];
    double colors[2][3];
} paint;

mb_status mb_svg_check(const mb_picture *picture, mb_error *error) {
    MB_REQUIRE(error, picture);
    if (picture->dims != 2)
        return MB_FAIL(error, MB_ERROR_UNSUPPORTED,
                       "an SVG holds 2D outlines: cut the scene with --slice x,y, or write a .png");
    if (picture->style == MB_STYLE_FIELD)
        return MB_FAIL(error, MB_ERROR_UNSUPPORTED,
                       "the field style is a heat map, which an SVG of outlines cannot hold: "
                       "choose another style, or write a .png");
    return MB_OK;
}

static mb_point to_pixels(const mb_picture *picture, mb_point point) {
    const mb_view *view = &picture->view;
    return (mb_point){(point.x - view->left) / (view->right - view->left) * picture->width,
                      (view->top - point.y) / (view->top - view->bottom) * picture->height};
}

/* ---- Text ---- */

/* To two decimals, by hand: a million of these are far quicker than shortest-digit printing. */
static void put_number(const writer *w, const char *before, double value) {
    char text[MB_NUMBER_SIZE];
    char *const end = text + sizeof text;
    char *start = end;
    const long long hundredths = llround(value * 100);
    long long rest = llabs(hundredths);
    for (int place = -2; place < 1 || rest > 0; place++, rest /= 10) {
        if (place == 0 && start < end) *--start = '.';
        if (place >= 0 || rest % 10 != 0 || start < end) *--start = (char)('0' + rest % 10);
    }
    if (hundredths < 0) *--start = '-';
    mb_output_text(w->output, before);
    mb_output_write(w->output, start, (size_t)(end - start));
}

static void put_point(const writer *w, const char *before, mb_point point) {
    point = to_pixels(w->picture, point);
    put_number(w, before, point.x);
    put_number(w, " ", point.y);
}

static void put_color(const writer *w, const char *before, const double color[3]) {
    char text[] = "#rrggbb";
    for (int i = 0; i < 3; i++) {
        const long channel = lround(MB_CLAMP(color[i], 0, 255));
        text[1 + 2 * i] = "0123456789abcdef"[channel / 16];
        text[2 + 2 * i] = "0123456789abcdef"[channel % 16];
    }
    mb_output_text(w->output, before);
    mb_output_text(w->output, text);
}

/* ---- Colour ---- */

enum { X, Y, RED, VARIABLES = RED + 3 };

/* The means of position and colour along a shape's edge, and how each varies with x and with y. */
typedef struct moments {
    double mean[VARIABLES], with[2][VARIABLES];
} moments;

static moments measure_edge(const writer *w, shape s) {
    moments m = {0};
    double total = 0;
    for (const mb_contour *c = s.contours; c < s.contours + s.count; c++) {
        const mb_point *points = w->contours->points + c->first_point;
        mb_point before = to_pixels(w->picture, points[c->point_count - 1]);
        for (size_t i = 0; i < c->point_count; i++) {
            const mb_point here = to_pixels(w->picture, points[i]);
            const mb_color color = w->contours->colors[c->first_point + i];
            const double values[] = {here.x, here.y, color.red, color.green, color.blue};
            const double length = hypot(here.x - before.x, here.y - before.y) + 1e-9;
            for (int v = 0; v < VARIABLES; v++) {
                m.mean[v] += length * values[v];
                m.with[X][v] += length * values[v] * here.x;
                m.with[Y][v] += length * values[v] * here.y;
            }
            total += length;
            before = here;
        }
    }
    for (int v = 0; v < VARIABLES; v++) m.mean[v] /= total;
    for (int v = 0; v < VARIABLES; v++)
        for (int axis = X; axis <= Y; axis++)
            m.with[axis][v] = m.with[axis][v] / total - m.mean[axis] * m.mean[v];
    return m;
}

/* Of a fan of directions, takes the one whose least-squares gradient explains the most. */
static paint choose_paint(const writer *w, shape s) {
    enum { DIRECTIONS = 16 };
    const double least_spread = 4; /* pixels; across less, nobody would see a gradient */
    const moments m = measure_edge(w, s);
    paint best = {.colors = {{m.mean[RED], m.mean[RED + 1], m.mean[RED + 2]}}};
    if (m.with[X][X] + m.with[Y][Y] < least_spread * least_spread) return best;

    double most = least_gradient * least_gradient / 4;
    for (int i = 0; i < DIRECTIONS; i++) {
        const double x = cos(MB_PI * i / DIRECTIONS), y = sin(MB_PI * i / DIRECTIONS);
        const double variance =
            x * x * m.with[X][X] + 2 * x * y * m.with[X][Y] + y * y * m.with[Y][Y];
        if (variance < 1) continue;
        const double half = sqrt(2 * variance); /* the radius, were the shape a circle */
        paint p = {.is_gradient = true,
                   .ends = {{m.mean[X] - half * x, m.mean[Y] - half * y},
                            {m.mean[X] + half * x, m.mean[Y] + half * y}}};
        double explained = 0;
        for (int v = RED; v < VARIABLES; v++) {
            const double change = half * (x * m.with[X][v] + y * m.with[Y][v]) / variance;
            p.colors[0][v - RED] = m.mean[v] - change;
            p.colors[1][v - RED] = m.mean[v] + change;
            explained += change * change;
        }
        if (explained <= most) continue;
        most = explained;
        best = p;
    }
    return best;
}

static void put_gradient(const writer *w, const paint *p, size_t id) {
    mb_output_text(w->output, "<linearGradient id=\"g");
    mb_output_integer(w->output, id);
    put_number(w, "\" gradientUnits=\"userSpaceOnUse\" x1=\"", p->ends[0].x);
    put_number(w, "\" y1=\"", p->ends[0].y);
    put_number(w, "\" x2=\"", p->ends[1].x);
    put_number(w, "\" y2=\"", p->ends[1].y);
    put_color(w, "\"><stop offset=\"0\" stop-color=\"", p->colors[0]);
    put_color(w, "\"/><stop offset=\"1\" stop-color=\"", p->colors[1]);
    mb_output_text(w->output, "\"/></linearGradient>\n");
}

/* ---- Elements ---- */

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

static void put_shape(const writer *w, shape s, size_t id) {
    const bool stroked = w->picture->style == MB_STYLE_OUTLINE;
    const char *opening = stroked ? "<path stroke=\"" : "<path fill=\"";
    const bool white = w->picture->style == MB_STYLE_MASK || !w->contours->colors;
    const paint p = white ? (paint){.colors = {{255, 255, 255}}} : choose_paint(w, s);
    if (p.is_gradient) {
        put_gradient(w, &p, id);
        mb_output_text(w->output, opening);
        mb_output_text(w->output, "url(#g");
        mb_output_integer(w->output, id);
        mb_output_text(w->output, ")");
    } else {
        put_color(w, opening, p.colors[0]);
    }
    mb_output_text(w->output, "\" d=\"");
    for (size_t i = 0; i < s.count; i++) put_contour(w, &s.contours[i]);
    mb_output_text(w->output, "\"/>\n");
}

static void put_size(const writer *w, const char *before) {
    mb_output_text(w->output, before);
    put_number(w, " width=\"", w->picture->width);
    put_number(w, "\" height=\"", w->picture->height);
}

static void put_background(const writer *w) {
    mb_color color = w->picture->background;
    if (color.alpha == 0) return;
    if (w->picture->style == MB_STYLE_MASK) color = (mb_color){0, 0, 0, UINT8_MAX};
    put_size(w, "<rect");
    put_color(w, "\" fill=\"", (double[]){color.red, color.green, color.blue});
    if (color.alpha < UINT8_MAX) put_number(w, "\" fill-opacity=\"", color.alpha / 255.0);
    mb_output_text(w->output, "\"/>\n");
}

/* The halo is a blurred copy under the shapes, about as wide as their curves are long. */
static void put_glow_filter(const writer *w) {
    const mb_contours *c = w->contours;
    double length = 0;
    for (const mb_contour *contour = c->contours; contour < c->contours + c->count; contour++) {
        const mb_curve *curves = c->curves + contour->first_curve;
        for (size_t i = 0; i < contour->curve_count; i++) {
            const mb_point a = to_pixels(w->picture, curves[i].start);
            const mb_point b = to_pixels(w->picture, curves[(i + 1) % contour->curve_count].start);
            length += hypot(b.x - a.x, b.y - a.y);
        }
    }
    put_size(w, "<filter id=\"glow\" filterUnits=\"userSpaceOnUse\" x=\"0\" y=\"0\"");
    put_number(w, "\"><feGaussianBlur stdDeviation=\"",
               0.35 * length / (double)MB_MAX(c->curve_count, 1));
    mb_output_text(w->output, "\"/><feMerge><feMergeNode/><feMergeNode in=\"SourceGraphic\"/>"
                              "</feMerge></filter>\n");
}

static void open_group(const writer *w) {
    const mb_picture *picture = w->picture;
    if (picture->style == MB_STYLE_GLOW) put_glow_filter(w);
    mb_output_text(w->output, "<g fill-rule=\"evenodd");
    if (picture->style == MB_STYLE_OUTLINE)
        put_number(w, "\" fill=\"none\" stroke-linejoin=\"round\" stroke-width=\"",
                   picture->line_width);
    if (picture->style == MB_STYLE_GLOW) mb_output_text(w->output, "\" filter=\"url(#glow)");
    if (picture->style == MB_STYLE_SOFT) {
        mb_output_text(w->output, "\" fill-opacity=\"");
        mb_output_text(w->output, soft_opacity);
    }
    if (!picture->antialias) mb_output_text(w->output, "\" shape-rendering=\"crispEdges");
    mb_output_text(w->output, "\">\n");
}

mb_status mb_write_svg(mb_output *output, const mb_contours *contours, const mb_picture *picture,
                       mb_error *error) {
    MB_REQUIRE(error, output);
    MB_REQUIRE(error, contours);
    MB_TRY(mb_svg_check(picture, error));
    const writer w = {output, contours, picture};
    put_size(&w, "<svg xmlns=\"http://www.w3.org/2000/svg\"");
    put_number(&w, "\" viewBox=\"0 0 ", picture->width);
    put_number(&w, " ", picture->height);
    mb_output_text(output, "\">\n");
    put_background(&w);
    open_group(&w);
    for (size_t first = 0, end = 1; first < contours->count; first = end++) {
        while (end < contours->count && contours->contours[end].hole) end++;
        put_shape(&w, (shape){contours->contours + first, end - first}, first);
    }
    mb_output_text(output, "</g>\n</svg>\n");
    return mb_output_check(output, error);
}
