// Finds where the surface crosses an edge. One walk gives F and its gradient at both ends and the
// middle of a span, and a Hermite cubic then gives the root. Where the samples show that a cubic
// does not fit, the half with the root is taken again. A contest then moves the listed vertices to
// a rival's wall, where that comes first.
#version 450
#include "dispatch.glsl"

#define BALLS_A_TURN 2
#include "color.glsl"
#include "field/grid_walk.glsl"

#include "blend.glsl"
#include "field.glsl"

#include "far_values.glsl"
#include "patches.glsl"

CONSTANT(bool, COLORED) = true;

READS(uvec4, items);
// All positions, then all normals, then all colours, then the groups that may contest each.
WRITES(uint, vertices);
READS(uint, brick_rivals);
// The edges that end short of a drop, in order: see src/passes/mesh/avoid.c.
WRITES(uvec2, trims);
READS(uvec2, contested);

const int BUDGET = RESUMES ? 24576 : 2048;
const int MAX_HALVINGS = 9;
const float TOLERANCE = 2e-4; // of the threshold

bvec3 axis;      // the edge's
vec3 span_start; // a point on the edge
float stride;    // from one sample to the next
vec4 samples[3]; // half the gradient, with the edge's axis first; and F
vec4 colors[3]; // linear light times its weight, and the weight
vec3 rivalry;   // the other groups' positive terms, at each sample
uint rivals;    // a bit for each group that has some

void visit(Element ball) {
    float side = MIXED ? side_of(group_in(ball.color)) : 1.0;
    vec3 color = COLORED ? unpack_linear(ball.color) : vec3(0);
    Shape shape;
    if (SHAPED) shape = load_shape(ball.number);
    [[unroll]] for (int i = 0; i < LATE(3); i++) {
        vec4 found = SHAPED ? q2_on_edge(ball, shape, CORED, span_start, axis, stride * i)
                            : q2_on_edge(ball, span_start, axis, stride * i);
        float q2 = found.w;
        float term = ball.amplitude * kernel_value(kernel, q2);
        samples[i] += side * vec4(found.xyz * (ball.amplitude * kernel_slope(kernel, q2)), term);
        if (COLORED) colors[i] += vec4(color, 1) * color_weight(max(side, 0.0) * term, q2);
        if (!MIXED || CONTESTS || HAS_FAR_FIELD) continue;
        rivalry[i] += side > 0.0 ? 0.0 : max(term, 0.0);
        rivals |= uint(side == 0.0 && term > 0.0) << group_in(ball.color);
    }
}

vec4 far_sample(int brick, vec3 point) {
    vec4 far = far_field_at(push.group, brick, point - near_middle);
    return vec4(axis_first(0.5 * far.xyz, axis), far.w);
}

// By the terms that the quintic through all three samples has beyond a cubic.
bool cubic_fits(vec3 values, vec3 slopes) {
    float fourth = (slopes.z - slopes.x) * 0.25 - (values.x + values.z) * 0.5 + values.y;
    float fifth = (slopes.x + slopes.z) * 0.25 + slopes.y - (values.z - values.x) * 0.75;
    return (abs(fourth) + 2.0 * abs(fifth)) / 16.0 < TOLERANCE * scene.threshold;
}

// From 0 to 1, where the cubic starts above zero and ends below.
float cubic_root(vec2 values, vec2 slopes) {
    float rise = values.y - values.x;
    float second = 3.0 * rise - 2.0 * slopes.x - slopes.y, third = slopes.x + slopes.y - 2.0 * rise;
    float root = 0.5;
    [[unroll]] for (int bit = 2; bit < 14; bit++) {
        float value = values.x + root * (slopes.x + root * (second + root * third));
        root += (value > 0.0 ? 1.0 : -1.0) / float(1 << bit);
    }
    return root;
}

// The parabola through the three, at `place` from 0 to 2.
vec4 interpolate(vec4 values[3], float place) {
    float t = place - 1.0;
    return values[1] + 0.5 * t * ((values[2] - values[0]) +
                                  t * (values[0] + values[2] - 2.0 * values[1]));
}

