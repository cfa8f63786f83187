// Files the balls in the grid: first their keys, and after the sort their numbers, in cells.
#version 450
#include "dispatch.glsl"

#include "grid.glsl"
#include "shapes.glsl"

CONSTANT(bool, SORTED) = false;
CONSTANT(bool, HAS_EXTRAS) = true;
CONSTANT(bool, LIFTS_CARVERS) = false;

WRITES(uvec2, pairs);
WRITES(vec4, places);
WRITES(uvec4, extras);

// The ball that fits in a shape's support, over the one around it.
float inner_share(Shape shape) {
    mat3 squares = matrixCompMult(shape.axes, shape.axes);
    return min(inversesqrt(widest(squares[0] + squares[1] + squares[2])), 1.0);
}

void main() {
    load_grid();
    int slot = invocation_index();
    int index = SORTED ? int(imageLoad(pairs, min(slot, scene.count - 1)).y) : slot;
    Place ball = load_place(index);
    vec3 centre = in_cells(ball.centre, grid.shift.w);
    float support = max(ball.support * grid.shift.w, 1e-6);
    float near = near_reach(support * scene.color_reach, grid.margin);
    float reach = min(KERNEL == KERNEL_INVERSE_SQUARE ? near : support, grid.max_support);
    float needed = (reach + grid.margin) * (2.0 / BRICK_SIDE);
    int level = clamp((floatBitsToInt(needed) >> 23) - 126, grid.min_level, grid.max_level);
    Look look = load_look(index);
    if (LIFTS_CARVERS && look.amplitude < 0.0) level = max(level, grid.carving_level);
    if (slot >= scene.count) return;

    if (SORTED) {
        imageStore(places, slot, vec4(centre, look.amplitude));
        vec2 terms = vec2(1.0 / support, squared(look.offset * grid.shift.w / support));
        // Walks fill their turns with whatever follows, and its shape must be a sound one.
        int number = ball.support > 0.0 ? index : int(imageLoad(pairs, 0).y);
        int stoutness = int(MOST_STOUT * (SHAPED ? inner_share(load_shape(index)) : 1.0));
        uint color = bitfieldInsert(look.color, uint(look.group | stoutness << 4), 24, 8);
        uvec4 extra = uvec4(floatBitsToUint(min(terms, 1e18)), color, tag_of(number, level));
        if (HAS_EXTRAS) imageStore(extras, slot, extra);
    } else {
        vec3 gap = max(grid.low.xyz - centre, centre - grid.high.xyz);
        bool counts = ball.support > 0.0 && all(lessThan(gap, vec3(reach + grid.margin)));
        int key = cell_key(ivec3(grid_cell(centre, row_power(level))), level);
        imageStore(pairs, slot, uvec4(counts ? key : grid.key_mask + 1, index, 0, 0));
    }
}
