/* The spacing of points that fill a volume or cover a surface: the side of the cube or the square
 * that each has to itself. */
#ifndef MB_IO_FILLING_H
#define MB_IO_FILLING_H

#include "io/thinning.h"

/* Turns the distance between neighbours into that side. It stays where the two agree, and where the
 * points fill nothing or have over three dimensions. Only for a scan that crowds on part of its
 * surface, it sets `sparse_spacing` to that of the sparsest tenth. Errors: MB_ERROR_MEMORY. */
mb_status mb_correct_spacing(const mb_cloud *cloud, double *spacing, double *sparse_spacing,
                             mb_error *error);

#endif
