// Gives each particle the key of its cell. Any other element is left out, and stays as it is.
#version 450
#include "dispatch.glsl"

#include "cells.glsl"

CONSTANT(bool, SHAPED) = false; // else derive.comp has written no rows

READS(vec4, places);
READS(uvec4, given_looks);
WRITES(uvec2, pairs);
WRITES(uvec4, looks);
WRITES(vec4, shape_rows);

bool is_ball(int index) {
    bool is_round = true;
    [[unroll]] for (int axis = 0; axis < 3; axis++) {
        vec4 row = vec4(mat3(1)[axis], 0);
        if (SHAPED) row = imageLoad(shape_rows, 3 * index + axis);
        if (!SHAPED) imageStore(shape_rows, 3 * index + axis, row);
        is_round = is_round && row.w == 0.0 && length(row.xyz) < 1.001;
    }
    return is_round;
}

void main() {
    push = push_block;
    int index = invocation_index();
    if (index >= push.count) return;
    vec4 place = texelFetch(places, index);
    uvec4 look = texelFetch(given_looks, index * push.look_stride + push.look_offset);
    // By the bits, which also leaves out what is not finite.
    bool has_mass = look.x > 0u && look.x < floatBitsToUint(1e12) && look.z << 1 == 0u;
    bool is_particle = is_ball(index) && has_mass && place.w > 0.0 && place.w <= push.spacing;
    int key = key_of(cell_of(in_spacings(place.xyz)), int(min(look.w, push.last_group)));
    imageStore(pairs, index, uvec4(is_particle ? key : push.key_mask + 1, index, 0, 0));
    look.x = floatBitsToUint(uintBitsToFloat(look.x) * (is_particle ? 1.0 : push.solid_weight));
    imageStore(looks, index, look);
}
