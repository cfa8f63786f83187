// A wide outline needs each pixel's true distance to the edge, which the field cannot tell from
// afar. So edge_seeds.comp gives the pixels beside the edge their nearest point on it, and
// edge_jump.comp spreads those by jump flooding (Rong and Tan, 2006).
//
// A pixel holds the offset to its point, in 32nds of a pixel. The offsets take turns in the
// colours' and the field's buffers: see flood_plane.
const uint NO_EDGE = 0x7fff7fffu;

uint pack_offset(vec2 offset) {
    ivec2 steps = ivec2(round(offset * 32.0));
    return uint(steps.x & 0xffff | steps.y << 16);
}

vec2 unpack_offset(uint packed) {
    return vec2(ivec2(packed << 16, packed) >> 16) * (1.0 / 32.0);
}

// Past the grid's sides, the nearest pixel within them.
int pixel_index(ivec2 pixel, ivec2 size) {
    pixel = clamp(pixel, ivec2(0), size - 1);
    return pixel.y * size.x + pixel.x;
}
