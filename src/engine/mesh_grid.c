#include "engine/mesh_grid.h"

#include "core/numbers.h"
#include "engine/mesh.h"

#include <string.h>

mb_meshing mb_meshing_begin(mb_scene *scene, const mb_mesher *like, mb_keeping keeping) {
    mb_meshing job = {.scene = scene,
                      .mesher = {scene->gpu, &scene->balls, like->desc, like->error,
                                 .group = like->group, .keeping = keeping, .shown = like->shown},
                      .start = mb_now()};
    if (keeping) mb_mesher_move_memory(&job.mesher, &scene->idle_mesher);
    return job;
}

void mb_meshing_end(mb_meshing *job) {
    if (job->mesher.keeping)
        mb_mesher_move_memory(&job->scene->idle_mesher, &job->mesher);
    else
        mb_mesher_release(job->scene->gpu, &job->mesher);
}

/* Stages of one name add up. */
void mb_meshing_end_stage(mb_meshing *job, const char *name, double next_end) {
    mb_timing *timing = &job->timing;
    const double ms = mb_milliseconds_since(job->start);
    size_t stage = 0;
    while (stage < (size_t)timing->pass_count && strcmp(timing->passes[stage].name, name) != 0)
        stage++;
    timing->pass_count += stage == (size_t)timing->pass_count;
    timing->passes[stage].name = name;
    timing->passes[stage].ms += ms - timing->frame_ms;
    timing->frame_ms = ms;
    job->mesher.stage_start = job->mesher.stage_end;
    job->mesher.stage_end = next_end;
}

static void record_filing(mb_batch *batch, const void *pointer) {
    mb_meshing *job = *(mb_meshing *const *)pointer;
    mb_scene *scene = job->scene;
    mb_grid *grid = &job->mesher.grid;
    if (mb_is_inverse_square(&scene->balls))
        mb_tree_record(batch, &job->mesher.tree, &job->mesher.sort, &scene->balls);
    mb_grid_record(batch, grid, &scene->balls, &job->mesher.sort);
    if (job->divides_weights)
        mb_density_record_on(batch, &scene->density_pass, &scene->balls, grid);
}

/* A mesh needs the room, unless the scene's scratch memory is to serve again. */
static bool may_free_scratch(const mb_meshing *job) {
    return !job->mesher.keeping && !job->scene->is_prepared;
}

/* By itself, so that its memory has gone before the grid's comes. */
static mb_status fit_liquid(mb_meshing *job) {
    mb_scene *scene = job->scene;
    const bool has_attributes = job->mesher.desc->attribute_count;
    if (has_attributes && !scene->liquid_pass.list.handle) scene->derived_revision = 0;
    if (!may_free_scratch(job) || scene->host_buffer.handle) return MB_OK;
    MB_TRY(mb_work_derive(scene, job->mesher.error));
    mb_sort_release(scene->gpu, &scene->sort);
    if (!has_attributes) mb_liquid_pass_release(scene->gpu, &scene->liquid_pass);
    return MB_OK;
}

/* Where the densities can be found on the mesh's own grid, that saves a sort. */
static mb_status file_balls(mb_meshing *job) {
    mb_scene *scene = job->scene;
    if (job->mesher.filed_cell == job->mesher.cell) return MB_OK;
    if (mb_is_liquid(&scene->balls)) MB_TRY(fit_liquid(job));
    job->divides_weights = mb_scene_needs_densities(scene) && !job->mesher.desc->crop &&
                           mb_density_can_use(&job->mesher.grid);
    const mb_work work = {.scene = scene,
                          .recorder = record_filing,
                          .job = &job,
                          .finds_densities = job->divides_weights};
    MB_TRY(mb_work_run(&work, NULL, job->mesher.error));
    if (mb_mesher_has_rivals(&job->mesher)) job->mesher.filed_cell = job->mesher.cell;
    return MB_OK;
}

static mb_status count_triangles(mb_meshing *job) {
    mb_mesher *mesher = &job->mesher;
    MB_TRY(mb_mesher_expect_bricks(mesher));
    MB_TRY(mb_mesher_expect_lists(mesher));
    MB_TRY(mb_mesher_expect_signs(mesher));
    MB_TRY(mb_mesher_expect_count(mesher));
    MB_TRY(mb_mesher_expect_emit(mesher));
    mesher->is_listed = false;
    MB_TRY(file_balls(job));
    mb_meshing_end_stage(job, "sort", 0.1);
    MB_TRY(mb_mesher_find_bricks(mesher));
    mb_meshing_end_stage(job, "bounds", 0.55);
    if (mesher->triangle_count > MB_MAX_TRIANGLES) return MB_OK;
    MB_TRY(mb_mesher_list_shapes(mesher));
    MB_TRY(mb_mesher_find_signs(mesher));
    MB_TRY(mb_mesher_yield_points(mesher));
    mb_meshing_end_stage(job, "signs", 0.55);
    MB_TRY(mb_mesher_count(mesher));
    mb_meshing_end_stage(job, "count", 1);
    return MB_OK;
}

