// Bounds the field in a node's children, from the balls that reach it.
#version 450
#include "dispatch.glsl"

#define SEEKS_SHAPES CORED
#include "field/grid_walk.glsl"

#include "field.glsl"

#include "bounds.glsl"

const int BUDGET = 8192;

void add_shape_bounds(Element ball, Shape shape) {
    [[unroll]] for (int child = 0; child < LATE(8); child++) {
        vec2 range = q2_range(ball, shape, child_middle(child), vec3(half_side));
        add_range(child, ball.amplitude, range.x, range.y);
    }
}

void visit(Element ball) {
    is_rival = MIXED && group_in(ball.color) != push.group;
    if (SHAPED) add_shape_bounds(ball, load_shape(ball.number));
    else add_bounds(ball, 0.0, 0.0);
}

void main() {
    int item = begin_node();
    report(walk_box(middles[0] - half_side, middles[1] + half_side, 1.0, push.levels,
                    push.round.index * BUDGET, BUDGET, false));
    end_node(item);
}
