// Lists where the surface may be. A ball touches at most 2 x 2 x 2 nodes of its level. The first of
// a run of balls that share those names them all, and a lone ball only those that it touches.
#version 450
#include "dispatch.glsl"

#include "keys.glsl"
#include "field/grid_walk.glsl"

WRITES(uvec2, seeds);
WRITES(uint, counts); // the seeds, and then each level's balls, if they vary

void visit(Element ball) {}

// The level is -1 for another group's ball, unless it is small enough to lie deep in a larger one.
ivec4 node_of(int index) {
    index = clamp(index, 0, scene.count - 1);
    vec3 centre = texelFetch(places, index).xyz;
    int level = VARIED ? tag_level(texelFetch(extras, index).w) : grid.max_level;
    bool is_other = MIXED && group_in(texelFetch(extras, index).z) != push_block.group;
    return ivec4(floor(centre / node_side(level) - 0.5),
                 is_other && level == grid.max_level ? -1 : level);
}

// A ball between the grid's points changes no sign. A crop box moves points, and widens the margin.
bool misses_all_points(vec3 centre, float support) {
    return grid.margin < 2.0 && distance(centre, round(centre)) > support;
}

uvec2 seed_of(vec3 centre, float support, ivec4 node, bool is_lone) {
    vec3 past_middle = centre - vec3(node.xyz + 1) * node_side(node.w);
    bvec3 spans = lessThan(abs(past_middle), vec3(is_lone ? support + grid.margin : 1e30));
    ivec3 first = node.xyz + ivec3(not(spans)) * ivec3(greaterThan(past_middle, vec3(0)));
    uint span_bits = uint(spans.x) | uint(spans.y) << 1 | uint(spans.z) << 2;
    return node_key(first, node.w) | uvec2(0, span_bits << (KEY_SPANS_SHIFT - 32));
}

void main() {
    load_grid();
    int filed = filed_count();
    int index = min(invocation_index(), scene.count - 1);
    ivec4 node = node_of(index);
    bool is_new = index == 0 || node != node_of(index - 1);
    bool is_lone = index + 1 >= filed || node != node_of(index + 1);
    vec3 centre = texelFetch(places, index).xyz;
    float support = 1.001 * (VARIED ? 1.0 / uintBitsToFloat(texelFetch(extras, index).x)
                                    : grid.max_support);
    uvec2 seed = seed_of(centre, support, node, is_lone);
    if (is_lone && misses_all_points(centre, support)) seed = uvec2(EMPTY_SEED);
    if (is_new && node.w >= 0 && invocation_index() < filed)
        imageStore(seeds, int(imageAtomicAdd(counts, 0, 1u)), uvec4(seed, 0, 0));
    if (VARIED && invocation_index() < filed && index % CENSUS_STEP == 0)
        imageAtomicAdd(counts, 1 + (node.w < 0 ? grid.max_level : node.w), uint(CENSUS_STEP));
}
