/* Where two smoothed paths share an edge, each covers part of a pixel, and the background would
 * show between them. So a thin line lies under each seam, as a printer's trap does. */
#ifndef MB_IO_SVG_SEAMS_H
#define MB_IO_SVG_SEAMS_H

#include <metaballs/svg.h>

void mb_svg_write_seams(mb_output *output, const mb_contours *contours, const mb_picture *picture);

#endif
