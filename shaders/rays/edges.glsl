// How `compose` marks the pixels that need more rays, for `trace_edges`. A job there has up to 16:
// all through one pixel at a silhouette, or four through each crease of a block of 2 x 2 pixels.
// Each job that could exist has a slot: the pixels' come first, and then the blocks'.

// In a pixel's word of light, whose lowest bit nobody sees.
const uint LIGHT_IS_CREASE = 1;
// In a job's progress, beside the bits of progress.glsl.
const uint EDGE_IS_GENTLE = 1 << 16;

// Rays start this many pixels before the nearest surface that a neighbour shows.
const float EDGE_LEAD = 16.0;

int pixel_slots() {
    return frame.pitch * frame.rows;
}

int all_slots() {
    return edge_slots(frame.pitch, frame.rows);
}

int block_slot(ivec2 pixel) {
    return pixel_slots() + (pixel.y - frame.first_row >> 1) * (frame.pitch >> 1) + (pixel.x >> 1);
}

// The top left pixel of a slot's job.
ivec2 slot_corner(int slot) {
    int is_block = int(slot >= pixel_slots());
    ivec2 place = column_and_row(slot - is_block * pixel_slots(), frame.pitch >> is_block);
    return (place << is_block) + ivec2(0, frame.first_row);
}

// A job's members are its pixels, row by row.
ivec2 member_offset(int member) {
    return ivec2(member & 1, member >> 1);
}

// No two points share a row or a column of a pixel's 16 x 16.
vec2 point_in_pixel(int point) {
    return (vec2(point, 5 * point & 15) + 0.5) / 16.0;
}

// Four of those that are well spread.
int one_of_four(int index) {
    return 0xfa61 >> 4 * (index & 3) & 15;
}

uint crease_rays(ivec2 pixel) {
    return 0xfu << 4 * (pixel.x & 1 | (pixel.y & 1) << 1);
}
