// Writes the balls in cell order, in pixels, as the sums want them.
//
// A source is x, y, a length and an amplitude. The length is 1 / support^2, or for inverse-square
// what is added to the squared distance. Its extra is the colour, as square roots of linear light,
// and then the ball's share of q2 for lying off the plane, or minus a speck's half side.
#version 450
#include "dispatch.glsl"
#include "balls.glsl"
#include "colour.glsl"
#include "picture/plan.glsl"

layout(binding = 6) uniform utextureBuffer pairs;
layout(binding = 7, rgba32f) uniform writeonly imageBuffer sources;
layout(binding = 8, rg32ui) uniform writeonly uimageBuffer extras;

// Keeps a ball on a pixel centre finite. Being the same for all, it lets the stronger ball win.
const float SMALLEST_DISTANCE2 = 1e-16;
const float SQUARE_OF_EQUAL_AREA = 0.886227; // half its side, for a disc of radius 1

void main() {
    load_plan();
    int slot = invocation_index();
    int index = int(texelFetch(pairs, max(min(slot, scene.count - 1), 0)).y);
    index = plan.is_sorted != 0 ? index : slot;
    Shape shape = load_shape(index);
    Look look = load_look(index);

    float support = shape.support * plan.scale.x;
    float amplitude = support > 1e-15 ? look.amplitude : 0.0;
    float support2 = clamp(squared(support), 1e-30, 1e30);
    vec2 off_plane = vec2(shape.centre.z - plan.plane, look.offset) * plan.scale.x;
    float lift2 = LIFTED ? dot(off_plane, off_plane) : 0.0;

    float shown2 = 0.0;
    if (SPECKS && amplitude > 0.0)
        shown2 = support2 * kernel_inverse(kernel, scene.threshold / amplitude, 9);
    bool is_speck = shown2 > lift2 && shown2 < SPECK_RADIUS * SPECK_RADIUS &&
                    (ENDLESS || support < SPECK_SUPPORT);
    float widest2 = clamp(squared(spread_support(shape.support)), 1e-30, 1e30);

    vec2 source = vec2(1.0 / support2, amplitude);
    if (TINT) {
        source = vec2(1.0 / widest2, max(amplitude, 0.0) * TINT_REACH * TINT_REACH * support2 / widest2);
    } else if (ENDLESS) {
        float softening = is_speck ? max(shown2 / SPECK_PEAK, 0.5) : SMALLEST_DISTANCE2;
        source = vec2(lift2 + softening, amplitude * support2);
    } else if (SPECKS && (is_speck || support < 0.5 * MIN_SUPPORT)) {
        // Spreading keeps the term's integral, so that crowds of specks still merge.
        float spread = amplitude * support2 / widest2 * kernel_value(kernel, lift2 / support2) /
                       kernel_value(kernel, 0.0);
        float highest = SPECK_PEAK * scene.threshold / kernel_value(kernel, 0.0);
        source = vec2(1.0 / widest2, clamp(spread, -highest, highest));
        lift2 = is_speck ? lift2 : 0.0;
    }
    float extra = is_speck ? -SQUARE_OF_EQUAL_AREA * sqrt(shown2 - lift2) : lift2 * source.x;

    if (slot >= scene.count) return;
    imageStore(sources, slot, vec4(clamp(to_pixels(shape.centre.xy), -1e18, 1e18), source));
    if (COLOURS || SPECKS || LIFTED) {
        uvec3 roots = uvec3(sqrt(unpack_linear(look.colour)) * vec3(2047, 2047, 1023) + 0.5);
        uint colour = roots.r | roots.g << 11 | roots.b << 22;
        imageStore(extras, slot, uvec4(colour, floatBitsToUint(extra), 0, 0));
    }
}
