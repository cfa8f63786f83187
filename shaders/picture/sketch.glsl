// Where thousands of large balls overlap, the sum is first taken on a coarse grid. A tile deep inside
// the shape interpolates that sketch, and only the others walk their cells.

RARE_CONSTANT(bool, SKETCHED);

READS(uint, sketch); // its values, and then its colours

int sketch_texel;     // the first of the four around the tile
vec2 place_in_sketch; // of the tile's corner, from that texel
vec4 sketch_values;

uvec4 four_from(int texel) {
    int below = texel + push.sketch_size.x;
    return uvec4(texelFetch(sketch, texel).x, texelFetch(sketch, texel + 1).x,
                 texelFetch(sketch, below).x, texelFetch(sketch, below + 1).x);
}

// Returns whether the tile is deep.
bool find_in_sketch() {
    place_in_sketch = vec2(corner) * push.sketch_scale + push.sketch_shift;
    ivec2 cell = ivec2(place_in_sketch + 0.5 * vec2(4 * TILE_QUADS, TILE_ROWS) * push.sketch_scale);
    place_in_sketch -= vec2(cell);
    sketch_texel = cell.y * push.sketch_size.x + cell.x;
    // The blend of inverse-square has the field itself to go by.
    sketch_values = BLENDS ? imageLoad(field, quad_texel(0)) : uintBitsToFloat(four_from(sketch_texel));
    return all(greaterThan(sketch_values, vec4(push.deep_value)));
}

vec4 between(vec4 corners, vec4 x, float y) {
    vec2 sides = mix(corners.xy, corners.zw, y);
    return mix(sides.xxxx, sides.yyyy, x);
}

void take_sketch() {
    uvec4 packed = four_from(sketch_texel + push.sketch_size.x * push.sketch_size.y);
    mat3x4 means = unpack_colors(packed);
    EACH_QUAD {
        vec4 x = place_in_sketch.x + push.sketch_scale * quad_columns(quad, 0);
        float y = place_in_sketch.y + push.sketch_scale * quad_row(quad, 0);
        // Past the four, a steep field could be carried below the threshold.
        values[quad] = BLENDS ? vec4(0) : max(between(sketch_values, x, y), 0.25 * push.deep_value);
        ColorSums mean = ColorSums(max(between(means[0], x, y), 0.0), max(between(means[1], x, y), 0.0),
                                   max(between(means[2], x, y), 0.0), vec4(1));
        colors[quad] = add_colors(NO_COLORS, vec4(BLENDS ? push.ample_weight : 1.0), mean);
    }
}
