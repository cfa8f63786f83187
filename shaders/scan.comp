// An exclusive prefix sum, in place. The first phase sums each invocation's span and each group;
// once the groups' totals are scanned in turn, the second phase writes the prefixes.
#version 450
#include "dispatch.glsl"

layout(constant_id = 0) const bool WRITES_PREFIXES = false;

WRITES(0, uvec4, values);
WRITES(1, uint, sums);
layout(push_constant) uniform Push { ScanPush push_block; };

shared uint span_sums[GROUP_SIZE];

void main() {
    ScanPush push = push_block;
    int invocation = invocation_index();
    int texel = invocation * push.span;
    int end = min(texel + push.span, push.texels);
    bool in_range = group_index() * GROUP_SIZE * push.span < push.texels;

    uint sum = 0;
    if (WRITES_PREFIXES && in_range) {
        sum = imageLoad(sums, push.partials + invocation).x;
        if (group_index() > 0) sum += imageLoad(sums, push.totals + group_index()).x;
    }
    while (texel < end) {
        int place = push.first + (texel & ((1 << push.row_bits) - 1)) * push.columns +
                    (texel >> push.row_bits);
        uvec4 four = imageLoad(values, place);
        uvec4 prefixes = sum + uvec4(0, four.x, four.x + four.y, four.x + four.y + four.z);
        if (WRITES_PREFIXES) imageStore(values, place, prefixes);
        sum = prefixes.w + four.w;
        if (++texel == end) break;
    }

    if (!WRITES_PREFIXES) {
        uint lane = gl_LocalInvocationID.x;
        span_sums[lane] = sum;
        barrier();
        uint before = 0;
        for (uint other = 0; other < lane; other++) before += span_sums[other];
        if (in_range) imageStore(sums, push.partials + invocation, uvec4(before));
        if (in_range && lane == GROUP_SIZE - 1)
            imageStore(sums, push.totals + group_index(), uvec4(before + sum));
    }
}
