/* Opens, attaches and closes a document. `load` shows the order in which its parts are settled. */
#include "document/state.h"

#include "core/error.h"
#include "core/numbers.h"
#include "document/defaults.h"
#include "document/frames.h"
#include "document/framing.h"
#include "document/generate.h"
#include "document/legend.h"
#include "document/liquid.h"
#include "document/looks.h"
#include "document/meshing.h"
#include "document/motion.h"
#include "document/options.h"
#include "document/points.h"
#include "document/resolve.h"
#include "document/run.h"
#include "document/source.h"
#include "document/speeds.h"

#include <stdlib.h>
#include <string.h>

enum { DEFAULT_FPS = 60 };

static mb_ball_scale measure_scale(const mb_document *document) {
    const document_settings *settings = &document->own->settings;
    mb_ball_scale scale = {.weight = mb_default_weight(settings)};
    if (document->generated) {
        scale = mb_generated_scale(settings);
    } else {
        for (size_t i = 0; i < document->points.count; i++)
            if (mb_bulk_holds(&document->own->bulk, &document->points, i))
                scale.radius += document->points.radii[i];
        scale.radius = scale.radius > 0 ? scale.radius / (double)document->own->bulk.count : 1;
        const mb_box *box = &document->motion.bounds;
        scale.room =
            fmax(fmin(box->high[0] - box->low[0], box->high[1] - box->low[1]), scale.radius);
        scale.speed = scale.room / 8;
    }
    if (given(settings, OPTION_RADIUS)) scale.radius = settings->radius;
    const double liquid_radius =
        moves_as_liquid(settings) ? mb_liquid_radius(&document->points) : 0;
    if (liquid_radius > 0) scale.radius = liquid_radius;
    return scale;
}

/* An array has no names, and few that are this wide hold only coordinates. */
static mb_status check_columns_are_axes(const mb_document *document, mb_error *error) {
    const document_settings *settings = &document->own->settings;
    const int dims = document->points.dims;
    const char *path = mb_document_input(document, 0);
    const mb_reader *reader = document->own->source.files.reader;
    if (dims <= 3 || !reader || strcmp(mb_reader_format(reader), "NumPy array") != 0 ||
        !(draws_pictures(settings) || is_for(settings, MB_PURPOSE_MESH)) ||
        given(settings, OPTION_COLUMNS) || given(settings, OPTION_SLICE) ||
        given(settings, OPTION_THROUGH))
        return MB_OK;
    return MB_FAIL(error, MB_ERROR_FORMAT,
                   "%s: %d columns without names are ambiguous; say what they are with --columns, "
                   "as in x,y,z,radius,_ or, if all are axes, pick some with --slice 1,2,3",
                   path, dims);
}

static mb_status load(mb_document *document, mb_error *error) {
    document_settings *settings = &document->own->settings;
    document_source *source = &document->own->source;
    MB_TRY(mb_input_source_open(settings, source, &document->points, &document->own->bulk, error));
    document->fps = settings->fps;
    document->radius_scale = settings->radius_scale;
    document->device = given(settings, OPTION_DEVICE) ? settings->device : NULL;
    document->generated = source->generated;
    document->scene_file = source->files.scene_file;
    document->frame_count = source->frame_count;
    document->groups = source->groups.groups;
    document->group_count = document->points.group_count;
    MB_TRY(check_columns_are_axes(document, error));
    MB_TRY(mb_run_choose(document, error));
    const bool particles = !document->generated && !document->scene_file;
    MB_TRY(mb_cut_choose(settings, &source->survey.range, particles, &document->cut, error));
    document->fills_picture =
        document->generated && document->cut.range.dims == 2 && document->cut.axes[0] == 0;
    MB_TRY(mb_frames_cut(document, error));
    MB_TRY(mb_motion_resolve(document, error));
    MB_TRY(mb_resolve_field(document, error));
    MB_TRY(mb_resolve_picture(document, error));
    const bool has_new_range = mb_speeds_forecast(document);
    MB_TRY(mb_legend_resolve(document, error));
    document->own->first_field = document->field;
    document->scale = measure_scale(document);
    if (settings->loop || has_new_range) MB_TRY(mb_document_restart(document, error));
    return mb_framing_is_fixed(document) ? mb_framing_apply(document, error) : MB_OK;
}

static int compare_paths(const void *a, const void *b) {
    return mb_compare_natural(*(const char *const *)a, *(const char *const *)b);
}

/* Makes the settings point to the document's own copies of the paths and arrays. */
static mb_status keep_input(mb_document_state *own, mb_error *error) {
    document_settings *asked = &own->asked;
    own->paths = calloc(asked->input_count + 1, sizeof *own->paths);
    if (!own->paths) return MB_FAIL_MEMORY(error);
    for (size_t i = 0; i < asked->input_count; i++) {
        MB_REQUIRE(error, asked->inputs[i]);
        const size_t size = strlen(asked->inputs[i]) + 1;
        own->paths[i] = malloc(size);
        if (!own->paths[i]) return MB_FAIL_MEMORY(error);
        memcpy(own->paths[i], asked->inputs[i], size);
    }
    qsort(own->paths, asked->input_count, sizeof *own->paths, compare_paths);
    asked->inputs = (const char *const *)own->paths;
    if (!asked->arrays) return MB_OK;
    MB_TRY(mb_points_copy(asked->arrays, &own->arrays, error));
    asked->arrays = &own->arrays;
    return MB_OK;
}

