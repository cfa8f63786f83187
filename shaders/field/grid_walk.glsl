// Visits the balls near a box, always in the same order.
#include "grid.glsl"
#include "shapes.glsl"

READS(uint, cell_starts);
READS(vec4, places);  // centre, amplitude
READS(uvec4, extras); // 1 / support, its offset's q2, colour and group, tag

void visit(Element ball);

// Lanes change rows only between turns. Where a visit is cheap, a turn should have several. With a
// core it never is.
#ifndef BALLS_A_TURN
#define BALLS_A_TURN 1
#endif

// Whether the balls stand in lists instead, each of all that count in some part of space. A walk
// then visits this list, whatever its box.
CONSTANT(bool, LISTED) = false;
int walked_list;

// Whether the grid holds several groups. A walk then passes over those without a bit here.
CONSTANT(bool, MIXED) = false;
uint walked_groups = ~0u;

int group_in(uint color) {
    return int(color >> 24 & 15u);
}

// A ball whose term is nowhere above that of the filed shape. A list's have no such bound.
Element inner_ball(Element ball) {
    float share = float(ball.color >> 28) / MOST_STOUT;
    ball.inverse_support /= max(share, 1e-3);
    ball.amplitude = share > 0.0 ? ball.amplitude : 0.0;
    return ball;
}

// Whether a walk passes over the shapes that miss its box, and not only the balls around them.
#ifndef SEEKS_SHAPES
#define SEEKS_SHAPES false
#endif

const bool INVERSE_SQUARE = RARELY(KERNEL, KERNEL_INVERSE_SQUARE);
const bool HAS_FAR_FIELD = INVERSE_SQUARE && !LISTED;

// With a far field, a walk visits the balls near this brick's middle, whatever its box.
vec3 near_middle;

struct Walk {
    vec3 low, high;
    float share; // of a ball's support, within which it is sure to be visited; all of a carving one's
    uint levels; // those not yet begun
    int level, power;
    float reach;
    vec2 first_row, last_row, row;
    int at, end, filed; // `at` passes `filed` where a stretch wraps around the table
    int skip, budget;
};

int cell_start(int key) {
    return int(texelFetch(cell_starts, key).x);
}

int filed_count() {
    return cell_start(grid.key_mask + 1);
}

// These serve a ball and a shape alike.
float filed_q2(Element ball, vec3 point) {
    return SHAPED ? q2_at(ball, load_shape(ball.number), point) : own_q2(ball, point);
}

float filed_least_q2(Element ball, vec3 middle, vec3 half_size) {
    return SHAPED ? q2_range(ball, load_shape(ball.number), middle, half_size).x
                  : least_q2(ball, middle, half_size);
}

void begin_level(inout Walk walk) {
    walk.level = VARIED ? lowest_bit(int(walk.levels)) : grid.max_level;
    walk.power = row_power(walk.level);
    walk.levels = VARIED ? walk.levels & (walk.levels - 1u) : 0u;
    bool may_carve = VARIED && grid.carving_level > 0 && walk.level >= grid.carving_level;
    float support = may_carve ? grid.max_support : grid.lower_support;
    walk.reach = min(0.5 * node_side(walk.level) - grid.margin, support) * (may_carve ? 1.0 : walk.share);
    vec3 least = grid.least_centre.xyz, most = grid.most_centre.xyz;
    walk.first_row = grid_cell(clamp(walk.low - walk.reach, least, most), walk.power).yz;
    walk.last_row = grid_cell(clamp(walk.high + walk.reach, least, most), walk.power).yz;
    walk.row = walk.first_row - vec2(1, 0);
}

bool ends_level(Walk walk) {
    return all(greaterThanEqual(walk.row, walk.last_row));
}

bool needs_row(Walk walk) {
    return !LISTED && walk.at >= walk.end && walk.budget >= 0 &&
           (!ends_level(walk) || walk.levels != 0u);
}

bool has_balls(Walk walk) {
    return walk.at < walk.end || needs_row(walk);
}

void take_stretch(inout Walk walk, int first, int end) {
    int skipped = RESUMES ? min(walk.skip, end - first) : 0;
    walk.skip -= skipped;
    walk.budget -= end - first - skipped;
    walk.at = first + skipped;
    walk.end = end + min(walk.budget, 0);
}

