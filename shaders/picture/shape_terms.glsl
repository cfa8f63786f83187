// The terms of a scene with shapes, in cell order and in pixels.
//
// `terms` holds the position, the base and the amplitude. For an ellipse, `cuts` holds its factors
// and its colour. Otherwise it has a texel for each axis of the cut: across, down and the core, and
// then the colour in the first and the starts of two axes in the others. The third axis of a tilted
// cut starts in place of the base.
struct ShapeTerm {
    vec2 position;
    float amplitude;
    Cut cut;
    uint color;
};

const int CUT_TEXELS = SHAPE_KIND;

// The area of a shape under two pixels wide, sheared so that its ends are level or upright. Each
// row or column of pixels that crosses it then gets the same, however it lies.
struct Speck {
    float slope;
    float half_width;  // along a row if it is steep, and else along a column
    float half_length; // along the other; negative unless it is steep
    float taper;       // the share of the width that it loses, by the squared distance along it
};

// `thin_terms` holds that, and a strip around the support.
int speck_texel(int slot) {
    return SIFTS ? 2 * slot + 1 : slot;
}

int strip_texel(int slot) {
    return AREAS ? 2 * slot : slot;
}
