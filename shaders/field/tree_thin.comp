// Where balls lie far closer together than they reach, replaces each run of the tree's leaves by
// eight balls with the same mass, centroid and covariance. Those are the centroids of its eighths,
// spread out: for an even cube, the points of Gauss's quadrature.
#version 450
#include "dispatch.glsl"
#include "color.glsl"
#include "field/balls.glsl"
#include "field/tree_node.glsl"

WRITES(uvec4, node_bounds);
WRITES(uvec4, node_looks);
WRITES(uvec2, pairs); // to sort the empty leaves to the end by
PUSH(ThinPush, push_block);
ThinPush push;

// In thresholds: what the merging of all the runs at a point may add to the error of F.
const float ALLOWED_ERROR = 7e-4;
const float MOST_UNSEEN_ERROR = 0.05; // more would show in the normals and the shadows

// Sums weighted by the amplitudes. Places are in supports, from the run's first ball.
struct Moments {
    float mass;
    vec3 first;
    mat3 second;
};

const Moments NO_MOMENTS = Moments(0.0, vec3(0), mat3(0));

void add_mass(inout Moments sums, float mass, vec3 place) {
    sums = Moments(sums.mass + mass, sums.first + mass * place,
                   sums.second + outerProduct(place, mass * place));
}

mat3 covariance_of(Moments sums) {
    vec3 mean = sums.first / sums.mass;
    return sums.second / sums.mass - outerProduct(mean, mean);
}

float trace_of(mat3 m) {
    return m[0][0] + m[1][1] + m[2][2];
}

// Cholesky's lower factor.
mat3 root_of(mat3 m) {
    vec3 first = m[0] * inversesqrt(m[0][0]);
    vec2 second = m[1].yz - first.y * first.yz;
    second *= inversesqrt(second.x);
    return mat3(first, 0, second, 0, 0, sqrt(m[2][2] - squared(first.z) - squared(second.y)));
}

// By an estimate. The error comes from the runs that the support's edge cuts, where the kernel is
// least smooth: part of it adds up over them, and part is random. `spread` is along one axis.
bool is_accurate(float mass, float spread, float support) {
    float at_edge = abs(mass) * kernel_value(kernel, squared(1.0 - spread)) + 1e-20;
    // How far the edge reaches into a deep crowd of such runs before F is 1.
    float depth = spread * pow(130.0 * spread / at_edge, 0.2);
    float area = min(6.28 * depth, push.cross_section / squared(support));
    float runs = max(area / (12.0 * squared(spread)), 1.0);
    float error = at_edge * (runs / 17.0 + 2.0 * sqrt(runs));
    // There F grows as the fifth power of the depth, or in a sheet as the fourth.
    float unseen_error = 4.0 * push.unseen_shift / (depth * support);
    return error < clamp(unseen_error, ALLOWED_ERROR, MOST_UNSEEN_ERROR);
}

struct Merger {
    bool is_allowed;
    vec3 mean;
    mat3 stretch; // takes the eighths' centroids, from the mean, to the new balls
};

bool ends_eighth(int leaf) {
    return (leaf + 1 & push.members - 1) == 0;
}

Merger plan_merger(int first, int end, Element leader) {
    uvec4 bounds = imageLoad(node_bounds, first), look = imageLoad(node_looks, first);
    bool are_alike = is_ball(bounds) && end - first == THIN_BALLS * push.members;
    Moments balls = NO_MOMENTS, eighth = NO_MOMENTS, eighths = NO_MOMENTS;
    for (int leaf = first; leaf < end; leaf++) {
        uvec4 own_bounds = imageLoad(node_bounds, leaf), own_look = imageLoad(node_looks, leaf);
        are_alike = all(bvec4(are_alike, own_bounds.w == bounds.w, own_look.zw == look.zw,
                              int(own_look.x ^ look.x) >= 0));
        Element ball = element_of(own_bounds, own_look);
        add_mass(balls, ball.amplitude, from_centre(leader, ball.centre));
        add_mass(eighth, ball.amplitude, from_centre(leader, ball.centre));
        if (ends_eighth(leaf)) {
            add_mass(eighths, eighth.mass, eighth.first / eighth.mass);
            eighth = NO_MOMENTS;
        }
        if (leaf + 1 == end) break;
    }
    mat3 wanted = covariance_of(balls);
    float spread = sqrt(max(trace_of(wanted) / 3.0, 1e-14));
    mat3 slack = mat3(1e-4 * squared(spread)); // for a sheet or a line
    mat3 stretch = root_of(wanted + slack) * inverse(root_of(covariance_of(eighths) + slack));
    mat3 change = stretch - mat3(1);
    // Eighths that lie in one plane cannot be spread across it.
    bool is_gentle = trace_of(transpose(change) * change) < 16.0;
    bool is_small = spread * max(1.0, 0.27 * kernel.steepness) < MAX_THIN_SPREAD;
    bool is_near = is_accurate(balls.mass, spread, uintBitsToFloat(bounds.w));
    return Merger(all(bvec4(are_alike, is_gentle, is_small, is_near)), balls.first / balls.mass,
                  stretch);
}

void store_leaf(int leaf, uvec4 bounds, uvec4 look) {
    imageStore(node_bounds, thinned_leaf(push.count, leaf), bounds);
    imageStore(node_looks, thinned_leaf(push.count, leaf), look);
    imageStore(pairs, leaf, uvec4(is_empty(bounds), leaf, 0, 0));
}

void main() {
    load_scene();
    push = push_block;
    int first = invocation_index() * THIN_BALLS * push.members;
    int end = min(first + THIN_BALLS * push.members, push.count);
    if (first >= end) return;
    Element leader = element_of(imageLoad(node_bounds, first), imageLoad(node_looks, first));
    Merger merger = plan_merger(first, end, leader);

    vec4 place = vec4(0);
    vec3 color = vec3(0);
    for (int leaf = first; leaf < end; leaf++) {
        uvec4 bounds = imageLoad(node_bounds, leaf), look = imageLoad(node_looks, leaf);
        Element ball = element_of(bounds, look);
        place += ball.amplitude * vec4(from_centre(leader, ball.centre), 1);
        color += ball.amplitude * unpack_linear(ball.color);
        if (merger.is_allowed) {
            vec3 apart = merger.mean + merger.stretch * (place.xyz / place.w - merger.mean);
            bounds.xyz = floatBitsToUint(leader.centre + apart * uintBitsToFloat(bounds.w));
            uint mean = pack_pixel(vec4(srgb_from_linear(color / place.w), 1), false);
            look.xy = uvec2(floatBitsToUint(place.w), mix(look.y, mean, push.has_many_colors != 0));
            if (!ends_eighth(leaf)) bounds = look = uvec4(0);
        }
        store_leaf(leaf, bounds, look);
        if (ends_eighth(leaf)) {
            place = vec4(0);
            color = vec3(0);
        }
        if (leaf + 1 == end) break;
    }
}