/* Where the balls' own areas leave any doubt, counts the triangles of a far coarser mesh. */
static mb_status estimate_triangles(mb_meshing *job, double limit) {
    mb_mesher *fine = &job->mesher;
    const mb_balls *balls = fine->balls;
    const double spheres =
        mb_is_inverse_square(balls) ? 1 : balls->traits.group_counts[fine->group];
    const double most = MB_TRIANGLE_DENSITY * spheres * 4 * MB_PI * squared(fine->range);
    double coarser = fmax(fmin(fine->range / (balls->count < 10000 ? 14 : 7), fine->width / 16),
                          fine->side / MB_MAX_MESH_SIDE * 1.1);
    /* A rod or a disc that is thinner than the cell would count as a whole cell thick. */
    if (balls->traits.has_shapes) coarser = fmin(coarser, balls->traits.min_thickness / fine->cell);
    if (most <= limit || coarser < 2 || fine->keeping == MB_KEEPS_FOR_FRAMES) return MB_OK;
    mb_meshing trial = mb_meshing_begin(job->scene, fine, MB_KEEPS_NOTHING);
    trial.mesher.is_quiet = true;
    const bool has_surface = mb_mesher_plan(&trial.mesher, fine->cell * coarser);
    const bool fits = trial.mesher.side <= MB_MAX_MESH_SIDE;
    const mb_status status = has_surface && fits ? count_triangles(&trial) : MB_OK;
    const double estimate = trial.mesher.triangle_count * squared(coarser);
    if (estimate > limit) fine->triangle_count = estimate;
    mb_meshing_end(&trial);
    return status;
}

static mb_status refuse(const mb_mesher *mesher) {
    const double cell = mesher->cell, triangles = mesher->triangle_count;
    const double by_triangles = sqrt(triangles / MB_MAX_TRIANGLES) * 1.5;
    const double enough =
        mb_round_cell(cell * fmax(by_triangles, mesher->side / MB_MAX_MESH_SIDE), ceil);
    if (triangles > MB_MAX_TRIANGLES)
        return MB_FAIL(mesher->error, MB_ERROR_LIMIT,
                       "a cell of %g gives about %.2g triangles, past the limit of %d; a cell of "
                       "%g would do",
                       cell, triangles, MB_MAX_TRIANGLES, enough);
    return MB_FAIL(mesher->error, MB_ERROR_LIMIT,
                   "a cell of %g gives a grid about %.2g cells wide, past the limit of %d; a cell "
                   "of %g would do, or a crop box",
                   cell, mesher->side, MB_MAX_MESH_SIDE, enough);
}

/* Starts again on a coarser grid, after too many triangles. The clock runs on. */
static double coarsen(mb_meshing *job, double limit) {
    const mb_mesher *mesher = &job->mesher;
    const double cell = mb_coarser_cell(mesher->cell, mesher->triangle_count / limit);
    mb_meshing_end(job);
    mb_meshing next = mb_meshing_begin(job->scene, mesher, mesher->keeping);
    next.timing = job->timing;
    next.start = job->start;
    next.mesher.is_quiet = mesher->is_quiet;
    next.mesher.is_island = mesher->is_island;
    next.mesher.numbers = mesher->numbers;
    *job = next;
    return cell;
}

mb_status mb_meshing_count(mb_meshing *job, double cell, double budget) {
    mb_mesher *mesher = &job->mesher;
    const double limit = budget > 0 ? fmin(budget, MB_MAX_TRIANGLES) : MB_MAX_TRIANGLES;
    while (mb_mesher_plan(mesher, cell)) {
        MB_TRY(estimate_triangles(job, limit));
        if (mesher->triangle_count == 0) {
            if (mesher->side > MB_MAX_MESH_SIDE) return refuse(mesher);
            MB_TRY(count_triangles(job));
        }
        if (mesher->triangle_count <= limit) break;
        if (budget <= 0) return refuse(mesher);
        cell = coarsen(job, limit);
    }
    return MB_OK;
}

static void record_cluster_means(mb_batch *batch, const void *pointer) {
    const mb_meshing *job = pointer;
    for (size_t i = 0; 4 * i < mb_attribute_width(job->mesher.desc); i++)
        mb_liquid_record_means(batch, &job->scene->liquid_pass, &job->scene->balls,
                               &job->mesher.ball_values[i]);
}

static mb_status load_attributes(mb_meshing *job) {
    mb_mesher *mesher = &job->mesher;
    if (!mesher->vertex_count || !mesher->desc->attribute_count) return MB_OK;
    MB_TRY(mb_mesher_load_attributes(mesher));
    if (!mb_is_liquid(mesher->balls)) return MB_OK;
    return mb_gpu_run(mesher->gpu, record_cluster_means, job, NULL, mesher->error);
}

/* The grid has its own copy. The plane stays bound, but only attributes would read it. */
static mb_status free_derived_looks(mb_meshing *job) {
    mb_scene *scene = job->scene;
    if (!may_free_scratch(job) || !scene->derived_looks.handle || job->mesher.desc->attribute_count)
        return MB_OK;
    scene->derived_revision = 0;
    mb_buffer_release(scene->gpu, &scene->derived_looks);
    return mb_mesher_reserve(&job->mesher, &scene->derived_looks, 0);
}

mb_status mb_meshing_emit(mb_meshing *job, const mb_list *drops, uint32_t slab_triangles,
                          mb_mesh *mesh) {
    mb_mesher *mesher = &job->mesher;
    mesh->cell = mesher->cell;
    if (mesher->vertex_count) memcpy(mesh->origin, mesher->origin, sizeof mesh->origin);
    MB_TRY(mb_mesher_avoid(mesher, drops->items, drops->count));
    MB_TRY(load_attributes(job));
    MB_TRY(free_derived_looks(job));
    return mb_mesher_emit(mesher, slab_triangles, mesh);
}
