// A node of the tree is two texels: its bounds and its look. It is one of these:
//   empty    bounds.w is 0
//   a ball   bounds are its centre and support; balls that coincide make one.
//            Its look is its amplitude, colour and offset, and a word with its group and, if
//            the tree keeps those or it has a shape, its index
//   a box    bounds are its centre and, with the sign bit set, its half sizes
//   a group  of inverse-square balls, in place of a box: their centroid and minus their radius
// Amplitudes are in thresholds, so the surface is where the terms add up to 1.
#include "field/tree.h"

const bool INVERSE_SQUARE = RARELY(KERNEL, KERNEL_INVERSE_SQUARE);

bool is_empty(uvec4 bounds) {
    return bounds.w == 0;
}

bool is_ball(uvec4 bounds) {
    return int(bounds.w) > 0;
}

// From a node that is a ball. Any other gives a harmless one.
Element element_of(uvec4 bounds, uvec4 look) {
    vec4 place = uintBitsToFloat(bounds);
    float inverse_support = 1.0 / mix(1.0, place.w, place.w > 0.0);
    int number = mix(0, int(look.w) & (1 << GROUP_SHIFT) - 1, is_ball(bounds));
    return Element(place.xyz, inverse_support, squared(uintBitsToFloat(look.z) * inverse_support),
                   uintBitsToFloat(look.x), look.y, number, is_ball(bounds));
}

// Of a node that is a ball.
int group_in(uvec4 look) {
    return int(look.w >> GROUP_SHIFT) & 15;
}

// A bit for each of the scene's groups that a node has balls of. Above the balls, they are the last
// word of the look, or with inverse-square of the spread.
uint groups_in(uvec4 bounds, uvec4 look, uvec4 spread) {
    return mix(INVERSE_SQUARE ? spread.w : look.w, 1u << group_in(look), is_ball(bounds));
}

// Three 8-bit sizes share an exponent.
int pack_box(vec3 half_size) {
    float largest = max(max(half_size.x, half_size.y), half_size.z);
    int exponent = clamp((floatBitsToInt(largest * 1.01) >> 23) - 7, 64, 191);
    ivec3 steps = min(ivec3(ceil(half_size / intBitsToFloat(exponent << 23))), 255);
    return 1 << 31 | exponent - 64 << 24 | steps.z << 16 | steps.y << 8 | steps.x;
}

// Of a box.
vec3 half_size_of(uvec4 bounds) {
    int bits = int(bounds.w);
    vec3 steps = vec3(ivec3(bits, bits >> 8, bits >> 16) & 255);
    return steps * intBitsToFloat((bits >> 24 & 127) + 64 << 23);
}

// The look of a group, which a ball can stand in for.
struct Group {
    float mass;    // the sum of amplitude * support^2; 0 if signs or groups differ, or if too far
    float support; // the largest
    float offset;  // the root of the mean square
    float positive_mass;
};

Group group_of(vec4 bounds, uvec4 look) {
    vec4 numbers = uintBitsToFloat(look);
    float mass = numbers.x * squared(bounds.w);
    bool alone = floatBitsToInt(bounds.w) >= 0;
    return Group(alone ? mass : numbers.x, alone ? bounds.w : numbers.y, numbers.z,
                 alone ? max(mass, 0.0) : numbers.w);
}

// A group's covariance is kept in units of its squared radius.
uvec3 pack_spread(mat3 spread) {
    return uvec3(packSnorm2x16(vec2(spread[0][0], spread[0][1])),
                 packSnorm2x16(vec2(spread[1][1], spread[1][2])),
                 packSnorm2x16(vec2(spread[2][2], spread[2][0])));
}

mat3 spread_of(vec4 bounds, uvec4 packed) {
    float unit = bounds.w < 0.0 ? squared(bounds.w) : 0.0;
    // Not by unpackSnorm2x16, which divides and clamps.
    vec3 along = vec3(ivec3(packed.xyz & 0xffff)) * (unit / 32767.0);
    vec3 across = vec3(ivec3(packed.xyz) >> 16) * (unit / 32767.0);
    return mat3(along.x, across.xz, across.x, along.y, across.y, across.zy, along.z);
}

// Only the nodes above the balls have one.
int spread_index(int count, int node) {
    return max(node - level_start(count, 1), 0);
}
