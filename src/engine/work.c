#include "engine/work.h"

#include "core/box.h"
#include "core/clock.h"
#include "engine/motion.h"
#include "layout.h"

/* So many steps of a ball take any device a moment. The most steps at once stay under a loop cap.
 */
enum { FIRST_BALL_STEPS = 1 << 20, MAX_STEPS = 8192 };

static mb_status check_work(const mb_work *work, mb_error *error) {
    if (work->scene->host_buffer.handle && work->scene->balls.falloff.like == MB_LIKE_SPLASHSURF)
        return MB_FAIL(error, MB_ERROR_UNSUPPORTED,
                       "MB_LIKE_SPLASHSURF cannot draw a host's buffer");
    if (work->scene->balls.traits.has_shapes && mb_is_inverse_square(&work->scene->balls) &&
        work->recorder && !work->only_copies)
        return MB_FAIL(error, MB_ERROR_UNSUPPORTED,
                       "shapes need a kernel with a reach, and inverse-square has none");
    return work->motion ? mb_motion_check(work->scene, work->motion, error) : MB_OK;
}

static uint32_t given_stride(const mb_scene *scene) {
    return scene->host_buffer.handle ? scene->host_stride : 1;
}

static void record_field(mb_batch *batch, mb_scene *scene) {
    mb_balls *balls = &scene->balls;
    const mb_falloff *falloff = &balls->falloff;
    const Kernel kernel = mb_falloff_kernel(falloff);
    const bool looks_are_hosts = balls->looks == &scene->host_buffer;
    const SceneInfo info = {.count = (int)balls->count,
                            .place_stride =
                                mb_scene_derives_places(scene) ? 1 : (int)given_stride(scene),
                            .look_stride = looks_are_hosts ? (int)given_stride(scene) : 1,
                            .last_group = balls->traits.last_group,
                            .look_offset = looks_are_hosts,
                            .threshold = (float)falloff->threshold,
                            .support_scale = (float)falloff->support_scale,
                            .amplitude_scale = (float)falloff->amplitude_scale,
                            .max_weight = (float)falloff->max_weight,
                            .steepness = (float)kernel.steepness,
                            .tail = (float)kernel.tail,
                            .table_steps = (float)kernel.table_steps,
                            .color_reach = (float)mb_scene_color_reach(balls),
                            .ample_color_weight = (float)mb_ample_color_weight(balls)};
    mb_batch_reserve(batch, &balls->info, sizeof info);
    mb_batch_reserve(batch, &balls->table, sizeof falloff->table);
    mb_batch_update(batch, &balls->info, 0, &info, sizeof info);
    if (falloff->kernel == MB_KERNEL_TABLE)
        mb_batch_update(batch, &balls->table, 0, falloff->table,
                        falloff->table_count * sizeof falloff->table[0]);
}

static unsigned needed_planes(const mb_work *work) {
    return work->motion ? MB_MOTION_PLANES : 0;
}

static void record_derived_places(mb_batch *batch, const mb_work *work, int group) {
    mb_scene *scene = work->scene;
    const mb_planes *planes = &scene->planes;
    const bool has_shapes = scene->traits.has_shapes;
    const bool has_remainders =
        mb_scene_is_shifted(scene) &&
        mb_has_plane(planes->present | planes->wanted | needed_planes(work), MB_PLANE_REMAINDER);
    const mb_given_planes given = {
        .places = mb_scene_plane(scene, MB_PLANE_PLACE),
        .looks = mb_scene_plane(scene, MB_PLANE_LOOK),
        .boxes = has_shapes ? mb_scene_plane(scene, MB_PLANE_BOX) : NULL,
        .scales = mb_scene_plane(scene, MB_PLANE_SCALE),
        .rotations = mb_scene_plane(scene, MB_PLANE_ROTATION),
        .remainders = has_remainders ? mb_scene_plane(scene, MB_PLANE_REMAINDER) : NULL,
        .stride = given_stride(scene),
        .origin = scene->origin,
        .group = group};
    mb_batch_reserve(batch, &scene->derived_places, mb_plane_bytes(planes->capacity));
    mb_batch_reserve(batch, &scene->shape_rows,
                     scene->balls.traits.has_shapes ? 3 * mb_plane_bytes(planes->capacity) : 0);
    mb_derive_record(batch, &scene->balls, &given);
}

/* A ball's density counts its own group alone. */
static void record_group_densities(mb_batch *batch, const mb_work *work) {
    mb_scene *scene = work->scene;
    for (int group = 0; group < MB_MAX_GROUPS; group++) {
        if (scene->traits.group_counts[group] == 0) continue;
        record_derived_places(batch, work, group);
        mb_density_record(batch, &scene->density_pass, &scene->balls, &scene->sort);
    }
    record_derived_places(batch, work, MB_ALL_GROUPS);
}

static void record_divided_looks(mb_batch *batch, const mb_work *work) {
    mb_scene *scene = work->scene;
    mb_batch_reserve(batch, &scene->derived_looks, mb_plane_bytes(scene->planes.capacity));
    mb_batch_copy(batch, &scene->planes.buffers[MB_PLANE_LOOK], &scene->derived_looks,
                  (VkBufferCopy){.size = mb_plane_bytes(scene->balls.count)});
    if (work->finds_densities) return;
    if (scene->group == MB_ALL_GROUPS && scene->traits.last_group > 0)
        record_group_densities(batch, work);
    else
        mb_density_record(batch, &scene->density_pass, &scene->balls, &scene->sort);
}

