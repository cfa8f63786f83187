// How the tree stands in for balls that lie off the plane, whose term is 1 / (distance^2 + height^2).
//
// A cell holds balls up to TALLEST of its sides high, and repeats its proxies at several heights.
// The first stack of them serves the cells that are not near, as the proxies in the plane do. A ball
// that is too high for the level below is smooth enough to serve the near cells too, from a second.
//
// In u, a stack's term is 1 / (u + c) with u from 1 to 10 and c at least 0. Rational interpolation
// at these nodes, with these poles, has a relative error of 0.00004 there (Zolotarev's problem).
const float HEIGHT_NODES[STACK] = float[](1.043, 1.423, 2.387, 4.277, 7.113, 9.607);
const float HEIGHT_POLES[STACK - 1] = float[](0.048, 0.496, 1.844, 5.913, 23.551);

const int LAYERS = LIFTED ? 2 * STACK : 1; // of proxies in a cell

// A leaf's longer side, in pixels.
float leaf_side() {
    vec2 sides = vec2(1, plan.aspect) / plan.levels[0].inverse_cell;
    return max(sides.x, sides.y);
}

float layer_node(int layer) {
    float node = 0.0;
    [[unroll]] for (int i = 0; i < STACK; i++)
        node = layer == i || layer == STACK + i ? HEIGHT_NODES[i] : node;
    return node;
}

// Squared heights are in the cell's sides.
float layer_height2(int layer) {
    return layer < STACK ? layer_node(layer) - 1.0 : layer_node(layer) * squared(0.5 * TALLEST);
}

// The share of a charge's strength that a layer takes.
float layer_weight(int layer, float height2) {
    float u = layer < STACK ? height2 + 1.0 : height2 * (1.0 / squared(0.5 * TALLEST));
    float own = layer_node(layer), above = 1.0, below = 1.0;
    [[unroll]] for (int i = 0; i < STACK; i++) {
        above *= own == HEIGHT_NODES[i] ? 1.0 : u - HEIGHT_NODES[i];
        below *= own == HEIGHT_NODES[i] ? 1.0 : own - HEIGHT_NODES[i];
    }
    [[unroll]] for (int i = 0; i < STACK - 1; i++) {
        above *= own + HEIGHT_POLES[i];
        below *= u + HEIGHT_POLES[i];
    }
    return above / below;
}
