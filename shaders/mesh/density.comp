// Divides each ball's weight by the sum of the kernels of the balls around it, itself included.
// An invocation takes a few neighbours of the sorted order, which share one walk.
#version 450
#include "dispatch.glsl"

#define BALLS_A_TURN 3
#include "walk.glsl"

READS(8, uvec2, pairs);
WRITES(9, float, look_floats);
WRITES(10, vec4, densities); // kept from round to round
WRITES(11, uvec4, round_groups);

vec3 centres[DENSITY_BALLS];
bvec4 joins; // whether each takes part in this walk
vec4 density;

void visit(Ball ball) {
    [[unroll]] for (int i = 0; i < LATE(DENSITY_BALLS); i++) {
        vec3 apart = centres[i] - ball.centre;
        float term = kernel_value(kernel, dot(apart, apart) * ball.scale);
        density[i] += ball.is_real && joins[i] ? term : 0.0;
    }
}

void main() {
    load_grid();
    WalkPush push = push_block;
    int filed = filed_count();
    int first = invocation_index() * DENSITY_BALLS;
    ivec4 slots = first + ivec4(0, 1, 2, 3);
    [[unroll]] for (int i = 0; i < DENSITY_BALLS; i++)
        centres[i] = texelFetch(places, min(slots[i], scene.count - 1)).xyz;
    if (first >= filed) return;

    density = push.round > 0 ? imageLoad(densities, invocation_index()) : vec4(0);
    bvec4 waiting = lessThan(slots, ivec4(filed));
    bool finished = true;
    while (any(waiting)) {
        vec3 leader = waiting.x ? centres[0] : waiting.y ? centres[1]
                    : waiting.z ? centres[2] : centres[3];
        vec3 low = leader, high = leader;
        [[unroll]] for (int i = 0; i < DENSITY_BALLS; i++) {
            joins[i] = waiting[i] && !(distance(centres[i], leader) > 2.0 * grid.max_support);
            waiting[i] = waiting[i] && !joins[i];
            low = joins[i] ? min(low, centres[i]) : low;
            high = joins[i] ? max(high, centres[i]) : high;
        }
        finished = walk_box(low, high, 1.0, push.levels, push.round * DENSITY_BUDGET,
                            DENSITY_BUDGET, false) && finished;
        if (!any(waiting)) break;
    }

    imageStore(densities, invocation_index(), density);
    if (!finished) imageStore(round_groups, push.round + 1, uvec4(gl_NumWorkGroups, 0));
    [[unroll]] for (int i = 0; i < DENSITY_BALLS; i++) {
        int look = 4 * int(texelFetch(pairs, min(slots[i], filed - 1)).y);
        float weight = imageLoad(look_floats, look + 3).x / max(density[i], 1.0);
        if (slots[i] < filed) imageStore(look_floats, look, vec4(weight));
    }
}