void next_row(inout Walk walk) {
    if (VARIED && ends_level(walk)) begin_level(walk);
    walk.row = walk.row.x < walk.last_row.x ? walk.row + vec2(1, 0)
                                            : vec2(walk.first_row.x, walk.row.y + 1.0);
    float width = power_of_two(walk.power);
    vec2 edge = walk.row * width + ROW_SHIFT;
    vec2 gap = max(max(edge - walk.high.yz, walk.low.yz - edge - width), 0.0);
    float chord2 = walk.reach * walk.reach - dot(gap, gap);
    float chord = sqrt(max(chord2, 0.0));
    int from = int(grid_cell(max(walk.low - chord, grid.least_centre.xyz), walk.power).x);
    int to = int(grid_cell(min(walk.high + chord, grid.most_centre.xyz), walk.power).x);
    int cells = chord2 > 0.0 ? max(to - from + 1, 0) : 0;
    int key = cell_key(ivec3(from, walk.row), walk.level);
    int end = cell_start((key + cells) & grid.key_mask);
    take_stretch(walk, cell_start(key), key + cells > grid.key_mask ? end + walk.filed : end);
}

// With no branch around the reads, the compiler keeps fewer copies of the walk.
void advance_row(inout Walk walk) {
    if (LISTED) return;
    Walk next = walk;
    next_row(next);
    if (needs_row(walk)) walk = next;
}

Element take_ball(inout Walk walk, bool wants_extras) {
    int last = (LISTED ? walk.filed : scene.count) - 1;
    int index = min(walk.at < walk.filed ? walk.at : walk.at - walk.filed, last);
    vec4 place = texelFetch(places, index);
    uvec4 extra = VARIED || MIXED || wants_extras ? texelFetch(extras, index) : uvec4(0);
    // Other rows and levels may share these keys.
    bool belongs = grid_cell(place.xyz, walk.power).yz == walk.row &&
                   (!VARIED || tag_level(extra.w) == walk.level);
    bool is_real = walk.at < walk.end && (LISTED || belongs);
    if (MIXED) is_real = is_real && (walked_groups >> group_in(extra.z) & 1u) != 0u;
    walk.at++;
    vec2 terms = VARIED ? uintBitsToFloat(extra.xy) : vec2(1.0 / grid.max_support, 0);
    if (HAS_FAR_FIELD)
        place.w *= 1.0 - far_share(dot(place.xyz - near_middle, place.xyz - near_middle),
                                   squared(terms.x));
    if (INVERSE_SQUARE) terms.y = max(terms.y, 1e-9);
    return Element(place.xyz, terms.x, terms.y, is_real ? place.w : 0.0, extra.z,
                tag_number(extra.w), is_real);
}

// Where a visit is dear, a lane first passes over a few empty rows and balls out of reach.
Element seek_ball(inout Walk walk, bool wants_extras) {
    const int TRIES = 4;
    Element ball;
    for (int tries = 1; tries <= TRIES; tries++) {
        ball = take_ball(walk, wants_extras);
        advance_row(walk);
        vec3 middle = 0.5 * (walk.low + walk.high), half_size = 0.5 * (walk.high - walk.low);
        float q2 = SEEKS_SHAPES ? filed_least_q2(ball, middle, half_size)
                                : least_q2(ball, middle, half_size);
        bool reaches = INVERSE_SQUARE ? ball.amplitude != 0.0 : ball.is_real && q2 < 1.0;
        if (reaches || tries == TRIES) break;
    }
    return ball;
}

Walk begin_walk(vec3 low, vec3 high, float share, uint levels, int skip, int budget) {
    if (HAS_FAR_FIELD) low = high = near_middle;
    Walk walk = Walk(low, high, share, levels, 0, 0, 0.0, vec2(0), vec2(0), vec2(0), 0, 0,
                     filed_count(), skip, budget);
    if (LISTED) {
        take_stretch(walk, cell_start(walked_list), cell_start(walked_list + 1));
    } else {
        begin_level(walk);
    }
    return walk;
}

// How many balls walk_box would visit, up to about `most`.
int count_box(vec3 low, vec3 high, uint levels, int most) {
    Walk walk = begin_walk(low, high, 1.0, levels, 0, most);
    while (needs_row(walk)) {
        next_row(walk);
        walk.at = walk.end;
    }
    return most - walk.budget;
}

// Leaves out the first `skip` balls and visits at most `budget`. Returns whether that was the end.
bool walk_box(vec3 low, vec3 high, float share, uint levels, int skip, int budget,
              bool wants_extras) {
    Walk walk = begin_walk(low, high, share, levels, skip, budget);
    // A second exit, or a loop around the visits, would copy all the sums in each turn.
    while (has_balls(walk)) {
        Element balls[BALLS_A_TURN];
        if (BALLS_A_TURN > 1) {
            [[unroll]] for (int i = 0; i < BALLS_A_TURN; i++)
                if (i == 0 || !CORED) balls[i] = take_ball(walk, wants_extras);
            advance_row(walk); // for the next turn, so that its reads overlap these visits
        } else {
            balls[0] = seek_ball(walk, wants_extras);
        }
        [[unroll]] for (int i = 0; i < LATE(CORED ? 1 : BALLS_A_TURN); i++) visit(balls[i]);
    }
    return walk.budget >= 0;
}
