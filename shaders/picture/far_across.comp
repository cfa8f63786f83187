// At every level at once: the field, at a cell's nodes, of the cells that are near its parent but
// not near itself; and of the near cells' high balls.
#version 450
#include "dispatch.glsl"
#include "field/balls.glsl"
#include "picture/plan.glsl"
#include "picture/tree.glsl"

CONSTANT(int, BLOCKS) = CELL_BLOCKS; // that an invocation takes: all, or 1

READS(vec4, proxies);
WRITES(vec4, far_values);
PUSH(TreePush, push_block);

// A division takes several times as long as a product, so terms are brought over one denominator.
struct Fraction {
    vec4 above, below;
};

vec4 sum_of(Fraction a, Fraction b) {
    return (a.above * b.below + b.above * a.below) / (a.below * b.below);
}

// Two proxies of one row, at a block of nodes. The numerator is a column's part plus a row's.
Fraction two_terms(vec2 a, vec4 dx2, vec2 dy2) {
    vec2 of_columns = a.x * dx2.zw + a.y * dx2.xy, of_rows = (a.x + a.y) * dy2;
    return Fraction(of_columns.xyxy + of_rows.xxyy, (dx2.xyxy + dy2.xxyy) * (dx2.zwzw + dy2.xxyy));
}

void main() {
    load_plan();
    int count = push_block.count;
    int index = min(invocation_index(), count - 1);
    int first_block = BLOCKS == 1 ? index % CELL_BLOCKS : 0;
    Cell cell = find_cell(0, 0, BLOCKS == 1 ? index / CELL_BLOCKS : index, true);
    int own = cell_index(cell), columns = level_size(cell.level).x;
    vec2 inverse_leaf = plan.levels[0].inverse_cell;
    float tallness = plan.aspect * inverse_leaf.x / inverse_leaf.y;

    vec4 sums[BLOCKS];
    [[unroll]] for (int i = 0; i < BLOCKS; i++) sums[i] = vec4(0);
    // A second child's offsets mirror a first child's, so all invocations loop alike.
    ivec2 mirror = 1 - 2 * (cell.place & 1);
    ivec2 offset = -2 * plan.near;
    int height_index = 0;
    do {
        ivec2 apart = offset * mirror;
        int layer = LIFTED && all(lessThanEqual(abs(offset), plan.near)) ? STACK + height_index : height_index;
        float height2 = LIFTED ? layer_height2(layer) * squared(2.0 * max(tallness, 1.0)) : 0.0;
        int texel = ((own + apart.y * columns + apart.x) * LAYERS + layer) * CELL_BLOCKS;
        ivec2 pair = ivec2(0);
        do {
            vec4 strengths = texelFetch(proxies, texel++);
            vec2 x = node_pair(pair.x) + 2.0 * apart.x, y = node_pair(pair.y) + 2.0 * apart.y;
            [[unroll]] for (int i = 0; i < BLOCKS; i++) {
                int block = first_block + i;
                vec4 dx = node_pair(block % 3).xyxy - x.xxyy;
                vec4 dy = (node_pair(block / 3).xyxy - y.xxyy) * tallness;
                dx *= dx;
                dy = LIFTED ? dy * dy + height2 : dy * dy;
                sums[i] += sum_of(two_terms(strengths.xy, dx, dy.xy), two_terms(strengths.zw, dx, dy.zw));
            }
            pair = pair.x == 2 ? ivec2(0, pair.y + 1) : ivec2(pair.x + 1, pair.y);
        } while (pair.y < 3);
        height_index = LIFTED && height_index + 1 < STACK ? height_index + 1 : 0;
        offset.x += int(height_index == 0);
        if (!LIFTED && offset.x == -plan.near.x && abs(offset.y) <= plan.near.y) offset.x = plan.near.x + 1;
        if (offset.x > 2 * plan.near.x + 1) offset = ivec2(-2 * plan.near.x, offset.y + 1);
    } while (offset.y <= 2 * plan.near.y + 1);

    float scale = squared(ldexp(2.0 * inverse_leaf.x, -cell.level));
    [[unroll]] for (int i = 0; i < BLOCKS; i++) sums[i] *= scale;
    if (invocation_index() < count) STORE_BLOCKS(far_values, own * CELL_BLOCKS + first_block, sums, BLOCKS)
}
