/* Simplifies a mesh by collapsing the edges with the least quadric error (Garland and Heckbert,
 * 1997). In place of one queue, each pass prices all edges at once and takes the cheapest few,
 * which is several times as fast and nearly as good. The order never depends on the target. */
#include "core/error.h"
#include "core/numbers.h"
#include "core/parallel.h"
#include "geom/collapse.h"
#include "geom/pieces.h"
#include "geom/quadric.h"

#include <stdlib.h>
#include <string.h>

enum { STEP = 1 << 13, PRICE_BITS = 12, PRICES = 1 << PRICE_BITS };

/* A pass tries one edge in so many, or one in FINE_SHARE once few are left and each counts more. */
enum { COARSE_SHARE = 5, FINE_SHARE = 12, FEW_TRIANGLES = 1 << 16 };

static const double stay = 1e-5; /* as mb_quadric_add_plane takes it */

/* What a collapse may do to its neighbours. Each rule takes over when the last allows no more. */
static const struct {
    double least_cosine, least_sine2;
} rules[] = {{0.4, 0.012}, {0, 1e-4}, {-2, 1e-10}};

typedef struct simplifier {
    mb_fans fans;
    mb_quadric *quadrics; /* of each vertex */
    bool *has_changed;    /* in this pass, so that the prices of its edges are stale */
    uint16_t *prices;     /* of the edge that starts at each corner; PRICES for its twin */
    uint32_t *order;      /* corners, the cheapest first */
    size_t triangles, target, rule;
} simplifier;

typedef struct merger {
    uint32_t ends[2];
    mb_quadric quadric; /* around the first end */
    mb_vector edge;     /* from there */
    mb_vector place;    /* likewise */
} merger;

static void add_planes(simplifier *job) {
    const mb_mesh *mesh = job->fans.mesh;
    for (const uint32_t *corners = mesh->indices;
         corners < mesh->indices + 3 * mesh->triangle_count; corners += 3) {
        const mb_vector normal =
            mb_facet_of(mb_vertex_at(mesh, corners[0]), mb_vertex_at(mesh, corners[1]),
                        mb_vertex_at(mesh, corners[2]))
                .normal;
        const double length = sqrt(mb_vector_dot(normal, normal));
        if (!(length > 0)) continue;
        const mb_vector unit = mb_vector_add((mb_vector){0}, 1 / length, normal);
        for (int i = 0; i < 3; i++)
            mb_quadric_add_plane(&job->quadrics[corners[i]], unit, length, stay);
    }
}

static uint32_t end_of(const mb_mesh *mesh, size_t corner) {
    return mesh->indices[corner % 3 == 2 ? corner - 2 : corner + 1];
}

static inline merger plan_merger(const simplifier *job, size_t corner) {
    const mb_mesh *mesh = job->fans.mesh;
    merger plan = {.ends = {mesh->indices[corner], end_of(mesh, corner)}};
    plan.edge =
        mb_vector_add(mb_vertex_at(mesh, plan.ends[1]), -1, mb_vertex_at(mesh, plan.ends[0]));
    const mb_vector back = mb_vector_add((mb_vector){0}, -1, plan.edge);
    plan.quadric = mb_quadric_sum(mb_quadric_around(job->quadrics[plan.ends[1]], back),
                                  &job->quadrics[plan.ends[0]]);
    plan.place = mb_quadric_minimum(&plan.quadric);
    return plan;
}

/* Sixteen steps to an octave, of the error in cells. */
static uint16_t price_of(double error, double cell) {
    const float in_cells = (float)MB_CLAMP(error / (cell * cell * cell * cell), 1e-37, 1e37);
    uint32_t bits = 0;
    memcpy(&bits, &in_cells, sizeof bits);
    return (uint16_t)(bits >> (31 - PRICE_BITS));
}

static bool is_coarse(const simplifier *job) {
    return job->triangles > FEW_TRIANGLES;
}

