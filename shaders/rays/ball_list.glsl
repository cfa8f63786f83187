// The list of the balls that matter to a beam over one step of its way.

RARE_CONSTANT(bool, DIRECT); // every ball is on every list
CONSTANT(int, BALLS_A_TURN) = 1; // of a loop over the list
UNROLLED_CONSTANT(int, RAYS_A_PASS); // which share the reading of each ball
#define FOR_EACH_RAY(i) [[unroll]] for (int i = 0; i < RAYS_A_PASS; i++)
// Writing every node and keeping only some spares a software driver a branch a lane.
CONSTANT(bool, WRITES_EVERY_NODE) = false;

// A run is some nodes in a row that are balls or empty. An entry stands for up to four runs of one
// length, side by side: it has a bit for each, and above those twice the first node plus the length,
// which is a power of two that divides it.
CONSTANT(int, LIST_CAPACITY) = USUAL_LIST;
int list[LIST_CAPACITY + 1];
int list_size; // past the capacity if they did not fit

// A list this short shows that the crowd has been passed.
const int SHORT_LIST = 12;

// A walk that goes on too long counts as a list that does not fit.
const int MAX_WALK = INVERSE_SQUARE ? (GROUPED ? 16384 : 8192) : 4096;

bool list_fits() {
    return list_size <= LIST_CAPACITY;
}

// Adds the walk's node and those after it, by the bits of `nodes`: each as one ball, or else as all
// the leaves below it.
void list_nodes(int nodes, bool are_balls, Walk walk) {
    int runs = mix(2 * walk.place + 1 << walk.level, 2 * node_at(frame.count, walk) + 1, are_balls);
    if (WRITES_EVERY_NODE || nodes != 0) list[min(list_size, LIST_CAPACITY)] = runs << 4 | nodes;
    list_size += int(nodes != 0);
}

// Each group has its own field, so its entries are chained together.
const int NO_ENTRY = 255;
int next_entries[LIST_CAPACITY + 1];
uvec4 first_entries; // a byte a group
int listed_groups;   // a bit for each whose surface may lie in the step

void clear_list() {
    list_size = 0;
    first_entries = uvec4(~0u);
}

int all_groups() {
    return (2 << disguised(int(scene.last_group))) - 1;
}

int first_entry(int group) {
    uvec2 pair = mix(first_entries.xy, first_entries.zw, bvec2(group >= 8));
    return int(mix(pair.x, pair.y, (group & 4) != 0) >> 8 * (group & 3)) & NO_ENTRY;
}

// Chains the entries from `first` on to a group, or each ball to its own if that is negative.
// Returns a bit for each of those groups.
int chain_entries(int first, int given_group) {
    int entry = mix(first, list_size, list_fits()), groups = 0;
    while (entry > first) {
        entry--;
        int own = group_in(texelFetch(node_looks, list[entry] >> 5));
        int group = mix(given_group, own, given_group < 0), next = first_entry(group);
        next_entries[entry] = next;
        first_entries ^= mix(uvec4(0), uvec4(next ^ entry) << 8 * (group & 3),
                             equal(ivec4(group >> 2), ivec4(0, 1, 2, 3)));
        groups |= 1 << group;
        if (entry <= first) break;
    }
    return groups;
}

// Runs mix the groups, so then all share one chain.
void chain_list(bool has_runs) {
    int groups = chain_entries(0, mix(-1, 0, has_runs));
    listed_groups = mix(groups, all_groups(), has_runs);
    first_entries = mix(first_entries, uvec4(first_entry(0)) * 0x01010101u, bvec4(has_runs));
}

// For a loop over some groups that tests at both ends. Without groups, it is no loop.
bool has_group(int groups) {
    return !GROUPED || groups != 0;
}

bool has_other_group(inout int groups, int group) {
    groups &= ~(1 << group);
    return GROUPED && groups != 0;
}

// A place in the runs of one group.
struct Cursor {
    int entry;     // the next
    int rest;      // of the last one, without the runs that have been begun
    int node, end; // of the run
    int group;
};

// `is_wanted` lets idle lanes of a software driver skip the list.
Cursor start_of_list(int group, bool is_wanted) {
    return Cursor(mix(list_size, GROUPED ? first_entry(group) : 0, is_wanted), 0, 0, 0, group);
}

bool has_more(Cursor cursor) {
    return any(lessThan(ivec3(cursor.entry, cursor.node, 0),
                        ivec3(list_size, cursor.end, cursor.rest & 15)));
}

Cursor next_run(Cursor cursor) {
    int place = min(cursor.entry, LIST_CAPACITY - 1);
    int next = GROUPED ? next_entries[place] : place + 1;
    bool is_spent = (cursor.rest & 15) == 0;
    int entry = mix(cursor.rest, list[place], is_spent);
    int length = entry >> 4 & -(entry >> 4);
    int first = ((entry >> 4) - length >> 1) + lowest_bit(entry & 15) * length;
    return Cursor(mix(cursor.entry, next, is_spent), entry & entry - 1, first,
                  first + min(length, max(frame.count - first, 1)), cursor.group);
}

// Past the end it gives balls that add nothing.
Element next_ball(inout Cursor cursor) {
    bool adds = has_more(cursor);
    if (cursor.node >= cursor.end) cursor = next_run(cursor);
    if (!adds) cursor = Cursor(list_size, 0, 0, 0, cursor.group);
    uvec4 look = texelFetch(node_looks, cursor.node);
    Element ball = element_of(texelFetch(node_bounds, cursor.node), look);
    if (GROUPED) adds = all(bvec2(adds, group_in(look) == cursor.group));
    ball.amplitude = mix(0.0, ball.amplitude, adds);
    cursor.node++;
    work++;
    return ball;
}

Shape shape_of(Element ball) {
    Shape shape = load_shape(ball.number);
    return Shape(shape.axes, CORED ? shape.core : vec3(0));
}

// Keeps inverse-square finite at a ball's centre.
float off_centre(float q2) {
    return INVERSE_SQUARE ? max(q2, 1e-12) : q2;
}

float term_of(Element ball, float q2) {
    return ball.amplitude * kernel_value(kernel, off_centre(q2));
}
