// Puts the particles in their slots, and marks the first of each cluster: a run of slots whose
// particles share a cell and a group.
#version 450
#include "dispatch.glsl"

#include "cells.glsl"

READS(uvec2, pairs);
READS(uint, cell_starts);
READS(vec4, places);
READS(uvec4, looks);
WRITES(vec4, particles); // centre, mass
WRITES(uint, tags);
WRITES(uint, marks);

const int MAX_MEMBERS = 64;

void main() {
    push = push_block;
    int slot = invocation_index();
    if (slot > push.count) return;
    ivec2 pair = ivec2(texelFetch(pairs, min(slot, push.count - 1)).xy);
    int before = int(texelFetch(pairs, max(slot - 1, 0)).y);
    vec4 place = texelFetch(places, pair.y);
    uvec4 look = texelFetch(looks, pair.y);
    vec3 centre = in_spacings(place.xyz);
    uint group = min(look.w, push.last_group);
    bool follows = cell_of(in_spacings(texelFetch(places, before).xyz)) == cell_of(centre) &&
                   min(texelFetch(looks, before).w, push.last_group) == group &&
                   ((slot - int(texelFetch(cell_starts, pair.x).x)) & (MAX_MEMBERS - 1)) != 0;
    bool is_particle = slot < push.count && pair.x <= push.key_mask;
    imageStore(marks, slot, uvec4(is_particle && !follows));
    if (!is_particle) return;
    float side = 2.0 * place.w / push.spacing;
    float mass = uintBitsToFloat(look.x) * side * side * (FLAT ? 1.0 : side);
    imageStore(particles, slot, vec4(centre, max(mass, 1e-20)));
    imageStore(tags, slot, uvec4(tag_of(pair.y, int(group))));
}
