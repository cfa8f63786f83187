// What is known of a pixel's ray is one texel: the distance; how much of the key light and of the
// sky reach the point; the normal; and the sRGB colour above a byte of flags. Each word starts as
// NO_SURFACE's bits.

const uint LIT = 0xffffffff, SHADOWED = 0xffff0000;

const uint HIT_PASSED_SPECKS = 1; // balls that could fall between the rays of two pixels
// The field changes so little across the pixel that a rougher sum would show.
const uint HIT_IS_GENTLE = 2;
// The pixel is so small that its neighbours' distances differ from its own mostly by rounding.
const uint HIT_IS_UNRESOLVED = 4;
const uint HIT_GROUP_SHIFT = 4;

// On an octahedron (Meyer and others, 2010).
uint pack_normal(vec3 normal) {
    normal /= abs(normal.x) + abs(normal.y) + abs(normal.z);
    vec2 folded = mix(abs(normal.yx) - 1.0, 1.0 - abs(normal.yx), greaterThan(normal.xy, vec2(0)));
    return packSnorm2x16(normal.z < 0.0 ? folded : normal.xy);
}

vec3 unpack_normal(uint packed) {
    vec2 flat_part = unpackSnorm2x16(packed);
    float z = 1.0 - abs(flat_part.x) - abs(flat_part.y);
    return normalize(vec3(flat_part + sign(flat_part) * min(z, 0.0), z));
}
