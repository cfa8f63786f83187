/* The triangles of marching cubes (Lorensen and Cline, 1987), derived from the cube's faces. */
#ifndef MB_GEOM_CUBE_TABLE_H
#define MB_GEOM_CUBE_TABLE_H

#include "mesh/types.h"

/* A row for each set of inside corners, where corner x + 2 y + 4 z has that bit. */
typedef struct mb_cube_table {
    uint32_t rows[256][CUBE_ROW];
} mb_cube_table;

void mb_cube_table_fill(mb_cube_table *table);

#endif
