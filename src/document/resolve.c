#include "document/resolve.h"

#include "core/error.h"
#include "core/numbers.h"
#include "document/defaults.h"
#include "document/generate.h"
#include "document/liquid.h"
#include "document/looks.h"
#include "document/options.h"

#include <inttypes.h>
#include <string.h>

static mb_status check_shapes_have_reach(const mb_document *document, mb_error *error) {
    const mb_points *points = &document->points;
    if (!points->shapes || document->field.kernel != MB_KERNEL_INVERSE_SQUARE) return MB_OK;
    const document_source *source = &document->own->source;
    const bool added =
        source->added.shaped_file && source->added.points.shape_line == points->shape_line;
    char line[MB_NUMBER_SIZE] = "";
    if (points->shape_line)
        mb_append_text(line, sizeof line, "line %" PRIu64 ": ", points->shape_line);
    return MB_FAIL(
        error, MB_ERROR_FORMAT,
        "%s: %sshapes need a kernel with a reach, and inverse-square has none; use another, "
        "such as sextic",
        added ? source->added.shaped_file : mb_sequence_name(&source->files), line);
}

static mb_status check_surface(const mb_document *document, mb_error *error) {
    const mb_field *field = &document->field;
    if (field->surface == MB_SURFACE_LIQUID && document->cut.range.dims > 3)
        mb_describe(error, MB_ERROR_ARGUMENT,
                    "--surface liquid needs balls in at most 3 dimensions");
    else if (field->surface != MB_SURFACE_BLOBS && field->like != MB_LIKE_NONE)
        mb_describe(error, MB_ERROR_ARGUMENT, "--like goes only with --surface blobs");
    else
        return MB_OK;
    return mb_settings_blame(&document->own->settings, OPTION_SURFACE, error);
}

mb_status mb_resolve_field(mb_document *document, mb_error *error) {
    const document_settings *settings = &document->own->settings;
    const mb_points *points = &document->points;
    document->field = mb_choose_field(
        settings, document->generated && points->dims == 2 && !points->shapes, points->molecule);
    MB_TRY(check_shapes_have_reach(document, error));
    document->field.dims = mb_cut_is_flat(&document->cut) ? 2 : 3;
    /* The particles of --with may be the commoner. */
    if (document->field.surface == MB_SURFACE_LIQUID && settings->with.count > 0)
        document->field.spacing = 2 * document->own->source.default_radius * settings->radius_scale;
    MB_TRY(check_surface(document, error));
    const bool tabled = document->field.kernel == MB_KERNEL_TABLE;
    if (tabled && settings->table_count == 0) {
        mb_describe(error, MB_ERROR_ARGUMENT,
                    "the table kernel needs a scene file with a \"table\"");
        return mb_settings_blame(settings, OPTION_KERNEL, error);
    }
    if (document->field.like == MB_LIKE_SPLASHSURF && document->cut.range.dims > 3) {
        mb_describe(error, MB_ERROR_ARGUMENT,
                    "--like splashsurf needs balls in at most 3 dimensions");
        return mb_settings_blame(settings, OPTION_LIKE, error);
    }
    mb_error cause;
    if (mb_field_check(&document->field, &cause) == MB_OK) return MB_OK;
    if (tabled)
        return MB_FAIL(error, MB_ERROR_FORMAT, "%s: %s",
                       mb_settings_file(settings, settings->table_origin), cause.message);
    *error = cause;
    return mb_settings_blame(
        settings, given(settings, OPTION_SHARPNESS) ? OPTION_SHARPNESS : OPTION_REACH, error);
}

/* Flat data stays flat, unless the user gives it room. */
static int held_axis(const mb_document *document) {
    const document_settings *settings = &document->own->settings;
    return settings->dims == 3 || settings->bounds.count == 6 ? -1 : document->cut.flat_axis;
}

/* The place of a data axis in a list of `count` values, or -1. Two values for flat data stand for
 * the axes of its plane. */
static int place_in_list(const mb_document *document, int axis, size_t count) {
    const int held = count == 2 ? held_axis(document) : -1;
    if (axis == held || axis >= document->cut.range.dims) return -1;
    const int place = held >= 0 && axis > held ? axis - 1 : axis;
    return place < (int)count ? place : -1;
}

