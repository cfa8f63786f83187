/* Carries balls between the host and the scene's storage. */
#include "core/numbers.h"
#include "engine/scene.h"

#include <string.h>

enum { STAGED_BALLS = 1 << 16 };
enum { SHAPE, LOOK, VELOCITY };

_Static_assert(sizeof(mb_device_ball) == 2 * sizeof(mb_texel_bits), "a shape, then a look");

static bool is_in_range(double number) {
    return fabs(number) <= MB_MAX_NUMBER;
}

static const char *fault_of(const mb_ball *ball) {
    for (int axis = 0; axis < 3; axis++) {
        if (!is_in_range(ball->position[axis])) return "position";
        if (!is_in_range(ball->velocity[axis])) return "velocity";
    }
    if (!is_in_range(ball->radius)) return "radius";
    if (!is_in_range(ball->weight)) return "weight";
    return is_in_range(ball->offset) ? NULL : "offset";
}

static mb_status check_balls(const mb_ball *balls, size_t count, mb_error *error) {
    if (count) MB_REQUIRE(error, balls);
    if (count > MB_MAX_BALLS)
        return MB_FAIL(error, MB_ERROR_LIMIT, "%zu balls are past the limit of %d", count,
                       MB_MAX_BALLS);
    for (size_t i = 0; i < count; i++) {
        const char *fault = fault_of(&balls[i]);
        if (fault)
            return MB_FAIL(error, MB_ERROR_ARGUMENT, "the %s of ball %zu is not finite or past %g",
                           fault, i, MB_MAX_NUMBER);
        if (balls[i].radius < 0)
            return MB_FAIL(error, MB_ERROR_ARGUMENT, "the radius of ball %zu is negative", i);
    }
    return MB_OK;
}

/* Fills three planes that lie `plane_texels` apart, and notes the balls in the traits. */
static void pack(mb_balls *scene, size_t first, const mb_ball *balls, size_t count,
                 mb_texel_bits *texels, size_t plane_texels) {
    for (size_t i = 0; i < count; i++) {
        const mb_ball *ball = &balls[i];
        mb_device_ball packed = {.radius = ball->radius,
                                 .weight = ball->weight,
                                 .color =
                                     ball->color.alpha ? ball->color : (mb_color)MB_DEFAULT_COLOR,
                                 .offset = ball->offset,
                                 .unused = ball->weight};
        float *velocity = texels[VELOCITY * plane_texels + i];
        for (int axis = 0; axis < 3; axis++) {
            packed.position[axis] = (float)(ball->position[axis] - scene->origin[axis]);
            velocity[axis] = ball->velocity[axis];
        }
        velocity[3] = 0;
        mb_traits_add(&scene->traits, &packed, first + i < scene->count);
        memcpy(texels[SHAPE * plane_texels + i], &packed, sizeof *texels);
        memcpy(texels[LOOK * plane_texels + i], (const char *)&packed + sizeof *texels,
               sizeof *texels);
    }
}

static void unpack(const mb_balls *scene, mb_texel_bits *texels, size_t count, mb_ball *balls) {
    for (size_t i = 0; i < count; i++) {
        mb_device_ball packed;
        memcpy(&packed, texels[SHAPE * count + i], sizeof *texels);
        memcpy((char *)&packed + sizeof *texels, texels[LOOK * count + i], sizeof *texels);
        balls[i] = (mb_ball){.radius = packed.radius,
                             .weight = packed.unused,
                             .color = packed.color,
                             .offset = packed.offset};
        for (int axis = 0; axis < 3; axis++) {
            balls[i].position[axis] = scene->origin[axis] + packed.position[axis];
            balls[i].velocity[axis] = texels[VELOCITY * count + i][axis];
        }
    }
}

void mb_scene_record_edits(mb_batch *batch, const mb_scene *scene) {
    const uint32_t capacity = scene->balls.capacity;
    for (const mb_edit *edit = scene->edits; edit < scene->edits + scene->edit_count; edit++) {
        const size_t bytes = edit->count * sizeof(mb_texel_bits);
        for (int plane = 0; plane < MB_PLANES; plane++) {
            const VkDeviceSize to = mb_storage_offset(capacity, plane, edit->first);
            if (edit->moves)
                mb_batch_copy(
                    batch, &scene->storage, &scene->storage,
                    (VkBufferCopy){mb_storage_offset(capacity, plane, edit->source), to, bytes});
            else
                mb_batch_update(batch, &scene->storage, to, scene->edited[plane][edit->source],
                                bytes);
        }
    }
}

