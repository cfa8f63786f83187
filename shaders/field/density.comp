// Divides each ball's weight by the sum of the kernels of the balls of its group around it, itself included.
// An invocation takes a few neighbours of the sorted order, which share one walk.
#version 450
#include "dispatch.glsl"

#ifndef STORAGE_BUFFERS
#define BALLS_A_TURN 5 // with which SwiftShader's compiler never finishes
#endif
#include "grid_walk.glsl"
#include "rounds.glsl"

READS(uvec2, pairs);
WRITES(float, look_floats);
WRITES(vec4, densities); // kept from round to round
WRITES(float, place_floats); // the grid gets the new amplitudes too
READS(uvec4, given_looks);

const float OUT_OF_REACH = 1e12;

vec3 centres[DENSITY_BALLS];
vec4 xs; // of the centres that take part in this walk
vec4 density;
ivec4 groups;

void visit(Element ball) {
    if (!ball.is_real) ball.centre.x = -OUT_OF_REACH;
    [[unroll]] for (int i = 0; i < LATE(DENSITY_BALLS); i++) {
        float term = kernel_value(kernel, filed_q2(ball, vec3(xs[i], centres[i].yz)));
        density[i] += MIXED && group_in(ball.color) != groups[i] ? 0.0 : term;
    }
}

void main() {
    load_grid();
    WalkPush push = push_block;
    int filed = filed_count();
    int first = invocation_index() * DENSITY_BALLS;
    ivec4 slots = first + ivec4(0, 1, 2, 3);
    [[unroll]] for (int i = 0; i < DENSITY_BALLS; i++) {
        centres[i] = texelFetch(places, min(slots[i], scene.count - 1)).xyz;
        if (MIXED) groups[i] = group_in(texelFetch(extras, min(slots[i], scene.count - 1)).z);
    }
    if (first >= filed) return;

    density = push.round.index > 0 ? imageLoad(densities, invocation_index()) : vec4(0);
    bvec4 waiting = lessThan(slots, ivec4(filed));
    bool finished = true;
    while (any(waiting)) {
        vec3 leader = waiting.x ? centres[0] : waiting.y ? centres[1]
                    : waiting.z ? centres[2] : centres[3];
        vec3 low = leader, high = leader;
        [[unroll]] for (int i = 0; i < DENSITY_BALLS; i++) {
            bool joins = waiting[i] && !(distance(centres[i], leader) > 2.0 * grid.max_support);
            waiting[i] = waiting[i] && !joins;
            xs[i] = joins ? centres[i].x : OUT_OF_REACH;
            low = joins ? min(low, centres[i]) : low;
            high = joins ? max(high, centres[i]) : high;
        }
        finished = walk_box(low, high, 1.0, push.levels, push.round.index * DENSITY_BUDGET,
                            DENSITY_BUDGET, false) && finished;
        if (!any(waiting)) break;
    }

    imageStore(densities, invocation_index(), density);
    if (!finished) ask_for_round(push.round, push.count);
    [[unroll]] for (int i = 0; i < DENSITY_BALLS; i++) {
        int ball = int(texelFetch(pairs, min(slots[i], filed - 1)).y);
        float weight = uintBitsToFloat(texelFetch(given_looks, ball).x) / max(density[i], 1.0);
        if (slots[i] >= filed) continue;
        imageStore(look_floats, 4 * ball, vec4(weight));
        imageStore(place_floats, 4 * slots[i] + 3, vec4(weight * scene.amplitude_scale));
    }
}