vec3 unit_or(vec3 direction, vec3 otherwise) {
    float largest = max(abs(direction.x), max(abs(direction.y), abs(direction.z)));
    return largest > 1e-30 && largest < 1e37 ? normalize(direction / largest) : otherwise;
}

void store(int item, vec3 position, vec3 normal, vec4 color) {
    [[unroll]] for (int i = 0; i < 3; i++) {
        imageStore(vertices, 3 * item + i, uvec4(floatBitsToUint(position[i])));
        imageStore(vertices, 3 * (push.slab_vertices + item) + i, uvec4(floatBitsToUint(normal[i])));
    }
    if (!COLORED) return;
    float ample = scene.threshold * scene.ample_color_weight;
    float fill = INVERSE_SQUARE ? mean_color_weight(color.a, ample) : scene.threshold * 1e-9;
    vec3 light = (color.rgb + fill * mesh.fill_color.rgb) / (color.a + fill);
    imageStore(vertices, 6 * push.slab_vertices + item,
               uvec4(pack_pixel(vec4(srgb_from_linear(light), 1), false)));
}

// The share of an edge, from its inner end, in which its vertex lies.
float kept_share(ivec4 edge) {
    uvec3 within = uvec3(edge.xyz & 7);
    uvec2 wanted = uvec2(uint(edge.w) >> 3 << 9 | within.z << 6 | within.y << 3 | within.x,
                         uint(edge.w & 3) * TRIM_WHOLE);
    uvec2 found = uvec2(0, ~0u);
    for (int low = 0, high = mesh.trim_count; low < high;) {
        int middle = (low + high) >> 1;
        uvec2 trim = imageLoad(trims, middle).xy;
        bool is_before = trim.x < wanted.x || trim.x == wanted.x && trim.y < wanted.y;
        low = is_before ? middle + 1 : low;
        high = is_before ? high : middle;
        found = is_before ? found : trim;
        if (low >= high) break;
    }
    uint kept = found.y - wanted.y;
    return found.x == wanted.x && kept < TRIM_WHOLE ? float(kept) / float(TRIM_WHOLE) : 1.0;
}

// The part of a grid edge in which the vertex lies.
struct Edge {
    vec3 start;
    float size;    // 0 for one that leaves the crop box, since point_place stops there
    float outward; // 1 if it starts inside, else -1
    int brick;
};

Edge begin_edge(int item) {
    ivec4 listed = ivec4(texelFetch(items, item));
    enter_list(listed.xyz, listed.w >> 3);
    near_middle = brick_middle(listed.xyz);
    axis = equal(ivec3(0, 1, 2), ivec3(listed.w & 3));
    float outward = (listed.w & 4) != 0 ? 1.0 : -1.0;
    vec3 start = point_place(listed.xyz);
    float whole = dot(point_place(listed.xyz + ivec3(axis)) - start, vec3(axis));
    float kept = min(max(kept_share(listed) * whole, 2.0 * mesh.clearance), whole);
    if (outward < 0.0) start += vec3(axis) * (whole - kept);
    return Edge(start, kept, outward, listed.w >> 3);
}

// Sums the span's three samples, after so many earlier walks. Returns whether they are complete.
bool sample_span(Edge edge, float walks, int budget) {
    [[unroll]] for (int i = 0; i < LATE(3); i++) {
        vec4 fresh = vec4(0);
        if (HAS_FAR_FIELD) fresh = far_sample(edge.brick, span_start + vec3(axis) * (stride * i));
        samples[i] = walks > 0.0 ? saved(i, fresh) : fresh;
        colors[i] = walks > 0.0 && COLORED ? saved(3 + i, vec4(0)) : vec4(0);
    }
    vec4 others = walks > 0.0 && MIXED ? saved(7, vec4(0)) : vec4(0);
    rivalry = others.xyz;
    rivals = uint(others.w);
    return walk_box(span_start, span_start + vec3(axis) * (2.0 * stride), 1.0, push.levels,
                    int(walks) * BUDGET, budget, COLORED);
}

