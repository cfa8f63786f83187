// One digit of a stable radix sort (Zagha and Blelloch, 1991). Each invocation takes a run of the
// pairs and has counters of its own, so the order never varies. It runs once to count, and again,
// after the counters are scanned, to move the pairs.
#version 450
#define GROUP_SIZE_CONSTANT 1
#include "dispatch.glsl"

layout(constant_id = 0) const bool MOVES = false;
// A GPU takes several pairs at a time, with uncontended atomics, so as not to wait for each.
layout(constant_id = 2) const int STEP = 1;

READS(0, uvec2, unsorted);
WRITES(1, uint, counters);
WRITES(2, uvec2, sorted);
layout(push_constant) uniform Push { SortPush push_block; };

uint take_place(int counter, uint count) {
    if (STEP > 1) return imageAtomicAdd(counters, counter, count);
    uint place = imageLoad(counters, counter).x;
    imageStore(counters, counter, uvec4(place + 1));
    return place;
}

void main() {
    SortPush push = push_block;
    int run = invocation_index();
    int index = run * push.run_length;
    int end = min(index + push.run_length, push.count);
    if (index < end) do {
        uvec2 pairs[STEP];
        uint taken[STEP];
        [[unroll]] for (int i = 0; i < STEP; i++)
            pairs[i] = texelFetch(unsorted, min(index + i, end - 1)).xy;
        [[unroll]] for (int i = 0; i < STEP; i++) {
            int digit = int(pairs[i].x >> push.shift) & push.digit_mask;
            taken[i] = take_place(run * push.run_stride + digit * push.digit_stride, uint(index + i < end));
        }
        [[unroll]] for (int i = 0; i < STEP; i++)
            if (MOVES && (i == 0 || index + i < end)) imageStore(sorted, int(taken[i]), pairs[i].xyxy);
        index += STEP;
    } while (index < end);
}
