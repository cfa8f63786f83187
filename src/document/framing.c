#include "document/framing.h"

#include "core/error.h"
#include "core/numbers.h"
#include "document/frames.h"
#include "document/generate.h"
#include "document/keyframes.h"
#include "document/legend.h"
#include "document/looks.h"
#include "document/motion.h"
#include "document/run.h"
#include "document/source.h"

#include <string.h>

bool mb_framing_is_fixed(const mb_document *document) {
    const document_settings *settings = &document->own->settings;
    if (document->cut.shown == 2) return given(settings, OPTION_VIEW) || document->fills_picture;
    return given(settings, OPTION_CAMERA) && given(settings, OPTION_LOOK_AT);
}

bool mb_framing_measures(const mb_document *document) {
    const document_settings *settings = &document->own->settings;
    if (is_for(settings, MB_PURPOSE_WINDOW)) return true;
    if (is_for(settings, MB_PURPOSE_PICTURE) && settings->floor) return true;
    return (draws_pictures(settings) || saves_scene(settings)) && !mb_framing_is_fixed(document);
}

/* A generated scene fills its box, which the plain default shows well. The same goes for any
 * balls that move between given walls, so that a saved scene keeps its picture. */
static bool fits_camera(const mb_document *document) {
    const document_settings *settings = &document->own->settings;
    const bool boxed =
        document->generated || (document_travels(document) && given(settings, OPTION_BOUNDS));
    return document->cut.shown == 3 && !boxed && mb_framing_measures(document) &&
           !given(settings, OPTION_CAMERA);
}

/* All parts of a run must share one camera, so any of them shows the walls. A lone still need not,
 * nor the window, in which particles start at rest. */
static bool shows_walls(const mb_document *document) {
    const document_settings *settings = &document->own->settings;
    if (!document_travels(document)) return false;
    if (given(settings, OPTION_START)) return true;
    if (is_for(settings, MB_PURPOSE_WINDOW)) return document->scene_file;
    return settings->use.span >= MB_SPAN_SERIES || given(settings, OPTION_FRAMES);
}

bool mb_framing_depends_on_walls(const mb_document *document) {
    if (!mb_framing_measures(document) || document->fills_picture) return false;
    return fits_camera(document) ? shows_walls(document) : document_travels(document);
}

static mb_status fit_balls(mb_document *document, double turn, mb_error *error) {
    const size_t count = mb_frames_drop_strays(document);
    MB_TRY(mb_fit_add_balls(&document->own->fit, document, count, turn, error));
    return mb_frames_restore_strays(document, error);
}

/* Where a turn takes as long as the keys, only the first and last poses show from every side. */
static mb_status fit_poses(mb_document *document, mb_error *error) {
    key_samples samples;
    mb_keys_sample(&document->points, &samples);
    for (size_t i = 0; i < samples.count; i++) {
        const bool in_step = i > 1 && document->period == document->own->key_frames;
        const uint64_t frame =
            (uint64_t)fmin(samples.times[i] * document->fps, (double)document->period);
        MB_TRY(mb_frames_pose(document, samples.times[i], error));
        MB_TRY(fit_balls(document, in_step ? mb_run_turn(document, frame) : -1, error));
    }
    return mb_frames_pose(document, 0, error);
}

static mb_status fit_frames(mb_document *document, mb_error *error) {
    mb_fit_begin(&document->own->fit, document->picture,
                 mb_legend_width(document->legend, &document->picture),
                 document->own->settings.turntable, document->own->source.added.has_container);
    if (document->keyed) return fit_poses(document, error);
    for (size_t frame = 0; frame < document->frame_count; frame++) {
        if (frame != document->frame) MB_TRY(mb_frames_load(document, frame, error));
        MB_TRY(fit_balls(document, document->frame_count > 1 ? mb_run_turn(document, frame) : -1,
                         error));
        MB_TRY(mb_tell_progress(&document->own->settings, "framing", frame + 1,
                                document->frame_count, error));
    }
    return MB_OK;
}

