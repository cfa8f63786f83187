// Lists where the surface may be. A ball touches at most 2 x 2 x 2 nodes of its level, and names
// the lowest of them, unless the ball before it has.
#version 450
#include "dispatch.glsl"

#include "keys.glsl"
#include "walk.glsl"

WRITES(8, uvec2, seeds);
WRITES(9, uint, seed_count);

void visit(Ball ball) {}

uvec2 seed_of(int index) {
    vec3 centre = texelFetch(places, index).xyz;
    int level = VARIED ? int(texelFetch(extras, index).w) : grid.max_level;
    // An inverse-square ball counts from any distance, so it may be far from a crop box.
    if (ENDLESS) centre = clamp(centre, grid.low.xyz, grid.high.xyz);
    return node_key(ivec3(floor(centre / node_side(level) - 0.5)), level);
}

void main() {
    load_grid();
    int filed = filed_count();
    int index = min(invocation_index(), scene.count - 1);
    uvec2 seed = seed_of(index);
    bool is_new = index == 0 || seed != seed_of(max(index - 1, 0));
    if (is_new && invocation_index() < filed)
        imageStore(seeds, int(imageAtomicAdd(seed_count, 0, 1u)), uvec4(seed, 0, 0));
}
