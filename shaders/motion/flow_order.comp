// Puts the balls in the order of their cells, and gives them a stretch's worth of the host's forces
// and of the bath that lifts the warm ones and slows them all.
#version 450
#include "motion/flow.glsl"

READS(uvec2, sorted);
READS(vec4, states);
READS(uvec4, tags);
READS(vec4, table);
READS(vec4, remainders); // the scene's; the fourth number is a ball's warmth
WRITES(vec4, new_states);
WRITES(uvec4, new_tags);
PUSH(Stretch, stretch);

vec3 forced(vec3 velocity, vec3 position, int force, float steps) {
    vec4 sphere = texelFetch(table, FIRST_FORCE_TEXEL + FORCE_TEXELS * force);
    vec4 flow = texelFetch(table, FIRST_FORCE_TEXEL + FORCE_TEXELS * force + 1);
    float pull = texelFetch(table, FIRST_PULL_TEXEL + force).x;
    vec3 inward = in_dims(sphere.xyz - position) / sphere.w;
    float away = length(inward), time = steps * clamp(2.0 - 2.0 * away, 0.0, 1.0);
    velocity += (in_dims(flow.xyz) - velocity) * (1.0 - exp(-flow.w * time));
    return velocity + inward * (pull * time / max(away, 0.25));
}

void main() {
    plan = plan_block;
    float steps = stretch.steps;
    int index = invocation_index();
    int source = int(texelFetch(sorted, min(index, plan.liquid_count - 1)).y);
    vec3 position = POSITION(states, source), velocity = VELOCITY(states, source);
    uvec4 tag = texelFetch(tags, source);
    float warmth = texelFetch(remainders, int(tag.x & NUMBER_MASK)).w;
    float expansion = texelFetch(table, int(tag.x >> NUMBER_BITS)).y;
    velocity *= expansion > 0.0 ? 1.0 - plan.bath_drag * steps : 1.0;
    velocity -= in_dims(plan.gravity.xyz) * (expansion * warmth * steps);
    for (int force = 0; force < disguised(plan.force_count); force++)
        velocity = forced(velocity, position, force, steps);
    if (index >= plan.liquid_count) return;
    STORE_STATE(new_states, index, position, velocity);
    imageStore(new_tags, index, tag);
}
