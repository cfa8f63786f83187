#include "engine/started.h"

#include "engine/render.h"
#include "engine/scene.h"
#include "gpu/queue.h"

#include <string.h>

mb_status mb_render_start(mb_scene *scene, const mb_motion *motion, const mb_picture *picture,
                          mb_error *error) {
    MB_REQUIRE(error, scene);
    MB_TRY(mb_picture_check(picture, error));
    mb_started_pictures *started = &scene->started;
    if (started->count == MB_MAX_STARTED)
        return MB_FAIL(error, MB_ERROR_LIMIT,
                       "%d pictures are started, which is the limit; collect one first",
                       MB_MAX_STARTED);
    MB_TRY(mb_render_submit(scene, motion, picture, &started->pictures[started->count], error));
    started->count++;
    return MB_OK;
}

mb_pending mb_render_pending(const mb_scene *scene) {
    if (!scene || scene->started.count == 0) return (mb_pending){0};
    const mb_started_picture *oldest = scene->started.pictures;
    return (mb_pending){.count = scene->started.count,
                        .is_ready = mb_submission_is_over(scene->gpu, &oldest->submission),
                        .width = oldest->width,
                        .height = oldest->height};
}

static mb_status check_room(const mb_started_picture *picture, uint32_t width, uint32_t height,
                            ptrdiff_t row_stride, mb_error *error) {
    if (width < picture->width || height < picture->height)
        return MB_FAIL(error, MB_ERROR_ARGUMENT,
                       "the picture of %ux%u does not fit in %ux%u pixels", picture->width,
                       picture->height, width, height);
    if (row_stride / (ptrdiff_t)sizeof(mb_color) < (int64_t)width &&
        row_stride / (ptrdiff_t)sizeof(mb_color) > -(int64_t)width)
        return MB_FAIL(error, MB_ERROR_ARGUMENT,
                       "a row of %u pixels is longer than the stride of %lld bytes", width,
                       (long long)row_stride);
    return MB_OK;
}

static void copy_rows(const mb_started_picture *picture, mb_color *pixels, ptrdiff_t row_stride) {
    const mb_color *rows = picture->rows.mapped;
    for (uint32_t row = 0; row < picture->height; row++)
        memcpy((char *)pixels + (ptrdiff_t)row * row_stride, rows + (size_t)row * picture->pitch,
               picture->width * sizeof *pixels);
}

static bool has_overrun(const mb_started_picture *picture) {
    const uint32_t *words = picture->rows.mapped;
    return picture->has_rays && words[mb_started_bytes(picture) / sizeof *words] > 0;
}

mb_status mb_render_collect(mb_scene *scene, mb_color *pixels, uint32_t width, uint32_t height,
                            ptrdiff_t row_stride, mb_error *error) {
    MB_REQUIRE(error, scene);
    mb_started_pictures *started = &scene->started;
    if (started->count == 0) return MB_FAIL(error, MB_ERROR_ARGUMENT, "no picture is started");
    const mb_started_picture oldest = started->pictures[0];
    if (row_stride == 0) row_stride = (ptrdiff_t)(width * sizeof *pixels);
    if (pixels) MB_TRY(check_room(&oldest, width, height, row_stride, error));
    MB_TRY(mb_vulkan_status(mb_submission_wait(scene->gpu, &oldest.submission), "run commands",
                            error));
    started->count--;
    memmove(started->pictures, started->pictures + 1, started->count * sizeof oldest);
    started->pictures[started->count] = oldest;
    if (!pixels) return MB_OK;
    copy_rows(&oldest, pixels, row_stride);
    if (!has_overrun(&oldest)) return MB_OK;
    return MB_FAIL(error, MB_ERROR_LIMIT,
                   "rays of this picture met too many balls to finish in one frame; mb_render "
                   "takes as long as they need");
}

void mb_started_release(mb_gpu *gpu, mb_started_pictures *started) {
    if (!started->pictures[0].submission.pool) return;
    mb_queue_wait_idle(gpu);
    mb_destroy_garbage(gpu);
    for (size_t i = 0; i < MB_MAX_STARTED; i++) {
        mb_submission_destroy(gpu, &started->pictures[i].submission);
        mb_buffer_release(gpu, &started->pictures[i].rows);
    }
}
