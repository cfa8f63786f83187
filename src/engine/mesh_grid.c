#include "engine/mesh_grid.h"

#include "core/numbers.h"
#include "engine/mesh.h"

mb_meshing mb_meshing_begin(mb_scene *scene, const mb_mesh_desc *desc, mb_error *error) {
    return (mb_meshing){
        .scene = scene,
        .mesher = {.gpu = scene->gpu, .balls = &scene->balls, .desc = desc, .error = error},
        .start = mb_now()};
}

void mb_meshing_end_stage(mb_meshing *job, const char *name, double next_end) {
    mb_timing *timing = &job->timing;
    const double ms = mb_milliseconds_since(job->start);
    timing->passes[timing->pass_count].name = name;
    timing->passes[timing->pass_count++].ms = ms - timing->frame_ms;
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

/* Where the densities can be found on the mesh's own grid, that saves a sort. */
static mb_status file_balls(mb_meshing *job) {
    mb_scene *scene = job->scene;
    job->divides_weights = mb_scene_needs_densities(scene) && !job->mesher.desc->crop &&
                           mb_density_can_use(&job->mesher.grid);
    const mb_work work = {.scene = scene,
                          .recorder = record_filing,
                          .job = &job,
                          .finds_densities = job->divides_weights};
    return mb_work_run(&work, NULL, job->mesher.error);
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
    mb_meshing_end_stage(job, "signs", 0.55);
    MB_TRY(mb_mesher_count(mesher));
    mb_meshing_end_stage(job, "count", 1);
    return MB_OK;
}

/* Where the balls' own areas leave any doubt, counts the triangles of a far coarser mesh. */
static mb_status estimate_triangles(mb_meshing *job, double limit) {
    mb_mesher *fine = &job->mesher;
    const mb_balls *balls = fine->balls;
    const double spheres = mb_is_inverse_square(balls) ? 1 : balls->count;
    const double most = MB_TRIANGLE_DENSITY * spheres * 4 * MB_PI * squared(fine->range);
    const double coarser =
        fmax(fmin(fine->range / (balls->count < 10000 ? 14 : 7), fine->width / 16),
             fine->side / MB_MAX_MESH_SIDE * 1.1);
    if (most <= limit || coarser < 2) return MB_OK;
    mb_meshing trial = mb_meshing_begin(job->scene, fine->desc, fine->error);
    trial.mesher.is_quiet = true;
    trial.mesher.shown = fine->shown;
    const bool has_surface = mb_mesher_plan(&trial.mesher, fine->cell * coarser);
    const bool fits = trial.mesher.side <= MB_MAX_MESH_SIDE;
    const mb_status status = has_surface && fits ? count_triangles(&trial) : MB_OK;
    const double estimate = trial.mesher.triangle_count * squared(coarser);
    if (estimate > limit) fine->triangle_count = estimate;
    mb_mesher_release(&trial.mesher);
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
    mb_meshing next = mb_meshing_begin(job->scene, mesher->desc, mesher->error);
    next.start = job->start;
    next.mesher.is_quiet = mesher->is_quiet;
    next.mesher.is_island = mesher->is_island;
    next.mesher.shown = mesher->shown;
    mb_mesher_release(&job->mesher);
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

mb_status mb_meshing_emit(mb_meshing *job, const mb_list *drops, uint32_t slab_triangles,
                          mb_mesh *mesh) {
    mb_mesher *mesher = &job->mesher;
    mesh->cell = mesher->cell;
    for (int axis = 0; axis < 3; axis++) mesh->origin[axis] = mesher->origin[axis];
    MB_TRY(mb_mesher_avoid(mesher, drops->items, drops->count));
    return mb_mesher_emit(mesher, slab_triangles, mesh);
}
