#include "document/frames.h"

#include "core/arrays.h"
#include "core/error.h"
#include "core/numbers.h"
#include "core/parallel.h"
#include "document/generate.h"
#include "document/keyframes.h"
#include "document/options.h"
#include "document/points.h"
#include "document/run.h"
#include "document/source.h"
#include "document/speeds.h"

#include <stdlib.h>
#include <string.h>

/* The steps between two updates of the progress bar, times the balls. */
enum { BALL_STEPS_AT_ONCE = 1 << 26, LIQUID_STEPS_AT_ONCE = 1 << 18 };

enum { CUT_STEP = 1 << 16 };

static mb_status resize_balls(mb_document *document, size_t count, mb_error *error) {
    mb_ball *balls = realloc(document->balls, (count + 1) * sizeof *balls);
    if (!balls) return MB_FAIL_MEMORY(error);
    document->balls = balls;
    mb_ask_for_huge_pages(balls, count * sizeof *balls);
    if (document->points.groups) {
        uint8_t *groups = realloc(document->ball_groups, count + 1);
        if (!groups) return MB_FAIL_MEMORY(error);
        document->ball_groups = groups;
    }
    if (document->points.fixed) {
        bool *fixed = realloc(document->own->fixed, (count + 1) * sizeof *fixed);
        if (!fixed) return MB_FAIL_MEMORY(error);
        document->own->fixed = fixed;
    }
    mb_shape *shapes = NULL;
    if (document->points.shapes) {
        shapes = realloc(document->shapes, (count + 1) * sizeof *shapes);
        if (!shapes) return MB_FAIL_MEMORY(error);
    } else {
        free(document->shapes);
    }
    document->shapes = shapes;
    return MB_OK;
}

/* Gives the ball at `place` the shape and the group of point `index`. */
static void cut_form(mb_document *document, size_t index, size_t place) {
    const mb_points *points = &document->points;
    if (points->shapes)
        document->shapes[place] = mb_cut_shape(&document->cut, &points->shapes[index]);
    if (points->groups) document->ball_groups[place] = points->groups[index];
    if (points->fixed) document->own->fixed[place] = points->fixed[index];
}

static void cut_point(mb_document *document, size_t index, size_t place) {
    document->balls[place] = mb_cut_ball(&document->cut, &document->points, index);
    cut_form(document, index, place);
}

static void cut_range(void *document, size_t first, size_t end) {
    for (size_t i = first; i < end; i++) cut_point(document, i, i);
}

/* Other balls, with the shapes and groups of the document's from `first` on. */
static mb_ball_arrays arrays_like(const mb_document *document, size_t first, const mb_ball *balls,
                                  size_t count) {
    mb_ball_arrays arrays = mb_arrays_of_balls(balls, count);
    if (document->shapes) arrays.shapes = document->shapes + first;
    if (document->points.groups) arrays.groups = document->ball_groups + first;
    arrays.shape_stride = sizeof(mb_shape);
    if (document->points.fixed) arrays.fixed = document->own->fixed + first;
    arrays.group_stride = arrays.fixed_stride = 1;
    return arrays;
}

mb_ball_arrays mb_frames_arrays(const mb_document *document, size_t count) {
    return arrays_like(document, 0, document->balls, count);
}

mb_status mb_document_write_balls(mb_document *document, size_t first, const mb_ball *balls,
                                  size_t count, mb_error *error) {
    MB_REQUIRE(error, document);
    MB_REQUIRE(error, balls);
    const size_t known = document->points.count;
    const size_t own = first < known ? MB_MIN(count, known - first) : 0;
    const mb_ball_arrays arrays = arrays_like(document, MB_MIN(first, known), balls, own);
    if (own > 0) MB_TRY(mb_scene_write_arrays(document->scene, first, &arrays, error));
    if (own == count) return MB_OK;
    return mb_scene_write_balls(document->scene, first + own, balls + own, count - own, error);
}

