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

reference_sum reference_field(const mb_field *field, const mb_ball *balls, size_t count,
                              const double point[3]) {
    reference_sum sum = {0, 0};
    for (const mb_ball *ball = balls; ball < balls + count; ball++) {
        double distance2 = (double)ball->offset * ball->offset;
        for (int axis = 0; axis < 3; axis++)
            distance2 +=
                (point[axis] - ball->position[axis]) * (point[axis] - ball->position[axis]);
        const double term = reference_term(field, sqrt(distance2), ball->radius, ball->weight);
        sum.value += term;
        sum.magnitude += fabs(term);
    }
    return sum;
}

double reference_miss(const mb_field *field, reference_sum sum, double computed) {
    if (!isfinite(computed)) return INFINITY;
    if (fabs(sum.value) > 1000 * field->threshold)
        return copysign(1, sum.value) * computed > 999 * field->threshold ? 0 : INFINITY;
    return fabs(computed - sum.value) / (0.001 * fmax(field->threshold, sum.magnitude));
}
