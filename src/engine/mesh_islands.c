#include "engine/mesh_islands.h"

#include "core/arrays.h"
#include "geom/boxes.h"
#include "passes/mesh/patches.h"

#include <stdlib.h>

/* In cells: the widest box that floats hold well; the least gap around such a box; and that within
 * a wider one, where many islands would cost more than they gain. */
static const double float_cells = 8192, stray_gap = 128, wide_gap = 1024;

/* All the inverse-square balls together add under 1/10,000 of the threshold from so many times the
 * radius that they would have as one. */
static const double endless_gap = 100;

/* Islands of a few balls become patches, once they are enough to repay that mesher's pipelines. */
enum { PATCH_BALLS = 256, LEAST_PATCHES = 16 };

mb_status mb_archipelago_read(mb_archipelago *all) {
    mb_roster *roster = &all->roster;
    if (roster->balls) return MB_OK;
    const mb_traits *traits = &all->scene->traits;
    const size_t count = all->scene->balls.count, room = count + 1;
    *roster = (mb_roster){count, malloc(room * sizeof(mb_ball)), malloc(room * sizeof(uint32_t)),
                          traits->has_shapes ? malloc(room * sizeof(mb_shape)) : NULL,
                          traits->last_group ? malloc(room) : NULL};
    if (!roster->balls || !roster->numbers || (traits->has_shapes && !roster->shapes) ||
        (traits->last_group && !roster->groups))
        return MB_FAIL_MEMORY(all->error);
    for (uint32_t i = 0; i < count; i++) roster->numbers[i] = i;
    /* Patches need the scene's field and shapes on the device, even if all go to the stage. */
    MB_TRY(mb_scene_derives_places(all->scene)
               ? mb_work_derive(all->scene, all->error)
               : mb_work_run(&(mb_work){.scene = all->scene}, NULL, all->error));
    return mb_scene_read_elements(all->scene, 0, count, roster->balls, roster->shapes,
                                  roster->groups, all->error);
}

/* How far from the nearest of their centres these balls can make a surface. */
static double range_of(const mb_balls *scene, const mb_roster *roster) {
    const mb_falloff *falloff = &scene->falloff;
    double largest = mb_is_liquid(scene) ? scene->traits.bulk_max_radius : 0, mass = 0;
    for (size_t i = 0; i < roster->count; i++) {
        const mb_ball *ball = &roster->balls[i];
        const mb_shape *shape = mb_roster_shape(roster, i);
        largest =
            fmax(largest, shape ? mb_bounding_radius(shape, ball->radius, falloff->support_scale)
                                : ball->radius);
        mass += fabsf(ball->weight) * squared(ball->radius);
    }
    return falloff->kernel == MB_KERNEL_INVERSE_SQUARE ? sqrt(mass / falloff->threshold)
                                                       : largest * falloff->support_scale;
}

static mb_roster roster_of(const mb_archipelago *all, const mb_island *island) {
    return mb_roster_part(all->roster, island->first, island->count);
}

static mb_box region_of(const mb_archipelago *all, const mb_island *island) {
    const mb_roster roster = roster_of(all, island);
    return mb_box_widened(island->centres, 1.01 * range_of(&all->scene->balls, &roster));
}

static bool is_cropped_away(const mb_archipelago *all, const mb_island *island) {
    if (!all->desc->crop) return false;
    const mb_box region = region_of(all, island);
    return mb_box_gap2(&region, all->desc->crop) > 0;
}

static mb_status set_elements(mb_scene *stage, const mb_roster *roster, mb_error *error) {
    mb_shape *shapes = roster->shapes ? malloc((roster->count + 1) * sizeof *shapes) : NULL;
    uint8_t *groups = malloc(roster->count + 1);
    const bool enough = groups && (shapes || !roster->shapes);
    for (size_t i = 0; enough && i < roster->count; i++) {
        if (shapes) shapes[i] = *mb_roster_shape(roster, i);
        groups[i] = mb_roster_group(roster, i);
    }
    mb_ball_arrays arrays = mb_arrays_of_balls(roster->balls, roster->count);
    arrays.shapes = shapes;
    arrays.shape_stride = sizeof *shapes;
    arrays.groups = groups;
    arrays.group_stride = sizeof *groups;
    mb_status status = enough ? MB_OK : MB_FAIL_MEMORY(error);
    if (enough) status = mb_scene_set_arrays(stage, &arrays, error);
    free(shapes);
    free(groups);
    return status;
}

static mb_status stage_island(mb_archipelago *all, const mb_island *island) {
    _Static_assert(offsetof(mb_context, gpu) == 0, "a scene's device is its context");
    if (!all->stage)
        MB_TRY(mb_scene_create((mb_context *)all->scene->gpu, NULL, 0, &all->stage, all->error));
    all->stage->balls.falloff = all->scene->balls.falloff;
    all->stage->balls.falloff.spacing =
        mb_liquid_spacing(&all->scene->balls.falloff, &all->scene->traits);
    mb_scene_changed(all->stage);
    const mb_roster roster = roster_of(all, island);
    return set_elements(all->stage, &roster, all->error);
}

