// A beam of rays, and the list of the balls that matter to it over one stretch of its way.

layout(constant_id = 1) const bool DIRECT = false;
layout(constant_id = 4) const bool ON_PROCESSOR = false;

// From `start` on, every ray is within width + widening * (along - start) of the axis.
struct Beam {
    vec3 origin, direction;
    float start, width, widening;
};

float width_at(Beam beam, float along) {
    return beam.width + beam.widening * (along - beam.start);
}

void move_to(inout Beam beam, float along) {
    beam.width = width_at(beam, along);
    beam.start = along;
}

// What a beam looks for.
struct Search {
    float level, side; // as for `judge`
    float least_length;
    bool is_one_ray;
    bool is_rough; // a surface that is barely there may be missed
    bool blends_colors;
    float laxity; // how many times the usual error a far field may have
};

// Where along the beam its rays must be marched, which the list holds good for: from `first` to
// `last`, and most likely only to `likely`. The smallest balls begin at `fine`. The rest is clear
// up to `end`. If nothing more lies ahead, `first` is NO_SURFACE.
struct Doubt {
    float first, fine, likely, last, end;
    bool has_specks; // balls that could fall between the rays of two pixels
};

// What earlier stretches have shown of the scene. A list that overflows is made again: for a
// narrower beam if that helps, else for a shorter stretch, and at last with whole nodes for
// entries, which in the end always fits.
struct Pace {
    int splits, crowding;
    float stride; // the longest that the next stretch may be
};

void adapt(inout Pace pace, bool list_fits, bool splits, bool list_is_short) {
    pace.splits += int(splits);
    pace.crowding = max(pace.crowding + mix(int(!splits), -int(list_is_short), list_fits), 0);
}

// A scout cuts a stretch into slices, and bounds the field in each: every ball adds the most that
// it can give any point of the slice. It hands the beam back after this much work.
const int SLICES = 8, SCOUT_WORK = 4096;

// The first run of set bits, and the next bit after it: where each starts, and where the run ends.
ivec3 first_run(int slices) {
    const int past_end = 1 << SLICES;
    int first = lowest_bit(slices | past_end);
    int end = lowest_bit(~slices & -(1 << first));
    return ivec3(first, end, lowest_bit((slices | past_end) & -(1 << end)));
}

// Each entry is a run of nodes that are balls or empty: the first, and the base-2 log of how many.
const int LIST_CAPACITY = INVERSE_SQUARE ? 192 : 96;
int list[LIST_CAPACITY + 1];
int list_size; // past the capacity if they did not fit

// A list this short shows that the crowd has been passed.
const int SHORT_LIST = 12;

// A walk that goes on too long counts as a list that does not fit.
const int MAX_WALK = INVERSE_SQUARE ? 8192 : 2048;

// A processor writes every node and keeps only some, which spares it a branch a lane.
void list_node(bool keeps, bool is_one, int node, Walk walk) {
    int entry = mix((walk.place << walk.level) << 5 | walk.level, node << 5, is_one);
    if (ON_PROCESSOR || keeps) list[min(list_size, LIST_CAPACITY)] = entry;
    list_size += int(keeps);
}

// A place in the list's runs.
struct Cursor {
    int entry, node, end;
};

struct Ball {
    vec3 centre;
    float inverse_support, amplitude, offset;
    uint color;
};

// `is_wanted` lets idle lanes of a software driver skip the list.
Cursor start_of_list(bool is_wanted) {
    return Cursor(mix(list_size, 0, is_wanted), 0, 0);
}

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
