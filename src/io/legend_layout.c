#include "io/legend_layout.h"

#include "core/numbers.h"
#include "io/ticks.h"

/* In ems. */
static const double margin = 0.4, padding = 0.6, title_height = 1.8, row_height = 1.45;
static const double bar_width = 1.15, bar_height = 17, shortest_bar = 5, tip_height = 1;
static const double tick_length = 0.3, tick_spacing = 2.2, swatch_side = 1, gap = 0.4;
static const double half_digit_height = 0.36, widest_title_over_bar = 5.5;

/* The em is this share of the picture's height or width, and in pixels no less than is legible. */
static const double em_of_height = 1.0 / 32, em_of_width = 1.0 / 38, legible_em = 11, least_em = 4;
static const double widest_share = 0.4;

enum { MOST_COLUMNS = 3, PANEL_ALPHA = 235 };

typedef struct legend_layout {
    const mb_legend *legend;
    double em;
    legend_box panel;
    int width; /* from the panel's left to the picture's right */
    int line;  /* the width of outlines */
    bool turns_title;
    int bar_top, bar_height, rows_top; /* from the panel's top */
    mb_ticks ticks;
    int label_width, rows, column_width;
    mb_color paper, ink;
} legend_layout;

static int pixels(const legend_layout *layout, double ems) {
    return (int)lround(ems * layout->em);
}

static int text_width(const legend_layout *layout, const char *text) {
    return (int)ceil(mb_font_measure(layout->legend->font, text, layout->em));
}

/* ---- Measuring. Each part returns its width. ---- */

static int measure_entries(legend_layout *layout, int room) {
    const mb_legend *legend = layout->legend;
    if (legend->entry_count == 0) return 0;
    const int fitting = MB_MAX(room / pixels(layout, row_height), 1);
    const int columns = MB_MIN((legend->entry_count - 1) / fitting + 1, MOST_COLUMNS);
    layout->rows = (legend->entry_count - 1) / columns + 1;
    int widest = 0;
    for (int i = 0; i < legend->entry_count; i++)
        widest = MB_MAX(widest, text_width(layout, legend->entries[i].name));
    layout->column_width = widest + pixels(layout, swatch_side + 3 * gap);
    return columns * layout->column_width - pixels(layout, 2 * gap);
}

static int labels_left(const legend_layout *layout) {
    return pixels(layout, bar_width) + pixels(layout, tick_length) + pixels(layout, 0.3);
}

/* A turned title lengthens the bar to its own length. */
static int measure_bar(legend_layout *layout, int room) {
    const mb_legend *legend = layout->legend;
    const int title = layout->turns_title ? text_width(layout, legend->title) : 0;
    const int least = MB_MAX(pixels(layout, shortest_bar), title);
    layout->bar_height = MB_MAX(MB_MIN(pixels(layout, bar_height), room), least);
    mb_ticks_choose(legend->low, legend->high,
                    1 + (int)(layout->bar_height / (tick_spacing * layout->em)), &layout->ticks);
    for (int i = 0; i < layout->ticks.count; i++)
        layout->label_width =
            MB_MAX(layout->label_width, text_width(layout, layout->ticks.labels[i]));
    return labels_left(layout) + layout->label_width +
           (layout->turns_title ? pixels(layout, 1.5) : 0);
}

/* Returns whether it fits the picture. */
static bool measure(const mb_legend *legend, const mb_picture *picture, double em,
                    legend_layout *layout) {
    *layout = (legend_layout){legend, em, .line = MB_MAX((int)lround(em / 20), 1)};
    const int pad = pixels(layout, padding), outside = pixels(layout, margin);
    const int title = text_width(layout, legend->title), row = pixels(layout, row_height);
    const bool has_bar = legend->color_count > 0;
    layout->turns_title = has_bar && title > widest_title_over_bar * em;
    const int top = pad + (title > 0 && !layout->turns_title ? pixels(layout, title_height) : 0);
    const int above = pixels(layout, legend->over ? tip_height : half_digit_height);
    const int below = pixels(layout, (legend->under ? tip_height : half_digit_height) +
                                         (legend->entry_count ? gap : 0));
    const int room = (int)picture->height - 2 * outside - top - pad - (has_bar ? above + below : 0);
    int width = measure_entries(layout, has_bar ? room / 2 : room);
    const int beside_bar = has_bar ? measure_bar(layout, room - layout->rows * row) : 0;
    width = MB_MAX(MB_MAX(width, beside_bar), layout->turns_title ? 0 : title) + 2 * pad;
    layout->bar_top = top + above;
    layout->rows_top = has_bar ? layout->bar_top + layout->bar_height + below : top;
    const int height = layout->rows_top + layout->rows * row + pad;
    layout->width = width + outside;
    layout->panel = (legend_box){(int)picture->width - layout->width,
                                 ((int)picture->height - height) / 2, width, height};
    return layout->width <= widest_share * picture->width && layout->panel.top >= outside;
}

/* On a plain background the panel shows only where the shape runs under it. Black or white, of
 * whichever has more contrast, is legible on any. */
