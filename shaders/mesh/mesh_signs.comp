// Finds which of a block's 4 x 4 x 4 points are inside. No other invocation evaluates them, so all
// cubes agree on their corners.
#version 450
#include "dispatch.glsl"

#include "field.glsl"

// Where no weight is negative, a part of the sum is a lower bound. Deep in a fluid the few nearest
// balls then prove the whole block inside.
layout(constant_id = 3) const bool TRIES_NEAREST = false;

layout(binding = 9, r32ui) uniform writeonly uimageBuffer signs;

const int BUDGET = 8192;
const float NEAREST_SHARE = 0.42;

vec4 xs, ys, zs;
vec4 sums[16]; // along x, by y + 4 z

void visit(Ball ball) {
    vec4 dx = xs - ball.centre.x, dy = ys - ball.centre.y, dz = zs - ball.centre.z;
    dx *= dx * ball.scale;
    dy *= dy * ball.scale;
    dz = dz * dz * ball.scale + ball.base;
    [[unroll]] for (int x = 0; x < 4; x++) dx[x] = kernel_column(kernel, dx[x]);
    [[unroll]] for (int line = 0; line < 16; line++) {
        float row = kernel_row(kernel, dy[line & 3] + dz[line >> 2]);
        [[unroll]] for (int x = 0; x < 4; x++)
            sums[line][x] += ball.amplitude * kernel_joined(kernel, dx[x], row);
    }
}

uvec2 inside_bits() {
    uvec2 bits = uvec2(0);
    [[unroll]] for (int bit = 0; bit < 64; bit++)
        bits[bit >> 5] |= sums[bit >> 2][bit & 3] > scene.threshold ? 1u << (bit & 31) : 0u;
    return bits;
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

void main() {
    int item = begin_item();
    int brick = item >> 3, block = item & 7;
    ivec3 corner = key_node(texelFetch(items, brick).xy) * BRICK_SIDE + corner_of(block) * 4;
    [[unroll]] for (int i = 0; i < 4; i++) {
        vec3 place = point_place(corner + i);
        xs[i] = place.x;
        ys[i] = place.y;
        zs[i] = place.z;
    }
    float share = TRIES_NEAREST && !RESUMES ? NEAREST_SHARE : 1.0;
    uvec2 bits;
    bool finished, again;
    do {
        [[unroll]] for (int i = 0; i < 16; i++) sums[i] = saved(i, vec4(0));
        finished = walk_box(vec3(xs.x, ys.x, zs.x), vec3(xs.w, ys.w, zs.w), share, push.levels,
                            push.round * BUDGET, BUDGET, 1, false);
        bits = inside_bits();
        again = share < 1.0 && bits != uvec2(~0u);
        finished = finished || share < 1.0;
        share = 1.0;
    } while (again);
    report(finished);
    [[unroll]] for (int i = 0; i < 16; i++) save(i, sums[i]);
    if (is_idle()) return;
    bits &= uncropped_bits(corner);
    int word = brick * BRICK_WORDS + (block & 3) + (block >> 2) * 8;
    imageStore(signs, word, bits.xxxx);
    imageStore(signs, word + 4, bits.yyyy);
}
