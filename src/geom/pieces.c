/* Finds pieces by a union-find that threads share without locks (Anderson and Woll, "Wait-free
 * parallel algorithms for the union-find problem", 1991). */
#include "geom/pieces.h"

#include "core/error.h"
#include "core/numbers.h"
#include "core/parallel.h"
#include "core/vertices.h"
#include "geom/compact.h"
#include "geom/mesh_arrays.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* Vertices or triangles that a thread takes at a time. Volumes are added up in these ranges, so
 * they do not depend on the number of threads. */
enum { STEP = 1 << 16 };

/* A parent is never above its child, so in whatever order threads work, a piece's root is its first
 * vertex. */
typedef struct forest {
    const mb_mesh *mesh;
    _Atomic uint32_t *parents;
} forest;

static uint32_t parent_of(const forest *trees, uint32_t vertex) {
    return atomic_load_explicit(&trees->parents[vertex], memory_order_relaxed);
}

static void set_parent(const forest *trees, uint32_t vertex, uint32_t parent) {
    atomic_store_explicit(&trees->parents[vertex], parent, memory_order_relaxed);
}

static inline uint32_t find_root(const forest *trees, uint32_t vertex) {
    for (;;) {
        const uint32_t parent = parent_of(trees, vertex), above = parent_of(trees, parent);
        if (parent == above) return parent;
        set_parent(trees, vertex, above);
        vertex = above;
    }
}

static inline void join(const forest *trees, uint32_t one, uint32_t other) {
    for (;;) {
        one = find_root(trees, one);
        other = find_root(trees, other);
        if (one == other) return;
        uint32_t later = MB_MAX(one, other);
        if (atomic_compare_exchange_weak(&trees->parents[later], &later, MB_MIN(one, other)))
            return;
    }
}

static void plant(void *job, size_t first, size_t end) {
    for (uint32_t vertex = (uint32_t)first; vertex < end; vertex++) set_parent(job, vertex, vertex);
}

static void join_corners(void *job, size_t first, size_t end) {
    const forest *trees = job;
    for (size_t i = first; i < end; i++) {
        const uint32_t *corners = &trees->mesh->indices[3 * i];
        join(trees, corners[0], corners[1]);
        join(trees, corners[0], corners[2]);
    }
}

/* `memory` has 4 bytes for each vertex. */
static uint32_t *find_roots_in(void *memory, const mb_mesh *mesh) {
    _Static_assert(sizeof(_Atomic uint32_t) == sizeof(uint32_t), "the parents become the roots");
    forest trees = {mesh, memory};
    mb_parallel(plant, &trees, mesh->vertex_count, STEP);
    mb_parallel(join_corners, &trees, mesh->triangle_count, STEP);
    uint32_t *roots = memory;
    for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++)
        roots[vertex] = roots[roots[vertex]];
    return roots;
}

uint32_t *mb_mesh_find_roots(const mb_mesh *mesh) {
    void *memory = calloc(mesh->vertex_count + 1, sizeof(uint32_t));
    return memory ? find_roots_in(memory, mesh) : NULL;
}

static inline double coordinate_of(const mb_mesh *mesh, uint32_t vertex, size_t axis) {
    const size_t index = 3 * (size_t)vertex + axis;
    return mesh->precise_positions ? mesh->precise_positions[index] : mesh->positions[index];
}

/* The apex is a vertex of the same piece, so that a far droplet's volume does not cancel away. */
static inline double tetrahedron_volume(const mb_mesh *mesh, size_t triangle, uint32_t apex) {
    const uint32_t *corners = &mesh->indices[3 * triangle];
    double a[3], b[3], c[3];
    for (size_t axis = 0; axis < 3; axis++) {
        const double from = coordinate_of(mesh, apex, axis);
        a[axis] = coordinate_of(mesh, corners[0], axis) - from;
        b[axis] = coordinate_of(mesh, corners[1], axis) - from;
        c[axis] = coordinate_of(mesh, corners[2], axis) - from;
    }
    return (a[0] * (b[1] * c[2] - b[2] * c[1]) + a[1] * (b[2] * c[0] - b[0] * c[2]) +
            a[2] * (b[0] * c[1] - b[1] * c[0])) *
           (1.0 / 6);
}

