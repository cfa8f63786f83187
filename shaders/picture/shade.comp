// Thresholds the field and colours the pixels. An invocation takes a few columns of some rows.
#version 450
#include "dispatch.glsl"
#include "color.glsl"
#include "kernel.h"
#include "picture/plan.h"
#include "backdrop.glsl"
#include "picture/leads.glsl"
#include "picture/seams.glsl"
#include "picture/outline.glsl"
#include "picture/packed_color.glsl"

CONSTANT(int, STYLES) = 1 << STYLE_FLAT; // a bit for each that the picture has
CONSTANT(bool, INVERSE_SQUARE) = false;
CONSTANT(bool, SPECKS) = false;
CONSTANT(bool, HALOS) = false; // as in plan.glsl
CONSTANT(bool, COLORS) = false;
CONSTANT(int, PALETTE) = 0; // the groups whose one colour `shading` holds
CONSTANT(bool, OPAQUE) = true; // of the background
CONSTANT(bool, ANTIALIAS) = true;
CONSTANT(int, ROWS) = 8;
UNROLLED_CONSTANT(int, QUADS); // of four pixels, across: 1 or 2
CONSTANT(bool, FLOODED) = false; // the distances to the edge are known
CONSTANT(bool, SEAMS) = false;   // groups differ in their look; QUADS is then 1
CONSTANT(bool, FOCUSED) = false; // the values are those of one group, as the others cut it
CONSTANT(bool, PLAIN_BACKDROP) = true;
CONSTANT(bool, CORED) = false; // some shapes have straight sides
CONSTANT(bool, SWELLS) = false; // as swell.comp has it

const bool MIXED = (STYLES & (STYLES - 1)) != 0;

Shading shading;

#include "picture/looks.glsl"

READS(vec4, field);
READS(float, field_values); // the same, one at a time
READS(uvec4, color_texels);
WRITES(uvec4, pixels);
READS(uvec4, edge_offsets);
READS(uint, color_values); // color_texels, one at a time
READS(vec2, tilts);
UNIFORM(Shading, shading_block);

#define EACH_QUAD [[unroll]] for (int quad = 0; quad < QUADS; quad++)

// The straightened field at four pixels, and a pixel away from each.
struct Stencil {
    vec4 here, left, right, above, below;
};

float inverse_threshold;

// A function of F that is negative inside and nearly straight across the edge, so that differences
// between pixels give the distance to the edge. For a lone inverse-square ball it is exact.
vec4 straighten(vec4 level) {
    if (HALOS) return 1.0 - pow(max(level, 1e-30), vec4(1.0 / 3.0));
    return INVERSE_SQUARE ? inversesqrt(max(level, 0.04)) - 1.0 : 1.0 - sqrt(max(level, 0.0));
}

vec4 load_levels(int texel) {
    return texelFetch(field, texel) * inverse_threshold;
}

// To first order (Taubin, 1994).
vec4 edge_distance(Stencil s) {
    vec4 across = s.right - s.left, down = s.below - s.above;
    return 2.0 * s.here * inversesqrt(across * across + down * down + 1e-24);
}

// A steep neighbour inflates the gradient, but the edge cannot cut a pixel unless the sign changes
// towards one of its neighbours.
vec4 edge_coverage(Stencil s, vec4 outside) {
    ivec4 own = floatBitsToInt(s.here);
    ivec4 changes = own ^ floatBitsToInt(s.left) | own ^ floatBitsToInt(s.right) |
                    own ^ floatBitsToInt(s.above) | own ^ floatBitsToInt(s.below);
    return mix(vec4(lessThan(own, ivec4(0))), clamp(0.5 - outside, 0.0, 1.0), lessThan(changes, ivec4(0)));
}

