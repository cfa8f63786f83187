#include "document/frames.h"

#include "core/error.h"
#include "core/numbers.h"
#include "document/generate.h"
#include "document/points.h"
#include "document/run.h"
#include "document/source.h"

#include <stdlib.h>
#include <string.h>

/* The steps between two updates of the progress bar, times the balls. */
enum { BALL_STEPS_AT_ONCE = 1 << 26 };

static mb_status resize_balls(mb_document *document, size_t count, mb_error *error) {
    mb_ball *balls = realloc(document->balls, (count + 1) * sizeof *balls);
    if (!balls) return MB_FAIL_MEMORY(error);
    document->balls = balls;
    return MB_OK;
}

/* A ball that the library refuses is a fault of the file, not of the usage. */
mb_status mb_frames_upload(mb_document *document, size_t count, mb_error *error) {
    const mb_status status = mb_scene_set_balls(document->scene, document->balls, count, error);
    if (status != MB_ERROR_ARGUMENT || document->generated || !error) return status;
    const mb_error cause = *error;
    return MB_FAIL(error, MB_ERROR_FORMAT, "%s: %s", mb_sequence_name(&document->own->source.files),
                   cause.message);
}

mb_status mb_frames_cut(mb_document *document, mb_error *error) {
    const size_t count = document->points.count;
    MB_TRY(resize_balls(document, count, error));
    for (size_t i = 0; i < count; i++)
        document->balls[i] = mb_cut_ball(&document->cut, &document->points, i);
    return document->scene ? mb_frames_upload(document, count, error) : MB_OK;
}

mb_status mb_frames_load(mb_document *document, uint64_t frame, mb_error *error) {
    const size_t input = document->frame_count > 1 ? frame : 0;
    MB_TRY(mb_input_source_read(&document->own->source, input, &document->points,
                                &document->own->bulk, error));
    if (document->own->settings.loop)
        mb_generate_loop(&document->own->settings, frame, document->period, &document->points);
    document->frame = frame;
    return mb_frames_cut(document, error);
}

size_t mb_frames_drop_strays(mb_document *document) {
    size_t kept = 0;
    for (size_t i = 0; i < document->points.count && document->own->bulk.strays > 0; i++)
        if (mb_bulk_holds(&document->own->bulk, &document->points, i))
            document->balls[kept++] = document->balls[i];
    return document->own->bulk.count;
}

mb_status mb_frames_restore_strays(mb_document *document, mb_error *error) {
    return document->own->bulk.strays > 0 ? mb_frames_cut(document, error) : MB_OK;
}

mb_status mb_document_restart(mb_document *document, mb_error *error) {
    MB_REQUIRE(error, document);
    return mb_frames_load(document, 0, error);
}

static mb_status step_to(mb_document *document, uint64_t frame, mb_error *error) {
    if (!document->scene)
        return MB_FAIL(error, MB_ERROR_ARGUMENT, "steps need a device: attach the document first");
    if (frame < document->frame) MB_TRY(mb_document_restart(document, error));
    const uint64_t first = document->frame;
    const uint64_t most = BALL_STEPS_AT_ONCE / MB_MAX(document->points.count, 1024);
    while (document->frame < frame) {
        const uint64_t steps = MB_MIN(frame - document->frame, most);
        MB_TRY(mb_scene_step(document->scene, &document->motion, steps, error));
        document->frame += steps;
        if (frame - first > most)
            MB_TRY(mb_tell_progress(&document->own->settings, "moving", document->frame - first,
                                    frame - first, error));
    }
    return MB_OK;
}

mb_status mb_document_seek(mb_document *document, uint64_t frame, mb_error *error) {
    MB_REQUIRE(error, document);
    MB_TRY(mb_run_check_frames(document, frame, 1, error));
    if (document->own->settings.turntable)
        document->picture.camera =
            mb_camera_turn(document->own->first_camera, mb_run_turn(document, frame));
    if (frame == document->frame) return MB_OK;
    if (!document->takes_steps) return mb_frames_load(document, frame, error);
    if (document->moves) return step_to(document, frame, error);
    document->frame = frame;
    return MB_OK;
}

mb_status mb_document_read_back(mb_document *document, mb_error *error) {
    MB_REQUIRE(error, document);
    if (!document->scene) return MB_OK;
    mb_points *points = &document->points;
    const size_t count = mb_scene_count(document->scene), known = points->count;
    const size_t dims = (size_t)points->dims;
    MB_TRY(resize_balls(document, MB_MAX(count, known), error));
    MB_TRY(mb_scene_read_balls(document->scene, 0, document->balls, count, error));
    MB_TRY(mb_points_resize(points, count, error));
    for (size_t i = 0; i < count; i++) {
        if (i >= known)
            memcpy(&points->positions[i * dims], document->cut.through, dims * sizeof(double));
        mb_cut_store_ball(&document->cut, &document->balls[i], points, i);
    }
    return MB_OK;
}

mb_status mb_document_move_cut(mb_document *document, int axis, double through, mb_error *error) {
    MB_REQUIRE(error, document);
    if (!mb_cut_hides(&document->cut, axis) || !isfinite(through))
        return MB_FAIL(error, MB_ERROR_ARGUMENT,
                       "a cut moves along a hidden axis, to a finite place");
    if (axis == document->cut.axes[2]) {
        document->picture.plane = document->cut.through[axis] = through;
        return MB_OK;
    }
    MB_TRY(mb_document_read_back(document, error));
    document->cut.through[axis] = through;
    return mb_frames_cut(document, error);
}
