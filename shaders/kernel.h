/* Every kernel's formula, for the shaders and the host.
 *
 * A kernel is a function of q2, the squared distance in units of the ball's support. It never
 * rises, and is 0 from q2 = 1 on. Inverse-square never ends, and its "support" is the radius.
 *
 * The Gaussian is Blinn's (1982), `wyvill` is from Wyvill, McPheeters and Wyvill (1986), and the
 * spline from Monaghan and Lattanzio (1985). */
#ifndef MB_SHADERS_KERNEL_H
#define MB_SHADERS_KERNEL_H

#include "shared.h"

#ifndef VULKAN
#include <stdbool.h>
#endif

/* As mb_kernel. */
#define KERNEL_INVERSE_SQUARE 0
#define KERNEL_SEXTIC 1
#define KERNEL_QUARTIC 2
#define KERNEL_WYVILL 3
#define KERNEL_SPLINE 4
#define KERNEL_GAUSSIAN 5
#define KERNEL_SPRITE 6
#define KERNEL_TABLE 7
/* A Gaussian under this steepness is a small difference of large numbers, and takes more care. */
#define KERNEL_SHALLOW_GAUSSIAN 8
#define SHALLOW_STEEPNESS 4.0

SHARED_STRUCT(Kernel) {
    int kind;
    real steepness;   /* gaussian: sharpness * reach^2 */
    real tail;        /* gaussian: gaussian_factor at the support */
    real table_steps; /* one fewer than the table's samples */
#ifndef VULKAN
    const vec2 *table;
#endif
};

/* A shader's build for usual jobs leaves these out: see interface.glsl. */
#ifdef VULKAN
CONSTANT(int, KERNEL) = KERNEL_SEXTIC;
#define IS_RARE_KERNEL(kernel, rare_kind) RARELY(KERNEL, rare_kind)
#else
#define IS_RARE_KERNEL(kernel, rare_kind) ((kernel).kind == (rare_kind))
#endif

/* A sample of the table, and the rise from it to the next. */
#ifdef VULKAN
vec2 table_entry(Kernel kernel, real step);
#else
SHARED_FUNCTION vec2 table_entry(Kernel kernel, real step) {
    return kernel.table[(int)step];
}
#endif

/* The sprite's falloff is the 8th power of a polynomial in t = 1 - q2, fitted to within 0.04%.
 * From this t on the sprite is opaque, and the falloff level. */
#define SPRITE_PLATEAU 0.82920
#define SPRITE_SCALE (-1.3990013)

SHARED_FUNCTION real squared(real x) {
    return x * x;
}

SHARED_FUNCTION real cubed(real x) {
    return x * x * x;
}

/* The polynomial's three quadratic factors, which can be worked out side by side. */
SHARED_FUNCTION real sprite_centre(int factor) {
    return factor == 0 ? 1.019112 : factor == 1 ? -0.197071574 : 0.699890466;
}

SHARED_FUNCTION real sprite_factor(real t, int factor) {
    return squared(t - sprite_centre(factor)) + (factor == 0   ? 0.620824772
                                                 : factor == 1 ? 0.204623104
                                                               : -1.11814248);
}

SHARED_FUNCTION real sprite_root(real t) {
    return (SPRITE_SCALE * sprite_factor(t, 0)) * (sprite_factor(t, 1) * sprite_factor(t, 2));
}

/* exp(x) - shift, for x <= 0, with no cancellation where the shift is 1. A device's own exp may be
 * several units off in its last place. */
#ifdef VULKAN
float shifted_exp(float x, float shift) {
    float octaves = max(x * 1.44269504, -127.0);
    float whole = roundEven(octaves), f = octaves - whole;
    float power = intBitsToFloat((int(whole) + 127) << 23);
    /* 2^f - 1, to a relative 2e-8. */
    float rest =
        f *
        (0.693147188 +
         f * (0.240226496 +
              f * (0.0555035752 + f * (0.00961826322 + f * (0.00133907002 + f * 0.000153952528)))));
    return power * rest + (power - shift);
}
#else
SHARED_FUNCTION real shifted_exp(real x, real shift) {
    return shift > 0 ? expm1(x) : exp(x);
}
#endif

SHARED_FUNCTION bool is_gaussian(Kernel kernel) {
    return IS_RARE_KERNEL(kernel, KERNEL_GAUSSIAN) ||
           IS_RARE_KERNEL(kernel, KERNEL_SHALLOW_GAUSSIAN);
}

/* The shallowest Gaussians stay near 1, so their factors are held less 1. */
SHARED_FUNCTION real gaussian_shift(Kernel kernel) {
    return IS_RARE_KERNEL(kernel, KERNEL_SHALLOW_GAUSSIAN) && kernel.steepness < 0.7 ? 1.0 : 0.0;
}

SHARED_FUNCTION real gaussian_factor(Kernel kernel, real q2) {
    if (IS_RARE_KERNEL(kernel, KERNEL_GAUSSIAN)) return exp(-kernel.steepness * q2);
    return shifted_exp(-kernel.steepness * q2, gaussian_shift(kernel));
}

