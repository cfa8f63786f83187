// Writes the terms of a scene with shapes, as shape_terms.glsl lays them out.
#version 450
#include "dispatch.glsl"
#include "field/balls.glsl"
#include "field/shapes.glsl"
#include "color.glsl"
#include "picture/plan.glsl"
#include "picture/shape_terms.glsl"
#include "picture/packed_color.glsl"
#include "picture/filed.glsl"
#include "picture/thin.glsl"

WRITES(vec4, terms);
WRITES(uvec4, cuts);
WRITES(vec4, thin_terms);

// Widens the support about the core, and keeps the term's value at the radius. Returns the factor
// for the amplitude.
float add_halo(inout Shape shape, float support) {
    mat3 own = transpose(shape.axes);
    vec3 steepness = vec3(length(own[0]), length(own[1]), length(own[2])) / support;
    float longest = min(min(steepness.x, steepness.y), steepness.z);
    float shrink = 1.0 / (1.0 + min(SPHERE_HALO * max(steepness.x, steepness.y), LONGEST_HALO * longest));
    shape = Shape(shape.axes * shrink, shape.core * shrink);
    return 1.0 / (scene.amplitude_scale * kernel_value(kernel, squared(shrink / scene.support_scale)));
}

ShapeTerm term_of(int index) {
    Place place = load_place(index);
    Look look = load_look(index);
    float support = place.support * plan.scale.x;
    // Only a plain ball has an offset.
    float height = place.centre.z - plan.plane;
    height = look.offset == 0.0 ? height : length(vec2(height, look.offset));
    vec3 steps = vec3(1, -plan.aspect, -height * plan.scale.x) / clamp(support, 1e-12, 1e15);
    bool adds = support > 1e-12;
    Shape shape = load_shape(index);
    if (!adds) shape = Shape(mat3(1), vec3(0));
    if (HALOS) look.amplitude *= add_halo(shape, max(support, 1e-3));
    return ShapeTerm(clamp(to_pixels(place.centre.xy), -1e18, 1e18), adds ? look.amplitude : 0.0,
                     cut_by_plane(shape, steps), COLORS ? pack_color(unpack_linear(look.color)) : 0u);
}

void store_term(int slot, ShapeTerm term) {
    Cut cut = term.cut;
    if (SHAPE_KIND == SHAPES_ELLIPSES) {
        Ellipse ellipse = ellipse_of(cut);
        imageStore(terms, slot, vec4(term.position + ellipse.centre, ellipse.base, term.amplitude));
        imageStore(cuts, slot, uvec4(floatBitsToUint(ellipse.factors), term.color));
        return;
    }
    float third = SHAPE_KIND == SHAPES_FLAT ? base_of_flat(cut) : cut.start.z;
    imageStore(terms, slot, vec4(term.position, third, term.amplitude));
    uvec3 lasts = uvec3(term.color, floatBitsToUint(cut.start.xy));
    [[unroll]] for (int axis = 0; axis < 3; axis++) {
        vec3 row = vec3(cut.across[axis], cut.down[axis], cut.core[axis]);
        if (axis < CUT_TEXELS)
            imageStore(cuts, CUT_TEXELS * slot + axis, uvec4(floatBitsToUint(row), lasts[axis]));
    }
}

void main() {
    load_plan();
    Filed filed = filed_at(invocation_index());
    ShapeTerm term = term_of(filed.index);
    Speck speck = Speck(0.0, 0.0, 0.0, 0.0);
    if (SPECKS) speck = make_drawable(term);
    if (invocation_index() >= scene.count) return;
    store_term(filed.slot, term);
    if (AREAS) imageStore(thin_terms, speck_texel(filed.slot), vec4(speck.slope, speck.half_width, speck.half_length, speck.taper));
    if (SIFTS) imageStore(thin_terms, strip_texel(filed.slot), strip_around(term));
}
