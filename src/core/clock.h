#ifndef MB_CORE_CLOCK_H
#define MB_CORE_CLOCK_H

#include "system/system.h"

static inline double mb_milliseconds_since(struct timespec start) {
    const struct timespec now = mb_now();
    return (double)(now.tv_sec - start.tv_sec) * 1e3 + (double)(now.tv_nsec - start.tv_nsec) * 1e-6;
}

#endif
