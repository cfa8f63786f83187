/* Turns traced loops into the public contours: fewer points, curves, and holes after their shape.
 * Everything here is in pixels from the frame's top left corner, with y down. */
#ifndef MB_GEOM_OUTLINES_H
#define MB_GEOM_OUTLINES_H

#include "geom/loops.h"

/* Set `corner` and zero the rest. */
typedef struct mb_outlines {
    mb_point corner; /* the frame's bottom right */
    mb_list traced, points, curves;
    mb_list line, thinned, numbers; /* scratch */
} mb_outlines;

void mb_outlines_free(mb_outlines *outlines);

/* An mb_loop_sink whose `user` is an mb_outlines. */
mb_loop_sink mb_outlines_add;

/* Moves the result into `contours`, which gets no colours. */
mb_status mb_outlines_finish(mb_outlines *outlines, mb_loops *loops, mb_contours *contours,
                             mb_error *error);

/* Appends `more` to `all` as this group's, before either has colours. Free both afterwards. */
mb_status mb_contours_take(mb_contours *all, mb_contours *more, uint32_t group, mb_error *error);

#endif
