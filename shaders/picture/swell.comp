// A liquid's own relief is a few particles wide, which would leave a flat sheet. So it also swells, by
// the slope of its blurred coverage. That is found at the corners of coarse cells of the picture: first
// the coverage around each, and then the slope.
#version 450
#include "dispatch.glsl"
#include "picture/plan.h"

CONSTANT(bool, IS_LAST) = false;

READS(float, values); // of the field, or the coverage
WRITES(float, coverage);
WRITES(vec2, tilts);
PUSH(SwellPush, push_block);

SwellPush push;

float coverage_at(ivec2 corner) {
    float sum = 0.0;
    [[unroll]] for (int i = 0; i < 16; i++) {
        // Each sample has a row and a column of its own, as far as the cell has them.
        ivec2 within = ivec2(i, i * 7 & 15) * push.pitch >> 4;
        ivec2 pixel = clamp(corner * push.pitch + within - push.pitch / 2, push.first_pixel, push.last_pixel);
        float value = texelFetch(values, push.origin + pixel.y * push.field_pitch + pixel.x).x;
        sum += clamp(value * push.inverse_threshold - 0.5, 0.0, 1.0);
    }
    return sum / 16.0;
}

// Outwards, with y up, and about 1 at a straight edge.
vec2 tilt_at(ivec2 texel) {
    const float RADIUS = SWELL_CELLS + 0.5;
    vec2 sum = vec2(0);
    for (int row = -SWELL_CELLS; row <= SWELL_CELLS; row++)
        [[unroll]] for (int column = -SWELL_CELLS; column <= SWELL_CELLS; column++) {
            ivec2 other = clamp(texel + ivec2(column, row), ivec2(0), push.size - 1);
            vec2 apart = vec2(-column, row) * (1.0 / RADIUS);
            float rest = max(1.0 - dot(apart, apart), 0.0);
            sum += apart * (rest * rest * texelFetch(values, other.y * push.size.x + other.x).x);
        }
    return sum * (6.56 / (RADIUS * RADIUS));
}

void main() {
    push = push_block;
    int index = min(invocation_index(), push.size.x * push.size.y - 1);
    ivec2 texel = ivec2(index % push.size.x, index / push.size.x);
    if (IS_LAST) imageStore(tilts, index, tilt_at(texel).xyxy);
    else imageStore(coverage, index, vec4(coverage_at(texel + ivec2(0, push.first_row))));
}
