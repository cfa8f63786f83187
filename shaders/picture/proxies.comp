// The tree's upward pass: gives each cell's proxies the strength of its balls. An invocation takes
// one layer of a cell.
#version 450
#include "dispatch.glsl"
#include "field/balls.glsl"
#include "picture/plan.glsl"
#include "picture/terms.glsl"
#include "picture/tree.glsl"

// A crowded cell's balls are first summed in chunks, in parallel. Then each cell sums its own balls
// and chunks, and last, a level at a time, its children.
#define CHUNKS 0
#define CELLS 1
#define CHILDREN 2
CONSTANT(int, PHASE) = CELLS;

READS(uint, starts);
READS(vec4, terms);
WRITES(vec4, proxies); // the cells', then the chunks'
PUSH(TreePush, push_block);

int layer;
vec4 sums[CELL_BLOCKS];

int first_block(int cell, int of_layer) {
    return (cell * LAYERS + of_layer) * CELL_BLOCKS;
}

// Adds a block of 2 x 2 charges, at these places in the cell.
void add_charges(vec2 x, vec2 y, vec4 strengths, bool only_first) {
    mat3x2 left = node_weights(x.x), right = node_weights(x.y);
    mat3x2 upper = left * strengths.x, lower = left * strengths.z + right * strengths.w;
    if (!only_first) upper += right * strengths.y;
    mat3x2 top = node_weights(y.x), bottom = node_weights(y.y);
    [[unroll]] for (int block = 0; block < CELL_BLOCKS; block++) {
        sums[block] += upper[block % 3].xyxy * top[block / 3].xxyy;
        if (!only_first) sums[block] += lower[block % 3].xyxy * bottom[block / 3].xxyy;
    }
}

// Adds the balls from `slot` to `end`, except those in `skipped`.
void add_balls(Cell cell, int slot, int end, ivec2 skipped) {
    float scale = ldexp(1.0, -cell.level);
    float shared_amplitude = texelFetch(terms, 0).y;
    float inverse_side2 = squared(scale / leaf_side());
    // Pixels sum the balls of the near leaves themselves.
    if (LIFTED && layer >= STACK && cell.level == 0) end = slot;
    slot = slot == skipped.x ? skipped.y : slot;
    while (slot < end) {
        vec4 texel = texelFetch(terms, term_texel(slot));
        vec2 place = 2.0 * (in_leaves(term_position(texel, slot)) * scale - vec2(cell.place)) - 1.0;
        float strength = ALIKE ? shared_amplitude : texel.w;
        if (LIFTED) strength *= layer_weight(layer, texel.z * inverse_side2);
        add_charges(place.xx, place.yy, vec4(strength), true);
        slot = slot + 1 == skipped.x ? skipped.y : slot + 1;
        if (slot >= end) break;
    }
}

void add_children(Cell cell) {
    const int CHILD_LAYERS = LIFTED ? STACK : 1;
    int first_child = cell.first_cell - area(level_size(cell.level - 1));
    int step = 0;
    do {
        ivec2 corner = ivec2(step & 1, step >> 1 & 1);
        int block = step >> 2, pair_y = block * 11 >> 5; // block / 3
        int child = cell_index(Cell(cell.level - 1, first_child, 2 * cell.place + corner));
        vec4 strengths = vec4(0);
        [[unroll]] for (int i = 0; i < CHILD_LAYERS; i++)
            strengths += imageLoad(proxies, first_block(child, i) + block) *
                         (LIFTED ? layer_weight(layer, 0.25 * layer_height2(i)) : 1.0);
        add_charges(0.5 * node_pair(block - 3 * pair_y) + corner.x - 0.5,
                    0.5 * node_pair(pair_y) + corner.y - 0.5, strengths, false);
    } while (++step < 4 * CELL_BLOCKS);
}

void add_proxies(int cell) {
    [[unroll]] for (int block = 0; block < CELL_BLOCKS; block++)
        sums[block] += imageLoad(proxies, first_block(cell, layer) + block);
}

// The cell that a term is filed in.
int key_at(int slot) {
    int key = 0, stride = 1 << findMSB(disguised(plan.cell_count));
    do {
        int probe = min(key + stride, plan.cell_count);
        key = texelFetch(starts, probe).x <= slot ? probe : key;
        stride >>= 1;
    } while (stride > 0);
    return key;
}

void main() {
    load_plan();
    TreePush push = push_block;
    int index = min(invocation_index(), push.count - 1) / LAYERS;
    layer = invocation_index() % LAYERS;
    bool stores = invocation_index() < push.count;
    [[unroll]] for (int block = 0; block < CELL_BLOCKS; block++) sums[block] = vec4(0);

    int target = push.first_cell + index;
    if (PHASE == CHUNKS) {
        int first = index * push.chunk_balls, end = first + push.chunk_balls, key = key_at(first);
        stores = stores && key < plan.cell_count && end <= texelFetch(starts, key + 1).x;
        add_balls(find_cell(0, 0, key, false), first, stores ? end : first, ivec2(-1));
    } else if (PHASE == CELLS) {
        int first = int(texelFetch(starts, index).x), end = int(texelFetch(starts, index + 1).x);
        int chunk = (first + push.chunk_balls - 1) / push.chunk_balls;
        int end_chunk = end / push.chunk_balls;
        ivec2 skipped = chunk < end_chunk ? ivec2(chunk, end_chunk) * push.chunk_balls : ivec2(-1);
        add_balls(find_cell(0, 0, index, false), first, end, skipped);
        while (chunk < end_chunk) {
            add_proxies(plan.cell_count + chunk);
            if (++chunk == end_chunk) break;
        }
    } else {
        Cell cell = find_cell(push.level, push.first_cell, index, false);
        // The other cells lie past the level below, so they have no children.
        stores = stores && layer < STACK && all(greaterThanEqual(cell.place, -plan.near)) &&
                 all(lessThan(cell.place, level_targets(cell.level) + plan.near));
        if (LIFTED) add_proxies(target);
        if (stores) add_children(cell);
    }
    if (stores) STORE_BLOCKS(proxies, first_block(target, layer), sums, CELL_BLOCKS)
}
