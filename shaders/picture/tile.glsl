// The sums that one invocation of gather.comp keeps for its tile, in quads of four pixels.

const int QUADS = TILE_QUADS * TILE_ROWS;
const bool HAS_VALUES = SUM_KIND != SUM_BLEND;
const int VALUES_PLANE = BLENDS ? PLANE_SQUARES : PLANE_VALUES;

// Linear light times weights, and the weights.
struct ColorSums {
    vec4 red, green, blue, weight;
};

const ColorSums NO_COLORS = ColorSums(vec4(0), vec4(0), vec4(0), vec4(0));

ivec2 corner; // the tile's first pixel
vec4 values[QUADS], piece_values[QUADS], specks[QUADS];
ColorSums colors[QUADS];

vec4 columns[TILE_QUADS]; // of the tile, from the anchor
float rows[TILE_ROWS];
Profile shared_profile;

ColorSums as_sums(vec4 color) {
    return ColorSums(color.rrrr, color.gggg, color.bbbb, color.aaaa);
}

ColorSums add_colors(ColorSums sum, vec4 share, ColorSums more) {
    return ColorSums(sum.red + share * more.red, sum.green + share * more.green,
                     sum.blue + share * more.blue, sum.weight + share * more.weight);
}

#define EACH_QUAD [[unroll]] for (int quad = 0; quad < QUADS; quad++)

// Its pixels' centres, from a corner at `start`. Added as integers, they are exact and the same in
// every band, and no compiler can regroup the sum with a ball's position.
vec4 quad_columns(int quad, int start) {
    return 0.5 * vec4(2 * start + 8 * (quad % TILE_QUADS) + ivec4(1, 3, 5, 7));
}

float quad_row(int quad, int start) {
    return 0.5 * float(2 * (start + quad / TILE_QUADS) + 1);
}

int quad_texel(int quad) {
    return (corner.y + quad / TILE_QUADS) * (plan.size.x >> 2) + (corner.x >> 2) + quad % TILE_QUADS;
}

int plane_start(int plane) {
    return plane * (plan.size.x >> 2) * plan.size.y;
}

void begin_tile() {
    ivec2 from_anchor = corner - ivec2(plan.anchor);
    EACH_QUAD {
        values[quad] = specks[quad] = vec4(0);
        colors[quad] = NO_COLORS;
        columns[quad % TILE_QUADS] = quad_columns(quad, from_anchor.x);
        rows[quad / TILE_QUADS] = quad_row(quad, from_anchor.y);
    }
    vec4 first_texel = ALIKE ? texelFetch(terms, 0) : vec4(0);
    shared_profile = Profile(first_texel.x, first_texel.y, first_texel.z);
}

// The share of each pixel that a square speck covers along one axis.
vec4 overlap(vec4 distance, float half_side) {
    // Floats that are not negative compare as their bits do, which is quicker.
    ivec4 share = floatBitsToInt(max(half_side + 0.5 - abs(distance), 0.0));
    return intBitsToFloat(min(share, floatBitsToInt(min(2.0 * half_side, 1.0))));
}

// What one ball adds to a quad's values, and the weights of its colour there.
struct Shares {
    vec4 values, color_weights;
};

Shares shares_at(vec4 dx2, float dy2, Profile profile) {
    float lift = LIFTED ? max(profile.extra, 0.0) : 0.0;
    vec4 column = UNBOUNDED ? dx2 : dx2 * profile.size;
    float row = UNBOUNDED ? dy2 + profile.size : dy2 * profile.size + lift;
    vec4 falloffs;
    if (BLENDS) {
        vec4 q2 = column + (row + 1e-9);
        vec4 near_terms = profile.amplitude * max(1.0 - q2, 0.0) / q2;
        [[unroll]] for (int i = 0; i < 4; i++) falloffs[i] = color_bell(q2[i]);
        return Shares(near_terms * near_terms, profile.amplitude * falloffs);
    }
    row = kernel_row(kernel, row);
    [[unroll]] for (int i = 0; i < 4; i++)
        falloffs[i] = kernel_joined(kernel, kernel_column(kernel, column[i]), row);
    return Shares(profile.amplitude * falloffs, profile.amplitude * falloffs);
}

vec2 step_positions[STEP];
Profile step_profiles[STEP];
vec4 step_colors[STEP];

// Loads STEP terms from `first` on. Those outside `slots` are put far away. Balls that are alike
// get their amplitude later, once for all.
void load_step(int first, ivec2 slots) {
    vec4 texel;
    [[unroll]] for (int i = 0; i < STEP; i++) {
        int slot = first + i, held = min(slot, slots.y - 1);
        if (i % 2 == 0 || !ALIKE) texel = texelFetch(terms, term_texel(held));
        uvec2 extra = HAS_EXTRAS ? texelFetch(extras, held).xy : uvec2(0);
        bool counts = STEP == 1 || (i == 0 ? !ALIKE || slot >= slots.x : slot < slots.y);
        step_positions[i] = counts ? term_position(texel, STEP == 1 ? slot : i) : vec2(1e18);
        step_profiles[i] = ALIKE ? Profile(shared_profile.size, 1.0, shared_profile.extra)
                                 : Profile(texel.z, texel.w, uintBitsToFloat(extra.y));
        step_colors[i] = vec4(unpack_color(extra.x), 1) * float(step_profiles[i].amplitude > 0.0);
    }
}