static void record_liquid(mb_batch *batch, mb_scene *scene) {
    const mb_particles particles = {&scene->traits, given_stride(scene)};
    mb_batch_reserve(batch, &scene->derived_looks, mb_plane_bytes(scene->planes.capacity));
    mb_liquid_record(batch, &scene->liquid_pass, &scene->balls, &particles, &scene->sort);
}

static bool needs_derived_planes(const mb_work *work) {
    return work->recorder && !work->only_copies;
}

static void record_derived_planes(mb_batch *batch, const mb_work *work) {
    const mb_scene *scene = work->scene;
    const bool is_stale = work->motion || scene->host_buffer.handle ||
                          scene->derived_revision != scene->balls.revision;
    if (is_stale && mb_scene_derives_places(scene))
        record_derived_places(batch, work, scene->group);
    if (is_stale && mb_is_liquid(&scene->balls)) record_liquid(batch, work->scene);
    if (is_stale && scene->balls.falloff.like == MB_LIKE_SPLASHSURF)
        record_divided_looks(batch, work);
}

static void record_work(mb_batch *batch, const void *job) {
    const mb_work *work = job;
    batch->is_paced &= !work->is_quick;
    mb_planes_record(batch, &work->scene->planes, needed_planes(work));
    record_field(batch, work->scene);
    if (work->motion) mb_motion_record(batch, work->scene, work->motion, work->steps);
    if (needs_derived_planes(work)) record_derived_planes(batch, work);
    if (work->recorder) work->recorder(batch, work->job);
}

/* The motion's bounds, from the scene's origin. */
static mb_box walls_of(const mb_work *work) {
    mb_box walls;
    for (int axis = 0; axis < 3; axis++) {
        walls.low[axis] =
            mb_round_to_float(work->motion->bounds.low[axis] - work->scene->origin[axis]);
        walls.high[axis] =
            mb_round_to_float(work->motion->bounds.high[axis] - work->scene->origin[axis]);
    }
    return walls;
}

static void set_boxes(mb_scene *scene, mb_box centres, mb_box bulk) {
    scene->centres = centres;
    scene->bulk = bulk;
    mb_scene_changed(scene);
}

static mb_status issue(const mb_work *work, VkCommandBuffer commands, mb_timing *timing,
                       mb_error *error) {
    mb_gpu *gpu = work->scene->gpu;
    if (commands) return mb_gpu_record(gpu, commands, record_work, work, error);
    if (work->submission) return mb_gpu_start(gpu, work->submission, record_work, work, error);
    return mb_gpu_run(gpu, record_work, work, timing, error);
}

/* Runs the work, or records it if there are `commands`. */
static mb_status perform(const mb_work *work, VkCommandBuffer commands, mb_timing *timing,
                         mb_error *error) {
    MB_TRY(check_work(work, error));
    mb_scene *scene = work->scene;
    /* Until the step is sure to have run, the centres may be here or there. */
    if (work->motion)
        set_boxes(scene, mb_box_around(scene->centres, walls_of(work)), walls_of(work));
    MB_TRY(issue(work, commands, timing, error));
    mb_planes_recorded(&scene->planes, needed_planes(work));
    if (work->motion) {
        set_boxes(scene, mb_obstacles_box(&scene->obstacles, walls_of(work)), walls_of(work));
        mb_obstacles_settle(&scene->obstacles);
    }
    if (needs_derived_planes(work)) scene->derived_revision = scene->balls.revision;
    return MB_OK;
}

mb_status mb_work_run(const mb_work *work, mb_timing *timing, mb_error *error) {
    /* Work may be cancelled half way, and edits must not run twice. */
    const bool has_parts = needs_derived_planes(work) && !work->is_quick && !work->submission;
    if (work->scene->planes.edit_count > 0 && has_parts)
        MB_TRY(perform(&(mb_work){.scene = work->scene}, VK_NULL_HANDLE, NULL, error));
    return perform(work, VK_NULL_HANDLE, timing, error);
}

static void record_nothing(mb_batch *batch, const void *job) {
    (void)batch;
    (void)job;
}

mb_status mb_work_derive(mb_scene *scene, mb_error *error) {
    return mb_work_run(&(mb_work){.scene = scene, .recorder = record_nothing}, NULL, error);
}

mb_status mb_work_record(const mb_work *work, VkCommandBuffer commands, mb_error *error) {
    return perform(work, commands, NULL, error);
}

mb_status mb_work_prepare(const mb_work *work, mb_error *error) {
    MB_TRY(check_work(work, error));
    work->scene->is_prepared = true;
    return mb_gpu_prepare(work->scene->gpu, record_work, work, error);
}

mb_status mb_prepare_motion(mb_scene *scene, const mb_motion *motion, mb_error *error) {
    MB_REQUIRE(error, scene);
    MB_REQUIRE(error, motion);
    return mb_work_prepare(&(mb_work){.scene = scene, .motion = motion, .steps = 1}, error);
}

mb_status mb_scene_step(mb_scene *scene, const mb_motion *motion, uint64_t steps, mb_error *error) {
    MB_REQUIRE(error, scene);
    MB_REQUIRE(error, motion);
    mb_work work = {.scene = scene, .motion = motion};
    MB_TRY(mb_motion_check(scene, motion, error));
    uint32_t most = MB_CLAMP(FIRST_BALL_STEPS / MB_MAX(scene->balls.count, 1), 1, MAX_STEPS);
    for (; steps > 0; steps -= work.steps) {
        work.steps = motion->kind == MB_MOTION_LIQUID ? 1 : (uint32_t)MB_MIN(steps, most);
        const struct timespec start = mb_now();
        MB_TRY(mb_work_run(&work, NULL, error));
        most = mb_paced_size(scene->gpu, work.steps, mb_milliseconds_since(start), MAX_STEPS);
    }
    return MB_OK;
}
