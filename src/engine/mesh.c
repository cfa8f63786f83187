/* Puts the mesher's steps in order, and coarsens or refuses a mesh that would be too large. */
#include "engine/mesh.h"

#include "core/clock.h"
#include "core/numbers.h"
#include "engine/work.h"
#include "geom/pieces.h"
#include "passes/mesh/mesher.h"

#include <stdlib.h>

typedef struct meshing {
    mb_scene *scene;
    mb_mesher mesher;
    bool divides_weights;
    struct timespec start;
    mb_timing timing;
} meshing;

static meshing begin_meshing(mb_scene *scene, const mb_mesh_desc *desc, mb_error *error) {
    return (meshing){
        .scene = scene,
        .mesher = {.gpu = scene->gpu, .balls = &scene->balls, .desc = desc, .error = error},
        .start = mb_now()};
}

/* Ends the stage of this name. The next one brings the work up to the share `next_end`. */
static void end_stage(meshing *job, const char *name, double next_end) {
    mb_timing *timing = &job->timing;
    const double ms = mb_milliseconds_since(job->start);
    timing->passes[timing->pass_count].name = name;
    timing->passes[timing->pass_count++].ms = ms - timing->frame_ms;
    timing->frame_ms = ms;
    job->mesher.stage_start = job->mesher.stage_end;
    job->mesher.stage_end = next_end;
}

static void record_filing(mb_batch *batch, const void *pointer) {
    meshing *job = *(meshing *const *)pointer;
    mb_scene *scene = job->scene;
    mb_grid *grid = &job->mesher.grid;
    if (mb_is_endless(&scene->balls))
        mb_tree_record(batch, &job->mesher.tree, &job->mesher.sort, &scene->balls);
    mb_grid_record(batch, grid, &scene->balls, &job->mesher.sort);
    if (job->divides_weights)
        mb_density_record_on(batch, &scene->density_pass, &scene->balls, grid);
}

/* Where the densities can be found on the mesh's own grid, that saves a sort. */
static mb_status file_balls(meshing *job) {
    mb_scene *scene = job->scene;
    job->divides_weights = mb_scene_needs_densities(scene) && !job->mesher.desc->crop &&
                           mb_density_can_use(&job->mesher.grid);
    const mb_work work = {.scene = scene,
                          .recorder = record_filing,
                          .job = &job,
                          .finds_densities = job->divides_weights};
    return mb_work_run(&work, NULL, job->mesher.error);
}

static mb_status count_triangles(meshing *job) {
    mb_mesher *mesher = &job->mesher;
    MB_TRY(mb_mesher_expect_bricks(mesher));
    MB_TRY(mb_mesher_expect_signs(mesher));
    MB_TRY(mb_mesher_expect_count(mesher));
    MB_TRY(mb_mesher_expect_emit(mesher));
    MB_TRY(file_balls(job));
    end_stage(job, "sort", 0.1);
    MB_TRY(mb_mesher_find_bricks(mesher));
    end_stage(job, "bounds", 0.55);
    if (mesher->triangle_count > MB_MAX_TRIANGLES) return MB_OK;
    MB_TRY(mb_mesher_find_signs(mesher));
    end_stage(job, "signs", 0.55);
    MB_TRY(mb_mesher_count(mesher));
    end_stage(job, "count", 1);
    return MB_OK;
}

