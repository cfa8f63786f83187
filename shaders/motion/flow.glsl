// What every shader of the liquid starts with. docs/liquid.md gives the method.
#include "dispatch.glsl"
#include "motion/flow.h"
#include "motion/fixed.h"

CONSTANT(int, DIMS) = 3;

UNIFORM(FlowPlan, plan_block);

FlowPlan plan;

const float LIST_RADIUS = 2.1; // a little past the kernel's 2, and the side of a cell
const int QUADS = DIMS == 2 ? NEIGHBOR_QUADS_2D : NEIGHBOR_QUADS_3D;
const int STATE_TEXELS = DIMS - 1;

// A ball's tag is its number in the scene with its group above, then 1 / mass, its memory of being
// squeezed, and its pressure. A neighbour's entry is its place, with a bit for another group's.
const int NUMBER_BITS = 24;
const uint NUMBER_MASK = (1u << NUMBER_BITS) - 1u;

// A constant zero lets the compiler drop the third axis.
vec3 in_dims(vec3 v) {
    return DIMS == 2 ? vec3(v.xy, 0) : v;
}

float dot_in_dims(vec3 a, vec3 b) {
    return DIMS == 2 ? dot(a.xy, b.xy) : dot(a, b);
}

// Its columns are the liquid's axes.
mat3 liquid_axes() {
    return mat3(plan.axis_x.xyz, plan.axis_y.xyz, plan.axis_z.xyz);
}

vec3 within_walls(vec3 position) {
    return in_dims(clamp(position, plan.low.xyz, plan.high.xyz));
}

// Rows of cells are scattered over a table that wraps, so memory does not depend on the bounds.
int cell_key(vec3 position) {
    ivec3 cell = ivec3(floor(clamp(position / LIST_RADIUS, -1e9, 1e9)));
    return (cell.x + cell.y * plan.row_stride + cell.z * plan.layer_stride) & plan.key_mask;
}

// In 2D one texel holds the position and the velocity.
#define POSITION(states, index) in_dims(texelFetch(states, (index) * STATE_TEXELS).xyz)
#define VELOCITY(states, index) \
    (DIMS == 2 ? vec3(texelFetch(states, index).zw, 0) : texelFetch(states, 2 * (index) + 1).xyz)
#define STORE_STATE(states, index, position, velocity) { \
    imageStore(states, (index) * STATE_TEXELS, \
               DIMS == 2 ? vec4(position.xy, velocity.xy) : vec4(position, 0)); \
    if (DIMS == 3) imageStore(states, 2 * (index) + 1, vec4(velocity, 0)); }
