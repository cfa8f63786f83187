/* The surface crosses each face in segments that depend on that face's corners alone, so two cubes
 * always agree. The segments join into loops, and each loop becomes a fan. */
#include "geom/cube_table.h"

#include <stdbool.h>

enum { EDGES = 12, NO_EDGE = -1 };

static int edge_between(int corner, int other) {
    const int axis = (corner ^ other) >> 1;
    return axis * 4 + (corner >> (axis + 1) % 3 & 1) + 2 * (corner >> (axis + 2) % 3 & 1);
}

/* Bit 2 * axis + side for each of the two faces that hold the edge. */
static int faces_of(int edge) {
    const int axis = edge / 4;
    return 1 << ((axis + 1) % 3 * 2 + (edge & 1)) | 1 << ((axis + 2) % 3 * 2 + (edge >> 1 & 1));
}

/* Goes round the face anticlockwise, and cuts off each run of inside corners. */
static void link_face(int inside, int axis, int side, int *next) {
    const int u = 1 << (axis + 2 - side) % 3, v = 1 << (axis + 1 + side) % 3;
    const int base = side << axis;
    const int ring[4] = {base, base + u, base + u + v, base + v};
    for (int before = 0; before < 4; before++) {
        const int first = (before + 1) % 4;
        if (inside >> ring[before] & 1 || !(inside >> ring[first] & 1)) continue;
        int last = first;
        while (inside >> ring[(last + 1) % 4] & 1) last = (last + 1) % 4;
        next[edge_between(ring[before], ring[first])] =
            edge_between(ring[last], ring[(last + 1) % 4]);
    }
}

/* The next cube could draw a diagonal that lies in a face too, which would not be manifold. */
static bool fan_avoids_faces(const int *loop, int length, int hub) {
    for (int step = 2; step < length - 1; step++)
        if (faces_of(loop[hub]) & faces_of(loop[(hub + step) % length])) return false;
    return true;
}

static void add_fan(const int *loop, int length, uint32_t *row) {
    int hub = 0;
    while (hub < length - 1 && !fan_avoids_faces(loop, length, hub)) hub++;
    for (int step = 1; step < length - 1; step++)
        row[row[CUBE_ROW - 1]++] = (uint32_t)(loop[hub] | loop[(hub + step) % length] << 4 |
                                              loop[(hub + step + 1) % length] << 8);
}

static void fill_row(int inside, uint32_t *row) {
    int next[EDGES];
    for (int edge = 0; edge < EDGES; edge++) next[edge] = NO_EDGE;
    for (int face = 0; face < 6; face++) link_face(inside, face / 2, face % 2, next);
    for (int first = 0; first < EDGES; first++) {
        int loop[EDGES], length = 0;
        for (int edge = first; next[edge] != NO_EDGE; length++) {
            loop[length] = edge;
            edge = next[edge];
            next[loop[length]] = NO_EDGE;
        }
        add_fan(loop, length, row);
    }
    if (row[CUBE_ROW - 1]) row[row[CUBE_ROW - 1] - 1] |= LAST_TRIANGLE;
}

void mb_cube_table_fill(mb_cube_table *table) {
    *table = (mb_cube_table){0};
    for (int inside = 0; inside < 256; inside++) fill_row(inside, table->rows[inside]);
}
