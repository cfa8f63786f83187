// Culling for inverse-square, which has no reach. A rough sum over groups of balls (Barnes and Hut,
// 1986) bounds the field over long steps. Where it may pass the level, far_field.glsl prepares the
// exact sum.

// Where the beam crosses the sphere outside of which a node gives less than `share` of the level.
vec2 reach_of(Multipole pole, float share, Beam beam) {
    float radius = pole.radius + 1.01 * sqrt(pole.group.positive_mass / share);
    vec3 to_centre = pole.centre - beam.origin;
    float along = dot(to_centre, beam.direction);
    float farthest = max(along + radius + beam.width - beam.start, 0.0);
    vec2 ends = sphere_crossing(to_centre, radius + beam.width + 1.1 * beam.widening * farthest,
                                beam.direction);
    return vec2(max(ends.x, beam.start), ends.y);
}

// After so many nodes, the rest of those that hold strays are taken whole.
const int MAX_REACH_WALK = 512;

// The part of the beam outside of which the sum stays below the level; swapped if there is none.
// Without strays the root decides. With them it is opened, and the nodes share the level by count.
vec2 within_reach(Beam beam) {
    summed_groups = ~0u;
    vec2 hull = vec2(NO_SURFACE, -NO_SURFACE);
    Walk walk = Walk(frame.top_level, 0, 0);
    int last_turn = work + MAX_REACH_WALK;
    bool goes_on = work < last_turn;
    while (goes_on) {
        Multipole pole = load_multipole(frame.count, node_at(frame.count, walk));
        int leaves = clamp(frame.count - (walk.place << walk.level), 1, 1 << walk.level);
        vec2 ends = reach_of(pole, float(leaves) / float(frame.count), beam);
        bool is_met = ends.x < ends.y && pole.group.positive_mass > 0.0;
        bool enters = is_met && pole.radius > frame.bulk_diameter && work < last_turn;
        hull = mix(hull, vec2(min(hull.x, ends.x), max(hull.y, ends.y)), bvec2(is_met && !enters));
        goes_on = advance(walk, enters);
        if (!goes_on) break;
    }
    return hull;
}

// Each group may be off by this much, which is rare and seldom one way. All of them together are
// taken to be off by at most the margin, as a share of the threshold or of their sum.
const float ROUGH_ERROR = 0.015, ROUGH_MARGIN = 0.03;

// A cubic's error grows as the fourth power of its length, times the far field's fourth derivative.
// This is the length that keeps the accuracy where that is 1.
const float CUBIC_LENGTH = 0.3;

// Balls far smaller than a beam make its bounds useless, though few of its rays come near them. Such
// a step is handed back for sieve.glsl, with those balls listed, if the others leave this much room.
// Its far field is a rough constant.
const bool SIEVES = INVERSE_SQUARE && MAX_RAYS > 1 && !DIRECT && !GROUPED && !CROPS;
const float LEAST_HEADROOM = 0.2;

// That will do for antialiasing: it moves a speck's edge by a small share of a pixel.
bool takes_rough_far_field(Query query) {
    return query.error_scale >= 20.0;
}

// The cylinder around one step of a beam.
struct Cylinder {
    vec3 origin, direction;
    float height, width;
};

// How a node lies from a cylinder.
struct Placement {
    float along, aside; // from its axis
    vec3 to_axis;
    float offset2;
    float distance2; // from its nearest point
};

Placement placement_of(Multipole pole, Cylinder cylinder) {
    vec3 to_centre = pole.centre - cylinder.origin;
    float along = dot(to_centre, cylinder.direction), half_length = 0.5 * cylinder.height;
    vec3 to_axis = along * cylinder.direction - to_centre;
    float aside = sqrt(dot(to_axis, to_axis));
    float offset2 = squared(pole.group.offset) + 1e-12 * squared(pole.group.support);
    return Placement(along, aside, to_axis, offset2,
                     squared(max(aside - cylinder.width, 0.0)) + offset2 +
                         squared(max(abs(along - half_length) - half_length, 0.0)));
}

