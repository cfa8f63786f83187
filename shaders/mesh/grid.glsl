// The balls' grid: bindings 0 to 4. Each level is cut into rows along x, and a hash places each row
// in one table, so that the balls along a stretch of a row are neighbours once sorted.
#include "balls.glsl"
#include "types.h"

// Whether the balls differ in radius or offset.
layout(constant_id = 1) const bool VARIED = true;

layout(binding = 4) uniform GridBlock { GridInfo grid_block; };

GridInfo grid;

void load_grid() {
    load_scene();
    grid = grid_block;
}

float power_of_two(int exponent) {
    return intBitsToFloat((127 + exponent) << 23);
}

float node_side(int level) {
    return BRICK_SIDE * power_of_two(level);
}

// Rows meet at the middle of a block, so the nearest balls lie in the fewest rows.
const float ROW_SHIFT = 1.5;

float row_width(int level) {
    return power_of_two(max(level, 1) + 1);
}

// Exact, so that every shader agrees. A cell is half as long as its row is wide.
vec3 grid_cell(vec3 point, int level) {
    return floor((point - ROW_SHIFT) * (vec3(2, 1, 1) * power_of_two(-1 - max(level, 1))));
}

int cell_key(ivec3 cell, int level) {
    ivec4 steps = ivec4(cell, level) * grid.key_steps;
    return (cell.x + steps.y + steps.z + steps.w) & grid.key_mask;
}
