/* Puts a mesh together from the main island, any others, and the drops. Most scenes are one island
 * with no drops, and their balls never leave the device. */
#include "engine/mesh.h"

#include "engine/mesh_islands.h"
#include "geom/boxes.h"
#include "geom/pieces.h"

/* Sets the mesh's origin, and takes over the arrays if they count from it. */
static mb_status start_assembly(mb_archipelago *all, mb_mesh *part) {
    mb_mesh *mesh = all->whole.mesh;
    mesh->cell = part->cell;
    mb_choose_origin(all->desc, part->cell, mesh->origin);
    const bool leads = part->vertex_count && 2 * all->main.count > all->scene->balls.count;
    if (!leads && mb_distance2(part->origin, mesh->origin) > 0)
        return mb_assembly_add(&all->whole, part, all->error);
    *mesh = *part;
    *part = (mb_mesh){0};
    all->whole.vertex_room = mesh->vertex_count;
    all->whole.triangle_room = mesh->triangle_count;
    return MB_OK;
}

static mb_status find_drops(mb_archipelago *all, double spare_triangles) {
    if (all->scene->host_buffer.handle || mb_is_liquid(&all->scene->balls) || !mb_may_have_drops(&all->scene->balls, all->like.cell))
        return MB_OK;
    MB_TRY(mb_archipelago_read(all));
    return mb_drops_find(&all->drops, &all->like, &all->roster, spare_triangles);
}

/* The main island settles the cell, by its share of the budget. */
static mb_status mesh_main_island(mb_archipelago *all, mb_meshing *job, double cell) {
    const double budget = (double)all->desc->triangle_budget;
    const double balls = all->scene->balls.count, on_main = (double)all->main.count;
    const double share = 2 * on_main > balls || on_main == 0 ? 1 : on_main / balls;
    MB_TRY(mb_meshing_count(job, cell, budget > 0 ? fmax(budget * share, 1) : 0));
    all->like.cell = job->mesher.cell;
    all->like.shown = job->mesher.shown;
    const double limit = budget > 0 ? fmin(budget, MB_MAX_TRIANGLES) : MB_MAX_TRIANGLES;
    MB_TRY(find_drops(all, limit - job->mesher.triangle_count / share));
    mb_mesh part = {0};
    mb_status status = mb_meshing_emit(job, &all->drops.meshes, all->slab_triangles, &part);
    all->like.shown = job->mesher.shown;
    if (status == MB_OK) status = start_assembly(all, &part);
    mb_mesh_free(&part);
    return status;
}

/* Everything but the drops, which it only finds. */
static mb_status mesh_islands(mb_archipelago *all, mb_meshing *job, double cell) {
    mb_scene *main_scene = NULL;
    MB_TRY(mb_archipelago_chart(all, cell, &main_scene));
    const struct timespec start = job->start;
    *job = mb_meshing_begin(main_scene, all->desc, all->error);
    job->start = start;
    job->mesher.shown = all->like.shown;
    job->mesher.is_island =
        all->islands.count > 1 && 2 * all->main.count <= all->scene->balls.count;
    const mb_status status = mesh_main_island(all, job, cell);
    mb_mesher_release(&job->mesher);
    return status == MB_OK ? mb_archipelago_add_others(all) : status;
}

static mb_status assemble(mb_archipelago *all, mb_meshing *job) {
    mb_mesh *mesh = all->whole.mesh;
    const size_t budget = all->desc->triangle_budget;
    MB_TRY(mesh_islands(all, job, all->desc->cell));
    while (budget && mesh->triangle_count > budget) {
        const double excess = (double)mesh->triangle_count / (double)budget;
        const double cell = mb_coarser_cell(mesh->cell, excess);
        mb_mesh_free(mesh);
        mb_drops_free(&all->drops);
        all->whole = (mb_assembly){.mesh = mesh, .crop = all->desc->crop};
        MB_TRY(mesh_islands(all, job, cell));
    }
    const mb_mesh *drops = all->drops.meshes.items;
    for (size_t i = 0; i < all->drops.meshes.count; i++)
        MB_TRY(mb_assembly_add(&all->whole, &drops[i], all->error));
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
    *mesh = (mb_mesh){0};
    MB_TRY(check_desc(desc, error));
    const mb_box bulk = scene->balls.count
                            ? mb_box_moved(scene->balls.traits.bulk, scene->balls.origin)
                            : (mb_box){{0}, {0}};
    mb_mesh_desc placed = *desc;
    if (!placed.centres) placed.centres = &bulk;
    mb_archipelago all = {.scene = scene,
                          .desc = &placed,
                          .slab_triangles = slab_triangles,
                          .error = error,
                          .like = {scene->gpu, &scene->balls, &placed, .error = error},
                          .whole = {.mesh = mesh, .crop = desc->crop}};
    mb_meshing job = {.start = mb_now()};
    mb_status status = assemble(&all, &job);
    mb_archipelago_free(&all);
    mb_meshing_end_stage(&job, "emit", 1);
    if (status == MB_OK) status = mb_mesh_sift(mesh, desc->min_volume, error);
    mb_meshing_end_stage(&job, "pieces", 1);
    mesh->timing = job.timing;
    if (status != MB_OK) mb_mesh_free(mesh);
    return status;
}

mb_status mb_scene_mesh(mb_scene *scene, const mb_mesh_desc *desc, mb_mesh *mesh, mb_error *error) {
    MB_REQUIRE(error, mesh);
    *mesh = (mb_mesh){0};
    MB_REQUIRE(error, scene);
    MB_REQUIRE(error, desc);
    MB_REQUIRE_UNRESERVED(error, desc);
    return mb_scene_mesh_in_slabs(scene, desc, scene->gpu->tuning.mesh.slab, mesh, error);
}
