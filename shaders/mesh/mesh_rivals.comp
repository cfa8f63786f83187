// Finds the other groups whose F may pass the threshold in a brick that has points inside.
#version 450
#include "dispatch.glsl"

#include "field/grid_walk.glsl"

#include "field.glsl"

READS(uvec2, brick_keys);
READS(uint, contents); // as blocks.glsl has them
WRITES(uint, rivals); // a bit for each

const int BUDGET = 8192;

vec3 middle, half_size;
vec4 bounds[4]; // on each group's F

void visit(Element ball) {
    float q2 = filed_least_q2(ball, middle, half_size);
    float term = max(ball.amplitude, 0.0) * kernel_value(kernel, q2);
    [[unroll]] for (int i = 0; i < 4; i++)
        bounds[i] += term * vec4(equal(ivec4(0, 1, 2, 3), ivec4(group_in(ball.color) - 4 * i)));
}

void main() {
    int brick = walked_list = begin_item();
    middle = brick_centre(key_node(texelFetch(brick_keys, brick).xy));
    half_size = vec3(brick_half_side());
    walked_groups = ~(1u << push.group);
    [[unroll]] for (int i = 0; i < 4; i++) bounds[i] = saved(i, vec4(0));
    if (texelFetch(contents, 2 * brick).x != 0u)
        report(walk_box(middle - half_size, middle + half_size, 1.0, push.levels,
                        push.round.index * BUDGET, BUDGET, false));
    [[unroll]] for (int i = 0; i < 4; i++) save(i, bounds[i]);
    uint found = 0u;
    [[unroll]] for (int group = 0; group < 16; group++)
        found |= uint(bounds[group >> 2][group & 3] > scene.threshold) << group;
    if (!is_idle()) imageStore(rivals, brick, uvec4(found));
}
