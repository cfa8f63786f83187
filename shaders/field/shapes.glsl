// The elements' shapes, for a shader that includes balls.glsl. MB_SHAPE_INPUTS gives these.

CONSTANT(bool, SHAPED) = false; // else all are plain balls, and nothing may be loaded
CONSTANT(bool, CORED) = false;  // else any shapes are ellipsoids

READS(vec4, shape_rows);

Shape load_shape(int number) {
    int first = 3 * ball_texel(number, 1);
    return shape_of(texelFetch(shape_rows, first), texelFetch(shape_rows, first + 1),
                    texelFetch(shape_rows, first + 2));
}
