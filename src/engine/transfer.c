/* Carries balls between the host and the scene's planes. */
#include "core/arrays.h"
#include "core/box.h"
#include "core/numbers.h"
#include "engine/packing.h"
#include "engine/work.h"

enum { STAGED_BALLS = 1 << 16 };

static void note_shape(mb_traits *traits, mb_shape shape) {
    traits->has_cores |= shape.box[0] > 0 || shape.box[1] > 0 || shape.box[2] > 0;
    traits->has_tilts |= shape.rotation[1] != 0 || shape.rotation[2] != 0;
}

/* Enters a run of packed balls in the traits, as the scene's balls from `first` on. */
static void note_run(mb_scene *scene, size_t first, size_t count, mb_packed from, size_t slot) {
    mb_balls *seen = &scene->balls;
    const mb_ball_kind kind = mb_packed_kind(from, slot, seen->falloff.support_scale);
    for (size_t index = first; index < MB_MIN(first + count, seen->count); index++)
        mb_traits_remove(&scene->traits, mb_ledger_get(&scene->ledger, index));
    mb_traits_add(&scene->traits, kind, mb_packed_ball(from, slot).offset, (uint32_t)count);
    if (from.planes & MB_SHAPE_PLANES) note_shape(&scene->traits, mb_packed_shape(from, slot));
    mb_ledger_set(&scene->ledger, seen->count, first, count, kind);
    seen->count = MB_MAX(seen->count, (uint32_t)(first + count));
}

/* Packs `count` of the balls, from `from` on, to stand at `first` in the scene, and notes them. */
static void pack(mb_scene *scene, size_t first, const mb_ball_arrays *balls, size_t from,
                 size_t count, mb_packed to) {
    mb_balls *seen = &scene->balls;
    scene->planes.wanted |= mb_pack_balls(balls, from, count, scene->origin, to);
    scene->traits.has_shapes = scene->planes.wanted & MB_SHAPE_PLANES;
    if (!scene->traits.has_shapes) to.planes &= ~(unsigned)MB_SHAPE_PLANES;
    for (size_t i = 0; (balls->fixed || scene->obstacles.numbers.count) && i < count; i++) {
        const bool was_fixed =
            first + i < seen->count && mb_ledger_get(&scene->ledger, first + i).is_fixed;
        mb_obstacles_note(&scene->obstacles, first + i, was_fixed, to, i);
    }
    for (size_t i = 0, run = 0; i < count; i += run) {
        run = mb_packed_run(to, i, count);
        note_run(scene, first + i, run, to, i);
    }
    const mb_box centres = mb_packed_box(to, count);
    scene->centres = mb_box_around(scene->centres, centres);
    scene->bulk = mb_box_around(scene->bulk, centres);
    scene->liquid_radius = 0;
    scene->planes.used = MB_MAX(scene->planes.used, seen->count);
    mb_scene_changed(scene);
}

static mb_status make_room_for_edit(mb_scene *scene, size_t balls, mb_error *error) {
    const mb_planes *planes = &scene->planes;
    if (planes->edit_count < MB_MAX_EDITS && planes->edited_count + balls <= MB_MAX_EDITED_BALLS)
        return MB_OK;
    return mb_work_run(&(mb_work){.scene = scene}, NULL, error);
}

static mb_status add_edit(mb_scene *scene, size_t first, const mb_ball_arrays *balls,
                          mb_error *error) {
    mb_planes *planes = &scene->planes;
    MB_TRY(make_room_for_edit(scene, balls->count, error));
    pack(scene, first, balls, 0, balls->count,
         (mb_packed){&planes->edited[0][planes->edited_count], MB_MAX_EDITED_BALLS, MB_ALL_PLANES});
    planes->edits[planes->edit_count++] =
        (mb_edit){(uint32_t)first, (uint32_t)balls->count, planes->edited_count, false};
    planes->edited_count += (uint32_t)balls->count;
    return MB_OK;
}

typedef struct staged {
    mb_scene *scene;
    size_t first, count;
    bool uploads;
} staged;

