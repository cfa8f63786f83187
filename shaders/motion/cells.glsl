// Walks the balls in the cells around a point, a row of cells at a time.
#include "motion/flow.glsl"

CONSTANT(bool, GROUPED) = false;

READS(vec4, states);
READS(uvec4, tags);
READS(uint, starts);

const int MOST_IN_CELL = DIMS == 2 ? 40 : 80; // those past it, in a crowd, are not seen

uint group_of(int index) {
    return GROUPED ? texelFetch(tags, index).x >> NUMBER_BITS : 0;
}

int row_count(int reach) {
    return (2 * reach + 1) * (DIMS == 2 ? 1 : 2 * reach + 1);
}

// The first ball in one of the rows within `reach` cells of a key, and how many the row holds.
ivec2 row_around(int key, int reach, int row) {
    int side = 2 * reach + 1, layer = DIMS == 2 ? reach : int((float(row) + 0.5) / float(side));
    int line = DIMS == 2 ? row : row - layer * side;
    key += (line - reach) * plan.row_stride + (layer - reach) * plan.layer_stride;
    int first_key = (key - reach) & plan.key_mask, last_key = (key + reach) & plan.key_mask;
    int first = int(texelFetch(starts, first_key).x), end = int(texelFetch(starts, last_key + 1).x);
    int count = end - first + (last_key < first_key ? plan.liquid_count : 0);
    return ivec2(first, min(count, side * MOST_IN_CELL));
}

// A row may wrap past the last ball.
int ball_in_row(ivec2 row, int place) {
    int ball = row.x + place;
    return ball >= plan.liquid_count ? ball - plan.liquid_count : ball;
}
