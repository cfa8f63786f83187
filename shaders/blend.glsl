// How the balls' colours blend in 3D. Include it after balls.glsl.

// Inverse-square's far field carries no colour: a ball's ends at this many radii.
const float COLOR_REACH = 4.0;

float color_weight(float term, float q2) {
    bool endless = KERNEL == KERNEL_INVERSE_SQUARE;
    return max(term, 0.0) * (endless ? squared(max(1.0 - q2 / squared(COLOR_REACH), 0.0)) : 1.0);
}

// The weight of the scene's mean colour, which fills in where no ball is near, over the threshold.
const float MEAN_COLOR_WEIGHT = 0.01;
