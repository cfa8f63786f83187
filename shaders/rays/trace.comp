// Traces a square of pixels: from the camera, or from what the camera saw to the light. One
// pipeline does both, since on a software driver building it takes as long as drawing a picture.
#version 450
#include "dispatch.glsl"
#include "field/balls.glsl"
#include "color.glsl"
#include "rays/frame.glsl"
#include "rays/hit.glsl"
#include "rays/packet.glsl"
#include "rays/camera_rays.glsl"

WRITES(uvec2, job_states);
WRITES(uvec4, hits);

// Changes of the field across a pixel, in thresholds, for the flags of hit.glsl.
const float GENTLE_RISE = 0.03, UNRESOLVED_RISE = INVERSE_SQUARE ? 1e-4 : 1e-5;

// A shadow ray may meet the surface from its start. The tree's unit is about the largest radius.
const float FIRST_SHADOW_STEP = 12.0;

ivec2 corner;

ivec2 pixel_of(int index) {
    return corner + ivec2(index & (1 << push.side_bits) - 1, index >> push.side_bits);
}

// Unlike pixel_index, this lets a job at the picture's edge write to the padding.
int hit_index(ivec2 pixel) {
    return (pixel.y - frame.first_row) * frame.pitch + pixel.x;
}

bool are_shadow_rays() {
    return push.kind == RAYS_TO_LIGHT;
}

float error_scale() {
    return are_shadow_rays() ? 100.0 : 1.0;
}

// Fresh memory is costly to read on a software driver, so a camera's rays all read one texel.
uvec4 seen_at(ivec2 pixel) {
    return imageLoad(hits, mix(0, hit_index(pixel), are_shadow_rays() && unfinished != 0));
}

vec3 to_light(ivec2 pixel) {
    vec2 on_light = interleaved_disc_point(pixel);
    return frame.light.xyz + on_light.x * frame.light_u.xyz + on_light.y * frame.light_v.xyz;
}

// A ray to the light starts a little past the camera ray's hit, clear of its rounding.
Ray ray_of(int index) {
    ivec2 pixel = pixel_of(index);
    Ray sight = camera_ray(vec2(pixel) + 0.5);
    vec3 light = normalize(to_light(pixel));
    float t = mix(0.0, uintBitsToFloat(seen_at(pixel).x), are_shadow_rays());
    float rounding = mix(0.0, 1e-5 * (2.0 * t + length(frame.eye.xyz)), are_shadow_rays());
    vec3 origin = sight.origin + t * sight.direction + rounding * light;
    vec3 direction = mix(sight.direction, light, bvec3(are_shadow_rays()));
    return Ray(origin, direction, chord_of(origin, direction).end, frame.is_inside);
}

uint flags_of(float distance, Surface surface) {
    float pixel = pixel_size(distance), rise = surface.steepness * pixel;
    bool is_gentle = INVERSE_SQUARE && rise < GENTLE_RISE;
    bool is_unresolved = any(bvec2(rise < UNRESOLVED_RISE, pixel < 5e-7 * length(frame.eye.xyz)));
    uint of_surface = uint(is_gentle) * HIT_IS_GENTLE | uint(is_unresolved) * HIT_IS_UNRESOLVED |
                      uint(surface.group) << HIT_GROUP_SHIFT;
    return uint(passed_specks) * HIT_PASSED_SPECKS | mix(0u, of_surface, distance < NO_SURFACE);
}

// Where the surface faces away from the light, it is in shadow at once. From inside, it is lit.
void finish(int index, Ray ray, float distance, Surface surface) {
    if (CROPS && are_shadow_rays() && distance == NO_SURFACE) return;
    ivec2 pixel = pixel_of(index);
    take_cap(ray, distance, surface);
    bool is_lit = any(bvec2(frame.is_inside != 0, dot(surface.normal, to_light(pixel)) > 0.0));
    uint color = pack_pixel(vec4(srgb_from_linear(surface.color), 0), false);
    uvec4 hit = uvec4(floatBitsToUint(distance), is_lit ? LIT : SHADOWED,
                      pack_normal(surface.normal), color << 8 | flags_of(distance, surface));
    uvec4 shadowed = imageLoad(hits, hit_index(pixel));
    shadowed.y = SHADOWED;
    imageStore(hits, hit_index(pixel), mix(hit, shadowed, bvec4(are_shadow_rays())));
}

// A bit for each of the job's pixels that has a ray to trace.
uint first_rays(bool exists) {
    int count = 1 << 2 * push.side_bits;
    uint rays = exists ? (1 << count) - 1 : 0;
    int index = exists && are_shadow_rays() && push.round.index == 0 ? 0 : count;
    while (index < count) {
        uvec4 seen = imageLoad(hits, hit_index(pixel_of(index)));
        bool is_known =
            any(bvec3(uintBitsToFloat(seen.x) == NO_SURFACE, seen.y != LIT, frame.is_inside != 0));
        rays &= ~(uint(is_known) << index);
        if (++index == count) break;
    }
    return rays;
}

// Each group takes 8 x 8 jobs, and each eight lanes 4 x 2 of them.
ivec2 job_corner() {
    int group_side = 8 << push.side_bits;
    ivec2 groups = ivec2(frame.size.x, frame.rows) + group_side - 1 >> 3 + push.side_bits;
    ivec2 group = column_and_row(group_index(), groups.x);
    group.y = interleaved(group.y, groups.y);
    int lane = int(gl_LocalInvocationID.x);
    ivec2 job = ivec2(lane & 3 | lane >> 1 & 4, lane >> 2 & 1 | lane >> 3 & 6);
    return (group * 8 + job << push.side_bits) + ivec2(0, frame.first_row);
}

void main() {
    load_scene();
    frame = frame_block;
    push = push_block;
    corner = job_corner();
    bool exists = corner.x < frame.size.x && corner.y < frame.first_row + frame.rows;
    ivec2 place = corner - ivec2(0, frame.first_row) >> push.side_bits;
    int job = exists ? place.y * (frame.pitch >> push.side_bits) + place.x : 0;
    uvec2 saved = imageLoad(job_states, push.round.index != 0 ? job : 0).xy;
    uvec2 before = mix(uvec2(0, first_rays(exists)), saved, bvec2(exists && push.round.index != 0));
    resume(before);
    skip_to_crop(!are_shadow_rays());
    trace(!are_shadow_rays(), INVERSE_SQUARE && are_shadow_rays() ? FIRST_SHADOW_STEP : NO_SURFACE);
    if (exists) imageStore(job_states, job, progress_since(before).xyxy);
    if (unfinished != 0) ask_for_round(push.round, push.groups);
}
