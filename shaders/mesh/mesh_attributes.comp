// Gives each vertex four numbers: the means of the balls' own, weighted by their positive terms.
#version 450
#include "dispatch.glsl"

#define BALLS_A_TURN 2
#include "field/grid_walk.glsl"

#include "field.glsl"
#include "patches.glsl"

READS(uvec4, items);
READS(float, positions);
READS(vec4, ball_values); // NO_VALUE where a ball has none
WRITES(vec4, means);

const int BUDGET = 8192;

vec3 point;
vec4 sums, weights;

void visit(Element ball) {
    float q2 = max(filed_q2(ball, point) + ball.base, 1e-12);
    float term = ball.number < scene.count ? ball.amplitude * kernel_value(kernel, q2) : 0.0;
    vec4 values = texelFetch(ball_values, ball_texel(ball.number, 1));
    vec4 shares = max(term, 0.0) * vec4(lessThan(values, vec4(NO_VALUE)));
    sums += shares * values;
    weights += shares;
}

// No tree holds the values, so without a reach every ball has its turn.
bool walk_all(int first) {
    int end = min(first + BUDGET, scene.count);
    for (int number = first; number < end;) {
        Place place = load_place(number);
        Look look = load_look(number);
        float inverse_support = 1.0 / max(place.support * grid.shift.w, 1e-6);
        visit(Element(in_cells(place.centre, grid.shift.w), inverse_support,
                      squared(look.offset * grid.shift.w * inverse_support),
                      place.support > 0.0 ? look.amplitude : 0.0, 0u, number, true));
        if (++number >= end) break;
    }
    return end == scene.count;
}

void main() {
    int item = begin_item();
    ivec4 edge = ivec4(texelFetch(items, item));
    enter_list(edge.xyz, edge.w >> 3);
    walked_groups = 1u << push.group;
    [[unroll]] for (int i = 0; i < 3; i++) point[i] = texelFetch(positions, 3 * item + i).x;
    point = point / mesh.cell - vec3(mesh.base.xyz);
    sums = saved(0, vec4(0));
    weights = saved(1, vec4(0));
    int first = push.round.index * BUDGET;
    report(HAS_FAR_FIELD ? walk_all(first)
                         : walk_box(point, point, 1.0, push.levels, first, BUDGET, true));
    save(0, sums);
    save(1, weights);
    if (!is_idle()) imageStore(means, item, sums / max(weights, 1e-37));
}
