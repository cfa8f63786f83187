// The light of an equirectangular image.

CONSTANT(bool, HAS_ENVIRONMENT) = false;
READS(uint, environment);

// As pack_light in src/engine/images.c has it.
vec3 environment_pixel(int column, int row, int width) {
    int bits = int(texelFetch(environment, row * width + column).x);
    vec3 roots = vec3(ivec3(bits, bits >> 9, bits >> 18) & 511) *
                 intBitsToFloat((bits >> 27 & 31) + 127 - 24 << 23);
    return roots * roots;
}

vec3 environment_light(vec3 d, ivec2 size) {
    float across = length(d.xz);
    vec2 angles = vec2(atan(d.x, across > 1e-9 ? -d.z : 1.0), atan(across, d.y));
    vec2 place = (angles / vec2(6.2831853, 3.1415927) + vec2(0.5, 0)) * vec2(size) - 0.5;
    ivec2 first = clamp(ivec2(floor(place)), ivec2(-1), size - 1);
    vec2 share = place - vec2(first);
    int left = mix(first.x, size.x - 1, first.x < 0);
    int right = mix(first.x + 1, 0, first.x + 1 == size.x);
    int top = max(first.y, 0), bottom = min(first.y + 1, size.y - 1);
    return mix(mix(environment_pixel(left, top, size.x), environment_pixel(right, top, size.x), share.x),
               mix(environment_pixel(left, bottom, size.x), environment_pixel(right, bottom, size.x), share.x),
               share.y);
}
