// Finds which of a block's 4 x 4 x 4 points are inside. No other invocation evaluates them, so all
// cubes agree on their corners. A contest lists bricks, and takes away the points that a rival wins.
#version 450
#include "dispatch.glsl"

#include "blocks.glsl"

#include "far_values.glsl"

const int BUDGET = 8192;

void visit(Element ball) {
    if (CONTESTS) ball.amplitude *= side_of(group_in(ball.color));
    add_element(ball);
}

// A column for each of the four places.
mat4 weights_at(vec4 offsets) {
    return mat4(station_weights(offsets.x)[0], station_weights(offsets.y)[0],
                station_weights(offsets.z)[0], station_weights(offsets.w)[0]);
}

void add_far_field(int brick) {
    mat4 by_x = transpose(weights_at(xs - near_middle.x));
    mat4 by_y = weights_at(ys - near_middle.y), by_z = weights_at(zs - near_middle.z);
    [[unroll]] for (int k = 0; k < LATE(4); k++) {
        mat4 layer = by_x * far_layer(push.group, brick, k) * by_y;
        [[unroll]] for (int i = 0; i < 16; i++) sums[i] += layer[i & 3] * by_z[i >> 2][k];
    }
}

uvec2 inside_bits() {
    uvec2 bits = uvec2(0);
    float level = surface_level();
    [[unroll]] for (int bit = 0; bit < 64; bit++)
        bits[bit >> 5] |= sums[bit >> 2][bit & 3] > level ? 1u << (bit & 31) : 0u;
    return bits;
}

void main() {
    int item = begin_item();
    int block = CONTESTS ? int(imageLoad(blocks, item >> 3).y) * BRICK_BLOCKS + (item & 7)
                         : int(imageLoad(blocks, item).y);
    ivec3 corner = begin_block(block);
    if (HAS_FAR_FIELD) add_far_field(block >> 3);
    [[unroll]] for (int i = 0; i < 16; i++) sums[i] = saved(i, sums[i]);
    if (CONTESTS && load_signs(block) == uvec2(0)) return;
    bool finished = walk_box(block_low(), block_high(), 1.0, push.levels,
                             push.round.index * BUDGET, BUDGET, false);
    report(finished);
    [[unroll]] for (int i = 0; i < 16; i++) save(i, sums[i]);
    uvec2 eligible = CONTESTS ? load_signs(block) : uncropped_bits(corner);
    if (!is_idle() && (finished || !CONTESTS)) store_signs(block, inside_bits() & eligible);
}
