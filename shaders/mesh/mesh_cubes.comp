// Marches the 32 cubes of a word: first to count vertices and triangles, and after the scans to
// list them.
#version 450
#include "dispatch.glsl"

#include "words.glsl"

CONSTANT(int, TASK) = TASK_COUNT;

READS(uint, signs);
READS(uint, cube_table);
READS(uvec2, brick_keys);
WRITES(uint, vertex_starts);
WRITES(uint, triangle_starts);
// Counting gives each word's crossed edges, and the vertices and triangles of runs of bricks.
// Listing gives each vertex's point, axis, side and brick, and each triangle's word and edges.
WRITES(uvec4, edges_or_vertices);
WRITES(uint, tallies_or_triangles);

// For each corner of the cubes: whether it is inside, and whether it has been evaluated at all.
uvec2 corners[8];

// Loads eight words, and shifts them along x, y and z in turn.
void load_corners(int word) {
    [[unroll]] for (int i = 0; i < 8; i++) {
        int found = find_word(word, word_corner(word) + corner_of(i) * WORD_SIZE).x;
        corners[i] = uvec2(texelFetch(signs, max(found, 0)).x, found < 0 ? 0u : ~0u);
    }
    [[unroll]] for (int i = 0; i < 8; i += 2)
        corners[i + 1] = corners[i] >> 1 & 0x77777777u | corners[i + 1] << 3 & 0x88888888u;
    [[unroll]] for (int j = 0; j < 4; j++) {
        int i = j + (j & 2);
        corners[i + 2] = corners[i] >> 4 & 0x0fff0fffu | corners[i + 2] << 12 & 0xf000f000u;
    }
    [[unroll]] for (int i = 0; i < 4; i++) corners[i + 4] = corners[i] >> 16 | corners[i + 4] << 16;
}

uint crossed_edges(int axis) {
    return (corners[0].x ^ corners[1 << axis].x) & corners[1 << axis].y;
}

uint crossed_cubes() {
    uint mixed = 0u, known = ~0u;
    [[unroll]] for (int i = 1; i < 8; i++) {
        mixed |= corners[0].x ^ corners[i].x;
        known &= corners[i].y;
    }
    return mixed & known;
}

// As findLSB, which a software driver would run lane by lane; 0 if none is set.
int first_bit(uint bits) {
    int lowest = int(bits & -bits);
    return lowest < 0 ? 31 : highest_bit(lowest);
}

// Where the lowest of `cubes` has its row in the table. With no cubes, that is the empty one.
int table_row(uint cubes) {
    uint lowest = cubes & -cubes;
    int pattern = 0;
    [[unroll]] for (int i = 0; i < 8; i++) pattern |= (corners[i].x & lowest) != 0u ? 1 << i : 0;
    return pattern * CUBE_ROW;
}

void count(int word, uvec3 edges, uint cubes) {
    uint triangles = 0u;
    while (cubes != 0u) {
        triangles += texelFetch(cube_table, table_row(cubes) + CUBE_ROW - 1).x;
        cubes &= cubes - 1u;
        if (cubes == 0u) break;
    }
    ivec3 counts = bitCount(edges);
    uint vertices = uint(counts.x + counts.y + counts.z);
    imageStore(vertex_starts, word, uvec4(vertices));
    imageStore(triangle_starts, word, uvec4(triangles));
    imageStore(edges_or_vertices, word, uvec4(edges, 0));
    int tally = int(uint(word) / (BRICK_WORDS * BRICKS_A_TALLY));
    if (vertices != 0u) imageAtomicAdd(tallies_or_triangles, 2 * tally, vertices);
    if (triangles != 0u) imageAtomicAdd(tallies_or_triangles, 2 * tally + 1, triangles);
}

void list_vertices(int word, uvec3 edges, int slot) {
    int brick = find_word(word, ivec3(0)).x >> 4;
    ivec3 corner = key_node(texelFetch(brick_keys, brick).xy) * BRICK_SIDE + word_corner(word);
    do {
        int axis = edges.x != 0u ? 0 : edges.y != 0u ? 1 : 2;
        uint bits = axis == 0 ? edges.x : axis == 1 ? edges.y : edges.z;
        int bit = first_bit(bits);
        uint details = uint(axis) | (corners[0].x >> bit & 1u) << 2 | brick << 3;
        if (bits != 0u)
            imageStore(edges_or_vertices, slot++, uvec4(corner + bit_point(bit), details));
        edges = mix(edges, uvec3(bits & (bits - 1u)), equal(ivec3(0, 1, 2), ivec3(axis)));
    } while (edges != uvec3(0));
}

void list_triangles(int word, uint cubes, int slot) {
    int within = 0;
    do {
        uint triangle = texelFetch(cube_table, table_row(cubes) + within++).x;
        if (cubes != 0u) {
            imageStore(tallies_or_triangles, 2 * slot, uvec4(word));
            imageStore(tallies_or_triangles, 2 * slot++ + 1, uvec4(triangle << 5 | first_bit(cubes)));
        }
        bool is_last = (triangle & LAST_TRIANGLE) != 0u;
        cubes &= is_last ? cubes - 1u : cubes;
        within = is_last ? 0 : within;
    } while (cubes != 0u);
}

void main() {
    CubesPush push = push_block;
    int word = push.first + min(invocation_index(), push.count - 1);
    load_corners(word);
    uvec3 edges = uvec3(crossed_edges(0), crossed_edges(1), crossed_edges(2));
    uint cubes = crossed_cubes();
    if (invocation_index() >= push.count) return;
    if (TASK == TASK_LIST_VERTICES)
        list_vertices(word, edges, int(imageLoad(vertex_starts, word).x) - push.first_vertex);
    else if (TASK == TASK_LIST_TRIANGLES)
        list_triangles(word, cubes, int(imageLoad(triangle_starts, word).x) - push.first_triangle);
    else
        count(word, edges, cubes);
}
