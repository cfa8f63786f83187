/* Puts a mesh together, a group at a time, from the main island, any others, and the drops. Most
 * scenes are one island with no drops, and their balls never leave the device. */
#include "engine/mesh.h"

#include "engine/mesh_islands.h"
#include "geom/boxes.h"
#include "geom/pieces.h"

#include <stdlib.h>

/* The first triangles set the mesh's origin. Those that count from it go straight into its arrays.
 */
static mb_status emit_main_island(mb_archipelago *all, mb_meshing *job) {
    mb_mesh *mesh = all->whole.mesh;
    const mb_mesher *mesher = &job->mesher;
    const mb_list *drops = &all->drops.meshes;
    if (!mesh->triangle_count) mb_choose_origin(all->desc, mesher->cell, mesh->origin);
    const bool leads = !mesh->triangle_count && 2 * all->main.count > all->scene->balls.count;
    if (!mesher->vertex_count || leads ||
        (!mesh->precise_positions && mb_distance2(mesher->origin, mesh->origin) == 0))
        return mb_meshing_emit(job, drops, all->slab_triangles, mesh);
    mesh->cell = mesher->cell;
    mb_mesh part = {.attribute_width = mesh->attribute_width};
    mb_status status = mb_meshing_emit(job, drops, all->slab_triangles, &part);
    if (status == MB_OK) status = mb_assembly_add(&all->whole, &part, all->error);
    mb_mesh_free(&part);
    return status;
}

static bool can_have_drops(const mb_scene *scene) {
    return !scene->host_buffer.handle && !mb_is_liquid(&scene->balls);
}

static mb_status find_drops(mb_archipelago *all, double spare_triangles) {
    if (!can_have_drops(all->scene) || !mb_may_have_drops(&all->scene->balls, all->like.cell))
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
    const double taken = (double)all->whole.mesh->triangle_count;
    MB_TRY(find_drops(all, limit - taken - job->mesher.triangle_count / share));
    MB_TRY(emit_main_island(all, job));
    all->like.shown = job->mesher.shown;
    return MB_OK;
}

/* All of a group but the drops, which it only finds. The job's clock runs on. */
static mb_status mesh_islands(mb_archipelago *all, mb_meshing *job, double cell) {
    mb_scene *main_scene = NULL;
    mb_drops_free(&all->drops);
    MB_TRY(mb_archipelago_chart(all, cell, &main_scene));
    const bool is_staged = main_scene != all->scene;
    mb_meshing next =
        mb_meshing_begin(main_scene, &all->like, is_staged ? MB_KEEPS_NOTHING : all->keeping);
    next.start = job->start;
    next.timing = job->timing;
    next.mesher.is_island = is_staged && 2 * all->main.count <= all->scene->balls.count;
    if (is_staged) next.mesher.numbers = &all->roster.numbers[all->main.first];
    *job = next;
    const mb_status status = mesh_main_island(all, job, cell);
    mb_meshing_end(job);
    return status == MB_OK ? mb_archipelago_add_others(all) : status;
}

static mb_status add_drops(mb_archipelago *all) {
    const mb_mesh *drops = all->drops.meshes.items;
    for (size_t i = 0; i < all->drops.meshes.count; i++)
        MB_TRY(mb_assembly_add(&all->whole, &drops[i], all->error));
    return MB_OK;
}

/* All groups share a cell. If the budget makes that grow after some have used it, or they pass the
 * budget together, this stops with the next cell to try. Else that is 0. */
