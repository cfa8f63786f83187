#include "app/document.h"

#include "app/frames.h"
#include "app/framing.h"
#include "app/meshing.h"
#include "app/resolve.h"
#include "app/run.h"
#include "app/source.h"
#include "core/error.h"
#include "core/numbers.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { DEFAULT_FPS = 60 };

static ball_scale measure_scale(const app_document *document) {
    const app_settings *settings = &document->settings;
    ball_scale scale = {.weight = default_weight(settings)};
    if (document->generated) {
        scale = generated_scale(settings);
    } else {
        for (size_t i = 0; i < document->points.count; i++)
            if (bulk_holds(&document->bulk, &document->points, i))
                scale.radius += document->points.radii[i] / (double)document->bulk.count;
        if (scale.radius == 0) scale.radius = 1;
        const mb_box *box = &document->motion.bounds;
        scale.room =
            fmax(fmin(box->high[0] - box->low[0], box->high[1] - box->low[1]), scale.radius);
        scale.speed = scale.room / 8;
    }
    if (given(settings, OPTION_RADIUS)) scale.radius = settings->radius;
    return scale;
}

/* An array has no names, and few that are this wide hold only coordinates. */
static mb_status check_columns_are_axes(const app_document *document, mb_error *error) {
    const app_settings *settings = &document->settings;
    const int dims = document->points.dims;
    const char *path = document_input(document, 0), *extension = path ? strrchr(path, '.') : NULL;
    if (dims <= 3 || !extension || strcasecmp(extension, ".npy") != 0 ||
        !(draws_pictures(settings) || is_for(settings, MB_PURPOSE_MESH)) ||
        given(settings, OPTION_COLUMNS) || given(settings, OPTION_SLICE) ||
        given(settings, OPTION_THROUGH))
        return MB_OK;
    return MB_FAIL(error, MB_ERROR_FORMAT,
                   "%s: %d columns without names are ambiguous; say what they are with --columns, "
                   "as in x,y,z,radius,_ or, if all are axes, pick some with --slice 1,2,3",
                   path, dims);
}

static mb_status load(app_document *document, mb_error *error) {
    app_settings *settings = &document->settings;
    app_source *source = document->source = calloc(1, sizeof *source);
    if (!source) return MB_FAIL_MEMORY(error);
    MB_TRY(source_open(settings, source, &document->points, &document->bulk, error));
    document->generated = source->generated;
    document->scene_file = source->files.scene_file;
    document->frame_count = source->frame_count;
    MB_TRY(check_columns_are_axes(document, error));
    MB_TRY(run_choose(document, error));
    const bool particles = !document->generated && !document->scene_file;
    MB_TRY(cut_choose(settings, &source->survey.range, particles, &document->cut, error));
    MB_TRY(frames_cut(document, error));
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

mb_status document_attach(app_document *document, mb_context *context, mb_error *error) {
    const bool meshes = is_for(&document->settings, MB_PURPOSE_MESH);
    MB_TRY(meshes ? meshing_plan(document, error) : framing_survey(document, error));
    if (meshes) {
        const mb_points sizes = {.count = document->points.count, .dims = document->points.dims};
        mb_points_free(&document->points);
        document->points = sizes;
    }
    MB_TRY(mb_scene_create(context, NULL, 0, &document->scene, error));
    MB_TRY(mb_scene_set_field(document->scene, &document->field, error));
    if (framing_measures(document)) return framing_settle(document, error);
    MB_TRY(frames_upload(document, document->points.count, error));
    if (meshes) {
        free(document->balls);
        document->balls = NULL;
    }
    return MB_OK;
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
