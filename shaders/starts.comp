// Finds where each key starts among sorted pairs. A sort of one digit has left that in its counters;
// otherwise it takes a binary search.
#version 450
#include "dispatch.glsl"

layout(constant_id = 0) const bool FROM_COUNTERS = false;

READS(0, uint, counters);
READS(1, uvec2, sorted);
WRITES(2, uint, starts);
layout(push_constant) uniform Push { StartsPush push_block; };

void main() {
    StartsPush push = push_block;
    int key = min(invocation_index(), push.key_count);
    int first = 0;
    if (FROM_COUNTERS) {
        first = int(texelFetch(counters, push.first_end + max(key - 1, 0) * push.end_stride).x);
    } else {
        int stride = 1 << max(findMSB(push.count), 0);
        do {
            int probe = min(first + stride, push.count);
            first = texelFetch(sorted, max(probe - 1, 0)).x < key ? probe : first;
            stride >>= 1;
        } while (stride > 0);
    }
    if (invocation_index() <= push.key_count) imageStore(starts, key, uvec4(key > 0 ? first : 0));
}
