// Sums the field, the colours and the specks' area at each pixel. An invocation takes a tile, so
// that each source it reads serves many pixels, and walks the rows of cells around it.
//
// The walk goes in pieces of a bounded length. A tile with more pieces than one round allows joins
// the queue of the next round. So does one that meets a crowd on a GPU, which would otherwise idle
// while a few invocations work: there a team of invocations shares each queued tile.
#version 450
#include "dispatch.glsl"
#include "balls.glsl"
#include "picture/plan.glsl"
#include "picture/sources.glsl"
#include "picture/tints.glsl"
#include "picture/tree.glsl"

layout(constant_id = 9) const bool CROWDED = false; // there may be more rounds
UNROLLED_CONSTANT(10, TILE_QUADS); // of four pixels, across
UNROLLED_CONSTANT(11, TILE_ROWS);
UNROLLED_CONSTANT(12, STEP); // sources at a time: a power of two
layout(constant_id = 13) const bool RESUMES = false; // this round is not the first
layout(constant_id = 14) const int TEAM = 1; // a power of two, within the group
layout(constant_id = 15) const bool LEAVES_CROWDS = false; // to the teams
const int QUADS = TILE_QUADS * TILE_ROWS;

READS(6, uint, starts);
READS(7, vec4, sources);
READS(8, uvec2, extras);
READS(9, vec4, far_values);
WRITES(10, vec4, field); // F, then the specks' area
WRITES(11, uvec4, tint_texels); // the mean colours, then their weights
// Each round's dispatch and its count of tiles; then, from push.queue on, tiles and their places.
READS(12, uint, this_round);
WRITES(13, uint, next_round);
layout(push_constant) uniform Push { GatherPush push_block; };

// The colours of four pixels, as sums of linear light times weights.
struct Tints {
    vec4 red, green, blue, weight;
};

GatherPush push;
ivec2 corner; // the tile's first pixel
int member;   // of the team
vec4 values[QUADS], piece_values[QUADS], specks[QUADS];
Tints tints[QUADS];

vec4 columns[TILE_QUADS]; // of the tile, from the anchor
float rows[TILE_ROWS];
Form shared_form;

const Tints NO_TINTS = Tints(vec4(0), vec4(0), vec4(0), vec4(0));

Tints as_tints(vec4 color) {
    return Tints(color.rrrr, color.gggg, color.bbbb, color.aaaa);
}

Tints add_tints(Tints sum, vec4 share, Tints more) {
    return Tints(sum.red + share * more.red, sum.green + share * more.green,
                 sum.blue + share * more.blue, sum.weight + share * more.weight);
}

#define EACH_QUAD [[unroll]] for (int quad = 0; quad < QUADS; quad++)

vec4 quad_columns(int quad) {
    return vec4(0.5, 1.5, 2.5, 3.5) + 4 * (quad % TILE_QUADS);
}

float quad_row(int quad) {
    return 0.5 + quad / TILE_QUADS;
}

int quad_texel(int quad) {
    return (corner.y + quad / TILE_QUADS) * (plan.size.x >> 2) + (corner.x >> 2) + quad % TILE_QUADS;
}

// Neighbouring invocations take a compact patch, so that their lists are alike. Rows of groups are
// shuffled, so that a clump is shared among a processor's threads.
ivec2 find_tile() {
    int lane = int(gl_LocalInvocationID.x);
    ivec2 place = ivec2(gl_WorkGroupID.x, int(gl_WorkGroupID.y) * push.shuffle % push.groups.y);
    return place * ivec2(GROUP_COLUMNS, GROUP_ROWS) + ivec2(lane & 1 | lane >> 2 & 14, lane >> 1 & 3);
}

// The share of each pixel that a square speck covers along one axis.
vec4 overlap(vec4 distance, float half_side) {
    // Floats that are not negative compare as their bits do, which is quicker.
    ivec4 share = floatBitsToInt(max(half_side + 0.5 - abs(distance), 0.0));
    return intBitsToFloat(min(share, floatBitsToInt(min(2.0 * half_side, 1.0))));
}

