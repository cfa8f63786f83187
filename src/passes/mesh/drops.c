/* Each clump of small balls gets a patch. A piece that holds one of its balls and stays clear of
 * the patch's walls is a drop. It claims all the balls in it, so no other patch gives it again. A
 * piece that meets a wall gets a wider patch in the next round, until it proves large. */
#include "passes/mesh/drops.h"

#include "geom/boxes.h"
#include "geom/clumps.h"
#include "geom/mesh_arrays.h"
#include "geom/pieces.h"
#include "passes/mesh/patches.h"

#include <stdlib.h>

enum { MAX_ROUNDS = 16 };

/* Each of a patch's points sums all its balls, so a wide one with many gets few cells a side. */
enum { MOST_CELLS = MB_MAX_PATCH_CELLS - 3, FEW_CELLS = 26, MANY_BALLS = 2048 };

/* A drop's radius in its own cells. At the least, a lone ball is an octahedron. */
static const double most_detail = 2.1, least_detail = 0.9;

/* From a clump's centres to the walls of its first patch, in radii. */
static const double first_margin = 1.8;

/* A piece of so many cubic cells is the grid's to find. */
static const double large_volume = 8;

typedef struct attempt {
    mb_box box;
    double margin;
    bool is_due;  /* in the next round */
    bool is_over; /* it is large, or part of another clump's piece */
} attempt;

typedef struct search {
    const mb_mesher *like;
    mb_drops *drops;
    double detail;
    mb_source_tree tree;
    uint32_t *owners;
    mb_list clumps, patches;
    attempt *attempts; /* of each clump */
} search;

bool mb_may_have_drops(const mb_balls *balls, double cell) {
    const mb_traits *traits = &balls->traits;
    if (!traits->positive_count) return false;
    const mb_ball least = {.radius = traits->min_thickness,
                           .weight = traits->min_positive_weight,
                           .offset = traits->max_offset};
    const mb_source source = mb_source_of(&balls->falloff, &least, NULL, NULL);
    const Kernel kernel = mb_falloff_kernel(&balls->falloff);
    const double threshold = balls->falloff.threshold;
    if (mb_source_least_term(kernel, &source, MB_SMALL_CELLS * cell) > threshold) return false;
    const bool are_alike = mb_traits_are_alike(traits) && traits->max_offset == 0;
    return !are_alike || mb_is_small(kernel, threshold, &source, cell);
}

/* The point of the crop box that stands for a centre, from the piece's origin. */
static void place_centre(const search *job, const mb_mesh *piece, const double *centre,
                         double *place) {
    const mb_box *crop = job->like->desc->crop;
    for (int axis = 0; axis < 3; axis++) {
        place[axis] = centre[axis] - piece->origin[axis];
        if (!crop) continue;
        const double inset = piece->cell / 256;
        place[axis] = MB_CLAMP(place[axis], crop->low[axis] - piece->origin[axis] + inset,
                               crop->high[axis] - piece->origin[axis] - inset);
    }
}

/* Leaves the positive balls in the piece as the tree's `found`. */
static bool find_held(search *job, const mb_mesh *piece, const mb_box *box) {
    mb_list *found = &job->tree.found;
    const mb_box placed = mb_box_moved(*box, piece->origin);
    if (!mb_sources_find(&job->tree, &placed)) return false;
    uint32_t *indices = found->items;
    size_t held = 0;
    for (size_t i = 0; i < found->count; i++) {
        double place[3];
        place_centre(job, piece, job->tree.sources[indices[i]].element.centre, place);
        const mb_box point = mb_box_around(place, 0);
        if (job->owners[indices[i]] != MB_NO_CLUMP && mb_box_gap2(&point, box) == 0 &&
            mb_mesh_encloses(piece, place))
            indices[held++] = indices[i];
    }
    found->count = held;
    return true;
}

static bool meets_wall(const mb_patch *patch, const mb_box *box) {
    bool meets = false;
    for (int axis = 0; axis < 3; axis++)
        meets |= box->low[axis] < (patch->low[axis] + 0.01) * patch->cell ||
                 box->high[axis] > (patch->high[axis] - 0.01) * patch->cell;
    return meets;
}

static mb_status keep_drop(search *job, const mb_mesh *piece) {
    mb_list *meshes = &job->drops->meshes;
    mb_mesh copy;
    if (!mb_list_reserve(meshes, 1, sizeof copy) || !mb_mesh_copy(&copy, piece))
        return MB_FAIL_MEMORY(job->like->error);
    ((mb_mesh *)meshes->items)[meshes->count++] = copy;
    const uint32_t *held = job->tree.found.items;
    for (size_t i = 0; i < job->tree.found.count; i++)
        job->drops->holds_ball[job->tree.sources[held[i]].number] = true;
    return MB_OK;
}

/* One clump goes on for all that the piece holds. */
static void widen(search *job, uint32_t owner, const mb_mesh *piece, const mb_box *box) {
    attempt *next = &job->attempts[owner];
    if (next->is_over) return;
    next->is_over = piece->volume > large_volume * cubed(job->like->cell);
    const uint32_t *held = job->tree.found.items;
    for (size_t i = 0; i < job->tree.found.count; i++) {
        const uint32_t other = job->owners[held[i]];
        if (other == MB_LARGE_BODY)
            next->is_over = true;
        else if (other != owner && !job->attempts[other].is_due)
            job->attempts[other].is_over = true;
    }
    if (!next->is_due) next->margin *= 2;
    next->is_due = true;
    const mb_box placed = mb_box_moved(*box, piece->origin);
    mb_box_add(&next->box, placed.low, 0);
    mb_box_add(&next->box, placed.high, 0);
}

