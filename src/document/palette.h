/* The colours of generated scenes, groups and categories. */
#ifndef MB_DOCUMENT_PALETTE_H
#define MB_DOCUMENT_PALETTE_H

#include "document/settings.h"

/* Ends in NULL. */
extern const char *const mb_palette_names[];

/* The colour at `place`, from 0 to 1, along evenly spaced stops or along a palette. */
mb_color mb_color_along(const mb_color *stops, size_t count, double place);
mb_color mb_palette_color(const color_scheme *palette, double place);

/* Sixteen that are easy to tell apart; then the same darker, then lighter, and then over again. */
mb_color mb_distinct_color(size_t index);

#endif
