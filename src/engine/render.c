/* Frames: drawn and read back, started, timed, or recorded for a host. */
#include "engine/render.h"

#include "core/numbers.h"
#include "engine/work.h"

#include <string.h>

/* Larger pictures are read back in bands, which bounds the device memory. */
enum { BAND_PIXELS = 1 << 22 };

typedef struct frame {
    mb_scene *scene;
    mb_canvas canvas;
    const mb_target *target;     /* gets a copy, if set */
    bool reads_back;             /* into the staging buffer */
    mb_started_picture *started; /* gets a copy, if set */
    bool takes_long_turns;       /* as mb_ray_pass_record has it */
    bool is_quick;               /* as the last one like it was */
    mb_progress *progress;
} frame;

static uint32_t whole_tiles(uint32_t pixels) {
    return mb_divide_up(pixels, MB_CANVAS_TILE) * MB_CANVAS_TILE;
}

static frame whole_frame(mb_scene *scene, const mb_picture *picture) {
    return (frame){.scene = scene,
                   .canvas = {.picture = picture,
                              .images = &scene->images,
                              .row_count = picture->height,
                              .pitch = whole_tiles(picture->width),
                              .pixels = &scene->pixels}};
}

static VkDeviceSize canvas_bytes(const mb_canvas *canvas) {
    return (VkDeviceSize)canvas->pitch * whole_tiles(canvas->row_count) * 4;
}

/* mb_prepare has no target, and only makes room. */
static void record_backdrop(mb_batch *batch, const frame *drawn) {
    mb_device_image *copy = &drawn->scene->images.frame;
    copy->width = drawn->canvas.picture->width;
    copy->height = drawn->canvas.picture->height;
    mb_batch_reserve(batch, &copy->texels, (VkDeviceSize)copy->width * copy->height * 4);
    if (drawn->target)
        mb_batch_copy_from_image(batch, drawn->target->color, drawn->target->initial_layout,
                                 (VkExtent2D){copy->width, copy->height}, &copy->texels);
}

static void record_delivery(mb_batch *batch, const frame *drawn) {
    mb_started_picture *started = drawn->started;
    const VkDeviceSize bytes = mb_started_bytes(started);
    mb_batch_reserve_host(batch, &started->rows, bytes + sizeof(uint32_t));
    mb_batch_copy(batch, drawn->canvas.pixels, &started->rows, (VkBufferCopy){.size = bytes});
    if (started->has_rays)
        mb_rounds_copy_overrun(batch, &drawn->scene->ray_pass.rounds, &started->rows, bytes);
}

static void record_frame(mb_batch *batch, const void *job) {
    const frame *drawn = job;
    mb_scene *scene = drawn->scene;
    const mb_canvas *canvas = &drawn->canvas;
    batch->progress = drawn->progress;
    if (canvas->pixels) mb_batch_reserve(batch, &scene->pixels, canvas_bytes(canvas));
    if (canvas->values) mb_batch_reserve(batch, &scene->values, canvas_bytes(canvas));
    if (canvas->pixels && canvas->picture->backdrop == MB_BACKDROP_TARGET)
        record_backdrop(batch, drawn);

    if (canvas->picture->dims == 3)
        mb_ray_pass_record(batch, &scene->ray_pass, &scene->sort, &scene->balls, canvas,
                           drawn->takes_long_turns);
    else
        mb_picture_pass_record(batch, &scene->picture_pass, &scene->sort, &scene->balls, canvas);

    if (drawn->reads_back)
        mb_batch_copy(batch, canvas->pixels ? canvas->pixels : canvas->values, &scene->staging,
                      (VkBufferCopy){.size = canvas_bytes(canvas)});
    if (drawn->started) record_delivery(batch, drawn);
    const mb_target *target = drawn->target;
    if (!target) return;
    const VkExtent2D size = {canvas->picture->width, canvas->picture->height};
    mb_batch_copy_to_image(batch, canvas->pixels, canvas->pitch, target->color, size,
                           target->final_layout);
    mb_batch_copy_to_image(batch, canvas->values, canvas->pitch, target->depth, size,
                           target->final_layout);
}

static mb_work work_of(const frame *drawn, const mb_motion *motion) {
    return (mb_work){.scene = drawn->scene,
                     .motion = motion,
                     .steps = 1,
                     .recorder = record_frame,
                     .job = drawn,
                     .is_quick = drawn->is_quick};
}

/* The point that a picture is about, and how much it shows around that. */
static double find_focus(const mb_picture *picture, double *focus) {
    const mb_view *view = &picture->view;
    const mb_camera *camera = &picture->camera;
    if (picture->dims == 2) {
        focus[0] = (view->left + view->right) / 2;
        focus[1] = (view->bottom + view->top) / 2;
        focus[2] = picture->plane;
        return fmax(view->right - view->left, view->top - view->bottom);
    }
    memcpy(focus, camera->look_at, sizeof camera->look_at);
    return hypot(hypot(camera->position[0] - focus[0], camera->position[1] - focus[1]),
                 camera->position[2] - focus[2]);
}

