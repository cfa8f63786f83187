// Culling for kernels with a reach. A beam walks the tree front to back, with the slab test of Kay
// and Kajiya (1986) widened to a cone, lists the balls of its next span, and bounds their sum.

// A beam, mirrored so that it heads up each axis. On an axis its leading side moves at the
// direction plus the widening, and its trailing side at their difference, which may be backwards.
struct Slabs {
    vec3 mirror, inverse_leading, inverse_trailing;
    float width; // where `along` is 0
};

Slabs slabs_of(Beam beam) {
    vec3 trailing = abs(beam.direction) - beam.widening;
    return Slabs(mix(vec3(1), vec3(-1), lessThan(beam.direction, vec3(0))),
                 1.0 / max(abs(beam.direction) + beam.widening, 1e-9),
                 1.0 / mix(trailing, vec3(1e-9), lessThan(abs(trailing), vec3(1e-9))),
                 width_at(beam, 0.0));
}

// A bit for each axis that the beam heads down.
int negative_axes(Slabs slabs) {
    ivec3 bits = ivec3(lessThan(slabs.mirror, vec3(0)));
    return bits.x | bits.y << 1 | bits.z << 2;
}

// Where the beam enters and leaves a box.
vec2 box_crossing(Slabs slabs, vec3 to_centre, vec3 half_size) {
    vec3 middles = to_centre * slabs.mirror, halves = half_size + slabs.width;
    vec3 leading = (middles - halves) * slabs.inverse_leading;
    vec3 trailing = (middles + halves) * slabs.inverse_trailing;
    bvec3 backwards = lessThan(slabs.inverse_trailing, vec3(0));
    vec3 entries = mix(leading, max(leading, trailing), backwards);
    vec3 exits = mix(trailing, vec3(NO_SURFACE), backwards);
    return vec2(max(max(entries.x, entries.y), entries.z), min(min(exits.x, exits.y), exits.z));
}

// How a beam meets a node before `limit`.
struct Overlap {
    bool meets_box;
    bool meets_contents; // a ball's support, or anything else that is not empty
    float entry;
    float support;   // of a ball, a shape's along the beam, or a box's half size on x
    float thickness; // the same, but a shape's least half size
    float width;     // of the beam there
};

Overlap overlap_with(uvec4 bounds, Beam beam, Slabs slabs, float limit) {
    vec3 to_centre = uintBitsToFloat(bounds.xyz) - beam.origin, half_size = half_size_of(bounds);
    vec2 box = box_crossing(slabs, to_centre, half_size);
    float width = slabs.width + beam.widening * (dot(to_centre, beam.direction) + half_size.x);
    vec2 sphere = sphere_crossing(to_centre, half_size.x + width, beam.direction);
    float entry = max(is_ball(bounds) ? sphere.x : box.x, beam.start);
    return Overlap(box.x < box.y && box.x < limit && box.y > beam.start,
                   mix(!is_empty(bounds), entry < min(sphere.y, limit), is_ball(bounds)), entry,
                   half_size.x, half_size.x, width);
}

