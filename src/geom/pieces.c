#include "geom/pieces.h"

#include "core/error.h"
#include "core/numbers.h"

#include <stdlib.h>
#include <string.h>

static const uint32_t dropped = UINT32_MAX;

typedef struct piece {
    double volume; /* negative for a cavity */
    float apex[3]; /* one of its vertices, so that a far droplet's volume does not cancel away */
} piece;

static uint32_t find_root(uint32_t *parents, uint32_t vertex) {
    while (parents[vertex] != vertex) vertex = parents[vertex] = parents[parents[vertex]];
    return vertex;
}

/* Labels each vertex with its piece's number, and returns how many there are. */
static uint32_t label_pieces(const mb_mesh *mesh, uint32_t *labels) {
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) labels[vertex] = vertex;
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        const uint32_t *corners = &mesh->indices[3 * i];
        const uint32_t a = find_root(labels, corners[0]), b = find_root(labels, corners[1]);
        const uint32_t c = find_root(labels, corners[2]);
        labels[a] = labels[b] = labels[c] = MB_MIN(MB_MIN(a, b), c);
    }
    /* A parent comes before its children, so it has its number by then. */
    uint32_t count = 0;
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++)
        labels[vertex] = labels[vertex] == vertex ? count++ : labels[labels[vertex]];
    return count;
}

static double tetrahedron_volume(const mb_mesh *mesh, const uint32_t *corners, const float *apex) {
    double a[3], b[3], c[3];
    for (size_t axis = 0; axis < 3; axis++) {
        a[axis] = (double)mesh->positions[3 * (size_t)corners[0] + axis] - apex[axis];
        b[axis] = (double)mesh->positions[3 * (size_t)corners[1] + axis] - apex[axis];
        c[axis] = (double)mesh->positions[3 * (size_t)corners[2] + axis] - apex[axis];
    }
    return (a[0] * (b[1] * c[2] - b[2] * c[1]) + a[1] * (b[2] * c[0] - b[0] * c[2]) +
            a[2] * (b[0] * c[1] - b[1] * c[0])) *
           (1.0 / 6);
}

static void measure_pieces(const mb_mesh *mesh, const uint32_t *labels, piece *pieces) {
    for (size_t vertex = 0, seen = 0; vertex < mesh->vertex_count; vertex++)
        if (labels[vertex] == seen)
            memcpy(pieces[seen++].apex, &mesh->positions[3 * vertex], sizeof pieces->apex);
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        const uint32_t *corners = &mesh->indices[3 * i];
        piece *owner = &pieces[labels[corners[0]]];
        owner->volume += tetrahedron_volume(mesh, corners, owner->apex);
    }
}

/* Each label becomes its vertex's new index on the way. */
static void drop_pieces(mb_mesh *mesh, uint32_t *labels, const piece *pieces, double min_volume) {
    size_t kept = 0;
    for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        if (fabs(pieces[labels[vertex]].volume) < min_volume) {
            labels[vertex] = dropped;
            continue;
        }
        memmove(&mesh->positions[3 * kept], &mesh->positions[3 * vertex], 3 * sizeof(float));
        memmove(&mesh->normals[3 * kept], &mesh->normals[3 * vertex], 3 * sizeof(float));
        mesh->colors[kept] = mesh->colors[vertex];
        labels[vertex] = (uint32_t)kept++;
    }
    mesh->vertex_count = kept;
    kept = 0;
    for (size_t i = 0; i < 3 * mesh->triangle_count; i++)
        if (labels[mesh->indices[i]] != dropped) mesh->indices[kept++] = labels[mesh->indices[i]];
    mesh->triangle_count = kept / 3;
}

static mb_status sift(mb_mesh *mesh, uint32_t *labels, double min_volume, mb_error *error) {
    const uint32_t count = label_pieces(mesh, labels);
    piece *pieces = calloc((size_t)count + 1, sizeof *pieces);
    if (!pieces) return MB_FAIL_MEMORY(error);
    measure_pieces(mesh, labels, pieces);
    for (uint32_t i = 0; i < count; i++) {
        if (fabs(pieces[i].volume) < min_volume) continue;
        mesh->piece_count++;
        mesh->volume += pieces[i].volume;
    }
    if (mesh->piece_count < count) drop_pieces(mesh, labels, pieces, min_volume);
    free(pieces);
    return MB_OK;
}

mb_status mb_mesh_sift(mb_mesh *mesh, double min_volume, mb_error *error) {
    mesh->piece_count = 0;
    mesh->volume = 0;
    uint32_t *labels = calloc(mesh->vertex_count + 1, sizeof *labels);
    if (!labels) return MB_FAIL_MEMORY(error);
    const mb_status status = sift(mesh, labels, min_volume, error);
    free(labels);
    return status;
}
