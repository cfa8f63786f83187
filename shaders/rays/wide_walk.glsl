// Walks the tree two levels at a time, nearest first, with no stack. Testing four nodes side by side
// hides the wait for each (Dammertz, Hanika and Keller, 2008).

struct WideWalk {
    int level, place; // of the node to open; the level is even
    // At bits `level` and `level + 1`: what to XOR into the place to get to the next node that waits
    // on that level, to the one after, and to the last. 0 if there is none.
    ivec3 waiting;
};

// The root, or the node that would be above it.
WideWalk start_wide_walk(int top_level) {
    return WideWalk(top_level + 1 & ~1, 0, ivec3(0));
}

// The first of the four nodes that are two levels down.
Walk first_child(WideWalk walk) {
    return Walk(walk.level - 2, 4 * walk.place, 0);
}

const int NOT_ENTERED = 0x7fffffff;

// Sorts by distance, and holds the child's number.
int child_key(bool enters, float distance, int child) {
    return mix(NOT_ENTERED, floatBitsToInt(distance) & ~3 | child, enters);
}

ivec4 sorted(ivec4 keys) {
    keys = ivec4(min(keys.xz, keys.yw), max(keys.xz, keys.yw));
    keys = ivec4(min(keys.xz, keys.yw), max(keys.xz, keys.yw));
    return ivec4(keys.x, min(keys.y, keys.z), max(keys.y, keys.z), keys.w);
}

// Enters the nearest child, or goes on to the next node that waits. Returns false if there is none.
bool advance(inout WideWalk walk, ivec4 keys) {
    keys = sorted(keys);
    bool enters = keys.x != NOT_ENTERED, waits = walk.waiting.x != 0;
    ivec3 turns = mix((keys.xyz ^ keys.yzw) & 3, ivec3(0), equal(keys.yzw, ivec3(NOT_ENTERED)));
    int next_level = max(lowest_bit(walk.waiting.x) & ~1, walk.level), bits = 3 << next_level;
    int next_place = walk.place >> next_level - walk.level ^ walk.waiting.x >> next_level & 3;
    ivec3 rest = walk.waiting & ~bits | ivec3(walk.waiting.yz & bits, 0);
    walk = WideWalk(mix(next_level, walk.level - 2, enters),
                    mix(next_place, 4 * walk.place + (keys.x & 3), enters),
                    mix(rest, walk.waiting | turns << walk.level - 2, bvec3(enters)));
    work++;
    return any(bvec2(enters, waits));
}
