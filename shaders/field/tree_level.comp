// Makes one level of the tree from the level below.
#version 450
#include "dispatch.glsl"
#include "color.glsl"
#include "field/balls.glsl"
#include "field/shapes.glsl"
#include "field/tree_node.glsl"

WRITES(uvec4, node_bounds);
WRITES(uvec4, node_looks);
WRITES(uvec4, node_spreads);
PUSH(TreePush, push_block);

struct Node {
    uvec4 bounds, look, spread;
};

Node load_node(int count, int index) {
    return Node(imageLoad(node_bounds, index), imageLoad(node_looks, index),
                INVERSE_SQUARE ? imageLoad(node_spreads, spread_index(count, index)) : uvec4(0));
}

Shape shape_in(Node node) {
    return load_shape(element_of(node.bounds, node.look).number);
}

uint groups_in(Node node) {
    return groups_in(node.bounds, node.look, node.spread);
}

// A crowd at one point then costs no more than one ball.
bool coincide(Node a, Node b, bool keeps_indices) {
    bool are_alike = a.look.w == b.look.w;
    if (SHAPED && !keeps_indices)
        are_alike = groups_in(a) == groups_in(b) && shape_in(a) == shape_in(b);
    return is_ball(a.bounds) && a.bounds == b.bounds && a.look.z == b.look.z && are_alike &&
           int(a.look.x ^ b.look.x) >= 0;
}

Node merged(Node a, Node b) {
    float first = uintBitsToFloat(a.look.x), second = uintBitsToFloat(b.look.x);
    vec3 color = mix(unpack_linear(a.look.y), unpack_linear(b.look.y), second / (first + second));
    a.look.x = floatBitsToUint(first + second);
    a.look.y =
        a.look.y == b.look.y ? a.look.y : pack_pixel(vec4(srgb_from_linear(color), 1), false);
    return a;
}

// A box keeps its exact half sizes in its look, so that rounding does not add up.
vec3 exact_half_size(Node node) {
    vec3 of_leaf = uintBitsToFloat(node.bounds.www);
    if (SHAPED)
        of_leaf = 1.00001 * support_half_size(element_of(node.bounds, node.look), shape_in(node));
    return is_ball(node.bounds) ? of_leaf : uintBitsToFloat(node.look.xyz);
}

Node boxed(Node a, Node b) {
    vec3 first = uintBitsToFloat(a.bounds.xyz), second = uintBitsToFloat(b.bounds.xyz);
    vec3 first_half = exact_half_size(a), second_half = exact_half_size(b);
    vec3 low = min(first - first_half, second - second_half);
    vec3 high = max(first + first_half, second + second_half);
    vec3 centre = 0.5 * (low + high);
    vec3 half_size = 0.5 * (high - low) + 4e-7 * abs(centre);
    return Node(uvec4(floatBitsToUint(centre), pack_box(half_size)),
                uvec4(floatBitsToUint(half_size), groups_in(a) | groups_in(b)), uvec4(0));
}

// How far the balls of a node lie from its centroid, judged by its nodes a few levels down: by its
// children alone, the excess would add up. Offsets that differ count as distance.
float radius_about(vec3 centre, float offset2, TreePush push, int place) {
    int depth = min(push.level, 3), level = push.level - depth;
    int last = level_size(push.count, level) - 1;
    float radius = 1e-15;
    for (int i = 0; i < 8; i++) {
        int below = min((place << depth) + (i & (1 << depth) - 1), last);
        int index = level_start(push.count, level) + below;
        uvec4 bits = imageLoad(node_bounds, index);
        vec3 apart = uintBitsToFloat(bits.xyz) - centre;
        float offset = uintBitsToFloat(imageLoad(node_looks, index).z);
        float reach = sqrt(dot(apart, apart) + abs(squared(offset) - offset2)) +
                      max(-uintBitsToFloat(bits.w), 0.0);
        radius = max(radius, mix(reach, 0.0, is_empty(bits)));
    }
    return radius;
}

Node grouped(Node a, Node b, TreePush push, int place) {
    vec4 first = uintBitsToFloat(a.bounds), second = uintBitsToFloat(b.bounds);
    Group one = group_of(first, a.look), other = group_of(second, b.look);
    bool are_alike = sign(one.mass) * sign(other.mass) > 0.0 && groups_in(a) == groups_in(b);
    float mass = are_alike ? one.mass + other.mass : 0.0;
    float share = are_alike ? other.mass / mass : 0.5;
    vec3 apart = second.xyz - first.xyz;
    vec3 centre = first.xyz + share * apart;
    float offset2 = mix(squared(one.offset), squared(other.offset), share);
    float radius = radius_about(centre, offset2, push, place);
    mat3 spread = spread_of(first, a.spread) * (1.0 - share) + spread_of(second, b.spread) * share +
                  outerProduct(apart, apart) * (share * (1.0 - share));
    // Seen from the bulk, the moments of a group of far strays would overflow. It gets none.
    bool in_range = radius * (length(centre) + radius) < 1e17;
    vec4 look = vec4(in_range ? mass : 0.0, max(one.support, other.support), sqrt(offset2),
                     one.positive_mass + other.positive_mass);
    uvec3 packed = pack_spread(spread * (in_range ? 1.0 / squared(radius) : 0.0));
    return Node(floatBitsToUint(vec4(centre, -radius)), floatBitsToUint(look),
                uvec4(packed, groups_in(a) | groups_in(b)));
}

void main() {
    load_scene();
    TreePush push = push_block;
    int place = invocation_index();
    int size = level_size(push.count, push.level);
    int first = level_start(push.count, push.level - 1) + 2 * min(place, size - 1);
    Node a = load_node(push.count, first), b = load_node(push.count, first + 1);

    Node node = INVERSE_SQUARE ? grouped(a, b, push, min(place, size - 1)) : boxed(a, b);
    if (coincide(a, b, push.keeps_indices != 0)) node = merged(a, b);
    if (is_empty(a.bounds)) node = b;
    if (is_empty(b.bounds)) node = a;
    if (place == size) node = Node(uvec4(0), uvec4(0), uvec4(0));
    if (place > size) return;
    int index = level_start(push.count, push.level) + place;
    imageStore(node_bounds, index, node.bounds);
    imageStore(node_looks, index, node.look);
    if (INVERSE_SQUARE) imageStore(node_spreads, spread_index(push.count, index), node.spread);
}
