#include "app/document.h"

#include "app/framing.h"
#include "app/points.h"
#include "app/progress.h"
#include "app/resolve.h"
#include "app/run.h"
#include "app/source.h"
#include "core/error.h"
#include "core/numbers.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_FPS = 60 };

/* The steps between two updates of the progress bar, times the balls. */
enum { BALL_STEPS_AT_ONCE = 1 << 26 };

static mb_status resize_balls(app_document *document, size_t count, mb_error *error) {
    mb_ball *balls = realloc(document->balls, (count + 1) * sizeof *balls);
    if (!balls) return MB_FAIL_MEMORY(error);
    document->balls = balls;
    return MB_OK;
}

/* A ball that the library refuses is a fault of the file, not of the usage. */
static mb_status upload(app_document *document, mb_error *error) {
    const mb_status status =
        mb_scene_set_balls(document->scene, document->balls, document->points.count, error);
    if (status != MB_ERROR_ARGUMENT || document->generated) return status;
    const mb_error cause = *error;
    return MB_FAIL(error, MB_ERROR_FORMAT, "%s: %s", sequence_name(&document->source->files),
                   cause.message);
}

/* Makes `balls`, and the scene's, from `points`. */
static mb_status cut_points(app_document *document, mb_error *error) {
    const size_t count = document->points.count;
    MB_TRY(resize_balls(document, count, error));
    for (size_t i = 0; i < count; i++)
        document->balls[i] = cut_ball(&document->cut, &document->points, i);
    return document->scene ? upload(document, error) : MB_OK;
}

static ball_scale measure_scale(const app_document *document) {
    const app_settings *settings = &document->settings;
    ball_scale scale = {.weight = default_weight(settings)};
    const size_t count = document->points.count;
    if (document->generated) {
        scale = generated_scale(settings);
    } else {
        for (size_t i = 0; i < count; i++)
            scale.radius += document->points.radii[i] / (double)count;
        if (scale.radius == 0) scale.radius = 1;
        const mb_box *box = &document->motion.bounds;
        scale.room =
            fmax(fmin(box->high[0] - box->low[0], box->high[1] - box->low[1]), scale.radius);
        scale.speed = scale.room / 8;
    }
    if (given(settings, OPTION_RADIUS)) scale.radius = settings->radius;
    return scale;
}

void document_report(const app_document *document) {
    const app_settings *settings = &document->settings;
    const app_cut *cut = &document->cut;
    if (document->source->default_radius > 0)
        note(settings, "using radius %g, from the balls' spacing; --radius sets another",
             document->source->default_radius);
    if (document->source->most_points == 0 &&
        !(document->generated && is_for(settings, MB_PURPOSE_WINDOW)))
        note(settings, "there are no balls, so there is nothing to show");
    if (!draws_pictures(settings) || given(settings, OPTION_SLICE) || cut->range.dims < 3) return;
    const char *third = cut_axis_name(cut, cut->axes[2]);
    if (cut->shown == 2 && cut->axes[2] == cut->flat_axis)
        note(settings, "the data is flat along %s, so the picture is 2D; --dims 3 shows it in 3D",
             third);
    else if (cut->shown == 2)
        note(settings, "the picture is a 2D cut at %s = %g; --slice and --through choose another",
             third, cut->through[cut->axes[2]]);
}

static mb_status load(app_document *document, mb_error *error) {
    app_settings *settings = &document->settings;
    app_source *source = document->source = calloc(1, sizeof *source);
    if (!source) return MB_FAIL_MEMORY(error);
    MB_TRY(source_open(settings, source, &document->points, error));
    document->generated = source->generated;
    document->scene_file = source->files.scene_file;
    document->frame_count = source->frame_count;
    MB_TRY(run_choose(document, error));
    const bool particles = !document->generated && !document->scene_file;
    MB_TRY(cut_choose(settings, &source->range, particles, &document->cut, error));
    MB_TRY(cut_points(document, error));
    MB_TRY(resolve_field(document, error));
    MB_TRY(resolve_motion(document, error));
    MB_TRY(resolve_picture(document, error));
    document->scale = measure_scale(document);
    if (settings->loop) MB_TRY(document_restart(document, error));
    return framing_is_fixed(document) ? framing_apply(document, error) : MB_OK;
}

