// Sums the field, the colours and the specks' area at each pixel. An invocation takes a tile, so
// that each term it reads serves many pixels, and walks the rows of cells around it.
//
// The walk goes in pieces of a bounded length. A tile with more pieces than one round allows joins
// the queue of the next round. So does one that meets a crowd on a GPU, which would otherwise idle
// while a few invocations work: there a team of invocations shares each queued tile.
#version 450
#include "dispatch.glsl"
#include "field/balls.glsl"
#include "blend.h"
#include "picture/plan.glsl"
#include "picture/terms.glsl"
#include "picture/shape_terms.glsl"
#include "picture/leads.glsl"
#include "picture/packed_color.glsl"
#include "picture/tree.glsl"

CONSTANT(int, ROUND) = ROUND_ONLY;
UNROLLED_CONSTANT(int, TILE_QUADS); // of four pixels, across
UNROLLED_CONSTANT(int, TILE_ROWS);
UNROLLED_CONSTANT(int, STEP); // terms at a time: a power of two
CONSTANT(int, TEAM) = 1; // a power of two, within the group
const bool RESUMES = ROUND == ROUND_LATER;

READS(uint, starts);
READS(vec4, terms);
READS(uvec2, extras);
READS(vec4, far_values);
WRITES(vec4, field); // in planes
WRITES(uvec4, color_texels); // the mean colours, then their weights
// Each round's count of tiles; then, from push.queue on, tiles and their places.
READS(uint, this_round);
WRITES(uint, next_round);
#include "rounds.glsl"
PUSH(GatherPush, push_block);

GatherPush push;
int member; // of the team
int group;  // of balls, that is being summed

#include "picture/short_table.glsl"
#include "picture/tile.glsl"
#include "picture/tile_shapes.glsl"
#include "picture/tile_groups.glsl"
#include "picture/sketch.glsl"
#include "picture/queue.glsl"

// Neighbouring invocations take a compact patch, so that their lists are alike. Rows of groups are
// shuffled, so that a clump is shared among a software driver's threads.
ivec2 find_tile() {
    int lane = int(gl_LocalInvocationID.x);
    ivec2 place = ivec2(gl_WorkGroupID.x, int(gl_WorkGroupID.y) * push.shuffle % push.groups.y);
    return place * ivec2(GROUP_COLUMNS, GROUP_ROWS) + ivec2(lane & 1 | lane >> 2 & 14, lane >> 1 & 3);
}

// The cells around the tile: the first column and row, then the last.
ivec4 window_in(Level level) {
    vec4 edges = vec4(corner, corner + ivec2(4 * TILE_QUADS, TILE_ROWS)) +
                 (vec4(0.51 - level.reach, level.reach - 0.5) + level_shift(level).xyxy);
    vec4 cells = floor(edges * level.inverse_cell.xyxy) + vec4(2 * plan.near.xyxy);
    return ivec4(clamp(cells, vec4(0), vec4(level.size.xyxy - 1)));
}

// From `next` on, of those in `slots`.
void add_piece(int next, ivec2 slots) {
    while (max(next, slots.x) < slots.y) {
        if (SHAPE_KIND == SHAPES_NONE) add_terms(next, slots);
        else add_shapes(next, slots.y);
        next += TEAM * STEP;
        if (next >= slots.y) break;
    }
}

