#include "document/cut.h"

#include "core/error.h"
#include "core/numbers.h"

/* Rounding in a simulator must not make a plane count as a volume. */
static const double flat_tolerance = 1e-9;

static int find_flat_axis(const mb_range *range) {
    if (range->dims != 3) return -1;
    double widest = 0;
    for (int axis = 0; axis < 3; axis++)
        widest = fmax(widest, range->high[axis] - range->low[axis]);
    int flat = -1;
    for (int axis = 0; axis < 3; axis++) {
        if (range->high[axis] - range->low[axis] > flat_tolerance * widest) continue;
        if (flat >= 0) return -1;
        flat = axis;
    }
    return flat;
}

bool mb_wants_camera(const document_settings *settings) {
    return given(settings, OPTION_CAMERA) || given(settings, OPTION_LOOK_AT) || settings->turntable;
}

static int count_shown(const document_settings *settings, const mb_cut *cut) {
    if (given(settings, OPTION_DIMS)) return (int)settings->dims;
    if (is_for(settings, MB_PURPOSE_MESH)) return cut->range.dims < 3 ? 2 : 3;
    if (mb_wants_camera(settings)) return 3;
    return cut->range.dims < 3 || cut->flat_axis >= 0 || given(settings, OPTION_VIEW) ? 2 : 3;
}

static void choose_default_axes(const document_settings *settings, mb_cut *cut) {
    cut->shown = count_shown(settings, cut);
    const int skipped = cut->shown == 2 ? cut->flat_axis : -1;
    for (int i = 0, axis = 0; i < cut->shown; i++, axis++) {
        if (axis == skipped) axis++;
        cut->axes[i] = axis;
    }
}

static mb_status take_slice(const document_settings *settings, mb_cut *cut, mb_error *error) {
    cut->shown = (int)settings->slice.count;
    for (int i = 0; i < cut->shown; i++) {
        cut->axes[i] = (int)settings->slice.values[i];
        if (cut->axes[i] < cut->range.dims) continue;
        mb_describe(error, MB_ERROR_ARGUMENT, "--slice names axis %d, but the balls have only %d",
                    cut->axes[i] + 1, cut->range.dims);
        return mb_settings_blame(settings, OPTION_SLICE, error);
    }
    return MB_OK;
}

static mb_status place_cut(const document_settings *settings, mb_cut *cut, mb_error *error) {
    size_t hidden = 0;
    for (int axis = 0; axis < cut->range.dims; axis++) {
        cut->through[axis] = cut->range.low[axis] / 2 + cut->range.high[axis] / 2;
        if (!mb_cut_hides(cut, axis)) continue;
        if (hidden < settings->through.count) cut->through[axis] = settings->through.values[hidden];
        hidden++;
    }
    if (!given(settings, OPTION_THROUGH) || settings->through.count == hidden) return MB_OK;
    mb_describe(error, MB_ERROR_ARGUMENT,
                "--through needs one value for each axis that is not shown: %zu here, not %zu",
                hidden, settings->through.count);
    return mb_settings_blame(settings, OPTION_THROUGH, error);
}

mb_status mb_cut_choose(const document_settings *settings, const mb_range *range, bool particles,
                        mb_cut *cut, mb_error *error) {
    *cut = (mb_cut){.range = *range, .flat_axis = particles ? find_flat_axis(range) : -1};
    if (given(settings, OPTION_SLICE))
        MB_TRY(take_slice(settings, cut, error));
    else
        choose_default_axes(settings, cut);
    if (cut->shown == 2)
        while (cut->axes[2] == cut->axes[0] || cut->axes[2] == cut->axes[1]) cut->axes[2]++;
    return place_cut(settings, cut, error);
}

bool mb_cut_is_flat(const mb_cut *cut) {
    return cut->shown == 2 && (cut->range.dims < 3 || cut->axes[2] == find_flat_axis(&cut->range));
}

bool mb_cut_hides(const mb_cut *cut, int axis) {
    for (int i = 0; i < cut->shown; i++)
        if (cut->axes[i] == axis) return false;
    return axis >= 0 && axis < cut->range.dims;
}

const char *mb_cut_axis_name(const mb_cut *cut, int axis) {
    static const char *const letters[] = {"x", "y", "z"};
    static const char *const numbered[MB_MAX_DIMS] = {"x1",  "x2",  "x3",  "x4",  "x5",  "x6",
                                                      "x7",  "x8",  "x9",  "x10", "x11", "x12",
                                                      "x13", "x14", "x15", "x16"};
    if (axis < 0 || axis >= MB_MAX_DIMS) return "";
    return cut->range.dims <= 3 && axis < 3 ? letters[axis] : numbered[axis];
}

mb_ball mb_cut_ball(const mb_cut *cut, const mb_points *points, size_t index) {
    const double *position = points->positions + index * (size_t)points->dims;
    mb_ball ball = {.radius = points->radii[index],
                    .weight = points->weights[index],
                    .color = points->colors[index]};
    for (int i = 0; i < 3; i++) {
        const int axis = cut->axes[i];
        if (axis >= points->dims) continue;
        ball.position[i] = position[axis];
        if (axis < 3) ball.velocity[i] = points->velocities[3 * index + (size_t)axis];
    }
    if (points->dims <= 3) return ball;
    double squared = 0;
    for (int axis = 0; axis < points->dims; axis++) {
        if (axis == cut->axes[2] || !mb_cut_hides(cut, axis)) continue;
        const double distance = position[axis] - cut->through[axis];
        squared += distance * distance;
    }
    ball.offset = (float)sqrt(squared);
    return ball;
}

/* Axes in another order turn the shape's own alike. A mirror image turns the other way. */
mb_shape mb_cut_shape(const mb_cut *cut, const mb_shape *shape) {
    const bool mirrors = (cut->axes[0] + 1) % 3 != cut->axes[1];
    mb_shape turned = *shape;
    for (int i = 0; i < 3; i++) {
        const int axis = cut->axes[i];
        turned.box[i] = shape->box[axis];
        turned.scale[i] = shape->scale[axis];
        turned.rotation[1 + i] = mirrors ? -shape->rotation[1 + axis] : shape->rotation[1 + axis];
    }
    return turned;
}

void mb_cut_store_ball(const mb_cut *cut, const mb_ball *ball, mb_points *points, size_t index) {
    points->radii[index] = ball->radius;
    points->weights[index] = ball->weight;
    points->colors[index] = ball->color;
    for (int i = 0; i < 3; i++) {
        const size_t axis = (size_t)cut->axes[i];
        if (axis >= (size_t)points->dims) continue;
        points->positions[index * (size_t)points->dims + axis] = ball->position[i];
        if (axis < 3) points->velocities[3 * index + axis] = ball->velocity[i];
    }
}
