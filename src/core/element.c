#include "core/element.h"

#include "core/numbers.h"

/* Beyond these, the shaders' squares leave the range of a float. */
static const double least_scale = 1e-9, greatest_scale = 1e9;

static bool has_scale(const mb_shape *shape) {
    return shape->scale[0] != 0 || shape->scale[1] != 0 || shape->scale[2] != 0;
}

double mb_shape_scale(const mb_shape *shape, int axis) {
    return has_scale(shape) ? shape->scale[axis] : 1;
}

bool mb_shape_is_plain(const mb_shape *shape) {
    bool is_plain = true;
    for (int axis = 0; axis < 3; axis++)
        is_plain &= shape->box[axis] == 0 && mb_shape_scale(shape, axis) == 1;
    return is_plain;
}

const char *mb_shape_fault(const mb_shape *shape) {
    for (int axis = 0; axis < 3; axis++) {
        const double scale = mb_shape_scale(shape, axis);
        if (!(shape->box[axis] >= 0 && shape->box[axis] <= MB_MAX_NUMBER)) return "box";
        if (!(scale >= least_scale && scale <= greatest_scale)) return "scale";
    }
    for (int part = 0; part < 4; part++)
        if (!isfinite(shape->rotation[part])) return "rotation";
    return NULL;
}

double mb_bounding_radius(const mb_shape *shape, double radius, double support_scale) {
    double stretch = 0, core2 = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double scale = mb_shape_scale(shape, axis);
        stretch = fmax(stretch, scale);
        core2 += scale * shape->box[axis] * scale * shape->box[axis];
    }
    return radius > 0 ? stretch * radius + sqrt(core2) / support_scale : 0;
}

double mb_thickness(const mb_shape *shape, double radius) {
    return radius *
           fmin(fmin(mb_shape_scale(shape, 0), mb_shape_scale(shape, 1)), mb_shape_scale(shape, 2));
}
