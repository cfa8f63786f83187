// The balls as the sums want them: in cell order, and in pixels.
//
// A source is a position and a form. Where the balls are alike, the first texel holds the form of
// them all, and the positions follow, two to a texel.
struct Form {
    float size; // 1 / support^2, or for inverse-square what is added to the squared distance
    float amplitude;
    float extra; // the share of q2 for lying off the plane, or minus a speck's half side
};

// Beside the sources, where needed: the tint and the extra.
#define HAS_EXTRAS (COLORS || (!ALIKE && (AREAS || LIFTED)))

int source_texel(int slot) {
    return ALIKE ? 1 + (slot >> 1) : slot;
}

vec2 source_position(vec4 texel, int slot) {
    return ALIKE && (slot & 1) != 0 ? texel.zw : texel.xy;
}