/* A close look at balls far from the scene's origin takes an origin of its own. */
static void shift_to_picture(mb_scene *scene, const mb_picture *picture) {
    double focus[3];
    const double shown = find_focus(picture, focus);
    bool is_afar = false;
    for (int axis = 0; axis < 3; axis++) {
        const double away = focus[axis] - scene->origin[axis];
        const double slack = 0x1p-22 * fabs(away); /* the box is of floats */
        if (scene->centres.low[axis] == scene->centres.high[axis] && scene->centres.low[axis] == 0)
            focus[axis] = scene->origin[axis];
        else if (away + shown + slack < scene->centres.low[axis] ||
                 away - shown - slack > scene->centres.high[axis])
            return;
        is_afar |= fabs(focus[axis] - scene->origin[axis]) > 4 * shown;
    }
    if (is_afar && !mb_scene_is_sharp_at(scene, focus)) mb_scene_shift_origin(scene, focus);
}

bool mb_scene_frame_overran(const mb_scene *scene) {
    return scene && mb_rounds_overran(&scene->ray_pass.rounds);
}

/* Draws the frame again, with more rounds and then longer turns, while rays are left unfinished. */
static mb_status run_until_finished(frame drawn, const mb_motion *motion, mb_timing *timing,
                                    mb_error *error) {
    for (;; motion = NULL) {
        const mb_work work = work_of(&drawn, motion);
        MB_TRY(mb_work_run(&work, timing, error));
        if (drawn.canvas.picture->dims == 2 || !mb_scene_frame_overran(drawn.scene)) return MB_OK;
        if (drawn.takes_long_turns)
            return MB_FAIL(
                error, MB_ERROR_LIMIT,
                "rays of this picture met more balls at once than the device can sum in time");
        drawn.takes_long_turns = !drawn.is_quick;
        drawn.is_quick = false;
    }
}

static mb_status check_backdrop(const mb_picture *picture, mb_error *error) {
    if (picture->backdrop != MB_BACKDROP_TARGET) return MB_OK;
    return MB_FAIL(error, MB_ERROR_ARGUMENT, "only mb_record has a target to take as the backdrop");
}

static mb_status run_frame(frame drawn, const mb_motion *motion, mb_timing *timing,
                           mb_error *error) {
    if (drawn.canvas.pixels) MB_TRY(check_backdrop(drawn.canvas.picture, error));
    shift_to_picture(drawn.scene, drawn.canvas.picture);
    const mb_status status = run_until_finished(drawn, motion, timing, error);
    mb_scene_shift_origin(drawn.scene, NULL);
    return status;
}

static mb_status read_rows(mb_scene *scene, const mb_picture *picture, uint32_t first_row,
                           uint32_t row_count, bool values, uint32_t focus, void *rows,
                           mb_error *error) {
    MB_REQUIRE(error, scene);
    MB_TRY(mb_picture_check(picture, error));
    if (first_row > picture->height || row_count > picture->height - first_row)
        return MB_FAIL(error, MB_ERROR_ARGUMENT, "%u rows from row %u are past the height of %u",
                       row_count, first_row, picture->height);
    frame band = whole_frame(scene, picture);
    mb_canvas *canvas = &band.canvas;
    band.reads_back = true;
    canvas->focus = focus;
    canvas->pixels = values ? NULL : &scene->pixels;
    canvas->values = values ? &scene->values : NULL;
    const uint32_t band_rows = whole_tiles(BAND_PIXELS / canvas->pitch);
    mb_progress progress = {.report = picture->progress, .user = picture->user};
    band.progress = picture->progress ? &progress : NULL;
    const size_t row_bytes = (size_t)picture->width * 4;
    for (uint32_t done = 0; done < row_count; done += band_rows) {
        canvas->first_row = first_row + done;
        canvas->row_count = MB_MIN(band_rows, row_count - done);
        progress.start = (double)canvas->first_row / picture->height;
        progress.share = (double)canvas->row_count / picture->height;
        if (picture->progress && !picture->progress(picture->user, progress.start))
            return MB_FAIL(error, MB_ERROR_CANCELLED, "cancelled");
        MB_TRY(mb_buffer_reserve(scene->gpu, &scene->staging, canvas_bytes(canvas), MB_MEMORY_HOST,
                                 error));
        MB_TRY(run_frame(band, NULL, NULL, error));
        for (size_t row = 0; row < canvas->row_count; row++)
            memcpy((char *)rows + (done + row) * row_bytes,
                   (const char *)scene->staging.mapped + row * canvas->pitch * 4, row_bytes);
    }
    return MB_OK;
}

mb_status mb_render(mb_scene *scene, const mb_picture *picture, mb_color *pixels, mb_error *error) {
    MB_REQUIRE(error, picture);
    return mb_render_rows(scene, picture, 0, picture->height, pixels, error);
}

mb_status mb_render_rows(mb_scene *scene, const mb_picture *picture, uint32_t first_row,
                         uint32_t row_count, mb_color *pixels, mb_error *error) {
    MB_REQUIRE(error, pixels);
    return read_rows(scene, picture, first_row, row_count, false, 0, pixels, error);
}