static mb_status mesh_groups(mb_archipelago *all, mb_meshing *job, double cell, double *next_cell) {
    mb_mesh *mesh = all->whole.mesh;
    const size_t budget = all->desc->triangle_budget;
    size_t on_grids = 0;
    mb_mesh_empty(mesh);
    for (size_t i = 0; i < mesh->group_count; i++, cell = mesh->cell) {
        mb_mesh_group *group = &mesh->groups[i];
        *group = (mb_mesh_group){.first_vertex = mesh->vertex_count,
                                 .first_triangle = mesh->triangle_count};
        all->like.group = (int)i;
        MB_TRY(mesh_islands(all, job, cell));
        on_grids += mesh->triangle_count - group->first_triangle;
        *next_cell = mesh->cell > cell && group->first_triangle ? mesh->cell : 0;
        if (budget && on_grids > budget)
            *next_cell = mb_coarser_cell(mesh->cell, (double)on_grids / (double)budget);
        if (*next_cell > 0) break;
        all->limits.drops[i] = mesh->vertex_count;
        MB_TRY(add_drops(all));
        mb_meshing_end_stage(job, "emit", 1);
        group->vertex_count = mesh->vertex_count - group->first_vertex;
        group->triangle_count = mesh->triangle_count - group->first_triangle;
    }
    return MB_OK;
}

static mb_status assemble(mb_archipelago *all, mb_meshing *job) {
    for (double cell = all->desc->cell; cell > 0;) MB_TRY(mesh_groups(all, job, cell, &cell));
    return mb_mesh_grow(all->whole.mesh, 0, 0, false, all->error); /* an empty one has arrays too */
}

/* The rim of a flat shape and the tip of a long one are thinner than any cell, and the grid catches
 * crumbs of them. A piece that is really there holds an element's thickness, unless it has been
 * cut, or is a drop. */
static double crumb_volume(const mb_archipelago *all, double cell) {
    const mb_scene *scene = all->scene;
    const mb_traits *traits = &scene->traits;
    const mb_falloff *falloff = &scene->balls.falloff;
    const bool has_slender = traits->has_shapes && traits->max_radius > 4 * traits->min_thickness;
    if (!has_slender || !can_have_drops(scene)) return 0;
    const bool is_cut = traits->min_weight < 0 || traits->last_group > 0 || all->desc->crop ||
                        falloff->like == MB_LIKE_SPLASHSURF;
    const double thickness =
        traits->min_thickness * mb_falloff_visible_radius(falloff, traits->min_positive_weight);
    return 2 * cubed(MB_CLAMP(is_cut ? 0 : thickness, 0.6 * cell, 2 * cell));
}

static mb_status sift(mb_archipelago *all, bool repeats) {
    mb_mesh *mesh = all->whole.mesh;
    mb_list once = {0};
    all->limits.min_volume = all->desc->min_volume;
    all->limits.crumb_volume = crumb_volume(all, mesh->cell);
    const mb_status status = mb_mesh_sift_in(repeats ? &all->scene->idle_mesher.pairs : &once, mesh,
                                             &all->limits, all->error);
    free(once.items);
    return status;
}

/* Lists the groups and the attributes of a mesh that may have been used before. */
static mb_status lay_out(mb_mesh *mesh, const mb_scene *scene, const mb_mesh_desc *desc,
                         mb_error *error) {
    if (mesh->attribute_width != mb_attribute_width(desc)) mb_mesh_free(mesh);
    if (!mesh->groups) mesh->groups = calloc(MB_MAX_GROUPS, sizeof *mesh->groups);
    if (!mesh->attributes)
        mesh->attributes = calloc(MB_MAX_ATTRIBUTE_WIDTH, sizeof *mesh->attributes);
    if (!mesh->groups || !mesh->attributes) return MB_FAIL_MEMORY(error);
    mesh->group_count = scene->balls.traits.last_group + 1;
    mesh->attribute_count = desc->attribute_count;
    mesh->attribute_width = 0;
    for (size_t i = 0; i < desc->attribute_count; i++) {
        const mb_ball_attribute *given = &desc->attributes[i];
        mesh->attributes[i] =
            (mb_mesh_attribute){given->name, given->components, mesh->attribute_width};
        mesh->attribute_width += given->components;
    }
    return MB_OK;
}

