#include "reference/field.h"

#include <math.h>

static double table_falloff(const mb_field *field, double q) {
    const double place = q * (double)(field->table_count - 1);
    const size_t below = (size_t)place;
    const double share = place - (double)below;
    return field->table[below] * (1 - share) + field->table[below + 1] * share;
}

static double falloff(const mb_field *field, mb_kernel kernel, double u, double reach) {
    if (kernel == MB_KERNEL_INVERSE_SQUARE) return 1 / (u * u);
    const double q = u / (kernel == MB_KERNEL_SPRITE ? 1.5 : reach);
    if (q >= 1) return 0;
    const double q2 = q * q;
    switch (kernel) {
    case MB_KERNEL_SEXTIC:
        return (1 - q2) * (1 - q2) * (1 - q2);
    case MB_KERNEL_QUARTIC:
        return (1 - q2) * (1 - q2);
    case MB_KERNEL_WYVILL:
        return 1 - 22.0 / 9 * q2 + 17.0 / 9 * q2 * q2 - 4.0 / 9 * q2 * q2 * q2;
    case MB_KERNEL_SPLINE:
        return q < 0.5 ? 1 - 6 * q2 + 6 * q2 * q : 2 * (1 - q) * (1 - q) * (1 - q);
    case MB_KERNEL_GAUSSIAN:
        return exp(-field->sharpness * u * u) - exp(-field->sharpness * reach * reach);
    case MB_KERNEL_SPRITE:
        return -log(1 - fmin(0.999, erfc((u - 1.034) / 0.134 / sqrt(2)) / 2));
    default:
        return table_falloff(field, q);
    }
}

double reference_term(const mb_field *field, double distance, double radius, double weight) {
    if (radius == 0 || weight == 0) return 0;
    const double u = distance / radius;
    switch (field->like) {
    case MB_LIKE_BLENDER:
        return copysign(fmin(fabs(weight), 10), weight) * falloff(field, MB_KERNEL_SEXTIC, u, 1);
    case MB_LIKE_POVRAY:
        return weight * falloff(field, MB_KERNEL_QUARTIC, u, 1);
    case MB_LIKE_SPLASHSURF:
        return weight * falloff(field, MB_KERNEL_SPLINE, u, field->reach);
    default: {
        const double here = falloff(field, field->kernel, u, field->reach);
        return here == 0 ? 0 : weight * here / falloff(field, field->kernel, 1, field->reach);
    }
    }
}

/* Turns a vector back by a quaternion: v + 2 r x (r x v + w v), with the conjugate's r. */
static void turn_back(const float *rotation, double *v) {
    const double w = rotation[0], r[] = {-rotation[1], -rotation[2], -rotation[3]};
    const double length2 = w * w + r[0] * r[0] + r[1] * r[1] + r[2] * r[2];
    if (length2 == 0) return;
    double t[3];
    for (int i = 0; i < 3; i++)
        t[i] = r[(i + 1) % 3] * v[(i + 2) % 3] - r[(i + 2) % 3] * v[(i + 1) % 3] + w * v[i];
    for (int i = 0; i < 3; i++)
        v[i] += 2 * (r[(i + 1) % 3] * t[(i + 2) % 3] - r[(i + 2) % 3] * t[(i + 1) % 3]) / length2;
}

double reference_distance(const mb_ball *ball, const mb_shape *shape, const double point[3]) {
    double local[3], distance2 = (double)ball->offset * ball->offset;
    for (int axis = 0; axis < 3; axis++) local[axis] = point[axis] - ball->position[axis];
    if (shape) turn_back(shape->rotation, local);
    for (int axis = 0; axis < 3; axis++) {
        double gap = local[axis];
        if (shape)
            gap = fmax(fabs(gap) / (shape->scale[axis] != 0 ? shape->scale[axis] : 1) -
                           shape->box[axis],
                       0);
        distance2 += gap * gap;
    }
    return sqrt(distance2);
}

reference_sum reference_group_field(const mb_field *field, const reference_elements *elements,
                                    int group, const double point[3]) {
    reference_sum sum = {0, 0};
    for (size_t i = 0; i < elements->count; i++) {
        if ((elements->groups ? elements->groups[i] : 0) != group) continue;
        const mb_ball *ball = &elements->balls[i];
        const double distance =
            reference_distance(ball, elements->shapes ? &elements->shapes[i] : NULL, point);
        const double term = reference_term(field, distance, ball->radius, ball->weight);
        sum.value += term;
        sum.magnitude += fabs(term);
    }
    return sum;
}

reference_sum reference_field(const mb_field *field, const mb_ball *balls, size_t count,
                              const double point[3]) {
    return reference_group_field(field, &(reference_elements){balls, NULL, NULL, count}, 0, point);
}

reference_sum reference_greatest_field(const mb_field *field, const reference_elements *elements,
                                       const double point[3], int *group) {
    bool is_used[MB_MAX_GROUPS] = {!elements->groups || !elements->count};
    for (size_t i = 0; elements->groups && i < elements->count; i++)
        is_used[elements->groups[i]] = true;
    reference_sum greatest = {-INFINITY, 0};
    for (int candidate = 0; candidate < MB_MAX_GROUPS; candidate++) {
        if (!is_used[candidate]) continue;
        const reference_sum sum = reference_group_field(field, elements, candidate, point);
        if (sum.value <= greatest.value) continue;
        greatest = sum;
        if (group) *group = candidate;
    }
    return greatest;
}

double reference_miss(const mb_field *field, reference_sum sum, double computed) {
    if (!isfinite(computed)) return INFINITY;
    if (fabs(sum.value) > 1000 * field->threshold)
        return copysign(1, sum.value) * computed > 999 * field->threshold ? 0 : INFINITY;
    return fabs(computed - sum.value) / (0.001 * fmax(field->threshold, sum.magnitude));
}
