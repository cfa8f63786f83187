// Sorts a few pairs in one dispatch: each goes after all of those with a lower key, and after the
// earlier ones with the same. The work is quadratic, but a radix sort has four pipelines to build.
#version 450
#include "dispatch.glsl"

READS(uvec4, unsorted); // two pairs a texel
WRITES(uvec2, sorted);
PUSH(SortPush, push_block);

// 1 for each of two pairs that a third goes before.
uvec2 precedes(uint key, int index, uvec2 keys, ivec2 indices) {
    return uvec2(lessThan(uvec2(key), keys)) |
           uvec2(equal(uvec2(key), keys)) & uvec2(lessThan(ivec2(index), indices));
}

void main() {
    int count = disguised(push_block.count);
    ivec2 indices = 2 * invocation_index() + ivec2(0, 1);
    uvec4 own = texelFetch(unsorted, min(invocation_index(), count - 1 >> 1));
    uvec2 ranks = uvec2(0);
    for (int index = indices.x < count ? 0 : count; index < count; index += 2) {
        uvec4 other = texelFetch(unsorted, index >> 1);
        ranks += precedes(other.x, index, own.xz, indices) +
                 precedes(other.z, index + 1, own.xz, indices) * uint(index + 1 < count);
    }
    if (indices.x < count) imageStore(sorted, int(ranks.x), own.xyxy);
    if (indices.y < count) imageStore(sorted, int(ranks.y), own.zwzw);
}
