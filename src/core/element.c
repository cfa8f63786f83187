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

static void fill_form(mb_form *form, const mb_shape *shape, double support) {
    const float *q = shape->rotation;
    const double w = q[0], v[] = {q[1], q[2], q[3]};
    const double length2 = w * w + v[0] * v[0] + v[1] * v[1] + v[2] * v[2];
    for (int own = 0; own < 3; own++) {
        const int next = (own + 1) % 3, last = (own + 2) % 3;
        double *row = form->axes[own];
        const double twice = length2 > 0 ? 2 / length2 : 0;
        row[own] = 1 - twice * (v[next] * v[next] + v[last] * v[last]);
        row[next] = twice * (v[own] * v[next] + w * v[last]);
        row[last] = twice * (v[own] * v[last] - w * v[next]);
        for (int axis = 0; axis < 3; axis++) row[axis] /= support * mb_shape_scale(shape, own);
        form->core[own] = shape->box[own] / support;
    }
}

mb_element mb_element_of(const mb_falloff *falloff, const mb_ball *ball, const mb_shape *shape,
                         mb_form *form) {
    const double support = ball->radius * falloff->support_scale;
    mb_element element = {.centre = {ball->position[0], ball->position[1], ball->position[2]},
                          .support = (float)support,
                          .base = (float)fmin(squared(ball->offset / support), 1e30),
                          .amplitude = (float)mb_falloff_amplitude(falloff, ball->weight)};
    if (!shape || mb_shape_is_plain(shape)) return element;
    fill_form(form, shape, support);
    element.form = form;
    element.support = (float)(mb_bounding_radius(shape, ball->radius, falloff->support_scale) *
                              falloff->support_scale);
    return element;
}

static double dot(const double *a, const double *b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

void mb_form_turn(mb_form *form, const double axes[3][3]) {
    const mb_form before = *form;
    for (int own = 0; own < 3; own++)
        for (int axis = 0; axis < 3; axis++)
            form->axes[own][axis] = dot(before.axes[own], axes[axis]);
}

/* A box as seen from an element's centre. */
typedef struct block {
    double middle[3], half_size[3];
} block;

static block block_of(const mb_element *element, const mb_box *box) {
    block seen;
    for (int axis = 0; axis < 3; axis++) {
        seen.middle[axis] = (box->low[axis] + box->high[axis]) / 2 - element->centre[axis];
        seen.half_size[axis] = (box->high[axis] - box->low[axis]) / 2;
    }
    return seen;
}

static double spread_along(const double *row, const block *seen) {
    return fabs(row[0]) * seen->half_size[0] + fabs(row[1]) * seen->half_size[1] +
           fabs(row[2]) * seen->half_size[2];
}

/* q2 with each own axis at its nearest in the block, for a `side` of -1, or its farthest, for 1. */
static double q2_by_axes(const mb_element *element, const block *seen, double side) {
    const mb_form *form = element->form;
    double sum = 0;
    for (int own = 0; own < 3; own++) {
        const double gap = form ? fabs(dot(form->axes[own], seen->middle)) - form->core[own] +
                                      side * spread_along(form->axes[own], seen)
                                : fabs(seen->middle[own]) + side * seen->half_size[own];
        sum += squared(MB_MAX(gap, 0));
    }
    return form ? sum : mb_ball_q2(element, sum);
}

double mb_element_q2(const mb_element *element, const double *point) {
    block seen = {{0}, {0}};
    for (int axis = 0; axis < 3; axis++) seen.middle[axis] = point[axis] - element->centre[axis];
    return q2_by_axes(element, &seen, 0);
}

/* q is convex, so it stays above its tangent plane at the block's middle. */
static double q2_by_tangent(const mb_form *form, const block *seen) {
    double slope[3] = {0}, q2 = 0;
    for (int own = 0; own < 3; own++) {
        const double local = dot(form->axes[own], seen->middle);
        const double gap = local - MB_CLAMP(local, -form->core[own], form->core[own]);
        q2 += gap * gap;
        for (int axis = 0; axis < 3; axis++) slope[axis] += gap * form->axes[own][axis];
    }
    const double least = q2 - spread_along(slope, seen);
    return least > 0 ? least * least / q2 : 0;
}

double mb_element_least_q2(const mb_element *element, const mb_box *box) {
    const block seen = block_of(element, box);
    const double least = q2_by_axes(element, &seen, -1);
    return element->form ? fmax(least, q2_by_tangent(element->form, &seen)) : least;
}

double mb_element_greatest_q2(const mb_element *element, const mb_box *box) {
    const block seen = block_of(element, box);
    return q2_by_axes(element, &seen, 1);
}

mb_element mb_element_ahead(const mb_element *element, const double *direction) {
    mb_element ball = *element;
    if (!ball.form) return ball;
    double core_ahead = 0, support2 = 0;
    for (int own = 0; own < 3; own++) {
        const double *row = element->form->axes[own];
        const double ahead = dot(row, direction) / dot(row, row); /* of a step of one support */
        core_ahead += fabs(ahead) * element->form->core[own];
        support2 += ahead * ahead;
    }
    for (int axis = 0; axis < 3; axis++) ball.centre[axis] += core_ahead * direction[axis];
    ball.support = (float)sqrt(support2);
    ball.form = NULL;
    return ball;
}
