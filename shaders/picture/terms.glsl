// The balls' terms as the sums want them: in cell order, and in pixels.
//
// A term is a position and a profile. Where the balls are alike, the first texel holds the profile
// of them all, and the positions follow, two to a texel.
struct Profile {
    float size; // 1 / support^2, or for inverse-square what is added to the squared distance
    float amplitude;
    float extra; // the share of q2 for lying off the plane, or minus a speck's half side
};

// Beside the terms, where needed: the packed colour and the extra.
#define HAS_EXTRAS (COLORS || (!ALIKE && (AREAS || LIFTED)))

int term_texel(int slot) {
    return ALIKE ? 1 + (slot >> 1) : slot;
}

vec2 term_position(vec4 texel, int slot) {
    return ALIKE && (slot & 1) != 0 ? texel.zw : texel.xy;
}
