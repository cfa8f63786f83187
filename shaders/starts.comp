// Finds where each key starts among sorted pairs, by binary search.
#version 450
#include "dispatch.glsl"

layout(binding = 0) uniform utextureBuffer sorted;
layout(binding = 1, r32ui) uniform writeonly uimageBuffer starts;
layout(push_constant) uniform Push { StartsPush push_block; };

void main() {
    StartsPush push = push_block;
    uint key = uint(invocation_index());
    int first = 0;
    int stride = 1 << max(findMSB(push.count), 0);
    do {
        int probe = min(first + stride, push.count);
        first = texelFetch(sorted, max(probe - 1, 0)).x < key ? probe : first;
        stride >>= 1;
    } while (stride > 0);
    if (key <= push.key_count) imageStore(starts, int(key), uvec4(first));
}