static mb_status make_room_for_edit(mb_scene *scene, size_t balls, mb_error *error) {
    if (scene->edit_count < MB_MAX_EDITS && scene->edited_count + balls <= MB_MAX_EDITED_BALLS)
        return MB_OK;
    return mb_work_run(&(mb_work){.scene = scene}, NULL, error);
}

typedef struct staged {
    mb_scene *scene;
    size_t first, count;
    bool uploads, rests;
} staged;

static void record_staged(mb_batch *batch, const void *job) {
    const staged *part = job;
    const mb_scene *scene = part->scene;
    const VkDeviceSize bytes = part->count * sizeof(mb_texel_bits);
    for (int plane = 0; plane < (part->rests ? VELOCITY : MB_PLANES); plane++) {
        const VkDeviceSize stored = mb_storage_offset(scene->balls.capacity, plane, part->first);
        const VkDeviceSize held = (VkDeviceSize)plane * bytes;
        if (part->uploads)
            mb_batch_copy(batch, &scene->staging, &scene->storage,
                          (VkBufferCopy){held, stored, bytes});
        else
            mb_batch_copy(batch, &scene->storage, &scene->staging,
                          (VkBufferCopy){stored, held, bytes});
    }
}

static mb_status reserve_staging(mb_scene *scene, size_t count, mb_error *error) {
    return mb_buffer_reserve(scene->gpu, &scene->staging,
                             MB_MIN(count, STAGED_BALLS) * MB_PLANES * sizeof(mb_texel_bits),
                             MB_MEMORY_HOST, error);
}

static bool are_at_rest(const mb_ball *balls, size_t count) {
    for (const mb_ball *ball = balls; ball < balls + count; ball++)
        if (ball->velocity[0] != 0 || ball->velocity[1] != 0 || ball->velocity[2] != 0)
            return false;
    return true;
}

/* Uploads `from`, or reads back into `to`, a part at a time. */
static mb_status stage(mb_scene *scene, size_t first, size_t count, const mb_ball *from,
                       mb_ball *to, mb_error *error) {
    MB_TRY(reserve_staging(scene, count, error));
    for (size_t done = 0; done < count; done += STAGED_BALLS) {
        staged part = {scene, first + done, MB_MIN(count - done, STAGED_BALLS), from, false};
        if (from)
            pack(&scene->balls, part.first, from + done, part.count, scene->staging.mapped,
                 part.count);
        part.rests = from && part.first == scene->resting_count && !scene->edit_count &&
                     are_at_rest(from + done, part.count);
        const mb_work work = {.scene = scene,
                              .recorder = record_staged,
                              .job = &part,
                              .ignores_weights = true,
                              .uses_velocities = !part.rests};
        MB_TRY(mb_work_run(&work, NULL, error));
        if (part.rests) scene->resting_count += (uint32_t)part.count;
        if (to) unpack(&scene->balls, scene->staging.mapped, part.count, to + done);
    }
    return MB_OK;
}

static mb_status upload(mb_scene *scene, size_t first, const mb_ball *balls, size_t count,
                        mb_error *error) {
    mb_scene_outdate_densities(scene);
    if (count > MB_MAX_EDITED_BALLS) {
        MB_TRY(stage(scene, first, count, balls, NULL, error));
    } else if (count > 0) {
        MB_TRY(make_room_for_edit(scene, count, error));
        pack(&scene->balls, first, balls, count, &scene->edited[0][scene->edited_count],
             MB_MAX_EDITED_BALLS);
        scene->edits[scene->edit_count++] =
            (mb_edit){(uint32_t)first, (uint32_t)count, scene->edited_count, false};
        scene->edited_count += (uint32_t)count;
    }
    scene->balls.count = MB_MAX(scene->balls.count, (uint32_t)(first + count));
    return MB_OK;
}

