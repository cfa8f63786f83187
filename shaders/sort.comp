// One digit of a stable radix sort (Zagha and Blelloch, 1991). Each invocation takes a run of the
// pairs and has counters of its own, so nothing is atomic and the order never varies. It runs once
// to count, and again, after the counters are scanned, to move the pairs or to say where they go.
#version 450
#define GROUP_SIZE_CONSTANT 1
#include "dispatch.glsl"

#define COUNTS 0
#define MOVES_PAIRS 1
#define WRITES_PLACES 2
layout(constant_id = 0) const int PHASE = COUNTS;


READS(0, uvec2, unsorted);
WRITES(1, uint, counters);
WRITES(2, uvec2, sorted);
WRITES(3, uint, places); // the same buffer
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
        if (PHASE == MOVES_PAIRS) imageStore(sorted, int(place), pair.xyxy);
        if (PHASE == WRITES_PLACES) imageStore(places, index, uvec4(place));
    } while (++index < end);
}
