// Writes the elements as the other passes are to see them: from another origin, one group alone, and
// with each shape as a ball around its support and the rows of element.glsl's Shape.
#version 450
#include "dispatch.glsl"
#include "field/rotation.glsl"

CONSTANT(bool, HAS_REMAINDERS) = false;
CONSTANT(bool, SHAPED) = false;

// In a host's buffer each but the remainder follows the last.
READS(vec4, places);
READS(uvec4, looks);
READS(vec4, boxes);
READS(vec4, scales);
READS(vec4, rotations);
READS(vec4, remainders);
WRITES(vec4, derived_places);
WRITES(vec4, shape_rows);
PUSH(DerivePush, push);

int texel_of(int index, int plane) {
    return index * push.stride + (push.stride > 1 ? plane : 0);
}

// Near the new origin the difference of the floats is exact, and the remainders then give back what
// rounding had taken.
vec3 shifted(vec3 centre, int index) {
    vec3 remainder = HAS_REMAINDERS ? texelFetch(remainders, index).xyz : vec3(0);
    precise vec3 moved = (centre - push.shift.xyz) + (remainder - push.remainder.xyz);
    return moved;
}

// Returns the radius of a ball whose support holds the shape's, as mb_bounding_radius does.
float store_shape(int index, float radius) {
    vec3 box = texelFetch(boxes, texel_of(index, 2)).xyz;
    vec3 scale = texelFetch(scales, texel_of(index, 3)).xyz;
    scale = scale == vec3(0) ? vec3(1) : scale;
    mat3 axes = rotation_of(texelFetch(rotations, texel_of(index, 4)));
    float bounding = max(max(scale.x, scale.y), scale.z) * radius +
                     length(scale * box) / push.support_scale;
    float kept = max(radius, 1e-30);
    [[unroll]] for (int axis = 0; axis < 3; axis++)
        imageStore(shape_rows, 3 * index + axis,
                   vec4(axes[axis] * (bounding / (kept * scale[axis])),
                        box[axis] / (kept * push.support_scale)));
    bool is_sound = all(greaterThan(scale, vec3(0))) && all(greaterThanEqual(box, vec3(0)));
    return radius > 0.0 && is_sound ? bounding : 0.0;
}

void main() {
    int index = invocation_index();
    if (index >= push.count) return;
    vec4 place = texelFetch(places, texel_of(index, 0));
    vec3 centre = shifted(place.xyz, index);
    float radius = SHAPED ? store_shape(index, place.w) : place.w;
    int group = int(min(texelFetch(looks, texel_of(index, 1)).w, push.last_group));
    bool is_sharp = all(lessThan(abs(centre) / push.sharp_radii, vec3(radius)));
    bool is_kept = is_sharp && (push.group < 0 || group == push.group);
    imageStore(derived_places, index, vec4(centre, is_kept ? radius : 0.0));
}