mb_status mb_render_values(mb_scene *scene, const mb_picture *picture, uint32_t first_row,
                           uint32_t row_count, float *values, mb_error *error) {
    MB_REQUIRE(error, values);
    return read_rows(scene, picture, first_row, row_count, true, 0, values, error);
}

mb_status mb_render_group_values(mb_scene *scene, const mb_picture *picture, uint32_t group,
                                 float *values, mb_error *error) {
    return read_rows(scene, picture, 0, picture->height, true, 1U << group, values, error);
}

mb_status mb_render_submit(mb_scene *scene, const mb_motion *motion, const mb_picture *picture,
                           mb_started_picture *started, mb_error *error) {
    MB_TRY(check_backdrop(picture, error));
    frame drawn = whole_frame(scene, picture);
    drawn.started = started;
    started->width = picture->width;
    started->height = picture->height;
    started->pitch = drawn.canvas.pitch;
    started->has_rays = picture->dims == 3;
    mb_work work = work_of(&drawn, motion);
    work.submission = &started->submission;
    shift_to_picture(scene, picture);
    const mb_status status = mb_work_run(&work, NULL, error);
    mb_scene_shift_origin(scene, NULL);
    return status;
}

mb_status mb_time_frame(mb_scene *scene, const mb_motion *motion, const mb_picture *picture,
                        mb_timing *timing, mb_error *error) {
    MB_REQUIRE(error, scene);
    MB_REQUIRE(error, timing);
    MB_TRY(mb_picture_check(picture, error));
    frame drawn = whole_frame(scene, picture);
    drawn.is_quick =
        scene->quick.revision == scene->balls.revision &&
        memcmp(scene->quick.picture, (const unsigned char *)picture, sizeof *picture) == 0;
    MB_TRY(run_frame(drawn, motion, timing, error));
    scene->quick.revision =
        timing->frame_ms < scene->gpu->tuning.pace.ms ? scene->balls.revision : 0;
    memcpy(scene->quick.picture, picture, sizeof *picture);
    return MB_OK;
}

mb_status mb_prepare(mb_scene *scene, const mb_picture *picture, mb_error *error) {
    MB_REQUIRE(error, scene);
    MB_TRY(mb_picture_check(picture, error));
    frame drawn = whole_frame(scene, picture);
    const mb_motion still = {0};
    const mb_work work = work_of(&drawn, scene->host_buffer.handle ? NULL : &still);
    shift_to_picture(scene, picture);
    mb_status status = mb_work_prepare(&work, error);
    drawn.canvas.values = &scene->values;
    if (status == MB_OK && picture->dims == 3) status = mb_work_prepare(&work, error);
    mb_scene_shift_origin(scene, NULL);
    return status;
}

static mb_status check_target(const mb_target *target, const mb_picture *picture,
                              bool *swap_red_blue, mb_error *error) {
    MB_REQUIRE(error, target);
    MB_REQUIRE_UNRESERVED(error, target);
    MB_REQUIRE(error, target->color);
    const VkFormat format = target->color_format;
    *swap_red_blue = format == VK_FORMAT_B8G8R8A8_UNORM || format == VK_FORMAT_B8G8R8A8_SRGB;
    if (!*swap_red_blue && format != VK_FORMAT_R8G8B8A8_UNORM && format != VK_FORMAT_R8G8B8A8_SRGB)
        return MB_FAIL(error, MB_ERROR_UNSUPPORTED,
                       "image format %d is not R8G8B8A8 or B8G8R8A8, UNORM or SRGB", format);
    if (target->depth && picture->dims == 2)
        return MB_FAIL(error, MB_ERROR_ARGUMENT, "a 2D picture has no depth");
    if (target->final_layout == VK_IMAGE_LAYOUT_UNDEFINED ||
        target->final_layout == VK_IMAGE_LAYOUT_PREINITIALIZED)
        return MB_FAIL(error, MB_ERROR_ARGUMENT, "the target needs a final layout");
    if (picture->backdrop == MB_BACKDROP_TARGET &&
        target->initial_layout == VK_IMAGE_LAYOUT_UNDEFINED)
        return MB_FAIL(error, MB_ERROR_ARGUMENT,
                       "a target that is the backdrop needs an initial layout");
    return MB_OK;
}

mb_status mb_record(mb_scene *scene, VkCommandBuffer commands, const mb_motion *motion,
                    const mb_picture *picture, const mb_target *target, mb_error *error) {
    MB_REQUIRE(error, scene);
    MB_REQUIRE(error, commands);
    MB_TRY(mb_picture_check(picture, error));
    frame drawn = whole_frame(scene, picture);
    MB_TRY(check_target(target, picture, &drawn.canvas.swap_red_blue, error));
    drawn.target = target;
    drawn.canvas.values = target->depth ? &scene->values : NULL;
    const mb_work work = work_of(&drawn, motion);
    /* A view that has strayed since mb_prepare must do without the memory for that. */
    if (scene->derived_places.size >= mb_plane_bytes(scene->balls.capacity))
        shift_to_picture(scene, picture);
    const mb_status status = mb_work_record(&work, commands, error);
    mb_scene_shift_origin(scene, NULL);
    return status;
}
