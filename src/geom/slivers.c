/* Marching cubes leaves a sliver wherever the surface passes close to a grid point. Each goes by
 * the collapse of one of its edges onto an end, so every vertex that stays is still on the surface.
 *
 * Space is cut into layers along z. A collapse whose triangles all lie within one touches nothing
 * that another reads, so threads take layers, and the few slivers that are left follow on one. */
#include "core/error.h"
#include "core/numbers.h"
#include "core/parallel.h"
#include "geom/collapse.h"

#include <stdlib.h>
#include <string.h>

enum { STEP = 1 << 14, MOST_SWEEPS = 3, MANY_SLIVERS = 500 };

/* Layers are fixed in space, and their numbers repeat. */
enum { LAYER_CELLS = 32, LAYERS = 64, ANY_LAYER = LAYERS, NO_SLIVER = UINT8_MAX };

static const double sliver_sine2 = 0.0078; /* of a little over 5 degrees */
static const double least_cosine = 0.5;    /* by which a neighbour's normal may turn */

/* Ties, in cells. Left to rounding, they would go another way in each frame of a sequence. */
static const double same_length = 0.01, same_area = 0.03, off_grid = 1e-4;

typedef struct sliver {
    uint64_t key;
    uint32_t *corners; /* NULL once it is mended */
} sliver;

typedef struct mending {
    mb_fans fans;
    uint8_t *layers;           /* of each triangle's first corner, or NO_SLIVER */
    sliver *slivers;           /* by layer */
    size_t starts[LAYERS + 1]; /* of each layer's */
    double gained[LAYERS + 1]; /* volume */
} mending;

static uint8_t layer_of(const mb_mesh *mesh, uint32_t vertex) {
    const double cells = mesh->cell > 0 ? mesh->positions[3 * (size_t)vertex + 2] / mesh->cell : 0;
    const double layer = MB_CLAMP((cells + 0.5 * off_grid) / LAYER_CELLS, -1e9, 1e9) + (1 << 30);
    return (uint8_t)((uint32_t)layer % LAYERS);
}

static inline mb_facet facet_of(const mb_mesh *mesh, const uint32_t *corners) {
    return mb_facet_of(mb_vertex_at(mesh, corners[0]), mb_vertex_at(mesh, corners[1]),
                       mb_vertex_at(mesh, corners[2]));
}

static void find_slivers(void *pointer, size_t first, size_t end) {
    const mending *job = pointer;
    const mb_mesh mesh = *job->fans.mesh;
    uint8_t *layers = job->layers;
    for (size_t i = first; i < end; i++) {
        const uint32_t *corners = &mesh.indices[3 * i];
        layers[i] =
            facet_of(&mesh, corners).sine2 < sliver_sine2 ? layer_of(&mesh, corners[0]) : NO_SLIVER;
    }
}

/* A collapse that would fold a triangle, or make a sliver where there was none, sweeps infinitely.
 */
static mb_outcome foresee(const mb_mesh *mesh, const mb_ring *from, uint32_t onto) {
    mb_outcome outcome = MB_NO_OUTCOME;
    mb_foresee_move(mesh, from, onto, mb_vertex_at(mesh, onto), &outcome);
    const double worst =
        outcome.sine2_before < sliver_sine2 ? outcome.sine2_before / 100 : sliver_sine2;
    if (outcome.least_sine2 <= worst || outcome.least_cosine <= least_cosine)
        outcome.swept = INFINITY;
    return outcome;
}

static bool find_ring(const mb_fans *fans, uint32_t vertex, size_t layer, mb_ring *ring) {
    if (layer == ANY_LAYER) return mb_ring_around(fans, vertex, ring);
    bool is_within = layer_of(fans->mesh, vertex) == layer && mb_ring_around(fans, vertex, ring);
    for (uint32_t i = 0; is_within && i < ring->count; i++)
        is_within = layer_of(fans->mesh, ring->second[i]) == layer;
    return is_within;
}

