// Culling for kernels with a reach. A beam walks the tree front to back, with the slab test of Kay
// and Kajiya (1986) on widened boxes, lists the balls of its next span, and bounds their sum.

#include "rays/wide_walk.glsl"

// How a beam meets a node before `limit`.
struct Overlap {
    bool meets; // a box, or a ball's support
    float entry;
    float support;   // of a ball, a shape's along the beam, or a box's half size on x
    float thickness; // the same, but a shape's least half size
    float width;     // of the beam there
};

// Of a ball around the supports in a box. They leave its corners empty, which in a crowd that lies
// closer together than it reaches is most of the box.
float radius_of_box(vec3 half_size) {
    return 1.0001 * (length(half_size - frame.least_support) + frame.least_support);
}

// The node is widened by the beam's width at its far side, and the beam's axis tested against that.
Overlap overlap_with(uvec4 bounds, Beam beam, vec3 inverse_direction, float limit) {
    vec3 to_centre = uintBitsToFloat(bounds.xyz) - beam.origin, half_size = half_size_of(bounds);
    half_size = mix(half_size, uintBitsToFloat(bounds.www), bvec3(is_ball(bounds)));
    float width =
        width_at(beam, dot(to_centre, beam.direction) + dot(half_size, abs(beam.direction)));
    vec3 middles = to_centre * inverse_direction;
    vec3 halves = (half_size + width) * abs(inverse_direction);
    vec3 entries = middles - halves, exits = middles + halves;
    vec2 box = vec2(greater(greater(entries.x, entries.y), entries.z),
                    lesser(lesser(exits.x, exits.y), exits.z));
    float radius = mix(radius_of_box(half_size), half_size.x, is_ball(bounds));
    vec2 sphere = sphere_crossing(to_centre, radius + width, beam.direction);
    vec2 ends = vec2(greater(box.x, sphere.x), lesser(box.y, sphere.y));
    bool meets =
        all(bvec4(!is_empty(bounds), ends.x < ends.y, ends.x < limit, ends.y > beam.start));
    return Overlap(meets, ends.x, half_size.x, half_size.x, width);
}

// A shape may fill little of the sphere around it.
Overlap overlap_with_shape(Overlap of_sphere, Element ball, Beam beam, float limit) {
    Shape shape = shape_of(ball);
    ShapeRay axis = ray_past(ball, shape, beam.origin, beam.direction, 1.0);
    vec3 unit = own_lengths(ball, shape, 1.0), halves = (1.0 + shape.core) / unit;
    vec2 ends = support_crossing(axis, unit * of_sphere.width);
    float entry = greater(greater(ends.x, of_sphere.entry), beam.start);
    return Overlap(all(bvec3(of_sphere.meets, entry < ends.y, entry < limit)), entry,
                   max(0.5 * (ends.y - entry), inversesqrt(dot(axis.step, axis.step))),
                   min(min(halves.x, halves.y), halves.z), of_sphere.width);
}

// The part of a beam that the list holds good for. Nothing adds to the field before it.
struct Span {
    float start, end;
    float fine_start; // of the smallest balls
    float least_support;
    int most_balls; // that the list's entries may stand for
};

// A listed node ends the span no more than `length` after the beam has entered it.
void fit_span(inout Span span, bool is_listed, float entry, float length, float thickness) {
    entry = mix(NO_SURFACE, entry, is_listed);
    span.start = lesser(span.start, entry);
    span.fine_start = mix(span.fine_start, entry, entry + length < span.end);
    span.end = lesser(span.end, entry + length);
    span.least_support = lesser(span.least_support, mix(NO_SURFACE, thickness, is_listed));
}

// A span is this many supports long, at most. A liquid's ellipsoids lie deep.
const float USUAL_SPAN = SHAPED && !CORED ? 1.0 : 2.0;

// The four children of a node that a walk has opened.
struct Visit {
    Walk first;
    uvec4 bounds[4];
    Overlap overlaps[4]; // they meet only if they are for the list, and so not entered
    bool is_last;
};

bool is_any_met(Visit visit) {
    return any(bvec4(visit.overlaps[0].meets, visit.overlaps[1].meets, visit.overlaps[2].meets,
                     visit.overlaps[3].meets));
}

