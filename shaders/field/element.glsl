// What an element is: no other shader works out a distance to one. It adds
// amplitude * kernel_value(q2) to F, where q2 is the squared distance from it, in supports.
//
// The passes know only that q2 is convex, and bends no more than that of a ball with the element's
// least thickness. Each measures lengths in its index's own units. src/core/element.h is the same
// for the host.

struct Element {
    vec3 centre;
    float inverse_support; // of a shape, that of the sphere around its support
    float base;            // the share of q2 for lying off the space that is drawn
    float amplitude;
    uint color;
    int number;   // in the scene's planes, where the index has been asked to keep it
    bool is_real; // else it only fills a turn, with no amplitude
};

// ---- At a point ----

// From the centre, in supports.
vec3 from_centre(Element ball, vec3 point) {
    return (point - ball.centre) * ball.inverse_support;
}

// Within the element's own space, where its base does not count.
float own_q2(Element ball, vec3 point) {
    vec3 apart = from_centre(ball, point);
    return dot(apart, apart);
}

float q2_at(Element ball, vec3 point) {
    return own_q2(ball, point) + ball.base;
}

// The gradient of q2, times `factor`.
vec3 q2_gradient(Element ball, vec3 point, float factor) {
    return from_centre(ball, point) * (2.0 * factor * ball.inverse_support);
}

// A shape's own axes and core, as derive.comp writes them. `axes` takes what from_centre gives to
// the shape's own supports.
struct Shape {
    mat3 axes;
    vec3 core; // half its sizes
};

Shape shape_of(vec4 x, vec4 y, vec4 z) {
    return Shape(transpose(mat3(x.xyz, y.xyz, z.xyz)), vec3(x.w, y.w, z.w));
}

// From the nearest point of the core, along the shape's own axes.
vec3 from_core(Element ball, Shape shape, vec3 point) {
    vec3 local = shape.axes * from_centre(ball, point);
    return local - clamp(local, -shape.core, shape.core);
}

float q2_at(Element ball, Shape shape, vec3 point) {
    vec3 apart = from_core(ball, shape, point);
    return dot(apart, apart);
}

vec3 q2_gradient(Element ball, Shape shape, vec3 point, float factor) {
    return from_core(ball, shape, point) * shape.axes * (2.0 * factor * ball.inverse_support);
}

// ---- On a lattice, where a ball's q2 is the sum of a share from each axis ----

vec4 q2_share(vec4 apart, float inverse_support) {
    vec4 supports = apart * inverse_support;
    return supports * supports;
}

// At 4 x 4 x 4 points.
mat3x4 q2_shares(Element ball, vec4 xs, vec4 ys, vec4 zs) {
    return mat3x4(q2_share(xs - ball.centre.x, ball.inverse_support),
                  q2_share(ys - ball.centre.y, ball.inverse_support),
                  q2_share(zs - ball.centre.z, ball.inverse_support) + ball.base);
}

// A shape at 4 x 4 x 4 points.
struct ShapeLattice {
    Shape shape;
    mat3x4 apart; // from the centre, in supports, along each axis
    float base;
};

// Without a core only q2 matters, and that is the same for any turn of the shape's own axes. After
// this one, the second does not vary with x, nor the third with y.
mat3 upper_triangular(mat3 axes) {
    vec3 first = normalize(axes[0]);
    vec2 along = vec2(dot(first, axes[1]), dot(first, axes[2]));
    vec3 y = axes[1] - along.x * first, z = axes[2] - along.y * first;
    vec3 second = y * inversesqrt(max(dot(y, y), 1e-30));
    return mat3(dot(first, axes[0]), 0, 0, along.x, dot(second, y), 0, along.y, dot(second, z),
                length(z - dot(second, z) * second));
}

ShapeLattice shape_lattice(Element ball, Shape shape, bool has_core, vec4 xs, vec4 ys, vec4 zs) {
    mat3x4 apart = mat3x4(xs - ball.centre.x, ys - ball.centre.y, zs - ball.centre.z);
    if (!has_core) shape.axes = upper_triangular(shape.axes);
    return ShapeLattice(shape, apart * ball.inverse_support, ball.base);
}

