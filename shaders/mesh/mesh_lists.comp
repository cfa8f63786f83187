// Gives each brick a list of the shapes that reach it: first their number, and after the scan their
// texels, as the grid has them.
#version 450
#include "dispatch.glsl"

#define SEEKS_SHAPES true
#include "field/grid_walk.glsl"

#include "field.glsl"

READS(uvec2, brick_keys);
WRITES(uint, list_starts);
WRITES(vec4, listed_places);
WRITES(uvec4, listed_extras);

const int BUDGET = 8192;

bool fills;
vec3 middle, half_size;
int start, count;

void visit(Element ball) {
    if (!ball.is_real || filed_least_q2(ball, middle, half_size) >= 1.0 || is_idle()) return;
    if (fills) {
        uvec2 terms = floatBitsToUint(vec2(ball.inverse_support, ball.base));
        imageStore(listed_places, start + count, vec4(ball.centre, ball.amplitude));
        imageStore(listed_extras, start + count, uvec4(terms, ball.color, tag_of(ball.number, 0)));
    }
    count++;
}

void main() {
    int brick = begin_item();
    fills = disguised(push.fills) != 0;
    middle = brick_centre(key_node(texelFetch(brick_keys, brick).xy));
    half_size = vec3(brick_half_side());
    start = fills ? int(imageLoad(list_starts, brick).x) : 0;
    count = int(saved(0, vec4(0)).x);
    report(walk_box(middle - half_size, middle + half_size, 1.0, push.levels,
                    push.round.index * BUDGET, BUDGET, true));
    save(0, vec4(count));
    if (!fills && !is_idle()) imageStore(list_starts, brick, uvec4(count));
}