// Returns the root's place in the last span, from 0 to 2. The state is that span's start, the
// halvings, the walks of the span, and whether the search is done.
float find_root(Edge edge, inout vec4 state) {
    int budget = state.w > 0.0 ? 0 : BUDGET;
    bool walked, done;
    float place;
    do {
        span_start = edge.start + vec3(axis) * state.x;
        stride = edge.size * power_of_two(-1 - int(state.y));
        walked = sample_span(edge, state.z, budget);
        vec3 values = vec3(samples[0].w, samples[1].w, samples[2].w) - surface_level();
        vec3 slopes = vec3(samples[0].x, samples[1].x, samples[2].x) * (2.0 * stride);
        values *= edge.outward;
        slopes *= edge.outward;
        bool second_half = values.y > 0.0;
        place = float(second_half) + cubic_root(second_half ? values.yz : values.xy,
                                                second_half ? slopes.yz : slopes.xy);
        bool is_exact = edge.size == 0.0 || state.y == MAX_HALVINGS || cubic_fits(values, slopes);
        done = walked && is_exact;
        if (walked && !done) state.xy += vec2(second_half ? stride : 0.0, 1);
        state.z = walked ? 0.0 : state.z + 1.0;
    } while (!RESUMES && walked && !done);
    state.w = float(done);
    return place;
}

// From the edge's inner end, than the vertex so far.
bool comes_first(int item, Edge edge, vec3 position) {
    float held = uintBitsToFloat(imageLoad(vertices, 3 * item + int(axis.y) + 2 * int(axis.z)).x);
    return (axis_first(position, axis).x - held) * edge.outward < 0.0;
}

void store_root(int item, Edge edge, float span, float place) {
    bool is_cap = edge.size == 0.0;
    // Two groups' walls share no vertex, so a program that welds them leaves each closed.
    float travel = span + place * stride - (CONTESTS ? edge.outward * mesh.clearance : 0.0);
    travel = min(max(travel, mesh.clearance), edge.size - mesh.clearance);
    vec3 cells = (edge.start + vec3(mesh.base.xyz)) + vec3(axis) * travel;
    if (CONTESTS && (is_cap || !comes_first(item, edge, cells * mesh.cell))) return;
    vec3 cap = edge.outward > 0.0 ? mesh.cap_high.xyz : mesh.cap_low.xyz;
    vec3 gradient = is_cap ? vec3(0) : x_first(interpolate(samples, place).xyz, axis);
    vec3 normal = unit_or(-gradient, vec3(axis) * edge.outward);
    store(item, is_cap ? mix(cells * mesh.cell, cap, axis) : cells * mesh.cell, normal,
          max(interpolate(colors, place), 0.0));
}

void main() {
    int item = begin_item();
    if (CONTESTS) item = int(texelFetch(contested, item).y);
    Edge edge = begin_edge(item);
    vec4 state = saved(6, vec4(0));
    bool was_done = state.w > 0.0;
    float place = find_root(edge, state);
    if (was_done || is_idle()) return;
    report(state.w > 0.0);
    [[unroll]] for (int i = 0; i < 3; i++) {
        save(i, samples[i]);
        if (COLORED) save(3 + i, colors[i]);
    }
    save(6, state);
    if (MIXED) save(7, vec4(rivalry, rivals));
    if (CONTESTS && state.w == 0.0) return;
    store_root(item, edge, state.x, place);
    if (!MIXED || CONTESTS) return;
    // With a far field the walk has not met all the rivals' balls.
    if (HAS_FAR_FIELD) rivals = texelFetch(brick_rivals, edge.brick).x;
    else if (!any(greaterThan(rivalry, vec3(scene.threshold)))) rivals = 0u;
    imageStore(vertices, 7 * push.slab_vertices + item, uvec4(rivals));
}
