// Places each obstacle for one stretch, on its way from its last pose to its new one: at the
// stretch's start and a moment later, as element.glsl takes shapes whose support is their surface.
#version 450
#include "motion/flow.glsl"
#include "field/rotation.glsl"

READS(vec4, poses); // place, box, scale and rotation; before the step, then after it
WRITES(vec4, obstacles);
PUSH(Stretch, stretch);

vec4 part_of_pose(int obstacle, int part, float time) {
    vec4 before = texelFetch(poses, 8 * obstacle + part);
    return before + time * (texelFetch(poses, 8 * obstacle + 4 + part) - before);
}

// Returns the radius of a sphere around it.
float store_pose(int obstacle, int texel, float time) {
    vec4 place = part_of_pose(obstacle, 0, time) / plan.spacing;
    vec3 box = part_of_pose(obstacle, 1, time).xyz / plan.spacing;
    vec3 scale = part_of_pose(obstacle, 2, time).xyz;
    mat3 axes = transpose(liquid_axes()) * rotation_of(part_of_pose(obstacle, 3, time));
    float radius = max(place.w, 1e-3);
    imageStore(obstacles, texel, vec4(place.xyz * liquid_axes(), 1.0 / radius));
    [[unroll]] for (int axis = 0; axis < 3; axis++)
        imageStore(obstacles, texel + 1 + axis, vec4(axes[axis] / scale[axis], box[axis] / radius));
    return max(max(scale.x, scale.y), scale.z) * radius + length(scale * box);
}

void main() {
    plan = plan_block;
    int obstacle = invocation_index(), texel = OBSTACLE_TEXELS * obstacle;
    if (obstacle >= plan.obstacle_count) return;
    float size = store_pose(obstacle, texel + 1, stretch.start);
    float later_size = store_pose(obstacle, texel + 5, stretch.start + stretch.share / MOMENTS);
    vec4 place = part_of_pose(obstacle, 0, stretch.start) / plan.spacing;
    vec4 last_place = part_of_pose(obstacle, 0, stretch.start + stretch.share) / plan.spacing;
    float reach = size + MOMENTS * max(later_size - size, 0.0) + distance(place.xyz, last_place.xyz);
    bool exists = place.w > 0.0 || last_place.w > 0.0;
    imageStore(obstacles, texel, vec4(place.xyz * liquid_axes(), exists ? reach : -1e30));
}
