// Decides once for all rays which group the camera is inside, if any. Each ray's own sum rounds
// differently, so on the surface they would disagree. There the level that they seek also moves a
// little away from the camera's, within the accuracy, so that no ray starts on it.
#version 450
#include "dispatch.glsl"
#include "field/balls.glsl"
const bool WANTS_GRADIENT = false;
#include "field/point_sum.glsl"
#include "rays/rays.h"

WRITES(uvec4, frame_texels); // a RayFrame, which starts with what this finds
PUSH(EyePush, push_block);

const float CLEARANCE = INVERSE_SQUARE ? 3e-4 : 1e-4; // more than a ray's sum is off by
const float ON_SURFACE = 1e-5;                        // counts as outside, on every device

// Each invocation takes a subtree. Together they sum more balls than a ray can.
const int SUBTREE_LEVELS = 6, MAX_WORK = 60000;
shared float subtree_sums[GROUP_SIZE];

Element seen_from(vec3 point, Element ball) {
    ball.centre -= point;
    return ball;
}

float sum_subtree(EyePush push, int group, int subtree) {
    PointSum state = begin_sum(push.eye.xyz, group, 0.0, push.count, push.top_level);
    Walk walk = Walk(max(push.top_level - SUBTREE_LEVELS, 0), subtree, 0);
    bool goes_on = subtree < level_size(push.count, walk.level);
    walk.place = mix(0, subtree, goes_on);
    while (goes_on) {
        goes_on = add_next_node(state, push.count, walk) && work < MAX_WORK;
        if (!goes_on) break;
    }
    return state.sum.w;
}

float sum_group(int group) {
    int subtree = int(gl_LocalInvocationID.x);
    subtree_sums[subtree] = sum_subtree(push_block, group, subtree);
    barrier();
    float value = 0.0;
    for (int i = 0; i < GROUP_SIZE; i++) value += subtree_sums[i];
    barrier();
    return value;
}

void main() {
    load_scene();
    work = 0;
    float value = -3e38;
    int greatest = 0;
    for (int group = 0; group <= (GROUPED ? int(scene.last_group) : 0); group++) {
        float own = sum_group(group);
        greatest = own > value ? group : greatest;
        value = max(own, value);
    }

    bool is_inside = value > 1.0 + ON_SURFACE;
    float level = is_inside ? min(value - CLEARANCE, 1.0) : max(value + CLEARANCE, 1.0);
    uvec2 numbers = floatBitsToUint(vec2(level, abs(value - level)));
    if (gl_LocalInvocationID.x == 0)
        imageStore(frame_texels, 0, uvec4(int(is_inside) << greatest, numbers, 0));
}
