// How each style colours one pixel.
#include "studio.glsl"

struct Point {
    float level;    // F over the threshold
    float outside;  // the distance to the edge in pixels; negative inside
    float coverage; // the share of the pixel that is inside
    float specks;   // the part of that which specks cover
    float from_line; // the true distance to the edge or a seam, where an outline needs it
    vec2 slope;     // of 1 / level, y up
    float depth;    // 1 - 1 / level, from 0 at the edge
    vec3 color;     // sRGB
    vec2 place;     // in pixels from the picture's top left
    vec2 swell;     // the tangent by which a liquid's surface leans outwards, y up
};

// The shape's height is relief * sqrt(depth): a hemisphere for a lone ball, which swells smoothly
// where balls merge and levels off over a pool or a core.
vec3 normal_at(Point point, float relief) {
    // Detail finer than a pixel would only sparkle.
    float detail = clamp(0.5 * relief - 0.25, 0.0, 1.0) * (1.0 - point.specks);
    vec3 normal = vec3(0.5 * relief * detail * point.slope, sqrt(point.depth) + 0.04);
    if (SWELLS) normal.xy += point.swell * normal.z;
    return normalize(normal);
}

const vec3 KEY = normalize(vec3(-0.45, 0.62, 0.64));

// Shadows deepen towards the strongest channel, as they do in a dye. The light is painted in sRGB.
vec3 dyed(vec3 color, float light, float lit) {
    return color * (light - (0.16 - 0.16 * lit) * (1.0 - color));
}

vec3 matte(Point point, vec3 normal) {
    float lit = dot(normal, KEY);
    return dyed(point.color, 0.6 + 0.36 * lit + 0.12 * normal.z, lit);
}

// A coloured gel on a table.
vec3 glossy(Point point, vec3 normal) {
    const vec3 RIM = normalize(vec3(0.6, -0.55, -0.55));
    float sideways = dot(normal.xy, KEY.xy), lit = sideways + normal.z * KEY.z;
    // Light that enters on the lit side gathers against the far edge.
    float gathered = max(sideways * (-1.0 / length(KEY.xy)), 0.0);
    gathered *= gathered * gathered * min(4.0 * normal.z, 1.0);
    float light = 0.72 + 0.33 * lit + 0.42 * gathered;
    vec3 body = dyed(point.color, light, lit);

    float key = 2.0 * normal.z * lit - KEY.z, rim = 2.0 * normal.z * dot(normal, RIM) - RIM.z;
    float shine = 0.72 * ease(0.935, 0.98, key) + 0.2 * ease(0.6, 1.0, key) + 0.42 * ease(0.7, 0.98, rim);
    // A straight side mirrors a small lamp nowhere, so there the lamp is an arc.
    float tilt = length(normal.xy);
    float arc = ease(0.0, 0.11, 0.14 - abs(tilt - 0.47)) * ease(0.1, 0.75, sideways / max(tilt, 1e-3));
    if (CORED) shine += (1.0 - shine) * 0.45 * arc;
    return mix(body, vec3(1), shine + 0.06 * gathered);
}

#include "picture/mirrors.glsl"

// Dark blue through violet and orange to pale yellow, as sRGB, with the threshold in the middle.
vec3 heat(float level) {
    float size = abs(level);
    float t = size / (1.0 + size);
    vec3 warm = vec3(0.02 + t * (1.75 - 0.77 * t), 0.02 + t * t * (0.25 + 0.72 * t),
                     0.08 + t * (2.6 + t * (-6.1 + 4.15 * t)));
    return level < 0.0 ? vec3(0.02, 0.02, 0.08) + t * vec3(0.05, 0.65, 0.8) : warm;
}

float line_coverage(Point point, float distance, float width) {
    if (!ANTIALIAS) return float(distance < 0.5 * width);
    return max(clamp(0.5 * width + 0.5 - distance, 0.0, min(width, 1.0)), FLOODED ? 0.0 : point.specks);
}

// sRGB and opacity.
vec4 look_of(int style, Point point) {
    if (style == STYLE_MASK) return vec4(1, 1, 1, point.coverage);
    if (style == STYLE_OUTLINE)
        return vec4(point.color, line_coverage(point, point.from_line, shading.line_width));
    if (style == STYLE_SOFT) {
        float field = max(point.level, 1.0) * shading.threshold;
        return vec4(point.color, point.coverage * (1.0 - exp2(log2(0.4) * min(field, 50.0))));
    }
    if (style == STYLE_GLOW) {
        float halo = clamp(point.level, 0.0, 1.0);
        return vec4(mix(point.color, vec3(1), point.coverage * (0.25 + 0.7 * point.depth)),
                    mix(0.8 * halo * (INVERSE_SQUARE ? halo * halo : sqrt(halo)), 1.0, point.coverage));
    }
    if (style == STYLE_FIELD)
        return vec4(mix(heat(point.level), vec3(1), line_coverage(point, abs(point.outside), 1.5)), 1);
    vec3 normal = normal_at(point, shading.relief);
    if (style == STYLE_GLOSSY) return vec4(glossy(point, normal), point.coverage);
    if (style == STYLE_MATTE) return vec4(matte(point, normal), point.coverage);
    if (style == STYLE_METAL) return vec4(metal(point, normal), point.coverage);
    if (style == STYLE_GLASS) return glass(point, normal) * vec4(1, 1, 1, point.coverage);
    return vec4(point.color, point.coverage);
}

// Across a seam, the pixel has a share of another group.
struct Rival {
    int style;
    vec3 color;
    float share;
};

// One style's part of the pixel. Where styles are mixed, its colour is weighed by its opacity.
vec4 part_of(int style, int own_style, Point point, Rival rival) {
    float theirs = rival.style == style ? rival.share : 0.0;
    float share = theirs + (own_style == style ? 1.0 - rival.share : 0.0);
    if (MIXED) point.color = own_style == style ? mix(point.color, rival.color, theirs) : rival.color;
    if (!MIXED && SEAMS) point.color = mix(point.color, rival.color, rival.share);
    vec4 look = look_of(style, point);
    return MIXED ? share * look.a * vec4(clamp(look.rgb, 0.0, 1.0), 1) : look;
}

// Mesa unrolls no loop that holds another, as the mirrors do, and would then run every style.
vec4 look_of(int own_style, Point point, Rival rival) {
    vec4 sum = vec4(0);
#define ADD(style) if ((STYLES >> (style) & 1) != 0) sum += part_of(style, own_style, point, rival)
    ADD(STYLE_GLOSSY); ADD(STYLE_FLAT); ADD(STYLE_MASK); ADD(STYLE_OUTLINE); ADD(STYLE_GLOW);
    ADD(STYLE_SOFT); ADD(STYLE_FIELD); ADD(STYLE_MATTE); ADD(STYLE_METAL); ADD(STYLE_GLASS);
    return MIXED ? vec4(sum.rgb / max(sum.a, 1e-9), sum.a) : sum;
}