static mb_status judge_piece(void *user, const mb_patch *patch, const mb_mesh *piece) {
    search *job = user;
    if (piece->volume <= 0) return MB_OK;
    const mb_box box = mb_mesh_box(piece);
    if (!find_held(job, piece, &box)) return MB_FAIL_MEMORY(job->like->error);
    bool is_own = false;
    const uint32_t *held = job->tree.found.items;
    for (size_t i = 0; i < job->tree.found.count; i++) {
        if (job->drops->holds_ball[job->tree.sources[held[i]].number]) return MB_OK;
        is_own |= job->owners[held[i]] == patch->owner;
    }
    if (!is_own) return MB_OK;
    if (!meets_wall(patch, &box)) return keep_drop(job, piece);
    widen(job, patch->owner, piece, &box);
    return MB_OK;
}

/* The largest ball's centre is a grid point. A patch no finer than the grid would add nothing. */
static bool plan_patch(const search *job, uint32_t owner, int round, mb_patch *patch) {
    const mb_clump *clump = (const mb_clump *)job->clumps.items + owner;
    const attempt *next = &job->attempts[owner];
    const mb_box box = mb_box_widened(next->box, next->margin);
    const double across = mb_box_width(&clump->centres) / clump->radius * job->detail;
    const double cells = clump->count > MANY_BALLS ? FEW_CELLS
                         : round                   ? fmin(FEW_CELLS + across, MOST_CELLS)
                                                   : MOST_CELLS;
    const double cell = fmax(clump->radius / job->detail, mb_box_width(&box) / cells);
    const bool fits =
        mb_patch_around(patch, &box, job->tree.sources[clump->source].element.centre, cell);
    patch->owner = owner;
    return fits && cell <= 1.001 * job->like->cell;
}

static mb_status run_rounds(search *job) {
    const mb_patch_job patches = {job->like, &job->tree, judge_piece, job};
    for (int round = 0; round < MAX_ROUNDS; round++) {
        job->patches.count = 0;
        for (uint32_t i = 0; i < job->clumps.count; i++) {
            attempt *next = &job->attempts[i];
            mb_patch patch;
            if (next->is_due && !next->is_over && plan_patch(job, i, round, &patch) &&
                !mb_list_push(&job->patches, &patch, sizeof patch))
                return MB_FAIL_MEMORY(job->like->error);
            next->is_due = false;
        }
        if (!job->patches.count) break;
        MB_TRY(mb_mesh_patches(&patches, job->patches.items, job->patches.count));
    }
    return MB_OK;
}

static bool begin_search(search *job, const mb_roster *roster, double spare_triangles) {
    const mb_balls *scene = job->like->balls;
    job->drops->holds_ball = calloc(scene->count, sizeof(bool));
    job->owners = calloc(scene->count, sizeof *job->owners);
    if (!job->drops->holds_ball || !job->owners ||
        !mb_sources_build(&job->tree, &scene->falloff, roster, job->like->group) ||
        !mb_find_clumps(&job->tree, job->like->cell, &job->clumps, job->owners))
        return false;
    job->attempts = calloc(job->clumps.count + 1, sizeof *job->attempts);
    if (!job->attempts) return false;
    for (size_t i = 0; i < job->clumps.count; i++) {
        const mb_clump *clump = (const mb_clump *)job->clumps.items + i;
        job->attempts[i] = (attempt){clump->centres, first_margin * clump->radius, .is_due = true};
    }
    double members = 1;
    for (size_t i = 0; i < job->tree.count; i++) members += job->owners[i] < MB_LARGE_BODY;
    /* A few large triangles cover a sphere less well than many small ones. */
    const double area = fmax(spare_triangles, 0) / members / (1.5 * MB_TRIANGLE_DENSITY);
    job->detail = MB_CLAMP(sqrt(area / (4 * MB_PI)), least_detail, most_detail);
    return true;
}

static bool has_small_ball(const mb_mesher *like, const mb_roster *roster) {
    const mb_falloff *falloff = &like->balls->falloff;
    const Kernel kernel = mb_falloff_kernel(falloff);
    for (size_t i = 0; i < roster->count; i++) {
        if (roster->balls[i].radius <= 0 || mb_roster_group(roster, i) != like->group) continue;
        mb_form form;
        const mb_source source =
            mb_source_of(falloff, &roster->balls[i], mb_roster_shape(roster, i), &form);
        if (mb_is_small(kernel, falloff->threshold, &source, like->cell)) return true;
    }
    return false;
}

mb_status mb_drops_find(mb_drops *drops, const mb_mesher *like, const mb_roster *roster,
                        double spare_triangles) {
    if (!has_small_ball(like, roster)) return MB_OK;
    search job = {.like = like, .drops = drops};
    mb_status status =
        begin_search(&job, roster, spare_triangles) ? MB_OK : MB_FAIL_MEMORY(like->error);
    if (status == MB_OK) status = run_rounds(&job);
    mb_sources_free(&job.tree);
    free(job.owners);
    free(job.clumps.items);
    free(job.patches.items);
    free(job.attempts);
    return status;
}

void mb_drops_free(mb_drops *drops) {
    for (size_t i = 0; i < drops->meshes.count; i++)
        mb_mesh_free((mb_mesh *)drops->meshes.items + i);
    free(drops->meshes.items);
    free(drops->holds_ball);
    *drops = (mb_drops){0};
}
