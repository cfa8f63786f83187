// Visits what lies in the cells near a point, always in the same order. It may visit farther things
// too, and those of other groups, but nothing near twice.
#include "cells.glsl"

CONSTANT(bool, GROUPED) = false;

READS(uint, cell_starts);

// The includer's items are sorted as the slots are. This is how many lie before a slot.
int items_before(int slot);
void visit(int item);

// Only particles that are heaped far closer than their spacing come to so many.
const int MAX_VISITS = 16384;

int items_before_key(int key) {
    return items_before(int(texelFetch(cell_starts, key).x));
}

int item_count() {
    return items_before_key(push.key_mask + 1);
}

void visit_nearby(vec3 point, int group) {
    ivec2 low = held(cell_of(point - NEIGHBORHOOD)).yz, row = low;
    ivec2 high = held(cell_of(point + NEIGHBORHOOD)).yz;
    int total = item_count(), budget = MAX_VISITS;
    while (row.y <= high.y) {
        vec2 gap = max(abs((vec2(row) + 0.5) * CELL_SIDE - point.yz) - 0.5 * CELL_SIDE, 0.0);
        float chord2 = NEIGHBORHOOD * NEIGHBORHOOD - dot(gap, gap), chord = sqrt(max(chord2, 0.0));
        int from = held(cell_of(point - chord)).x, to = held(cell_of(point + chord)).x;
        int key = key_of(ivec3(from, row), group), end_key = key + to - from + 1;
        int at = items_before_key(key);
        int end = items_before_key(end_key & push.key_mask) + (end_key > push.key_mask ? total : 0);
        end = chord2 > 0.0 ? min(end, at + budget) : at;
        budget -= end - at;
        while (at < end) {
            visit(at < total ? at : at - total);
            if (++at >= end) break;
        }
        row = row.x < high.x ? row + ivec2(1, 0) : ivec2(low.x, row.y + 1);
        if (row.y > high.y) break;
    }
}
