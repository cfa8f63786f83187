// The order that cell_keys.comp has found.

CONSTANT(bool, RANKS) = false; // as there

READS(uvec2, pairs);
READS(uint, starts);

struct Filed {
    int index; // of a ball
    int slot;  // of its term
};

// Each ball is one item's. Those past the count get the last.
Filed filed_at(int item) {
    int own = max(min(item, scene.count - 1), 0);
    ivec2 pair = plan.is_sorted != 0 ? ivec2(texelFetch(pairs, own).xy) : ivec2(0, own);
    return RANKS ? Filed(own, int(texelFetch(starts, pair.x).x) + pair.y) : Filed(pair.y, own);
}