// Without the amplitude.
vec4 falloffs_at(vec4 dx2, float dy2, Form form) {
    float lift = LIFTED ? max(form.extra, 0.0) : 0.0;
    if (TINT) {
        vec4 q2 = dx2 * form.size + (dy2 * form.size + lift);
        vec4 window = max(1.0 - q2, 0.0);
        return window * window / (TINT_REACH * TINT_REACH * q2 + 0.15);
    }
    vec4 shares = ENDLESS ? dx2 : dx2 * form.size;
    float row = kernel_row(kernel, ENDLESS ? dy2 + form.size : dy2 * form.size + lift);
    vec4 falloffs;
    [[unroll]] for (int i = 0; i < 4; i++)
        falloffs[i] = kernel_joined(kernel, kernel_column(kernel, shares[i]), row);
    return falloffs;
}

// Adds STEP sources from `first` on, except those outside `slots`. Balls that are alike get their
// amplitude later, once for all.
void add_sources(int first, ivec2 slots) {
    vec2 positions[STEP];
    Form forms[STEP];
    vec4 colors[STEP], texel;
    [[unroll]] for (int i = 0; i < STEP; i++) {
        int slot = first + i, held = min(slot, slots.y - 1);
        if (i % 2 == 0 || !ALIKE) texel = texelFetch(sources, source_texel(held));
        uvec2 extra = HAS_EXTRAS ? texelFetch(extras, held).xy : uvec2(0);
        bool counts = STEP == 1 || (i == 0 ? !ALIKE || slot >= slots.x : slot < slots.y);
        positions[i] = counts ? source_position(texel, STEP == 1 ? slot : i) : vec2(1e18);
        forms[i] = ALIKE ? Form(shared_form.size, 1.0, shared_form.extra)
                         : Form(texel.z, texel.w, uintBitsToFloat(extra.y));
        colors[i] = vec4(unpack_tint(extra.x), 1) * float(forms[i].amplitude > 0.0);
    }
    EACH_QUAD {
        vec4 sum = vec4(0), area = vec4(0);
        Tints tint = NO_TINTS;
        [[unroll]] for (int i = 0; i < STEP; i++) {
            precise vec4 dx = columns[quad % TILE_QUADS] - positions[i].x;
            precise float dy = rows[quad / TILE_QUADS] - positions[i].y;
            vec4 terms = forms[i].amplitude * falloffs_at(dx * dx, squared(dy * plan.aspect), forms[i]);
            float half_side = max(-forms[i].extra, 0.0);
            sum += terms;
            area += overlap(dx, half_side) * overlap(vec4(dy), half_side / plan.aspect).x;
            tint = add_tints(tint, terms, as_tints(colors[i]));
        }
        if (RESUMES) piece_values[quad] += sum;
        else values[quad] += sum;
        if (AREAS) specks[quad] += area;
        if (COLORS) tints[quad] = add_tints(tints[quad], vec4(1), tint);
    }
}

// The cells around the tile: the first column and row, then the last.
ivec4 window_in(Level level) {
    vec4 edges = vec4(corner, corner + ivec2(4 * TILE_QUADS, TILE_ROWS)) +
                 (vec4(0.51 - level.reach, level.reach - 0.5) + level_shift(level).xyxy);
    vec4 cells = floor(edges * level.inverse_cell.xyxy) + vec4(2 * plan.near.xyxy);
    return ivec4(clamp(cells, vec4(0), vec4(level.size.xyxy - 1)));
}

