// What a ray sees once it has left the shape: the sky, the backdrop, and the shadow on the floor.
#include "backdrop.glsl"

CONSTANT(bool, SHOWS_SKY) = false; // in place of the backdrop
CONSTANT(bool, HAS_FLOOR) = false;
READS(float, floor_shadows);

float floor_texel(ivec2 texel) {
    return texelFetch(floor_shadows, texel.y * scenery.floor_side + texel.x).x;
}

// The share of its light that the floor keeps where the ray meets it. The map's border is clear.
vec3 floor_light(vec3 origin, vec3 direction) {
    if (!HAS_FLOOR) return vec3(1);
    float height = dot(scenery.floor, vec4(origin, 1)), fall = -dot(scenery.floor.xyz, direction);
    vec4 point = vec4(origin + direction * (height / max(fall, 1e-6)), 1);
    vec2 place = vec2(dot(scenery.floor_x, point), dot(scenery.floor_y, point)) - 0.5;
    place = clamp(place, 0.0, float(scenery.floor_side) - 1.001);
    ivec2 first = ivec2(place);
    vec2 share = place - vec2(first);
    float shadow = mix(mix(floor_texel(first), floor_texel(first + ivec2(1, 0)), share.x),
                       mix(floor_texel(first + ivec2(0, 1)), floor_texel(first + 1), share.x),
                       share.y);
    bool is_above = dot(scenery.floor, vec4(scenery.lens.xyz, 1)) > 0.0;
    shadow = mix(0.0, shadow, all(bvec2(is_above, fall > 1e-6)));
    return 1.0 - (1.0 - scenery.shadow_color.rgb) * max(shadow, 0.0) - min(shadow, 0.0);
}

// sRGB with straight alpha. A parallel camera shows the sky as a pinhole would, or it would be one
// colour.
vec4 background_at(vec2 place) {
    vec2 aside = (place - 0.5 * scenery.backdrop.picture_size) /
                 dot(scenery.lens_right.xyz, scenery.lens_right.xyz);
    vec3 sight = normalize(scenery.lens_ahead.xyz + aside.x * scenery.lens_right.xyz +
                           aside.y * scenery.lens_down.xyz);
    vec3 sky = HAS_ENVIRONMENT ? sky_light(sight) : studio_paper(on_sky_axes(sight));
    vec4 color = SHOWS_SKY ? vec4(srgb_from_linear(sky), 1) : backdrop_at(scenery.backdrop, place);
    if (!HAS_FLOOR) return color;
    vec3 kept = pow(floor_light(camera_origin(place), camera_direction(place)), vec3(1.0 / 2.2));
    float grey = min((kept.r + kept.g + kept.b) / 3.0, 1.0);
    color.rgb *= kept / grey;
    return grey < 0.9999 ? over_background(vec3(0), 1.0 - grey, color) : color;
}

// A backdrop takes the place of the studio's paper, so that glass shows what lies behind it.
vec3 with_backdrop(vec3 light, vec3 origin, vec3 direction) {
    vec3 seen = origin + scenery.target_distance * direction - scenery.lens.xyz;
    float depth = frame.pixel_angle > 0.0 ? dot(seen, scenery.lens_ahead.xyz) : scenery.target_distance;
    vec2 aside = vec2(dot(seen, scenery.lens_right.xyz), dot(seen, scenery.lens_down.xyz)) /
                 max(depth, 1e-6 * scenery.target_distance);
    vec4 color = backdrop_at(scenery.backdrop, aside + 0.5 * scenery.backdrop.picture_size);
    float share = color.a * smoothstep(0.0, 0.5, dot(direction, scenery.lens_ahead.xyz)) *
                  smoothstep(1.0, 0.5, length(aside) / length(scenery.backdrop.picture_size));
    return mix(light, linear_from_srgb(color.rgb), share);
}

// Linear light, for a ray that was mirrored or bent.
vec3 surroundings(vec3 origin, vec3 direction) {
    vec3 light = sky_light(direction);
    if (!HAS_ENVIRONMENT && !SHOWS_SKY) light = with_backdrop(light, origin, direction);
    return light * floor_light(origin, direction);
}
