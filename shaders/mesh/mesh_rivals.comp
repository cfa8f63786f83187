// Finds the other groups whose F may pass the threshold in a brick that has points inside. With a far
// field it takes every brick, since the vertices go by that too.
#version 450
#include "dispatch.glsl"

#include "field/grid_walk.glsl"

#include "field.glsl"

#include "far_values.glsl"

READS(uvec2, brick_keys);
READS(uint, contents); // as blocks.glsl has them
WRITES(uint, rivals); // a bit for each

const int BUDGET = 8192;

vec3 middle, half_size;
vec4 bounds[4]; // on each group's F

void add_bound(int group, float term) {
    [[unroll]] for (int i = 0; i < 4; i++)
        bounds[i] += term * vec4(equal(ivec4(0, 1, 2, 3), ivec4(group - 4 * i)));
}

void visit(Element ball) {
    float q2 = filed_least_q2(ball, middle, half_size);
    add_bound(group_in(ball.color), max(ball.amplitude, 0.0) * kernel_value(kernel, q2));
}

// The brick's corners lie a little beyond the stations.
float far_bound(int group, int brick) {
    vec4 least = vec4(1e30), most = vec4(-1e30);
    [[unroll]] for (int line = 0; line < LATE(FAR_TEXELS); line++) {
        vec4 values = texelFetch(far_values, far_texel(group, brick, line));
        least = min(least, values);
        most = max(most, values);
    }
    return widest(max(most.xyz, most.w)) * 1.25 + widest(max(-least.xyz, -least.w)) * 0.25;
}

void main() {
    int brick = walked_list = begin_item();
    middle = brick_centre(key_node(texelFetch(brick_keys, brick).xy));
    half_size = vec3(brick_half_side());
    walked_groups = ~(1u << push.group);
    near_middle = brick_middle(ivec3(middle - 0.5));
    [[unroll]] for (int i = 0; i < 4; i++) bounds[i] = vec4(0);
    for (int group = 0; HAS_FAR_FIELD && group <= disguised(int(scene.last_group)); group++)
        add_bound(group, group == push.group ? 0.0 : far_bound(group, brick));
    [[unroll]] for (int i = 0; i < 4; i++) bounds[i] = saved(i, bounds[i]);
    if (HAS_FAR_FIELD || texelFetch(contents, 2 * brick).x != 0u)
        report(walk_box(middle - half_size, middle + half_size, 1.0, push.levels,
                        push.round.index * BUDGET, BUDGET, false));
    [[unroll]] for (int i = 0; i < 4; i++) save(i, bounds[i]);
    uint found = 0u;
    [[unroll]] for (int group = 0; group < 16; group++)
        found |= uint(bounds[group >> 2][group & 3] > scene.threshold) << group;
    if (!is_idle()) imageStore(rivals, brick, uvec4(found));
}
