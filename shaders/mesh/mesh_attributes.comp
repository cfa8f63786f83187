// Gives each vertex four numbers: the means of the balls' own, weighted by their positive terms.
#version 450
#include "dispatch.glsl"

#define BALLS_A_TURN 2
#include "field/grid_walk.glsl"

#include "field.glsl"

#include "far_values.glsl"
#include "patches.glsl"

READS(uvec4, items);
READS(float, positions);
READS(vec4, ball_values); // NO_VALUE where a ball has none; then the least and the greatest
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

// Each number has two far fields: of the terms times its share of its range, and of the terms alone.
void add_far_fields(int brick) {
    vec4 shares;
    [[unroll]] for (int k = 0; k < LATE(4); k++) {
        shares[k] = far_field_at(push.field + 2 * k, brick, point - near_middle).w;
        weights[k] = far_field_at(push.field + 2 * k + 1, brick, point - near_middle).w;
    }
    vec4 least = texelFetch(ball_values, scene.count), most = texelFetch(ball_values, scene.count + 1);
    sums = least * weights + (most - least) * shares;
}

void main() {
    int item = begin_item();
    ivec4 edge = ivec4(texelFetch(items, item));
    enter_list(edge.xyz, edge.w >> 3);
    walked_groups = 1u << push.group;
    [[unroll]] for (int i = 0; i < 3; i++) point[i] = texelFetch(positions, 3 * item + i).x;
    point = point / mesh.cell - vec3(mesh.base.xyz);
    near_middle = brick_middle(edge.xyz);
    sums = weights = vec4(0);
    if (HAS_FAR_FIELD) add_far_fields(edge.w >> 3);
    sums = saved(0, sums);
    weights = saved(1, weights);
    report(walk_box(point, point, 1.0, push.levels, push.round.index * BUDGET, BUDGET, true));
    save(0, sums);
    save(1, weights);
    if (!is_idle()) imageStore(means, item, sums / max(weights, 1e-37));
}
