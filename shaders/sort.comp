// One digit of a stable radix sort (Zagha and Blelloch, 1991). Each invocation takes a run of the
// pairs and has counters of its own, so nothing is atomic and the order never varies. It runs once
// to count, and again, after the counters are scanned, to move the pairs.
#version 450
#define GROUP_SIZE_CONSTANT 1
#include "dispatch.glsl"

layout(constant_id = 0) const bool MOVES_PAIRS = false;

// A processor waits for its stores' cache misses one by one, but overlaps those of its loads.
layout(constant_id = 2) const bool WARMS_CACHE = false;

READS(0, uvec2, unsorted);
WRITES(1, uint, counters);
WRITES(2, uvec2, sorted);
layout(push_constant) uniform Push { SortPush push_block; };

void main() {
    SortPush push = push_block;
    int run = invocation_index();
    int own = (run >> 2) * push.quad_stride + (run & 3);
    int index = run * push.run_length;
    int end = min(index + push.run_length, push.count);
    if (index < end) do {
        uvec2 pair = texelFetch(unsorted, index).xy;
        int counter = own + (int(pair.x >> push.shift) & push.digit_mask) * push.digit_stride;
        uint place = imageLoad(counters, counter).x;
        imageStore(counters, counter, uvec4(place + 1));
        if (WARMS_CACHE) pair.y |= imageLoad(sorted, int(place)).y & push.zero;
        if (MOVES_PAIRS) imageStore(sorted, int(place), pair.xyxy);
    } while (++index < end);
}
