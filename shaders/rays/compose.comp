// Colours each pixel by the ray through its centre, and marks those that need more rays.
#version 450
#include "rays/pixel_pass.glsl"
#include "rays/edges.glsl"
#include "rays/light.glsl"
#include "rays/scenery.glsl"
#include "rays/smooth.glsl"
#include "rays/find_edge.glsl"

CONSTANT(bool, MARKS_EDGES) = true;

WRITES(uint, pixels);
WRITES(uvec2, lights); // as pixel_light.glsl reads them
WRITES(uint, edge_jobs); // 1 in each slot that has a job
WRITES(uvec4, edge_states);

void store_light(vec2 reaches, uint mark, vec4 background) {
    imageStore(lights, invocation_index(),
               uvec4(packUnorm2x16(reaches) & ~LIGHT_IS_CREASE | mark, pack_pixel(background, false), 0, 0));
}

void main() {
    Seen seen = load_seen();
    scenery = scenery_block;
    vec2 reaches = (STYLES & LIT_STYLES) != 0 ? smoothed_light(seen, ivec2(0, 1)) : vec2(1);
    vec3 color = styled(seen.group, unpack_linear(seen.color), seen.normal, seen.direction, reaches);
    vec4 background = background_at(vec2(seen.pixel) + 0.5);
    if (is_on_canvas(seen.pixel))
        imageStore(pixels, canvas_index(seen.pixel),
                   uvec4(finished_pixel(seen.hits ? color : vec3(0), float(seen.hits), background)));
    if ((STYLES & MIRROR_STYLES) != 0 && seen.exists) store_light(reaches, 0, background);
    if (!MARKS_EDGES || !seen.exists) return;

    // A block has the same job in any band, even one that shows only half of it.
    Edge edge = edge_at(seen);
    bool counts = seen.pixel.x < frame.size.x &&
                  (is_on_canvas(seen.pixel) || is_on_canvas(seen.pixel ^ ivec2(0, 1)));
    uint mark = counts && edge.is_crease ? LIGHT_IS_CREASE : 0;
    store_light(reaches, mark, background);
    if (!counts || !edge.is_crease && !edge.is_silhouette) return;
    uint rays = edge.is_crease ? crease_rays(seen.pixel) : 0xffff;
    imageStore(edge_jobs, edge.is_crease ? block_slot(seen.pixel) : invocation_index(), uvec4(1));
    if (edge.is_gentle) rays |= EDGE_IS_GENTLE;
    imageStore(edge_states, invocation_index(), uvec4(0, 0, floatBitsToUint(edge.start), rays));
}