// Four slices' sums.
struct SliceSums {
    vec4 bound;
    vec4 background;        // the same without the listed balls
    vec4 fourth_derivative; // the groups' terms over the fourth powers of their distances
};

// Adds the most that a node gives the four slices from `first` on, or with `side` at -1 the least.
void add_to_slices(inout SliceSums sums, float first, bool adds, bool is_listed, Multipole pole,
                   Placement place, Cylinder cylinder, float side) {
    float step = cylinder.height / SLICES, nearer = mix(-1.0, 1.0, side * pole.group.mass > 0.0);
    float aside2 = squared(max(place.aside - nearer * cylinder.width, 0.0)) + place.offset2;
    vec4 ahead = step * (first + vec4(0.5, 1.5, 2.5, 3.5)) - place.along;
    vec4 apart = max(abs(ahead) - 0.5 * step * nearer, 0.0);
    vec4 inverse = mix(vec4(0), 1.0 / (apart * apart + aside2), bvec4(adds));

    // r * spread * r is a quadratic in r's length along the axis.
    vec4 z = mix(apart, -apart, lessThan(ahead, vec4(0)));
    vec3 pulled = pole.spread * cylinder.direction;
    vec4 moment = dot(place.to_axis, pole.spread * place.to_axis) +
                  z * (2.0 * dot(place.to_axis, pulled) + z * dot(cylinder.direction, pulled));
    vec4 terms = group_terms(pole, inverse, moment);
    sums.bound += terms;
    sums.background += mix(terms, vec4(0), bvec4(is_listed));
    float grouped_mass = mix(0.0, abs(pole.group.mass), pole.radius > 0.0);
    sums.fourth_derivative += grouped_mass * inverse * inverse * inverse;
}

struct RoughSum {
    SliceSums front, back;
    float error, magnitude; // of the groups' terms
    int near_balls;         // within a slice's length
    bool has_specks;
    bool is_complete;
    int mask;
    float heaviest; // the greatest mass on the list
};

// Small balls are listed if they can give this share of the threshold.
const float LISTED_TERM = 0.01;

// Adds the walk's node, or returns true if that takes its children. `pixel` is a pixel's width there.
bool add_roughly(inout RoughSum sum, Walk walk, Cylinder cylinder, float side, float pixel) {
    Multipole pole = load_multipole(frame.count, node_at(frame.count, walk));
    Placement place = placement_of(pole, cylinder);
    float term = abs(pole.group.mass) / place.distance2;
    float error = error_share(pole, sqrt(place.distance2));
    bool adds = pole.group.mass != 0.0 &&
                place.distance2 > squared(MIN_GROUP_DISTANCE * pole.radius) &&
                error < max(ROUGH_ERROR, ROUGH_ERROR / term);
    bool is_listed = all(bvec2(is_ball(pole.bounds), term > LISTED_TERM));
    add_to_slices(sum.front, 0.0, adds, is_listed, pole, place, cylinder, side);
    add_to_slices(sum.back, 4.0, adds, is_listed, pole, place, cylinder, side);
    sum.error += mix(0.0, error * term, adds);
    sum.magnitude += mix(0.0, term, adds && pole.radius > 0.0);
    sum.near_balls +=
        int(is_ball(pole.bounds) && place.distance2 < squared(cylinder.height / SLICES));
    sum.has_specks = sum.has_specks ||
                     adds && pole.group.support < pixel && place.distance2 < squared(2.0 * pixel);
    if (SIEVES) {
        list_nodes(int(is_listed), true, walk);
        sum.heaviest = greater(sum.heaviest, mix(0.0, abs(pole.group.mass), is_listed));
    }
    return !adds && int(pole.bounds.w) < 0;
}

float margin_of(RoughSum sum) {
    return min(sum.error, ROUGH_MARGIN * max(sum.magnitude, 1.0));
}

