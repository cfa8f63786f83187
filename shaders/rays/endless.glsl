// For inverse-square: takes a beam past what none of its rays can hit, by a rough sum over long
// stretches, and prepares the exact sum where they might.

// The part of the beam that lies in a sphere outside of which the sum cannot reach the threshold.
vec2 within_reach(Beam beam) {
    Multipole root = load_multipole(frame.count, level_start(frame.count, frame.top_level));
    float radius = root.radius + 1.01 * sqrt(root.group.positive_mass);
    vec3 to_centre = root.centre - beam.origin;
    float along = dot(to_centre, beam.direction);
    vec3 aside = to_centre - along * beam.direction;
    float farthest = max(along + radius + beam.width - beam.start, 0.0);
    radius += beam.width + 1.1 * beam.widening * farthest;
    float chord = sqrt(max(squared(radius) - dot(aside, aside), 0.0));
    return vec2(max(along - chord, beam.start), along + chord);
}

// Each group may be off by this much, which is rare and seldom one way. All of them together are
// taken to be off by at most the margin, as a share of the threshold or of their sum.
const float ROUGH_ERROR = 0.015, ROUGH_MARGIN = 0.03;

// A cubic's error grows as the fourth power of its length, times the far field's bend. This is the
// length that keeps the accuracy where the bend is 1.
const float CUBIC_SPAN = 0.3;

// Four slices' sums.
struct Slices {
    vec4 bound;
    vec4 bend; // the groups' terms over the fourth powers of their distances
};

struct Survey {
    int slices;         // a bit for each in which a ray might meet the surface
    float exact_length; // over which a cubic holds the far field, from the first of them on
    bool is_crowded;    // with more balls than a list can hold
    bool has_specks;
};

// How a pole lies from a beam.
struct Bearing {
    bool adds;
    float along, aside2;
    float half_step; // negative if the slices' farthest points count
    vec3 moment;     // r * spread * r, as a quadratic in r's length along the beam
};

void add_to_slices(inout Slices slices, vec4 middles, Multipole pole, Bearing bearing) {
    vec4 ahead = middles - bearing.along;
    vec4 apart = max(abs(ahead) - bearing.half_step, 0.0);
    vec4 inverse = mix(vec4(0), 1.0 / (apart * apart + bearing.aside2), bvec4(bearing.adds));
    vec4 z = mix(apart, -apart, lessThan(ahead, vec4(0)));
    vec4 moment = bearing.moment.x + z * (bearing.moment.y + z * bearing.moment.z);
    slices.bound += group_terms(pole, inverse, moment);
    float grouped_mass = mix(0.0, abs(pole.group.mass), pole.radius > 0.0);
    slices.bend += grouped_mass * inverse * inverse * inverse;
}

// Bounds the field in the slices of this much of the beam.
Survey survey(Beam beam, float length, Search search, bool is_wanted) {
    const vec4 MIDDLES = vec4(0.5, 1.5, 2.5, 3.5);
    vec3 origin = beam.origin + beam.start * beam.direction;
    float step = length / SLICES, width = width_at(beam, beam.start + length);
    float pixel = frame.pixel_angle * (distance(origin, frame.eye.xyz) + length);
    Slices near = Slices(vec4(0), vec4(0)), farther = near;
    float errors = 0.0, magnitude = 0.0;
    bool has_specks = false;
    int near_balls = 0;
    Walk walk = Walk(frame.top_level, 0, 0);
    int last_turn = work + MAX_WALK;
    bool goes_on = is_wanted;
    while (goes_on) {
        Multipole pole = load_multipole(frame.count, node_at(frame.count, walk));
        vec3 to_centre = pole.centre - origin;
        float along = dot(to_centre, beam.direction);
        vec3 to_axis = along * beam.direction - to_centre;
        float aside = sqrt(dot(to_axis, to_axis));
        float offset2 = squared(pole.group.offset) + 1e-12 * squared(pole.group.support);
        float distance2 = squared(max(aside - width, 0.0)) + offset2 +
                          squared(max(abs(along - 0.5 * length) - 0.5 * length, 0.0));
        float term = abs(pole.group.mass) / distance2;
        float error = error_share(pole, sqrt(distance2));
        bool summed = pole.group.mass != 0.0 &&
                      distance2 > squared(MIN_GROUP_DISTANCE * pole.radius) &&
                      error < max(ROUGH_ERROR, ROUGH_ERROR / term);
        float nearer = mix(-1.0, 1.0, search.side * pole.group.mass > 0.0);
        float aside2 = squared(max(aside - nearer * width, 0.0)) + offset2;
        vec3 pulled = pole.spread * beam.direction;
        Bearing bearing = Bearing(summed, along, aside2, 0.5 * step * nearer,
                                  vec3(dot(to_axis, pole.spread * to_axis),
                                       2.0 * dot(to_axis, pulled), dot(beam.direction, pulled)));
        add_to_slices(near, step * MIDDLES, pole, bearing);
        add_to_slices(farther, step * (MIDDLES + 4.0), pole, bearing);
        errors += mix(0.0, error * term, summed);
        magnitude += mix(0.0, term, summed && pole.radius > 0.0);
        near_balls += int(is_ball(pole.bounds) && distance2 < squared(step));
        has_specks = has_specks ||
                     summed && pole.group.support < pixel && distance2 < squared(2.0 * pixel);
        goes_on = advance(walk, !summed && int(pole.bounds.w) < 0, false) && work < last_turn;
    }

    float margin = mix(min(errors, ROUGH_MARGIN * max(magnitude, 1.0)), 0.0, search.is_rough);
    Survey found = Survey(0, 0.0, near_balls > LIST_CAPACITY || work >= last_turn, has_specks);
    float bend = 0.0, next_bend = 0.0;
    [[unroll]] for (int i = SLICES - 1; i >= 0; i--) {
        float bound = i < 4 ? near.bound[i & 3] : farther.bound[i & 3];
        float own_bend = i < 4 ? near.bend[i & 3] : farther.bend[i & 3];
        bool is_clear = search.side * (search.level - bound) > margin && work < last_turn;
        found.slices |= int(!is_clear) << i;
        bend = mix(max(own_bend, next_bend), bend, is_clear);
        next_bend = own_bend;
    }
    found.exact_length = CUBIC_SPAN * sqrt(sqrt(search.laxity / max(bend, 1e-36)));
    return found;
}