// A shape may fill little of the sphere around it.
Overlap overlap_with_shape(Overlap of_sphere, Element ball, Beam beam, float limit) {
    Shape shape = shape_of(ball);
    ShapeRay axis = ray_past(ball, shape, beam.origin, beam.direction, 1.0);
    vec3 unit = own_lengths(ball, shape, 1.0), halves = (1.0 + shape.core) / unit;
    vec2 ends = support_crossing(axis, unit * of_sphere.width);
    float entry = max(ends.x, of_sphere.entry);
    return Overlap(of_sphere.meets_box, of_sphere.meets_contents && entry < min(ends.y, limit),
                   entry, max(0.5 * (ends.y - entry), inversesqrt(dot(axis.step, axis.step))),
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
void fit_span(inout Span span, bool is_listed, Overlap overlap, float length) {
    float end = overlap.entry + length;
    span.start = mix(span.start, overlap.entry, is_listed && overlap.entry < span.start);
    span.fine_start = mix(span.fine_start, overlap.entry, is_listed && end < span.end);
    span.end = mix(span.end, end, is_listed && end < span.end);
    span.least_support =
        mix(span.least_support, overlap.thickness,
            is_listed && overlap.thickness < span.least_support);
}

// A span is this many supports long, unless its list overflows. A liquid's ellipsoids lie deep.
const float USUAL_SPAN = SHAPED && !CORED ? 1.0 : 2.0;

// A node that a walk has come to.
struct Visit {
    Walk walk;
    uvec4 bounds;
    Overlap overlap;
    bool is_met; // and not entered, so it is for the list
    bool is_last;
};

// Takes a step. With shapes it goes on until it meets a node, so that their test is not paid for at
// every box.
Visit visit_next(inout Walk walk, Beam beam, Slabs slabs, float limit, int list_level,
                 int last_turn) {
    Visit visit = Visit(walk, uvec4(0), Overlap(false, false, 0.0, 0.0, 0.0, 0.0), false, false);
    while (!visit.is_met && !visit.is_last) {
        visit.walk = walk;
        visit.bounds = texelFetch(node_bounds, node_at(frame.count, walk));
        visit.overlap = overlap_with(visit.bounds, beam, slabs, limit);
        bool enters = visit.overlap.meets_box && int(visit.bounds.w) < 0 && walk.level > list_level;
        visit.is_met = visit.overlap.meets_box && visit.overlap.meets_contents && !enters;
        bool second_first = meets_second_first(visit.bounds, negative_axes(slabs));
        visit.is_last = !advance(walk, enters, second_first) || work >= last_turn;
        if (!SHAPED || visit.is_met || visit.is_last) break;
    }
    if (SHAPED) {
        uvec4 look = texelFetch(node_looks, node_at(frame.count, visit.walk));
        Element ball = element_of(visit.bounds, look);
        Overlap exact = overlap_with_shape(visit.overlap, ball, beam, limit);
        if (is_ball(visit.bounds)) visit.overlap = exact;
        visit.is_met = all(bvec2(visit.is_met, visit.overlap.meets_contents));
    }
    return visit;
}

// Lists the nearest balls ahead.
Span list_next_span(Beam beam, Query query, StepControl control) {
    int list_level = DIRECT ? frame.top_level : 2 * max(control.overflows - 1, 0);
    float supports = USUAL_SPAN / float(1 << min(control.overflows, 2));
    float limit = min(beam.start + max(control.max_step, query.least_length), NO_SURFACE);
    Span span = Span(limit, limit, limit, NO_SURFACE, 0);
    Slabs slabs = slabs_of(beam);
    int last_turn = work + MAX_WALK;
    Walk walk = Walk(frame.top_level, 0, 0);
    clear_list();
    bool goes_on = limit > beam.start;
    while (goes_on) {
        Visit visit = visit_next(walk, beam, slabs, span.end, list_level, last_turn);
        Overlap overlap = visit.overlap;
        goes_on = !visit.is_last && list_fits();
        int node = node_at(frame.count, visit.walk);
        list_node(visit.is_met, is_ball(visit.bounds), node, visit.walk);
        fit_span(span, visit.is_met, overlap,
                 max(supports * overlap.support + 2.0 * overlap.width, query.least_length));
    }
    if (work >= last_turn) list_size = LIST_CAPACITY + 1;
    if (GROUPED) chain_list(list_level > 0);
    span.most_balls = list_size << list_level;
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

// The mask of the slices in which one group's listed balls could pass the level.
int bound_group(Beam beam, Span span, Query query, bool is_wanted) {
    vec3 origin = beam.origin + span.start * beam.direction;
    float step = slice_length(span), width = width_at(beam, span.end);
    float bounds[SLICES];
    [[unroll]] for (int i = 0; i < SLICES; i++) bounds[i] = -query.level;
    Cursor cursor = start_of_list(query.group, is_wanted);
    while (has_more(cursor)) {
        Element ball = next_ball(cursor);
        add_to_bounds(bounds, ball, origin, beam.direction, step, width,
                      query.side * ball.amplitude > 0.0);
        if (!has_more(cursor)) break;
    }
    int mask = 0;
    [[unroll]] for (int i = 0; i < SLICES; i++) mask |= int(query.side * bounds[i] > 0.0) << i;
    return mask;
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

// Bounds save a lone ray nothing, nor a shadow ray, which starts on the surface and needs no root.
bool is_worth_bounding(Span span, Query query) {
    return !DIRECT && !query.is_one_ray && !query.is_shadow && span.most_balls < MAX_BOUNDED_BALLS;
}

// Whether balls of the span are no more than a few pixels wide.
bool has_specks(Beam beam, Span span) {
    float pixel = pixel_size(distance(beam.origin, frame.eye.xyz) + span.end);
    return !holds_no_ball(span) && span.least_support < 3.0 * pixel;
}

// From the first slice that may hold the surface to the last. If none may, it is empty.
Interval interval_in(Beam beam, Span span, Query query) {
    bool is_bounded = is_worth_bounding(span, query);
    listed_groups |= query.inside;
    int bounded = bound_listed_balls(beam, span, query, list_fits() && is_bounded);
    int mask = mix(mix(ALL_SLICES, bounded, is_bounded), 0, holds_no_ball(span));
    ivec3 run = first_run(mask);
    int likely = mix(SLICES, min(run.x + 2, run.y), is_bounded);
    vec3 places = span.start + slice_length(span) * vec3(run.x, likely, highest_bit(mask) + 1);
    places = mix(places, vec3(span.end), bvec3(mask == 0));
    return Interval(places.x, places.z, span.fine_start, places.y, span.end, false);
}

// A longer list is made again for just the likely part, since every ray then has less to sum.
const int LONG_LIST = 24;

// What follows a span.
const int SKIP_IT = 0, TRACE_IT = 1, LIST_LIKELY_PART = 2, SPLIT_BEAM = 3, LIST_LESS = 4;

int next_action(Beam beam, Span span, Interval interval, Query query) {
    float width = width_at(beam, span.start);
    bool is_too_wide = !query.is_one_ray && span.least_support < 2.0 * width;
    bool is_too_long = is_worth_bounding(span, query) && span.most_balls > LONG_LIST &&
                       slice_length(span) > max(2.0 * width, query.least_length);
    int if_it_fits =
        mix(mix(TRACE_IT, LIST_LIKELY_PART, is_too_long), SKIP_IT, interval.start >= span.end);
    return mix(mix(LIST_LESS, SPLIT_BEAM, is_too_wide), if_it_fits, list_fits());
}

void adapt_step(inout StepControl control, int action, Beam beam, Span span, Interval interval) {
    note_list(control, action == SPLIT_BEAM, list_size < SHORT_LIST);
    float likely_part = max(interval.likely_end - interval.start, 4.0 * width_at(beam, span.start));
    float step = mix(control.max_step, min(3.0 * control.max_step, NO_SURFACE), list_fits());
    step = mix(step, likely_part, action == LIST_LIKELY_PART);
    control.max_step = mix(step, NO_SURFACE, holds_no_ball(span));
}

// The interval is empty if the beam must be split, or the work has run out.
Interval cull_finite(Beam beam, Query query, inout StepControl control) {
    Interval interval = Interval(0.0, 0.0, 0.0, 0.0, 0.0, false);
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
                            any(bvec2(interval.has_specks, has_specks(beam, span))));
        goes_on = !any(bvec4(action == TRACE_IT, action == SPLIT_BEAM, beam.start >= NO_SURFACE,
                             action == SKIP_IT && work > last_turn));
        if (!goes_on) break;
    }
    return interval;
}
