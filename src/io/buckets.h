/* Hashes cubic cells of side 2, for finding what lies within 1 of a point. */
#ifndef MB_IO_BUCKETS_H
#define MB_IO_BUCKETS_H

#include "core/numbers.h"

enum { MB_CORNERS = 8 };

/* One of 2^bits. A point's eight cells get eight different buckets, so it meets nothing twice. */
static inline size_t mb_bucket_of(const double point[3], int bits) {
    uint64_t hash = 0, parities = 0;
    for (int axis = 0; axis < 3; axis++) {
        const uint64_t cell = (uint64_t)(int64_t)floor(MB_CLAMP(point[axis] / 2, -1e15, 1e15));
        hash = (hash + cell) * 0x9e3779b97f4a7c15U;
        parities = parities << 1 | (cell & 1);
    }
    return (size_t)((hash >> (64 - bits) & ~(uint64_t)7) | parities);
}

/* Of one of the cells that come within 1 of the point. */
static inline size_t mb_bucket_near(const double point[3], size_t corner, int bits) {
    double shifted[3];
    for (int axis = 0; axis < 3; axis++)
        shifted[axis] = point[axis] + (corner >> axis & 1 ? 1 : -1);
    return mb_bucket_of(shifted, bits);
}

#endif
