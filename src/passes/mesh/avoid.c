/* Keeps the grid's mesh off the drops, which have meshes of their own. A grid point in a drop turns
 * outside. An edge that runs from inside something else into a drop is trimmed short of the drop,
 * so that its vertex does not land there. */
#include "geom/boxes.h"
#include "geom/mesh_arrays.h"
#include "geom/node_keys.h"
#include "geom/pieces.h"
#include "passes/mesh/mesher.h"

#include <stdlib.h>
#include <string.h>

/* In a drop's own cells: how far its true surface may lie outside its triangles, and the step of
 * the search along an edge. */
static const double bulge = 0.15, search_step = 0.25;

/* As mesh_vertices.comp reads it. */
typedef struct trim {
    uint32_t point;     /* its brick's index, and then z, y and x within that */
    uint32_t axis_kept; /* the axis in the top two bits, and a share of the edge */
} trim;

typedef struct avoidance {
    mb_mesher *mesher;
    uint32_t *signs, *contents; /* the host's copies, once a drop is near */
    bool has_cleared;
    mb_list trims;

    const mb_mesh *drop;
    mb_box box;      /* around it, from its origin */
    double shift[3]; /* the place of that origin */
    int first[3], last[3];
} avoidance;

/* Returns whether the drop is among the grid's points. */
static bool focus(avoidance *job, const mb_mesh *drop) {
    if (!drop->triangle_count) return false;
    const mb_mesher *mesher = job->mesher;
    const int32_t base[3] = {mesher->layout.base.x, mesher->layout.base.y, mesher->layout.base.z};
    for (int axis = 0; axis < 3; axis++) {
        job->shift[axis] = (drop->origin[axis] - mesher->origin[axis]) / mesher->cell - base[axis];
        if (fabs(job->shift[axis]) > mesher->width + 8 * BRICK_SIDE) return false;
    }
    job->drop = drop;
    job->box = mb_box_widened(mb_mesh_box(drop), drop->cell / 2);
    /* A crop box moves points by up to a cell and a half. */
    const int slack = mesher->desc->crop ? 2 : 0;
    for (int axis = 0; axis < 3; axis++) {
        job->first[axis] = (int)floor(job->shift[axis] + job->box.low[axis] / mesher->cell) - slack;
        job->last[axis] = (int)floor(job->shift[axis] + job->box.high[axis] / mesher->cell) + slack;
    }
    return true;
}

/* As point_place in field.glsl, but from the drop's origin and not in cells. */
static void place_point(const avoidance *job, const int *point, double *place) {
    const MeshInfo *layout = &job->mesher->layout;
    const int32_t first[3] = {layout->first.x, layout->first.y, layout->first.z};
    const int32_t last[3] = {layout->last.x, layout->last.y, layout->last.z};
    const float low[3] = {layout->first_place.x, layout->first_place.y, layout->first_place.z};
    const float high[3] = {layout->last_place.x, layout->last_place.y, layout->last_place.z};
    for (int axis = 0; axis < 3; axis++) {
        const double cells = point[axis] >= last[axis]    ? high[axis]
                             : point[axis] <= first[axis] ? low[axis]
                                                          : (double)point[axis];
        place[axis] = (cells - job->shift[axis]) * job->mesher->cell;
    }
}

static bool is_in_drop(const avoidance *job, const double *place) {
    const mb_mesh *drop = job->drop;
    const mb_box point = mb_box_around(place, 0);
    if (mb_box_gap2(&point, &job->box) > 0) return false;
    double least = squared(drop->cell), height = INFINITY; /* over the nearest vertex */
    for (size_t i = 0; i < 3 * drop->vertex_count; i += 3) {
        const float *vertex = &drop->positions[i], *normal = &drop->normals[i];
        const double x = place[0] - vertex[0], y = place[1] - vertex[1], z = place[2] - vertex[2];
        if (x * x + y * y + z * z >= least) continue;
        least = x * x + y * y + z * z;
        height = x * normal[0] + y * normal[1] + z * normal[2];
    }
    return height < bulge * drop->cell || mb_mesh_encloses(drop, place);
}

