/* Imitates a patch's colours with one base colour and soft round dabs over it, which any SVG
 * renderer can draw. All mixing is in sRGB, as a renderer's is. */
#ifndef MB_IO_PAINT_H
#define MB_IO_PAINT_H

#include "io/patch.h"

enum { MB_DAB_STOPS = 6, MB_MOST_INKS = 256, MB_MOST_DABS = 5000 /* in a picture */ };

/* A dab's opacity at even steps from its centre to its rim. */
extern const float mb_dab_profile[MB_DAB_STOPS];

typedef struct mb_dab {
    int x, y, radius; /* in the patch's samples */
    int ink;
    float opacity; /* in whole hundredths */
} mb_dab;

typedef struct mb_paint {
    mb_color base;
    mb_dab dabs[MB_MOST_DABS]; /* from the bottom up */
    size_t dab_count, dabs_left;
    /* Each ink costs a gradient, so the shapes share them: this list only grows. */
    float inks[MB_MOST_INKS][3];
    int ink_count;
    float misses[][3]; /* scratch, for each of the patch's samples */
} mb_paint;

/* For patches of up to this many samples. NULL when out of memory; free it with free. */
mb_paint *mb_paint_create(size_t samples);

typedef enum mb_paint_kind {
    MB_PAINT_NOTHING, /* the patch shows no sample */
    MB_PAINT_PLAIN,   /* `base` alone will do */
    MB_PAINT_DABS,    /* `base` and the dabs */
    MB_PAINT_TOO_FINE /* the picture's dabs have run out; `base` is the mean */
} mb_paint_kind;

mb_paint_kind mb_paint_fit(mb_paint *paint, const mb_patch *patch);

#endif
