#include "document/spread.h"

#include "core/numbers.h"

#include <stdlib.h>

/* Only a share of the values at each end can be wild. The margins are shares of the others' range:
 * an end stays unless it passes the first, and then comes back to within the second. So an even
 * spread keeps its true ends. */
static const double wild_share = 0.02, wild_margin = 0.3, tame_margin = 0.1;
enum { FEWEST_WITH_A_WILD_ONE = 20 };

/* Reservoir sampling (Vitter, 1985), with Knuth's linear congruential generator. */
void mb_spread_add(value_spread *spread, double value) {
    if (spread->count == 0 || value < spread->least) spread->least = value;
    if (spread->count == 0 || value > spread->greatest) spread->greatest = value;
    spread->random = spread->random * 6364136223846793005U + 1442695040888963407U;
    double place = (double)spread->count++;
    if (place >= SPREAD_SAMPLES) place = (place + 1) * (double)(spread->random >> 11) * 0x1p-53;
    if (place < SPREAD_SAMPLES) spread->samples[(size_t)place] = value;
}

static int compare_values(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

void mb_spread_find_range(value_spread *spread, double *low, double *high) {
    *low = spread->least;
    *high = spread->greatest;
    const size_t count = (size_t)MB_MIN(spread->count, SPREAD_SAMPLES);
    if (count < FEWEST_WITH_A_WILD_ONE) return;
    qsort(spread->samples, count, sizeof(double), compare_values);
    const double *first = spread->samples, *last = first + count - 1;
    const size_t wild = (size_t)ceil(wild_share * (double)count);
    const double lowest = first[wild], highest = *(last - wild), span = highest - lowest;
    if (span == 0) return; /* the few are all that there is to see */
    while (*first < lowest - tame_margin * span) first++;
    while (*last > highest + tame_margin * span) last--;
    if (*low < lowest - wild_margin * span) *low = *first;
    if (*high > highest + wild_margin * span) *high = *last;
}
