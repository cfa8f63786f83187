// The box of a cutaway. Rays from outside start on it, and where that is in the shape they meet a
// cap.

RARE_CONSTANT(bool, CROPS);

struct Chord {
    float start, end; // both 0 if the ray misses the box
    vec3 entry_normal, exit_normal; // against the ray
};

// The first of the axes that are marked, as a unit vector.
vec3 first_axis(bvec3 marks) {
    return vec3(marks.x, marks.y && !marks.x, !marks.x && !marks.y);
}

// A parallel camera may cut the shape by its own plane too.
Chord chord_of(vec3 origin, vec3 direction) {
    if (!CROPS) return Chord(0.0, NO_SURFACE, -direction, -direction);
    vec3 against = mix(vec3(-1), vec3(1), lessThan(direction, vec3(0)));
    vec3 inverse = -against / max(abs(direction), 1e-15);
    vec3 low = (frame.crop_low.xyz - origin) * inverse;
    vec3 high = (frame.crop_high.xyz - origin) * inverse;
    vec3 entries = min(low, high), exits = max(low, high);
    float start = max(max(entries.x, entries.y), max(entries.z, 0.0));
    float end = min(min(exits.x, exits.y), exits.z);
    vec2 ends = mix(vec2(0), vec2(start, end), bvec2(start < end));
    return Chord(ends.x, ends.y,
                 mix(-direction, against * first_axis(equal(entries, vec3(start))), bvec3(start > 0.0)),
                 against * first_axis(equal(exits, vec3(end))));
}

bool is_on_cap(Chord chord, float distance) {
    return distance <= 1.000001 * chord.start;
}
