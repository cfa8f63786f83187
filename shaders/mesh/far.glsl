// The far field of inverse-square in a brick is a cubic along each axis. It is kept as its values
// at Chebyshev's 4 x 4 x 4 points, a texel for each line along x.
const vec4 STATIONS = vec4(-0.9238795, -0.3826834, 0.3826834, 0.9238795);

// Lagrange's polynomials at this distance from the brick's middle, and their slopes.
mat2x4 station_weights(float offset) {
    const vec4 S = STATIONS, SCALES = 1.0 / ((S - S.yxxx) * (S - S.zzyy) * (S - S.wwwz));
    float unit = 1.0 / far_half_side(grid.margin);
    vec4 apart = offset * unit - STATIONS, a = apart.yxxx, b = apart.zzyy, c = apart.wwwz;
    return mat2x4(a * b * c * SCALES, (a * b + a * c + b * c) * SCALES * unit);
}

// A mesh has one such field for each group, and its attributes have their own.
int far_texel(int field, int brick, int line) {
    return (field * push.bricks + brick) * FAR_TEXELS + line;
}
