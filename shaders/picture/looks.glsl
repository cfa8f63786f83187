// How each style colours one pixel.

struct Point {
    float level;    // F over the threshold
    float outside;  // the distance to the edge in pixels; negative inside
    float coverage; // the share of the pixel that is inside
    float specks;   // the part of that which specks cover
    vec2 slope;     // of 1 / level, y up
    vec3 colour;    // linear
};

// A soft-edged panel of light in a direction, as a glossy surface mirrors it.
float panel(vec3 mirrored, vec3 direction, float from, float to) {
    float t = clamp((dot(mirrored, normalize(direction)) - from) * (1.0 / (to - from)), 0.0, 1.0);
    return t * t * (3.0 - 2.0 * t);
}

// A coloured gel on a table. Its height is relief * sqrt(1 - 1 / level): a hemisphere for a lone
// ball, which swells smoothly where balls merge and levels off over a pool.
vec3 glossy(Point point, float relief) {
    float depth = clamp(1.0 - 1.0 / max(point.level, 0.5), 0.0, 1.0);
    vec3 normal = normalize(vec3(0.5 * relief * point.slope, sqrt(depth) + 0.04));
    // Detail finer than a pixel would only sparkle.
    float detail = clamp(0.5 * relief - 0.25, 0.0, 1.0) * (1.0 - point.specks);
    normal = mix(vec3(0, 0, 1), normal, detail);
    vec3 mirrored = 2.0 * normal.z * normal - vec3(0, 0, 1);
    float grazing = 1.0 - normal.z;

    const vec3 KEY = normalize(vec3(-0.45, 0.62, 0.64));
    float diffuse = clamp(0.5 + 0.5 * dot(normal, KEY), 0.0, 1.0);
    // Light that enters on the lit side gathers against the far edge.
    float gathered = max(dot(normal.xy, normalize(-KEY.xy)), 0.0);
    gathered *= gathered * gathered * min(4.0 * normal.z, 1.0);
    vec3 deep = point.colour * (0.45 + 0.55 * point.colour);
    vec3 body = mix(0.42 * deep, 1.12 * point.colour, diffuse * diffuse) +
                gathered * (0.85 * point.colour + 0.03);

    float shine = 0.85 * panel(mirrored, KEY, 0.935, 0.98) + 0.09 * panel(mirrored, KEY, 0.66, 1.0) +
                  0.3 * panel(mirrored, vec3(0.6, -0.55, -0.55), 0.75, 0.98);
    return mix(body, vec3(1), shine) + 0.25 * grazing * grazing * grazing * point.colour;
}

// Dark blue through violet and orange to pale yellow, as sRGB, with the threshold in the middle.
vec3 heat(float level) {
    float size = abs(level);
    float t = size / (1.0 + size);
    vec3 warm = vec3(0.02 + t * (1.75 - 0.77 * t), 0.02 + t * t * (0.25 + 0.72 * t),
                     0.08 + t * (2.6 + t * (-6.1 + 4.15 * t)));
    return level < 0.0 ? vec3(0.02, 0.02, 0.08) + t * vec3(0.05, 0.65, 0.8) : warm;
}

float line_coverage(Point point, float width, bool antialias) {
    float distance = abs(point.outside);
    if (!antialias) return float(distance < 0.5 * width);
    return max(clamp(0.5 * width + 0.5 - distance, 0.0, min(width, 1.0)), point.specks);
}

// sRGB and opacity. `plain` is the point's own colour in sRGB.
vec4 look_of(Point point, vec3 plain, ShadePush push) {
    if (STYLE == STYLE_MASK) return vec4(1, 1, 1, point.coverage);
    if (STYLE == STYLE_OUTLINE)
        return vec4(plain, line_coverage(point, push.line_width, push.antialias != 0));
    if (STYLE == STYLE_SOFT) {
        float field = max(point.level, 1.0) * push.threshold;
        return vec4(plain, point.coverage * (1.0 - exp2(log2(0.4) * min(field, 50.0))));
    }
    if (STYLE == STYLE_GLOW) {
        float halo = clamp(point.level, 0.0, 1.0);
        float core = clamp(1.0 - 1.0 / max(point.level, 1.0), 0.0, 1.0);
        return vec4(mix(plain, vec3(1), point.coverage * (0.25 + 0.7 * core)),
                    mix(0.8 * halo * (ENDLESS ? halo * halo : sqrt(halo)), 1.0, point.coverage));
    }
    if (STYLE == STYLE_FIELD)
        return vec4(mix(heat(point.level), vec3(1), line_coverage(point, 1.5, push.antialias != 0)), 1);
    if (STYLE == STYLE_GLOSSY) return vec4(srgb_from_linear(glossy(point, push.relief)), point.coverage);
    return vec4(plain, point.coverage);
}
