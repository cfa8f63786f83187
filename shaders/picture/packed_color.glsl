// A colour in 32 bits: the square roots of its linear light, which spread the steps evenly.
const vec3 COLOR_STEPS = vec3(2047, 2047, 1023);

uint pack_color(vec3 linear) {
    ivec3 roots = ivec3(min(sqrt(linear), 1.0) * COLOR_STEPS + 0.5);
    return settled(uint(roots.r | roots.g << 11 | roots.b << 22));
}

vec3 unpack_color_roots(uint packed) {
    return vec3(ivec3(packed.xxx >> uvec3(0, 11, 22) & 2047u)) * (1.0 / COLOR_STEPS);
}

vec3 unpack_color(uint packed) {
    return unpack_color_roots(packed) * unpack_color_roots(packed);
}

// The reds, the greens and the blues.
mat3x4 unpack_colors(uvec4 packed) {
    return transpose(mat4x3(unpack_color(packed.x), unpack_color(packed.y), unpack_color(packed.z),
                            unpack_color(packed.w)));
}