/* Where the balls' own areas leave any doubt, counts the triangles of a far coarser mesh. */
static mb_status estimate_triangles(meshing *job, double limit) {
    mb_mesher *fine = &job->mesher;
    const mb_balls *balls = fine->balls;
    const double spheres = mb_is_endless(balls) ? 1 : balls->count;
    const double most = MB_TRIANGLE_DENSITY * spheres * 4 * MB_PI * squared(fine->range);
    const double coarser =
        fmax(fmin(fine->range / (balls->count < 10000 ? 14 : 7), fine->width / 16),
             fine->side / MB_MAX_MESH_SIDE * 1.1);
    if (most <= limit || coarser < 2) return MB_OK;
    meshing trial = begin_meshing(job->scene, fine->desc, fine->error);
    trial.mesher.is_trial = true;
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
static double coarsen(meshing *job, double limit) {
    const mb_mesher *mesher = &job->mesher;
    const double growth = MB_CLAMP(1.05 * sqrt(mesher->triangle_count / limit), 1.15, 4);
    const double cell = mb_round_cell(mesher->cell * growth, ceil);
    meshing next = begin_meshing(job->scene, mesher->desc, mesher->error);
    next.start = job->start;
    next.mesher.shown = mesher->shown;
    mb_mesher_release(&job->mesher);
    *job = next;
    return cell;
}

static mb_status make_mesh(meshing *job, uint32_t slab_triangles, mb_mesh *mesh) {
    mb_mesher *mesher = &job->mesher;
    const size_t budget = mesher->desc->triangle_budget;
    const double limit = budget ? fmin((double)budget, MB_MAX_TRIANGLES) : MB_MAX_TRIANGLES;
    for (mesh->cell = mesher->desc->cell; mb_mesher_plan(mesher, mesh->cell);
         mesh->cell = coarsen(job, limit)) {
        for (int axis = 0; axis < 3; axis++) mesh->origin[axis] = mesher->origin[axis];
        MB_TRY(estimate_triangles(job, limit));
        if (mesher->triangle_count == 0) {
            if (mesher->side > MB_MAX_MESH_SIDE) return refuse(mesher);
            MB_TRY(count_triangles(job));
        }
        if (mesher->triangle_count <= limit) return mb_mesher_emit(mesher, slab_triangles, mesh);
        if (!budget) return refuse(mesher);
    }
    return MB_OK;
}

static mb_status check_desc(const mb_mesh_desc *desc, mb_error *error) {
    if (!(desc->cell >= 1 / MB_MAX_NUMBER && desc->cell <= MB_MAX_NUMBER))
        return MB_FAIL(error, MB_ERROR_ARGUMENT, "the cell must be from %g to %g, not %g",
                       1 / MB_MAX_NUMBER, MB_MAX_NUMBER, desc->cell);
    if (!(desc->min_volume >= 0 && isfinite(desc->min_volume)))
        return MB_FAIL(error, MB_ERROR_ARGUMENT, "the least volume must be finite, and 0 or more");
    if (desc->centres) MB_TRY(mb_check_box(desc->centres, error));
    if (!desc->crop) return MB_OK;
    MB_TRY(mb_check_box(desc->crop, error));
    for (int axis = 0; axis < 3; axis++)
        if (desc->crop->high[axis] - desc->crop->low[axis] < desc->cell / 64)
            return MB_FAIL(error, MB_ERROR_ARGUMENT,
                           "the crop box is thinner along %c than 1/64 of a cell of %g", 'x' + axis,
                           desc->cell);
    return MB_OK;
}

mb_status mb_scene_mesh_in_slabs(mb_scene *scene, const mb_mesh_desc *desc, uint32_t slab_triangles,
                                 mb_mesh *mesh, mb_error *error) {
    MB_TRY(check_desc(desc, error));
    meshing job = begin_meshing(scene, desc, error);
    mb_status status = make_mesh(&job, slab_triangles, mesh);
    mb_mesher_release(&job.mesher);
    end_stage(&job, "emit", 1);
    if (status == MB_OK) status = mb_mesh_sift(mesh, desc->min_volume, error);
    end_stage(&job, "pieces", 1);
    mesh->timing = job.timing;
    if (status != MB_OK) mb_mesh_free(mesh);
    return status;
}

mb_status mb_scene_mesh(mb_scene *scene, const mb_mesh_desc *desc, mb_mesh *mesh, mb_error *error) {
    MB_REQUIRE(error, mesh);
    *mesh = (mb_mesh){0};
    MB_REQUIRE(error, scene);
    MB_REQUIRE(error, desc);
    return mb_scene_mesh_in_slabs(scene, desc, scene->gpu->tuning.mesh.slab, mesh, error);
}

void mb_mesh_free(mb_mesh *mesh) {
    if (!mesh) return;
    free(mesh->positions);
    free(mesh->normals);
    free(mesh->colors);
    free(mesh->indices);
    *mesh = (mb_mesh){0};
}
