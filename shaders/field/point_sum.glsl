// Sums the field at one point by a walk over the tree. Distant inverse-square balls are taken in
// groups (Barnes and Hut, 1986). A sum is a gradient and then a value, in thresholds. The includer
// first says whether it WANTS_GRADIENT, which is otherwise 0.
#include "field/shapes.glsl"
#include "field/tree_walk.glsl"

struct PointSum {
    vec3 point;
    float rounding;  // how far from where they belong the point and the balls near it may lie
    float magnitude; // the sum of the terms' sizes is at least this; errors are weighed against it
    vec4 sum;
};

// The includer says where a ball lies if the point is the origin.
Element seen_from(vec3 point, Element ball);

PointSum begin_sum(vec3 point, int group, float rounding, int count, int top_level) {
    summed_groups = 1u << group;
    Multipole root = load_multipole(count, level_start(count, top_level));
    float farthest = distance(point, root.centre) + root.radius;
    // The root's mass is that of all the groups.
    float magnitude = GROUPED ? 0.0 : min(root.group.positive_mass / squared(farthest), 1e3);
    return PointSum(point, rounding, magnitude, vec4(0));
}

// Nothing, unless the node is a ball.
vec4 ball_term(vec3 point, uvec4 bounds, uvec4 look) {
    Element ball = seen_from(point, element_of(bounds, look));
    vec4 q2s = q2_and_gradient(ball, vec3(0));
    float q2 = clamp(q2s.w, 1e-20, 1e30);
    float slope = ball.amplitude * kernel_slope(kernel, max(q2, 1e-12));
    vec4 term = vec4(WANTS_GRADIENT ? q2s.xyz * slope : vec3(0),
                     ball.amplitude * kernel_value(kernel, q2));
    return mix(vec4(0), term, bvec4(is_ball(bounds)));
}

// As group_terms, in an order that keeps the moments of the farthest groups in range.
vec4 group_term(Multipole pole, vec3 apart, float distance2) {
    float inverse = 1.0 / distance2;
    vec3 pulled = pole.spread * apart * inverse;
    float moment = dot(apart, pulled);
    float radial = inverse * (4.0 * pole.variance - 24.0 * moment) - 2.0;
    vec3 gradient = WANTS_GRADIENT ? inverse * (8.0 * pulled + radial * apart) : vec3(0);
    return pole.group.mass * inverse *
           vec4(gradient, 1.0 + inverse * (4.0 * moment - pole.variance));
}

// Each of these two adds a node's terms, or returns true if that takes its children.
bool add_group(inout PointSum state, int count, int node) {
    Multipole pole = load_multipole(count, node);
    vec3 apart = state.point - pole.centre;
    float distance2 = dot(apart, apart) + squared(pole.group.offset), distance = sqrt(distance2);
    // A share of the group's own term, or of the whole sum where that is more.
    float allowed = max(3e-4, 6e-5 * state.magnitude * distance2 / abs(pole.group.mass));
    float nearest = max(MIN_GROUP_DISTANCE * pole.radius, 2e3 * state.rounding);
    bool is_group = int(pole.bounds.w) < 0;
    bool is_far = all(bvec4(is_group, pole.group.mass != 0.0, distance > nearest,
                            error_share(pole, distance) < allowed));
    state.sum += mix(ball_term(state.point, pole.bounds, pole.look),
                     group_term(pole, apart, distance2), bvec4(is_far));
    state.magnitude = max(state.magnitude, abs(state.sum.w));
    return is_group && !is_far;
}

bool add_box(inout PointSum state, int node) {
    uvec4 bounds = texelFetch(node_bounds, node), look = texelFetch(node_looks, node);
    bounds = if_summed(bounds, groups_in(bounds, look, uvec4(0)));
    state.sum += ball_term(state.point, bounds, look);
    vec3 apart = abs(state.point - uintBitsToFloat(bounds.xyz));
    return int(bounds.w) < 0 && all(lessThan(apart, half_size_of(bounds) + state.rounding));
}

// Takes one step of the walk. Returns false after the last.
bool add_next_node(inout PointSum state, int count, inout Walk walk) {
    int node = node_at(count, walk);
    return advance(walk, INVERSE_SQUARE ? add_group(state, count, node) : add_box(state, node));
}