// A place is a level, a row of its window, and how many of that row's terms are done.
ivec3 walk(ivec3 place) {
    int pieces = push.pieces;
    while (place.x < plan.level_count) {
        Level level = load_level(place.x);
        ivec4 window = window_in(level);
        int row = level.first_cell + (window.y + place.y) * level.size.x;
        if (GROUPED) row += (group - plan.first_group) * plan.group_cells;
        int slot = int(texelFetch(starts, row + window.x).x) + place.z;
        int end = int(texelFetch(starts, row + window.z + 1).x);
        if (ROUND == ROUND_FIRST_BEFORE_TEAMS && end - slot > push.crowd) break;
        int next = ALIKE && STEP > 1 ? slot & ~1 : slot;
        int stop = min(end, next + TEAM * (SIFTS ? SIFTED_BALLS : PIECE_BALLS));
        next += member * STEP;
        EACH_QUAD piece_values[quad] = vec4(0);
        if (SIFTS) add_sifted_shapes(next, stop);
        else add_piece(next, ivec2(slot, stop));
        // Summing each piece apart keeps many small terms from being rounded away.
        if (RESUMES) EACH_QUAD values[quad] += piece_values[quad];
        place = stop < end ? place + ivec3(0, 0, stop - slot) : ivec3(place.x, place.y + 1, 0);
        if (window.y + place.y > window.w) place = ivec3(place.x + 1, 0, 0);
        if (--pieces == 0 || place.x == plan.level_count) break;
    }
    return place;
}

void finish_tile(ivec3 place) {
    if (TREE && !RESUMES) add_far_field();
    if (RESUMES) add_earlier_rounds();
    bool is_unfinished = ROUND != ROUND_ONLY && place.x < plan.level_count;
    store_tile(is_unfinished);
    if (is_unfinished) join_queue(place);
}

// The first round takes every group in turn, until one proves too long. The next begins that anew.
void sum_groups() {
    load_leaders();
    int end = disguised(plan.end_group);
    while (group < end) {
        clear_sums();
        if (walk(ivec3(0)).x < plan.level_count) break;
        if (ALIKE) apply_shared_amplitude();
        if (TREE) add_far_field();
        contest(group);
        if (++group == end) break;
    }
    bool is_unfinished = ROUND != ROUND_ONLY && group < end;
    store_leaders(is_unfinished);
    if (is_unfinished) join_queue(ivec3(0));
}

// A later round stays within one group.
void finish_group(ivec3 start, ivec3 place) {
    load_leaders();
    if (start != ivec3(0)) add_stored(PLANE_PARTIAL_VALUES, PLANE_PARTIAL_MEANS);
    else if (TREE) add_far_field();
    if (place.x == plan.level_count) {
        contest(group++);
        place = ivec3(0);
    } else {
        if (HAS_VALUES) store_values(PLANE_PARTIAL_VALUES);
        if (COLORS) store_colors(PLANE_PARTIAL_MEANS, true);
        EACH_QUAD all_specks[quad] += specks[quad];
    }
    store_leaders(group < plan.end_group);
    if (group < plan.end_group) join_queue(place);
}

void main() {
    load_plan();
    load_ramps();
    push = push_block;
    member = invocation_index() % TEAM;
    int queued = RESUMES ? int(texelFetch(this_round, push.round.index).x) : 0;
    int entry = invocation_index() / TEAM;
    do {
        corner = find_tile() * ivec2(4 * TILE_QUADS, TILE_ROWS);
        bool has_tile = RESUMES ? entry < queued : all(lessThan(corner, plan.size));
        if (TEAM == 1 && !has_tile) return;
        group = plan.first_group;
        ivec3 start = RESUMES && has_tile ? leave_queue(entry) : ivec3(TEAM > 1 ? plan.level_count : 0, 0, 0);
        begin_tile();
        if (GROUPED && !RESUMES) {
            sum_groups();
            return;
        }
        bool is_deep = SKETCHED && !RESUMES && find_in_sketch();
        ivec3 place = walk(is_deep ? ivec3(plan.level_count, 0, 0) : start);
        if (ALIKE) apply_shared_amplitude();
        if (is_deep) take_sketch();
        if (TEAM > 1) join_team();
        if (TEAM == 1 || (has_tile && member == 0)) {
            if (GROUPED) finish_group(start, place);
            else finish_tile(place);
        }
        entry += push.later_groups * GROUP_SIZE / TEAM;
    } while (TEAM > 1 && entry - int(gl_LocalInvocationID.x) / TEAM < queued);
}
