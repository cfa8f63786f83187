/* The colours of generated scenes. */
#ifndef MB_DOCUMENT_PALETTE_H
#define MB_DOCUMENT_PALETTE_H

#include <metaballs/metaballs.h>

/* Ends in NULL. */
extern const char *const mb_palette_names[];

/* The colour at `place`, from 0 to 1, along a palette. */
mb_color mb_palette_color(int palette, double place);

#endif
