#include "document/source.h"

#include "core/error.h"
#include "core/numbers.h"
#include "document/defaults.h"
#include "document/generate.h"
#include "document/keyframes.h"
#include "document/options.h"
#include "document/points.h"
#include "document/presets.h"

#include <stdlib.h>
#include <string.h>

/* A reader selects by itself, unless the conditions stand in its own file. */
static mb_status select_balls(document_source *source, mb_points *points, mb_error *error) {
    const document_settings *settings = source->settings;
    if (given(settings, OPTION_SELECT) && !source->files.desc.select)
        MB_TRY(mb_points_select(points, settings->select, error));
    source->most_water = MB_MAX(source->most_water, points->water);
    source->most_no_returns = MB_MAX(source->most_no_returns, points->no_returns);
    source->most_unselected = MB_MAX(source->most_unselected, points->unselected);
    return MB_OK;
}

/* Some frames may well be empty, but not all. */
static mb_status check_selection(const document_source *source, mb_error *error) {
    if (source->survey.fullest.score > 0 || source->most_unselected == 0) return MB_OK;
    const file_sequence *files = &source->files;
    return MB_FAIL(
        error, MB_ERROR_FORMAT,
        "%s: --select '%.100s' leaves no balls; there are %s, whose values metaballs info "
        "shows",
        mb_sequence_name(files), source->settings->select,
        files->reader ? mb_reader_attribute_names(files->reader)
                      : "the axes, radius, weight and speed");
}

static mb_status read_input(document_source *source, size_t frame, mb_points *points,
                            mb_error *error) {
    const document_settings *settings = source->settings;
    if (source->generated) return mb_generate(settings, points, error);
    if (source->kept.dims > 0) return mb_points_copy(&source->kept, points, error);
    if (settings->arrays)
        MB_TRY(mb_points_copy(settings->arrays, points, error));
    else
        MB_TRY(mb_sequence_read(&source->files, frame, points, error));
    MB_TRY(select_balls(source, points, error));
    const bool replayed = points->key_count > 0 || is_for(settings, MB_PURPOSE_WINDOW);
    if (!source->files.scene_file || source->frame_count > 1 || !replayed) return MB_OK;
    return mb_points_copy(points, &source->kept, error);
}

/* A reader groups by itself, unless the option stands in its own file. */
static mb_status group_balls(document_source *source, mb_points *points, mb_error *error) {
    const document_settings *settings = source->settings;
    const bool asked = given(settings, OPTION_GROUP_BY);
    if (asked && (!source->files.desc.group_by || source->generated))
        MB_TRY(mb_points_group(points, settings->group_by, error));
    /* The elements' colours are only defaults, and would hide the groups. */
    if (asked && points->molecule) memset(points->colors, 0, points->count * sizeof(mb_color));
    return mb_groups_meet(&source->groups, points, mb_sequence_name(&source->files), error);
}

/* Leaves NAN for the radii and weights that the input lacks. The caller frees the points, even
 * after a failure. */
static mb_status read_bare(document_source *source, size_t frame, mb_points *points,
                           frame_bulk *bulk, mb_error *error) {
    const document_settings *settings = source->settings;
    MB_TRY(read_input(source, frame, points, error));
    const int dims = source->survey.range.dims;
    if (points->count == 0 && dims > 0) points->dims = dims;
    if (dims > 0 && points->dims != dims)
        return MB_FAIL(error, MB_ERROR_FORMAT, "%s: has %d dimensions, but earlier frames have %d",
                       mb_sequence_name(&source->files), points->dims, dims);
    source->lacks_velocities |= points->count > 0 && !points->velocities;
    MB_TRY(mb_points_resize(points, points->count, error));
    MB_TRY(group_balls(source, points, error));
    mb_keys_pose(points, (double)frame / settings->fps, 0);
    if (moves_as_liquid(settings)) MB_TRY(mb_keys_fix_moved(points, error));
    for (size_t i = 0; i < points->count && given(settings, OPTION_RADIUS); i++)
        if (!mb_point_is_fixed(points, i) || isnan(points->radii[i]))
            points->radii[i] = (float)settings->radius;
    if (given(settings, OPTION_RADIUS)) mb_keys_hold(points, MB_PROPERTY_RADIUS);
    *bulk = mb_bulk_find(points, source->generated);
    return MB_OK;
}

/* Until the default radius is known, it stands as 0. */
static mb_status complete(const document_source *source, mb_points *points, mb_error *error) {
    const document_settings *settings = source->settings;
    MB_TRY(mb_fill_in_sizes(settings, source->spacing, points, error));
    for (size_t i = 0; i < points->count && given(settings, OPTION_COLOR); i++)
        points->colors[i] = settings->color;
    if (given(settings, OPTION_COLOR_BY) && !points->attribute && points->count > 0)
        return mb_coloring_derive(settings, points, error);
    return MB_OK;
}

