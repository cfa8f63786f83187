/* The part of a colour grid that one shape shows. */
#ifndef MB_IO_PATCH_H
#define MB_IO_PATCH_H

#include <metaballs/contours.h>

/* An outline and its holes. */
typedef struct mb_region {
    const mb_contour *contours;
    size_t count;
} mb_region;

/* A rectangle of a colour grid's samples. */
typedef struct mb_patch {
    int left, top, columns, rows;
    mb_color *colors; /* row by row; alpha 0 where the shape does not show */
} mb_patch;

/* The shape whose outline is contour `first`. */
mb_region mb_shape_at(const mb_contours *contours, size_t first);

/* From the scene's coordinates, to pixels from the top left corner. */
mb_point mb_to_pixels(const mb_picture *picture, mb_point point);

/* Fills `patch`, whose `colors` must have room for the whole grid. It takes what lies inside the
 * shape and just beside its edge or, for MB_STYLE_OUTLINE, under its line. */
void mb_patch_cut(mb_patch *patch, const mb_contours *contours, const mb_picture *picture,
                  mb_region shape);

#endif