static void record_staged(mb_batch *batch, const void *job) {
    const staged *part = job;
    const mb_planes *planes = &part->scene->planes;
    const mb_buffer *staging = &part->scene->staging;
    const VkDeviceSize stored = mb_plane_bytes(part->first), bytes = mb_plane_bytes(part->count);
    for (mb_plane plane = 0; plane < MB_PLANE_COUNT; plane++) {
        if (!mb_has_plane(planes->present | planes->wanted, plane)) continue;
        const mb_buffer *buffer = &planes->buffers[plane];
        if (part->uploads)
            mb_batch_copy(batch, staging, buffer, (VkBufferCopy){plane * bytes, stored, bytes});
        else
            mb_batch_copy(batch, buffer, staging, (VkBufferCopy){stored, plane * bytes, bytes});
    }
}

static mb_status run_staged(const staged *part, mb_error *error) {
    const mb_work work = {
        .scene = part->scene, .recorder = record_staged, .job = part, .only_copies = true};
    return mb_work_run(&work, NULL, error);
}

static mb_status reserve_staging(mb_scene *scene, size_t count, mb_error *error) {
    return mb_buffer_reserve(scene->gpu, &scene->staging,
                             mb_plane_bytes(MB_MIN(count, STAGED_BALLS)) * MB_PLANE_COUNT,
                             MB_MEMORY_HOST, error);
}

static mb_status upload(mb_scene *scene, size_t first, const mb_ball_arrays *balls,
                        mb_error *error) {
    if (balls->count == 0) return MB_OK;
    MB_TRY(mb_obstacles_reserve(&scene->obstacles, balls, error));
    if (balls->count <= MB_MAX_EDITED_BALLS) return add_edit(scene, first, balls, error);
    MB_TRY(reserve_staging(scene, balls->count, error));
    const bool has_shapes = balls->shapes || scene->traits.has_shapes;
    const unsigned planes = has_shapes ? MB_ALL_PLANES : MB_ALL_PLANES - MB_SHAPE_PLANES;
    for (size_t done = 0; done < balls->count; done += STAGED_BALLS) {
        const staged part = {scene, first + done, MB_MIN(balls->count - done, STAGED_BALLS), true};
        const uint32_t written = scene->balls.count;
        pack(scene, part.first, balls, done, part.count,
             (mb_packed){scene->staging.mapped, part.count, planes});
        const mb_status status = run_staged(&part, error);
        if (status == MB_OK) continue;
        mb_obstacles_remove(&scene->obstacles, written, scene->balls.count - written, 0, 0);
        scene->balls.count = written; /* those that were added never reached the device */
        return status;
    }
    return MB_OK;
}

static mb_box bulk_of(const mb_ball_arrays *balls) {
    mb_box bulk = {{0}, {0}};
    const double diameter =
        balls->count ? 2 * mb_array_get(&balls->radii, balls->count / 2, 0, 1) : 0;
    (void)mb_find_array_bulk(&balls->positions, balls->count, mb_dims_of_balls(balls), diameter,
                             bulk.low, bulk.high);
    return bulk;
}

static void start_afresh(mb_scene *scene, const mb_box *bulk) {
    mb_buffer_release(scene->gpu, &scene->host_buffer);
    mb_planes_clear(&scene->planes);
    mb_traits_clear(&scene->traits);
    scene->balls.count = 0;
    mb_obstacles_clear(&scene->obstacles);
    scene->group = MB_ALL_GROUPS;
    scene->centres = scene->bulk = scene->traits.centres;
    for (int axis = 0; axis < 3; axis++)
        scene->balls.origin[axis] = scene->origin[axis] = (bulk->low[axis] + bulk->high[axis]) / 2;
    mb_scene_changed(scene);
}

static void note_bulk(mb_scene *scene, const mb_ball_arrays *balls, const mb_box *bulk) {
    for (int axis = 0; axis < 3; axis++) {
        scene->bulk.low[axis] = mb_round_to_float(bulk->low[axis] - scene->origin[axis]);
        scene->bulk.high[axis] = mb_round_to_float(bulk->high[axis] - scene->origin[axis]);
    }
    mb_scene_changed(scene);
    mb_traits *traits = &scene->traits;
    if (!mb_traits_have_strays(&scene->balls.traits)) return;
    float least = traits->max_radius, most = 0;
    for (size_t i = 0; i < balls->count; i++) {
        const float radius = mb_ledger_get(&scene->ledger, i).radius;
        bool counts = radius > 0;
        for (int axis = 0; axis < mb_dims_of_balls(balls); axis++) {
            const double place = mb_array_get(&balls->positions, i, axis, 0);
            counts &= place >= bulk->low[axis] && place <= bulk->high[axis];
        }
        least = counts ? MB_MIN(least, radius) : least;
        most = counts ? MB_MAX(most, radius) : most;
    }
    if (most == 0) return;
    traits->bulk_min_radius = least;
    traits->bulk_max_radius = most;
    mb_scene_changed(scene);
}

