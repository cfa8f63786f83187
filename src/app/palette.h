/* The colours of generated scenes. */
#ifndef APP_PALETTE_H
#define APP_PALETTE_H

#include <metaballs/metaballs.h>

/* Ends in NULL. */
extern const char *const palette_names[];

/* The colour at `place`, from 0 to 1, along a palette. */
mb_color palette_color(int palette, double place);

#endif
