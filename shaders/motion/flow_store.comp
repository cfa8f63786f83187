// Gives the balls back to the scene's planes. The floor warms them, and the top cools them.
#version 450
#include "motion/flow.glsl"

READS(vec4, states);
READS(uvec4, tags);
WRITES(vec4, places);
WRITES(vec4, velocities);
WRITES(vec4, remainders);

const float WARMED_HEIGHT = 0.2;
// Rising warms a ball too, and sinking cools it, or a blob would find the height at which it weighs
// nothing, and hang there. This is the change over the bounds' height.
const float WARMTH_OF_A_RISE = 2.5;

float warmth_after(float warmth, vec3 position, vec3 last_position) {
    float height = dot(vec4(position, 1), plan.height), rise = dot(position - last_position, plan.height.xyz);
    vec2 nearness = max(1.0 - vec2(height, 1.0 - height) / WARMED_HEIGHT, 0.0);
    float change = plan.warming * (nearness.x * (1.0 - warmth) - nearness.y * warmth) + WARMTH_OF_A_RISE * rise;
    return plan.warming > 0.0 ? clamp(warmth + change, 0.0, 1.0) : warmth;
}

void main() {
    plan = plan_block;
    int index = invocation_index(), ball = min(index, plan.liquid_count - 1);
    uvec4 tag = texelFetch(tags, ball);
    int number = int(tag.x & NUMBER_MASK);
    vec3 position = POSITION(states, ball), velocity = VELOCITY(states, ball);
    vec3 centre = clamp(liquid_axes() * position * plan.spacing, plan.scene_low.xyz, plan.scene_high.xyz);
    vec4 old_place = imageLoad(places, number), old_remainder = imageLoad(remainders, number);
    vec3 last_position = old_place.xyz * liquid_axes() / plan.spacing;
    vec4 remainder = vec4(0, 0, 0, warmth_after(old_remainder.w, position, last_position));
    if (index >= plan.liquid_count) return;
    imageStore(places, number, vec4(centre, old_place.w));
    imageStore(velocities, number,
               vec4(liquid_axes() * velocity * plan.speed_unit, uintBitsToFloat(tag.z)));
    if (remainder != old_remainder) imageStore(remainders, number, remainder);
}