// Other balls' field swells a speck, and a negative one hides it.
vec4 speck_coverage(vec4 area, vec4 level) {
    vec4 own = INVERSE_SQUARE ? SPECK_PEAK * area / (area + 0.4) : vec4(SPECK_PEAK);
    vec4 swelling = 1.0 / max(1.0 - max(level - own, 0.0), 0.05);
    return clamp(area * swelling * clamp(1.0 + level, 0.0, 1.0), 0.0, 1.0);
}

// Makes a sphere of the typical radius a hemisphere, with a depth of 1 at its centre.
float depth_per_straightened() {
    return SPHERE_HALO / shading.relief;
}

// A slope taken across a seam would belong to neither group, so the own side is carried on.
Stencil within_group(Stencil s, mat4 ahead) {
    vec4 twice = 2.0 * s.here;
    return Stencil(s.here, mix(s.left, twice - s.right, lessThan(ahead[0], vec4(0))),
                   mix(s.right, twice - s.left, lessThan(ahead[1], vec4(0))),
                   mix(s.above, twice - s.below, lessThan(ahead[2], vec4(0))),
                   mix(s.below, twice - s.above, lessThan(ahead[3], vec4(0))));
}

// The slope of 1 / level, from the straightened values a pixel to either side.
vec4 relief_slope(vec4 before, vec4 after, vec4 inverse_root) {
    if (HALOS) return (after - before) * depth_per_straightened();
    return (after - before) * (INVERSE_SQUARE ? 1.0 + 0.5 * (after + before) : inverse_root * inverse_root * inverse_root);
}

// Every pole of inverse-square would raise a pimple. So the surface levels off where the balls that
// do not stand out would fill the place by themselves.
vec4 relief_kept(int texel, vec4 level, vec4 depth) {
    vec4 squares = texelFetch(field, PLANE_SQUARES * shading.plane + texel);
    vec4 crowd = clamp(level - sqrt(squares) * shading.squares_scale, 0.0, 1.414);
    vec4 rest = 1.0 - 0.5 * crowd * crowd;
    vec4 rim = max(1.0 - 5.0 * depth, 0.0); // of a pool, which stays rounded
    return (1.0 + 0.7 * crowd) * rest * rest * rest + 1.5 * crowd * rim * rim;
}

// Of the four pixels around a point on the edge, the one deepest inside is sure to have a colour.
int pixel_at_edge(int pixel, vec2 offset) {
    int pitch = 4 * shading.field_quads;
    ivec2 corner = ivec2(floor(offset));
    int first = pixel + corner.y * pitch + corner.x, deepest = first;
    float highest = -1e38;
    [[unroll]] for (int i = 0; i < 4; i++) {
        int other = first + (i >> 1) * pitch + (i & 1);
        float value = texelFetch(field_values, other).x;
        deepest = value > highest ? other : deepest;
        highest = max(highest, value);
    }
    return deepest;
}

uint lead_of(int pixel) {
    return floatBitsToUint(texelFetch(field_values, PLANE_LEADS * 4 * shading.plane + pixel).x);
}

int style_of(int group) {
    return (group > 7 ? shading.group_styles.y : shading.group_styles.x) >> 4 * (group & 7) & 15;
}

// Returns the distances to the nearest edge. An outline has that edge's colour and group, though
// within a group it keeps to that.
vec4 take_nearest_edge(int texel, vec4 level, inout uvec4 colors, inout Seams seams) {
    uvec4 packed = texelFetch(edge_offsets, flood_plane(SEAMS) * shading.plane + texel);
    vec4 distances;
    [[unroll]] for (int i = 0; i < 4; i++) {
        vec2 offset = unpack_offset(packed[i]);
        distances[i] = length(offset);
        int edge = pixel_at_edge(4 * texel + i, packed[i] == NO_EDGE ? vec2(0) : offset);
        int group = int(lead_of(edge) & 15u);
        bool takes = !SEAMS || ((level[i] <= 1.0 || group == seams.groups[i]) &&
                                (!MIXED || style_of(group) == STYLE_OUTLINE));
        uint color = texelFetch(color_values, edge).x;
        if (COLORS) colors[i] = takes ? color : colors[i];
        if (SEAMS) seams.groups[i] = takes ? group : seams.groups[i];
        if (SEAMS) seams.shares[i] = takes && level[i] <= 1.0 ? 0.0 : seams.shares[i];
    }
    return distances;
}

