/* Sorts balls into islands, which lie too far apart to affect each other. */
#ifndef MB_GEOM_ISLANDS_H
#define MB_GEOM_ISLANDS_H

#include "core/list.h"
#include "geom/roster.h"

typedef struct mb_island {
    size_t first, count; /* of its balls */
    mb_box centres;
} mb_island;

/* Lists the islands, and replaces the roster's balls and numbers with arrays that have them island
 * by island, otherwise in their order. Balls within `gap` of each other share an island, and so do
 * all in `mainland`, which may be NULL. False when out of memory. */
bool mb_find_islands(mb_roster *roster, double gap, const mb_box *mainland, mb_list *islands);

#endif
