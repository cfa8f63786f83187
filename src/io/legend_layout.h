/* Where a legend's parts go. It is drawn through a pen, as pixels or as SVG. */
#ifndef MB_IO_LEGEND_LAYOUT_H
#define MB_IO_LEGEND_LAYOUT_H

#include "io/font.h"

enum { LEGEND_TEXT_SIZE = 2 * MB_NAME_SIZE };

typedef struct legend_entry {
    char name[LEGEND_TEXT_SIZE];
    mb_color color; /* alpha 0 for the count of those left out */
} legend_entry;

/* Its text is printable UTF-8. */
struct mb_legend {
    mb_font *font;
    char title[LEGEND_TEXT_SIZE];
    mb_color colors[MB_MAX_BAR_COLORS];
    int color_count;
    double low, high;
    bool under, over;
    legend_entry entries[MB_MAX_SHOWN_SWATCHES + 1];
    int entry_count;
};

/* In whole pixels, with y down. */
typedef struct legend_box {
    int left, top, width, height;
} legend_box;

typedef struct legend_pen {
    void (*box)(void *user, legend_box box, int corner_radius, mb_color color);
    /* Its base is one side of the box, and its apex in the middle of the top or the bottom. */
    void (*triangle)(void *user, legend_box box, bool points_up, mb_color color);
    /* The first colour is at the bottom. */
    void (*bar)(void *user, legend_box box, const mb_color *colors, int count);
    void (*label)(void *user, const mb_label *label);
    void *user;
} legend_pen;

void mb_legend_trace(const mb_legend *legend, const mb_picture *picture, const legend_pen *pen);

/* Writes one group of SVG elements. */
void mb_legend_write_svg(const mb_legend *legend, const mb_picture *picture, mb_output *output);

#endif