/* Edges of one price keep their order in memory, so a large mesh gets few prices. */
static void price_edges(void *pointer, size_t first, size_t end) {
    const simplifier *job = pointer;
    const mb_mesh *mesh = job->fans.mesh;
    const int shift = is_coarse(job) ? 5 : 0;
    for (size_t corner = first; corner < end; corner++) {
        job->prices[corner] = PRICES;
        if (mesh->indices[corner] > end_of(mesh, corner)) continue;
        const merger plan = plan_merger(job, corner);
        const double cost = mb_quadric_at(&plan.quadric, plan.place);
        job->prices[corner] = (uint16_t)(price_of(cost, mesh->cell > 0 ? mesh->cell : 1) >> shift);
    }
}

/* Returns how many edges there are. */
static size_t sort_edges(const simplifier *job) {
    const size_t corners = 3 * job->fans.mesh->triangle_count;
    uint32_t starts[PRICES + 2] = {0};
    for (size_t corner = 0; corner < corners; corner++) starts[job->prices[corner] + 1]++;
    for (size_t price = 1; price <= PRICES; price++) starts[price] += starts[price - 1];
    const size_t edges = starts[PRICES];
    for (uint32_t corner = 0; corner < corners; corner++)
        if (job->prices[corner] < PRICES) job->order[starts[job->prices[corner]]++] = corner;
    return edges;
}

static bool is_allowed(const simplifier *job, const mb_ring ends[2], mb_vector to) {
    mb_outcome outcome = MB_NO_OUTCOME;
    for (int end = 0; end < 2; end++)
        mb_foresee_move(job->fans.mesh, &ends[end], ends[1 - end].vertex, to, &outcome);
    return outcome.least_cosine > rules[job->rule].least_cosine &&
           outcome.least_sine2 >= MB_MIN(rules[job->rule].least_sine2, outcome.sine2_before);
}

/* The nearer end stays, and takes on a share of the other's normal, colour and attributes. */
static void merge(simplifier *job, const merger *plan, mb_vector to) {
    mb_mesh *mesh = job->fans.mesh;
    const double along = MB_CLAMP(
        mb_vector_dot(plan->place, plan->edge) / mb_vector_dot(plan->edge, plan->edge), 0, 1);
    const uint32_t kept = plan->ends[along > 0.5], gone = plan->ends[along <= 0.5];
    const float share = (float)MB_MIN(along, 1 - along);
    double way[3], normal[3];
    mb_vector_store(mb_vector_add(to, -1, mb_vertex_at(mesh, kept)), way);
    for (size_t axis = 0, i = 3 * (size_t)kept; axis < 3; axis++, i++) {
        mesh->positions[i] = (float)(mesh->positions[i] + way[axis]);
        if (mesh->precise_positions) mesh->precise_positions[i] += way[axis];
        normal[axis] =
            (1 - share) * mesh->normals[i] + share * mesh->normals[3 * (size_t)gone + axis];
    }
    const double length = sqrt(mb_vector_dot(mb_vector_of(normal), mb_vector_of(normal)));
    for (size_t axis = 0; length > 0.1 && axis < 3; axis++)
        mesh->normals[3 * (size_t)kept + axis] = (float)(normal[axis] / length);
    mb_color *color = &mesh->colors[kept];
    const mb_color other = mesh->colors[gone];
    color->red = (uint8_t)lroundf((float)color->red + share * (float)(other.red - color->red));
    color->green =
        (uint8_t)lroundf((float)color->green + share * (float)(other.green - color->green));
    color->blue = (uint8_t)lroundf((float)color->blue + share * (float)(other.blue - color->blue));
    for (size_t k = 0, width = mesh->attribute_width; k < width; k++) {
        float *value = &mesh->attribute_values[width * kept + k];
        *value += share * (mesh->attribute_values[width * gone + k] - *value);
    }

    job->quadrics[kept] = mb_quadric_around(plan->quadric, plan->place);
    job->has_changed[kept] = true;
    mb_collapse(&job->fans, gone, kept);
    job->triangles -= 2;
}