// At the four points along x of line y + 4 z.
vec4 q2_on_line(ShapeLattice lattice, bool has_core, int line) {
    mat3 axes = lattice.shape.axes;
    vec3 start = axes[1] * lattice.apart[1][line & 3] + axes[2] * lattice.apart[2][line >> 2];
    if (!has_core) {
        vec4 first = axes[0].x * lattice.apart[0] + start.x;
        float rest = squared(axes[2].z * lattice.apart[2][line >> 2]) + lattice.base;
        return first * first + (squared(start.y) + rest);
    }
    vec4 q2 = vec4(lattice.base);
    [[unroll]] for (int own = 0; own < 3; own++) {
        vec4 local = axes[0][own] * lattice.apart[0] + start[own];
        vec4 gap = max(abs(local) - lattice.shape.core[own], 0.0);
        q2 += gap * gap;
    }
    return q2;
}

// Turns the axes so that this one is first, and back.
vec3 axis_first(vec3 v, bvec3 axis) {
    return axis.x ? v : axis.y ? v.yzx : v.zxy;
}

vec3 x_first(vec3 v, bvec3 axis) {
    return axis.x ? v : axis.y ? v.zxy : v.yzx;
}

// At `travel` along an axis from `start`: half the gradient of q2, with that axis first; and q2.
vec4 q2_on_edge(Element ball, vec3 start, bvec3 axis, float travel) {
    vec3 apart = axis_first(start - ball.centre, axis);
    apart.x += travel;
    apart *= ball.inverse_support;
    return vec4(apart * ball.inverse_support,
                apart.x * apart.x + (dot(apart.yz, apart.yz) + ball.base));
}

vec4 q2_on_edge(Element ball, Shape shape, bool has_core, vec3 start, bvec3 axis, float travel) {
    mat3 axes = shape.axes * ball.inverse_support, rows = transpose(axes);
    [[unroll]] for (int own = 0; own < 3; own++) rows[own] = axis_first(rows[own], axis);
    vec3 apart = axes * (start - ball.centre) + travel * transpose(rows)[0];
    if (has_core) apart -= clamp(apart, -shape.core, shape.core);
    return vec4(rows * apart, dot(apart, apart) + ball.base);
}

// ---- On a picture's plane, in pixels from the element's place there ----

// At four pixels of a row, q2 is a share that varies plus one that they have in common.
struct Shares2 {
    vec4 own;
    float common_part;
};

Shares2 ball_q2(float inverse_support2, float base, vec4 dx, float dy) {
    return Shares2(dx * dx * inverse_support2, dy * dy * inverse_support2 + base);
}

// A shape's own axes, in its supports, as a pixel across and a pixel down change them.
struct Cut {
    vec3 across, down, start;
    vec3 core;
};

// `steps` holds a pixel's width and height, and the way from the centre to the plane, as from_centre
// would give them.
Cut cut_by_plane(Shape shape, vec3 steps) {
    return Cut(clamp(shape.axes[0] * steps.x, -1e15, 1e15), clamp(shape.axes[1] * steps.y, -1e15, 1e15),
               clamp(shape.axes[2] * clamp(steps.z, -2.0, 2.0), -1e15, 1e15), shape.core);
}

vec3 from_core(Cut cut, vec2 pixel) {
    vec3 local = cut.across * pixel.x + cut.down * pixel.y + cut.start;
    return local - clamp(local, -cut.core, cut.core);
}

float q2_at(Cut cut, vec2 pixel) {
    vec3 apart = from_core(cut, pixel);
    return dot(apart, apart);
}

vec2 q_and_slope(Cut cut, vec2 pixel, vec2 direction) {
    vec3 apart = from_core(cut, pixel);
    float q = length(apart);
    return vec2(q, dot(apart, cut.across * direction.x + cut.down * direction.y) / max(q, 1e-20));
}

vec4 past_core(Cut cut, int axis, vec4 dx, float dy) {
    return abs(cut.across[axis] * dx + (cut.down[axis] * dy + cut.start[axis])) - cut.core[axis];
}

vec4 axis_q2(Cut cut, int axis, vec4 dx, float dy) {
    vec4 apart = max(past_core(cut, axis, dx, dy), 0.0);
    return apart * apart;
}

// By its first two axes: from 0 at the core's sides to at most 1.
vec4 depth_in_core(Cut cut, vec4 dx, float dy) {
    vec4 depth = max(-max(past_core(cut, 0, dx, dy), past_core(cut, 1, dx, dy)), 0.0);
    return depth * (1.0 / (min(cut.core.x, cut.core.y) + 1e-3));
}

