// What lies behind a picture: a colour, a gradient, or an image that is scaled to cover it.
#include "backdrop.h"

CONSTANT(bool, HAS_BACKDROP_IMAGE) = false;
READS(uint, backdrop_pixels);

// With its colour weighted by its alpha.
vec4 backdrop_pixel(Backdrop backdrop, ivec2 pixel) {
    ivec2 size = backdrop.image_size;
    pixel = clamp(pixel, ivec2(0), size - 1);
    vec4 color = unpackUnorm4x8(texelFetch(backdrop_pixels, pixel.y * size.x + pixel.x).x);
    color.a = max(color.a, float(backdrop.is_frame));
    return vec4(color.rgb * color.a, color.a);
}

// sRGB with straight alpha, at a place in pixels from the picture's top left. Its border goes on.
vec4 backdrop_at(Backdrop backdrop, vec2 place) {
    if (!HAS_BACKDROP_IMAGE)
        return mix(backdrop.top, backdrop.bottom, clamp(place.y / backdrop.picture_size.y, 0.0, 1.0));
    ivec2 size = backdrop.image_size;
    vec2 scales = vec2(size) / backdrop.picture_size;
    place = (place - 0.5 * backdrop.picture_size) * min(scales.x, scales.y) + 0.5 * vec2(size - 1);
    place = clamp(place, vec2(0), vec2(size));
    ivec2 first = ivec2(place);
    vec2 share = place - vec2(first);
    vec4 upper =
        mix(backdrop_pixel(backdrop, first), backdrop_pixel(backdrop, first + ivec2(1, 0)), share.x);
    vec4 lower =
        mix(backdrop_pixel(backdrop, first + ivec2(0, 1)), backdrop_pixel(backdrop, first + 1), share.x);
    vec4 color = mix(upper, lower, share.y);
    color.rb = mix(color.rb, color.br, bvec2(backdrop.is_swapped != 0));
    return vec4(color.rgb / max(color.a, 1e-9), color.a);
}