static void choose_colors(const mb_picture *picture, legend_layout *layout) {
    const mb_color white = {UINT8_MAX, UINT8_MAX, UINT8_MAX, UINT8_MAX};
    const bool plain =
        picture->backdrop == MB_BACKDROP_COLOR && picture->background.alpha == UINT8_MAX;
    const mb_color paper = plain ? picture->background : white;
    const double luminance = 0.2126 * mb_linear_from_srgb(paper.red / 255.0) +
                             0.7152 * mb_linear_from_srgb(paper.green / 255.0) +
                             0.0722 * mb_linear_from_srgb(paper.blue / 255.0);
    layout->ink = luminance > 0.18 ? (mb_color){.alpha = UINT8_MAX} : white;
    layout->paper = paper;
    layout->paper.alpha = PANEL_ALPHA;
}

/* Returns false where there is nothing to draw, or no room even for the smallest text. */
static bool lay_out(const mb_legend *legend, const mb_picture *picture, legend_layout *layout) {
    if (!legend || !picture || picture->style == MB_STYLE_MASK ||
        picture->style == MB_STYLE_FIELD || MB_MAX(picture->width, picture->height) > MB_MAX_SIDE)
        return false;
    double em =
        fmax(fmin(em_of_height * picture->height, em_of_width * picture->width), legible_em);
    while (!measure(legend, picture, em, layout)) {
        em *= 0.95;
        if (em < least_em) return false;
    }
    choose_colors(picture, layout);
    return true;
}

uint32_t mb_legend_width(const mb_legend *legend, const mb_picture *picture) {
    legend_layout layout;
    return lay_out(legend, picture, &layout) ? (uint32_t)layout.width : 0;
}

/* ---- Drawing ---- */

static void put_text(const legend_layout *layout, const legend_pen *pen, const char *text, int left,
                     double middle) {
    const double baseline = round(middle + half_digit_height * layout->em);
    pen->label(pen->user, &(mb_label){text, left, baseline, layout->em, .color = layout->ink});
}

static legend_box inset(legend_box box, int by) {
    return (legend_box){box.left + by, box.top + by, box.width - 2 * by, box.height - 2 * by};
}

/* The ends of most maps are nearly black or white, so every colour has an outline. */
static void put_tip(const legend_layout *layout, const legend_pen *pen, legend_box bar, bool up) {
    const mb_legend *legend = layout->legend;
    const int height = pixels(layout, tip_height), line = layout->line;
    const int base = up ? bar.top + line : bar.top + bar.height - line;
    const legend_box outer = {bar.left, up ? base - height : base, bar.width, height};
    const int lower = height - 2 * line;
    const legend_box inner = {bar.left + line, up ? base - lower : base, bar.width - 2 * line,
                              lower};
    pen->triangle(pen->user, outer, up, layout->ink);
    pen->triangle(pen->user, inner, up, legend->colors[up ? legend->color_count - 1 : 0]);
}

static void put_bar(const legend_layout *layout, const legend_pen *pen, int left) {
    const mb_legend *legend = layout->legend;
    const int line = layout->line;
    const legend_box bar = {left, layout->panel.top + layout->bar_top, pixels(layout, bar_width),
                            layout->bar_height};
    legend_box frame = bar;
    frame.top += legend->over ? line : 0;
    frame.height -= (legend->over + legend->under) * line;
    pen->box(pen->user, frame, 0, layout->ink);
    if (legend->over) put_tip(layout, pen, bar, true);
    if (legend->under) put_tip(layout, pen, bar, false);
    pen->bar(pen->user, inset(bar, line), legend->colors, legend->color_count);
    for (int i = 0; i < layout->ticks.count; i++) {
        const int top = bar.top + (int)lround((1 - layout->ticks.places[i]) * (bar.height - line));
        const legend_box tick = {left + bar.width, top, pixels(layout, tick_length), line};
        pen->box(pen->user, tick, 0, layout->ink);
        put_text(layout, pen, layout->ticks.labels[i], left + labels_left(layout),
                 top + line / 2.0);
    }
    if (!layout->turns_title) return;
    const int x = left + labels_left(layout) + layout->label_width + pixels(layout, 1.3);
    const int y = bar.top + (bar.height + text_width(layout, legend->title)) / 2;
    pen->label(pen->user, &(mb_label){legend->title, x, y, layout->em, true, layout->ink});
}

static void put_entry(const legend_layout *layout, const legend_pen *pen, int left, int index) {
    const legend_entry *entry = &layout->legend->entries[index];
    const int side = pixels(layout, swatch_side), row = pixels(layout, row_height);
    const legend_box swatch = {left + index / layout->rows * layout->column_width,
                               layout->panel.top + layout->rows_top + index % layout->rows * row +
                                   (row - side) / 2,
                               side, side};
    if (entry->color.alpha) {
        pen->box(pen->user, swatch, 0, layout->ink);
        pen->box(pen->user, inset(swatch, layout->line), 0, entry->color);
    }
    put_text(layout, pen, entry->name, swatch.left + pixels(layout, swatch_side + gap),
             swatch.top + side / 2.0);
}

void mb_legend_trace(const mb_legend *legend, const mb_picture *picture, const legend_pen *pen) {
    legend_layout layout;
    if (!lay_out(legend, picture, &layout)) return;
    const int left = layout.panel.left + pixels(&layout, padding);
    pen->box(pen->user, layout.panel, pixels(&layout, 0.3), layout.paper);
    if (*legend->title && !layout.turns_title)
        put_text(&layout, pen, legend->title, left, layout.panel.top + (padding + 0.5) * layout.em);
    if (legend->color_count > 0) put_bar(&layout, pen, left);
    for (int i = 0; layout.rows > 0 && i < legend->entry_count; i++)
        put_entry(&layout, pen, left, i);
}
