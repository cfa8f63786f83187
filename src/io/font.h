/* One line of text as rectangles, in the system's sans-serif font or else the built-in one. */
#ifndef MB_IO_FONT_H
#define MB_IO_FONT_H

#include <metaballs/legend.h>

/* NULL stands for the built-in font. */
typedef struct mb_font mb_font;

typedef struct mb_label {
    const char *text;
    double x, y; /* where its baseline starts */
    double size; /* of the em, in pixels */
    bool turned; /* it reads upwards */
    mb_color color;
} mb_label;

/* Gives NULL where the system has none. */
mb_status mb_font_open(mb_font **font, mb_error *error);
void mb_font_close(mb_font *font);

/* As CSS names it. */
const char *mb_font_family(const mb_font *font);

double mb_font_measure(const mb_font *font, const char *text, double size);

void mb_font_draw(mb_font *font, const mb_label *label, mb_fill *fill, void *user);

#endif
