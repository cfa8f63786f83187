// The list of the balls that matter to a beam over one step of its way.

CONSTANT(bool, DIRECT) = false; // every ball is on every list
CONSTANT(int, BALLS_A_TURN) = 1; // of a loop over the list
// Writing every node and keeping only some spares a software driver a branch a lane.
CONSTANT(bool, WRITES_EVERY_NODE) = false;

// Each entry is a run of nodes that are balls or empty: the first, and the base-2 log of how many.
const int LIST_CAPACITY = INVERSE_SQUARE ? 192 : 96;
int list[LIST_CAPACITY + 1];
int list_size; // past the capacity if they did not fit

// A list this short shows that the crowd has been passed.
const int SHORT_LIST = 12;

// A walk that goes on too long counts as a list that does not fit.
const int MAX_WALK = INVERSE_SQUARE ? 8192 : 2048;

bool list_fits() {
    return list_size <= LIST_CAPACITY;
}

// Adds the walk's node if it `keeps` it: as one ball, or else as all the leaves below it.
void list_node(bool keeps, bool is_one, int node, Walk walk) {
    int entry = mix((walk.place << walk.level) << 5 | walk.level, node << 5, is_one);
    if (WRITES_EVERY_NODE || keeps) list[min(list_size, LIST_CAPACITY)] = entry;
    list_size += int(keeps);
}

// A place in the list's runs.
struct Cursor {
    int entry, node, end;
};

// `is_wanted` lets idle lanes of a software driver skip the list.
Cursor start_of_list(bool is_wanted) {
    return Cursor(mix(list_size, 0, is_wanted), 0, 0);
}

bool has_more(Cursor cursor) {
    return any(lessThan(ivec2(cursor.entry, cursor.node), ivec2(list_size, cursor.end)));
}

// Past the end it gives balls that add nothing.
Element next_ball(inout Cursor cursor) {
    bool adds = has_more(cursor);
    int entry = list[min(cursor.entry, LIST_CAPACITY - 1)];
    if (cursor.node >= cursor.end) {
        int first = mix(0, entry >> 5, adds);
        int run = min(1 << (entry & 31), max(frame.count - first, 1));
        cursor = Cursor(cursor.entry + 1, first, mix(0, first + run, adds));
    }
    Element ball = element_of(texelFetch(node_bounds, cursor.node), texelFetch(node_looks, cursor.node));
    ball.amplitude = mix(0.0, ball.amplitude, adds);
    cursor.node++;
    work++;
    return ball;
}

// Keeps inverse-square finite at a ball's centre.
float off_centre(float q2) {
    return INVERSE_SQUARE ? max(q2, 1e-12) : q2;
}

float term_of(Element ball, float q2) {
    return ball.amplitude * kernel_value(kernel, off_centre(q2));
}