/* What can only be done once the survey has settled the colour range and the groups. */
static mb_status finish(const document_source *source, mb_points *points, frame_bulk *bulk,
                        mb_error *error) {
    const document_settings *settings = source->settings;
    mb_coloring_paint(&source->coloring, points);
    if (given(settings, OPTION_COLOR) || given(settings, OPTION_COLOR_BY))
        mb_keys_hold(points, MB_PROPERTY_COLOR);
    MB_TRY(mb_groups_number(&source->groups, points, error));
    mb_groups_paint(&source->groups, points, 0);
    MB_TRY(mb_points_append(points, &source->added.points, error));
    mb_bulk_join(bulk, &source->added.bulk, points);
    if (settings->radius_scale != 1) mb_points_scale_radii(points, settings->radius_scale);
    return MB_OK;
}

static mb_status survey_frame(document_source *source, const mb_points *points,
                              const frame_bulk *bulk, mb_error *error) {
    mb_survey_add(&source->survey, source->surveyed++, points, bulk);
    return mb_coloring_meet(&source->coloring, points, bulk, mb_sequence_name(&source->files),
                            error);
}

static mb_status survey_next_frame(document_source *source, mb_error *error) {
    mb_points points = {0};
    frame_bulk bulk;
    mb_status status = read_bare(source, source->surveyed, &points, &bulk, error);
    if (status == MB_OK) status = complete(source, &points, error);
    if (status == MB_OK) status = survey_frame(source, &points, &bulk, error);
    mb_points_free(&points);
    return status;
}

static mb_status survey_later_frames(document_source *source, mb_error *error) {
    while (source->surveyed < source->frame_count) {
        MB_TRY(survey_next_frame(source, error));
        MB_TRY(mb_tell_progress(source->settings, "reading frames", source->surveyed,
                                source->frame_count, error));
    }
    return MB_OK;
}

/* The surface comes first, since the radius depends on it. Balls with radii rule out a liquid, in
 * whichever frame they are. */
static mb_status take_defaults(document_source *source, const mb_points *points, mb_error *error) {
    if (!source->generated && !source->files.scene_file && source->survey.largest_radius == 0)
        mb_choose_surface(source->settings, points);
    return mb_default_spacing(source->settings, points, &source->spacing, error);
}

/* An emitter's first frames say little of the spacing, so the fullest one decides for all. */
static mb_status settle_default_radius(document_source *source, mb_error *error) {
    MB_TRY(survey_later_frames(source, error));
    const best_frame fullest = source->survey.fullest_unsized;
    if (fullest.score == 0) return MB_OK;
    mb_points points = {0};
    frame_bulk bulk;
    mb_status status = read_bare(source, fullest.frame, &points, &bulk, error);
    if (status == MB_OK) status = take_defaults(source, &points, error);
    if (status == MB_OK) mb_survey_add_default_radius(&source->survey, source->spacing.radius);
    mb_points_free(&points);
    return status;
}

mb_status mb_input_source_read(document_source *source, size_t frame, mb_points *points,
                               frame_bulk *bulk, mb_error *error) {
    mb_points read = {0};
    frame_bulk found;
    mb_status status = read_bare(source, frame, &read, &found, error);
    if (status == MB_OK && found.unsized && source->spacing.radius == 0)
        status = settle_default_radius(source, error);
    if (status == MB_OK) status = complete(source, &read, error);
    if (status == MB_OK) status = finish(source, &read, &found, error);
    mb_points_free(status == MB_OK ? points : &read);
    if (status != MB_OK) return status;
    *points = read;
    *bulk = found;
    return MB_OK;
}

/* Whether the options leave nothing for the later frames to decide. Then a part of a long animation
 * need not read all of it. */
static bool first_frame_settles_all(const document_source *source) {
    const document_settings *settings = source->settings;
    const int dims = source->survey.range.dims;
    if (dims == 0 || mb_coloring_needs_all_frames(&source->coloring)) return false;
    if (mb_groups_matter(&source->groups) || given(settings, OPTION_GROUP_BY)) return false;
    if (is_for(settings, MB_PURPOSE_SAMPLES) || is_for(settings, MB_PURPOSE_BALLS)) return true;
    if (!draws_pictures(settings) || is_for(settings, MB_PURPOSE_WINDOW)) return false;
    const bool placed = given(settings, OPTION_CAMERA) && given(settings, OPTION_LOOK_AT);
    if (given(settings, OPTION_SLICE))
        return given(settings, OPTION_THROUGH) &&
               (settings->slice.count == 2 ? given(settings, OPTION_VIEW) : placed);
    if (given(settings, OPTION_DIMS)) return false;
    return mb_wants_camera(settings) ? placed && dims <= 3
                                     : given(settings, OPTION_VIEW) && dims <= 2;
}

/* A scene file without balls may ask for generated ones. */
static mb_status check_generator_input(document_source *source, mb_error *error) {
    mb_points points = {0};
    if (!source->settings->arrays) MB_TRY(mb_sequence_read(&source->files, 0, &points, error));
    const bool allowed = source->files.scene_file && source->frame_count == 1 && points.count == 0;
    mb_points_free(&points);
    if (allowed) return MB_OK;
    mb_describe(error, MB_ERROR_ARGUMENT,
                "--random generates the balls, so the input can have none");
    return mb_settings_blame(source->settings, OPTION_RANDOM, error);
}

