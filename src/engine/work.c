/* What every job on a scene starts with: edits, the field's numbers and motion. */
#include "core/numbers.h"
#include "engine/scene.h"
#include "layout.h"

/* Ball steps and loop iterations in one dispatch: under watchdogs and the loop cap. */
static const uint64_t max_ball_steps = 1 << 28;
static const uint64_t max_steps = 8192;

mb_status mb_check_box(const mb_box *box, mb_error *error) {
    for (int axis = 0; axis < 3; axis++)
        if (!(box->low[axis] <= box->high[axis] && box->low[axis] >= -MB_MAX_NUMBER &&
              box->high[axis] <= MB_MAX_NUMBER))
            return MB_FAIL(error, MB_ERROR_ARGUMENT,
                           "the bounds on %c must be in order and within %g, not %g to %g",
                           'x' + axis, MB_MAX_NUMBER, box->low[axis], box->high[axis]);
    return MB_OK;
}

static mb_status check_motion(const mb_work *work, mb_error *error) {
    const mb_motion *motion = work->motion;
    if (!motion) return MB_OK;
    MB_TRY(mb_scene_check_own_balls(work->scene, error));
    if (!(motion->seconds >= 0 && motion->seconds <= 1e6))
        return MB_FAIL(error, MB_ERROR_ARGUMENT, "a step must last from 0 to a million seconds");
    if (!(motion->bounce >= 0 && motion->bounce <= 1))
        return MB_FAIL(error, MB_ERROR_ARGUMENT, "the bounce must be from 0 to 1");
    for (int axis = 0; axis < 3; axis++)
        if (!(fabs(motion->gravity[axis]) <= MB_MAX_NUMBER))
            return MB_FAIL(error, MB_ERROR_ARGUMENT, "gravity must be within %g", MB_MAX_NUMBER);
    return mb_check_box(&motion->bounds, error);
}

static void record_field(mb_batch *batch, mb_scene *scene) {
    mb_balls *balls = &scene->balls;
    const mb_falloff *falloff = &balls->falloff;
    const Kernel kernel = mb_falloff_kernel(falloff);
    const bool is_hosts = scene->host_buffer.handle;
    const SceneInfo info = {.count = (int)balls->count,
                            .stride = is_hosts ? (int)scene->host_stride : 1,
                            .look_offset = is_hosts,
                            .threshold = (float)falloff->threshold,
                            .support_scale = (float)falloff->support_scale,
                            .amplitude_scale = (float)falloff->amplitude_scale,
                            .steepness = (float)kernel.steepness,
                            .tail = (float)kernel.tail,
                            .table_steps = (float)kernel.table_steps};
    mb_batch_reserve(batch, &balls->info, sizeof info);
    mb_batch_reserve(batch, &balls->table, sizeof falloff->table);
    mb_batch_update(batch, &balls->info, 0, &info, sizeof info);
    if (falloff->kernel == MB_KERNEL_TABLE)
        mb_batch_update(batch, &balls->table, 0, falloff->table,
                        falloff->table_count * sizeof falloff->table[0]);
}

void mb_scene_outdate_densities(mb_scene *scene) {
    if (scene->weights == MB_WEIGHTS_DIVIDED) scene->weights = MB_WEIGHTS_STALE;
}

static bool divides_weights(const mb_scene *scene) {
    return scene->balls.falloff.like == MB_LIKE_SPLASHSURF;
}

bool mb_scene_needs_densities(const mb_scene *scene) {
    return divides_weights(scene) && scene->weights != MB_WEIGHTS_DIVIDED;
}

static bool needs_weights(const mb_work *work) {
    return work->recorder && !work->ignores_weights && !work->scene->host_buffer.handle;
}

static mb_status check_work(const mb_work *work, mb_error *error) {
    if (work->scene->host_buffer.handle && divides_weights(work->scene))
        return MB_FAIL(error, MB_ERROR_UNSUPPORTED,
                       "MB_LIKE_SPLASHSURF writes densities to the balls, so it cannot draw a "
                       "host's buffer");
    return check_motion(work, error);
}

