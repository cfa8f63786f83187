#include "io/svg_seams.h"

#include "core/styles.h"
#include "io/patch.h"
#include "io/svg_fills.h"
#include "io/svg_text.h"
#include "io/text.h"

#include <math.h>

/* In pixels: between a line's corners, and the most that one colour serves. */
static const double corner_spacing = 3, longest_line = 48;

typedef struct trapper {
    mb_output *output;
    const mb_contours *contours;
    const mb_picture *picture;
    const mb_contour *loop;
} trapper;

/* Points are counted from the loop's first, which also follows its last. */
static bool is_on_seam(const trapper *t, size_t point) {
    return point <= t->loop->point_count &&
           t->contours->seams[t->loop->first_point + point % t->loop->point_count];
}

static mb_point pixel_at(const trapper *t, size_t point) {
    return mb_to_pixels(t->picture,
                        t->contours->points[t->loop->first_point + point % t->loop->point_count]);
}

static void put_corner(const trapper *t, const char *before, mb_point corner) {
    mb_svg_number(t->output, before, corner.x);
    mb_svg_number(t->output, ",", corner.y);
}

/* Returns the line's last point. */
static size_t put_line(const trapper *t, size_t point) {
    mb_svg_color(t->output, "<polyline stroke=\"",
                 mb_svg_point_color(t->contours, t->picture, t->loop, point));
    mb_point last = pixel_at(t, point);
    put_corner(t, "\" points=\"", last);
    for (double length = 0; length < longest_line && is_on_seam(t, point + 1);) {
        const mb_point next = pixel_at(t, ++point);
        const double step = hypot(next.x - last.x, next.y - last.y);
        if (step < corner_spacing && is_on_seam(t, point + 1)) continue;
        put_corner(t, " ", last = next);
        length += step;
    }
    mb_output_text(t->output, "\"/>\n");
    return point;
}

static bool is_opaque(mb_style style) {
    return style != MB_STYLE_OUTLINE && style != MB_STYLE_SOFT && style != MB_STYLE_GLASS;
}

void mb_svg_write_seams(mb_output *output, const mb_contours *contours, const mb_picture *picture) {
    if (!contours->seams) return;
    bool is_open = false;
    for (size_t i = 0; i < contours->count; i++) {
        const trapper t = {output, contours, picture, &contours->contours[i]};
        if (!is_opaque(mb_style_of(picture, t.loop->group))) continue;
        for (size_t point = 0; point < t.loop->point_count;) {
            const bool starts = is_on_seam(&t, point) && is_on_seam(&t, point + 1);
            if (starts && !is_open)
                mb_output_text(output, "<g id=\"seams\" fill=\"none\" stroke-width=\"1.8\" "
                                       "stroke-linecap=\"round\">\n");
            is_open |= starts;
            point = starts ? put_line(&t, point) : point + 1;
        }
    }
    if (is_open) mb_output_text(output, "</g>\n");
}
