// A beam is a cone around a packet's rays. Culling takes it past what none of them can hit, and
// hands back the next interval in which one might. This is what the two kinds of culling share.

// One instruction each, where a software driver takes three for min and max.
float lesser(float a, float b) {
    return mix(b, a, a < b);
}

float greater(float a, float b) {
    return mix(b, a, a > b);
}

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

// What a beam's rays look for.
struct Query {
    float level;        // of the field, in thresholds
    float side;         // 1 if they start below it, outside the shape, and -1 if above
    float least_length; // of an interval: floats resolve no less
    bool is_one_ray;
    bool is_shadow; // any hit will do, and a surface that is barely there may be missed
    bool blends_colors;
    float error_scale; // how many times the usual error a far field may have
    int inside;        // a bit for the group that they start in, if any
    int group;         // whose field `side` is about
};

// The same for the first of some groups. That which the rays are in comes before the others.
Query for_first_group(Query query, int groups) {
    if (GROUPED) {
        bool is_own = (groups & query.inside) != 0;
        query.group = lowest_bit(mix(groups, query.inside, is_own));
        query.side = mix(1.0, -1.0, is_own);
    }
    return query;
}

// Where along the beam its rays must seek roots. The ball list holds good for it. If nothing more
// lies ahead, `start` is NO_SURFACE.
struct Interval {
    float start, end;
    float fine_start; // of the smallest balls, which need shorter steps
    float likely_end; // most roots lie before this
    float clear_to;   // a ray that finds no root may skip to here
    bool has_specks;  // balls that could fall between the rays of two pixels
    // If above 0, the list has only small balls, and all others stay this far below the level.
    float headroom;
};

// Adapts the steps to the scene. A list that overflows is made again: for a narrower beam if that
// helps, else for a shorter step and with ever larger subtrees for entries, which at last fits.
struct StepControl {
    int splits;    // of the packet into narrower beams
    int overflows; // that no split cured, less the short lists since
    float max_step;
};

void note_list(inout StepControl control, bool splits, bool is_short) {
    control.splits += int(splits);
    control.overflows = max(control.overflows + mix(int(!splits), -int(is_short), list_fits()), 0);
}

// Culling cuts a step into slices, and bounds the field in each: every ball adds the most that it
// can give any point of the slice. A mask has a bit for each slice that may hold the surface.
const int SLICES = 8, ALL_SLICES = (1 << SLICES) - 1;

// After this many loop turns, culling hands back an empty interval so that progress is saved.
const int MAX_CULL_WORK = 4096;

// A mask's first run of set bits: where it starts, where it ends, and where the next one starts.
ivec3 first_run(int mask) {
    const int past_end = 1 << SLICES;
    int first = lowest_bit(mask | past_end);
    int end = lowest_bit(~mask & -(1 << first));
    return ivec3(first, end, lowest_bit((mask | past_end) & -(1 << end)));
}
