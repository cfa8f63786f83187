// Sums the field at one point an invocation. The tree holds the first three axes: a ball that is
// out of reach on those is out of reach on all.
#version 450
#include "dispatch.glsl"
#include "field/balls.glsl"

// As mb_coordinates. With no texels, the tree's own centres serve.
CONSTANT(int, AXIS_TEXELS) = 0;
CONSTANT(int, PARTS) = 1;
CONSTANT(bool, HAS_FURTHER_AXES) = false;
CONSTANT(bool, WANTS_GRADIENT) = false;
const int TEXELS = AXIS_TEXELS * PARTS;
#include "field/point_sum.glsl"

READS(vec4, points); // a texel in the tree's units, then the coordinates
READS(vec4, ball_coordinates);
WRITES(uvec4, sums); // an mb_point_sum a point
#include "rounds.glsl"
PUSH(SamplePush, push_block);
SamplePush push;

// Groups know nothing of the further axes, so there every leaf is visited in turn.
const bool SUMS_ALL = INVERSE_SQUARE && HAS_FURTHER_AXES;

vec4 point_coordinates[TEXELS + 1];

// From the point to a ball, on four axes. In this order, sums that cancel are exact.
vec4 difference(int ball, int texel) {
    int first = ball * TEXELS + texel;
    precise vec4 apart = texelFetch(ball_coordinates, first) - point_coordinates[texel];
    [[unroll]] for (int part = 1; part < PARTS; part++)
        apart = apart + texelFetch(ball_coordinates, first + part * AXIS_TEXELS) -
                point_coordinates[texel + part * AXIS_TEXELS];
    return clamp(apart * push.scale, -1e18, 1e18);
}

// Further axes count as its base.
Element seen_from(vec3 point, Element ball) {
    ball.centre -= point;
    if (AXIS_TEXELS == 0) return ball;
    vec4 first = difference(ball.number, 0);
    float further2 = squared(first.w);
    [[unroll]] for (int texel = 1; texel < AXIS_TEXELS; texel++) {
        vec4 apart = difference(ball.number, texel);
        further2 += dot(apart, apart);
    }
    ball.centre = first.xyz;
    ball.base = further2 * squared(ball.inverse_support);
    return ball;
}

// Returns false after the last node.
bool take_step(inout PointSum state, inout Walk walk) {
    if (!SUMS_ALL) return add_next_node(state, push.count, walk);
    add_box(state, node_at(push.count, walk));
    work++;
    return ++walk.place < push.count;
}

void main() {
    load_scene();
    push = push_block;
    int index = min(invocation_index(), push.points - 1);
    vec3 point = texelFetch(points, index * (TEXELS + 1)).xyz;
    [[unroll]] for (int i = 0; i < TEXELS; i++)
        point_coordinates[i] = texelFetch(points, index * (TEXELS + 1) + 1 + i);

    if (invocation_index() >= push.points) return;
    bool resumes = push.round.index != 0;
    vec4 total = mix(vec4(0), uintBitsToFloat(imageLoad(sums, 2 * index)), bvec4(resumes));
    ivec3 saved = ivec3(imageLoad(sums, 2 * index + 1));
    Walk walk = resumes ? Walk(saved.x, saved.y, saved.z)
                                  : Walk(SUMS_ALL ? 0 : push.top_level, 0, 0);
    float rounding = PARTS > 1 ? 1e-6 * length(point) : 0.0;
    PointSum state = begin_sum(point, push.group, rounding, push.count, push.top_level);
    work = 0;
    while (walk.level >= 0 && work < SAMPLE_WORK)
        if (!take_step(state, walk)) walk.level = -1;
    imageStore(sums, 2 * index, floatBitsToUint(clamp(total + state.sum, -1e30, 1e30)));
    imageStore(sums, 2 * index + 1, uvec4(walk.level, walk.place, walk.waiting, 0));
    if (walk.level >= 0) ask_for_round(push.round, (push.points + GROUP_SIZE - 1) / GROUP_SIZE);
}
