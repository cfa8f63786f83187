// A ball's share in the colour at a point. Include it after balls.glsl.
#include "blend.h"

float color_weight(float term, float q2) {
    if (KERNEL != KERNEL_INVERSE_SQUARE) return max(term, 0.0);
    return max(term, 0.0) * q2 * color_bell(q2 / squared(scene.color_reach));
}