/* A ball that the library refuses is a fault of the file, not of the usage. */
mb_status mb_frames_upload(mb_document *document, size_t count, mb_error *error) {
    const mb_ball_arrays arrays = mb_frames_arrays(document, count);
    const mb_status status = mb_scene_set_arrays(document->scene, &arrays, error);
    if (status != MB_ERROR_ARGUMENT || document->generated || !error) return status;
    const mb_error cause = *error;
    return MB_FAIL(error, MB_ERROR_FORMAT, "%s: %s", mb_sequence_name(&document->own->source.files),
                   cause.message);
}

mb_status mb_frames_cut(mb_document *document, mb_error *error) {
    const size_t count = document->points.count;
    MB_TRY(resize_balls(document, count, error));
    mb_parallel(cut_range, document, count, CUT_STEP);
    return document->scene ? mb_frames_upload(document, count, error) : MB_OK;
}

mb_status mb_frames_pose(mb_document *document, double time, mb_error *error) {
    mb_keys_pose(&document->points, time, mb_run_loop_seconds(document));
    return mb_frames_cut(document, error);
}

mb_status mb_frames_load(mb_document *document, uint64_t frame, mb_error *error) {
    const size_t input = document->frame_count > 1 ? frame : 0;
    MB_TRY(mb_input_source_read(&document->own->source, input, &document->points,
                                &document->own->bulk, error));
    mb_points generated = document->points;
    generated.count -= document->own->source.added.points.count;
    if (document->own->settings.loop && document->generated) {
        mb_generate_loop(&document->own->settings, frame, document->period, &generated);
        mb_speeds_paint(&document->own->source.coloring, &generated);
    }
    document->frame = frame;
    document->group_count = document->points.group_count;
    return mb_frames_pose(document, mb_run_time(document, frame), error);
}

size_t mb_frames_drop_strays(mb_document *document) {
    size_t kept = 0;
    for (size_t i = 0; i < document->points.count && document->own->bulk.strays > 0; i++)
        if (mb_bulk_holds(&document->own->bulk, &document->points, i))
            cut_point(document, i, kept++);
    return document->own->bulk.strays > 0 ? kept : document->points.count;
}

mb_status mb_frames_restore_strays(mb_document *document, mb_error *error) {
    return document->own->bulk.strays > 0 ? mb_frames_cut(document, error) : MB_OK;
}

mb_status mb_document_restart(mb_document *document, mb_error *error) {
    MB_REQUIRE(error, document);
    return mb_frames_load(document, 0, error);
}

/* A liquid remembers more of a ball than is read back, so its others are left alone. */
static mb_status write_keyed_balls(mb_document *document, mb_error *error) {
    const mb_key *keys = document->points.keys;
    for (size_t i = 0, first = keys->point; i < document->points.key_count; i++) {
        const size_t end = keys[i].point + 1;
        const size_t next = i + 1 < document->points.key_count ? keys[i + 1].point : SIZE_MAX;
        if (next <= end || (next < SIZE_MAX && document->motion.kind != MB_MOTION_LIQUID)) continue;
        MB_TRY(
            mb_document_write_balls(document, first, document->balls + first, end - first, error));
        first = next;
    }
    return MB_OK;
}

mb_status mb_document_pose(mb_document *document, double seconds, mb_error *error) {
    MB_REQUIRE(error, document);
    mb_points *points = &document->points;
    if (points->key_count == 0) return MB_OK;
    const size_t first = points->keys->point, end = points->keys[points->key_count - 1].point + 1;
    MB_TRY(
        mb_scene_read_balls(document->scene, first, document->balls + first, end - first, error));
    for (size_t i = first; i < end; i++)
        mb_cut_store_ball(&document->cut, &document->balls[i], points, i);
    mb_keys_pose(points, seconds, mb_run_loop_seconds(document));
    cut_range(document, first, end);
    return write_keyed_balls(document, error);
}

