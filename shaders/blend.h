/* How far a ball gives its colour with inverse-square, in pictures and on meshes.
 *
 * Weighted by their terms, the far balls would turn everything grey, and each pole would show as a
 * spot. So the weight is a bell, and the scene's mean colour fills in where no bell reaches. */
#ifndef MB_SHADERS_BLEND_H
#define MB_SHADERS_BLEND_H

#include "kernel.h"

/* In radii. Where all the balls show well beyond their radius, or well within it, their colour
 * follows. Weights here are over the threshold. */
SHARED_FUNCTION real color_reach(real least_weight, real greatest_weight) {
    const real nearest_one = fmin(fmax(least_weight, 1.0), greatest_weight);
    return 5.0 * sqrt(fmin(fmax(nearest_one, 0.25), 16.0));
}

/* `q2` is the squared distance in units of that reach. */
SHARED_FUNCTION real color_bell(real q2) {
    return squared(squared(fmax(1.0 - q2, 0.0)));
}

/* Where the bells add up to this, the mean colour has no share. Any lone ball's surface has more.
 */
SHARED_FUNCTION real ample_color_weight(real least_weight) {
    return 0.4 * fmin(fmax(least_weight, 1e-20), 1.0);
}

/* It sets in gently, or a ball just under the surface would show as a patch with a hard edge. */
SHARED_FUNCTION real mean_color_weight(real bells, real ample) {
    return 0.5 * ample * cubed(fmax(1.0 - bells / ample, 0.0));
}

#endif
