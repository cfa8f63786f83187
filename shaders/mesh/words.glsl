// A word holds 4 x 4 x 2 points, as bit x + 4 y + 16 z, and a brick 2 x 2 x 4 words. A point owns
// the cube and the three edges that start at it.
#include "keys.glsl"

// For each brick that has cubes, and each of the 2 x 2 x 2 bricks from it on: its index among all
// bricks and among those with cubes, or -1.
READS(uvec2, links);
PUSH(CubesPush, push_block);

const ivec3 WORD_SIZE = ivec3(4, 4, 2);

ivec3 bit_point(int bit) {
    return ivec3(bit & 3, bit >> 2 & 3, bit >> 4);
}

// Within its brick.
ivec3 word_corner(int word) {
    return ivec3(word & 1, word >> 1 & 1, word >> 2 & 3) * WORD_SIZE;
}

// The word that holds a point, given from the corner of the brick of `word`, in both numberings.
ivec2 find_word(int word, ivec3 point) {
    ivec3 brick = point >> 3, within = (point & 7) >> ivec3(2, 2, 1);
    ivec2 found = ivec2(texelFetch(links, (word >> 4) * 8 + brick.x + 2 * brick.y + 4 * brick.z));
    return found * BRICK_WORDS + within.x + 2 * within.y + 4 * within.z;
}
