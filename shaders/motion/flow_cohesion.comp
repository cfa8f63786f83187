// Finds the pull on each ball from those of its group, for a whole stretch. The pull cancels in the
// bulk and leaves a surface tension. It must reach far and fade smoothly: one between neighbours
// would set the balls into a solid.
#version 450
#include "motion/cells.glsl"

WRITES(vec4, pulls);

const float REACH = 2.0 * LIST_RADIUS;
// Of the potential (1 - q^2)^4, over the plane or over space.
const float INTEGRAL = DIMS == 2 ? 11.08 : 34.39;

void main() {
    plan = plan_block;
    int index = invocation_index(), ball = min(index, plan.liquid_count - 1);
    vec3 position = POSITION(states, ball), sum = vec3(0);
    uint group = group_of(ball);
    int key = cell_key(position);
    [[dont_unroll]] for (int turn = 0; turn < row_count(2); turn++) {
        ivec2 row = row_around(key, 2, turn);
        for (int i = 0; i < row.y;) {
            int other = ball_in_row(row, i);
            vec3 apart = POSITION(states, other) - position;
            float near = max(1.0 - dot_in_dims(apart, apart) / (REACH * REACH), 0.0);
            sum += apart * (group_of(other) == group ? near * near * near : 0.0);
            if (++i == row.y) break;
        }
    }
    // At a flat surface the sum is a quarter of the integral or so. A crowd must not pull harder.
    sum *= 0.7 * INTEGRAL / max(length(sum), 0.7 * INTEGRAL);
    float strength = 16.0 * plan.inner_squeeze * plan.stiffness / (INTEGRAL * REACH * REACH);
    if (index < plan.liquid_count) imageStore(pulls, index, vec4(strength * sum, 0));
}