static mb_status find_islands(mb_archipelago *all, double cell) {
    const mb_balls *scene = &all->scene->balls;
    const mb_box bulk = mb_box_moved(scene->traits.bulk, scene->origin);
    const bool is_narrow = mb_box_width(&bulk) <= float_cells * cell;
    const double beyond = mb_box_width(&scene->traits.centres) - mb_box_width(&bulk);
    if (!scene->count || all->scene->host_buffer.handle ||
        (is_narrow && beyond <= stray_gap * cell))
        return MB_OK;
    MB_TRY(mb_archipelago_read(all));
    const double range = range_of(scene, &all->roster);
    const double gap = (mb_is_inverse_square(scene) ? endless_gap : 2) * range +
                       (is_narrow ? stray_gap : wide_gap) * cell;
    if (mb_find_islands(&all->roster, gap, is_narrow ? &bulk : NULL, &all->islands)) return MB_OK;
    return MB_FAIL_MEMORY(all->error);
}

mb_status mb_archipelago_chart(mb_archipelago *all, double cell, mb_scene **main_scene) {
    all->islands.count = 0;
    all->main = (mb_island){.count = all->scene->balls.count};
    *main_scene = all->scene;
    MB_TRY(find_islands(all, cell));
    if (all->islands.count < 2) return MB_OK;
    all->main = (mb_island){0};
    const mb_island *islands = all->islands.items;
    for (size_t i = 0; i < all->islands.count; i++)
        if (islands[i].count > all->main.count && !is_cropped_away(all, &islands[i]))
            all->main = islands[i];
    MB_TRY(stage_island(all, &all->main));
    *main_scene = all->stage;
    return MB_OK;
}

static mb_status add_by_grid(mb_archipelago *all, const mb_island *island) {
    MB_TRY(stage_island(all, island));
    mb_meshing job = mb_meshing_begin(all->stage, &all->like, MB_KEEPS_NOTHING);
    job.mesher.is_quiet = job.mesher.is_island = true;
    job.mesher.numbers = &all->roster.numbers[island->first];
    mb_mesh part = {.attribute_width = all->whole.mesh->attribute_width};
    mb_status status = mb_meshing_count(&job, all->like.cell, 0);
    if (status == MB_OK)
        status = mb_meshing_emit(&job, &all->drops.meshes, all->slab_triangles, &part);
    mb_meshing_end(&job);
    if (status == MB_OK) status = mb_assembly_add(&all->whole, &part, all->error);
    mb_mesh_free(&part);
    return status;
}

static mb_status add_piece(void *user, const mb_patch *patch, const mb_mesh *piece) {
    (void)patch;
    mb_archipelago *all = user;
    return mb_assembly_add(&all->whole, piece, all->error);
}

/* The islands that wait to be meshed as patches. */
typedef struct waiting {
    mb_list patches, balls, numbers;
} waiting;

static mb_status add_patches(mb_archipelago *all, const waiting *small) {
    mb_source_tree tree;
    const mb_patch_job job = {&all->like, &tree, add_piece, all};
    const mb_roster roster = {small->balls.count, small->balls.items, small->numbers.items,
                              all->roster.shapes, all->roster.groups};
    const bool enough =
        mb_sources_build(&tree, &all->scene->balls.falloff, &roster, all->like.group);
    mb_status status = enough ? MB_OK : MB_FAIL_MEMORY(all->error);
    if (enough) status = mb_mesh_patches(&job, small->patches.items, small->patches.count);
    mb_sources_free(&tree);
    return status;
}

static mb_status add_island(mb_archipelago *all, const mb_island *island, waiting *small) {
    const mb_roster roster = roster_of(all, island);
    const mb_ball *balls = roster.balls;
    size_t positive = 0, in_drops = 0, rivals = 0;
    for (size_t i = 0; i < island->count; i++) {
        const bool is_own = mb_roster_group(&roster, i) == all->like.group;
        positive += is_own && balls[i].radius > 0 && balls[i].weight > 0;
        rivals += !is_own;
        in_drops += all->drops.holds_ball && all->drops.holds_ball[roster.numbers[i]];
    }
    if (in_drops == positive || is_cropped_away(all, island)) return MB_OK;
    const mb_box region = region_of(all, island);
    mb_patch patch;
    if (in_drops || rivals || mb_is_liquid(&all->scene->balls) || island->count > PATCH_BALLS ||
        all->islands.count < LEAST_PATCHES ||
        !mb_patch_around(&patch, &region, all->whole.mesh->origin, all->like.cell))
        return add_by_grid(all, island);
    bool enough = mb_list_push(&small->patches, &patch, sizeof patch);
    for (size_t i = 0; enough && i < island->count; i++)
        enough = mb_list_push(&small->balls, &balls[i], sizeof *balls) &&
                 mb_list_push(&small->numbers, &roster.numbers[i], sizeof *roster.numbers);
    return enough ? MB_OK : MB_FAIL_MEMORY(all->error);
}

mb_status mb_archipelago_add_others(mb_archipelago *all) {
    if (all->islands.count < 2) return MB_OK;
    const mb_island *islands = all->islands.items;
    waiting small = {0};
    mb_status status = MB_OK;
    for (size_t i = 0; status == MB_OK && i < all->islands.count; i++)
        if (islands[i].first != all->main.first) status = add_island(all, &islands[i], &small);
    if (status == MB_OK && small.patches.count) status = add_patches(all, &small);
    free(small.patches.items);
    free(small.balls.items);
    free(small.numbers.items);
    return status;
}

void mb_archipelago_free(mb_archipelago *all) {
    free(all->roster.balls);
    free(all->roster.numbers);
    free(all->roster.shapes);
    free(all->roster.groups);
    free(all->islands.items);
    mb_scene_destroy(all->stage);
    mb_drops_free(&all->drops);
}
