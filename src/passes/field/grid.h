/* The balls sorted into hashed rows, for sums over the balls near a box.
 * shaders/field/grid_walk.glsl is the other side. */
#ifndef MB_PASSES_FIELD_GRID_H
#define MB_PASSES_FIELD_GRID_H

#include "field/grid.h"
#include "layout.h"
#include "passes/field/balls.h"
#include "passes/field/sort.h"

typedef struct mb_grid {
    GridInfo layout;
    uint32_t key_room;
    bool varied, has_extras;
    bool mixed; /* it holds several groups */
    mb_buffer info, starts, places, extras;
    const mb_buffer *order; /* the sort's pairs, until its next use */
    const mb_buffer *spare; /* its other buffer, of 8 bytes a ball */
} mb_grid;

/* What grid.glsl takes of a grid, and what grid_walk.glsl does. */
#define MB_GRID_INPUTS(grid) .VARIED = (grid)->varied, .grid_block = &(grid)->info
#define MB_GRID_WALK_INPUTS(grid)                                                                  \
    MB_GRID_INPUTS(grid), .MIXED = (grid)->mixed, .cell_starts = &(grid)->starts,                  \
                          .places = &(grid)->places, .extras = &(grid)->extras

/* The lowest level for a ball that reaches so many cells. */
int mb_grid_level(double support, double margin);

typedef struct mb_grid_place {
    double cell, margin;
    double shift[3];    /* where the balls' origin lies, in cells */
    bool is_for_frames; /* then it has one level, and its memory follows from the capacity alone */
    bool lifts_carvers; /* above the level of most balls, where few weights are negative */
} mb_grid_place;

void mb_grid_lay_out(mb_grid *grid, const mb_balls *balls, const mb_grid_place *place);

/* Sorts the balls into the grid, as it is laid out. */
void mb_grid_record(mb_batch *batch, mb_grid *grid, const mb_balls *balls, mb_sort *sort);

void mb_grid_release(mb_gpu *gpu, mb_grid *grid);

#endif
