// A ball's geometry, for rays and samples: q2, the squared distance from it in supports, at a
// point, along a ray and over a beam. Their other files know only that q2 is convex along any line,
// and bends no more than a sphere's. Lengths are in the tree's units.

struct Ball {
    vec3 centre;
    float inverse_support;
    float offset; // its distance from the space that is drawn
    float amplitude;
    uint color;
};

// From a node of the tree that is a ball. Any other gives a harmless one.
Ball ball_of(uvec4 bounds, uvec4 look) {
    vec4 shape = uintBitsToFloat(bounds);
    return Ball(shape.xyz, 1.0 / mix(1.0, shape.w, shape.w > 0.0), uintBitsToFloat(look.z),
                uintBitsToFloat(look.x), look.y);
}

float offset_q2(Ball ball) {
    return squared(ball.offset * ball.inverse_support);
}

float q2_at(Ball ball, vec3 point) {
    vec3 from_centre = (point - ball.centre) * ball.inverse_support;
    return dot(from_centre, from_centre) + offset_q2(ball);
}

// The gradient of q2, times `factor`.
vec3 q2_gradient(Ball ball, vec3 point, float factor) {
    return (point - ball.centre) * ball.inverse_support * (2.0 * factor * ball.inverse_support);
}

// q2 along a ray that takes even steps: a parabola. Lengths are in supports.
struct RayProfile {
    float step;
    float nearest; // how far along the ray its vertex lies
    float least_q2;
};

RayProfile profile_along_ray(Ball ball, vec3 origin, vec3 direction, float step) {
    vec3 to_centre = (ball.centre - origin) * ball.inverse_support;
    float along = dot(to_centre, direction);
    vec3 aside = to_centre - along * direction;
    return RayProfile(step * ball.inverse_support, along, dot(aside, aside) + offset_q2(ball));
}

float q2_after(RayProfile profile, float steps) {
    return profile.least_q2 + squared(steps * profile.step - profile.nearest);
}

// The least and the greatest q2 over the first so many steps.
vec2 q2_range(RayProfile profile, float steps) {
    float length = steps * profile.step, nearest = profile.nearest;
    return profile.least_q2 + vec2(squared(clamp(nearest, 0.0, length) - nearest),
                                   squared(max(nearest, length - nearest)));
}

// A bound on q2 in each slice of a cylinder around a ray.
struct BeamProfile {
    RayProfile wall; // the line on the cylinder that is nearest to the ball, or farthest
    float half_step; // negative for upper bounds
};

// A slice is a step long. `is_lower` asks for lower bounds, and else they are upper ones.
BeamProfile profile_along_beam(Ball ball, vec3 origin, vec3 direction, float step, float width,
                               bool is_lower) {
    vec3 to_centre = (ball.centre - origin) * ball.inverse_support;
    float along = dot(to_centre, direction);
    float towards = mix(-ball.inverse_support, ball.inverse_support, is_lower);
    float aside = max(distance(to_centre, along * direction) - towards * width, 0.0);
    RayProfile wall =
        RayProfile(step * ball.inverse_support, along, squared(aside) + offset_q2(ball));
    return BeamProfile(wall, 0.5 * step * towards);
}

float q2_bound(BeamProfile profile, int slice) {
    float to_middle = abs((float(slice) + 0.5) * profile.wall.step - profile.wall.nearest);
    return profile.wall.least_q2 + squared(max(to_middle - profile.half_step, 0.0));
}

// Where a ray enters and leaves a sphere, which is a ball's support or holds a group. If it misses,
// the two are swapped.
vec2 sphere_crossing(vec3 to_centre, float radius, vec3 direction) {
    float along = dot(to_centre, direction);
    vec3 aside = to_centre - along * direction;
    float chord2 = squared(radius) - dot(aside, aside);
    float chord = sqrt(abs(chord2));
    return along + vec2(-1, 1) * mix(-chord, chord, chord2 > 0.0);
}
