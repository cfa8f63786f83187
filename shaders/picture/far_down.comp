// The tree's downward pass: adds each parent's far field to its children's, for one level.
#version 450
#include "dispatch.glsl"
#include "field/balls.glsl"
#include "picture/plan.glsl"
#include "picture/tree.glsl"

WRITES(vec4, far_values);
PUSH(TreePush, push_block);

void main() {
    load_plan();
    TreePush push = push_block;
    Cell cell = find_cell(push.level, push.first_cell, min(invocation_index(), push.count - 1), true);
    int parent = cell_index(
        Cell(cell.level + 1, cell.first_cell + area(level_size(cell.level)), cell.place >> 1));
    vec4 blocks[CELL_BLOCKS];
    [[unroll]] for (int block = 0; block < CELL_BLOCKS; block++)
        blocks[block] = imageLoad(far_values, parent * CELL_BLOCKS + block);

    vec2 middle = vec2(cell.place & 1) - 0.5;
    mat3x2 across[6];
    [[unroll]] for (int node = 0; node < 6; node++)
        across[node] = node_weights(middle.x + 0.5 * NODES[node]);
    int texel = cell_index(cell) * CELL_BLOCKS;
    int pair_y = 0;
    if (invocation_index() < push.count) do {
        vec2 y = middle.y + 0.5 * node_pair(pair_y);
        mat3x2 upper = interpolate_row(blocks, node_weights(y.x));
        mat3x2 lower = interpolate_row(blocks, node_weights(y.y));
        [[unroll]] for (int x = 0; x < 6; x += 2) {
            vec4 inherited = vec4(interpolate(upper, across[x]), interpolate(upper, across[x + 1]),
                                  interpolate(lower, across[x]), interpolate(lower, across[x + 1]));
            imageStore(far_values, texel, imageLoad(far_values, texel) + inherited);
            texel++;
        }
    } while (++pair_y < 3);
}
