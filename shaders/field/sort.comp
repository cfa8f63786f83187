// One digit of a stable radix sort (Zagha and Blelloch, 1991). Each invocation takes a run of the
// pairs and has counters of its own, so the order never varies. It runs once to count, and again,
// after the counters are scanned, to move the pairs.
#version 450
#define HOST_SETS_GROUP_SIZE
#include "dispatch.glsl"

CONSTANT(bool, MOVES) = false;
// A GPU takes several pairs at a time, with uncontended atomics, so as not to wait for each.
CONSTANT(int, STEP) = 1;

READS(uvec2, unsorted);
WRITES(uint, counters);
WRITES(uvec2, sorted);
PUSH(SortPush, push_block);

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