static mb_status read_settings_file(document_settings *settings, mb_error *error) {
    mb_reader *reader = NULL;
    MB_TRY(mb_reader_open(settings->settings_file, NULL, &reader, error));
    const mb_scene_options *options = mb_reader_scene_options(reader);
    mb_status status = MB_OK;
    if (options)
        status = mb_settings_add_scene(settings, options, FROM_SETTINGS, error);
    else
        status = MB_FAIL(error, MB_ERROR_ARGUMENT, "--settings takes a scene file, and %s is none",
                         settings->settings_file);
    mb_reader_close(reader);
    return status;
}

/* A scene file that names a preset has no balls, and its options go over the preset's. */
static mb_status give_way_to_preset(document_settings *settings, document_source *source,
                                    mb_error *error) {
    mb_points points = {0};
    if (!settings->arrays) MB_TRY(mb_sequence_read(&source->files, 0, &points, error));
    const bool allowed = source->files.scene_file && source->frame_count == 1 &&
                         points.count == 0 && !given(settings, OPTION_SETTINGS);
    mb_points_free(&points);
    if (!allowed) {
        mb_describe(error, MB_ERROR_ARGUMENT,
                    "--preset gives the balls, so the input can have none");
        return mb_settings_blame(settings, OPTION_PRESET, error);
    }
    mb_sequence_close(&source->files);
    source->files = (file_sequence){0};
    const mb_option as_settings = {"settings", settings->inputs[0]};
    MB_TRY(mb_settings_add(settings, &as_settings, 1, error));
    return read_settings_file(settings, error);
}

static mb_status open_files(document_settings *settings, document_source *source, mb_error *error) {
    if (settings->input_count > 0) {
        MB_TRY(mb_sequence_open(settings, NULL, &source->files, error));
        source->frame_count = source->files.frame_count;
    }
    if (!given(settings, OPTION_PRESET)) return MB_OK;
    if (has_input(settings)) MB_TRY(give_way_to_preset(settings, source, error));
    settings->inputs = &mb_preset_names[settings->preset];
    settings->input_count = 1;
    return mb_sequence_open(settings, mb_preset_text(settings->preset), &source->files, error);
}

static mb_status add_files(document_source *source, const frame_bulk *first, mb_error *error) {
    frame_survey *survey = &source->survey;
    MB_TRY(mb_groups_settle(&source->groups, error));
    MB_TRY(mb_additions_read(&source->groups, first, survey->range.dims, &source->added, error));
    mb_survey_add_to_all(survey, &source->added.points, &source->added.bulk);
    const double scale = source->settings->radius_scale;
    survey->largest_radius *= scale;
    survey->broadest.score *= scale * scale;
    return MB_OK;
}

mb_status mb_input_source_open(document_settings *settings, document_source *source,
                               mb_points *first, frame_bulk *bulk, mb_error *error) {
    *source = (document_source){.settings = settings,
                                .frame_count = 1,
                                .groups.settings = settings,
                                .coloring.settings = settings};
    if (given(settings, OPTION_SETTINGS)) MB_TRY(read_settings_file(settings, error));
    MB_TRY(open_files(settings, source, error));
    if (moves_as_liquid(settings) && !given(settings, OPTION_SURFACE) &&
        !given(settings, OPTION_LIKE))
        settings->surface = MB_SURFACE_LIQUID;
    source->generated = !has_input(settings) || given(settings, OPTION_RANDOM);
    if (source->generated && has_input(settings)) MB_TRY(check_generator_input(source, error));
    if (settings->style == MB_STYLE_METAL && !given(settings, OPTION_PALETTE))
        settings->palette.name = mb_option_choose(OPTION_PALETTE, "silver");
    MB_TRY(read_bare(source, 0, first, bulk, error));
    const bool alone = source->frame_count == 1;
    if (alone && bulk->unsized) MB_TRY(take_defaults(source, first, error));
    MB_TRY(complete(source, first, error));
    MB_TRY(survey_frame(source, first, bulk, error));
    if (!alone && (bulk->unsized || !first_frame_settles_all(source)))
        MB_TRY(settle_default_radius(source, error));
    MB_TRY(check_selection(source, error));
    MB_TRY(add_files(source, bulk, error));
    mb_coloring_settle(&source->coloring);
    /* With no balls at all, any input gives the empty mesh. */
    int *dims = &source->survey.range.dims;
    if (*dims == 0) *dims = is_for(settings, MB_PURPOSE_MESH) ? 3 : first->dims;
    if (first->dims != *dims)
        mb_points_free(first); /* it is empty, and its arrays are too narrow */
    first->dims = *dims;
    MB_TRY(mb_points_resize(first, first->count, error));
    if (!alone && bulk->unsized) return mb_input_source_read(source, 0, first, bulk, error);
    return finish(source, first, bulk, error);
}

void mb_input_source_close(document_source *source) {
    mb_sequence_close(&source->files);
    mb_coloring_free(&source->coloring);
    mb_points_free(&source->added.points);
    mb_points_free(&source->kept);
}