static mb_status begin(mb_document *document, const document_settings *base,
                       const mb_option *options, size_t count, mb_error *error) {
    mb_document_state *own = document->own = calloc(1, sizeof *own);
    if (!own) return MB_FAIL_MEMORY(error);
    own->asked = *base;
    MB_TRY(mb_settings_add(&own->asked, options, count, error));
    MB_TRY(keep_input(own, error));
    own->settings = own->asked;
    return load(document, error);
}

static mb_status open_with(const document_settings *base, const mb_option *options, size_t count,
                           mb_document **opened, mb_error *error) {
    /* Blaming a file reads the error, so there must be one. */
    mb_error cause;
    mb_document *document = calloc(1, sizeof *document);
    if (!document) return MB_FAIL_MEMORY(error);
    const mb_status status = begin(document, base, options, count, error ? error : &cause);
    if (status == MB_OK)
        *opened = document;
    else
        mb_document_close(document);
    return status;
}

static mb_status check_desc(const mb_document_desc *desc, mb_error *error) {
    MB_REQUIRE(error, desc);
    if (desc->path_count > 0) MB_REQUIRE(error, desc->paths);
    if (desc->path_count > 0 && desc->points)
        return MB_FAIL(error, MB_ERROR_ARGUMENT, "a document takes paths or points, not both");
    const mb_use *use = &desc->use;
    if ((unsigned)use->purpose >= MB_PURPOSE_COUNT || (unsigned)use->span >= MB_SPAN_COUNT ||
        !(use->fps >= 0 && use->fps <= mb_option_table[OPTION_FPS].high))
        return MB_FAIL(error, MB_ERROR_ARGUMENT,
                       "the use has an unknown purpose or span, or a bad rate");
    return desc->points ? mb_points_check_arrays(desc->points, error) : MB_OK;
}

mb_status mb_document_open(const mb_document_desc *desc, mb_document **document, mb_error *error) {
    MB_REQUIRE(error, document);
    *document = NULL;
    MB_TRY(check_desc(desc, error));
    document_settings base;
    MB_TRY(mb_settings_default(&base, error));
    base.use = desc->use;
    base.inputs = desc->paths;
    base.input_count = desc->path_count;
    base.arrays = desc->points;
    base.send_note = desc->note;
    base.send_progress = desc->progress;
    base.user = desc->user;
    base.fps = desc->use.fps > 0 ? desc->use.fps : DEFAULT_FPS;
    if (desc->use.size[0] && desc->use.size[1]) memcpy(base.size, desc->use.size, sizeof base.size);
    return open_with(&base, desc->options, desc->option_count, document, error);
}

mb_status mb_document_reopen(const mb_document *document, const mb_option *options, size_t count,
                             mb_document **reopened, mb_error *error) {
    MB_REQUIRE(error, reopened);
    *reopened = NULL;
    MB_REQUIRE(error, document);
    return open_with(&document->own->asked, options, count, reopened, error);
}

void mb_document_close(mb_document *document) {
    if (!document) return;
    mb_document_state *own = document->own;
    mb_scene_destroy(document->scene);
    mb_legend_destroy(document->legend);
    mb_points_free(&document->points);
    free(document->balls);
    free(document->shapes);
    free(document->ball_groups);
    free(document);
    if (!own) return;
    mb_input_source_close(&own->source);
    mb_points_free(&own->arrays);
    mb_image_free(&own->backdrop);
    mb_image_free(&own->environment);
    for (char **path = own->paths; path && *path; path++) free(*path);
    free(own->paths);
    free(own->fixed);
    free(own);
}

bool mb_document_given(const mb_document *document, const char *option) {
    const option_id known = mb_option_named(option);
    return known < OPTION_COUNT && given(&document->own->settings, known);
}

mb_status mb_document_attach(mb_document *document, mb_context *context, mb_error *error) {
    MB_REQUIRE(error, document);
    if (document->scene)
        return MB_FAIL(error, MB_ERROR_ARGUMENT, "the document is attached already");
    const bool meshes = is_for(&document->own->settings, MB_PURPOSE_MESH);
    MB_TRY(meshes ? mb_meshing_plan(document, error) : mb_framing_survey(document, error));
    const bool saves_memory = meshes && !document->points.keys && !document->points.groups &&
                              !document->shapes && !document->points.fixed &&
                              !given(&document->own->settings, OPTION_ATTRIBUTES);
    if (saves_memory) {
        const mb_points sizes = {.count = document->points.count, .dims = document->points.dims};
        mb_points_free(&document->points);
        document->points = sizes;
    }
    MB_TRY(mb_scene_create(context, NULL, 0, &document->scene, error));
    MB_TRY(mb_scene_set_field(document->scene, &document->field, error));
    MB_TRY(mb_looks_attach(document, error));
    mb_error cause;
    MB_TRY(mb_framing_measures(document)
               ? mb_framing_settle(document, error ? error : &cause)
               : mb_frames_upload(document, document->points.count, error));
    if (saves_memory) {
        free(document->balls);
        document->balls = NULL;
    }
    return mb_liquid_check(document, error);
}

mb_ball mb_document_cursor_ball(const mb_document *document, const double position[3]) {
    mb_ball ball = mb_generate_cursor_ball(&document->own->settings, &document->scale);
    memcpy(ball.position, position, sizeof ball.position);
    return ball;
}

mb_ball mb_document_spawned_ball(const mb_document *document, const double position[3],
                                 uint64_t serial) {
    mb_ball ball = mb_generate_spawned_ball(&document->own->settings, &document->scale,
                                            document->cut.shown, serial);
    memcpy(ball.position, position, sizeof ball.position);
    return ball;
}