/* Keys act at every step, whichever frames are drawn, so that a part is as the whole run. A
 * liquid's obstacles go to their new poses during the step, so they are given those before it. */
static mb_status step_to(mb_document *document, uint64_t frame, mb_error *error) {
    if (!document->scene)
        return MB_FAIL(error, MB_ERROR_ARGUMENT, "steps need a device: attach the document first");
    if (frame < document->frame) MB_TRY(mb_document_restart(document, error));
    const uint64_t first = document->frame;
    const bool is_liquid = document->motion.kind == MB_MOTION_LIQUID;
    const uint64_t most = MB_MAX((is_liquid ? LIQUID_STEPS_AT_ONCE : BALL_STEPS_AT_ONCE) /
                                     MB_MAX(document->points.count, 1024),
                                 1);
    while (document->frame < frame) {
        const uint64_t steps =
            document->points.key_count ? 1 : MB_MIN(frame - document->frame, most);
        const double seconds = (double)(document->frame + steps) / document->fps;
        if (is_liquid) MB_TRY(mb_document_pose(document, seconds, error));
        MB_TRY(mb_scene_step(document->scene, &document->motion, steps, error));
        document->frame += steps;
        if (!is_liquid) MB_TRY(mb_document_pose(document, seconds, error));
        if (frame - first > most)
            MB_TRY(mb_tell_progress(&document->own->settings, "moving", document->frame - first,
                                    frame - first, error));
    }
    return frame > first ? mb_document_repaint(document, error) : MB_OK;
}

/* In a loop, the balls that move by themselves start again too. */
static mb_status step_in_loop(mb_document *document, uint64_t frame, mb_error *error) {
    document->frame %= document->own->key_frames;
    MB_TRY(step_to(document, frame % document->own->key_frames, error));
    document->frame = frame;
    return MB_OK;
}

mb_status mb_document_seek(mb_document *document, uint64_t frame, mb_error *error) {
    MB_REQUIRE(error, document);
    MB_TRY(mb_run_check_frames(document, frame, 1, error));
    if (document->own->settings.turntable)
        document->picture.camera =
            mb_camera_turn(document->own->first_camera, mb_run_turn(document, frame));
    if (frame == document->frame) return MB_OK;
    if (document->keyed && !document->moves) {
        document->frame = frame;
        return mb_frames_pose(document, mb_run_time(document, frame), error);
    }
    if (!document->takes_steps) return mb_frames_load(document, frame, error);
    if (mb_run_loop_seconds(document) > 0) return step_in_loop(document, frame, error);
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
    while (points->key_count && points->keys[points->key_count - 1].point >= count)
        points->key_count--;
    for (size_t i = 0; i < count; i++) {
        if (i >= known)
            memcpy(&points->positions[i * dims], document->cut.through, dims * sizeof(double));
        mb_cut_store_ball(&document->cut, &document->balls[i], points, i);
        cut_form(document, i, i);
    }
    return MB_OK;
}

mb_status mb_document_set_radius_scale(mb_document *document, double scale, mb_error *error) {
    MB_REQUIRE(error, document);
    if (scale == document->radius_scale) return MB_OK;
    if (!(scale > 0 && scale < mb_option_table[OPTION_RADIUS_SCALE].high))
        return MB_FAIL(error, MB_ERROR_ARGUMENT, "%g is no scale for radii", scale);
    MB_TRY(mb_document_read_back(document, error));
    mb_points_scale_radii(&document->points, scale / document->radius_scale);
    document_settings *asked = &document->own->asked, *settings = &document->own->settings;
    document->radius_scale = asked->radius_scale = settings->radius_scale = scale;
    asked->origins[OPTION_RADIUS_SCALE] = settings->origins[OPTION_RADIUS_SCALE] = FROM_CALLER;
    return mb_frames_cut(document, error);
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
