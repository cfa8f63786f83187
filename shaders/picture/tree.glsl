// The quadtree of the inverse-square far field: a fast multipole method (Greengard and Rokhlin,
// 1987) by polynomial interpolation (Fong and Darve, 2009). A cell stands in for its balls by 6 x 6
// proxies at its nodes, and holds the far balls' field as values at the same nodes.
//
// Each level covers the picture and a margin, which doubles from one level to the next. A ball is
// filed in the finest level that covers it, so balls far out of view cost no depth. Those that no
// level covers are too far to matter.

#include "picture/heights.glsl"

// Placed to make the worst relative error of one ball's term least: 0.0007, where Chebyshev's nodes
// give 0.0012. A cell runs from -1 to 1.
const float NODES[6] = float[](-1.0, -0.7553, -0.244, 0.244, 0.7553, 1.0);

// Nodes go in pairs, and a texel holds a block of them: x0 y0, x1 y0, x0 y1, x1 y1.
vec2 node_pair(int pair) {
    return pair == 0 ? vec2(NODES[0], NODES[1])
                     : pair == 1 ? vec2(NODES[2], NODES[3]) : vec2(NODES[4], NODES[5]);
}

// Stores an array, and uses it up. Unrolled, the stores would take a software driver long to compile.
#define STORE_BLOCKS(image, first, blocks, count) {                                \
        int stored = 0;                                                            \
        do {                                                                       \
            imageStore(image, (first) + stored, blocks[0]);                        \
            [[unroll]] for (int i = 1; i < count; i++) blocks[i - 1] = blocks[i];  \
        } while (++stored < disguised(count));                                     \
    }

// Each node's Lagrange polynomial at x.
mat3x2 node_weights(float x) {
    mat3x2 weights;
    [[unroll]] for (int node = 0; node < 6; node++) {
        float product = 1.0, at_node = 1.0;
        [[unroll]] for (int other = 0; other < 6; other++) {
            if (other == node) continue;
            product *= x - NODES[other];
            at_node *= NODES[node] - NODES[other];
        }
        weights[node / 2][node % 2] = product * (1.0 / at_node);
    }
    return weights;
}

// The values along the row of a cell that has these weights.
mat3x2 interpolate_row(vec4 blocks[CELL_BLOCKS], mat3x2 down) {
    mat3x2 row = mat3x2(0);
    [[unroll]] for (int block = 0; block < CELL_BLOCKS; block++)
        row[block % 3] += blocks[block].xy * down[block / 3].x + blocks[block].zw * down[block / 3].y;
    return row;
}

float interpolate(mat3x2 row, mat3x2 across) {
    return dot(row[0], across[0]) + dot(row[1], across[1]) + dot(row[2], across[2]);
}

ivec2 level_targets(int level) {
    return ivec2(tree_targets(plan.leaves.x, level), tree_targets(plan.leaves.y, level));
}

ivec2 level_size(int level) {
    return ivec2(tree_span(plan.leaves.x, plan.near.x, level),
                 tree_span(plan.leaves.y, plan.near.y, level));
}

int area(ivec2 size) {
    return size.x * size.y;
}

struct Cell {
    int level;
    int first_cell; // of the level
    ivec2 place;    // (0, 0) is at the picture's top left
};

int cell_index(Cell cell) {
    ivec2 place = cell.place + 2 * plan.near;
    return cell.first_cell + place.y * level_size(cell.level).x + place.x;
}

// Counts on from a level's first cell, through all cells or through those over the picture alone.
Cell find_cell(int level, int first_cell, int index, bool targets_only) {
    ivec2 size = ivec2(1);
    while (level < plan.tree_height) {
        size = targets_only ? level_targets(level) : level_size(level);
        if (index < area(size) || level + 1 == plan.tree_height) break;
        index -= area(size);
        first_cell += area(level_size(level++));
    }
    index = min(index, area(size) - 1);
    ivec2 place = ivec2(index % size.x, index / size.x);
    return Cell(level, first_cell, targets_only ? place : place - 2 * plan.near);
}

// A position in leaves, from the picture's top left.
vec2 in_leaves(vec2 position) {
    // Every pass must round this alike, to agree on a ball's cell.
    precise vec2 leaves = (position + plan.anchor) * plan.levels[0].inverse_cell;
    return leaves;
}

// The finest cell that covers a position and a height, or else the cell count.
int tree_key(vec2 position, float height2) {
    vec2 place = in_leaves(position);
    float tallest2 = squared(TALLEST * leaf_side());
    int key = plan.cell_count;
    for (int level = 0, first_cell = 0; level < plan.tree_height; level++) {
        ivec2 size = level_size(level);
        vec2 cell = floor(place) + vec2(2 * plan.near);
        bool covers = all(greaterThanEqual(cell, vec2(0))) && all(lessThan(cell, vec2(size)));
        if (covers && (!LIFTED || height2 <= tallest2)) {
            key = first_cell + int(cell.y) * size.x + int(cell.x);
            break;
        }
        first_cell += area(size);
        place *= 0.5;
        tallest2 *= 4.0;
    }
    return key;
}
