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
                ray.w & 0xff);
}

// Where a point that another pixel shows lies from this one's, in pixels at this one's distance.
vec3 apart(Seen seen, ivec2 pixel, float distance) {
    float ratio = min(distance / max(seen.distance, 1e-20), 1e3);
    return (camera_direction(vec2(pixel) + 0.5) * ratio - seen.direction) / frame.pixel_angle;
}
