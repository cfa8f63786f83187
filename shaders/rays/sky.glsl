// The light that comes from each direction: an equirectangular image, or a photographer's studio.
#include "environment.glsl"
#include "studio.glsl"

UNIFORM(Scenery, scenery_block);

// Copy scenery_block here first in main.
Scenery scenery;

vec3 on_sky_axes(vec3 direction) {
    return direction * mat3(scenery.sky_x.xyz, scenery.sky_y.xyz, scenery.sky_z.xyz);
}

float aim_of(vec3 d) {
    return dot(d, on_sky_axes(scenery.lens_ahead.xyz));
}

vec3 sky_light(vec3 direction) {
    vec3 d = on_sky_axes(direction);
    return HAS_ENVIRONMENT ? environment_light(d, scenery.environment_size) : studio_light(d);
}

// A lamp of the studio that shows through coloured glass pales, as on film. Cut off channel by
// channel, blue would turn cyan.
vec3 exposed(vec3 light) {
    float peak = max(max(light.r, light.g), max(light.b, 1.0));
    return HAS_ENVIRONMENT ? light : mix(vec3(1), light / peak, 1.0 / peak);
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
