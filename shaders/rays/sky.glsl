// The light that comes from each direction: an equirectangular image, or a photographer's studio.

CONSTANT(bool, HAS_ENVIRONMENT) = false;
READS(uint, environment);
UNIFORM(Scenery, scenery_block);

// Copy scenery_block here first in main.
Scenery scenery;

vec3 on_sky_axes(vec3 direction) {
    return direction * mat3(scenery.sky_x.xyz, scenery.sky_y.xyz, scenery.sky_z.xyz);
}

// As pack_light in src/engine/images.c has it.
vec3 environment_pixel(int column, int row) {
    int bits = int(texelFetch(environment, row * scenery.environment_size.x + column).x);
    vec3 roots = vec3(ivec3(bits, bits >> 9, bits >> 18) & 511) *
                 intBitsToFloat((bits >> 27 & 31) + 127 - 24 << 23);
    return roots * roots;
}

vec3 environment_light(vec3 d) {
    ivec2 size = scenery.environment_size;
    float across = length(d.xz);
    vec2 angles = vec2(atan(d.x, across > 1e-9 ? -d.z : 1.0), atan(across, d.y));
    vec2 place = (angles / vec2(6.2831853, 3.1415927) + vec2(0.5, 0)) * vec2(size) - 0.5;
    ivec2 first = clamp(ivec2(floor(place)), ivec2(-1), size - 1);
    vec2 share = place - vec2(first);
    int left = mix(first.x, size.x - 1, first.x < 0);
    int right = mix(first.x + 1, 0, first.x + 1 == size.x);
    int top = max(first.y, 0), bottom = min(first.y + 1, size.y - 1);
    return mix(mix(environment_pixel(left, top), environment_pixel(right, top), share.x),
               mix(environment_pixel(left, bottom), environment_pixel(right, bottom), share.x),
               share.y);
}

#include "rays/studio.glsl"

vec3 sky_light(vec3 direction) {
    vec3 d = on_sky_axes(direction);
    return HAS_ENVIRONMENT ? environment_light(d) : studio_light(d);
}

// What a white, matte surface shows of an environment, but for its key light.
vec3 ambient_light(vec3 normal) {
    vec3 n = on_sky_axes(normal);
    float terms[9] = {1.0, n.x, n.y, n.z, n.x * n.y, n.y * n.z, n.z * n.x,
                      3.0 * n.y * n.y - 1.0, n.x * n.x - n.z * n.z};
    vec3 sum = vec3(0);
    [[unroll]] for (int i = 0; i < 9; i++) sum += terms[i] * scenery.ambient[i].rgb;
    return max(sum, 0.0);
}