// A place is a level, a row of its window, and how many of that row's sources are done.
ivec3 walk(ivec3 place) {
    EACH_QUAD {
        columns[quad % TILE_QUADS] = corner.x - plan.anchor.x + quad_columns(quad);
        rows[quad / TILE_QUADS] = corner.y - plan.anchor.y + quad_row(quad);
    }
    vec4 first_texel = ALIKE ? texelFetch(sources, 0) : vec4(0);
    shared_form = Form(first_texel.x, first_texel.y, first_texel.z);
    int pieces = push.pieces;
    while (place.x < plan.level_count) {
        Level level = load_level(place.x);
        ivec4 window = window_in(level);
        int row = level.first_cell + (window.y + place.y) * level.size.x;
        int slot = int(texelFetch(starts, row + window.x).x) + place.z;
        int end = int(texelFetch(starts, row + window.z + 1).x);
        if (LEAVES_CROWDS && end - slot > push.crowd) break;
        int next = ALIKE && STEP > 1 ? slot & ~1 : slot;
        int stop = min(end, next + TEAM * PIECE_BALLS);
        next += member * STEP;
        EACH_QUAD piece_values[quad] = vec4(0);
        while (max(next, slot) < stop) {
            add_sources(next, ivec2(slot, stop));
            next += TEAM * STEP;
            if (next >= stop) break;
        }
        // Summing each piece apart keeps many small terms from being rounded away.
        if (RESUMES) EACH_QUAD values[quad] += piece_values[quad];
        place = stop < end ? place + ivec3(0, 0, stop - slot) : ivec3(place.x, place.y + 1, 0);
        if (window.y + place.y > window.w) place = ivec3(place.x + 1, 0, 0);
        if (--pieces == 0 || place.x == plan.level_count) break;
    }
    if (ALIKE) EACH_QUAD {
        values[quad] *= shared_form.amplitude;
        tints[quad] = add_tints(NO_TINTS, vec4(max(shared_form.amplitude, 0.0)), tints[quad]);
    }
    return place;
}

void add_far_field() {
    vec2 inverse_leaf = plan.levels[0].inverse_cell;
    ivec2 leaf = min(ivec2((vec2(corner) + 0.5) * inverse_leaf), plan.leaves - 1);
    vec4 blocks[CELL_BLOCKS];
    [[unroll]] for (int block = 0; block < CELL_BLOCKS; block++)
        blocks[block] = texelFetch(far_values, cell_index(Cell(0, 0, leaf)) * CELL_BLOCKS + block);
    vec2 first = 2.0 * (vec2(corner) * inverse_leaf - vec2(leaf)) - 1.0;
    EACH_QUAD {
        vec4 x = first.x + 2.0 * inverse_leaf.x * quad_columns(quad);
        float y = first.y + 2.0 * inverse_leaf.y * quad_row(quad);
        mat3x2 row = interpolate_row(blocks, node_weights(y));
        [[unroll]] for (int i = 0; i < 4; i++)
            values[quad][i] += interpolate(row, node_weights(x[i]));
    }
}

void add_earlier_rounds(int plane) {
    EACH_QUAD {
        int texel = quad_texel(quad);
        if (!TINT) values[quad] += imageLoad(field, texel);
        if (AREAS) specks[quad] += imageLoad(field, plane + texel);
        if (COLORS) {
            uvec4 packed = imageLoad(tint_texels, texel);
            mat3x4 means = transpose(mat4x3(unpack_tint(packed.x), unpack_tint(packed.y),
                                            unpack_tint(packed.z), unpack_tint(packed.w)));
            vec4 weight = uintBitsToFloat(imageLoad(tint_texels, plane + texel));
            tints[quad] = add_tints(tints[quad], weight, Tints(means[0], means[1], means[2], vec4(1)));
        }
    }
}

void store_tints(int plane, bool is_unfinished) {
    // Smoothing can colour a pixel that no ball reaches, so each takes a trace of the tile's colour.
    Tints tile = NO_TINTS;
    if (!TINT) EACH_QUAD tile = add_tints(tile, vec4(1), tints[quad]);
    vec4 trace = vec4(1e-7) * mat4(tile.red, tile.green, tile.blue, tile.weight);
    if (!RESUMES) trace += push.mean_color;
    EACH_QUAD {
        Tints sums = add_tints(tints[quad], vec4(1), as_tints(trace));
        uvec4 means;
        [[unroll]] for (int i = 0; i < 4; i++)
            means[i] = pack_tint(vec3(sums.red[i], sums.green[i], sums.blue[i]) * (1.0 / sums.weight[i]));
        imageStore(tint_texels, quad_texel(quad), means);
        if (is_unfinished) imageStore(tint_texels, plane + quad_texel(quad), floatBitsToUint(sums.weight));
    }
}