uint pixel_of(vec4 look, vec2 place) {
    vec4 background = PLAIN_BACKDROP ? shading.backdrop.top : backdrop_at(shading.backdrop, place);
    bool swaps = shading.swap_red_blue != 0;
    if (!OPAQUE) return pack_pixel(over_background(look.rgb, look.a, background), swaps);
    vec3 behind = 255.0 * background.rgb;
    vec3 rise = 255.0 * clamp(look.rgb, 0.0, 1.0) - behind;
    return pack_bytes(ivec4(behind + 0.5 + rise * look.a, 255), swaps);
}

uvec4 load_leads(int texel) {
    return floatBitsToUint(texelFetch(field, PLANE_LEADS * shading.plane + texel));
}

vec4 values_at(int texel) {
    vec4 values = texelFetch(field, texel);
    return FOCUSED ? min(values, shading.threshold + margins_of(load_leads(texel))) : values;
}

vec3 color_of(uint packed, int group) {
    int listed = shading.palette[0].x;
    [[unroll]] for (int i = 1; i < PALETTE; i++) listed = mix(listed, shading.palette[i / 4][i % 4], group == i);
    if (PALETTE > 0) return vec3(ivec3(listed, listed >> 8, listed >> 16) & 255) * (1.0 / 255.0);
    return COLORS ? srgb_from_roots(unpack_color_roots(packed)) : shading.color.rgb;
}

// Of four pixels from the one whose centre is `first`.
mat4x2 swell_at(vec2 first) {
    float per_pixel = 1.0 / float(shading.swell_pitch);
    vec2 place = first * per_pixel, share = fract(place);
    int above = (int(place.y) - shading.swell_first_row) * shading.swell_columns +
                min(int(place.x), shading.swell_columns - 2);
    int below = above + shading.swell_columns;
    vec2 left = mix(texelFetch(tilts, above).xy, texelFetch(tilts, below).xy, share.y);
    vec2 rise = mix(texelFetch(tilts, above + 1).xy, texelFetch(tilts, below + 1).xy, share.y) - left;
    return mat4x2(left, left, left, left) + outerProduct(rise, share.x + per_pixel * vec4(0, 1, 2, 3));
}

// `first` is the centre of the first pixel, in the whole picture.
uvec4 shade_quad(int texel, vec2 first, vec4 level, Stencil s, uvec4 colors, Seams seams) {
    if (STYLES == 1 << STYLE_VALUES) return floatBitsToUint(values_at(texel));
    vec4 outside = edge_distance(s);
    vec4 coverage = ANTIALIAS ? edge_coverage(s, outside) : vec4(greaterThan(level, vec4(1)));
    vec4 specks = vec4(0);
    if (SPECKS) specks = (1.0 - coverage) * speck_coverage(texelFetch(field, PLANE_AREAS * shading.plane + texel), level);

    // Smoothing can cover a pixel that no ball reaches, and that so has no group of its own.
    if (PALETTE > 0) seams.groups = mix(seams.groups, seams.rivals, greaterThan(seams.shares * 1e-20, level));

    vec4 from_line = abs(outside);
    if (FLOODED) from_line = take_nearest_edge(texel, level, colors, seams);
    vec4 inverse_root = INVERSE_SQUARE ? min(1.0 + s.here, 1.0) : 1.0 / max(1.0 - s.here, 1.0);
    vec4 depth = HALOS ? max(-s.here, 0.0) * depth_per_straightened() : 1.0 - inverse_root * inverse_root;
    vec4 kept = INVERSE_SQUARE && (STYLES & RELIEF_STYLES) != 0 ? relief_kept(texel, level, depth) : vec4(1);
    if (SEAMS) s = within_group(s, seams.ahead);
    vec4 slope_x = relief_slope(s.left, s.right, inverse_root);
    vec4 slope_y = relief_slope(s.below, s.above, inverse_root) * (1.0 / shading.aspect);
    mat4x2 swell = SWELLS ? swell_at(first) : mat4x2(0);
    uvec4 packed;
    [[unroll]] for (int i = 0; i < 4; i++) {
        Point point = Point(level[i], outside[i], coverage[i] + specks[i], specks[i], from_line[i],
                            kept[i] * vec2(slope_x[i], slope_y[i]), depth[i], color_of(colors[i], seams.groups[i]),
                            first + vec2(i, 0), swell[i]);
        Rival rival = Rival(style_of(seams.rivals[i]), color_of(seams.rival_colors[i], seams.rivals[i]),
                            ANTIALIAS ? seams.shares[i] : 0.0);
        packed[i] = settled(pixel_of(look_of(style_of(seams.groups[i]), point, rival), point.place));
    }
    return packed;
}