void add_terms(int first, ivec2 slots) {
    load_step(first, slots);
    EACH_QUAD {
        vec4 sum = vec4(0), area = vec4(0);
        ColorSums color = NO_COLORS;
        [[unroll]] for (int i = 0; i < STEP; i++) {
            vec4 dx = columns[quad % TILE_QUADS] - step_positions[i].x;
            float dy = rows[quad / TILE_QUADS] - step_positions[i].y;
            Shares shares = shares_at(dx * dx, squared(dy * plan.aspect), step_profiles[i]);
            float half_side = max(-step_profiles[i].extra, 0.0);
            sum += shares.values;
            area += overlap(dx, half_side) * overlap(vec4(dy), half_side / plan.aspect).x;
            color = add_colors(color, shares.color_weights, as_sums(step_colors[i]));
        }
        if (RESUMES) piece_values[quad] += sum;
        else values[quad] += sum;
        if (AREAS) specks[quad] += area;
        if (COLORS) colors[quad] = add_colors(colors[quad], vec4(1), color);
    }
}

void apply_shared_amplitude() {
    float amplitude = shared_profile.amplitude;
    EACH_QUAD {
        values[quad] *= BLENDS ? squared(amplitude) : amplitude;
        colors[quad] = add_colors(NO_COLORS, vec4(max(amplitude, 0.0)), colors[quad]);
    }
}

void add_far_field() {
    vec2 inverse_leaf = plan.levels[0].inverse_cell;
    ivec2 leaf = min(ivec2((vec2(corner) + 0.5) * inverse_leaf), plan.leaves - 1);
    vec4 blocks[CELL_BLOCKS];
    [[unroll]] for (int block = 0; block < CELL_BLOCKS; block++)
        blocks[block] = texelFetch(far_values, cell_index(Cell(0, 0, leaf)) * CELL_BLOCKS + block);
    vec2 first = 2.0 * (vec2(corner) * inverse_leaf - vec2(leaf)) - 1.0;
    EACH_QUAD {
        vec4 x = first.x + 2.0 * inverse_leaf.x * quad_columns(quad, 0);
        float y = first.y + 2.0 * inverse_leaf.y * quad_row(quad, 0);
        mat3x2 row = interpolate_row(blocks, node_weights(y));
        [[unroll]] for (int i = 0; i < 4; i++)
            values[quad][i] += interpolate(row, node_weights(x[i]));
    }
}

void add_earlier_rounds() {
    EACH_QUAD {
        int texel = quad_texel(quad);
        if (HAS_VALUES) values[quad] += imageLoad(field, plane_start(VALUES_PLANE) + texel);
        if (AREAS) specks[quad] += imageLoad(field, plane_start(PLANE_AREAS) + texel);
        if (COLORS) {
            uvec4 packed = imageLoad(color_texels, texel);
            mat3x4 means = transpose(mat4x3(unpack_color(packed.x), unpack_color(packed.y),
                                            unpack_color(packed.z), unpack_color(packed.w)));
            vec4 weight = uintBitsToFloat(imageLoad(color_texels, plane_start(1) + texel));
            colors[quad] = add_colors(colors[quad], weight, ColorSums(means[0], means[1], means[2], vec4(1)));
        }
    }
}

// Only the last round can tell where the balls give too little.
ColorSums with_mean_color(ColorSums sums, bool is_unfinished) {
    vec4 weights;
    [[unroll]] for (int i = 0; i < 4; i++)
        weights[i] = is_unfinished ? 0.0 : mean_color_weight(sums.weight[i], push.ample_weight);
    return add_colors(sums, weights, as_sums(vec4(push.mean_color.rgb, 1)));
}

void store_colors(bool is_unfinished) {
    // Smoothing can colour a pixel that no ball reaches, so each takes a trace of the tile's colour.
    ColorSums tile = NO_COLORS;
    if (!BLENDS) EACH_QUAD tile = add_colors(tile, vec4(1), colors[quad]);
    vec4 trace = vec4(1e-7) * mat4(tile.red, tile.green, tile.blue, tile.weight);
    if (!RESUMES) trace += push.trace_weight * vec4(push.mean_color.rgb, 1);
    EACH_QUAD {
        ColorSums sums = add_colors(colors[quad], vec4(1), as_sums(trace));
        if (BLENDS) sums = with_mean_color(sums, is_unfinished);
        uvec4 means;
        [[unroll]] for (int i = 0; i < 4; i++)
            means[i] = pack_color(vec3(sums.red[i], sums.green[i], sums.blue[i]) * (1.0 / sums.weight[i]));
        imageStore(color_texels, quad_texel(quad), means);
        if (is_unfinished) imageStore(color_texels, plane_start(1) + quad_texel(quad), floatBitsToUint(sums.weight));
    }
}

void store_tile(bool is_unfinished) {
    EACH_QUAD {
        int texel = quad_texel(quad);
        if (HAS_VALUES) imageStore(field, plane_start(VALUES_PLANE) + texel, clamp(values[quad], -1e30, 1e30));
        if (AREAS) imageStore(field, plane_start(PLANE_AREAS) + texel, specks[quad]);
    }
    if (COLORS) store_colors(is_unfinished);
}
