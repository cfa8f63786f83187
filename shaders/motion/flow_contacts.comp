// Finds the obstacles nearest to each ball. Each is convex, so it lies behind its tangent plane, and
// a ball that stays before that cannot pass through it, however fast. The next nearest limits how
// far the ball may go in this stretch.
#version 450
#include "motion/flow.glsl"
#include "kernel.h"
#include "field/element.glsl"

READS(vec4, states);
READS(vec4, obstacles);
WRITES(vec4, contacts);
WRITES(vec4, contact_speeds);
PUSH(Stretch, stretch);

vec2 table_entry(Kernel unused, float step) {
    return vec2(0);
}

// Within a core q2 is level, so the way out is through the nearest face that the liquid can leave by.
vec4 way_out_of_core(Element ball, Shape shape, vec3 point) {
    vec3 local = shape.axes * from_centre(ball, point);
    vec4 best = vec4(0, 1, 0, -1e30);
    [[unroll]] for (int axis = 0; axis < 3; axis++) {
        vec3 row = in_dims(transpose(shape.axes)[axis]) * ball.inverse_support;
        float steepness = max(length(row), 1e-20);
        float height = (abs(local[axis]) - shape.core[axis] - 1.0) / steepness;
        if (steepness > 1e-15 && height > best.w)
            best = vec4(row / (local[axis] < 0.0 ? -steepness : steepness), height);
    }
    return best;
}

// The normal of a plane that the obstacle lies behind, and how far the point is before it.
vec4 tangent_plane(int texel, vec3 point) {
    vec4 place = texelFetch(obstacles, texel);
    Element ball;
    ball.centre = place.xyz;
    ball.inverse_support = place.w;
    Shape shape = shape_of(texelFetch(obstacles, texel + 1), texelFetch(obstacles, texel + 2),
                           texelFetch(obstacles, texel + 3));
    float q = sqrt(q2_at(ball, shape, point));
    vec3 gradient = in_dims(q2_gradient(ball, shape, point, 0.5 / max(q, 1e-10)));
    float steepness = length(gradient);
    if (steepness > 1e-15) return vec4(gradient, q - 1.0) / steepness;
    return q < 1.0 ? way_out_of_core(ball, shape, point) : vec4(0, 1, 0, 1e15);
}

bool is_within(int obstacle, vec3 point, float range) {
    vec4 sphere = texelFetch(obstacles, OBSTACLE_TEXELS * obstacle);
    return distance(sphere.xyz, point) < sphere.w + range;
}

// The obstacle's plane, and how fast that comes on.
vec4 moving_plane(int obstacle, vec3 point, float steps, out float speed) {
    vec4 plane = tangent_plane(OBSTACLE_TEXELS * obstacle + 1, point);
    speed = (plane.w - tangent_plane(OBSTACLE_TEXELS * obstacle + 5, point).w) * MOMENTS / steps;
    speed = clamp(speed, -1e6, 1e6);
    return plane;
}

void main() {
    plan = plan_block;
    float steps = stretch.steps;
    int index = invocation_index(), ball = min(index, plan.liquid_count - 1);
    vec3 position = POSITION(states, ball);
    vec3 point = DIMS == 2 ? vec3(position.xy, plan.low.z) : position;
    float range = (length(VELOCITY(states, ball)) + 1.0) * steps + 1.5;

    float gaps[CONTACTS + 1];
    int nearest[CONTACTS + 1];
    [[unroll]] for (int i = 0; i <= CONTACTS; i++) gaps[i] = range, nearest[i] = -1;
    int total = disguised(plan.obstacle_count);
    for (int obstacle = 0; obstacle < total;) {
        while (obstacle < total - 1 && !is_within(obstacle, point, gaps[CONTACTS])) obstacle++;
        float speed, gap = moving_plane(obstacle, point, steps, speed).w - max(speed, 0.0) * steps;
        gap = is_within(obstacle, point, gaps[CONTACTS]) ? gap : range;
        int entry = obstacle;
        [[unroll]] for (int i = 0; i <= CONTACTS; i++) {
            bool is_nearer = gap < gaps[i];
            float other_gap = gaps[i];
            int other = nearest[i];
            gaps[i] = is_nearer ? gap : other_gap;
            nearest[i] = is_nearer ? entry : other;
            gap = is_nearer ? other_gap : gap;
            entry = is_nearer ? other : entry;
        }
        if (++obstacle == total) break;
    }
    if (index >= plan.liquid_count) return;

    ivec4 listed = ivec4(nearest[0], nearest[1], nearest[2], nearest[3]);
    vec4 speeds = vec4(0);
    int count = 0;
    while (listed.x >= 0) {
        float speed;
        vec4 plane = moving_plane(listed.x, point, steps, speed);
        speeds = mix(speeds, vec4(speed), equal(ivec4(0, 1, 2, 3), ivec4(count)));
        imageStore(contacts, CONTACT_TEXELS * index + ++count,
                   vec4(plane.xyz, dot(plane.xyz, position) - plane.w + 0.5));
        listed = ivec4(listed.yzw, -1);
        if (listed.x < 0) break;
    }
    float longest_step = max(gaps[CONTACTS] - 0.1, 0.1) / steps;
    imageStore(contacts, CONTACT_TEXELS * index, vec4(count, longest_step, 0, 0));
    imageStore(contact_speeds, index, speeds);
}
