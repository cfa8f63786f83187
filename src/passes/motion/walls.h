#ifndef MB_PASSES_MOTION_WALLS_H
#define MB_PASSES_MOTION_WALLS_H

#include "core/numbers.h"

/* Rounded towards the other wall, so that a centre on it is inside the bounds as given. */
static inline float mb_wall_at(double wall, double other) {
    const float rounded = (float)mb_round_to_float(wall);
    const bool outside = other > wall ? rounded < wall : other < wall && rounded > wall;
    return outside ? nextafterf(rounded, (float)other) : rounded;
}

#endif
