// Finds where each key starts among sorted pairs, by a binary search.
#version 450
#include "dispatch.glsl"

READS(uvec2, sorted);
WRITES(uint, starts);
PUSH(StartsPush, push_block);

void main() {
    StartsPush push = push_block;
    int key = min(invocation_index(), push.key_count);
    int first = 0, stride = 1 << max(findMSB(push.count), 0);
    do {
        int probe = min(first + stride, push.count);
        first = texelFetch(sorted, max(probe - 1, 0)).x < key ? probe : first;
        stride >>= 1;
    } while (stride > 0);
    if (invocation_index() <= push.key_count) imageStore(starts, key, uvec4(first));
}
