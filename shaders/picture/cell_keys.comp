// Finds the cell that each ball is filed in; one that cannot show gets the cell count. It writes a
// pair a ball: the cell and the ball, for sorting, or a counter and the ball's rank in that counter.
#version 450
#include "dispatch.glsl"
#include "field/balls.glsl"
#include "picture/plan.glsl"
#include "picture/tree.glsl"

CONSTANT(int, ITEMS) = 1;
CONSTANT(bool, RANKS) = false;

WRITES(uvec2, pairs);
WRITES(uint, counters);
PUSH(KeysPush, push_block);

int grid_key(Place ball, vec2 position, float height2) {
    float large_enough = 0.0;
    [[unroll]] for (int four = 0; four < MAX_LEVELS / 4; four++)
        large_enough += dot(step(ball.support, plan.level_supports[four]), vec4(1));
    Level level = load_level(max(int(large_enough) - 1, 0));

    vec2 pixel = position + plan.anchor;
    vec2 outside = max(max(-pixel, pixel - vec2(plan.size)), 0.0) * vec2(1, plan.aspect);
    bool reaches = plan.levels[0].reach.x == 0.0 || // as in a direct sum
                   dot(outside, outside) + height2 <= squared(spread_support(ball.support));
    vec2 place = (pixel + level_shift(level)) * level.inverse_cell;
    ivec2 cell = ivec2(clamp(place, vec2(0), vec2(level.size - 1)));
    return reaches ? level.first_cell + cell.y * level.size.x + cell.x : plan.cell_count;
}

#define EACH_ITEM [[unroll]] for (int item = 0; item < ITEMS; item++)

int key_of(int index) {
    Place ball = load_place(index);
    vec2 position = to_pixels(ball.centre.xy);
    Look look = load_look(index);
    float height2 = height2_of(ball, look);
    int key = TREE ? tree_key(position, height2) : grid_key(ball, position, height2);
    if (GROUPED) {
        key += (look.group - plan.first_group) * plan.group_cells;
        key = look.group < plan.first_group ? plan.cell_count : min(key, plan.cell_count);
    }
    return ball.support > 0.0 ? key : plan.cell_count;
}

void main() {
    load_plan();
    KeysPush push = push_block;
    // A processor runs each LANES invocations to their end, so those take neighbouring balls.
    const int LANES = 8;
    int lane = invocation_index() % LANES;
    int first = push.first + (invocation_index() - lane) * push.turns * ITEMS + lane;
    int turn = 0;
    do {
        ivec2 found[ITEMS];
        EACH_ITEM {
            int index = first + item * LANES;
            found[item] = ivec2(key_of(index) + group_index() * push.row, index);
        }
        if (RANKS) EACH_ITEM
            found[item].y = int(imageAtomicAdd(counters, found[item].x, uint(found[item].y < scene.count)));
        EACH_ITEM {
            int index = first + item * LANES;
            if (index < scene.count) imageStore(pairs, index, found[item].xyxy);
        }
        first += ITEMS * LANES;
    } while (++turn < push.turns);
}
