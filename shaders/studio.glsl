// The default light of glass and metal. A pale sweep of paper lies behind the shape, dark walls give
// it edges, and softboxes its highlights. It turns with the camera: x is to its right, y is up, and
// it stands towards z.

// As smoothstep, but either end may be the higher, and constant ends cost no division.
float ease(float from, float to, float x) {
    float t = clamp((x - from) * (1.0 / (to - from)), 0.0, 1.0);
    return t * t * (3.0 - 2.0 * t);
}

// How much of a lamp shows in direction `d`. It is a rounded rectangle about `middle`, with half
// sizes as slopes. Like a real one it is brightest in the middle.
float softbox(vec3 d, vec3 middle, vec2 half_size) {
    vec3 across = normalize(vec3(middle.z, 0, -middle.x));
    vec2 place = vec2(dot(d, across / half_size.x), dot(d, cross(middle, across) / half_size.y)) *
                 (1.0 / max(dot(d, middle), 1e-3));
    vec2 squares = min(place * place, 1.0);
    float edge = max(1.0 - dot(squares * squares, squares), 0.0);
    return edge * edge * edge;
}

const vec3 PAPER = vec3(0.86, 0.88, 0.91), DIM_PAPER = vec3(0.11, 0.13, 0.165);
const vec3 WALL = vec3(0.008, 0.011, 0.016), CEILING = vec3(0.8, 0.86, 0.95);

vec3 lamps(vec3 d) {
    return vec3(18, 17, 15.5) * softbox(d, normalize(vec3(-0.62, 0.66, 0.42)), vec2(0.4, 0.28)) +
           vec3(9, 9.6, 10.4) * softbox(d, normalize(vec3(0.3, 0.68, -0.66)), vec2(0.7, 0.16)) +
           // Low enough for a pool to mirror, which shows its ripples.
           vec3(4.4, 4.6, 4.9) * softbox(d, normalize(vec3(0.26, 0.44, -0.86)), vec2(0.45, 0.06)) +
           vec3(5, 5.4, 6) * softbox(d, normalize(vec3(0.92, 0.26, 0.3)), vec2(0.1, 0.42));
}

// The cosine between a direction and the camera's own. Whoever includes this file defines it.
float aim_of(vec3 d);

// It is brightest where the camera looks.
vec3 studio_paper(vec3 d) {
    float pool = 1.0 / squared(1.0 + 3.0 * (1.0 - aim_of(d)));
    return mix(DIM_PAPER, PAPER, length(vec2(pool, (0.6 - 0.6 * pool) * ease(-0.2, -1.0, d.y))));
}

vec3 studio_light(vec3 d) {
    vec3 room = mix(WALL, CEILING, squared(ease(-0.15, 0.85, d.y))) + lamps(d);
    // The sweep ends just out of the usual view, and the floor short of the horizon.
    float aim = aim_of(d), below = d.y + 0.22 * ease(-0.4, 0.6, aim);
    return mix(room, studio_paper(d), max(ease(0.74, 0.79, aim), ease(-0.04, -0.1, below)));
}
