// Walks the tree, with no stack.
#include "field/tree_node.glsl"

READS(uvec4, node_bounds);
READS(uvec4, node_looks);
READS(uvec4, node_spreads);

RARE_CONSTANT(bool, GROUPED); // else all balls are of group 0

// A bit for each of the scene's groups that a sum is over. To it, nodes without those are empty.
uint summed_groups;

uvec4 if_summed(uvec4 texel, uint groups) {
    return GROUPED ? mix(uvec4(0), texel, bvec4((groups & summed_groups) != 0)) : texel;
}

// Loop turns so far. Work that needs many carries on in a later dispatch, for a GPU's watchdog.
int work;

// A place in a walk over the tree. A bit of `waiting` is set for each level on the way down whose
// other child has yet to be visited.
struct Walk {
    int level, place, waiting;
};

int node_at(int count, Walk walk) {
    return level_start(count, walk.level) + walk.place;
}

// Enters the first child, or goes on to the next node that waits. Returns false if there is none.
bool advance(inout Walk walk, bool enters) {
    int lowest = walk.waiting & -walk.waiting;
    int next_level = max((floatBitsToInt(float(lowest)) >> 23) - 127, walk.level);
    int sibling = walk.place >> next_level - walk.level ^ 1;
    walk.place = mix(sibling, 2 * walk.place, enters);
    walk.level = mix(next_level, walk.level - 1, enters);
    walk.waiting ^= mix(lowest, 1 << max(walk.level, 0), enters);
    work++;
    return enters || lowest != 0;
}

// A node of an inverse-square tree as seen from afar (Barnes and Hut, 1986), to second moments.
struct Multipole {
    uvec4 bounds, look;
    vec3 centre;
    float radius, variance; // of the balls' centres
    Group group;
    mat3 spread;
    uint groups; // a bit for each of the scene's that it has balls of
};

Multipole load_multipole(int count, int node) {
    uvec4 bits = texelFetch(node_bounds, node), look = texelFetch(node_looks, node);
    uvec4 packed = texelFetch(node_spreads, spread_index(count, node));
    uint groups = groups_in(bits, look, packed);
    bits = if_summed(bits, groups);
    look = if_summed(look, groups);
    vec4 bounds = uintBitsToFloat(bits);
    mat3 spread = spread_of(bounds, packed);
    return Multipole(bits, look, bounds.xyz, max(-bounds.w, 0.0),
                  spread[0][0] + spread[1][1] + spread[2][2], group_of(bounds, look), spread,
                  groups);
}

// The share of a group's term that is wrong at this distance, times the distance cubed.
float grouping_error(Multipole pole) {
    return pole.radius * (pole.group.offset == 0.0 ? pole.variance : squared(pole.radius));
}

// In a group's radii. Any nearer, its series converges too slowly for that estimate.
const float MIN_GROUP_DISTANCE = 1.3;

float error_share(Multipole pole, float distance) {
    return 4.0 * grouping_error(pole) / cubed(distance - 0.5 * pole.radius);
}

// A group's term at four points, from their inverse squared distances and from r * spread * r.
vec4 group_terms(Multipole pole, vec4 inverse, vec4 moment) {
    return pole.group.mass * inverse *
           (1.0 + inverse * (4.0 * moment * inverse - pole.variance));
}
