// A block's 4 x 4 x 4 points, their sums, and the two words that hold their signs.
#include "field/grid_walk.glsl"

#include "field.glsl"
#include "patches.glsl"

READS(uvec2, brick_keys);
WRITES(uint, signs);
// Each block, under the key that it is sorted by. The settled ones come last.
WRITES(uvec2, blocks);
// For each brick: whether it may have points inside, and whether outside. They start as 0.
WRITES(uint, contents);

vec4 xs, ys, zs;
vec4 sums[16]; // F along x, by y + 4 z

// Returns its first point.
ivec3 begin_block(int block) {
    ivec3 brick = key_node(texelFetch(brick_keys, block >> 3).xy);
    ivec3 corner = brick * BRICK_SIDE + corner_of(block) * 4;
    enter_list(corner, block >> 3);
    [[unroll]] for (int i = 0; i < 4; i++) {
        vec3 place = point_place(corner + i);
        xs[i] = place.x;
        ys[i] = place.y;
        zs[i] = place.z;
    }
    [[unroll]] for (int i = 0; i < 16; i++) sums[i] = vec4(0);
    near_middle = brick_middle(corner);
    walked_groups = 1u << push.group | uint(CONTESTS) << push.rival;
    return corner;
}

vec3 block_low() {
    return vec3(xs.x, ys.x, zs.x);
}

vec3 block_high() {
    return vec3(xs.w, ys.w, zs.w);
}

void add_shape(Element ball) {
    ShapeLattice lattice = shape_lattice(ball, load_shape(ball.number), CORED, xs, ys, zs);
    [[unroll]] for (int line = 0; line < LATE(16); line++) {
        vec4 q2 = q2_on_line(lattice, CORED, line), values;
        [[unroll]] for (int x = 0; x < 4; x++) values[x] = kernel_value(kernel, q2[x]);
        sums[line] += ball.amplitude * values;
    }
}

void add_ball(Element ball) {
    mat3x4 shares = q2_shares(ball, xs, ys, zs);
    [[unroll]] for (int x = 0; x < 4; x++) shares[0][x] = kernel_column(kernel, shares[0][x]);
    [[unroll]] for (int line = 0; line < LATE(16); line++) {
        float row = kernel_row(kernel, shares[1][line & 3] + shares[2][line >> 2]);
        vec4 values;
        [[unroll]] for (int x = 0; x < 4; x++) values[x] = kernel_joined(kernel, shares[0][x], row);
        sums[line] += ball.amplitude * values;
    }
}

void add_element(Element ball) {
    if (SHAPED) add_shape(ball);
    else add_ball(ball);
}

uvec2 uncropped_bits(ivec3 corner) {
    uvec3 from = uvec3(clamp(mesh.first.xyz - corner, 0, 4));
    uvec3 to = uvec3(clamp(mesh.last.xyz + 1 - corner, 0, 4));
    uint line = (1u << to.x) - (1u << from.x);
    uint layer = line * 0x1111u & ((1u << 4u * to.y) - (1u << 4u * from.y));
    uvec4 z = uvec4(0, 1, 2, 3);
    uvec4 layers = layer * uvec4(greaterThanEqual(z, from.zzzz)) * uvec4(lessThan(z, to.zzzz));
    return layers.xz | layers.yw << 16;
}

int first_word(int block) {
    return (block >> 3) * BRICK_WORDS + (block & 3) + (block & 4) * 2;
}

uvec2 load_signs(int block) {
    return uvec2(imageLoad(signs, first_word(block)).x, imageLoad(signs, first_word(block) + 4).x);
}

void store_signs(int block, uvec2 bits) {
    int word = first_word(block);
    imageStore(signs, word, bits.xxxx);
    imageStore(signs, word + 4, bits.yyyy);
    if (bits != uvec2(0)) imageStore(contents, 2 * (block >> 3), uvec4(1));
    if (bits != uvec2(~0u)) imageStore(contents, 2 * (block >> 3) + 1, uvec4(1));
}
