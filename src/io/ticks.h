/* Round values along a range, and their labels. */
#ifndef MB_IO_TICKS_H
#define MB_IO_TICKS_H

#include <metaballs/files.h>

enum { MOST_TICKS = 12 };

typedef struct mb_ticks {
    int count;
    double places[MOST_TICKS]; /* from 0 at the low end to 1 */
    char labels[MOST_TICKS][MB_NUMBER_SIZE];
} mb_ticks;

/* Gives up to `wanted` of them, or more where that would leave fewer than two. A range without
 * width gets one, in its middle. */
void mb_ticks_choose(double low, double high, int wanted, mb_ticks *ticks);

#endif
