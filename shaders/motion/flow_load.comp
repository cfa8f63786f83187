// Takes the balls from the scene's planes into the liquid's units.
#version 450
#include "motion/flow.glsl"

READS(vec4, places);
READS(uvec4, looks);
READS(vec4, velocities);
READS(vec4, remainders);
READS(vec4, table);
WRITES(vec4, states);
WRITES(uvec4, tags);
WRITES(uvec2, pairs);

void main() {
    plan = plan_block;
    int index = invocation_index(), ball = min(index, plan.ball_count - 1);
    vec4 given = texelFetch(velocities, ball), remainder = texelFetch(remainders, ball);
    vec3 centre = texelFetch(places, ball).xyz + remainder.xyz;
    vec3 position = within_walls(centre * liquid_axes() / plan.spacing);
    vec3 velocity = clamp(given.xyz * liquid_axes() / plan.speed_unit, -1e6, 1e6);
    uint group = texelFetch(looks, ball).w;
    float mass = texelFetch(table, int(group)).x;
    // Obstacles sort last, and are then left behind.
    int key = given.w == FIXED_MARK ? plan.key_mask + 1 : cell_key(position);
    if (index >= plan.ball_count) return;
    STORE_STATE(states, index, position, velocity);
    imageStore(tags, index, uvec4(uint(index) | group << NUMBER_BITS,
                                  floatBitsToUint(vec2(1.0 / mass, given.w)), 0));
    imageStore(pairs, index, uvec4(key, index, 0, 0));
}
