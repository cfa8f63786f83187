// Finds each ball's pressure from how crowded it is.
#version 450
#include "motion/surroundings.glsl"

WRITES(uvec2, tag_halves);

// Pressure grows no further, which bounds the energy of any overlap.
const float MOST_SQUEEZE = 0.3;
// A sudden squeeze meets this much more stiffness, which then relaxes. That damps sound, so the
// liquid does not wobble like a jelly, and leaves its flow alone.
const float SUDDEN_STIFFNESS = 0.4;
const float FASTEST_FORGETTING = 0.004; // while sound crosses a spacing

// A new ball has a memory of 0. It is given the one that cancels its pressure, so balls that start
// too close ease apart and do not burst.
float remembered(float memory, float squeeze) {
    float eased = max(mix(memory, squeeze, plan.relaxation),
                      memory - FASTEST_FORGETTING * sqrt(plan.stiffness));
    float first = max(squeeze - plan.inner_squeeze, 0.0) / SUDDEN_STIFFNESS + squeeze;
    return max(memory == 0.0 ? first : eased, 1e-20);
}

void main() {
    plan = plan_block;
    float step = stretch.step;
    int index = invocation_index(), ball = min(index, plan.liquid_count - 1);
    vec3 position = POSITION(states, ball);
    int count = int(texelFetch(neighbor_counts, ball).x);
    float sum = 1.0;
    for (int quad = 0; 4 * quad < count;) {
        uvec4 entries = neighbor_quad(ball, quad);
        [[unroll]] for (int i = 0; i < 4; i++) {
            bool is_real = 4 * quad + i < count;
            vec3 apart = POSITION(states, is_real ? int(entries[i] & NUMBER_MASK) : ball) - position;
            sum += is_real ? kernel_times_sum(sqrt(dot_in_dims(apart, apart))) : 0.0;
        }
        if (4 * ++quad >= count) break;
    }
    float density = sum / LATTICE_SUM + solid_share(ball, position, step).w;
    float squeeze = clamp(density - 1.0 + plan.inner_squeeze, 0.0, MOST_SQUEEZE);
    float memory = remembered(uintBitsToFloat(imageLoad(tag_halves, 2 * ball + 1).x), squeeze);
    float pressure = plan.stiffness * max(squeeze + SUDDEN_STIFFNESS * (squeeze - memory), 0.0);
    float crowding = max(density, 1.0);
    vec2 half_tag = vec2(memory, pressure / (crowding * crowding));
    if (index < plan.liquid_count) imageStore(tag_halves, 2 * index + 1, floatBitsToUint(half_tag).xyxy);
}
