/* The weights of MB_LIKE_SPLASHSURF: each ball's own, divided by the density of balls around it.
 * They are written to a copy of the balls' looks, where every other pass finds them. */
#ifndef MB_PASSES_FIELD_DENSITY_H
#define MB_PASSES_FIELD_DENSITY_H

#include "gpu/rounds.h"
#include "passes/field/grid.h"

typedef struct mb_density_pass {
    mb_grid grid;
    mb_rounds rounds;
} mb_density_pass;

void mb_density_record(mb_batch *batch, mb_density_pass *pass, const mb_balls *balls,
                       mb_sort *sort);

/* Whether a grid that holds every ball is fine enough to stand in for the pass's own. */
bool mb_density_can_use(const mb_grid *grid);

/* As mb_density_record, on such a grid, just after mb_grid_record. */
void mb_density_record_on(mb_batch *batch, mb_density_pass *pass, const mb_balls *balls,
                          const mb_grid *grid);

void mb_density_pass_release(mb_gpu *gpu, mb_density_pass *pass);

#endif