/* On a grid, q2 is a column's share plus a row's. The work that depends on one share alone is done
 * once for the column or row, by these two, and kernel_joined finishes each point. */
SHARED_FUNCTION real kernel_column(Kernel kernel, real share) {
    return is_gaussian(kernel) ? gaussian_factor(kernel, share) : share;
}

SHARED_FUNCTION real kernel_row(Kernel kernel, real share) {
    if (kernel.kind == KERNEL_INVERSE_SQUARE || is_gaussian(kernel) ||
        kernel.kind == KERNEL_SPLINE || IS_RARE_KERNEL(kernel, KERNEL_TABLE))
        return kernel_column(kernel, share);
    return 1.0 - share;
}

SHARED_FUNCTION real kernel_joined(Kernel kernel, real column, real row) {
    if (kernel.kind == KERNEL_INVERSE_SQUARE) return 1.0 / (column + row);
    if (IS_RARE_KERNEL(kernel, KERNEL_GAUSSIAN)) return fmax(column * row - kernel.tail, 0.0);
    if (IS_RARE_KERNEL(kernel, KERNEL_SHALLOW_GAUSSIAN)) {
        const real shift = gaussian_shift(kernel);
        return fmax(column * (row + shift) + (shift * row - kernel.tail), 0.0);
    }
    if (kernel.kind == KERNEL_SPLINE) {
        const real rest = fmax(1.0 - sqrt(column + row), 0.0);
        return 2.0 * fmin(cubed(rest), 0.5 - 3.0 * (column + row) * rest);
    }
    if (IS_RARE_KERNEL(kernel, KERNEL_TABLE)) {
        const real place = sqrt(fmin(column + row, 1.0)) * kernel.table_steps;
        const vec2 entry = table_entry(kernel, floor(place));
        return entry.x + entry.y * (place - floor(place));
    }
    if (IS_RARE_KERNEL(kernel, KERNEL_SPRITE)) {
        const real root = sprite_root(fmin(row - column, SPRITE_PLATEAU));
        return row > column ? squared(squared(squared(root))) : 0.0;
    }
    const real t = fmax(row - column, 0.0);
    if (kernel.kind == KERNEL_SEXTIC) return cubed(t);
    if (kernel.kind == KERNEL_QUARTIC) return squared(t);
    return squared(t) * (5.0 / 9.0 + 4.0 / 9.0 * t);
}

SHARED_FUNCTION real kernel_value(Kernel kernel, real q2) {
    if (is_gaussian(kernel)) return fmax(gaussian_factor(kernel, q2) - kernel.tail, 0.0);
    return kernel_joined(kernel, kernel_column(kernel, q2), kernel_row(kernel, 0.0));
}

/* The q2 at which the kernel falls to `level`, or 0 if it starts below. Each halving gives a bit
 * of q. */
SHARED_FUNCTION real kernel_inverse(Kernel kernel, real level, int halvings) {
    if (kernel.kind == KERNEL_INVERSE_SQUARE) return 1.0 / level;
    real q = 0.0;
    real stride = 0.5;
    for (int i = 0; i < halvings; i++) {
        q += kernel_value(kernel, squared(q + stride)) > level ? stride : 0.0;
        stride *= 0.5;
    }
    return q > 0.0 ? squared(q + stride) : 0.0;
}

/* The derivative by q2. A term's gradient is 2 * amplitude * slope * (p - centre) / support^2. */
SHARED_FUNCTION real kernel_slope(Kernel kernel, real q2) {
    if (kernel.kind == KERNEL_INVERSE_SQUARE) return -1.0 / squared(q2);
    if (kernel.kind == KERNEL_SPLINE) {
        const real q = sqrt(q2);
        const real outer = -3.0 * squared(fmax(1.0 - q, 0.0)) / fmax(q, 0.5);
        return q < 0.5 ? 9.0 * q - 6.0 : outer;
    }
    if (q2 >= 1.0) return 0.0;
    const real t = 1.0 - q2;
    const real q = sqrt(fmax(q2, 1e-12));
    if (kernel.kind == KERNEL_SEXTIC) return -3.0 * squared(t);
    if (kernel.kind == KERNEL_QUARTIC) return -2.0 * t;
    if (kernel.kind == KERNEL_WYVILL) return -t * (10.0 / 9.0 + 4.0 / 3.0 * t);
    if (is_gaussian(kernel)) return -kernel.steepness * exp(-kernel.steepness * q2);
    if (IS_RARE_KERNEL(kernel, KERNEL_TABLE))
        return table_entry(kernel, floor(q * kernel.table_steps)).y * kernel.table_steps * 0.5 / q;
    const real first = sprite_factor(t, 0);
    const real second = sprite_factor(t, 1);
    const real third = sprite_factor(t, 2);
    const real rise = 2.0 * SPRITE_SCALE *
                      ((t - sprite_centre(0)) * second * third +
                       first * ((t - sprite_centre(1)) * third + (t - sprite_centre(2)) * second));
    const real root = sprite_root(t);
    return t < SPRITE_PLATEAU ? -8.0 * root * squared(cubed(root)) * rise : 0.0;
}

#endif