Shares2 tilted_q2(Cut cut, vec4 dx, float dy) {
    return Shares2(axis_q2(cut, 0, dx, dy) + axis_q2(cut, 1, dx, dy) + axis_q2(cut, 2, dx, dy), 0.0);
}

// A shape that turns about z alone has the same share from its third axis everywhere.
float base_of_flat(Cut cut) {
    return squared(max(abs(cut.start.z) - cut.core.z, 0.0));
}

Shares2 flat_q2(Cut cut, float base, vec4 dx, float dy) {
    return Shares2(axis_q2(cut, 0, dx, dy) + axis_q2(cut, 1, dx, dy), base);
}

// A cut without a core. From its centre, q2 = (a dx + b dy)^2 + (c dy)^2 + base.
struct Ellipse {
    vec2 centre;
    vec3 factors; // a, b, c
    float base;
};

// By Gram and Schmidt, which loses fewer digits on a needle than multiplying out would.
Ellipse ellipse_of(Cut cut) {
    float a = max(length(cut.across), 1e-18);
    vec3 first = cut.across / a;
    float b = dot(first, cut.down);
    vec3 rest = cut.down - b * first;
    float c = max(length(rest), 1e-18);
    vec3 second = rest / c;
    float u = dot(first, cut.start), v = dot(second, cut.start - u * first);
    vec3 off = cut.start - u * first - v * second;
    vec2 centre = vec2((b * (v / c) - u) / a, -v / c);
    return Ellipse(clamp(centre, -1e18, 1e18), vec3(a, b, c), dot(off, off));
}

Shares2 ellipse_q2(vec3 factors, float base, vec4 dx, float dy) {
    vec4 first = factors.x * dx + factors.y * dy;
    return Shares2(first * first, squared(factors.z * dy) + base);
}

vec2 thinnest_direction(Ellipse ellipse) {
    vec3 f = normalize(ellipse.factors);
    vec2 doubled = vec2(f.x * f.x - f.y * f.y - f.z * f.z, 2.0 * f.x * f.y);
    float size = length(doubled) + 1e-9;
    return normalize(doubled.x >= 0.0 ? vec2(doubled.x + size, doubled.y) : vec2(doubled.y, size - doubled.x));
}

// How far the ellipse goes along a unit direction before q2 has risen by 1.
float half_width(Ellipse ellipse, vec2 direction) {
    float first = direction.x / ellipse.factors.x;
    return length(vec2(first, (direction.y - ellipse.factors.y * first) / ellipse.factors.z));
}

// ---- Over a box ----

// The least q2 is the sum of the first column, and the greatest that of the second.
mat2x3 q2_range_shares(Element ball, vec3 middle, vec3 half_size) {
    vec3 apart = abs(ball.centre - middle), base = vec3(0, 0, ball.base);
    vec3 near = max(apart - half_size, 0.0) * ball.inverse_support;
    vec3 far = (apart + half_size) * ball.inverse_support;
    return mat2x3(near * near + base, far * far + base);
}

float least_q2(Element ball, vec3 middle, vec3 half_size) {
    vec3 shares = q2_range_shares(ball, middle, half_size)[0];
    return shares.x + shares.y + shares.z;
}

// Bounds on a shape's q2 in a box, which close in as that shrinks. They take each own axis at its
// nearest and its farthest. And q is convex, so it stays above its tangent plane at the middle.
vec2 q2_range(Element ball, Shape shape, vec3 middle, vec3 half_size) {
    mat3 axes = shape.axes * ball.inverse_support;
    vec3 local = axes * (middle - ball.centre), gap = abs(local) - shape.core;
    vec3 spread = mat3(abs(axes[0]), abs(axes[1]), abs(axes[2])) * half_size;
    vec3 near = max(gap - spread, 0.0), far = max(gap + spread, 0.0);
    vec3 apart = local - clamp(local, -shape.core, shape.core);
    float q2 = max(dot(apart, apart), 1e-30);
    float tangent = max(q2 - dot(abs(apart * axes), half_size), 0.0);
    return vec2(max(dot(near, near), tangent * (tangent / q2)), dot(far, far)) + ball.base;
}

// Of the least box around a shape's support, on the scene's axes.
vec3 support_half_size(Element ball, Shape shape) {
    mat3 rows = transpose(shape.axes);
    vec3 of_core = vec3(0), rounding2 = vec3(0);
    [[unroll]] for (int axis = 0; axis < 3; axis++) {
        vec3 one_support = rows[axis] / dot(rows[axis], rows[axis]);
        of_core += abs(one_support) * shape.core[axis];
        rounding2 += one_support * one_support;
    }
    return (of_core + sqrt(rounding2)) / ball.inverse_support;
}

