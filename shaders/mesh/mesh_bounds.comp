// Bounds the field in a node's children, from the balls that reach it.
#version 450
#include "dispatch.glsl"

#include "field/grid_walk.glsl"

#include "field.glsl"

#include "bounds.glsl"

const int BUDGET = 8192;

void visit(Element ball) {
    add_bounds(ball, 0.0, 0.0);
}

void main() {
    int item = begin_node();
    report(walk_box(middles[0] - half_side, middles[1] + half_side, 1.0, push.levels,
                    push.round.index * BUDGET, BUDGET, false));
    end_node(item);
}