mb_status document_open(const app_settings *settings, app_document **opened, mb_error *error) {
    *opened = calloc(1, sizeof **opened);
    if (!*opened) return MB_FAIL_MEMORY(error);
    (*opened)->settings = *settings;
    if (!given(settings, OPTION_FPS))
        (*opened)->settings.fps = settings->use.fps > 0 ? settings->use.fps : DEFAULT_FPS;
    const mb_status status = load(*opened, error);
    if (status == MB_OK) return MB_OK;
    document_close(*opened);
    *opened = NULL;
    return status;
}

void document_close(app_document *document) {
    if (!document) return;
    mb_scene_destroy(document->scene);
    if (document->source) source_close(document->source);
    mb_points_free(&document->points);
    free(document->source);
    free(document->balls);
    free(document);
}

const char *document_input(const app_document *document, uint64_t frame) {
    const app_sequence *files = &document->source->files;
    return files->path_count > 0 ? files->paths[sequence_file_of(files, frame)] : NULL;
}

static mb_status load_frame(app_document *document, uint64_t frame, mb_error *error) {
    const size_t input = document->frame_count > 1 ? frame : 0;
    MB_TRY(source_read(document->source, input, &document->points, error));
    if (document->settings.loop)
        generate_loop(&document->settings, frame, document_period(document), &document->points);
    document->frame = frame;
    return cut_points(document, error);
}

mb_status document_restart(app_document *document, mb_error *error) {
    return load_frame(document, 0, error);
}

/* Measuring reads every ball back. The viewer steers by the extent, and a scene file keeps the
 * view. */
static bool needs_extent(const app_document *document) {
    const app_settings *settings = &document->settings;
    if (is_for(settings, MB_PURPOSE_WINDOW)) return true;
    return (draws_pictures(settings) || saves_scene(settings)) && !framing_is_fixed(document);
}

mb_status document_attach(app_document *document, mb_context *context, mb_error *error) {
    const bool measures = needs_extent(document);
    const size_t fullest = measures ? document->source->fullest_frame : 0;
    if (fullest != document->frame) MB_TRY(load_frame(document, fullest, error));
    MB_TRY(mb_scene_create(context, NULL, 0, &document->scene, error));
    MB_TRY(upload(document, error));
    MB_TRY(mb_scene_set_field(document->scene, &document->field, error));
    if (!measures) return MB_OK;
    MB_TRY(framing_measure(document, error));
    MB_TRY(framing_apply(document, error));
    return fullest > 0 ? document_restart(document, error) : MB_OK;
}

mb_status document_hand_over(app_document *document, mb_context *context, mb_error *error) {
    const mb_points sizes = {.count = document->points.count, .dims = document->points.dims};
    mb_points_free(&document->points);
    document->points = sizes;
    const mb_status status = document_attach(document, context, error);
    free(document->balls);
    document->balls = NULL;
    return status;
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
    if (document->settings.turntable) {
        const uint64_t period = document_period(document);
        document->picture.camera =
            framing_turn(document->first_camera, (double)(frame % period) / (double)period);
    }
    if (frame == document->frame) return MB_OK;
    if (!document_takes_steps(document)) return load_frame(document, frame, error);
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
    return cut_points(document, error);
}

mb_ball document_cursor_ball(const app_document *document, const double position[3]) {
    mb_ball ball = generate_cursor_ball(&document->settings, &document->scale);
    memcpy(ball.position, position, sizeof ball.position);
    return ball;
}

mb_ball document_spawned_ball(const app_document *document, const double position[3],
                              uint64_t serial) {
    mb_ball ball =
        generate_spawned_ball(&document->settings, &document->scale, document->cut.shown, serial);
    memcpy(ball.position, position, sizeof ball.position);
    return ball;
}