typedef struct measuring {
    const mb_mesh *mesh;
    const uint32_t *roots;
    double *volumes; /* of each range of triangles */
} measuring;

static void measure_range(void *pointer, size_t first, size_t end) {
    const measuring *job = pointer;
    double volume = 0;
    for (size_t i = first; i < end; i++)
        volume += tetrahedron_volume(job->mesh, i, job->roots[job->mesh->indices[3 * i]]);
    job->volumes[first / STEP] = volume;
}

static void measure(mb_mesh *mesh, const uint32_t *roots) {
    double volumes[MB_MAX_TRIANGLES / STEP];
    mb_parallel(measure_range, &(measuring){mesh, roots, volumes}, mesh->triangle_count, STEP);
    for (size_t i = 0; i * STEP < mesh->triangle_count; i++) mesh->volume += volumes[i];
    for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++)
        mesh->piece_count += roots[vertex] == vertex;
}

static bool is_too_small(const mb_mesh *mesh, const mb_piece_limits *limits, size_t root,
                         double volume) {
    size_t group = 0;
    while (group + 1 < mesh->group_count && root >= mesh->groups[group + 1].first_vertex) group++;
    return fabs(volume) < limits->min_volume ||
           (root < limits->drops[group] && volume >= 0 && volume < limits->crumb_volume);
}

/* `volumes` has room for a volume and a flag for each vertex. */
static void measure_and_drop(mb_mesh *mesh, uint32_t *roots, const mb_piece_limits *limits,
                             double *volumes) {
    bool *goes = (bool *)&volumes[mesh->vertex_count];
    bool has_dropped = false;
    memset(volumes, 0, mesh->vertex_count * sizeof *volumes);
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        const uint32_t root = roots[mesh->indices[3 * i]];
        volumes[root] += tetrahedron_volume(mesh, i, root);
    }
    for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        if (roots[vertex] != vertex) continue;
        goes[vertex] = is_too_small(mesh, limits, vertex, volumes[vertex]);
        has_dropped |= goes[vertex];
        mesh->piece_count += !goes[vertex];
        mesh->volume += goes[vertex] ? 0 : volumes[vertex];
    }
    for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++)
        if (goes[roots[vertex]]) roots[vertex] = MB_DROPPED;
    if (has_dropped) mb_mesh_drop_vertices(mesh, roots);
}

mb_status mb_mesh_sift_in(mb_list *scratch, mb_mesh *mesh, const mb_piece_limits *limits,
                          mb_error *error) {
    const bool drops_some = limits->min_volume > 0 || limits->crumb_volume > 0;
    const size_t room = MB_MAX(mesh->vertex_count, mesh->vertex_room);
    const size_t for_roots = room / 2 + 1, for_volumes = drops_some ? room + room / 8 + 1 : 0;
    scratch->count = 0;
    if (!mb_list_reserve(scratch, for_roots + for_volumes, sizeof(double)))
        return MB_FAIL_MEMORY(error);
    uint32_t *roots = find_roots_in(scratch->items, mesh);
    mesh->piece_count = 0;
    mesh->volume = 0;
    if (drops_some)
        measure_and_drop(mesh, roots, limits, (double *)scratch->items + for_roots);
    else
        measure(mesh, roots);
    return MB_OK;
}

mb_status mb_mesh_sift(mb_mesh *mesh, double min_volume, mb_error *error) {
    mb_list scratch = {0};
    const mb_status status =
        mb_mesh_sift_in(&scratch, mesh, &(mb_piece_limits){.min_volume = min_volume}, error);
    free(scratch.items);
    return status;
}

/* A counting sort of a mesh's vertices and triangles by their roots. */
typedef struct sorting {
    const mb_mesh *mesh;
    uint32_t *roots, *ranks;                 /* of each vertex; a rank counts within the piece */
    uint32_t *vertex_starts, *triangle_ends; /* of each root's piece */
    mb_mesh sorted;
} sorting;

