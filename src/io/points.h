#ifndef MB_IO_POINTS_H
#define MB_IO_POINTS_H

#include <metaballs/files.h>

/* Checks the shape of a caller's points, not their values. Errors: MB_ERROR_ARGUMENT. */
mb_status mb_points_check(const mb_points *points, mb_error *error);

void mb_attribute_free(mb_attribute *attribute);

#endif
