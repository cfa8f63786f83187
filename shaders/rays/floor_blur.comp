// Blurs the layers of the floor's shadows along rows; or along columns, and adds them up. Where
// glass gathers the light, the shadow is negative.
#version 450
#include "dispatch.glsl"
#include "rays/frame.glsl"

CONSTANT(bool, IS_LAST) = false;
CONSTANT(bool, TAKES_PHOTONS) = false;

READS(vec4, layers);
READS(uvec4, photons);
WRITES(vec4, blurred);
WRITES(float, shadows);
PUSH(FloorPush, push_block);

// Some light always bounces in under the shape.
const float DARKEST = 0.9;
// In texels. Any less would show their steps.
const float LEAST_RADIUS = 4.0;

void main() {
    FloorPush push = push_block;
    int index = min(invocation_index(), push.side * push.side - 1);
    ivec2 texel = column_and_row(index, push.side);
    int place = IS_LAST ? texel.y : texel.x, stride = IS_LAST ? push.side : 1;
    const float ratio = FLOOR_LAYER_RATIO;
    float widest = FLOOR_BLUR * float(push.side);
    vec4 inverse_radii =
        min(vec4(ratio * ratio * ratio, ratio * ratio, ratio, 1) / widest, 1.0 / LEAST_RADIUS);
    vec4 key = vec4(0), sky = vec4(0), total = vec4(0);
    for (int tap = -int(widest); tap <= int(widest); tap++) {
        vec4 apart = float(tap) * inverse_radii;
        vec4 weights = max(1.0 - apart * apart, 0.0);
        weights *= weights * weights;
        int other = index + (clamp(place + tap, 0, push.side - 1) - place) * stride;
        key += weights * texelFetch(layers, 2 * other);
        if (TAKES_PHOTONS) key -= weights * vec4(ivec4(texelFetch(photons, other))) * (1.0 / PHOTON_UNITS);
        sky += weights * texelFetch(layers, 2 * other + 1);
        total += weights;
    }
    key /= total;
    sky /= total;
    if (!IS_LAST) {
        imageStore(blurred, 2 * index, key);
        imageStore(blurred, 2 * index + 1, sky);
        return;
    }
    // What reaches past the stage must not smear the border across the floor.
    ivec2 inset = min(texel, push.side - 1 - texel);
    float fade = smoothstep(1.0, 0.04 * float(push.side), float(min(inset.x, inset.y)));
    vec2 hidden = min(vec2(dot(sky, vec4(1)), dot(key, vec4(1))), 1.0);
    imageStore(shadows, index, vec4(DARKEST * fade * mix(hidden.x, hidden.y, push.key_share)));
}
