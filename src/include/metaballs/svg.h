/* Writes contours as SVG. Part of libmetaballs_files, under the rules of files.h. */
#ifndef METABALLS_SVG_H
#define METABALLS_SVG_H

#include <metaballs/contours.h>
#include <metaballs/legend.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Tells before any work whether the picture can be an SVG.
 * Errors: MB_ERROR_UNSUPPORTED in 3D, for MB_STYLE_FIELD and for MB_BACKDROP_IMAGE. */
MB_API mb_status mb_svg_check(const mb_picture *picture, mb_error *error);

/* Writes what mb_scene_contours gave for this picture: a path a shape, in the picture's size, style
 * and background, and a `g` element a group. It does not commit the output. Errors: as
 * mb_svg_check. */
MB_API mb_status mb_write_svg(mb_output *output, const mb_contours *contours,
                              const mb_picture *picture, mb_error *error);

/* The same under a legend, whose text stays text. */
MB_API mb_status mb_write_svg_with_legend(mb_output *output, const mb_contours *contours,
                                          const mb_picture *picture, const mb_legend *legend,
                                          mb_error *error);

#ifdef __cplusplus
}
#endif

#endif