static mb_box box_around_balls(const mb_document *document) {
    const mb_cut *cut = &document->cut;
    mb_box box = {0};
    for (int i = 0; i < 3; i++) {
        const int axis = cut->axes[i];
        if (axis >= cut->range.dims) continue;
        box.low[i] = cut->range.low[axis];
        box.high[i] = cut->range.high[axis];
    }
    for (size_t index = 0; index < document->points.count; index++) {
        if (!mb_bulk_holds(&document->own->bulk, &document->points, index)) continue;
        const mb_ball *ball = &document->balls[index];
        for (int i = 0; i < 3; i++) {
            box.low[i] = MB_MIN(box.low[i], ball->position[i] - ball->radius);
            box.high[i] = MB_MAX(box.high[i], ball->position[i] + ball->radius);
        }
    }
    for (int i = 0; i < 3; i++) {
        const int axis = cut->axes[i];
        if (axis >= cut->range.dims)
            box.low[i] = box.high[i] = 0;
        else if (axis == held_axis(document))
            box.low[i] = box.high[i] = cut->range.low[axis];
    }
    return box;
}

static mb_box default_bounds(const mb_document *document) {
    if (!document->generated) return box_around_balls(document);
    const mb_box whole = mb_generated_box(&document->own->settings);
    mb_box box;
    for (int i = 0; i < 3; i++) {
        box.low[i] = whole.low[document->cut.axes[i]];
        box.high[i] = whole.high[document->cut.axes[i]];
    }
    return box;
}

static mb_status check_bounds(const mb_document *document, mb_error *error) {
    const document_settings *settings = &document->own->settings;
    const int dims = document->cut.range.dims, axes = (int)settings->bounds.count / 2;
    if (axes == 0 || axes == dims || (axes == 3 && dims > 3) ||
        (axes == 2 && held_axis(document) >= 0))
        return MB_OK;
    mb_describe(error, MB_ERROR_ARGUMENT,
                "--bounds needs %d numbers for balls in %d dimensions, not %d", 2 * dims, dims,
                2 * axes);
    return mb_settings_blame(settings, OPTION_BOUNDS, error);
}

/* A turntable shows a simulation's state; the velocities would only scatter it. */
static bool is_held_still(const mb_document *document) {
    const document_settings *settings = &document->own->settings;
    return settings->turntable && !document->generated && !document->scene_file &&
           !given(settings, OPTION_GRAVITY) && !given(settings, OPTION_BOUNDS) &&
           !given(settings, OPTION_MOTION);
}

static bool travels_along(const mb_document *document, int axis) {
    const mb_motion *motion = &document->motion;
    if (document->frame_count > 1 || is_held_still(document) ||
        motion->bounds.low[axis] == motion->bounds.high[axis])
        return false;
    bool travels = motion->gravity[axis] != 0 || motion->kind == MB_MOTION_LIQUID;
    const size_t given_axis = (size_t)document->cut.axes[axis];
    if (given_axis >= (size_t)MB_MIN(document->points.dims, 3)) return travels;
    for (size_t i = 0; i < document->points.count && !travels; i++)
        travels = document->points.velocities[3 * i + given_axis] != 0 &&
                  mb_bulk_holds(&document->own->bulk, &document->points, i);
    return travels;
}

static mb_status resolve_jets(mb_document *document, mb_error *error) {
    const document_settings *settings = &document->own->settings;
    const number_list *list = &settings->jet;
    const size_t dims = document->cut.range.dims == 2 || held_axis(document) >= 0 ? 2 : 3;
    const size_t each = 2 * dims + 1;
    mb_motion *motion = &document->motion;
    motion->forces = document->own->jets;
    for (size_t first = 0; first < list->count; first += each) {
        const double *values = &list->values[first];
        if (first + each > list->count || values[dims] <= 0) {
            mb_describe(error, MB_ERROR_ARGUMENT,
                        "--jet needs a point, a positive radius and a velocity: %zu numbers for "
                        "each jet here",
                        each);
            return mb_settings_blame(settings, OPTION_JET, error);
        }
        mb_force *jet = &document->own->jets[motion->force_count++];
        *jet = (mb_force){.radius = values[dims]};
        for (int i = 0; i < 3; i++) {
            const int place = place_in_list(document, document->cut.axes[i], dims);
            if (place < 0) continue;
            jet->centre[i] = values[place];
            jet->velocity[i] = values[dims + 1 + (size_t)place];
        }
    }
    return MB_OK;
}