// The slices in which the sum may pass the level.
int unclear_slices(RoughSum sum, Query query) {
    float margin = mix(margin_of(sum), 0.0, query.is_shadow);
    int mask = 0;
    [[unroll]] for (int i = 0; i < SLICES; i++) {
        float bound = (i < 4 ? sum.front.bound : sum.back.bound)[i & 3];
        mask |= int(!(query.side * (query.level - bound) > margin && sum.is_complete)) << i;
    }
    return mask;
}

// Each of the scene's groups has bounds of its own, and all else is summed over them all.
RoughSum sum_roughly(Beam beam, float length, Query query, bool is_wanted) {
    Cylinder cylinder = Cylinder(beam.origin + beam.start * beam.direction, beam.direction, length,
                                 width_at(beam, beam.start + length));
    float pixel = pixel_size(distance(cylinder.origin, frame.eye.xyz) + length);
    const SliceSums none = SliceSums(vec4(0), vec4(0), vec4(0));
    RoughSum sum = RoughSum(none, none, 0.0, 0.0, 0, false, false, 0, 0.0);
    clear_list();
    int groups = all_groups(), last_turn = work + MAX_WALK;
    listed_groups = 0;
    while (has_group(groups)) {
        Query of_group = for_first_group(query, groups);
        summed_groups = 1u << of_group.group;
        sum.front.bound = sum.back.bound = vec4(0);
        sum.error = sum.magnitude = 0.0;
        Walk walk = Walk(frame.top_level, 0, 0);
        bool goes_on = is_wanted;
        while (goes_on) {
            bool enters = add_roughly(sum, walk, cylinder, of_group.side, pixel);
            goes_on = advance(walk, enters) && work < last_turn;
        }
        sum.is_complete = work < last_turn;
        int mask = unclear_slices(sum, of_group);
        sum.mask |= mask;
        listed_groups |= int(mask != 0) << of_group.group;
        if (!has_other_group(groups, of_group.group)) break;
    }
    return sum;
}

// Over which a cubic holds the far field, from the mask's first slice on.
float cubic_length(RoughSum sum, Query query) {
    float fourth = 0.0, next_fourth = 0.0;
    [[unroll]] for (int i = SLICES - 1; i >= 0; i--) {
        SliceSums sums = i < 4 ? sum.front : sum.back;
        bool is_clear = (sum.mask & 1 << i) == 0;
        fourth = mix(max(sums.fourth_derivative[i & 3], next_fourth), fourth, is_clear);
        next_fourth = sums.fourth_derivative[i & 3];
    }
    return CUBIC_LENGTH * sqrt(sqrt(query.error_scale / max(fourth, 1e-36)));
}

// The least and the greatest over the slices.
vec2 background_range(RoughSum sum) {
    vec4 low = min(sum.front.background, sum.back.background);
    vec4 high = max(sum.front.background, sum.back.background);
    return vec2(min(min(low.x, low.y), min(low.z, low.w)),
                max(max(high.x, high.y), max(high.z, high.w)));
}

// As Interval has it.
float headroom_of(RoughSum sum, float width, Query query) {
    float largest = width * mix(0.5, 0.7, takes_rough_far_field(query));
    vec2 background = background_range(sum);
    float headroom = query.level - background.y - margin_of(sum);
    float least_headroom = max(LEAST_HEADROOM, 2.0 * (background.y - background.x));
    bvec4 is_wanted = bvec4(!query.is_one_ray, !query.is_shadow, query.side > 0.0, sum.mask != 0);
    bvec4 is_possible = bvec4(sum.is_complete, list_fits(), headroom > least_headroom,
                              sum.heaviest < headroom * squared(largest));
    return mix(0.0, headroom, all(bvec3(SIEVES, all(is_wanted), all(is_possible))));
}

