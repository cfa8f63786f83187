// What the passes that take one traced pixel an invocation start with.
#include "dispatch.glsl"
#include "color.glsl"
#include "kernel.h"
#include "rays/frame.glsl"
#include "rays/hit.glsl"

READS(uvec4, hits);

// The pixel's own ray.
struct Seen {
    ivec2 pixel;
    bool exists, hits;
    bool is_resolved; // see HIT_IS_UNRESOLVED
    float distance;
    vec3 direction, normal;
    uint light, color, flags;
    int group;
};

Seen load_seen() {
    frame = frame_block;
    ivec2 place = column_and_row(invocation_index(), frame.pitch);
    ivec2 pixel = place + ivec2(0, frame.first_row);
    uvec4 ray = texelFetch(hits, pixel_index(pixel));
    float distance = uintBitsToFloat(ray.x);
    return Seen(pixel, place.y < frame.rows, distance < NO_SURFACE,
                (ray.w & HIT_IS_UNRESOLVED) == 0, distance,
                camera_direction(vec2(pixel) + 0.5), unpack_normal(ray.z), ray.y, ray.w >> 8,
                ray.w & 0xff, int(ray.w >> HIT_GROUP_SHIFT & 15));
}

// Where a point that another pixel shows lies from this one's, in pixels at this one's distance.
vec3 apart(Seen seen, ivec2 pixel, float distance) {
    float size = max(pixel_size(seen.distance), 1e-20);
    vec2 shift = vec2(pixel - seen.pixel);
    distance = min(distance, 1e3 * seen.distance + 1e6 * frame.pixel_width);
    return (camera_direction(vec2(pixel) + 0.5) * distance - seen.direction * seen.distance +
            shift.x * frame.eye_right.xyz + shift.y * frame.eye_down.xyz) / size;
}