/* Returns false if the rule forbids it; an edge that has changed is only left for the next pass. */
static bool try_edge(simplifier *job, uint32_t corner) {
    const mb_mesh *mesh = job->fans.mesh;
    const uint32_t start = mesh->indices[corner], end = end_of(mesh, corner);
    if (start == end || job->has_changed[start] || job->has_changed[end]) return true;
    mb_ring ends[2];
    if (!mb_ring_around(&job->fans, start, &ends[0]) ||
        !mb_ring_around(&job->fans, end, &ends[1]) || !mb_can_collapse(ends))
        return false;
    merger plan = plan_merger(job, corner);
    const mb_vector from = mb_vertex_at(mesh, start);
    const mb_vector to = mb_keep_volume(mesh, ends, mb_vector_add(from, 1, plan.place),
                                        0.25 * sqrt(mb_vector_dot(plan.edge, plan.edge)));
    plan.place = mb_vector_add(to, -1, from);
    if (!is_allowed(job, ends, to)) return false;
    merge(job, &plan, to);
    return true;
}

static void run_pass(simplifier *job) {
    mb_mesh *mesh = job->fans.mesh;
    mb_fans_link_all(&job->fans);
    mb_parallel(price_edges, job, 3 * mesh->triangle_count, STEP);
    const size_t edges = sort_edges(job);
    size_t quota = edges / (is_coarse(job) ? COARSE_SHARE : FINE_SHARE) + 1;
    for (size_t i = 0; i < edges && quota > 0 && job->triangles > job->target; i++)
        quota -= try_edge(job, job->order[i]);
    mb_mesh_drop_triangles(mesh, job->fans.first);
    memset(job->has_changed, 0, mesh->vertex_count);
}

static void simplify(simplifier *job) {
    add_planes(job);
    while (job->triangles > job->target && job->rule < MB_LENGTH(rules)) {
        const size_t before = job->triangles;
        run_pass(job);
        /* The strict rules are dropped well before they stop every edge, to bound the passes. */
        const size_t least_gain = job->rule + 1 < MB_LENGTH(rules) ? before / 200 : 0;
        job->rule += before - job->triangles <= least_gain;
    }
    mb_mesh_drop_vertices(job->fans.mesh, job->fans.first);
}

mb_status mb_mesh_simplify(mb_mesh *mesh, size_t triangles, mb_error *error) {
    MB_REQUIRE(error, mesh);
    if (mesh->triangle_count <= triangles) return MB_OK;
    const size_t corners = 3 * mesh->triangle_count;
    simplifier job = {.quadrics = calloc(mesh->vertex_count, sizeof *job.quadrics),
                      .has_changed = calloc(mesh->vertex_count, 1),
                      .prices = malloc(corners * sizeof *job.prices),
                      .order = malloc(corners * sizeof *job.order),
                      .triangles = mesh->triangle_count,
                      .target = triangles};
    const bool enough = mb_fans_create(&job.fans, mesh) && job.quadrics && job.has_changed &&
                        job.prices && job.order;
    if (enough) simplify(&job);
    mb_fans_free(&job.fans);
    free(job.quadrics);
    free(job.has_changed);
    free(job.prices);
    free(job.order);
    if (!enough) return MB_FAIL_MEMORY(error);
    MB_TRY(mb_mesh_sift(mesh, 0, error));
    if (mesh->triangle_count <= triangles) return MB_OK;
    return MB_FAIL(error, MB_ERROR_LIMIT,
                   "%zu triangles are too few: the least that keeps %zu piece%s closed is %zu",
                   triangles, mesh->piece_count, mesh->piece_count == 1 ? "" : "s",
                   mesh->triangle_count);
}