/* Returns false if no brick has the point. */
static bool number_point(const avoidance *job, const int *point, uint32_t *number) {
    int brick[3];
    uint32_t within = 0;
    for (int axis = 0; axis < 3; axis++) {
        const uint32_t rest = (uint32_t)point[axis] % BRICK_SIDE;
        brick[axis] = (point[axis] - (int)rest) / BRICK_SIDE;
        within |= rest << 3 * axis;
    }
    const int32_t index = mb_keys_find(&job->mesher->bricks, mb_brick_key(brick));
    *number = (uint32_t)index << 9 | within;
    return index >= 0;
}

/* As words.glsl lays them out. */
static uint32_t *sign_word(const avoidance *job, uint32_t number, uint32_t *mask) {
    const uint32_t x = number & 7, y = number >> 3 & 7, z = number >> 6 & 7;
    *mask = 1U << (x % 4 + y % 4 * 4 + z % 2 * 16);
    return &job->signs[(number >> 9) * BRICK_WORDS + x / 4 + y / 4 * 2 + z / 2 * 4];
}

static bool is_inside(const avoidance *job, uint32_t number) {
    uint32_t mask = 0;
    const uint32_t *word = sign_word(job, number, &mask);
    return *word & mask;
}

static bool clear_point(avoidance *job, const int *point) {
    uint32_t number = 0, mask = 0;
    double place[3];
    place_point(job, point, place);
    if (!number_point(job, point, &number) || !is_inside(job, number) || !is_in_drop(job, place))
        return true;
    uint32_t *word = sign_word(job, number, &mask);
    *word &= ~mask;
    job->contents[2 * (size_t)(number >> 9) + 1] = 1;
    job->has_cleared = true;
    return true;
}

/* The share of the way from `inner` to `outer` that is clear of the drop. */
static double clear_share(const avoidance *job, const double *inner, const double *outer,
                          int axis) {
    const double length = outer[axis] - inner[axis];
    if (length == 0) return 1;
    const double step = search_step * job->drop->cell / fabs(length);
    const double low = (job->box.low[axis] - inner[axis]) / length;
    const double high = (job->box.high[axis] - inner[axis]) / length;
    const double start = fmax(fmin(low, high), 0), end = fmin(fmax(low, high), 1);
    for (int i = 0; start + (i - 1) * step < end; i++) {
        double place[3] = {inner[0], inner[1], inner[2]};
        place[axis] += fmin(start + i * step, 1) * length;
        if (is_in_drop(job, place)) return start + (i - 1) * step;
    }
    return 1;
}

static bool trim_edges(avoidance *job, const int *point) {
    uint32_t numbers[2];
    if (!number_point(job, point, &numbers[0])) return true;
    const bool starts_inside = is_inside(job, numbers[0]);
    double ends[2][3];
    place_point(job, point, ends[0]);
    for (int axis = 0; axis < 3; axis++) {
        int next[3] = {point[0], point[1], point[2]};
        next[axis]++;
        if (!number_point(job, next, &numbers[1]) || is_inside(job, numbers[1]) == starts_inside)
            continue;
        place_point(job, next, ends[1]);
        const double share = clear_share(job, ends[!starts_inside], ends[starts_inside], axis);
        const uint32_t kept = (uint32_t)(MB_CLAMP(share, 0, 1) * (TRIM_WHOLE - 1));
        const trim made = {numbers[0], (uint32_t)axis * TRIM_WHOLE + kept};
        if (share < 1 && !mb_list_push(&job->trims, &made, sizeof made)) return false;
    }
    return true;
}

static mb_status fetch(mb_mesher *mesher, const mb_buffer *buffer, size_t size, uint32_t **copy) {
    MB_TRY(mb_mesher_download(mesher, buffer, 0, size));
    *copy = malloc(size);
    if (!*copy) return MB_FAIL_MEMORY(mesher->error);
    memcpy(*copy, mesher->transfer.mapped, size);
    return MB_OK;
}