static void record_weights(mb_batch *batch, const mb_work *work) {
    mb_scene *scene = work->scene;
    const bool may_be_stale = scene->weights != MB_WEIGHTS_DIVIDED || work->motion;
    if (divides_weights(scene) && may_be_stale)
        mb_density_record(batch, &scene->density_pass, &scene->balls, &scene->sort);
    else if (!divides_weights(scene) && scene->weights != MB_WEIGHTS_GIVEN)
        mb_density_record_undo(batch, &scene->balls);
}

static bool needs_velocities(const mb_work *work) {
    return work->motion || work->uses_velocities || work->scene->edit_count > 0;
}

static void record_work(mb_batch *batch, const void *job) {
    const mb_work *work = job;
    if (needs_velocities(work))
        mb_batch_fill(batch, &work->scene->storage, work->scene->balls.velocities.offset,
                      work->scene->resting_count * sizeof(mb_texel_bits), 0);
    mb_scene_record_edits(batch, work->scene);
    record_field(batch, work->scene);
    if (work->motion) mb_move_record(batch, &work->scene->balls, work->motion, work->steps);
    if (needs_weights(work)) record_weights(batch, work);
    if (work->recorder) work->recorder(batch, work->job);
}

/* Runs the work, or records it if there are `commands`. */
static mb_status perform(const mb_work *work, VkCommandBuffer commands, mb_timing *timing,
                         mb_error *error) {
    MB_TRY(check_work(work, error));
    mb_scene *scene = work->scene;
    mb_box *centres = &scene->balls.traits.centres;
    const mb_box before = *centres;
    mb_box after = before;
    for (int axis = 0; work->motion && axis < 3; axis++) {
        after.low[axis] = (float)(work->motion->bounds.low[axis] - scene->balls.origin[axis]);
        after.high[axis] = (float)(work->motion->bounds.high[axis] - scene->balls.origin[axis]);
        centres->low[axis] = MB_MIN(before.low[axis], after.low[axis]);
        centres->high[axis] = MB_MAX(before.high[axis], after.high[axis]);
    }
    if (work->motion) scene->balls.traits.bulk = *centres;
    const mb_status status = commands
                                 ? mb_gpu_record(scene->gpu, commands, record_work, work, error)
                                 : mb_gpu_run(scene->gpu, record_work, work, timing, error);
    if (status == MB_OK && needs_velocities(work)) scene->resting_count = 0;
    if (status == MB_OK) scene->edit_count = scene->edited_count = 0;
    *centres = status == MB_OK ? after : before;
    if (work->motion) mb_scene_outdate_densities(scene);
    if (status == MB_OK && needs_weights(work))
        scene->weights = divides_weights(scene) ? MB_WEIGHTS_DIVIDED : MB_WEIGHTS_GIVEN;
    return status;
}

mb_status mb_work_run(const mb_work *work, mb_timing *timing, mb_error *error) {
    return perform(work, VK_NULL_HANDLE, timing, error);
}

mb_status mb_work_record(const mb_work *work, VkCommandBuffer commands, mb_error *error) {
    return perform(work, commands, NULL, error);
}

mb_status mb_work_prepare(const mb_work *work, mb_error *error) {
    MB_TRY(check_work(work, error));
    return mb_gpu_prepare(work->scene->gpu, record_work, work, error);
}

mb_status mb_scene_step(mb_scene *scene, const mb_motion *motion, uint64_t steps, mb_error *error) {
    MB_REQUIRE(error, scene);
    MB_REQUIRE(error, motion);
    mb_work work = {.scene = scene, .motion = motion};
    MB_TRY(check_motion(&work, error));
    const uint64_t most = MB_MIN(max_steps, max_ball_steps / MB_MAX(scene->balls.count, 1));
    for (; steps > 0; steps -= work.steps) {
        work.steps = (uint32_t)MB_MIN(steps, most);
        MB_TRY(mb_work_run(&work, NULL, error));
    }
    return MB_OK;
}
