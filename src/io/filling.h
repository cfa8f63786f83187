/* The spacing of points that fill a volume or cover a surface: the side of the cube or the square
 * that each has to itself. */
#ifndef MB_IO_FILLING_H
#define MB_IO_FILLING_H

#include "io/thinning.h"

/* Turns the distance between neighbours into that side. It stays where the two agree, and where the
 * points fill nothing or have over three dimensions. Also tells whether they cover a surface in 3D,
 * and crowd on part of it. Errors: MB_ERROR_MEMORY. */
mb_status mb_correct_spacing(const mb_cloud *cloud, double *spacing, bool *is_scan,
                             mb_error *error);

#endif
