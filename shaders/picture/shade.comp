// Thresholds the field and colours the pixels. An invocation takes four columns of some rows.
#version 450
#include "dispatch.glsl"
#include "colour.glsl"
#include "picture/plan.h"
#include "picture/tints.glsl"

layout(constant_id = 0) const int STYLE = STYLE_FLAT;
layout(constant_id = 1) const bool ENDLESS = false; // the kernel is inverse-square
layout(constant_id = 2) const bool SPECKS = false;
layout(constant_id = 3) const bool COLOURS = false;
layout(constant_id = 4) const bool OPAQUE = true; // of the background
layout(constant_id = 5) const int ROWS = 8;

#include "picture/looks.glsl"

READS(0, vec4, field);
READS(1, float, field_values); // the same, one at a time
READS(2, uvec4, tint_texels);
WRITES(3, uvec4, pixels);
layout(push_constant) uniform Push { ShadePush push_block; };

ShadePush push;
float inverse_threshold;

// A function of F that is 1 on the edge and nearly straight across it, so that differences between
// pixels give the distance to the edge. For a lone inverse-square ball it is exact.
vec4 straighten(vec4 level) {
    return ENDLESS ? inversesqrt(max(level, 0.04)) : 2.0 - sqrt(max(level, 0.0));
}

vec4 load_levels(int texel) {
    return texelFetch(field, texel) * inverse_threshold;
}

// Other balls' field swells a speck, and a negative one hides it.
vec4 speck_coverage(vec4 area, vec4 level) {
    vec4 own = ENDLESS ? SPECK_PEAK * area / (area + 0.4) : vec4(SPECK_PEAK);
    vec4 swelling = 1.0 / max(1.0 - max(level - own, 0.0), 0.05);
    return clamp(area * swelling * clamp(1.0 + level, 0.0, 1.0), 0.0, 1.0);
}

// The slope of 1 / level, from the straightened values a pixel to either side.
vec4 relief_slope(vec4 before, vec4 after, vec4 inverse_root) {
    if (ENDLESS) return 0.5 * (after * after - before * before);
    return (after - before) * inverse_root * inverse_root * inverse_root;
}

void main() {
    push = push_block;
    inverse_threshold = 1.0 / push.threshold;
    int strip = invocation_index() / push.quads.x;
    int column = invocation_index() - strip * push.quads.x;
    int row = min(strip * ROWS, push.quads.y - ROWS), end = row + ROWS;
    int plane = push.plane;
    int texel = (row + APRON_ROWS) * push.field_quads + column + APRON_COLUMNS / 4;
    bool stores = strip * ROWS < push.quads.y;

    float inverse_aspect = 1.0 / push.aspect;
    vec4 level = load_levels(texel);
    vec4 above = straighten(load_levels(texel - push.field_quads)), here = straighten(level);
    do {
        vec4 next_level = load_levels(texel + push.field_quads);
        vec4 below = straighten(next_level);
        vec2 sides = vec2(texelFetch(field_values, 4 * texel - 1).x, texelFetch(field_values, 4 * texel + 4).x);
        sides = straighten(sides.xyxy * inverse_threshold).xy;
        vec4 left = vec4(sides.x, here.xyz), right = vec4(here.yzw, sides.y);
        vec4 across = right - left, down = below - above;
        vec4 outside = 2.0 * (here - 1.0) * inversesqrt(across * across + down * down + 1e-24);
        // A steep neighbour inflates the gradient, but the edge cannot cut a pixel unless it passes
        // between its neighbours.
        vec4 lowest = min(min(left, right), min(above, below));
        vec4 highest = max(max(left, right), max(above, below));
        vec4 inside = vec4(greaterThan(level, vec4(1)));
        vec4 across_edge = mix(1.0 - lowest, highest - 1.0, greaterThan(level, vec4(1)));
        vec4 coverage = mix(inside, clamp(0.5 - outside, 0.0, 1.0),
                            greaterThan(across_edge * push.antialias, vec4(0)));
        vec4 specks = vec4(0);
        if (SPECKS) specks = (1.0 - coverage) * speck_coverage(texelFetch(field, plane + texel), level);

        uvec4 tints = COLOURS ? texelFetch(tint_texels, texel) : uvec4(0);
        vec4 inverse_root = ENDLESS ? min(here, 1.0) : 1.0 / max(2.0 - here, 1.0);
        vec4 depth = 1.0 - inverse_root * inverse_root;
        vec4 slope_x = relief_slope(left, right, inverse_root);
        vec4 slope_y = relief_slope(below, above, inverse_root) * inverse_aspect;
        uvec4 bytes;
        [[unroll]] for (int i = 0; i < 4; i++) {
            vec3 colour = COLOURS ? srgb_from_roots(unpack_tint_roots(tints[i])) : push.colour.rgb;
            vec4 look = look_of(Point(level[i], outside[i], coverage[i] + specks[i], specks[i],
                                      vec2(slope_x[i], slope_y[i]), depth[i], colour), push);
            vec4 pixel = OPAQUE ? vec4(push.background.rgb + (look.rgb - push.background.rgb) * look.a, 1)
                                : over_background(look.rgb, look.a, push.background);
            bytes[i] = settled(pack_pixel(pixel, push.swap_red_blue != 0));
        }
        if (STYLE == STYLE_VALUES) bytes = floatBitsToUint(texelFetch(field, texel));
        if (stores) imageStore(pixels, row * push.quads.x + column, bytes);

        above = here;
        here = below;
        level = next_level;
        texel += push.field_quads;
    } while (++row < end);
}