Visit open_next(inout WideWalk walk, Beam beam, vec3 inverse_direction, float limit,
                int list_level) {
    Visit visit;
    visit.first = first_child(walk);
    int first = node_at(frame.count, visit.first);
    int children = level_size(frame.count, visit.first.level) - visit.first.place;
    [[unroll]] for (int i = 0; i < 4; i++)
        visit.bounds[i] = mix(uvec4(0), texelFetch(node_bounds, first + i), bvec4(i < children));
    ivec4 keys;
    [[unroll]] for (int i = 0; i < 4; i++) {
        Overlap overlap = overlap_with(visit.bounds[i], beam, inverse_direction, limit);
        bool enters =
            all(bvec3(overlap.meets, !is_ball(visit.bounds[i]), visit.first.level > list_level));
        keys[i] = child_key(enters, overlap.entry - beam.start, i);
        overlap.meets = overlap.meets != enters;
        visit.overlaps[i] = overlap;
    }
    visit.is_last = !advance(walk, keys);
    return visit;
}

// With shapes it opens a few nodes, unless it meets one, so that their test is not paid for at each.
Visit visit_next(inout WideWalk walk, Beam beam, vec3 inverse_direction, float limit,
                 int list_level) {
    const int TRIES = 2;
    Visit visit;
    for (int tries = 1; tries <= TRIES; tries++) {
        visit = open_next(walk, beam, inverse_direction, limit, list_level);
        if (!SHAPED || any(bvec3(is_any_met(visit), visit.is_last, tries == TRIES))) break;
    }
    [[unroll]] for (int i = 0; i < (SHAPED ? 4 : 0); i++) {
        uvec4 look = texelFetch(node_looks, node_at(frame.count, visit.first) + i);
        Element ball = element_of(visit.bounds[i], look);
        Overlap exact = overlap_with_shape(visit.overlaps[i], ball, beam, limit);
        if (is_ball(visit.bounds[i])) visit.overlaps[i] = exact;
    }
    return visit;
}

// With groups each has an entry of its own, to be chained.
void list_met(Visit visit, bool are_balls, inout Span span) {
    int nodes = 0, count = 0;
    [[unroll]] for (int i = 0; i < 4; i++) {
        int bit = int(visit.overlaps[i].meets);
        if (GROUPED) list_nodes(bit, are_balls, Walk(visit.first.level, visit.first.place + i, 0));
        nodes |= bit << i;
        count += bit;
    }
    if (!GROUPED) list_nodes(nodes, are_balls, visit.first);
    span.most_balls += count << mix(visit.first.level, 0, are_balls);
}

// After so many overflows, whole subtrees become entries.
const int SHORTENINGS = LIST_CAPACITY > USUAL_LIST ? 2 : 1;

// Lists the nearest balls ahead.
Span list_next_span(Beam beam, Query query, StepControl control) {
    // A list that is far too long is given up early, until the span has been shortened.
    int room = mix(USUAL_LIST, LIST_CAPACITY, control.overflows >= SHORTENINGS);
    int list_level = DIRECT ? frame.top_level : 2 * max(control.overflows - SHORTENINGS, 0);
    Span span = Span(NO_SURFACE, NO_SURFACE, NO_SURFACE, NO_SURFACE, 0);
    vec3 inverse_direction =
        1.0 / mix(beam.direction, vec3(1e-9), lessThan(abs(beam.direction), vec3(1e-9)));
    int last_turn = work + MAX_WALK;
    WideWalk walk = start_wide_walk(frame.top_level);
    clear_list();
    bool goes_on = beam.start < NO_SURFACE;
    while (goes_on) {
        Visit visit = visit_next(walk, beam, inverse_direction, span.end, list_level);
        list_met(visit, visit.first.level > list_level, span);
        [[unroll]] for (int i = 0; i < 4; i++) {
            Overlap overlap = visit.overlaps[i];
            float length =
                lesser(USUAL_SPAN * overlap.support + 2.0 * overlap.width, control.max_step);
            fit_span(span, overlap.meets, greater(overlap.entry, beam.start),
                     greater(length, query.least_length), overlap.thickness);
        }
        goes_on = all(bvec3(!visit.is_last, list_size <= room, work < last_turn));
        if (!goes_on) break;
    }
    if (work >= last_turn || list_size > room) list_size = LIST_CAPACITY + 1;
    if (GROUPED) chain_list(list_level > 0);
    return span;
}

