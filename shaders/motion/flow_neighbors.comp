// Lists each ball's neighbours. In a crowd it keeps the first that it meets.
#version 450
#include "motion/cells.glsl"

WRITES(uint, neighbors); // all balls' first four, then all their next four
WRITES(uint, neighbor_counts);

void main() {
    plan = plan_block;
    int index = invocation_index(), ball = min(index, plan.liquid_count - 1);
    vec3 position = POSITION(states, ball);
    uint group = group_of(ball);
    int key = cell_key(position), count = index < plan.liquid_count ? 0 : 4 * QUADS;
    [[dont_unroll]] for (int turn = 0; turn < row_count(1); turn++) {
        ivec2 row = row_around(key, 1, turn);
        for (int i = 0; i < row.y;) {
            int other = ball_in_row(row, i);
            vec3 apart = POSITION(states, other) - position;
            bool is_listed = dot_in_dims(apart, apart) < LIST_RADIUS * LIST_RADIUS &&
                             other != ball && count < 4 * QUADS;
            uint entry = uint(other) | uint(group_of(other) != group) << NUMBER_BITS;
            int slot = 4 * ((count >> 2) * plan.capacity + ball) + (count & 3);
            if (is_listed) imageStore(neighbors, slot, uvec4(entry));
            count += int(is_listed);
            if (++i == row.y) break;
        }
    }
    if (index < plan.liquid_count) imageStore(neighbor_counts, index, uvec4(count));
}
