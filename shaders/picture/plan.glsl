// The plan of a 2D picture, at bindings 4 and 5, after the balls'.
#include "picture/plan.h"

layout(constant_id = 1) const bool TINT = false; // inverse-square's colours, not its field
layout(constant_id = 2) const bool SPECKS = false;
layout(constant_id = 3) const bool LIFTED = false; // some balls lie off the plane
layout(constant_id = 4) const bool COLORS = false;
layout(constant_id = 5) const bool MANY_LEVELS = false;
layout(constant_id = 6) const bool TREE = false;
layout(constant_id = 7) const bool ALIKE = false; // all the balls have one radius and one weight
layout(constant_id = 8) const bool AREAS = false; // this sum also adds up the specks' area
const bool ENDLESS = KERNEL == KERNEL_INVERSE_SQUARE && !TINT;

layout(binding = 4) uniform PlanBlock { Plan plan_block; };
READS(5, uvec4, plan_texels);

Plan plan;

// Call first in main.
void load_plan() {
    load_scene();
    plan = plan_block;
    plan.tree_height = disguised(plan.tree_height);
}

Level load_level(int index) {
    if (!MANY_LEVELS) return plan.levels[0];
    vec4 lengths = uintBitsToFloat(texelFetch(plan_texels, 2 * index));
    ivec4 cells = ivec4(texelFetch(plan_texels, 2 * index + 1));
    return Level(lengths.xy, lengths.zw, cells.xy, cells.z, 0);
}

// How far a level's cells start before the field's grid, in pixels.
vec2 level_shift(Level level) {
    return TREE ? vec2(0) : level.reach - 0.5;
}

vec2 to_pixels(vec2 position) {
    precise vec2 pixels = (position - plan.origin.xy - plan.origin.zw) * plan.scale;
    return pixels;
}

// A ball's squared distance from the plane, in pixels.
float height2_of(Shape shape, Look look) {
    vec2 off_plane = vec2(shape.centre.z - plan.plane, look.offset) * plan.scale.x;
    return LIFTED ? dot(off_plane, off_plane) : 0.0;
}

// The most pixels that a ball of this support may reach, once specks are spread.
float spread_support(float support) {
    float pixels = support * plan.scale.x * (TINT ? TINT_REACH : 1.0);
    if (TINT) return max(pixels, MIN_SUPPORT);
    return SPECKS ? max(pixels, clamp(2.0 * pixels, MIN_SUPPORT, SPECK_SUPPORT)) : pixels;
}