mb_status mb_framing_survey(mb_document *document, mb_error *error) {
    if (fits_camera(document)) MB_TRY(fit_frames(document, error));
    const size_t fullest =
        mb_framing_measures(document) ? document->own->source.survey.fullest.frame : 0;
    return fullest == document->frame ? MB_OK : mb_frames_load(document, fullest, error);
}

static void include_span(mb_box *box, int axis, double low, double high) {
    box->low[axis] = fmin(box->low[axis], low);
    box->high[axis] = fmax(box->high[axis], high);
}

/* How far the measured shape stands out from the centres of the loaded balls. */
static double shape_margin(const mb_document *document) {
    double margin = 0;
    for (int axis = 0; axis < document->cut.shown && document->own->bulk.count > 0; axis++) {
        double low = INFINITY, high = -INFINITY;
        for (size_t i = 0; i < document->own->bulk.count; i++) {
            low = MB_MIN(low, document->balls[i].position[axis]);
            high = MB_MAX(high, document->balls[i].position[axis]);
        }
        margin = fmax(margin,
                      fmax(low - document->extent.low[axis], document->extent.high[axis] - high));
    }
    return margin;
}

/* How much of a ball the view must show past the walls. A camera that shows the box's corners has
 * room enough. Balls that keep away from a wall only swell towards it, as they merge. */
static double share_past_walls(const mb_document *document, int axis) {
    if (document->cut.shown == 3 || document->motion.kind == MB_MOTION_LIQUID) return 0;
    return document->own->travels[axis] ? 1 : 0.5;
}

/* The shape, widened to wherever the centres go in other frames. */
static mb_status measure_extent(mb_document *document, mb_error *error) {
    const mb_cut *cut = &document->cut;
    const mb_box *walls = &document->motion.bounds;
    mb_box *extent = &document->extent;
    if (document->fills_picture) {
        *extent = mb_generated_box(&document->own->settings);
        return MB_OK;
    }
    MB_TRY(mb_scene_extent(document->scene, cut->shown, document->picture.plane, extent, error));
    const bool travels = document_travels(document);
    if (!travels && document->frame_count == 1) return MB_OK;
    const double largest = mb_field_visible_radius(
        &document->field, document->own->source.survey.largest_radius, document->scale.weight);
    const double margin = fmax(shape_margin(document), largest);
    if (shows_walls(document)) mb_fit_add_box(&document->own->fit, walls, margin);
    for (int i = 0; i < cut->shown; i++) {
        const int axis = cut->axes[i];
        const double overhang = margin * share_past_walls(document, i);
        if (travels)
            include_span(extent, i, walls->low[i] - overhang, walls->high[i] + overhang);
        else
            include_span(extent, i, cut->range.low[axis] - margin, cut->range.high[axis] + margin);
    }
    return MB_OK;
}

static mb_status widen_to_pose(mb_document *document, double time, mb_error *error) {
    mb_box extent;
    MB_TRY(mb_frames_pose(document, time, error));
    if (document->own->bulk.strays > 0)
        MB_TRY(mb_frames_upload(document, mb_frames_drop_strays(document), error));
    MB_TRY(mb_scene_extent(document->scene, document->cut.shown, document->picture.plane, &extent,
                           error));
    for (int i = 0; i < 3; i++) include_span(&document->extent, i, extent.low[i], extent.high[i]);
    return MB_OK;
}

static mb_status widen_to_poses(mb_document *document, mb_error *error) {
    key_samples samples;
    mb_keys_sample(&document->points, &samples);
    for (size_t i = 1; i < samples.count; i++)
        MB_TRY(widen_to_pose(document, samples.times[i], error));
    return mb_frames_pose(document, 0, error);
}

/* The box that the default camera must show: centred on --look-at and, on a turntable, as wide
 * from the side as from the front. */
