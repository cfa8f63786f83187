// How far an invocation's rays have got, and how they carry on in the next dispatch, or round.

#include "rounds.glsl"
PUSH(TracePush, push_block);
TracePush push;

CONSTANT(int, MAX_RAYS) = 16;

float distances[MAX_RAYS]; // up to which each is known to be clear
int unfinished;            // a bit for each
float next_length;         // of the segment that the last ray searched would sample next, or 0
bool is_solo;              // each ray makes a beam of its own
bool passed_specks;

// Whether the driver still lets loops repeat. Once it does not, every loop ends after one turn,
// or two where the compiler has peeled one off.
bool loops_repeat() {
    int turns = 0;
    do turns++;
    while (turns < push.three);
    return turns > 2;
}

// A round leaves two words for the next: a distance, and these bits. The distance holds for all of
// the unfinished rays, or for the first if they go solo.
const uint PROGRESS_RAYS = 0xffff, PROGRESS_LENGTH = 0x7ff << 17;
const uint PROGRESS_SOLO = 1 << 29, PROGRESS_SPECKS = 1 << 30;

void resume(uvec2 progress) {
    unfinished = int(progress.y & PROGRESS_RAYS);
    is_solo = (progress.y & PROGRESS_SOLO) != 0;
    passed_specks = (progress.y & PROGRESS_SPECKS) != 0;
    next_length = uintBitsToFloat((progress.y & PROGRESS_LENGTH) << 3);
    int with_distance = is_solo ? unfinished & -unfinished : unfinished;
    [[unroll]] for (int index = 0; index < MAX_RAYS; index++)
        distances[index] = mix(0.0, uintBitsToFloat(progress.x), (with_distance & 1 << index) != 0);
}

// Rays that got nowhere together in a whole round go solo, which needs the least work at a time.
uvec2 progress_since(uvec2 before) {
    int counted = is_solo ? unfinished & -unfinished : unfinished;
    float least = NO_SURFACE;
    [[unroll]] for (int index = 0; index < MAX_RAYS; index++)
        least = mix(least, min(least, distances[index]), (counted & 1 << index) != 0);
    bool is_stuck = least <= uintBitsToFloat(before.x) && unfinished == (before.y & PROGRESS_RAYS);
    uint length = is_solo ? floatBitsToUint(next_length) >> 3 & PROGRESS_LENGTH : 0;
    uint flags = (is_solo || is_stuck ? PROGRESS_SOLO : 0) | (passed_specks ? PROGRESS_SPECKS : 0);
    return uvec2(floatBitsToUint(least), unfinished | length | flags);
}
