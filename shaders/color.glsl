// Between sRGB and linear light. Powers are slow on a software driver, so both curves are fitted
// polynomials, good to a fifth of an 8-bit step.

vec3 linear_from_srgb(vec3 c) {
    vec3 curve = 0.000916874 + c * (0.0327465 + c * (0.51938 + c * (0.667164 +
                 c * (-0.30738 + c * 0.087282))));
    return mix(curve, c * (1.0 / 12.92), lessThan(c, vec3(0.04045)));
}

// From the square roots of linear light.
vec3 srgb_from_roots(vec3 s) {
    vec3 curve = -0.03700652 + s * (1.447919 + s * (-0.944918 + s * (0.8428518 - s * 0.309592)));
    return mix(curve, 12.92 * s * s, lessThan(s, vec3(0.0559535)));
}

vec3 srgb_from_linear(vec3 c) {
    return srgb_from_roots(sqrt(clamp(c, 0.0, 1.0)));
}

vec3 unpack_linear(uint srgb) {
    return linear_from_srgb(unpackUnorm4x8(srgb).rgb);
}

// Lays `color`, with this opacity, over the background, as an image editor would lay the
// transparent picture over it. All are sRGB with straight alpha.
vec4 over_background(vec3 color, float opacity, vec4 background) {
    float alpha = opacity + background.a * (1.0 - opacity);
    return vec4(mix(background.rgb, color, opacity / max(alpha, 1e-9)), alpha);
}

// `swap_red_blue` makes a pixel of a B8G8R8A8 image.
uint pack_bytes(ivec4 bytes, bool swap_red_blue) {
    int red_shift = swap_red_blue ? 16 : 0;
    return uint(bytes.r << red_shift | bytes.g << 8 | bytes.b << (16 - red_shift) | bytes.a << 24);
}

uint pack_pixel(vec4 color, bool swap_red_blue) {
    return pack_bytes(ivec4(clamp(color, 0.0, 1.0) * 255.0 + 0.5), swap_red_blue);
}