static mb_box camera_box(const mb_document *document) {
    const document_settings *settings = &document->own->settings;
    const double *up = document->picture.camera.up;
    int up_axis = 1;
    double centre[3], half[3];
    for (int i = 0; i < 3; i++) {
        const double low = document->extent.low[i], high = document->extent.high[i];
        centre[i] =
            given(settings, OPTION_LOOK_AT) ? settings->look_at.values[i] : (low + high) / 2;
        half[i] = fmax(centre[i] - low, high - centre[i]);
        if (fabs(up[i]) > fabs(up[up_axis])) up_axis = i;
    }
    const double widest = fmax(half[(up_axis + 1) % 3], half[(up_axis + 2) % 3]);
    mb_box box;
    for (int i = 0; i < 3; i++) {
        if (settings->turntable && i != up_axis) half[i] = widest;
        box.low[i] = centre[i] - half[i];
        box.high[i] = centre[i] + half[i];
    }
    return box;
}

static void frame_camera(mb_document *document) {
    const document_settings *settings = &document->own->settings;
    mb_camera *camera = &document->picture.camera;
    const mb_box box = camera_box(document);
    mb_legend_frame_beside(document, &box);
    if (given(settings, OPTION_CAMERA))
        memcpy(camera->position, settings->camera.values, sizeof camera->position);
    if (given(settings, OPTION_LOOK_AT))
        memcpy(camera->look_at, settings->look_at.values, sizeof camera->look_at);
    mb_fit_apply(&document->own->fit, given(settings, OPTION_LOOK_AT), camera);
    document->own->first_camera = *camera;
    mb_looks_place(document);
}

/* Names the group whose own style the picture cannot have, if it is a group's. */
static mb_status blame_style(const mb_document *document, mb_error *error) {
    const document_settings *settings = &document->own->settings;
    mb_picture alone = document->picture;
    alone.group_styles = NULL;
    for (size_t i = 0; i < document->group_count && document->picture.group_styles; i++) {
        const mb_group *group = &document->groups[i];
        mb_error cause;
        alone.style = document->picture.group_styles[i];
        if (*group->style && mb_picture_check(&alone, &cause) == MB_ERROR_UNSUPPORTED)
            return mb_settings_blame_group(settings, group, settings->groups_origin, &cause, error);
    }
    return mb_settings_blame(settings, OPTION_STYLE, error);
}

mb_status mb_framing_apply(mb_document *document, mb_error *error) {
    const document_settings *settings = &document->own->settings;
    mb_picture *picture = &document->picture;
    const double *view = settings->view.values;
    if (picture->dims == 3)
        frame_camera(document);
    else if (given(settings, OPTION_VIEW))
        picture->view = (mb_view){view[0], view[1], view[2], view[3]};
    else if (document->fills_picture && document->legend && !is_for(settings, MB_PURPOSE_WINDOW))
        mb_legend_frame_beside(document, &(mb_box){.high = {picture->width, picture->height}});
    else if (document->fills_picture)
        picture->view = (mb_view){0, 0, picture->width, picture->height};
    else
        mb_legend_frame_beside(document, &document->extent);
    if (!draws_pictures(settings)) return MB_OK;
    const mb_status status = mb_picture_check(picture, error);
    if (status == MB_OK) return MB_OK;
    error->status = MB_ERROR_ARGUMENT;
    if (status == MB_ERROR_UNSUPPORTED) return blame_style(document, error);
    if (picture->dims == 2) return mb_settings_blame(settings, OPTION_VIEW, error);
    return mb_settings_blame(settings, given(settings, OPTION_UP) ? OPTION_UP : OPTION_CAMERA,
                             error);
}

mb_status mb_framing_settle(mb_document *document, mb_error *error) {
    MB_TRY(mb_frames_upload(document, mb_frames_drop_strays(document), error));
    MB_TRY(measure_extent(document, error));
    if (document->keyed && !document->fills_picture) MB_TRY(widen_to_poses(document, error));
    const bool roams =
        shows_walls(document) || (document_travels(document) && document->generated &&
                                  is_for(&document->own->settings, MB_PURPOSE_WINDOW));
    MB_TRY(mb_looks_find_floor(document, document->own->bulk.count, roams, error));
    MB_TRY(mb_framing_apply(document, error));
    return document->frame > 0 ? mb_document_restart(document, error)
                               : mb_frames_restore_strays(document, error);
}