bool holds_no_ball(Span span) {
    return span.start >= span.end;
}

float slice_length(Span span) {
    return (span.end - span.start) / SLICES;
}

void add_to_bounds(inout float bounds[SLICES], Element ball, vec3 origin, vec3 direction,
                   float step, float width, bool is_lower) {
    BeamProfile profile = profile_along_beam(ball, origin, direction, step, width, is_lower);
    ShapeBeam shaped;
    if (SHAPED) {
        shaped = beam_past(ball, shape_of(ball), origin, direction, step, width, is_lower);
        profile = ellipsoid_profile(shaped, width / step);
    }
    [[unroll]] for (int i = 0; i < LATE(SLICES); i++)
        bounds[i] += term_of(ball, CORED ? q2_bound(shaped, i) : q2_bound(profile, i));
}

// Where a crowd's bound is so many levels, its surface has most likely been passed.
const float DEEP_INSIDE = 8.0;

// The mask of the slices in which one group's listed balls could pass the level; and above it, of
// those that are deep inside.
int bound_group(Beam beam, Span span, Query query, bool is_wanted) {
    vec3 origin = beam.origin + span.start * beam.direction;
    float step = slice_length(span), width = width_at(beam, span.end);
    float bounds[SLICES];
    [[unroll]] for (int i = 0; i < SLICES; i++) bounds[i] = -query.level;
    // A ray to the light starts below the level, and stays there if it only leaves balls behind.
    bool may_rise = SHAPED || !query.is_shadow;
    Cursor cursor = start_of_list(query.group, is_wanted);
    while (has_more(cursor)) {
        Element ball = next_ball(cursor);
        add_to_bounds(bounds, ball, origin, beam.direction, step, width,
                      query.side * ball.amplitude > 0.0);
        float ahead = profile_along_ray(ball, origin, beam.direction, step).nearest;
        may_rise = any(bvec3(may_rise, ball.amplitude < 0.0,
                             ball.amplitude * (ahead + beam.widening) > 0.0));
        if (!has_more(cursor)) break;
    }
    int mask = 0;
    [[unroll]] for (int i = 0; i < SLICES; i++)
        mask |= int(query.side * bounds[i] > 0.0) << i |
                int(query.side * bounds[i] > DEEP_INSIDE) << SLICES + i;
    return mix(0, mask, may_rise);
}

// The same for all. Groups that pass it nowhere come off the list.
int bound_listed_balls(Beam beam, Span span, Query query, bool is_wanted) {
    int groups = mix(0, listed_groups, is_wanted), mask = 0;
    while (has_group(groups)) {
        Query of_group = for_first_group(query, groups);
        int own = bound_group(beam, span, of_group, is_wanted);
        mask |= own;
        listed_groups &= ~(int(own == 0) << of_group.group);
        if (!has_other_group(groups, of_group.group)) break;
    }
    return mask;
}

// Bounding more balls would take more than a round's work.
const int MAX_BOUNDED_BALLS = 16384;

const int LEAST_BOUNDED_FOR_SHADOW = 24;

// Bounds save a lone ray nothing. A shadow ray starts on the surface and needs no root, so they
// only help it to a shorter list.
bool is_worth_bounding(Span span, Query query) {
    return all(bvec4(!DIRECT, !query.is_one_ray, span.most_balls < MAX_BOUNDED_BALLS,
                     span.most_balls > LEAST_BOUNDED_FOR_SHADOW * int(query.is_shadow)));
}

// A pixel's width, at most, so far along the beam.
float pixel_at(Beam beam, float along) {
    return pixel_size(distance(beam.origin, frame.eye.xyz) + along);
}

// Whether balls of the span are no more than a few pixels wide.
bool has_specks(Beam beam, Span span) {
    return !holds_no_ball(span) && span.least_support < 3.0 * pixel_at(beam, span.end);
}

// The bounds pass the level early by about the beam's width, and a slanted surface meets its rays
// one after another. Most roots lie within this many widths.
const float LIKELY_WIDTHS = 8.0;

// A longer list is made again for just the likely part, if that is far shorter than its span.
const int LONG_LIST = 200, VERY_LONG_LIST = 600;