mb_status mb_scene_set_arrays(mb_scene *scene, const mb_ball_arrays *balls, mb_error *error) {
    MB_REQUIRE(error, scene);
    MB_TRY(mb_check_balls(balls, error));
    MB_TRY(mb_scene_reserve(scene, balls->count, error));
    MB_TRY(mb_obstacles_reserve(&scene->obstacles, balls, error));
    if (balls->count > MB_MAX_EDITED_BALLS) MB_TRY(reserve_staging(scene, balls->count, error));
    const mb_box bulk = bulk_of(balls);
    start_afresh(scene, &bulk);
    MB_TRY(upload(scene, 0, balls, error));
    if (balls->count > 0) note_bulk(scene, balls, &bulk);
    return MB_OK;
}

mb_status mb_scene_set_balls(mb_scene *scene, const mb_ball *balls, size_t count, mb_error *error) {
    if (count) MB_REQUIRE(error, balls);
    const mb_ball_arrays arrays = mb_arrays_of_balls(balls, count);
    return mb_scene_set_arrays(scene, &arrays, error);
}

static mb_status check_range(const mb_scene *scene, size_t first, size_t count, mb_error *error) {
    MB_REQUIRE(error, scene);
    MB_TRY(mb_scene_check_own_balls(scene, error));
    if (first <= scene->balls.count && count <= scene->balls.count - first) return MB_OK;
    return MB_FAIL(error, MB_ERROR_ARGUMENT, "%zu balls from index %zu are past the scene's %u",
                   count, first, scene->balls.count);
}

mb_status mb_scene_write_arrays(mb_scene *scene, size_t first, const mb_ball_arrays *balls,
                                mb_error *error) {
    MB_REQUIRE(error, balls);
    MB_TRY(check_range(scene, first, 0, error));
    if (balls->count > scene->balls.capacity - first)
        return MB_FAIL(error, MB_ERROR_LIMIT,
                       "%zu balls from index %zu are past the reserved capacity of %u",
                       balls->count, first, scene->balls.capacity);
    if (first == 0 && balls->count >= scene->balls.count)
        return mb_scene_set_arrays(scene, balls, error);
    MB_TRY(mb_check_balls(balls, error));
    return upload(scene, first, balls, error);
}

mb_status mb_scene_write_balls(mb_scene *scene, size_t first, const mb_ball *balls, size_t count,
                               mb_error *error) {
    if (count) MB_REQUIRE(error, balls);
    const mb_ball_arrays arrays = mb_arrays_of_balls(balls, count);
    return mb_scene_write_arrays(scene, first, &arrays, error);
}

mb_status mb_scene_remove_balls(mb_scene *scene, size_t first, size_t count, mb_error *error) {
    MB_TRY(check_range(scene, first, count, error));
    const uint32_t total = scene->balls.count;
    const uint32_t moved = (uint32_t)MB_MIN(count, total - first - count);
    if (moved > 0) {
        MB_TRY(make_room_for_edit(scene, 0, error));
        scene->planes.edits[scene->planes.edit_count++] =
            (mb_edit){(uint32_t)first, moved, total - moved, true};
    }
    mb_ledger *ledger = &scene->ledger;
    for (size_t i = 0; i < count; i++)
        mb_traits_remove(&scene->traits, mb_ledger_get(ledger, first + i));
    for (size_t i = 0; i < moved; i++)
        mb_ledger_set(ledger, total, first + i, 1, mb_ledger_get(ledger, total - moved + i));
    mb_obstacles_remove(&scene->obstacles, first, count, total - moved, moved);
    scene->liquid_radius = 0;
    scene->balls.count -= (uint32_t)count;
    mb_scene_changed(scene);
    return MB_OK;
}