shared vec4 team_sums[TEAM > 1 ? GROUP_SIZE : 1];

// The first member gets the sum, added in a fixed order.
void join(inout vec4 sum) {
    uint lane = gl_LocalInvocationID.x;
    [[unroll]] for (int apart = TEAM / 2; apart > 0; apart /= 2) {
        if (member >= apart && member < 2 * apart) team_sums[lane] = sum;
        barrier();
        if (member < apart) sum += team_sums[lane + apart];
    }
    barrier();
}

void join_team() {
    EACH_QUAD {
        if (!TINT) join(values[quad]);
        if (AREAS) join(specks[quad]);
        if (COLORS) {
            join(tints[quad].red);
            join(tints[quad].green);
            join(tints[quad].blue);
            join(tints[quad].weight);
        }
    }
}

void join_queue(ivec3 place) {
    int header = 4 * (push.round + 1);
    int entry = int(imageAtomicAdd(next_round, header + 3, 1u));
    if (entry == 0) {
        imageStore(next_round, header, uvec4(push.later_groups.x));
        imageStore(next_round, header + 1, uvec4(push.later_groups.y));
        imageStore(next_round, header + 2, uvec4(1));
    }
    imageStore(next_round, push.queue + 2 * entry, uvec4(corner.x | corner.y << 16));
    imageStore(next_round, push.queue + 2 * entry + 1, uvec4(place.x | place.y << 4 | place.z << 7));
}

// Sets the corner, and returns the place.
ivec3 leave_queue(int entry) {
    uint tile = texelFetch(this_round, push.queue + 2 * entry).x;
    corner = ivec2(tile & 0xffffu, tile >> 16);
    return ivec3(texelFetch(this_round, push.queue + 2 * entry + 1).xxx >> uvec3(0, 4, 7) & uvec3(15, 7, ~0u));
}

void store_tile(ivec3 place) {
    int plane = (plan.size.x >> 2) * plan.size.y;
    if (TREE && !RESUMES) add_far_field();
    if (RESUMES) add_earlier_rounds(plane);
    EACH_QUAD {
        if (!TINT) imageStore(field, quad_texel(quad), clamp(values[quad], -1e30, 1e30));
        if (AREAS) imageStore(field, plane + quad_texel(quad), specks[quad]);
    }
    bool is_unfinished = CROWDED && place.x < plan.level_count;
    if (COLORS) store_tints(plane, is_unfinished);
    if (is_unfinished) join_queue(place);
}

void main() {
    load_plan();
    push = push_block;
    member = invocation_index() % TEAM;
    int queued = RESUMES ? int(texelFetch(this_round, 4 * push.round + 3).x) : 0;
    int entry = invocation_index() / TEAM;
    do {
        corner = find_tile() * ivec2(4 * TILE_QUADS, TILE_ROWS);
        bool has_tile = RESUMES ? entry < queued : all(lessThan(corner, plan.size));
        if (TEAM == 1 && !has_tile) return;
        ivec3 place = RESUMES && has_tile ? leave_queue(entry) : ivec3(TEAM > 1 ? plan.level_count : 0, 0, 0);
        EACH_QUAD {
            values[quad] = specks[quad] = vec4(0);
            tints[quad] = NO_TINTS;
        }
        place = walk(place);
        if (TEAM > 1) join_team();
        if (TEAM == 1 || (has_tile && member == 0)) store_tile(place);
        entry += push.later_groups.x * push.later_groups.y * GROUP_SIZE / TEAM;
    } while (TEAM > 1 && entry - int(gl_LocalInvocationID.x) / TEAM < queued);
}