// From the first slice that may hold the surface to the last. If none may, it is empty.
Interval interval_in(Beam beam, Span span, Query query) {
    bool is_bounded = is_worth_bounding(span, query);
    listed_groups |= query.inside;
    int bounded = bound_listed_balls(beam, span, query, list_fits() && is_bounded);
    int mask = mix(mix(ALL_SLICES, bounded & ALL_SLICES, is_bounded), 0, holds_no_ball(span));
    ivec3 run = first_run(mask);
    float widths = max(LIKELY_WIDTHS * width_at(beam, span.start), query.least_length);
    float deep = mix(SLICES, first_run(bounded >> SLICES).x + 1, span.most_balls > LONG_LIST);
    float likely = min(max(min(run.x + 2, run.y), run.x + widths / slice_length(span)), deep);
    int end = highest_bit(mask) + 1;
    likely = mix(end, min(likely, end), is_bounded);
    vec3 places = span.start + slice_length(span) * vec3(run.x, likely, end);
    places = mix(places, vec3(span.end), bvec3(mask == 0));
    return Interval(places.x, places.z, span.fine_start, places.y, span.end, false, 0.0);
}

float likely_length(Interval interval) {
    return interval.likely_end - interval.start;
}

// What follows a span.
const int SKIP_IT = 0, TRACE_IT = 1, LIST_LIKELY_PART = 2, SPLIT_BEAM = 3, LIST_LESS = 4;

int next_action(Beam beam, Span span, Interval interval, Query query) {
    float width = width_at(beam, span.start);
    bool is_too_wide = !query.is_one_ray && span.least_support < 2.0 * width;
    float least = max(likely_length(interval), max(4.0 * width, query.least_length));
    float worthwhile = mix(2.5, 1.5, span.most_balls > VERY_LONG_LIST);
    bool is_too_long = all(bvec3(is_worth_bounding(span, query), span.most_balls > LONG_LIST,
                                 span.end - span.start > worthwhile * least));
    int if_it_fits =
        mix(mix(TRACE_IT, LIST_LIKELY_PART, is_too_long), SKIP_IT, interval.start >= span.end);
    return mix(mix(LIST_LESS, SPLIT_BEAM, is_too_wide), if_it_fits, list_fits());
}

void adapt_step(inout StepControl control, int action, Beam beam, Span span, Interval interval) {
    note_list(control, action == SPLIT_BEAM, list_size < USUAL_LIST / 5);
    float width = width_at(beam, span.start), length = span.end - span.start;
    float longer = mix(3.0 * control.max_step, 2.0 * length, span.most_balls > VERY_LONG_LIST);
    float shorter = max(0.25 * length, 4.0 * max(width, pixel_at(beam, span.start)));
    float step = mix(control.max_step, shorter, action == LIST_LESS);
    step = mix(step, min(longer, NO_SURFACE), list_fits());
    step = mix(step, max(likely_length(interval), 4.0 * width), action == LIST_LIKELY_PART);
    control.max_step = mix(step, NO_SURFACE, holds_no_ball(span));
}

// The interval is empty if the beam must be split, or the work has run out.
Interval cull_finite(Beam beam, Query query, inout StepControl control) {
    Interval interval = Interval(0.0, 0.0, 0.0, 0.0, 0.0, false, 0.0);
    int last_turn = work + MAX_CULL_WORK;
    bool goes_on = query.least_length > 0.0;
    while (goes_on) {
        Span span = list_next_span(beam, query, control);
        Interval found = interval_in(beam, span, query);
        int action = next_action(beam, span, found, query);
        adapt_step(control, action, beam, span, found);

        move_to(beam, mix(beam.start, found.start, list_fits()));
        vec2 ends =
            mix(vec2(beam.start), vec2(found.end, found.clear_to), bvec2(action == TRACE_IT));
        interval = Interval(beam.start, ends.x, found.fine_start, found.likely_end, ends.y,
                            any(bvec2(interval.has_specks, has_specks(beam, span))), 0.0);
        goes_on = !any(bvec4(action == TRACE_IT, action == SPLIT_BEAM, beam.start >= NO_SURFACE,
                             action == SKIP_IT && work > last_turn));
        if (!goes_on) break;
    }
    return interval;
}
