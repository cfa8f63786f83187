/* What fills an SVG's shapes: a colour each or, where that varies, a pattern. */
#ifndef MB_IO_SVG_FILLS_H
#define MB_IO_SVG_FILLS_H

#include <metaballs/svg.h>

/* At one of a contour's points, counted from its first. */
mb_color mb_svg_point_color(const mb_contours *contours, const mb_picture *picture,
                            const mb_contour *contour, size_t point);

/* Writes the patterns, and sets the entry of `fills` for each contour that is not a hole: to its
 * shape's colour, or to alpha 0 for the pattern whose id is "p" and the contour's index. */
mb_status mb_svg_write_fills(mb_output *output, const mb_contours *contours,
                             const mb_picture *picture, mb_color *fills, mb_error *error);

#endif
