// What `compose` found for each pixel, for rays between the pixels' centres.

READS(uvec4, hits);
READS(uvec2, lights); // how much light reaches it, and the background behind it

vec4 background_of(ivec2 pixel) {
    return unpackUnorm4x8(texelFetch(lights, pixel_index(pixel)).y);
}

// A point takes its shadow and occlusion from whichever of the four nearest pixel centres shows the
// most similar distance.
vec2 light_reaching(vec2 place, float distance) {
    if ((STYLES & LIT_STYLES) == 0) return vec2(1);
    ivec2 first = ivec2(place + 0.5) - 1;
    float least = NO_SURFACE;
    int nearest = 0;
    [[unroll]] for (int i = 0; i < 4; i++) {
        int index = pixel_index(first + member_offset(i));
        float difference = abs(uintBitsToFloat(texelFetch(hits, index).x) - distance);
        nearest = difference < least ? index : nearest;
        least = min(least, difference);
    }
    return least < 0.5 * NO_SURFACE ? unpackUnorm2x16(texelFetch(lights, nearest).x) : vec2(1);
}
