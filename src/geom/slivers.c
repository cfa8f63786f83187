/* Marching cubes leaves a sliver wherever the surface passes close to a grid point. Each goes by
 * the collapse of one of its edges onto an end, so every vertex that stays is still on the surface.
 */
#include "core/error.h"
#include "core/list.h"
#include "core/numbers.h"
#include "core/parallel.h"
#include "geom/collapse.h"

#include <stdlib.h>

enum { STEP = 1 << 15, MOST_SWEEPS = 3 };

static const double sliver_sine2 = 0.0078; /* of a little over 5 degrees */
static const double least_cosine = 0.5;    /* by which a neighbour's normal may turn */

/* Ties, in cells. Left to rounding, they would go another way in each frame of a sequence. */
static const double same_length = 0.01, same_area = 0.03, off_grid = 1e-4;

typedef struct search {
    const mb_mesh *mesh;
    bool *is_sliver; /* of each triangle */
} search;

static mb_facet facet_of(const mb_mesh *mesh, const uint32_t *corners) {
    return mb_facet_of(mb_vertex_at(mesh, corners[0]), mb_vertex_at(mesh, corners[1]),
                       mb_vertex_at(mesh, corners[2]));
}

static void find_slivers(void *job, size_t first, size_t end) {
    const search *all = job;
    for (size_t i = first; i < end; i++)
        all->is_sliver[i] = facet_of(all->mesh, &all->mesh->indices[3 * i]).sine2 < sliver_sine2;
}

/* A collapse that would fold a triangle, or make a sliver where there was none, sweeps infinitely.
 */
static mb_outcome foresee(const mb_fans *fans, uint32_t from, uint32_t onto) {
    mb_outcome outcome = MB_NO_OUTCOME;
    mb_foresee_move(fans, from, onto, mb_vertex_at(fans->mesh, onto), &outcome);
    const double worst =
        outcome.sine2_before < sliver_sine2 ? outcome.sine2_before / 100 : sliver_sine2;
    if (outcome.least_sine2 <= worst || outcome.least_cosine <= least_cosine)
        outcome.swept = INFINITY;
    return outcome;
}

static bool collapse_edge(mb_fans *fans, uint32_t a, uint32_t b) {
    if (!mb_can_collapse(fans, a, b)) return false;
    const mb_outcome onto_b = foresee(fans, a, b), onto_a = foresee(fans, b, a);
    if (isinf(onto_a.swept) && isinf(onto_b.swept)) return false;
    /* Only a crease, such as a cap's rim, makes one way sweep much more than the other. */
    const mb_vector edge =
        mb_vector_add(mb_vertex_at(fans->mesh, a), -1, mb_vertex_at(fans->mesh, b));
    const double cell = fans->mesh->cell, length = sqrt(mb_vector_dot(edge, edge));
    const double slack = same_area * cell * cell * (length + same_length * cell);
    const bool keeps_b = onto_b.swept <= onto_a.swept + slack;
    mb_collapse(fans, keeps_b ? a : b, keeps_b ? b : a);
    fans->mesh->volume += keeps_b ? onto_b.gained : onto_a.gained;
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
static bool remove_sliver(mb_fans *fans, const uint32_t *corners, bool is_last_sweep) {
    if (mb_triangle_is_gone(corners) || facet_of(fans->mesh, corners).sine2 >= sliver_sine2)
        return false;
    for (int rank = 0; rank <= is_last_sweep; rank++) {
        const int facing = corner_facing(fans->mesh, corners, rank);
        if (collapse_edge(fans, corners[(facing + 1) % 3], corners[(facing + 2) % 3])) return false;
    }
    return true;
}

typedef struct sliver {
    uint64_t key;
    uint32_t *corners; /* NULL once it is mended */
} sliver;

/* From the grid cell that holds it, so that a part which stands still in a sequence is mended in
 * the same order in each frame. Within a cell, the mesher's order is always the same. */
static uint64_t key_of(const mb_mesh *mesh, const uint32_t *corners) {
    uint64_t key = 0;
    for (size_t axis = 3; axis-- > 0;) {
        double sum = 0;
        for (int i = 0; i < 3; i++) sum += mesh->positions[3 * (size_t)corners[i] + axis];
        const double cells = mesh->cell > 0 ? sum / (3 * mesh->cell) + off_grid : 0;
        key = key << 21 |
              ((uint64_t)(int64_t)floor(MB_CLAMP(cells, -1e18, 1e18)) + (1 << 20)) % (1 << 21);
    }
    return key;
}

static int compare_slivers(const void *first, const void *second) {
    const sliver *a = first, *b = second;
    if (a->key != b->key) return a->key < b->key ? -1 : 1;
    return (a->corners > b->corners) - (a->corners < b->corners);
}

/* Also marks their vertices. False when out of memory. */
static bool list_slivers(const mb_mesh *mesh, mb_list *slivers, bool *is_near) {
    bool *is_sliver = malloc(mesh->triangle_count), enough = is_sliver;
    if (enough) mb_parallel(find_slivers, &(search){mesh, is_sliver}, mesh->triangle_count, STEP);
    for (size_t i = 0; enough && i < mesh->triangle_count; i++) {
        if (!is_sliver[i]) continue;
        enough = mb_list_reserve(slivers, 1, sizeof(sliver));
        if (!enough) break;
        uint32_t *corners = &mesh->indices[3 * i];
        ((sliver *)slivers->items)[slivers->count++] = (sliver){key_of(mesh, corners), corners};
        is_near[corners[0]] = is_near[corners[1]] = is_near[corners[2]] = true;
    }
    free(is_sliver);
    return enough;
}

static void remove_slivers(mb_fans *fans, sliver *slivers, size_t count, bool *is_near) {
    qsort(slivers, count, sizeof *slivers, compare_slivers);
    mb_fans_link(fans, is_near);
    for (int sweep = 1; sweep <= MOST_SWEEPS; sweep++)
        for (sliver *next = slivers; next < slivers + count; next++)
            if (next->corners && !remove_sliver(fans, next->corners, sweep == MOST_SWEEPS))
                next->corners = NULL;
    mb_fans_drop_triangles(fans);
    mb_fans_drop_vertices(fans, is_near);
}

mb_status mb_mesh_remove_slivers(mb_mesh *mesh, mb_error *error) {
    MB_REQUIRE(error, mesh);
    if (mesh->triangle_count == 0) return MB_OK;
    mb_fans fans;
    mb_list slivers = {0};
    bool *is_near = calloc(mesh->vertex_count, 1);
    const bool enough =
        mb_fans_create(&fans, mesh) && is_near && list_slivers(mesh, &slivers, is_near);
    if (enough && slivers.count) remove_slivers(&fans, slivers.items, slivers.count, is_near);
    mb_fans_free(&fans);
    free(slivers.items);
    free(is_near);
    if (!enough) return MB_FAIL_MEMORY(error);
    return MB_OK;
}
