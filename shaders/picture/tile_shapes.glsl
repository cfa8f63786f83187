// Adds shapes to a tile's sums.

// F is level over a core, so where two groups' cores overlap neither would lead. A slight rise towards
// the middle parts them along a clean line.
CONSTANT(bool, BREAKS_TIES) = false;

READS(uvec4, cuts);
READS(vec4, thin_terms);

struct LoadedShape {
    vec4 term, color;
    mat3x4 rows; // of `cuts`
    Speck speck;
};

LoadedShape load_shape_term(int slot, bool counts) {
    LoadedShape shape;
    shape.term = texelFetch(terms, slot);
    shape.term.w = counts ? shape.term.w : 0.0;
    uvec4 first = texelFetch(cuts, CUT_TEXELS * slot);
    shape.color = vec4(unpack_color(first.w), 1) * float(shape.term.w > 0.0);
    shape.rows[0] = uintBitsToFloat(first);
    [[unroll]] for (int axis = 1; axis < 3; axis++)
        shape.rows[axis] = axis < CUT_TEXELS ? uintBitsToFloat(texelFetch(cuts, CUT_TEXELS * slot + axis)) : vec4(0);
    vec4 speck = AREAS ? texelFetch(thin_terms, speck_texel(slot)) : vec4(0);
    shape.speck = Speck(speck.x, counts ? speck.y : 0.0, speck.z, speck.w);
    return shape;
}

vec4 falloffs_of(LoadedShape shape, vec4 dx, float dy) {
    mat4x3 parts = transpose(shape.rows);
    float third = shape.term.z;
    if (SHAPE_KIND == SHAPES_ELLIPSES) return falloffs_at(ellipse_q2(shape.rows[0].xyz, third, dx, dy));
    const bool IS_FLAT = SHAPE_KIND == SHAPES_FLAT;
    Cut cut = Cut(parts[0], parts[1], IS_FLAT ? vec3(0) : vec3(parts[3].yz, third), parts[2]);
    vec4 falloffs = falloffs_at(IS_FLAT ? flat_q2(cut, third, dx, dy) : tilted_q2(cut, dx, dy));
    return BREAKS_TIES ? falloffs * (1.0 + 5e-4 * depth_in_core(cut, dx, dy)) : falloffs;
}

vec4 speck_area(Speck speck, vec4 dx, float dy) {
    bool is_steep = speck.half_length > 0.0;
    vec2 normal = is_steep ? vec2(1, speck.slope) : vec2(speck.slope, 1);
    vec4 along = mix(dx, vec4(dy), bvec4(is_steep));
    vec4 half_widths = speck.half_width * max(1.0 - speck.taper * along * along, 0.0);
    return overlap(normal.x * dx + normal.y * dy, half_widths) * overlap(along, vec4(abs(speck.half_length)));
}

// STEP of them from `first` on, as far as they are before `end`.
void add_shapes(int first, int end) {
    LoadedShape shapes[STEP];
    [[unroll]] for (int i = 0; i < STEP; i++)
        shapes[i] = load_shape_term(min(first + i, end - 1), i == 0 || first + i < end);
    EACH_QUAD {
        vec4 sum = vec4(0), area = vec4(0);
        ColorSums color = NO_COLORS;
        [[unroll]] for (int i = 0; i < STEP; i++) {
            vec4 dx = columns[quad % TILE_QUADS] - shapes[i].term.x;
            float dy = rows[quad / TILE_QUADS] - shapes[i].term.y;
            vec4 values = shapes[i].term.w * falloffs_of(shapes[i], dx, dy);
            sum += values;
            area += speck_area(shapes[i].speck, dx, dy);
            color = add_colors(color, color_weights_of(values), as_sums(shapes[i].color));
        }
        add_to_quad(quad, sum, area, color);
    }
}

// Most needles in the cells around a tile pass it by. One read tells, so a first loop notes the
// others, and a second adds those. It takes every TEAMth term, at most SIFTED_BALLS of them.
void add_sifted_shapes(int first, int end) {
    vec2 half_tile = 0.5 * vec2(4 * TILE_QUADS - 1, TILE_ROWS - 1);
    vec2 middle = vec2(columns[0].x, rows[0]) + half_tile;
    int noted = 0, bit = 1, slot = first;
    while (slot < end) {
        vec4 strip = texelFetch(thin_terms, strip_texel(slot));
        bool meets = abs(dot(strip.xy, middle) - strip.z) < strip.w + dot(abs(strip.xy), half_tile);
        noted |= meets ? bit : 0;
        bit += bit;
        slot += TEAM;
        if (slot >= end) break;
    }
    while (noted != 0) {
        add_shapes(first + TEAM * lowest_bit(noted), end);
        noted &= noted - 1;
        if (noted == 0) break;
    }
}