// Steps grow while they are clear, and shrink around the first slice that is not, until that is
// short enough for a cubic. The interval is empty if the work has run out.
Interval find_rough_interval(inout Beam beam, Query query, inout StepControl control) {
    vec2 reach = within_reach(beam);
    float start = reach.x, end = reach.x, clear_to = reach.x, headroom = 0.0;
    bool has_specks = false;
    int last_turn = work + MAX_CULL_WORK;
    bool goes_on = reach.x < reach.y;
    while (goes_on) {
        move_to(beam, start);
        float least_slice = max(query.least_length, 0.5 * beam.width);
        float length = max(min(control.max_step, reach.y - start), SLICES * least_slice);
        RoughSum sum = sum_roughly(beam, length, query, goes_on);

        // The far field keeps clear of the beam's width, so a shorter interval would gain nothing.
        float exact_length =
            max(cubic_length(sum, query), max(2.0 * beam.width, query.least_length));
        bool is_crowded = sum.near_balls > LIST_CAPACITY || !sum.is_complete;
        float slice = length / SLICES;
        float wanted_slice = max(mix(0.3 * exact_length, 0.0, is_crowded), least_slice);
        bool is_clear = sum.mask == 0, is_found = !is_clear && slice <= 1.3 * wanted_slice;

        vec3 places = start + slice * vec3(first_run(sum.mask));
        start = places.x;
        end = mix(start, min(places.y, start + exact_length), is_found);
        clear_to = mix(end, places.z, end == places.y);
        has_specks = has_specks || sum.has_specks;
        control.max_step =
            mix(SLICES * max(wanted_slice, slice / SLICES), 2.0 * length, is_clear || is_found);
        headroom = headroom_of(sum, width_at(beam, beam.start + length), query);
        if (headroom > 0.0) {
            end = clear_to = beam.start + length;
            control.max_step = 1.5 * length;
            vec2 background = background_range(sum); // of bounds, so too high
            start_far_field(beam, length, mix(background.x, background.y, 0.25));
        }
        goes_on = !is_found && headroom == 0.0 && start < reach.y && !(is_clear && work > last_turn);
        if (!goes_on) break;
    }
    start = mix(start, NO_SURFACE, start >= reach.y);
    float likely_end = mix(end, start + 4.0 * beam.width, headroom > 0.0);
    return Interval(start, end, start, likely_end, clear_to, has_specks, headroom);
}

// The direct method culls only what no ball can reach.
Interval whole_reach(Beam beam, Query query) {
    listed_groups = all_groups();
    vec2 reach = within_reach(beam);
    float start = mix(NO_SURFACE, reach.x, reach.x < reach.y), end = reach.y + query.least_length;
    return Interval(start, end, start, end, end, false, 0.0);
}

// The interval is empty if its list overflowed, or the beam must be split.
Interval cull_inverse_square(Beam beam, Query query, inout StepControl control) {
    Interval interval;
    if (DIRECT)
        interval = whole_reach(beam, query);
    else
        interval = find_rough_interval(beam, query, control);
    if (interval.headroom > 0.0) return interval;
    float whole = interval.end - interval.start;
    float length =
        max(whole / float(1 << min(control.overflows, 3)), min(whole, query.least_length));
    int list_level = DIRECT ? frame.top_level : 2 * max(control.overflows - 3, 0);
    move_to(beam, interval.start);
    float skew = gather_near_and_far(beam, length, list_level, query, length > 0.0);

    float width = width_at(beam, interval.start + length);
    // Errors across the beam add up where the balls all lie to one side.
    bool is_skewed = cubed(width) * skew > 2.5e-4 * query.error_scale;
    bool fits = list_fits();
    bool splits = !query.is_one_ray && (is_skewed || !fits && length < 4.0 * width);
    note_list(control, splits, list_size < LIST_CAPACITY / 4 && length > 0.0);
    float end = interval.start + mix(0.0, length, fits && !splits);
    interval.clear_to = mix(end, interval.clear_to, fits && !splits && length == whole);
    interval.likely_end = interval.end = end;
    return interval;
}