static bool collapse_edge(mending *job, size_t layer, uint32_t a, uint32_t b) {
    mb_fans *fans = &job->fans;
    mb_ring ends[2];
    if (!find_ring(fans, a, layer, &ends[0]) || !find_ring(fans, b, layer, &ends[1]) ||
        !mb_can_collapse(ends))
        return false;
    /* Only a crease, such as a cap's rim, makes one way sweep much more than the other. */
    const mb_vector edge =
        mb_vector_add(mb_vertex_at(fans->mesh, a), -1, mb_vertex_at(fans->mesh, b));
    const double cell = fans->mesh->cell, length = sqrt(mb_vector_dot(edge, edge));
    const double slack = same_area * cell * cell * (length + same_length * cell);
    const mb_outcome onto_b = foresee(fans->mesh, &ends[0], b);
    const mb_outcome onto_a = onto_b.swept <= slack ? onto_b : foresee(fans->mesh, &ends[1], a);
    if (isinf(onto_a.swept) && isinf(onto_b.swept)) return false;
    const bool keeps_b = onto_b.swept <= onto_a.swept + slack;
    mb_collapse(fans, keeps_b ? a : b, keeps_b ? b : a);
    job->gained[layer] += keeps_b ? onto_b.gained : onto_a.gained;
    return true;
}

/* The corner that faces the shortest edge, and with `rank` 1 the next. */
static int corner_facing(const mb_mesh *mesh, const uint32_t *corners, int rank) {
    double lengths[3];
    for (int i = 0; i < 3; i++) {
        const mb_vector edge = mb_vector_add(mb_vertex_at(mesh, corners[(i + 1) % 3]), -1,
                                             mb_vertex_at(mesh, corners[(i + 2) % 3]));
        lengths[i] = sqrt(mb_vector_dot(edge, edge)) + i * same_length * mesh->cell;
    }
    const int least = lengths[0] <= MB_MIN(lengths[1], lengths[2]) ? 0
                      : lengths[1] <= lengths[2]                   ? 1
                                                                   : 2;
    const int next = (least + 1) % 3, last = (least + 2) % 3;
    return rank == 0 ? least : lengths[next] <= lengths[last] ? next : last;
}

/* Returns whether the triangle is still a sliver. Only the last sweep tries a longer edge. */
static bool remove_sliver(mending *job, size_t layer, const uint32_t *corners, bool is_last_sweep) {
    const mb_fans *fans = &job->fans;
    if (mb_triangle_is_gone(corners) || facet_of(fans->mesh, corners).sine2 >= sliver_sine2)
        return false;
    for (int rank = 0; rank <= is_last_sweep; rank++) {
        const int facing = corner_facing(fans->mesh, corners, rank);
        if (collapse_edge(job, layer, corners[(facing + 1) % 3], corners[(facing + 2) % 3]))
            return false;
    }
    return true;
}

/* From the grid cell that holds it, so that a part which stands still in a sequence is mended in
 * the same order in each frame. Within a cell, the mesher's order is always the same. Keys go
 * by blocks of 8 x 8 x 8 cells, whose triangles are close in memory. */
static uint64_t key_of(const mb_mesh *mesh, const uint32_t *corners) {
    uint64_t block = 0, within = 0;
    for (size_t axis = 3; axis-- > 0;) {
        double sum = 0;
        for (int i = 0; i < 3; i++) sum += mesh->positions[3 * (size_t)corners[i] + axis];
        const double cells = mesh->cell > 0 ? sum / (3 * mesh->cell) + off_grid : 0;
        const uint64_t place = (uint64_t)(int64_t)floor(MB_CLAMP(cells, -1e18, 1e18)) + (1 << 20);
        block = block << 18 | place / 8 % (1 << 18);
        within = within << 3 | place % 8;
    }
    return block << 9 | within;
}

static int compare_slivers(const void *first, const void *second) {
    const sliver *a = first, *b = second;
    if (a->key != b->key) return a->key < b->key ? -1 : 1;
    return (a->corners > b->corners) - (a->corners < b->corners);
}

