// Traces a square of pixels: from the camera, or from what the camera saw to the light. One
// pipeline does both, since on a software driver building it takes as long as drawing a picture.
#version 450
#include "dispatch.glsl"
#include "balls.glsl"
#include "colour.glsl"
#define FRAME_BINDING 7
#include "rays/frame.glsl"
#include "rays/bundle.glsl"

WRITES(9, uvec4, ray_states);
READS(10, uvec4, camera_rays);

ivec2 corner;

ivec2 pixel_of(int ray) {
    return corner + ivec2(ray & (1 << push.side_bits) - 1, ray >> push.side_bits);
}

bool casts_shadows() {
    return push.kind == RAYS_TO_LIGHT;
}

float laxity(int stretch) {
    return casts_shadows() ? 100.0 : 1.0;
}

vec3 direction_of(int ray) {
    ivec2 pixel = pixel_of(ray);
    vec2 place = vec2(pixel) + 0.5, on_light = 2.0 * interleaved_point(pixel) - 1.0;
    vec3 to_light =
        frame.light.xyz + on_light.x * frame.light_u.xyz + on_light.y * frame.light_v.xyz;
    return normalize(mix(camera_ray(place), to_light, bvec3(casts_shadows())));
}

uint side_flag() {
    return side < 0.0 ? RAY_INSIDE : 0;
}

void save_progress(int ray, float distance, float length) {
    imageStore(ray_states, pixel_index(pixel_of(ray)),
               uvec4(floatBitsToUint(vec2(distance, length)), 0, flags | side_flag()));
}

void finish(int ray, float distance, Surface surface) {
    imageStore(ray_states, pixel_index(pixel_of(ray)),
               uvec4(floatBitsToUint(distance), pack_normal(surface.normal),
                     pack_pixel(vec4(srgb_from_linear(surface.colour), 1), false),
                     flags | side_flag() | RAY_FINISHED));
}

// A ray to the light starts at the camera ray's hit. Where that faces away it is in shadow at once,
// and with no hit, or from inside, it is lit.
uvec4 start_shadow_ray(int ray) {
    uvec4 seen = texelFetch(camera_rays, casts_shadows() ? pixel_index(pixel_of(ray)) : 0);
    float t = uintBitsToFloat(seen.x);
    vec3 normal = unpack_normal(seen.y);
    vec3 point = frame.eye.xyz + t * camera_direction(vec2(pixel_of(ray)) + 0.5);
    bool is_lit = t == NO_SURFACE || (seen.w & (RAY_INSIDE | RAY_FINISHED)) != RAY_FINISHED;
    origins[ray] = is_lit ? vec3(0) : point + normal * (2e-6 * (t + length(point)));
    bool is_known = is_lit || dot(normal, direction_of(ray)) <= 0.0;
    return uvec4(floatBitsToUint(is_lit ? NO_SURFACE : 0.0), 0, 0, is_known ? RAY_FINISHED : 0);
}

void start_ray(int ray) {
    ivec2 pixel = pixel_of(ray);
    bool exists = pixel.x < frame.size.x && pixel.y < frame.first_row + frame.rows;
    uvec4 fresh = start_shadow_ray(ray);
    // On a software driver, reading fresh memory before writing it doubles the cost of its pages.
    uvec4 saved = imageLoad(ray_states, push.round != 0 ? pixel_index(pixel) : 0);
    uvec4 state = push.round != 0 ? saved : casts_shadows() ? fresh : uvec4(0);
    distances[ray] = uintBitsToFloat(state.x);
    if (exists && push.round == 0) imageStore(ray_states, pixel_index(pixel), state);
    if (!exists || (state.w & RAY_FINISHED) != 0) return;
    if (unfinished == 0) resumed_length = uintBitsToFloat(state.y);
    if ((state.w & RAY_INSIDE) != 0) side = -1.0;
    flags |= state.w & RAY_PASSED_SPECKS;
    unfinished |= 1 << ray;
}

// Each group takes 8 x 8 jobs, and each eight lanes 4 x 2 of them. Rows of groups alternate between
// the first and the second half of the dispatch, which a software driver gives to two threads.
ivec2 job_corner() {
    int group_side = 8 << push.side_bits;
    ivec2 groups = ivec2(frame.size.x, frame.rows) + group_side - 1 >> 3 + push.side_bits;
    ivec2 group = column_and_row(group_index(), groups.x);
    int first_half = groups.y + 1 >> 1;
    group.y = group.y < first_half ? 2 * group.y : 2 * (group.y - first_half) + 1;
    int lane = int(gl_LocalInvocationID.x);
    ivec2 job = ivec2(lane & 3 | lane >> 1 & 4, lane >> 2 & 1 | lane >> 3 & 6);
    return (group * 8 + job << push.side_bits) + ivec2(0, frame.first_row);
}

void main() {
    load_scene();
    frame = frame_block;
    push = push_block;
    corner = job_corner();
    unfinished = 0, side = 1.0, resumed_length = 0.0, flags = 0;
    int ray = 0;
    do start_ray(ray);
    while (++ray < 1 << 2 * push.side_bits);
    trace();
    if (unfinished != 0) ask_for_round(push.next_groups);
}
