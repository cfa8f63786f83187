// The camera's rays, as packet.glsl takes them.

Ray camera_ray(vec2 place) {
    vec3 origin = camera_origin(place), direction = camera_direction(place);
    return Ray(origin, direction, chord_of(origin, direction).end, frame.is_inside);
}

// Moves the rays that have yet to reach the crop up to it.
void skip_to_crop(bool is_wanted) {
    int index = CROPS && is_wanted ? 0 : MAX_RAYS;
    while (CROPS && index < MAX_RAYS) {
        Ray ray = ray_of(index);
        distances[index] = max(distances[index], chord_of(ray.origin, ray.direction).start);
        if (++index == MAX_RAYS) break;
    }
}

// Where the ray began within the shape, what it found becomes a cap. Returns whether it did.
bool take_cap(Ray ray, inout float distance, inout Surface surface) {
    Chord chord = chord_of(ray.origin, ray.direction);
    bool is_cap = is_on_cap(chord, distance);
    distance = mix(distance, chord.start, is_cap);
    surface.normal = mix(surface.normal, chord.entry_normal, bvec3(is_cap));
    surface.steepness = mix(surface.steepness, NO_SURFACE, is_cap);
    return is_cap;
}
