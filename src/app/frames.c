#include "app/frames.h"

#include "app/points.h"
#include "app/progress.h"
#include "app/run.h"
#include "app/source.h"
#include "core/error.h"
#include "core/numbers.h"

#include <stdlib.h>
#include <string.h>

/* The steps between two updates of the progress bar, times the balls. */
enum { BALL_STEPS_AT_ONCE = 1 << 26 };

static mb_status resize_balls(app_document *document, size_t count, mb_error *error) {
    mb_ball *balls = realloc(document->balls, (count + 1) * sizeof *balls);
    if (!balls) return MB_FAIL_MEMORY(error);
    document->balls = balls;
    return MB_OK;
}

/* A ball that the library refuses is a fault of the file, not of the usage. */
mb_status frames_upload(app_document *document, size_t count, mb_error *error) {
    const mb_status status = mb_scene_set_balls(document->scene, document->balls, count, error);
    if (status != MB_ERROR_ARGUMENT || document->generated) return status;
    const mb_error cause = *error;
    return MB_FAIL(error, MB_ERROR_FORMAT, "%s: %s", sequence_name(&document->source->files),
                   cause.message);
}

mb_status frames_cut(app_document *document, mb_error *error) {
    const size_t count = document->points.count;
    MB_TRY(resize_balls(document, count, error));
    for (size_t i = 0; i < count; i++)
        document->balls[i] = cut_ball(&document->cut, &document->points, i);
    return document->scene ? frames_upload(document, count, error) : MB_OK;
}

mb_status frames_load(app_document *document, uint64_t frame, mb_error *error) {
    const size_t input = document->frame_count > 1 ? frame : 0;
    MB_TRY(source_read(document->source, input, &document->points, &document->bulk, error));
    if (document->settings.loop)
        generate_loop(&document->settings, frame, document_period(document), &document->points);
    document->frame = frame;
    return frames_cut(document, error);
}

size_t frames_drop_strays(app_document *document) {
    size_t kept = 0;
    for (size_t i = 0; i < document->points.count && document->bulk.strays > 0; i++)
        if (bulk_holds(&document->bulk, &document->points, i))
            document->balls[kept++] = document->balls[i];
    return document->bulk.count;
}

mb_status frames_restore_strays(app_document *document, mb_error *error) {
    return document->bulk.strays > 0 ? frames_cut(document, error) : MB_OK;
}

mb_status document_restart(app_document *document, mb_error *error) {
    return frames_load(document, 0, error);
}

bool document_takes_steps(const app_document *document) {
    return document->frame_count == 1 && !document->settings.loop;
}

static mb_status step_to(app_document *document, uint64_t frame, mb_error *error) {
    if (frame < document->frame) MB_TRY(document_restart(document, error));
    const uint64_t first = document->frame;
    const uint64_t most = BALL_STEPS_AT_ONCE / MB_MAX(document->points.count, 1024);
    app_progress progress = progress_begin(&document->settings, "moving");
    mb_status status = MB_OK;
    while (document->frame < frame && status == MB_OK) {
        const uint64_t steps = MB_MIN(frame - document->frame, most);
        progress_show(&progress, (double)(document->frame - first) / (double)(frame - first));
        status = mb_scene_step(document->scene, &document->motion, steps, error);
        if (status == MB_OK) document->frame += steps;
    }
    progress_end(&progress);
    return status;
}

mb_status document_seek(app_document *document, uint64_t frame, mb_error *error) {
    MB_TRY(run_check_frames(document, frame, 1, error));
    if (document->settings.turntable)
        document->picture.camera =
            mb_camera_turn(document->first_camera, run_turn(document, frame));
    if (frame == document->frame) return MB_OK;
    if (!document_takes_steps(document)) return frames_load(document, frame, error);
    if (document->moves) return step_to(document, frame, error);
    document->frame = frame;
    return MB_OK;
}

mb_status document_read_back(app_document *document, mb_error *error) {
    if (!document->scene) return MB_OK;
    mb_points *points = &document->points;
    const size_t count = mb_scene_count(document->scene), known = points->count;
    const size_t dims = (size_t)points->dims;
    MB_TRY(resize_balls(document, MB_MAX(count, known), error));
    MB_TRY(mb_scene_read_balls(document->scene, 0, document->balls, count, error));
    MB_TRY(points_resize(points, count, error));
    for (size_t i = 0; i < count; i++) {
        if (i >= known)
            memcpy(&points->positions[i * dims], document->cut.through, dims * sizeof(double));
        cut_store_ball(&document->cut, &document->balls[i], points, i);
    }
    return MB_OK;
}

mb_status document_move_cut(app_document *document, int axis, double through, mb_error *error) {
    if (axis == document->cut.axes[2]) {
        document->picture.plane = document->cut.through[axis] = through;
        return MB_OK;
    }
    MB_TRY(document_read_back(document, error));
    document->cut.through[axis] = through;
    return frames_cut(document, error);
}
