#include "document/motion.h"

#include "core/error.h"
#include "core/numbers.h"
#include "document/generate.h"
#include "document/liquid.h"
#include "document/options.h"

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
    const document_source *source = &document->own->source;
    const bool has_velocities = !source->lacks_velocities || source->added.points.count > 0;
    if (!has_velocities || given_axis >= (size_t)MB_MIN(document->points.dims, 3)) return travels;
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

mb_status mb_motion_resolve(mb_document *document, mb_error *error) {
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
