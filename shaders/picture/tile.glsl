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

void clear_sums() {
    EACH_QUAD {
        values[quad] = specks[quad] = vec4(0);
        colors[quad] = NO_COLORS;
    }
}

void begin_tile() {
    ivec2 from_anchor = corner - ivec2(plan.anchor);
    clear_sums();
    EACH_QUAD {
        columns[quad % TILE_QUADS] = quad_columns(quad, from_anchor.x);
        rows[quad / TILE_QUADS] = quad_row(quad, from_anchor.y);
    }
    vec4 first_texel = ALIKE ? texelFetch(terms, 0) : vec4(0);
    shared_profile = Profile(first_texel.x, first_texel.y, first_texel.z);
}

// The share of each pixel that a square speck covers along one axis.
vec4 overlap(vec4 distance, vec4 half_side) {
    // Floats that are not negative compare as their bits do, which is quicker.
    ivec4 share = floatBitsToInt(max(half_side + 0.5 - abs(distance), 0.0));
    return intBitsToFloat(min(share, floatBitsToInt(min(2.0 * half_side, 1.0))));
}

// What one ball adds to a quad's values, and the weights of its colour there.
struct Shares {
    vec4 values, color_weights;
};

vec4 falloffs_at(Shares2 q2) {
    if (BENDS > 0) return bent_line(q2.own + q2.common_part);
    float row = kernel_row(kernel, q2.common_part);
    vec4 falloffs;
    [[unroll]] for (int i = 0; i < 4; i++)
        falloffs[i] = kernel_joined(kernel, kernel_column(kernel, q2.own[i]), row);
    return falloffs;
}

// Where spheres overlap, the one that a pixel lies deepest in gives nearly all its colour.
vec4 color_weights_of(vec4 added) {
    vec4 held = clamp(added, 0.0, 1e8);
    return HALOS ? (held * held) * (held * held) : added;
}

Shares shares_at(vec4 dx, float dy, Profile profile) {
    Shares2 parts = UNBOUNDED ? ball_q2(1.0, profile.size, dx, dy)
                              : ball_q2(profile.size, LIFTED ? max(profile.extra, 0.0) : 0.0, dx, dy);
    if (BLENDS) {
        vec4 q2 = parts.own + (parts.common_part + 1e-9), falloffs;
        vec4 near_terms = profile.amplitude * max(1.0 - q2, 0.0) / q2;
        [[unroll]] for (int i = 0; i < 4; i++) falloffs[i] = color_bell(q2[i]);
        return Shares(near_terms * near_terms, profile.amplitude * falloffs);
    }
    vec4 added = profile.amplitude * falloffs_at(parts);
    return Shares(added, color_weights_of(added));
}

void add_to_quad(int quad, vec4 sum, vec4 area, ColorSums color) {
    if (RESUMES) piece_values[quad] += sum;
    else values[quad] += sum;
    if (AREAS) specks[quad] += area;
    if (COLORS) colors[quad] = add_colors(colors[quad], vec4(1), color);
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
            Shares shares = shares_at(dx, dy * plan.aspect, step_profiles[i]);
            float half_side = max(-step_profiles[i].extra, 0.0);
            sum += shares.values;
            area += overlap(dx, vec4(half_side)) * overlap(vec4(dy), vec4(half_side / plan.aspect)).x;
            color = add_colors(color, shares.color_weights, as_sums(step_colors[i]));
        }
        add_to_quad(quad, sum, area, color);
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

ColorSums stored_colors(int quad, int plane) {
    uvec4 packed = imageLoad(color_texels, plane_start(plane) + quad_texel(quad));
    mat3x4 means = unpack_colors(packed);
    vec4 weight = uintBitsToFloat(imageLoad(color_texels, plane_start(plane + 1) + quad_texel(quad)));
    return add_colors(NO_COLORS, weight, ColorSums(means[0], means[1], means[2], vec4(1)));
}

void add_stored(int values_plane, int means_plane) {
    EACH_QUAD {
        if (HAS_VALUES) values[quad] += imageLoad(field, plane_start(values_plane) + quad_texel(quad));
        if (COLORS) colors[quad] = add_colors(colors[quad], vec4(1), stored_colors(quad, means_plane));
    }
}

void add_earlier_rounds() {
    add_stored(VALUES_PLANE, PLANE_MEANS);
    if (AREAS) EACH_QUAD specks[quad] += imageLoad(field, plane_start(PLANE_AREAS) + quad_texel(quad));
}

// It fills in where the balls give too little, which only a finished sum can tell.
ColorSums with_mean_color(ColorSums sums, vec3 mean_color) {
    vec4 weights;
    [[unroll]] for (int i = 0; i < 4; i++) weights[i] = mean_color_weight(sums.weight[i], push.ample_weight);
    return add_colors(sums, weights, as_sums(vec4(mean_color, 1)));
}

void store_colors(int plane, bool is_unfinished) {
    // Smoothing can colour a pixel that no ball reaches, so each takes a trace of the tile's colour.
    ColorSums tile = NO_COLORS;
    if (!BLENDS) EACH_QUAD tile = add_colors(tile, vec4(1), colors[quad]);
    vec4 trace = vec4(HALOS ? 1e-30 : 1e-7) * mat4(tile.red, tile.green, tile.blue, tile.weight);
    if (!RESUMES || GROUPED) trace += push.trace_weight * vec4(push.mean_color.rgb, 1);
    EACH_QUAD {
        ColorSums sums = add_colors(colors[quad], vec4(1), as_sums(trace));
        if (BLENDS && !GROUPED && !is_unfinished) sums = with_mean_color(sums, push.mean_color.rgb);
        uvec4 means;
        [[unroll]] for (int i = 0; i < 4; i++)
            means[i] = pack_color(vec3(sums.red[i], sums.green[i], sums.blue[i]) * (1.0 / sums.weight[i]));
        imageStore(color_texels, plane_start(plane) + quad_texel(quad), means);
        if (is_unfinished) imageStore(color_texels, plane_start(plane + 1) + quad_texel(quad), floatBitsToUint(sums.weight));
    }
}

void store_values(int plane) {
    EACH_QUAD imageStore(field, plane_start(plane) + quad_texel(quad), clamp(values[quad], -1e30, 1e30));
}

void store_tile(bool is_unfinished) {
    if (HAS_VALUES) store_values(VALUES_PLANE);
    if (AREAS) EACH_QUAD imageStore(field, plane_start(PLANE_AREAS) + quad_texel(quad), specks[quad]);
    if (COLORS) store_colors(PLANE_MEANS, is_unfinished);
}