typedef void ball_reader(mb_scene *scene, size_t index, mb_packed from, size_t slot, void *user);

static mb_status read_each(mb_scene *scene, size_t first, size_t count, ball_reader *reader,
                           void *user, mb_error *error) {
    MB_TRY(reserve_staging(scene, count, error));
    for (size_t done = 0; done < count; done += STAGED_BALLS) {
        const staged part = {scene, first + done, MB_MIN(count - done, STAGED_BALLS), false};
        MB_TRY(run_staged(&part, error));
        const mb_packed from = {scene->staging.mapped, part.count, scene->planes.present};
        for (size_t i = 0; i < part.count; i++) reader(scene, done + i, from, i, user);
    }
    return MB_OK;
}

typedef struct elements {
    mb_ball *balls;
    mb_shape *shapes;
    uint8_t *groups;
} elements;

static void read_element(mb_scene *scene, size_t index, mb_packed from, size_t slot, void *user) {
    const elements *to = user;
    if (to->balls) to->balls[index] = mb_unpack_ball(from, slot, scene->origin);
    if (to->shapes) to->shapes[index] = mb_packed_shape(from, slot);
    if (to->groups) to->groups[index] = (uint8_t)mb_packed_ball(from, slot).group;
}

mb_status mb_scene_read_elements(mb_scene *scene, size_t first, size_t count, mb_ball *balls,
                                 mb_shape *shapes, uint8_t *groups, mb_error *error) {
    MB_TRY(check_range(scene, first, count, error));
    return read_each(scene, first, count, read_element, &(elements){balls, shapes, groups}, error);
}

mb_status mb_scene_read_balls(mb_scene *scene, size_t first, mb_ball *balls, size_t count,
                              mb_error *error) {
    if (count) MB_REQUIRE(error, balls);
    return mb_scene_read_elements(scene, first, count, balls, NULL, NULL, error);
}

/* The other planes go back as they came, with what a liquid remembers in them. */
static mb_status paint_part(staged part, const mb_color *colors, mb_error *error) {
    mb_scene *scene = part.scene;
    MB_TRY(run_staged(&part, error));
    const mb_packed packed = {scene->staging.mapped, part.count, scene->planes.present};
    for (size_t i = 0; i < part.count; i++)
        if (colors[i].alpha) mb_pack_color(colors[i], packed, i);
    part.uploads = true;
    MB_TRY(run_staged(&part, error));
    for (size_t i = 0; i < part.count; i++)
        if (colors[i].alpha) scene->ledger.kinds[part.first + i].color = colors[i];
    return MB_OK;
}

mb_status mb_scene_paint(mb_scene *scene, const mb_color *colors, size_t count, mb_error *error) {
    MB_TRY(check_range(scene, 0, count, error));
    if (count == 0) return MB_OK;
    MB_REQUIRE(error, colors);
    MB_TRY(reserve_staging(scene, count, error));
    mb_ledger_spell_out(&scene->ledger, scene->balls.count);
    mb_status status = MB_OK;
    for (size_t done = 0; done < count && status == MB_OK; done += STAGED_BALLS)
        status = paint_part((staged){scene, done, MB_MIN(count - done, STAGED_BALLS), false},
                            colors + done, error);
    mb_traits_recount_colors(&scene->traits, scene->ledger.kinds, scene->balls.count);
    mb_scene_changed(scene);
    return status;
}

static void note_again(mb_scene *scene, size_t index, mb_packed from, size_t slot, void *user) {
    (void)user;
    note_run(scene, index, 1, from, slot);
}

mb_status mb_scene_set_field(mb_scene *scene, const mb_field *field, mb_error *error) {
    MB_REQUIRE(error, scene);
    mb_balls *balls = &scene->balls;
    const double support_scale = balls->falloff.support_scale;
    MB_TRY(mb_falloff_set(&balls->falloff, field, error));
    /* A shape's bounding radius depends on the reach. */
    const bool resizes = scene->traits.has_shapes &&
                         balls->falloff.support_scale != support_scale &&
                         !scene->host_buffer.handle;
    const mb_status status =
        resizes ? read_each(scene, 0, balls->count, note_again, NULL, error) : MB_OK;
    mb_scene_changed(scene);
    return status;
}