// Moves the beam to its first doubt, which is empty if the scout has run out of work.
Doubt scout_endless(inout Beam beam, Search search, inout Pace pace) {
    vec2 reach = within_reach(beam);
    float start = reach.x, last = reach.x, end = reach.x;
    bool has_specks = false;
    int last_turn = work + SCOUT_WORK;
    bool goes_on = reach.x < reach.y;
    while (goes_on) {
        move_to(beam, start);
        float least_step = max(search.least_length, 0.5 * beam.width);
        float length = max(min(pace.stride, reach.y - start), SLICES * least_step);
        Survey found = survey(beam, length, search, goes_on);
        float step = length / SLICES;
        // The far field keeps clear of the beam's width, so a shorter stretch would gain nothing.
        float exact_length = max(found.exact_length, max(2.0 * beam.width, search.least_length));
        float wanted_step = max(mix(0.3 * exact_length, 0.0, found.is_crowded), least_step);
        vec3 places = start + step * vec3(first_run(found.slices));
        bool is_clear = found.slices == 0, is_found = !is_clear && step <= 1.3 * wanted_step;

        has_specks = has_specks || found.has_specks;
        start = places.x;
        last = mix(start, min(places.y, start + exact_length), is_found);
        end = mix(last, places.z, last == places.y);
        pace.stride = mix(SLICES * max(wanted_step, step / SLICES), 2.0 * length,
                          is_clear || is_found);
        goes_on = !is_found && start < reach.y && !(is_clear && work > last_turn);
        if (!goes_on) break;
    }
    start = mix(start, NO_SURFACE, start >= reach.y);
    return Doubt(start, start, last, last, end, has_specks);
}

// Scouts, then prepares the far field and the list for the first doubt.
Doubt doubt_in_endless(Beam beam, Search search, inout Pace pace) {
    Doubt doubt;
    if (DIRECT) {
        vec2 reach = within_reach(beam);
        float last = reach.y + search.least_length;
        float first = mix(NO_SURFACE, reach.x, reach.x < reach.y);
        doubt = Doubt(first, first, last, last, last, false);
    } else {
        doubt = scout_endless(beam, search, pace);
    }
    float whole = doubt.last - doubt.first;
    float length = max(whole / float(1 << min(pace.crowding, 3)), min(whole, search.least_length));
    int list_level = DIRECT ? frame.top_level : 2 * max(pace.crowding - 3, 0);
    move_to(beam, doubt.first);
    gather_endless(beam, length, list_level, search, length > 0.0);

    float width = width_at(beam, doubt.first + length);
    // Errors across the beam add up where the sources all lie to one side.
    bool is_skewed = cubed(width) * distance(far.skew, vec2(0)) > 2.5e-4 * search.laxity;
    bool fits = list_size <= LIST_CAPACITY;
    bool splits = !search.is_one_ray && (is_skewed || !fits && length < 4.0 * width);
    adapt(pace, fits, splits, list_size < LIST_CAPACITY / 4 && length > 0.0);
    float last = doubt.first + mix(0.0, length, fits && !splits);
    doubt.end = mix(last, doubt.end, fits && !splits && length == whole);
    doubt.likely = doubt.last = last;
    return doubt;
}
