/* Finds the clumps that a grid could miss: small balls that touch each other, and nothing large. */
#ifndef MB_GEOM_CLUMPS_H
#define MB_GEOM_CLUMPS_H

#include "geom/sources.h"

/* A sphere of more than sqrt(3) / 2 cells in radius always holds a grid point. */
#define MB_SMALL_CELLS 0.9

/* Whether a positive ball could lie between the points of a grid. One that is too faint to show
 * alone counts as a quarter of its support, at which a crowd of them shows. */
bool mb_is_small(Kernel kernel, double threshold, const mb_source *source, double cell);

typedef struct mb_clump {
    mb_box centres;
    double radius; /* at which its largest ball shows */
    size_t count;
    uint32_t source; /* that ball */
} mb_clump;

/* In place of a clump's index: the source is negative; or it is large, or part of something large.
 */
#define MB_NO_CLUMP UINT32_MAX
#define MB_LARGE_BODY (UINT32_MAX - 1)

/* Lists the clumps, and sets `owners` to each source's. False when out of memory. */
bool mb_find_clumps(mb_source_tree *tree, double cell, mb_list *clumps, uint32_t *owners);

#endif