static void start_afresh(mb_scene *scene, const double *origin) {
    scene->edit_count = scene->edited_count = scene->balls.count = scene->resting_count = 0;
    memcpy(scene->balls.origin, origin, sizeof scene->balls.origin);
    mb_traits_clear(&scene->balls.traits);
}

static void narrow_bulk_radii(mb_traits *traits, const mb_ball *balls, size_t count,
                              const mb_box *bulk) {
    float least = traits->max_radius, most = 0;
    for (const mb_ball *ball = balls; ball < balls + count; ball++) {
        bool counts = ball->radius > 0;
        for (int axis = 0; axis < 3; axis++)
            counts &=
                ball->position[axis] >= bulk->low[axis] && ball->position[axis] <= bulk->high[axis];
        if (!counts) continue;
        least = MB_MIN(least, ball->radius);
        most = MB_MAX(most, ball->radius);
    }
    if (most == 0) return;
    traits->bulk_min_radius = least;
    traits->bulk_max_radius = most;
}

mb_status mb_scene_set_balls(mb_scene *scene, const mb_ball *balls, size_t count, mb_error *error) {
    MB_REQUIRE(error, scene);
    MB_TRY(check_balls(balls, count, error));
    MB_TRY(mb_scene_reserve(scene, count, error));
    if (count > MB_MAX_EDITED_BALLS) MB_TRY(reserve_staging(scene, count, error));
    mb_scene_use_storage(scene);
    mb_box bulk;
    (void)mb_find_bulk((const double *)(const void *)balls, sizeof *balls, count, 3,
                       count ? 2.0 * balls[count / 2].radius : 0, bulk.low, bulk.high);
    double middle[3];
    for (int axis = 0; axis < 3; axis++) middle[axis] = (bulk.low[axis] + bulk.high[axis]) / 2;
    start_afresh(scene, middle);
    const mb_status status = upload(scene, 0, balls, count, error);
    for (int axis = 0; count && axis < 3; axis++) {
        scene->balls.traits.bulk.low[axis] = (float)(bulk.low[axis] - middle[axis]);
        scene->balls.traits.bulk.high[axis] = (float)(bulk.high[axis] - middle[axis]);
    }
    if (mb_traits_have_strays(&scene->balls.traits))
        narrow_bulk_radii(&scene->balls.traits, balls, count, &bulk);
    return status;
}

static mb_status check_range(const mb_scene *scene, size_t first, size_t count, mb_error *error) {
    MB_REQUIRE(error, scene);
    MB_TRY(mb_scene_check_own_balls(scene, error));
    if (first <= scene->balls.count && count <= scene->balls.count - first) return MB_OK;
    return MB_FAIL(error, MB_ERROR_ARGUMENT, "%zu balls from index %zu are past the scene's %u",
                   count, first, scene->balls.count);
}

mb_status mb_scene_write_balls(mb_scene *scene, size_t first, const mb_ball *balls, size_t count,
                               mb_error *error) {
    MB_TRY(check_range(scene, first, 0, error));
    if (count > scene->balls.capacity - first)
        return MB_FAIL(error, MB_ERROR_LIMIT,
                       "%zu balls from index %zu are past the reserved capacity of %u", count,
                       first, scene->balls.capacity);
    MB_TRY(check_balls(balls, count, error));
    if (first == 0 && count >= scene->balls.count)
        return mb_scene_set_balls(scene, balls, count, error);
    return upload(scene, first, balls, count, error);
}

mb_status mb_scene_remove_balls(mb_scene *scene, size_t first, size_t count, mb_error *error) {
    MB_TRY(check_range(scene, first, count, error));
    const uint32_t total = scene->balls.count;
    const uint32_t moved = (uint32_t)MB_MIN(count, total - first - count);
    if (moved > 0) {
        MB_TRY(make_room_for_edit(scene, 0, error));
        scene->edits[scene->edit_count++] = (mb_edit){(uint32_t)first, moved, total - moved, true};
    }
    mb_scene_outdate_densities(scene);
    scene->balls.count -= (uint32_t)count;
    return MB_OK;
}

mb_status mb_scene_read_balls(mb_scene *scene, size_t first, mb_ball *balls, size_t count,
                              mb_error *error) {
    MB_TRY(check_range(scene, first, count, error));
    if (count) MB_REQUIRE(error, balls);
    return stage(scene, first, count, NULL, balls, error);
}