static mb_status check_attributes(const mb_mesh_desc *desc, mb_error *error) {
    if (desc->attribute_count) MB_REQUIRE(error, desc->attributes);
    size_t width = 0;
    for (size_t i = 0; i < desc->attribute_count; i++) {
        const mb_ball_attribute *attribute = &desc->attributes[i];
        MB_REQUIRE(error, attribute->name);
        if (attribute->count) MB_REQUIRE(error, attribute->values.first);
        if (attribute->components < 1 || attribute->components > 4)
            return MB_FAIL(
                error, MB_ERROR_ARGUMENT,
                "the attribute '%.60s' has %zu numbers, and a vertex takes 1 to 4 of each",
                attribute->name, attribute->components);
        if ((width += attribute->components) > MB_MAX_ATTRIBUTE_WIDTH)
            return MB_FAIL(error, MB_ERROR_LIMIT,
                           "the attributes are past the limit of %d numbers a vertex",
                           MB_MAX_ATTRIBUTE_WIDTH);
    }
    return MB_OK;
}

static mb_status check_desc(const mb_mesh_desc *desc, mb_error *error) {
    if (!(desc->cell >= 1 / MB_MAX_NUMBER && desc->cell <= MB_MAX_NUMBER))
        return MB_FAIL(error, MB_ERROR_ARGUMENT, "the cell must be from %g to %g, not %g",
                       1 / MB_MAX_NUMBER, MB_MAX_NUMBER, desc->cell);
    if (!(desc->min_volume >= 0 && isfinite(desc->min_volume)))
        return MB_FAIL(error, MB_ERROR_ARGUMENT, "the least volume must be finite, and 0 or more");
    MB_TRY(check_attributes(desc, error));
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

static mb_status make_mesh(mb_scene *scene, const mb_mesh_desc *desc, uint32_t slab_triangles,
                           bool repeats, mb_mesh *mesh, mb_error *error) {
    MB_REQUIRE(error, desc);
    MB_REQUIRE_UNRESERVED(error, desc);
    MB_TRY(check_desc(desc, error));
    MB_TRY(lay_out(mesh, scene, desc, error));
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
                          .whole = {.mesh = mesh, .crop = desc->crop},
                          .keeping = repeats                 ? MB_KEEPS_FOR_FRAMES
                                     : mesh->group_count > 1 ? MB_KEEPS_FOR_GROUPS
                                                             : MB_KEEPS_NOTHING};
    mb_meshing job = {.start = mb_now()};
    scene->idle_mesher.filed_cell = 0;
    if (!repeats) mb_buffer_release(scene->gpu, &scene->staging); /* the mesh needs the room */
    mb_status status = assemble(&all, &job);
    mb_archipelago_free(&all);
    if (!repeats) mb_mesher_release(scene->gpu, &scene->idle_mesher);
    if (status == MB_OK) status = sift(&all, repeats);
    mb_meshing_end_stage(&job, "pieces", 1);
    mesh->timing = job.timing;
    return status;
}

static mb_status keep_if_made(mb_status status, mb_mesh *mesh) {
    if (status != MB_OK) mb_mesh_free(mesh);
    return status;
}

mb_status mb_scene_mesh_in_slabs(mb_scene *scene, const mb_mesh_desc *desc, uint32_t slab_triangles,
                                 mb_mesh *mesh, mb_error *error) {
    *mesh = (mb_mesh){0};
    return keep_if_made(make_mesh(scene, desc, slab_triangles, false, mesh, error), mesh);
}

mb_status mb_scene_mesh(mb_scene *scene, const mb_mesh_desc *desc, mb_mesh *mesh, mb_error *error) {
    MB_REQUIRE(error, mesh);
    *mesh = (mb_mesh){0};
    MB_REQUIRE(error, scene);
    return mb_scene_mesh_in_slabs(scene, desc, scene->gpu->tuning.mesh.slab, mesh, error);
}

mb_status mb_scene_remesh(mb_scene *scene, const mb_mesh_desc *desc, mb_mesh *mesh,
                          mb_error *error) {
    MB_REQUIRE(error, mesh);
    if (!scene) mb_mesh_free(mesh);
    MB_REQUIRE(error, scene);
    return keep_if_made(make_mesh(scene, desc, scene->gpu->tuning.mesh.slab, true, mesh, error),
                        mesh);
}
