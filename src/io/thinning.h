/* Takes out of a copy of some points those that say nothing about their spacing. The others keep
 * their order, so the spacing is exactly that of a file without them. */
#ifndef MB_IO_THINNING_H
#define MB_IO_THINNING_H

#include <metaballs/files.h>

typedef struct mb_cloud {
    const double *positions;
    size_t count, dims;
    double *copy; /* what `positions` points to once a point is gone; the owner frees it */
} mb_cloud;

mb_status mb_remove_strays(mb_cloud *cloud, mb_error *error);

/* Of points within `tolerance` of each other on every axis, keeps the first. */
mb_status mb_remove_repeats(mb_cloud *cloud, double tolerance, mb_error *error);

#endif
