// Finds the nearest point of the edge, for each pixel beside it: see outline.glsl.
#version 450
#include "dispatch.glsl"
#include "picture/leads.glsl"
#include "picture/outline.glsl"
#include "picture/plan.h"

CONSTANT(bool, SPECKS) = false;
CONSTANT(bool, GROUPED) = false;

READS(float, field);
WRITES(uint, offsets);
PUSH(OutlinePush, push_block);

OutlinePush push;

float value_at(int plane, ivec2 pixel) {
    return texelFetch(field, plane * push.size.x * push.size.y + pixel_index(pixel, push.size)).x;
}

// Left, right, above and below.
vec4 values_around(int plane, ivec2 pixel) {
    return vec4(value_at(plane, pixel - ivec2(1, 0)), value_at(plane, pixel + ivec2(1, 0)),
                value_at(plane, pixel - ivec2(0, 1)), value_at(plane, pixel + ivec2(0, 1)));
}

// Positive inside, and about straight across the edge.
vec4 straighten(vec4 values) {
    return (pow(clamp(values / push.threshold, 1e-9, 1e12), vec4(push.power)) - 1.0) / push.power;
}

// Along one axis, at a pixel inside, from the falls to its two neighbours. One that lies past the
// balls' reach understates its fall, and then the other side tells more.
float slope_of(vec2 falls, vec2 values) {
    if (min(values.x, values.y) > push.threshold) return 0.5 * (falls.x - falls.y);
    bool falls_back = values.x < values.y;
    vec2 outward = falls_back ? vec2(falls.x, -falls.y) : vec2(falls.y, -falls.x);
    float fall = min(values.x, values.y) > 0.0 ? outward.x : max(outward.x, outward.y);
    return falls_back ? fall : -fall;
}

// The offset to the edge's tangent, as the pixel `inward` away knows it, which is inside.
vec2 offset_to_tangent(ivec2 pixel, ivec2 inward) {
    vec4 around = values_around(PLANE_VALUES, pixel + inward);
    float height = straighten(vec4(value_at(PLANE_VALUES, pixel + inward))).x;
    vec4 falls = height - straighten(around);
    vec2 slope = vec2(slope_of(falls.xy, around.xy), slope_of(falls.zw, around.zw));
    return slope * ((dot(slope, vec2(inward)) - height) / max(dot(slope, slope), 1e-20));
}

// A speck has no edge to find, so the middle of its area stands in.
uint speck_offset(ivec2 pixel) {
    float own = value_at(PLANE_AREAS, pixel);
    vec4 around = values_around(PLANE_AREAS, pixel);
    vec2 pull = around.yw - around.xz, total = own + around.xz + around.yw;
    return own > 0.0 ? pack_offset(pull / total) : NO_EDGE;
}

// The line where the pixel's group meets another is an edge of both.
uint seam_offset(ivec2 pixel) {
    uvec4 own = uvec4(floatBitsToUint(value_at(PLANE_LEADS, pixel)));
    vec4 ahead = lead_at(own, floatBitsToUint(values_around(PLANE_LEADS, pixel)));
    vec2 slope = 0.5 * (ahead.yw - ahead.xz);
    vec2 offset = -slope * (margins_of(own).x / max(dot(slope, slope), 1e-30));
    return any(lessThan(ahead, vec4(0))) ? pack_offset(clamp(offset, -1.0, 1.0)) : NO_EDGE;
}

uint offset_at(ivec2 pixel) {
    float own = value_at(PLANE_VALUES, pixel);
    vec4 around = values_around(PLANE_VALUES, pixel);
    bool is_inside = own > push.threshold;
    if (all(equal(greaterThan(around, vec4(push.threshold)), bvec4(is_inside)))) {
        if (GROUPED && is_inside) return seam_offset(pixel);
        return SPECKS && !is_inside && own > -push.threshold ? speck_offset(pixel) : NO_EDGE;
    }
    vec2 highest = max(around.xz, around.yw);
    ivec2 inward = highest.x > highest.y ? ivec2(around.x > around.y ? -1 : 1, 0)
                                         : ivec2(0, around.z > around.w ? -1 : 1);
    return pack_offset(offset_to_tangent(pixel, is_inside ? ivec2(0) : inward));
}

void main() {
    push = push_block;
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    uint offset = settled(offset_at(pixel));
    if (pixel.x < push.size.x)
        imageStore(offsets, push.plane * push.size.x * push.size.y + pixel_index(pixel, push.size), uvec4(offset));
}
