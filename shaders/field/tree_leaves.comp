// Copies the balls, in their sorted order, into the tree's lowest level.
#version 450
#include "dispatch.glsl"
#include "field/balls.glsl"
#include "field/tree_node.glsl"

CONSTANT(bool, SHAPED) = false;

READS(uvec2, sorted);
READS(float, factors);
WRITES(uvec4, node_bounds);
WRITES(uvec4, node_looks);
PUSH(TreePush, push_block);

void main() {
    load_scene();
    TreePush push = push_block;
    int place = invocation_index();
    int index = int(texelFetch(sorted, clamp(place, 0, max(push.count - 1, 0))).y);
    Place ball = load_place(index);
    Look look = load_look(index);
    if (push.has_factors != 0) look.amplitude = max(look.amplitude, 0.0) * texelFetch(factors, index).x;
    float support = ball.support * push.scale;
    vec3 centre = ball.centre * push.scale;
    // Beyond these, squares leave the range of a float.
    bool in_range = support > 1e-15 && all(lessThan(abs(vec4(centre, support)), vec4(1e15)));
    bool adds = place < scene.count && in_range && look.amplitude != 0.0 &&
                (INVERSE_SQUARE || abs(look.offset) < ball.support);
    uvec2 numbers =
        floatBitsToUint(vec2(look.amplitude / scene.threshold, look.offset * push.scale));
    int label = look.group << GROUP_SHIFT | (SHAPED || push.keeps_indices != 0 ? index : 0);
    if (place > push.count) return;
    imageStore(node_bounds, place,
               adds ? floatBitsToUint(vec4(centre, support)) : uvec4(0));
    imageStore(node_looks, place,
               adds ? uvec4(numbers.x, look.color, numbers.y, label) : uvec4(0));
}