static void sort_by_piece(sorting *job) {
    const mb_mesh *mesh = job->mesh;
    for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++)
        job->ranks[vertex] = job->vertex_starts[job->roots[vertex] + 1]++;
    for (size_t i = 0; i < mesh->triangle_count; i++)
        job->triangle_ends[job->roots[mesh->indices[3 * i]] + 1]++;
    for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        job->vertex_starts[vertex + 1] += job->vertex_starts[vertex];
        job->triangle_ends[vertex + 1] += job->triangle_ends[vertex];
        mb_mesh_copy_vertices(&job->sorted,
                              job->vertex_starts[job->roots[vertex]] + job->ranks[vertex], mesh,
                              vertex, 1);
    }
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        const uint32_t *corners = &mesh->indices[3 * i];
        const size_t place = job->triangle_ends[job->roots[corners[0]]]++;
        for (size_t k = 0; k < 3; k++) job->sorted.indices[3 * place + k] = job->ranks[corners[k]];
    }
}

static mb_status visit_pieces(sorting *job, mb_piece_visitor *visit, void *user) {
    sort_by_piece(job);
    for (size_t root = 0; root < job->mesh->vertex_count; root++) {
        if (job->roots[root] != root) continue;
        const size_t vertex = job->vertex_starts[root];
        const size_t triangle = root ? job->triangle_ends[root - 1] : 0;
        mb_mesh piece = {.vertex_count = job->vertex_starts[root + 1] - vertex,
                         .triangle_count = job->triangle_ends[root] - triangle,
                         .positions = &job->sorted.positions[3 * vertex],
                         .normals = &job->sorted.normals[3 * vertex],
                         .colors = &job->sorted.colors[vertex],
                         .indices = &job->sorted.indices[3 * triangle],
                         .attribute_width = job->sorted.attribute_width};
        if (piece.attribute_width)
            piece.attribute_values = &job->sorted.attribute_values[piece.attribute_width * vertex];
        for (size_t i = 0; i < piece.triangle_count; i++)
            piece.volume += tetrahedron_volume(&piece, i, 0);
        MB_TRY(visit(user, &piece));
    }
    return MB_OK;
}

mb_status mb_mesh_split(const mb_mesh *mesh, mb_piece_visitor *visit, void *user, mb_error *error) {
    const size_t room = mesh->vertex_count + 1;
    sorting job = {.mesh = mesh,
                   .roots = mb_mesh_find_roots(mesh),
                   .ranks = calloc(room, sizeof(uint32_t)),
                   .vertex_starts = calloc(room, sizeof(uint32_t)),
                   .triangle_ends = calloc(room, sizeof(uint32_t)),
                   .sorted = {.attribute_width = mesh->attribute_width}};
    const bool enough = job.roots && job.ranks && job.vertex_starts && job.triangle_ends &&
                        mb_mesh_make_room(&job.sorted, mesh->vertex_count, mesh->triangle_count);
    mb_status status = enough ? MB_OK : MB_FAIL_MEMORY(error);
    if (enough) status = visit_pieces(&job, visit, user);
    free(job.roots);
    free(job.ranks);
    free(job.vertex_starts);
    free(job.triangle_ends);
    mb_mesh_free(&job.sorted);
    return status;
}

/* Counts the triangles above the point. An edge gives exactly opposite answers in its two
 * triangles, so none is counted twice. */
bool mb_mesh_encloses(const mb_mesh *mesh, const double point[3]) {
    bool is_inside = false;
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        double height = 0, area = 0;
        int left_turns = 0;
        for (size_t k = 0; k < 3; k++) {
            const uint32_t from = mesh->indices[3 * i + k], to = mesh->indices[3 * i + (k + 1) % 3];
            const float *a = &mesh->positions[3 * (size_t)MB_MIN(from, to)];
            const float *b = &mesh->positions[3 * (size_t)MB_MAX(from, to)];
            const double dx = (double)b[0] - a[0], dy = (double)b[1] - a[1];
            const double turn = dx * (point[1] - a[1]) - dy * (point[0] - a[0]);
            /* On the edge's line, the point moves a little along y, and far less along x. */
            left_turns += ((turn != 0 ? turn : dx != 0 ? dx : -dy) > 0) == (from < to);
            const size_t opposite = mesh->indices[3 * i + (k + 2) % 3];
            height += fabs(turn) * (mesh->positions[3 * opposite + 2] - point[2]);
            area += fabs(turn);
        }
        is_inside ^= left_turns % 3 == 0 && area > 0 && height > 0;
    }
    return is_inside;
}
