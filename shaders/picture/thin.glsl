// Shapes that are too thin, or too sharp, for samples to find their edge. A thin one is a speck, as a
// small ball is: see SPECK_RADIUS. It may be of any length.

// The stretch of a cut where q is below some level, as a rounded rectangle in pixels. Of each pair
// of lengths, the first is across it and the second along it.
struct Sliver {
    vec2 middle, normal;
    vec2 half_size, core;
    vec2 supports; // the pixels from the core to where q is 1
    float least_q2;
};

// An ellipse that holds the cut up to q = `level` where its own q2 is below 3, or 1 without a core.
Ellipse likeness(Cut cut, float level) {
    vec3 shrink = 1.0 / (cut.core + level);
    return ellipse_of(Cut(cut.across * shrink, cut.down * shrink, cut.start * shrink, vec3(0)));
}

// From a point within the level to the level, by Newton's method from beyond it; and the pixels that
// a unit of q takes there.
vec2 way_out(Cut cut, vec2 from, vec2 direction, float level, float beyond) {
    float pixels = 0.0;
    [[unroll]] for (int i = 0; i < 4; i++) {
        vec2 q = q_and_slope(cut, from + beyond * direction, direction);
        pixels = 1.0 / max(q.y, 1e-15);
        beyond = clamp(beyond - (q.x - level) * pixels, 0.0, beyond);
    }
    return vec2(beyond, pixels);
}

Sliver sliver_of(Cut cut, float level) {
    Ellipse like = likeness(cut, level);
    vec2 normal = thinnest_direction(like), along = vec2(-normal.y, normal.x);
    vec2 radii = vec2(half_width(like, normal), half_width(like, along));
    if (SHAPE_KIND == SHAPES_ELLIPSES)
        return Sliver(like.centre, normal, radii * sqrt(max(1.0 - like.base, 0.0)), vec2(0),
                      radii / level, like.base * squared(level));

    vec2 ahead = way_out(cut, like.centre, along, level, 1.8 * radii.y);
    vec2 behind = way_out(cut, like.centre, -along, level, 1.8 * radii.y);
    vec2 middle = like.centre + 0.5 * (ahead.x - behind.x) * along;
    vec2 left = way_out(cut, middle, normal, level, 1.8 * radii.x);
    vec2 right = way_out(cut, middle, -normal, level, 1.8 * radii.x);
    middle += 0.5 * (left.x - right.x) * normal;
    float least_q2 = q2_at(cut, middle), shown = sqrt(max(squared(level) - least_q2, 0.0));
    vec2 half_size = 0.5 * vec2(left.x + right.x, ahead.x + behind.x);
    vec2 supports = min(0.5 * vec2(left.y + right.y, ahead.y + behind.y) * shown / level,
                        half_size / max(shown, 1e-9));
    return Sliver(middle, normal, half_size, half_size - supports * shown, supports, least_q2);
}

Speck speck_of(Sliver sliver) {
    vec2 normal = sliver.normal, size = sliver.half_size;
    bool is_steep = abs(normal.x) >= abs(normal.y);
    float upright = max(abs(normal.x), abs(normal.y));
    // Round ends take a share of the area. A long speck shows that by narrowing towards them.
    vec2 rounded = 1.0 - sliver.core / max(size, 1e-20);
    float mean_width = size.x / upright * (1.0 - 0.2146 * rounded.x * rounded.y);
    float half_length = max(size.y * upright, 1e-9);
    float taper = 0.644 * rounded.x * rounded.y * clamp(0.25 * (half_length - 1.0), 0.0, 1.0);
    return Speck(is_steep ? normal.y / normal.x : normal.x / normal.y,
                 mean_width / (1.0 - taper / 3.0), is_steep ? half_length : -half_length,
                 taper / squared(half_length));
}

// Spreading keeps the term's integral, as for a ball.
ShapeTerm spread(ShapeTerm term, Sliver sliver) {
    vec2 wide = max(sliver.supports, clamp(2.0 * sliver.supports, MIN_SUPPORT, SPECK_SUPPORT));
    vec2 kept = (sliver.core + 0.45 * sliver.supports) / (sliver.core + 0.45 * wide);
    vec2 normal = sliver.normal;
    term.position += sliver.middle;
    term.cut = Cut(vec3(vec2(normal.x, -normal.y) / wide, 0), vec3(normal.yx / wide, 0), vec3(0),
                   vec3(sliver.core / wide, 0));
    term.amplitude = speck_amplitude(term.amplitude * kept.x * kept.y, sliver.least_q2);
    return term;
}

// A box with a tiny radius would fall from its peak to nothing between two pixels. So its core gives
// up as much as a radius of a pixel needs, and its sides stay where they are.
Cut blunted(Cut cut, float level) {
    vec3 steepness = sqrt(cut.across * cut.across + cut.down * cut.down);
    vec3 extent = cut.core + level;
    vec3 factor = clamp(max(level, 1.0 / CORE_SPREAD) / max(steepness, 1e-20), level / extent, vec3(1));
    return Cut(cut.across * factor, cut.down * factor, cut.start * factor, max(extent * factor - level, 0.0));
}

// Returns the speck, which has no width if the shape is none.
Speck make_drawable(inout ShapeTerm term) {
    float shown2 = kernel_inverse(kernel, scene.threshold / max(term.amplitude, 1e-20), 9);
    float level = shown2 > 0.0 ? sqrt(shown2) : 0.5;
    Sliver sliver = sliver_of(term.cut, level);
    bool is_cut = sliver.least_q2 < squared(level);
    bool is_speck = is_cut && shown2 > 0.0 && sliver.half_size.x < SPECK_RADIUS &&
                    sliver.supports.x < SPECK_SUPPORT;
    bool is_thin = is_cut && sliver.core.x + sliver.supports.x < 0.5 * MIN_SUPPORT;
    if (is_speck || is_thin) term = spread(term, sliver);
    else if (SHAPE_KIND != SHAPES_ELLIPSES) term.cut = blunted(term.cut, level);
    return is_speck ? speck_of(sliver) : Speck(0.0, 0.0, 0.0, 0.0);
}

// A strip that holds the term's support: its unit normal, its middle along that, and half its width.
vec4 strip_around(ShapeTerm term) {
    Ellipse like = likeness(term.cut, 1.0);
    vec2 normal = thinnest_direction(like);
    float room = (SHAPE_KIND == SHAPES_ELLIPSES ? 1.01 : 3.01) - like.base;
    float width = room > 0.0 ? sqrt(room) * half_width(like, normal) + 0.5 : -1e30;
    vec2 middle = term.position + like.centre;
    return vec4(normal, dot(normal, middle), width + 1e-6 * (abs(middle.x) + abs(middle.y)));
}