Rows lead_rows, color_rows;

// Moves those down, so that this texel is in their last row.
void take_in_row(int texel) {
    lead_rows = Rows(lead_rows.here, lead_rows.below, load_leads(texel));
    if (COLORS) color_rows = Rows(color_rows.here, color_rows.below, texelFetch(color_texels, texel));
}

Seams seams_at(int texel) {
    int before = 4 * texel - 1, after = 4 * texel + 4;
    return find_seams(around(lead_rows, lead_of(before), lead_of(after)),
                      around(color_rows, texelFetch(color_values, before).x, texelFetch(color_values, after).x));
}

void main() {
    shading = shading_block;
    inverse_threshold = 1.0 / shading.threshold;
    int column = int(gl_GlobalInvocationID.x) * QUADS, row = int(gl_WorkGroupID.y) * ROWS, end = row + ROWS;
    bool stores = column < shading.quads;
    int texel = shading.first_quad + row * shading.field_quads + (stores ? column : 0);

    vec4 level[QUADS], next_level[QUADS], above[QUADS], here[QUADS], below[QUADS];
    EACH_QUAD {
        level[quad] = load_levels(texel + quad);
        above[quad] = straighten(load_levels(texel + quad - shading.field_quads));
        here[quad] = straighten(level[quad]);
    }
    if (SEAMS) take_in_row(texel - shading.field_quads);
    if (SEAMS) take_in_row(texel);
    do {
        Seams seams = Seams(ivec4(0), ivec4(0), uvec4(0), vec4(0), mat4(0));
        if (SEAMS) take_in_row(texel + shading.field_quads);
        if (SEAMS) seams = seams_at(texel);
        EACH_QUAD next_level[quad] = load_levels(texel + quad + shading.field_quads);
        vec2 sides = vec2(texelFetch(field_values, 4 * texel - 1).x, texelFetch(field_values, 4 * (texel + QUADS)).x);
        sides = straighten(sides.xyxy * inverse_threshold).xy;
        uvec4 packed[QUADS];
        EACH_QUAD {
            below[quad] = straighten(next_level[quad]);
            vec4 left = vec4(quad == 0 ? sides.x : here[0].w, here[quad].xyz);
            vec4 right = vec4(here[quad].yzw, quad == QUADS - 1 ? sides.y : here[QUADS - 1].x);
            uvec4 colors = SEAMS ? color_rows.here : texelFetch(color_texels, texel + quad);
            packed[quad] = shade_quad(texel + quad, vec2(4 * (column + quad), shading.first_row + row) + 0.5, level[quad],
                                      Stencil(here[quad], left, right, above[quad], below[quad]), colors, seams);
        }
        EACH_QUAD {
            if (stores) imageStore(pixels, row * shading.quads + column + quad, packed[quad]);
            above[quad] = here[quad];
            here[quad] = below[quad];
            level[quad] = next_level[quad];
        }
        texel += shading.field_quads;
    } while (++row < end);
}
