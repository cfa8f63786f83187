// Sums what a brick gets from the inverse-square balls that are not near it. Distant ones are taken
// in groups (Barnes and Hut, 1986).
#version 450
#include "dispatch.glsl"

#include "groups.glsl"

#include "far.glsl"

READS(uvec2, brick_keys);
WRITES(vec4, far_values);

const int BUDGET = 8192;
const int STEPS_A_TURN = 2;

vec3 middle;
vec4 sums[FAR_TEXELS]; // in thresholds

// How much of a node to add as it stands, or -1 if that takes its children.
float share_to_add(Multipole pole) {
    vec3 apart = middle - centre_of(pole);
    float distance2 = dot(apart, apart), support = pole.group.support * mesh.tree_unit;
    float distance = sqrt(distance2), radius = pole.radius * mesh.tree_unit;
    if (int(pole.bounds.w) >= 0) return far_share(distance2, 1.0 / squared(support));
    if (distance + radius < near_cells(grid.margin)) return 0.0;
    float nearest = (distance - 1.6 * far_half_side(grid.margin)) / mesh.tree_unit;
    // A share of the group's own term, or of the threshold where that is more.
    float allowed = max(3e-4, 6e-5 * squared(nearest) / abs(pole.group.mass));
    bool is_far = distance - radius > near_reach(support * scene.color_reach, grid.margin) &&
                  nearest > MIN_GROUP_DISTANCE * pole.radius;
    bool stands_in = pole.group.mass != 0.0 && error_share(pole, nearest) < allowed;
    return is_far && stands_in ? 1.0 : -1.0;
}

void add_multipole(Multipole pole, float share) {
    vec3 apart = (middle - centre_of(pole)) / mesh.tree_unit;
    vec4 steps = STATIONS * (far_half_side(grid.margin) / mesh.tree_unit);
    vec4 xs = apart.x + steps, ys = apart.y + steps, zs = apart.z + steps;
    float base = share > 0.0 ? squared(pole.group.offset) : 1.0;
    mat3 spread = pole.spread;
    pole.group.mass *= max(share, 0.0);
    [[unroll]] for (int line = 0; line < FAR_TEXELS; line++) {
        vec3 across = vec3(0, ys[line & 3], zs[line >> 2]), pulled = spread * across;
        vec4 moment = xs * (xs * spread[0][0] + 2.0 * pulled.x) + dot(across, pulled);
        sums[line] += group_terms(pole, 1.0 / (xs * xs + (dot(across, across) + base)), moment);
    }
}

void main() {
    int brick = begin_item();
    summed_groups = 1u << push.summed;
    middle = brick_middle(key_node(texelFetch(brick_keys, brick).xy) * BRICK_SIDE);
    [[unroll]] for (int i = 0; i < FAR_TEXELS; i++) sums[i] = saved(i, vec4(0));
    ivec3 state = ivec3(saved(FAR_TEXELS, vec4(mesh.tree_top, 0, 0, 0)));
    Walk walk = Walk(state.x, state.y, state.z); // its level is -1 at the end
    work = 0;
    while (walk.level >= 0 && work < BUDGET) {
        Multipole pole;
        float share = 0.0;
        // Lanes that pass over a node try the next, so as not to idle through the sums.
        for (int last = work + STEPS_A_TURN; share <= 0.0 && walk.level >= 0 && work < last;) {
            pole = multipole_at(walk);
            share = is_empty(pole.bounds) ? 0.0 : share_to_add(pole);
            if (!advance(walk, share < 0.0)) walk.level = -1;
            if (share > 0.0 || walk.level < 0 || work >= last) break;
        }
        add_multipole(pole, share);
    }
    report(walk.level < 0);
    save(FAR_TEXELS, vec4(walk.level, walk.place, walk.waiting, 0));
    [[unroll]] for (int i = 0; i < FAR_TEXELS; i++) {
        save(i, sums[i]);
        if (!is_idle())
            imageStore(far_values, far_texel(push.field, brick, i), sums[i] * scene.threshold);
    }
}
