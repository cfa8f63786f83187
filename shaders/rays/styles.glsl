// Which style a group has.

CONSTANT(int, STYLES) = 1 << STYLE_GLOSSY; // a bit for each that the picture has

const int LIT_STYLES = 1 << STYLE_GLOSSY | 1 << STYLE_MATTE;
const int MIRROR_STYLES = 1 << STYLE_METAL | 1 << STYLE_GLASS;

// Whether the group's style is among these. In a picture of one style the compiler knows.
bool has_style(int group, int styles) {
    if ((STYLES & styles) == 0) return false;
    if ((STYLES & ~styles) == 0) return true;
    int style = mix(frame.group_styles.x, frame.group_styles.y, group > 7) >> 4 * (group & 7) & 15;
    return (1 << style & styles) != 0;
}

// The cosine between the mirrored ray and the key light at which glossy's highlight begins.
const float GLINT_EDGE = 0.97;
