// Glass and metal: the relief of the glossy style, with the surroundings bent through it or mirrored
// in it. Directions have y up, and z towards the viewer.
#include "environment.glsl"

// The studio's horizon would cut every shape in half, so the picture leans back in it.
const mat3 STUDIO_TILT = mat3(1, 0, 0, 0, 0.87, -0.493, 0, 0.493, 0.87);

float aim_of(vec3 d) {
    return -dot(d, STUDIO_TILT[2]);
}

// From the middle of the picture, in its diagonals.
vec2 aside_of(Point point) {
    return (point.place - 0.5 * shading.backdrop.picture_size) * (1.0 / length(shading.backdrop.picture_size));
}

// The view fans out over the picture, so that a level face shows a sweep of the sky and not one
// colour.
vec3 view_of(Point point) {
    return normalize(vec3(vec2(0.7, -0.7) * aside_of(point), -1));
}

// The normal may have any length.
vec3 mirrored_light(vec3 view, vec3 normal) {
    vec3 d = view - normal * (2.0 * dot(view, normal) / dot(normal, normal));
    if (HAS_ENVIRONMENT) return environment_light(d, shading.environment_size);
    return studio_light(STUDIO_TILT * d);
}

// Towards white, leaving all but the brightest as it is.
vec3 rolled_off(vec3 light) {
    if (HAS_ENVIRONMENT) return light;
    vec3 excess = max(light - 0.7, 0.0);
    return light - excess + excess / (1.0 + excess * (1.0 / 0.32));
}

// The mean over the pixel of the light times `share`, once that is within the picture's range. The
// normal turns fastest down the slope, and lamps there would be lines thinner than a pixel.
vec3 mirrored(Point point, vec3 normal, vec3 share, float lamp_share) {
    const float MOST_TAPS = ANTIALIAS ? 4.0 : 1.0, TAPS_A_RADIAN = 25.0;
    float turn = min(2.6 / (shading.relief * (normal.z + 0.1)), 0.5) * float(point.coverage > 0.0);
    float taps = clamp(ceil(TAPS_A_RADIAN * turn * length(normal.xy)), 1.0, MOST_TAPS), taken = 0.0;
    vec3 stride = turn / taps * vec3(normal.xy * normal.z, -dot(normal.xy, normal.xy));
    vec3 tap = normal - 0.5 * (taps - 1.0) * stride, sum = vec3(0), view = view_of(point);
    while (taken < taps) {
        vec3 light = mirrored_light(view, tap);
        vec3 lamps = HAS_ENVIRONMENT ? vec3(0) : lamp_share * max(light - 1.0, 0.0);
        sum += sqrt(min(rolled_off(share * light + lamps), 1.0));
        tap += stride;
        if (++taken >= taps) break;
    }
    return sum * sum / squared(taps);
}

vec3 metal(Point point, vec3 normal) {
    float grazing = squared(squared(1.0 - normal.z)) * (1.0 - normal.z);
    return srgb_from_linear(mirrored(point, normal, mix(linear_from_srgb(point.color), vec3(1), grazing), 0.06));
}

// In pixels: where the ray through a pixel meets the backdrop, which lies below the glass. The middle
// only magnifies a little, so that what lies there stays legible, and the rim does the bending. A
// liquid's rim is too narrow for that, so it magnifies as a tank does.
vec2 bend(Point point, vec3 normal) {
    vec3 ray = refract(vec3(0, 0, -1), normal, 1.0 / shading.ior);
    float height = shading.relief * (0.45 + 1.1 * (1.0 - normal.z)) + shading.tank;
    return vec2(ray.x, -ray.y / shading.aspect) * (height / -ray.z) -
           aside_of(point) * (6.0 * shading.tank * (1.0 - 1.0 / shading.ior) * sqrt(point.depth));
}

// Blue bends more than red. The taps overlap, so they also smooth what the rim squeezes together.
vec4 seen_through(Point point, vec3 normal) {
    vec2 offset = bend(point, normal);
    if (!HAS_BACKDROP_IMAGE) return backdrop_at(shading.backdrop, point.place + offset);
    const vec4 SHARES[4] = vec4[](vec4(0.5, 0.12, 0, 0.25), vec4(0.38, 0.38, 0.12, 0.25),
                                  vec4(0.12, 0.38, 0.38, 0.25), vec4(0, 0.12, 0.5, 0.25));
    float spread = 0.035 * (1.0 - normal.z);
    vec4 sum = vec4(0);
    [[unroll]] for (int tap = 0; tap < 4; tap++)
        sum += SHARES[tap] * backdrop_at(shading.backdrop, point.place + offset * (1.0 + spread * (float(tap) - 1.5)));
    return sum;
}

// sRGB and opacity. White glass passes all the light. A dye takes some, and sends a share of that
// back in its own colour, so that it shows on a dark ground too.
vec4 glass(Point point, vec3 normal) {
    vec3 dye = linear_from_srgb(point.color);
    vec3 passed = exp2(log2(max(dye, 1e-3)) * (shading.tint * (0.35 + 0.65 * sqrt(point.depth))));
    float taken = 1.0 - min(passed.r, min(passed.g, passed.b));
    // Light that enters on the lit side gathers against the far edge.
    float sideways = dot(normal.xy, normalize(vec2(-0.6, 0.8)));
    float gathered = squared(max(-sideways, 0.0)) * min(3.0 * normal.z, 1.0);
    vec3 glow = dye * (taken * (0.22 + 0.8 * gathered + 0.6 * squared(1.0 - normal.z)));

    float least = squared((shading.ior - 1.0) / (shading.ior + 1.0)), away = 1.0 - normal.z;
    float shows = min(50.0 * least, 1.0);
    float fresnel = least + shows * (1.0 - least) * 0.8 * away * squared(away);
    vec3 shine = mirrored(point, normal, vec3(fresnel), 0.035 * shows);
    // The rim is a line of light on the side of the lamp and opposite, whatever the size.
    float lean = sideways / max(length(normal.xy), 1e-3);
    float line = clamp(1.0 + point.outside / clamp(0.035 * shading.relief, 1.5, 8.0), 0.0, 1.0);
    if (!HAS_ENVIRONMENT) shine += shows * squared(line) * (0.06 + squared(lean * lean) * (0.75 + 0.3 * lean));

    vec4 behind = seen_through(point, normal);
    vec3 color = srgb_from_linear(linear_from_srgb(behind.rgb) * passed * (1.0 - fresnel) + glow + shine);
    if (OPAQUE) return vec4(color, 1);
    // Over nothing it is a veil, as opaque as what it takes and adds.
    vec3 added = srgb_from_linear(glow + shine + 0.1 * taken * dye);
    float veil = max(max(added.r, added.g), max(added.b, fresnel));
    float opacity = mix(veil, 1.0, behind.a);
    return vec4(mix(added, color, behind.a) / max(opacity, 1e-6), opacity);
}
