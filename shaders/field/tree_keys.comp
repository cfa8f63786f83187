// Gives each ball its key: whether it is a stray, its group, its sign, its class of size, and its
// place on a Hilbert curve (Skilling, 2004). Any run of that curve is compact, so halving the
// sorted balls makes a good tree. Strays come last, where they widen no box of the bulk's.
#version 450
#include "dispatch.glsl"
#include "field/balls.glsl"
#include "field/tree.h"

WRITES(uvec2, earlier_pairs);
WRITES(uvec2, pairs);
PUSH(KeysPush, push_block);

uvec2 append_bit(uvec2 key, uint bit) {
    return uvec2(key.x << 1 | bit, key.y << 1 | key.x >> 31);
}

uvec2 append_curve(uvec2 key, uvec3 cell, int bits) {
    uint parity = 0;
    do {
        bits--;
        uint below = (1u << bits) - 1;
        [[unroll]] for (int axis = 0; axis < 3; axis++) {
            uint bit = cell[axis] >> bits & 1;
            uint swapped = bit == 0 ? (cell.x ^ cell[axis]) & below : 0;
            cell[axis] ^= swapped;
            cell.x ^= bit == 0 ? swapped : below;
            parity ^= bit;
            key = append_bit(key, parity);
        }
    } while (bits > 0);
    return key;
}

// Strays share a grid whose cells grow with their distance from the bulk.
vec3 stray_cell(vec3 bulk_cell, float side) {
    vec3 widths = bulk_cell / side - 0.5;
    return (0.5 + sign(widths) * log2(1.0 + min(abs(widths), 1e18)) / 128.0) * side;
}

void main() {
    load_scene();
    KeysPush push = push_block;
    int place = min(invocation_index(), scene.count - 1);
    uint earlier = imageLoad(earlier_pairs, place).y;
    int index = push.word == 0 ? place : int(earlier);
    Place ball = load_place(index);

    int octaves = floatBitsToInt(push.largest_support) - floatBitsToInt(ball.support) >> 23;
    int size_class = clamp(octaves >> SIZE_CLASS_SHIFT, 0, (1 << push.size_bits) - 1);
    Look look = load_look(index);
    float side = float(1 << push.bits);
    vec3 cell = (ball.centre - push.grid.xyz) * push.grid.w;
    bool is_stray = any(greaterThan(abs(cell - 0.5 * side), vec3(side)));
    cell = clamp(mix(cell, stray_cell(cell, side), bvec3(is_stray)), 0.0, side - 1.0);
    int kind = int(is_stray && push.has_strays != 0) << push.group_bits |
               look.group & (1 << push.group_bits) - 1;
    kind = (kind << 1 | int(look.amplitude < 0.0)) << push.size_bits | size_class;
    uvec2 key = append_curve(uvec2(kind, 0), uvec3(cell), push.bits);
    if (invocation_index() < scene.count)
        imageStore(pairs, place, uvec4(push.word == 0 ? key.x : key.y, index, 0, 0));
}
