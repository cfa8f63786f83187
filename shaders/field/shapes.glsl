// The elements' shapes, for a shader that includes balls.glsl. MB_SHAPE_INPUTS gives these.

CONSTANT(bool, SHAPED) = false; // else all are plain balls, and nothing may be loaded
RARE_CONSTANT(bool, CORED);  // else any shapes are ellipsoids

READS(vec4, shape_rows);

Shape load_shape(int number) {
    int first = 3 * ball_texel(number, 1);
    return shape_of(texelFetch(shape_rows, first), texelFetch(shape_rows, first + 1),
                    texelFetch(shape_rows, first + 2));
}

// Of an element whose number has been kept: the gradient of q2, and q2.
vec4 q2_and_gradient(Element ball, vec3 point) {
    if (!SHAPED) return vec4(q2_gradient(ball, point, 1.0), q2_at(ball, point));
    Shape shape = load_shape(ball.number);
    return vec4(q2_gradient(ball, shape, point, 1.0), q2_at(ball, shape, point) + ball.base);
}
