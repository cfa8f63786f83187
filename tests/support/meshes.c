#include "support/meshes.h"

#include <stdlib.h>

/* Seen from a vertex: the triangle leads from one neighbour to the next. */
typedef struct wedge {
    uint32_t from, to;
} wedge;

static void assert_one_fan(const wedge *wedges, size_t count) {
    assert_true(count >= 3);
    uint32_t at = wedges[0].from;
    for (size_t step = 1; step <= count; step++) {
        size_t next = 0;
        while (next < count - 1 && wedges[next].from != at) next++;
        assert_int_equal(wedges[next].from, at);
        at = wedges[next].to;
        assert_int_equal(at == wedges[0].from, step == count);
    }
}

static void assert_area(const mb_mesh *mesh, const uint32_t *corners) {
    double a[3], b[3], c[3], area = 0;
    vertex_position(mesh, corners[0], a);
    vertex_position(mesh, corners[1], b);
    vertex_position(mesh, corners[2], c);
    for (int u = 0, v = 1; u < 3; u++, v = (v + 1) % 3)
        area += fabs((b[u] - a[u]) * (c[v] - a[v]) - (b[v] - a[v]) * (c[u] - a[u]));
    assert_true(area > 0);
}

void assert_closed_manifold(const mb_mesh *mesh) {
    enum { MOST_WEDGES = 24 };
    wedge(*wedges)[MOST_WEDGES] = calloc(mesh->vertex_count + 1, sizeof *wedges);
    uint8_t *counts = calloc(mesh->vertex_count + 1, 1);
    if (!wedges || !counts) abort();
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        const uint32_t *corners = &mesh->indices[3 * i];
        for (int k = 0; k < 3; k++) {
            assert_true(corners[k] < mesh->vertex_count && counts[corners[k]] < MOST_WEDGES);
            wedges[corners[k]][counts[corners[k]]++] =
                (wedge){corners[(k + 1) % 3], corners[(k + 2) % 3]};
        }
        assert_area(mesh, corners);
    }
    for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++)
        assert_one_fan(wedges[vertex], counts[vertex]);
    free(wedges);
    free(counts);
}

long mesh_genus(const mb_mesh *mesh) {
    return (long)mesh->piece_count -
           ((long)mesh->vertex_count - (long)mesh->triangle_count / 2) / 2;
}

void vertex_position(const mb_mesh *mesh, size_t vertex, double position[3]) {
    for (size_t axis = 0; axis < 3; axis++)
        position[axis] = mesh->precise_positions
                             ? mesh->precise_positions[3 * vertex + axis]
                             : mesh->origin[axis] + mesh->positions[3 * vertex + axis];
}
