// The balls' grid. Each level is cut into rows along x. A hash places each
// row in one table, so that the balls along a stretch of a row are neighbours once sorted.
// This is a hierarchical spatial hash (Teschner et al., 2003; Eitz and Gu, 2007).
#include "field/balls.glsl"
#include "grid.h"

// Whether the balls differ in radius or offset.
CONSTANT(bool, VARIED) = true;

// Whether a sum may carry on from the last dispatch.
CONSTANT(bool, RESUMES) = false;

UNIFORM(GridInfo, grid_block);
PUSH(WalkPush, push_block);

GridInfo grid;

void load_grid() {
    load_scene();
    grid = grid_block;
}

// The clamp also keeps a compiler from merging this into what follows, which would round otherwise.
vec3 in_cells(vec3 position, float unit) {
    return clamp(fma(position, vec3(unit), grid.shift.xyz), -1e18, 1e18);
}

vec3 brick_middle(ivec3 point) {
    return vec3((point & -BRICK_SIDE) + BRICK_SIDE / 2);
}

// How much of an inverse-square ball is in the far field of a brick at this squared distance.
float far_share(float distance2, float per_radius2) {
    float per_near2 = clamp(per_radius2 / squared(NEAR_COLOR_REACHES * scene.color_reach),
                            1.0 / squared(MAX_NEAR_CELLS), 1.0 / squared(near_cells(grid.margin)));
    return clamp((distance2 * per_near2 - 1.0) / (squared(NEAR_FADE) - 1.0), 0.0, 1.0);
}

float power_of_two(int exponent) {
    return intBitsToFloat((127 + exponent) << 23);
}

uint tag_of(int number, int level) {
    return uint(number << TAG_LEVEL_BITS | level);
}

int tag_level(uint tag) {
    return int(tag & ((1u << TAG_LEVEL_BITS) - 1u));
}

int tag_number(uint tag) {
    return int(tag >> TAG_LEVEL_BITS);
}

float node_side(int level) {
    return BRICK_SIDE * power_of_two(level);
}

// Rows meet at the middle of a block, so the nearest balls lie in the fewest rows.
const float ROW_SHIFT = 1.5;

// A row's width is 2 to this power.
int row_power(int level) {
    uint doublings = (grid.thin_levels >> level & 1u) + (grid.sparse_levels >> level & 1u);
    return max(level + 1 + int(doublings), 2);
}

// Exact, so that every shader agrees. A cell is half as long as its row is wide.
vec3 grid_cell(vec3 point, int power) {
    return floor((point - ROW_SHIFT) * (vec3(2, 1, 1) * power_of_two(-power)));
}

int cell_key(ivec3 cell, int level) {
    ivec4 steps = ivec4(cell, level) * grid.key_steps;
    return (cell.x + steps.y + steps.z + steps.w) & grid.key_mask;
}
