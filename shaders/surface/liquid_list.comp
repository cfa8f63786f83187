// Lists the marked slots, once the marks have been scanned. The count of particles ends it.
#version 450
#include "dispatch.glsl"

#include "cells.glsl"

READS(uint, cell_starts);
READS(uint, ranks);
WRITES(uint, list);

void main() {
    push = push_block;
    int slot = invocation_index(), filed = int(texelFetch(cell_starts, push.key_mask + 1).x);
    if (slot > filed) return;
    uint rank = texelFetch(ranks, slot).x;
    if (slot == filed || texelFetch(ranks, min(slot + 1, filed)).x > rank)
        imageStore(list, int(rank), uvec4(slot));
}
