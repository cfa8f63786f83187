// All that the users of the grid know of a ball's geometry. Lengths are in cells. A ball adds
// amplitude * kernel_value(q2) to F, where q2 = scale * distance^2 + base.

struct Ball {
    vec3 centre;
    float amplitude, scale, base;
    uint color;
    int number;   // in the scene's planes. It and the colour are known where a walk wants extras.
    bool is_real; // else it only fills a turn, with no amplitude
};

// Within the ball's own space, where its offset does not count.
float own_q2(Ball ball, vec3 point) {
    vec3 apart = point - ball.centre;
    return dot(apart, apart) * ball.scale;
}

// At 4 x 4 x 4 points: a point's q2 is the sum of one share from each column.
mat3x4 q2_shares(Ball ball, vec4 xs, vec4 ys, vec4 zs) {
    vec4 dx = xs - ball.centre.x, dy = ys - ball.centre.y, dz = zs - ball.centre.z;
    return mat3x4(dx * dx * ball.scale, dy * dy * ball.scale, dz * dz * ball.scale + ball.base);
}

// The least q2 in a box is the sum of the first column, and the greatest that of the second.
mat2x3 q2_range_shares(Ball ball, vec3 middle, vec3 half_size) {
    vec3 apart = abs(ball.centre - middle), base = vec3(0, 0, ball.base);
    vec3 near = max(apart - half_size, 0.0), far = apart + half_size;
    return mat2x3(near * near * ball.scale + base, far * far * ball.scale + base);
}

float least_q2(Ball ball, vec3 middle, vec3 half_size) {
    vec3 gap = max(abs(ball.centre - middle) - half_size, 0.0);
    return dot(gap, gap) * ball.scale + ball.base;
}

// Turns the axes so that this one is first, and back.
vec3 axis_first(vec3 v, bvec3 axis) {
    return axis.x ? v : axis.y ? v.yzx : v.zxy;
}

vec3 x_first(vec3 v, bvec3 axis) {
    return axis.x ? v : axis.y ? v.zxy : v.yzx;
}

// At `travel` along an axis from `start`: half the gradient of q2, with that axis first; and q2.
vec4 q2_on_edge(Ball ball, vec3 start, bvec3 axis, float travel) {
    vec3 apart = axis_first(start - ball.centre, axis);
    float across = dot(apart.yz, apart.yz) * ball.scale + ball.base;
    apart.x += travel;
    vec3 half_gradient = apart * ball.scale;
    return vec4(half_gradient, apart.x * half_gradient.x + across);
}
