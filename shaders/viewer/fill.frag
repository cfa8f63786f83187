#version 450
// Copies the picture's sRGB bytes to the window, or paints a rectangle of the overlay.

#include "color.glsl"
#include "viewer/layout.h"

layout(constant_id = 0) const int fill = FILL_EXACT;
layout(constant_id = 1) const bool window_encodes_srgb = false;

layout(binding = 0) uniform sampler2D canvas; // as large as the window
layout(binding = 1, std430) readonly buffer Rows { uint rows[]; };

layout(location = 0) flat in vec4 tint;
layout(location = 0) out vec4 shown;

vec4 picture_at(ivec2 pixel) {
    if (fill == FILL_EXACT) return texelFetch(canvas, pixel, 0);
    if (fill == FILL_ROWS) return unpackUnorm4x8(rows[pixel.y * int(sizes.window.x) + pixel.x]);
    vec2 place = min(gl_FragCoord.xy * sizes.picture / sizes.window, sizes.picture - 0.5);
    return textureLod(canvas, place / sizes.window, 0.0);
}

void main() {
    shown = tint;
    if (fill != FILL_TINT) {
        ivec2 pixel = ivec2(gl_FragCoord.xy);
        vec4 color = picture_at(pixel);
        float chequer = ((pixel.x ^ pixel.y) & 16) == 0 ? 0.16 : 0.22; // shows transparency
        shown = vec4(mix(vec3(chequer), color.rgb, color.a), 1.0);
    }
    if (window_encodes_srgb) shown.rgb = linear_from_srgb(shown.rgb);
}