// ---- Along a ray and a beam ----

// q2 along a ray that takes even steps: a parabola. Lengths are in supports.
struct RayProfile {
    float step;
    float nearest; // how far along the ray its vertex lies
    float least_q2;
};

RayProfile profile_along_ray(Element ball, vec3 origin, vec3 direction, float step) {
    vec3 to_centre = (ball.centre - origin) * ball.inverse_support;
    float along = dot(to_centre, direction);
    vec3 aside = to_centre - along * direction;
    return RayProfile(step * ball.inverse_support, along, dot(aside, aside) + ball.base);
}

float q2_after(RayProfile profile, float steps) {
    return profile.least_q2 + squared(steps * profile.step - profile.nearest);
}

// The least and the greatest q2 over the first so many steps.
vec2 q2_range(RayProfile profile, float steps) {
    float length = steps * profile.step, nearest = profile.nearest;
    float from_middle = abs(nearest - 0.5 * length);
    return profile.least_q2 + vec2(squared(max(from_middle - 0.5 * length, 0.0)),
                                   squared(from_middle + 0.5 * length));
}

// The greatest squared cosine there between the ray and the way from the centre, within the support
// if the kernel `ends`.
float radial_share(RayProfile profile, float steps, bool ends) {
    float q2 = q2_range(profile, steps).y + 1e-30;
    return max(1.0 - profile.least_q2 / (ends ? min(q2, 1.0) : q2), 0.0);
}

// A bound on q2 in each slice of a cylinder around a ray.
struct BeamProfile {
    RayProfile wall; // the line on the cylinder that is nearest to the ball, or farthest
    float half_step; // negative for upper bounds
};

// A slice is a step long. `is_lower` asks for lower bounds, and else they are upper ones.
BeamProfile profile_along_beam(Element ball, vec3 origin, vec3 direction, float step, float width,
                               bool is_lower) {
    vec3 to_centre = (ball.centre - origin) * ball.inverse_support;
    float along = dot(to_centre, direction);
    float towards = mix(-ball.inverse_support, ball.inverse_support, is_lower);
    float aside = max(distance(to_centre, along * direction) - towards * width, 0.0);
    RayProfile wall =
        RayProfile(step * ball.inverse_support, along, squared(aside) + ball.base);
    return BeamProfile(wall, 0.5 * step * towards);
}

float q2_bound(BeamProfile profile, int slice) {
    float to_middle = abs((float(slice) + 0.5) * profile.wall.step - profile.wall.nearest);
    return profile.wall.least_q2 + squared(max(to_middle - profile.half_step, 0.0));
}

// A ray on a shape's own axes, in its supports.
struct ShapeRay {
    vec3 start, step, core;
    float base; // of a plain ball among shapes
};

ShapeRay ray_past(Element ball, Shape shape, vec3 origin, vec3 direction, float step) {
    return ShapeRay(shape.axes * from_centre(ball, origin),
                    shape.axes * direction * (step * ball.inverse_support), shape.core,
                    ball.base);
}

// How far the ray is from the core on each axis.
vec3 gaps_after(ShapeRay ray, float steps) {
    return max(abs(ray.start + steps * ray.step) - ray.core, 0.0);
}

float q2_after(ShapeRay ray, float steps) {
    vec3 gaps = gaps_after(ray, steps);
    return dot(gaps, gaps) + ray.base;
}

// The axes that have no core add up to a parabola. Each other one is taken at its least.
vec2 q2_range(ShapeRay ray, float steps) {
    bvec3 is_round = equal(ray.core, vec3(0));
    vec3 step = mix(vec3(0), ray.step, is_round), half_way = 0.5 * steps * ray.step;
    float vertex = clamp(-dot(ray.start, step) / (dot(step, step) + 1e-30), 0.0, steps);
    vec3 gaps = mix(max(abs(ray.start + half_way) - abs(half_way) - ray.core, 0.0),
                    ray.start + vertex * step, is_round);
    return vec2(dot(gaps, gaps) + ray.base, max(q2_after(ray, 0.0), q2_after(ray, steps)));
}

