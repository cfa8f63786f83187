// An exclusive prefix sum of a matrix, column by column, in place. The first phase sums each
// invocation's span and each group; once the groups' totals are scanned in turn, the second phase
// writes the prefixes.
#version 450
#include "dispatch.glsl"

CONSTANT(bool, WRITES_PREFIXES) = false;

WRITES(uvec4, values);
WRITES(uint, sums);
PUSH(ScanPush, push_block);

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
    // Each four columns are summed down the rows, and their prefixes written on the way back up.
    int last_row = push.rows - 1, step = 0;
    uvec4 running = uvec4(0);
    while (texel < end) {
        int place = push.first + (last_row - abs(last_row - step)) * push.texels + texel;
        uvec4 four = imageLoad(values, place);
        running += step <= last_row ? four : uvec4(0);
        uvec4 before = sum + uvec4(0, running.x, running.x + running.y, running.x + running.y + running.z);
        running += step == last_row ? before : uvec4(0);
        sum = step == last_row ? running.w : sum;
        running -= step >= last_row ? four : uvec4(0);
        if (WRITES_PREFIXES && step >= last_row) imageStore(values, place, running);
        bool moves_on = step == (WRITES_PREFIXES ? 2 : 1) * last_row;
        running = moves_on ? uvec4(0) : running;
        step = moves_on ? 0 : step + 1;
        texel += int(moves_on);
        if (texel == end) break;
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
