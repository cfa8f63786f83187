/* Joins directed segments into closed loops, and hands each loop over as soon as it closes, so that
 * only the open ones take memory. */
#ifndef MB_GEOM_LOOPS_H
#define MB_GEOM_LOOPS_H

#include "core/error.h"
#include "core/list.h"
#include <metaballs/contours.h>

#define MB_FAIL_CONTOUR_LIMIT(error)                                                               \
    MB_FAIL(error, MB_ERROR_LIMIT, "the contours pass the limit of %d points",                     \
            MB_MAX_CONTOUR_POINTS)

/* It may change the points. `region` is for mb_loops_shape, once every loop is closed. */
typedef mb_status mb_loop_sink(void *user, mb_point *points, size_t count, uint32_t region,
                               mb_error *error);

/* Set `sink` and `user`, and zero the rest. */
typedef struct mb_loops {
    mb_loop_sink *sink;
    void *user;
    mb_list nodes, regions, loop;
    uint32_t first_free, free_count;
} mb_loops;

void mb_loops_free(mb_loops *loops);

/* Makes room for `count` calls of mb_loops_add. */
mb_status mb_loops_reserve(mb_loops *loops, size_t count, mb_error *error);

/* Returns the node, which must be linked once from and once to. */
uint32_t mb_loops_add(mb_loops *loops, mb_point point);

mb_status mb_loops_link(mb_loops *loops, uint32_t from, uint32_t to, mb_error *error);

/* The region of a node that has one link. Linked nodes border the same shape. */
uint32_t mb_loops_region(const mb_loops *loops, uint32_t node);

/* Records that two regions belong to one shape, as an outline and its hole do. */
void mb_loops_unite(mb_loops *loops, uint32_t region, uint32_t other);

/* The same number for all regions of a shape. Shapes that began earlier have lower numbers. */
uint32_t mb_loops_shape(mb_loops *loops, uint32_t region);

#endif
