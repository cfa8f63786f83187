// Chooses the pixels for `trace_paths`: first those that show glass or metal, for one path each, and
// then those at an edge or a contrast, for more.
#version 450
#include "rays/pixel_pass.glsl"
#include "rays/edges.glsl"
#include "rays/styles.glsl"
#include "rays/find_edge.glsl"

CONSTANT(bool, ANTIALIASES) = false;

READS(uint, pixels);
WRITES(uint, jobs);   // 1 for each pixel that has paths
WRITES(uvec2, marks); // where they start, and their number

// Differences from a neighbour, in sRGB, at which a pixel takes 4 paths, and 8.
const float SOME_CONTRAST = 0.06, STRONG_CONTRAST = 0.35;

vec3 color_at(ivec2 pixel) {
    int row = clamp(pixel.y - frame.canvas_first_row, 0, frame.canvas_rows - 1);
    int index = row * frame.pitch + clamp(pixel.x, 0, frame.size.x - 1);
    return unpackUnorm4x8(texelFetch(pixels, index).x).rgb;
}

// An even slope needs no more paths, so opposite neighbours count by their mean.
float contrast_at(ivec2 pixel) {
    vec3 own = color_at(pixel), most = vec3(0);
    [[unroll]] for (int i = 0; i < 4; i++) {
        ivec2 way = i < 3 ? ivec2(1, i - 1) : ivec2(0, 1);
        most = max(most, abs(color_at(pixel + way) + color_at(pixel - way) - 2.0 * own));
    }
    return max(max(most.r, most.g), most.b);
}

void main() {
    Seen seen = load_seen();
    bool mirrors = seen.hits && has_style(seen.group, MIRROR_STYLES);
    int paths = int(mirrors);
    float start = max(seen.distance - 2.0 * pixel_size(seen.distance) - 1e-5 * seen.distance, 0.0);
    if (ANTIALIASES) {
        Edge edge = edge_at(seen);
        float contrast = mirrors ? contrast_at(seen.pixel) : 0.0;
        bool has_specks = (seen.flags & HIT_PASSED_SPECKS) != 0;
        paths = edge.is_silhouette           ? (has_specks ? 16 : 8)
                : contrast > STRONG_CONTRAST ? 8
                                             : 4 * int(edge.is_crease || contrast > SOME_CONTRAST);
        start = edge.start;
    }
    if (!seen.exists) return;
    bool counts = paths > 0 && seen.pixel.x < frame.size.x && is_on_canvas(seen.pixel);
    imageStore(jobs, invocation_index(), uvec4(counts));
    if (counts) imageStore(marks, invocation_index(), uvec4(floatBitsToUint(start), paths, 0, 0));
}
