#ifndef MB_CORE_CLOCK_H
#define MB_CORE_CLOCK_H

#include <time.h>

static inline struct timespec mb_now(void) {
    struct timespec now;
#ifdef TIME_UTC
    (void)timespec_get(&now, TIME_UTC);
#else /* MinGW's C library lacks it, and there clock() gives wall time. */
    const clock_t ticks = clock();
    now = (struct timespec){ticks / CLOCKS_PER_SEC,
                            ticks % CLOCKS_PER_SEC * (1000000000 / CLOCKS_PER_SEC)};
#endif
    return now;
}

static inline double mb_milliseconds_since(struct timespec start) {
    const struct timespec now = mb_now();
    return (double)(now.tv_sec - start.tv_sec) * 1e3 + (double)(now.tv_nsec - start.tv_nsec) * 1e-6;
}

#endif
