// Turns a triangle's three edges into the numbers of their vertices.
#version 450
#include "dispatch.glsl"

#include "words.glsl"

READS(uvec2, triangles);
READS(uvec4, crossed_edges);
READS(uint, vertex_starts);
WRITES(uint, indices);

// A word's vertices are in the order of their axes, and then of their bits.
int vertex_on(int word, ivec3 cube, int edge) {
    int axis = edge >> 2;
    ivec3 steps = ivec3(0, edge & 1, edge >> 1 & 1);
    ivec3 point = cube + (axis == 0 ? steps : axis == 1 ? steps.zxy : steps.yzx);
    int owner = max(find_word(word, point).y, 0);
    ivec3 within = point & (WORD_SIZE - 1);
    uint below = (1u << (within.x + 4 * within.y + 16 * within.z)) - 1u;
    uvec3 earlier = uvec3(axis == 0 ? below : ~0u, axis == 0 ? 0u : axis == 1 ? below : ~0u,
                          axis == 2 ? below : 0u);
    ivec3 counts = bitCount(texelFetch(crossed_edges, owner).xyz & earlier);
    return int(texelFetch(vertex_starts, owner).x) + counts.x + counts.y + counts.z;
}

void main() {
    CubesPush push = push_block;
    int slot = invocation_index();
    ivec2 triangle = ivec2(texelFetch(triangles, min(slot, push.count - 1)));
    ivec3 cube = word_corner(triangle.x) + bit_point(triangle.y & 31);
    [[unroll]] for (int i = 0; i < 3; i++) {
        int vertex = vertex_on(triangle.x, cube, triangle.y >> (5 + 4 * i) & 15);
        if (slot < push.count) imageStore(indices, 3 * slot + i, uvec4(push.first_vertex + vertex));
    }
}