/* False when out of memory. */
static bool list_slivers(mending *job) {
    const mb_mesh *mesh = job->fans.mesh;
    size_t next[NO_SLIVER + 1] = {0};
    mb_parallel(find_slivers, job, mesh->triangle_count, STEP);
    for (size_t i = 0; i < mesh->triangle_count; i++)
        if (job->layers[i] != NO_SLIVER) next[job->layers[i]]++;
    for (size_t layer = 0; layer < LAYERS; layer++)
        job->starts[layer + 1] = job->starts[layer] + next[layer];
    memcpy(next, job->starts, sizeof job->starts);
    job->slivers = malloc((job->starts[LAYERS] + 1) * sizeof *job->slivers);
    for (size_t i = 0; job->slivers && i < mesh->triangle_count; i++)
        if (job->layers[i] != NO_SLIVER)
            job->slivers[next[job->layers[i]]++].corners = &mesh->indices[3 * i];
    return job->slivers;
}

/* A collapse joins two corners of slivers, so no other vertex needs its fan. At first the ends of
 * their shortest edges are enough. False when out of memory. */
static bool link_slivers(mending *job, bool wants_tips) {
    mb_fans *fans = &job->fans;
    for (size_t i = 0; i < job->starts[LAYERS]; i++) {
        const uint32_t *corners = job->slivers[i].corners;
        if (!corners || mb_triangle_is_gone(corners)) continue;
        const int tip = wants_tips ? -1 : corner_facing(fans->mesh, corners, 0);
        for (int k = 0; k < 3; k++)
            if (k != tip) fans->first[corners[k]] = MB_WANTED;
    }
    return mb_fans_link_wanted(fans);
}

static void sweep(mending *job, size_t layer, sliver *next, const sliver *end, bool is_last) {
    for (; next < end; next++)
        if (next->corners && !remove_sliver(job, layer, next->corners, is_last))
            next->corners = NULL;
}

static void mend_layers(void *pointer, size_t first, size_t end) {
    mending *job = pointer;
    for (size_t layer = first; layer < end; layer++) {
        sliver *own = &job->slivers[job->starts[layer]];
        const size_t count = job->starts[layer + 1] - job->starts[layer];
        for (size_t i = 0; i < count; i++) own[i].key = key_of(job->fans.mesh, own[i].corners);
        qsort(own, count, sizeof *own, compare_slivers);
        sweep(job, layer, own, own + count, false);
    }
}

/* False when out of memory, and then fewer have gone. */
static bool remove_slivers(mending *job) {
    mb_mesh *mesh = job->fans.mesh;
    const size_t count = job->starts[LAYERS];
    if (!link_slivers(job, false)) return false;
    mb_parallel(mend_layers, job, LAYERS, count > MANY_SLIVERS ? 1 : LAYERS);
    const bool enough = link_slivers(job, true);
    for (int left = MOST_SWEEPS; enough && left-- > 0;)
        sweep(job, ANY_LAYER, job->slivers, job->slivers + count, left == 0);
    for (size_t layer = 0; layer <= LAYERS; layer++) mesh->volume += job->gained[layer];
    mb_mesh_drop_vertices(mesh, job->fans.first);
    return enough;
}

mb_status mb_mesh_remove_slivers(mb_mesh *mesh, mb_error *error) {
    MB_REQUIRE(error, mesh);
    if (mesh->triangle_count == 0) return MB_OK;
    mending job = {.fans.mesh = mesh, .layers = malloc(mesh->triangle_count)};
    bool enough = job.layers && list_slivers(&job);
    free(job.layers);
    job.fans.first = enough ? calloc(mesh->vertex_count, sizeof *job.fans.first) : NULL;
    enough = job.fans.first && remove_slivers(&job);
    mb_fans_free(&job.fans);
    free(job.slivers);
    return enough ? MB_OK : MB_FAIL_MEMORY(error);
}
