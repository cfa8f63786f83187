// The default light of glass and metal. A pale sweep of paper lies behind the shape, dark walls give
// it edges, and softboxes its highlights. It turns with the camera: x is to its right, y is up, and
// it stands towards z.

// How much of a lamp shows in direction `d`. It is a rounded rectangle about `middle`, with half
// sizes as slopes. Like a real one it is brightest in the middle.
float softbox(vec3 d, vec3 middle, vec2 half_size) {
    vec3 across = normalize(vec3(middle.z, 0, -middle.x));
    vec2 place = vec2(dot(d, across), dot(d, cross(middle, across))) /
                 (max(dot(d, middle), 1e-3) * half_size);
    vec2 squares = min(place * place, 1.0);
    float edge = max(1.0 - dot(squares * squares, squares), 0.0);
    return edge * edge * edge;
}

vec3 studio_light(vec3 d) {
    // The paper is brightest where the camera looks.
    float aim = dot(d, on_sky_axes(scenery.lens_ahead.xyz));
    float pool = 1.0 / squared(1.0 + 2.2 * (1.0 - aim));
    float ground = smoothstep(0.02, -0.12, d.y);
    float paper = max(smoothstep(0.45, 0.8, aim), ground);
    vec3 walls = vec3(0.012, 0.015, 0.02) + vec3(0.5, 0.55, 0.62) * smoothstep(0.1, 1.0, d.y);
    vec3 light = mix(walls, mix(vec3(0.1, 0.115, 0.14), vec3(0.8, 0.83, 0.87), pool), paper);

    vec3 lamps = vec3(14.0, 13.3, 12.2) * softbox(d, normalize(vec3(-0.62, 0.66, 0.42)), vec2(0.42, 0.3)) +
                 vec3(7.0, 7.6, 8.4) * softbox(d, normalize(vec3(0.3, 0.72, -0.62)), vec2(0.7, 0.2)) +
                 vec3(4.0, 4.4, 5.0) * softbox(d, normalize(vec3(0.92, 0.28, 0.26)), vec2(0.12, 0.5));
    return light + lamps * smoothstep(0.92, 0.8, aim);
}
