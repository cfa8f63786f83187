// Finds the balls that matter to a bundle of rays, over one stretch of their way.

layout(constant_id = 1) const bool DIRECT = false;

// At `along` from `start` on, every ray is within width + widening * (along - start) of the axis.
struct Beam {
    vec3 origin, direction;
    float start, width, widening;
};

// The part of the beam that the list holds good for. Nothing adds to the field before `first`, and
// the smallest balls begin at `fine`.
struct Stretch {
    float first, fine, end;
    bool has_specks; // balls that could fall between the rays of two pixels
};

// Each entry is a run of nodes that are balls or empty: the first, and the base-2 log of how many.
const int LIST_CAPACITY = ENDLESS ? 192 : 96;
int list[LIST_CAPACITY];
int list_size; // one past the capacity if they did not fit

// A walk that goes on too long counts as a list that does not fit.
const int MAX_WALK = ENDLESS ? 4096 : 2048;

void list_node(bool is_one, int node, int level, int place) {
    list[min(list_size, LIST_CAPACITY - 1)] = is_one ? node << 5 : (place << level) << 5 | level;
    list_size++;
}

// Lists the nearest balls ahead, front to back. Each ends the stretch `span` of its supports after
// the beam has met it. Nodes of `list_level` are listed whole.
Stretch gather_supports(Beam beam, float span, float least_length, int list_level) {
    Stretch stretch = Stretch(NO_SURFACE, NO_SURFACE, NO_SURFACE, false);
    vec3 steepness = max(abs(beam.direction), 1e-9);
    vec3 slowness = mix(1.0 / steepness, -1.0 / steepness, lessThan(beam.direction, vec3(0)));
    int negative_axes =
        int(slowness.x < 0.0) | int(slowness.y < 0.0) << 1 | int(slowness.z < 0.0) << 2;
    float eye_distance = distance(beam.origin, frame.eye.xyz);
    Walk walk = Walk(frame.top_level, 0, 0);
    int last_turn = work + MAX_WALK;
    bool goes_on = list_size == 0;
    while (goes_on) {
        int node = node_at(frame.count, walk);
        uvec4 bounds = texelFetch(node_bounds, node);
        vec3 to_centre = uintBitsToFloat(bounds.xyz) - beam.origin;
        vec3 half_size = half_size_of(bounds);
        float along = dot(to_centre, beam.direction);
        float farthest = min(1.1 * (along + dot(half_size, steepness) + beam.width - beam.start),
                             stretch.end - beam.start);
        float width = beam.width + beam.widening * max(farthest, 0.0);

        vec3 middles = to_centre * slowness, halves = (half_size + width) * abs(slowness);
        vec3 entries = middles - halves, exits = middles + halves;
        vec3 aside = to_centre - along * beam.direction;
        float chord2 = squared(half_size.x + width) - dot(aside, aside);
        float chord = sqrt(max(chord2, 0.0));
        bool ball = is_ball(bounds);
        float entry =
            max(ball ? along - chord : max(max(entries.x, entries.y), entries.z), beam.start);
        float exit = ball ? along + chord : min(min(exits.x, exits.y), exits.z);
        bool met = entry < min(exit, stretch.end) && !is_empty(bounds);

        bool listed = met && (ball || walk.level <= list_level);
        if (listed) {
            list_node(ball, node, walk.level, walk.place);
            float end = entry + max(span * half_size.x + 2.0 * width, least_length);
            stretch.first = min(stretch.first, entry);
            stretch.fine = end < stretch.end ? entry : stretch.fine;
            stretch.end = min(stretch.end, end);
            stretch.has_specks = stretch.has_specks ||
                                 half_size.x < 3.0 * frame.pixel_angle * (eye_distance + along);
        }
        goes_on = advance(walk, met && !listed, meets_second_first(bounds, negative_axes)) &&
                  list_size <= LIST_CAPACITY && work < last_turn;
        if (!goes_on) break;
    }
    if (work >= last_turn) list_size = LIST_CAPACITY + 1;
    return stretch;
}

// A place in the list's runs.
struct Cursor {
    int entry, node, end;
};

struct Ball {
    vec3 centre;
    float inverse_support, amplitude, offset;
    uint colour;
};

bool has_more(Cursor cursor) {
    return any(lessThan(ivec2(cursor.entry, cursor.node), ivec2(list_size, cursor.end)));
}

// Past the end it gives balls that add nothing.
Ball next_ball(inout Cursor cursor) {
    bool adds = has_more(cursor);
    int entry = list[min(cursor.entry, LIST_CAPACITY - 1)];
    if (cursor.node >= cursor.end) {
        int first = mix(0, entry >> 5, adds);
        int run = min(1 << (entry & 31), max(frame.count - first, 1));
        cursor = Cursor(cursor.entry + 1, first, mix(0, first + run, adds));
    }
    vec4 bounds = uintBitsToFloat(texelFetch(node_bounds, cursor.node));
    uvec4 look = texelFetch(node_looks, cursor.node);
    cursor.node++;
    work++;
    return Ball(bounds.xyz, 1.0 / mix(1.0, bounds.w, bounds.w > 0.0),
                mix(0.0, uintBitsToFloat(look.x), adds), uintBitsToFloat(look.z), look.y);
}