mb_status mb_resolve_motion(mb_document *document, mb_error *error) {
    const document_settings *settings = &document->own->settings;
    MB_TRY(check_bounds(document, error));
    if (settings->loop && !document->generated && !document->keyed) {
        mb_describe(error, MB_ERROR_ARGUMENT,
                    "--loop needs a generated scene or one with keys, not a file's other balls");
        return mb_settings_blame(settings, OPTION_LOOP, error);
    }
    mb_motion *motion = &document->motion;
    *motion = (mb_motion){.seconds = 1 / settings->fps,
                          .bounds = default_bounds(document),
                          .bounce = settings->bounce};
    const size_t corner = settings->bounds.count / 2;
    for (int i = 0; i < 3; i++) {
        const int wall = place_in_list(document, document->cut.axes[i], corner);
        const int pull = place_in_list(document, document->cut.axes[i], settings->gravity.count);
        if (pull >= 0) motion->gravity[i] = settings->gravity.values[pull];
        if (wall < 0) continue;
        motion->bounds.low[i] = settings->bounds.values[wall];
        motion->bounds.high[i] = settings->bounds.values[corner + (size_t)wall];
    }
    MB_TRY(resolve_jets(document, error));
    MB_TRY(mb_liquid_resolve(document, error));
    for (int i = 0; i < 3; i++) document->own->travels[i] = travels_along(document, i);
    document->moves = document->frame_count == 1 &&
                      (document->generated || corner > 0 || document_travels(document));
    if (document->keyed && !document->moves) document->takes_steps = false;
    return MB_OK;
}

/* --slice names the picture's own axes, and a camera that was placed may look straight down. */
static void take_files_up(const mb_document *document, mb_camera *camera) {
    const document_settings *settings = &document->own->settings;
    if (document->points.up != 'z' || document->cut.shown != 3 || given(settings, OPTION_SLICE))
        return;
    const double *from = settings->camera.values, *to = settings->look_at.values;
    if (given(settings, OPTION_CAMERA) && given(settings, OPTION_LOOK_AT) && from[0] == to[0] &&
        from[1] == to[1])
        return;
    camera->up[2] = 1;
}

/* A mask and the field's map show the whole scene in one way. */
void mb_document_set_style(mb_document *document, mb_style style) {
    mb_style *styles = document->own->group_styles;
    const bool uniform = style == MB_STYLE_MASK || style == MB_STYLE_FIELD;
    document->picture.style = style;
    document->picture.group_styles = NULL;
    for (size_t i = 0; i < MB_MAX_GROUPS; i++) {
        const int own = mb_option_choose(OPTION_STYLE, document->groups[i].style);
        styles[i] = own < 0 || uniform ? style : (mb_style)own;
        if (styles[i] != style) document->picture.group_styles = styles;
    }
    mb_looks_choose_backdrop(document);
}

mb_status mb_resolve_picture(mb_document *document, mb_error *error) {
    const document_settings *settings = &document->own->settings;
    const mb_cut *cut = &document->cut;
    mb_picture *picture = &document->picture;
    *picture = mb_picture_default(settings->size[0], settings->size[1]);
    picture->dims = cut->shown;
    picture->plane = cut->shown == 2 ? cut->through[cut->axes[2]] : 0;
    mb_document_set_style(document, (mb_style)settings->style);
    picture->method = (mb_method)settings->method;
    picture->antialias = !settings->no_antialias;
    picture->occlusion = !settings->no_occlusion;
    if (given(settings, OPTION_LINE_WIDTH)) picture->line_width = (float)settings->line_width;
    memcpy(picture->camera.up, settings->up.values, sizeof picture->camera.up);
    if (!given(settings, OPTION_UP)) take_files_up(document, &picture->camera);
    picture->camera.fov = settings->fov;
    MB_TRY(mb_looks_resolve(document, error));
    document->own->first_camera = picture->camera;
    if (!settings->turntable || cut->shown == 3) return MB_OK;
    mb_describe(error, MB_ERROR_ARGUMENT, "--turntable needs a 3D picture");
    return mb_settings_blame(settings, OPTION_TURNTABLE, error);
}
