// Finds where each key starts among sorted pairs, by binary searches. An invocation takes a few keys,
// and only those at its ends need long ones.
#version 450
#include "dispatch.glsl"

READS(uvec2, sorted);
WRITES(uint, starts);
PUSH(StartsPush, push_block);

int start_of(int key, int low, int high) {
    while (low < high) {
        int middle = (low + high) >> 1;
        bool is_before = texelFetch(sorted, middle).x < key;
        low = is_before ? middle + 1 : low;
        high = is_before ? high : middle;
        if (low >= high) break;
    }
    return low;
}

void main() {
    StartsPush push = push_block;
    int first = invocation_index() * STARTS_EACH;
    int start = start_of(first, 0, push.count);
    int end = start_of(first + STARTS_EACH, start, push.count);
    for (int key = first; key < first + STARTS_EACH; key++) {
        start = start_of(key, start, end);
        if (key <= push.key_count) imageStore(starts, key, uvec4(start));
    }
}