static size_t sign_bytes(const mb_mesher *mesher) {
    return mesher->bricks.count * BRICK_WORDS * sizeof(uint32_t);
}

static size_t content_bytes(const mb_mesher *mesher) {
    return mesher->bricks.count * sizeof(ivec2);
}

/* Visits the first points of the cubes around each drop. A visit fails when out of memory. */
static mb_status visit_points(avoidance *job, const mb_mesh *drops, size_t count,
                              bool (*visit)(avoidance *, const int *)) {
    mb_mesher *mesher = job->mesher;
    for (const mb_mesh *drop = drops; drop < drops + count; drop++) {
        if (!focus(job, drop)) continue;
        if (!job->signs) {
            MB_TRY(fetch(mesher, &mesher->signs, sign_bytes(mesher), &job->signs));
            MB_TRY(fetch(mesher, &mesher->contents, content_bytes(mesher), &job->contents));
        }
        int point[3];
        for (point[2] = job->first[2]; point[2] <= job->last[2]; point[2]++)
            for (point[1] = job->first[1]; point[1] <= job->last[1]; point[1]++)
                for (point[0] = job->first[0]; point[0] <= job->last[0]; point[0]++)
                    if (!visit(job, point)) return MB_FAIL_MEMORY(mesher->error);
    }
    return MB_OK;
}

/* Whether all the points around the drop are inside. It then lies in a hollow that the grid fills.
 */
static bool is_buried(const avoidance *job) {
    for (int corner = 0; corner < 8; corner++) {
        int point[3];
        for (int axis = 0; axis < 3; axis++) {
            const double middle = (job->box.low[axis] + job->box.high[axis]) / 2;
            point[axis] =
                (int)floor(job->shift[axis] + middle / job->mesher->cell) + (corner >> axis & 1);
        }
        uint32_t number = 0;
        if (!number_point(job, point, &number) || !is_inside(job, number)) return false;
    }
    return true;
}

/* An edge's shortest comes first. */
static int compare_trims(const void *one, const void *other) {
    const trim *a = one, *b = other;
    if (a->point != b->point) return a->point < b->point ? -1 : 1;
    return (a->axis_kept > b->axis_kept) - (a->axis_kept < b->axis_kept);
}

static mb_status upload_changes(const avoidance *job) {
    mb_mesher *mesher = job->mesher;
    const mb_list *trims = &job->trims;
    if (trims->count) {
        qsort(trims->items, trims->count, sizeof(trim), compare_trims);
        mesher->layout.trim_count = (int)trims->count;
        MB_TRY(mb_mesher_upload(mesher, &mesher->trims, trims->items, trims->count * sizeof(trim)));
        MB_TRY(mb_mesher_upload(mesher, &mesher->info, &mesher->layout, sizeof mesher->layout));
    }
    if (!job->has_cleared) return MB_OK;
    MB_TRY(mb_mesher_upload(mesher, &mesher->signs, job->signs, sign_bytes(mesher)));
    MB_TRY(mb_mesher_upload(mesher, &mesher->contents, job->contents, content_bytes(mesher)));
    return mb_mesher_count(mesher);
}

mb_status mb_mesher_avoid(mb_mesher *mesher, mb_mesh *drops, size_t count) {
    if (!count || !mesher->vertex_count) return MB_OK;
    avoidance job = {.mesher = mesher};
    mb_status status = visit_points(&job, drops, count, clear_point);
    if (status == MB_OK) status = visit_points(&job, drops, count, trim_edges);
    for (size_t i = 0; status == MB_OK && job.signs && i < count; i++)
        if (focus(&job, &drops[i]) && is_buried(&job)) mb_mesh_free(&drops[i]);
    if (status == MB_OK) status = upload_changes(&job);
    free(job.signs);
    free(job.contents);
    free(job.trims.items);
    return status;
}
