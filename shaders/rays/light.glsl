// The look of an opaque surface: under a warm key light and a cool sky, or under an environment.
#include "rays/sky.glsl"
#include "rays/styles.glsl"

const vec3 KEY = vec3(1.0, 0.94, 0.84), RIM = vec3(0.55, 0.75, 1.0);
const vec3 SKY = vec3(0.27, 0.32, 0.42), GROUND = vec3(0.06, 0.05, 0.055);

// `reaches` says how much of the key light and of the sky reach the point. Colours are linear.
vec3 lit(vec3 color, vec3 normal, vec3 direction, vec2 reaches, bool is_glossy) {
    float key = reaches.x, open = reaches.y;
    float facing = clamp(-dot(normal, direction), 0.0, 1.0);
    vec3 mirrored = direction + 2.0 * facing * normal;
    float to_key = max(dot(normal, frame.light.xyz), 0.0);

    // Light that has bounced in a crease comes back in a deeper shade of the surface's own colour.
    vec3 ambient = mix(GROUND, SKY, 0.5 + 0.5 * dot(normal, frame.sky.xyz)) + 0.09 * facing;
    vec3 diffuse = ambient * mix(0.2 * color + 0.03, vec3(1), squared(open)) +
                   KEY * (0.9 * to_key * key * (0.3 + 0.7 * open));

    float grazing = squared(squared(1.0 - facing));
    // The surroundings, mirrored: bright overhead, and a cool lamp behind, opposite the key.
    float overhead = smoothstep(0.0, 0.9, dot(mirrored, frame.sky.xyz));
    float behind =
        smoothstep(0.3, 1.0, -dot(mirrored, frame.light.xyz - frame.sky.xyz * 0.75) * 1.3);
    vec3 rim = (RIM * (0.9 * overhead + 0.8 * behind) + 0.6 * color) *
               ((0.02 + 0.55 * grazing) * squared(open));
    float aim = max(dot(mirrored, frame.light.xyz), 0.0);
    float sheen = squared(squared(squared(aim)));
    // The lamp's own image is a disc with a soft edge, as on anything wet.
    float glint = 0.35 * squared(squared(sheen)) + 1.2 * smoothstep(GLINT_EDGE, 0.998, aim);
    vec3 highlight = KEY * ((0.03 * sheen + glint) * key * min(8.0 * to_key, 1.0));

    // Rolls off towards white, and leaves all but the brightest as it is.
    vec3 sum = is_glossy ? color * diffuse + rim + highlight : 1.1 * color * diffuse;
    vec3 excess = max(sum - 0.7, 0.0);
    return sum - excess + excess / (1.0 + excess / 0.32);
}

vec3 lit_by_environment(vec3 color, vec3 normal, vec3 direction, vec2 reaches, bool is_glossy) {
    float key = reaches.x, open = reaches.y;
    vec3 diffuse = color * (ambient_light(normal) * mix(0.5 * color, vec3(1), squared(open)) +
                            scenery.key.rgb * (key * max(dot(normal, frame.light.xyz), 0.0)));
    if ((STYLES & 1 << STYLE_GLOSSY) == 0) return diffuse;
    // A varnish. The sun's own image would be too small for a pixel's ray, so the key light has one.
    float away = clamp(1.0 + dot(normal, direction), 0.0, 1.0);
    vec3 mirrored = reflect(direction, normal);
    float glint = key * smoothstep(GLINT_EDGE + 0.015, 1.0, dot(mirrored, frame.light.xyz));
    vec3 sky = min(sky_light(mirrored), 8.0) * squared(open) + 30.0 * glint * scenery.key.rgb;
    return is_glossy ? mix(diffuse, sky, 0.04 + 0.96 * squared(squared(away)) * away) : diffuse;
}

vec3 styled(int group, vec3 color, vec3 normal, vec3 direction, vec2 reaches) {
    vec3 plain = has_style(group, 1 << STYLE_MASK) ? vec3(1) : color;
    if ((STYLES & LIT_STYLES) == 0) return plain;
    bool is_glossy = has_style(group, 1 << STYLE_GLOSSY);
    vec3 shaded = HAS_ENVIRONMENT ? lit_by_environment(color, normal, direction, reaches, is_glossy)
                                  : lit(color, normal, direction, reaches, is_glossy);
    return mix(plain, shaded, bvec3(has_style(group, LIT_STYLES)));
}

uint finished_pixel(vec3 linear, float coverage, vec4 background) {
    return pack_pixel(over_background(srgb_from_linear(linear), coverage, background),
                      frame.swap_red_blue != 0);
}
