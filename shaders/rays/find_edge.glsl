// Whether a pixel needs more rays, by what its neighbours' rays met.

struct Edge {
    bool is_silhouette; // the background shows, or a speck might
    bool is_crease;     // one surface hides another or bends sharply
    bool is_gentle;
    float start;
};

// Where there may be specks to find, its rays start at the eye.
Edge edge_at(Seen seen) {
    float nearest = seen.distance;
    bool glints = has_style(seen.group, 1 << STYLE_GLOSSY) &&
                  dot(reflect(seen.direction, seen.normal), frame.light.xyz) > GLINT_EDGE - 0.02;
    bool silhouette = (seen.flags & HIT_PASSED_SPECKS) != 0 && !seen.hits, crease = false;
    uint flags = 0;
    int tap = 0;
    do {
        ivec2 pixel = clamp(seen.pixel + column_and_row(tap, 3) - 1, ivec2(0), frame.size - 1);
        uvec4 other = texelFetch(hits, pixel_index(pixel));
        float distance = uintBitsToFloat(other.x);
        silhouette = silhouette || distance < NO_SURFACE != seen.hits;
        flags |= other.w;
        nearest = min(nearest, distance);
        bool beside = (tap & 1) != 0;
        bool steps = abs(dot(apart(seen, pixel, distance), seen.normal)) > 1.0;
        bool bends = dot(unpack_normal(other.z), seen.normal) < (glints ? 0.998 : 0.8);
        bool changes = int(other.w >> HIT_GROUP_SHIFT & 15) != seen.group;
        crease = crease || beside && (steps && seen.is_resolved || bends || changes);
    } while (++tap < 9);
    bool from_eye = any(
        bvec3((seen.flags & HIT_PASSED_SPECKS) != 0, frame.is_inside != 0, nearest == NO_SURFACE));
    return Edge(silhouette, crease && !silhouette && seen.hits && STYLES != 1 << STYLE_MASK,
                (flags & HIT_IS_GENTLE) != 0,
                from_eye ? 0.0 : max(nearest - EDGE_LEAD * pixel_size(nearest), 0.0));
}
