// One jump of the flood: each pixel takes the nearest point of the edge that it or one of eight
// others knows. See outline.glsl.
#version 450
#include "dispatch.glsl"
#include "picture/outline.glsl"
#include "picture/plan.h"

READS(uint, known);
WRITES(uint, offsets);
PUSH(OutlinePush, push_block);

void main() {
    OutlinePush push = push_block;
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    int plane = push.plane * push.size.x * push.size.y;
    float limit2 = float(push.reach * push.reach), least2 = limit2;
    vec2 nearest = vec2(0);
    [[unroll]] for (int i = 0; i < 9; i++) {
        ivec2 other = clamp(pixel + push.jump * ivec2(i % 3 - 1, i / 3 - 1), ivec2(0), push.size - 1);
        uint packed = texelFetch(known, plane + pixel_index(other, push.size)).x;
        vec2 offset = vec2(other - pixel) + unpack_offset(packed);
        float distance2 = dot(offset, offset);
        nearest = mix(nearest, offset, bvec2(distance2 < least2));
        least2 = min(least2, distance2);
    }
    uint found = settled(least2 < limit2 ? pack_offset(nearest) : NO_EDGE);
    if (pixel.x < push.size.x) imageStore(offsets, plane + pixel_index(pixel, push.size), uvec4(found));
}
