// The plan of a 2D picture.
#include "picture/plan.h"

CONSTANT(int, SUM_KIND) = SUM_FIELD;
CONSTANT(int, SPECK_KIND) = SPECKS_NONE;
RARE_CONSTANT(bool, LIFTED); // some balls lie off the plane
CONSTANT(bool, COLORS) = false;
CONSTANT(int, CELL_KIND) = CELLS_ONE_GRID;
CONSTANT(bool, ALIKE) = false; // all the balls have one radius and one weight
RARE_CONSTANT(int, SHAPE_KIND);
RARE_CONSTANT(bool, SIFTS); // the shapes are long and thin
RARE_CONSTANT(bool, GROUPED);
RARE_CONSTANT(bool, HALOS); // the balls are spheres, as SPHERE_HALO says

const bool BLENDS = SUM_KIND != SUM_FIELD;
const bool UNBOUNDED = KERNEL == KERNEL_INVERSE_SQUARE && !BLENDS; // the terms have no reach
const bool SPECKS = SPECK_KIND != SPECKS_NONE;
const bool AREAS = SPECK_KIND == SPECKS_SPREAD_AND_MEASURED;
const bool TREE = CELL_KIND == CELLS_TREE;

UNIFORM(Plan, plan_block);
READS(uvec4, plan_texels);

Plan plan;

// Call first in main.
void load_plan() {
    load_scene();
    plan = plan_block;
    plan.tree_height = disguised(plan.tree_height);
}

Level load_level(int index) {
    if (CELL_KIND != CELLS_GRIDS) return plan.levels[0];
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
float height2_of(Place ball, Look look) {
    vec2 off_plane = vec2(ball.centre.z - plan.plane, look.offset) * plan.scale.x;
    return LIFTED ? min(dot(off_plane, off_plane), 1e36) : 0.0;
}

// The most pixels that a ball of this support may reach, once specks are spread.
float spread_support(float support) {
    float pixels = support * plan.reach_scale;
    if (BLENDS) return max(pixels, MIN_SUPPORT);
    if (HALOS && SHAPE_KIND != SHAPES_NONE) return pixels + LONGEST_HALO + CORE_SPREAD;
    if (HALOS) return max(pixels + SPHERE_HALO, MIN_SUPPORT);
    if (!SPECKS) return pixels;
    return max(pixels, clamp(2.0 * pixels, MIN_SUPPORT, SPECK_SUPPORT)) +
           (SHAPE_KIND > SHAPES_ELLIPSES ? CORE_SPREAD : 0.0);
}

// Of a speck's term once it is spread, with `base` as its share of q2 for lying off the plane.
float speck_amplitude(float amplitude, float base) {
    float peak = kernel_value(kernel, 0.0), highest = SPECK_PEAK * scene.threshold / peak;
    return clamp(amplitude * kernel_value(kernel, base) / peak, -highest, highest);
}