// At each point q2 bends as a ball's would if the ray moved only on the axes on which it is outside
// the core. This is the longest such step, so a ray that glides along a face meets no bend.
float bending_step(ShapeRay ray, float steps) {
    vec3 farthest = max(abs(ray.start), abs(ray.start + steps * ray.step));
    return length(mix(vec3(0), ray.step, greaterThan(farthest, ray.core)));
}

// A length in the index's units, as supports along each of the shape's axes.
vec3 own_lengths(Element ball, Shape shape, float length) {
    mat3 squares = matrixCompMult(shape.axes, shape.axes);
    return sqrt(squares[0] + squares[1] + squares[2]) * (length * ball.inverse_support);
}

float widest(vec3 widths) {
    return max(max(widths.x, widths.y), widths.z);
}

// As BeamProfile.
struct ShapeBeam {
    ShapeRay axis;
    vec3 widths;
    bool is_lower;
};

ShapeBeam beam_past(Element ball, Shape shape, vec3 origin, vec3 direction, float step, float width,
                    bool is_lower) {
    return ShapeBeam(ray_past(ball, shape, origin, direction, step),
                     own_lengths(ball, shape, width), is_lower);
}

// From the tangent at the slice's middle. The distance is convex, and so stays above its own, while
// q2 exceeds its own by no more than the square of the way.
float q2_bound(ShapeBeam beam, int slice) {
    vec3 middle = beam.axis.start + (float(slice) + 0.5) * beam.axis.step;
    vec3 gaps = max(abs(middle) - beam.axis.core, 0.0);
    vec3 apart = mix(gaps, -gaps, lessThan(middle, vec3(0)));
    float q2 = dot(gaps, gaps);
    float fall = 0.5 * abs(dot(apart, beam.axis.step)) + length(gaps * beam.widths);
    float way = 0.5 * length(beam.axis.step) + widest(beam.widths);
    return beam.axis.base + mix(q2 + 2.0 * fall + squared(way),
                                squared(max(q2 - fall, 0.0)) / (q2 + 1e-30), beam.is_lower);
}

// A shape without a core is a ball on its own axes.
RayProfile ellipsoid_profile(ShapeRay ray) {
    float step2 = dot(ray.step, ray.step), steps = -dot(ray.start, ray.step) / step2;
    float step = sqrt(step2), along = steps * step;
    vec3 aside = ray.start + steps * ray.step;
    return RayProfile(step, along, dot(aside, aside) + ray.base);
}

// There a slice's ends are slanted. `aspect` is the beam's width over its step.
BeamProfile ellipsoid_profile(ShapeBeam beam, float aspect) {
    float step = length(beam.axis.step);
    vec3 heading = beam.axis.step / step, widths = beam.widths;
    float along = -dot(beam.axis.start, heading);
    vec3 aside = beam.axis.start + along * heading, lean = heading * widths;
    float apart = length(aside);
    float wall = mix(apart + widest(widths),
                     max(apart - length(aside * widths) / (apart + 1e-20), 0.0), beam.is_lower);
    float half_step = 0.5 * step + sqrt(max(dot(lean, lean) - squared(aspect * step), 0.0));
    return BeamProfile(RayProfile(step, along, squared(wall) + beam.axis.base),
                       mix(-half_step, half_step, beam.is_lower));
}

// Where a ray that is so wide enters and leaves a shape's support; out of order if it misses. That
// lies within a box, and within a ball, a cylinder or a slab on the axes that have no core.
vec2 support_crossing(ShapeRay ray, vec3 widths) {
    vec3 inverse = 1.0 / mix(ray.step, vec3(1e-15), lessThan(abs(ray.step), vec3(1e-15)));
    vec3 middles = -ray.start * inverse, halves = (ray.core + 1.0 + widths) * abs(inverse);
    vec3 entries = middles - halves, exits = middles + halves;

    vec3 round = vec3(equal(ray.core, vec3(0)));
    vec3 start = ray.start * round, step = ray.step * round, margins = widths * round;
    float slowness = 1.0 / (dot(step, step) + 1e-30), vertex = -dot(start, step) * slowness;
    vec3 aside = start + vertex * step;
    float chord2 = squared(1.0 + widest(margins)) - dot(aside, aside);
    float chord = sqrt(max(chord2, 0.0) * slowness);
    return vec2(max(max(entries.x, entries.y), max(entries.z, vertex - chord)),
                min(min(exits.x, exits.y), min(exits.z, vertex + chord)));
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
