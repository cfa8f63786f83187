// How much a kernel can curve along any line, where q2 stays within a range. The four bounds are in
// units of the support: the second derivative downwards and upwards, and then the jumps in slope
// at kinks, downwards and upwards. A new kernel needs its bounds here.

// Between two of its samples a table is a cone, which curves down alone, and has no kink.
vec4 table_curvature(vec2 q2s) {
    vec2 places = sqrt(q2s) * kernel.table_steps;
    bool is_cone = floor(places.x) == floor(places.y) && places.x > 0.25;
    vec4 cone = vec4(-2.0 * kernel_slope(kernel, q2s.x), 0, 0, 0);
    return mix(frame.table_curvature, cone, bvec4(is_cone));
}

vec4 kernel_curvature(vec2 q2s) {
    float q2 = q2s.x;
    if (INVERSE_SQUARE) return vec4(-2, -6, 0, 0) * kernel_slope(kernel, max(q2, 1e-9));
    float inside = q2 < 1.0 ? 1.0 : 0.0;
    if (RARELY(KERNEL, KERNEL_TABLE)) return inside * table_curvature(q2s);
    const float plateau = 1.001 - SPRITE_PLATEAU;
    if (RARELY(KERNEL, KERNEL_SPRITE))
        return inside *
               vec4(-2.0 * kernel_slope(kernel, max(q2, plateau)), 140, q2 < plateau ? 80 : 0, 0);
    // The others are convex in q2, so they curve down no more than their tangent does.
    float down = -2.0 * kernel_slope(kernel, q2);
    if (is_gaussian(kernel))
        return vec4(down, 2.0 * down * max(kernel.steepness * q2, 0.5), 0,
                    inside * 4.0 * kernel.steepness * (kernel.tail + gaussian_shift(kernel)));
    float up = KERNEL == KERNEL_QUARTIC  ? 8.0
               : KERNEL == KERNEL_WYVILL ? 4.6
               : KERNEL == KERNEL_SEXTIC ? min(4.8, 24.0 * (1.0 - q2))
                                         : min(6.0, 12.0 * (1.0 - q2));
    return vec4(down, inside * up, 0, 0);
}
