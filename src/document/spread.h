/* The range of any number of values without the few wildest, in bounded memory. */
#ifndef MB_DOCUMENT_SPREAD_H
#define MB_DOCUMENT_SPREAD_H

#include <metaballs/metaballs.h>

enum { SPREAD_SAMPLES = 1 << 14 };

/* It starts zeroed. The same values in the same order give the same range. */
typedef struct value_spread {
    uint64_t count, random;
    double least, greatest;
    double samples[SPREAD_SAMPLES];
} value_spread;

void mb_spread_add(value_spread *spread, double value);

/* Both ends are among the values, or 0 if there are none. */
void mb_spread_find_range(value_spread *spread, double *low, double *high);

#endif
