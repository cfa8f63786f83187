// Sums the field at one point an invocation. The tree holds the first three axes: a ball that is
// out of reach on those is out of reach on all.
#version 450
#include "dispatch.glsl"
#include "balls.glsl"
#include "field/tree_walk.glsl"

layout(constant_id = 1) const int FURTHER_TEXELS = 0; // each holds four of the axes past the third

READS(7, vec4, points);       // the first three axes, then the further ones
READS(8, vec4, ball_further);
// The sum of this dispatch, and the walk; its level is -1 at the end.
WRITES(9, uvec4, sums);
layout(push_constant) uniform Push { SamplePush push_block; };

// Few enough for a GPU's watchdog, and for a float to hold the sum. The host adds those in double.
const int MAX_WORK = 8192;

// Groups know nothing of the further axes, so there every leaf is visited in turn.
const bool SUMS_ALL = INVERSE_SQUARE && FURTHER_TEXELS > 0;

vec3 point;
vec4 point_further[FURTHER_TEXELS + 1];

float ball_term(uvec4 bounds, uvec4 look) {
    vec4 shape = uintBitsToFloat(bounds);
    float distance2 = dot(point - shape.xyz, point - shape.xyz);
    int first = is_ball(bounds) ? int(look.w) * FURTHER_TEXELS : 0;
    [[unroll]] for (int i = 0; i < FURTHER_TEXELS; i++) {
        vec4 apart = point_further[i] - texelFetch(ball_further, first + i);
        distance2 += dot(apart, apart);
    }
    return uintBitsToFloat(look.x) *
           kernel_value(kernel, clamp(distance2 / squared(shape.w), 1e-20, 1e30));
}

// The sum of the terms' sizes is at least this, so errors are weighed against it.
float magnitude;

// Each of these adds a node's terms to the sum, or returns true if that takes its children.
bool visit_group(int count, int node, inout float sum) {
    Multipole pole = load_multipole(count, node);
    vec3 apart = point - pole.centre;
    float distance2 = dot(apart, apart), distance = sqrt(distance2);
    float grouped =
        group_terms(pole, vec4(1.0 / distance2), vec4(dot(apart, pole.spread * apart))).x;
    bool is_far = pole.group.mass != 0.0 && distance > MIN_GROUP_DISTANCE * pole.radius &&
                  error_share(pole, distance) < max(3e-4, 6e-5 * magnitude / abs(grouped));
    sum += is_ball(pole.bounds) ? ball_term(pole.bounds, pole.look) : is_far ? grouped : 0.0;
    magnitude = max(magnitude, abs(sum));
    return int(pole.bounds.w) < 0 && !is_far;
}

bool visit_box(int count, int node, inout float sum) {
    uvec4 bounds = texelFetch(node_bounds, node);
    float term = ball_term(bounds, texelFetch(node_looks, node));
    sum += is_ball(bounds) ? term : 0.0;
    return int(bounds.w) < 0 &&
           all(lessThan(abs(point - uintBitsToFloat(bounds.xyz)), half_size_of(bounds)));
}

// Returns false after the last node.
bool take_step(int count, inout Walk walk, inout float sum) {
    int node = node_at(count, walk);
    if (!SUMS_ALL)
        return advance(walk, INVERSE_SQUARE ? visit_group(count, node, sum) : visit_box(count, node, sum),
                       false);
    visit_box(count, node, sum);
    work++;
    return ++walk.place < count;
}

void main() {
    load_scene();
    SamplePush push = push_block;
    int index = min(invocation_index(), push.points - 1);
    point = texelFetch(points, index * (FURTHER_TEXELS + 1)).xyz;
    [[unroll]] for (int i = 0; i < FURTHER_TEXELS; i++)
        point_further[i] = texelFetch(points, index * (FURTHER_TEXELS + 1) + 1 + i);

    if (invocation_index() >= push.points) return;
    ivec4 saved = ivec4(imageLoad(sums, index));
    Walk walk = push.resumes != 0 ? Walk(saved.y, saved.z, saved.w)
                                  : Walk(SUMS_ALL ? 0 : push.top_level, 0, 0);
    Multipole root = load_multipole(push.count, level_start(push.count, push.top_level));
    float farthest = distance(point, root.centre) + root.radius;
    magnitude = min(root.group.positive_mass / squared(farthest), 1e3);
    float sum = 0.0;
    work = 0;
    while (walk.level >= 0 && work < MAX_WORK)
        if (!take_step(push.count, walk, sum)) walk.level = -1;
    imageStore(sums, index, uvec4(floatBitsToInt(sum), walk.level, walk.place, walk.waiting));
}
