// Colours each pixel by the ray through its centre, and marks those that need more rays.
#version 450
#include "rays/pixel_pass.glsl"
#include "rays/edges.glsl"
#include "rays/light.glsl"

CONSTANT(int, STYLE) = STYLE_GLOSSY;
CONSTANT(bool, ANTIALIAS) = true;
// 2 where the samples are the hits themselves, which start with the same two words.
CONSTANT(int, SAMPLE_STRIDE) = 1;

READS(uvec2, samples);
WRITES(uint, pixels);
WRITES(uint, lights);
WRITES(uint, edge_jobs); // 1 in each slot that has a job
WRITES(uvec4, edge_states);

// The mean over 4 x 4 pixels, of those that show the same piece of surface. Their samples are
// interleaved (Keller and Heidrich, 2001).
vec2 light_reaching(Seen seen) {
    // On the tangent plane, distance changes by this share from one pixel to the next.
    float facing = max(-dot(seen.normal, seen.direction), 0.1);
    vec2 tilt = vec2(dot(seen.normal, frame.right.xyz), dot(seen.normal, frame.down.xyz)) / facing;
    float tolerance = seen.is_resolved ? frame.pixel_angle * (2.0 + 2.0 / facing) : 1.0;
    float inverse_distance = 1.0 / max(seen.distance, 1e-20);
    vec3 sum = vec3(0);
    for (int tap = seen.hits ? 0 : 16; tap < 16; tap++) {
        ivec2 shift = ivec2(tap & 3, tap >> 2) - 1;
        uvec2 other = texelFetch(samples, SAMPLE_STRIDE * pixel_index(seen.pixel + shift)).xy;
        float off_plane =
            min(uintBitsToFloat(other.x) * inverse_distance, 1e3) - 1.0 - dot(tilt, vec2(shift));
        float weight = clamp(2.0 - abs(off_plane) / tolerance, 1e-6, 1.0);
        sum += weight * vec3(unpackUnorm2x16(other.y), 1);
        if (tap == 15) break;
    }
    return sum.xy / max(sum.z, 1e-9);
}

struct Edge {
    bool is_silhouette; // the background shows, or a speck might
    bool is_crease;     // one surface hides another or bends sharply
    bool is_gentle;
    float start;
};

// Where there may be specks to find, its rays start at the eye.
Edge edge_at(Seen seen) {
    float nearest = seen.distance;
    bool glints = STYLE == STYLE_GLOSSY &&
                  dot(reflect(seen.direction, seen.normal), frame.light.xyz) > GLINT_EDGE - 0.02;
    bool silhouette = (seen.flags & HIT_PASSED_SPECKS) != 0 && !seen.hits, crease = false;
    uint flags = 0;
    int tap = 0;
    do {
        ivec2 pixel = clamp(seen.pixel + column_and_row(tap, 3) - 1, ivec2(0), frame.size - 1);
        uvec4 other = texelFetch(hits, pixel_index(pixel));
        float distance = uintBitsToFloat(other.x);
        silhouette = silhouette || distance < NO_SURFACE != seen.hits;
        flags |= other.w;
        nearest = min(nearest, distance);
        bool beside = (tap & 1) != 0;
        bool steps = abs(dot(apart(seen, pixel, distance), seen.normal)) > 1.0;
        bool bends = dot(unpack_normal(other.z), seen.normal) < (glints ? 0.998 : 0.8);
        crease = crease || beside && (steps && seen.is_resolved || bends);
    } while (++tap < 9);
    bool from_eye = any(
        bvec3((seen.flags & HIT_PASSED_SPECKS) != 0, frame.is_inside != 0, nearest == NO_SURFACE));
    return Edge(silhouette, crease && !silhouette && seen.hits && STYLE != STYLE_MASK,
                (flags & HIT_IS_GENTLE) != 0,
                from_eye ? 0.0 : nearest * max(1.0 - EDGE_LEAD * frame.pixel_angle, 0.0));
}

void main() {
    Seen seen = load_seen();
    vec2 reaches = STYLE == STYLE_GLOSSY ? light_reaching(seen) : vec2(1);
    vec3 color = styled(STYLE, unpack_linear(seen.color), seen.normal, seen.direction, reaches);
    if (is_on_canvas(seen.pixel))
        imageStore(pixels, canvas_index(seen.pixel),
                   uvec4(finished_pixel(seen.hits ? color : vec3(0), float(seen.hits))));
    if (!ANTIALIAS || !seen.exists) return;

    // A block has the same job in any band, even one that shows only half of it.
    Edge edge = edge_at(seen);
    bool counts = seen.pixel.x < frame.size.x &&
                  (is_on_canvas(seen.pixel) || is_on_canvas(seen.pixel ^ ivec2(0, 1)));
    uint mark = counts && edge.is_crease ? LIGHT_IS_CREASE : 0;
    imageStore(lights, invocation_index(), uvec4(packUnorm2x16(reaches) & ~LIGHT_IS_CREASE | mark));
    if (!counts || !edge.is_crease && !edge.is_silhouette) return;
    uint rays = edge.is_crease ? crease_rays(seen.pixel) : 0xffff;
    imageStore(edge_jobs, edge.is_crease ? block_slot(seen.pixel) : invocation_index(), uvec4(1));
    if (edge.is_gentle) rays |= EDGE_IS_GENTLE;
    imageStore(edge_states, invocation_index(), uvec4(0, 0, floatBitsToUint(edge.start), rays));
}
