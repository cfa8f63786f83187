// Finds the first crossing of the threshold on a ray, from the listed balls.
//
// One pass over the list samples a segment at nine points, and bounds how far the field can stray
// from the straight lines between them. Where the bound stays clear of the threshold there is no
// surface, however thin. The next pass looks closer at the first place where it does not.

layout(constant_id = 2) const int BALLS_A_TURN = 1;

const int STEPS = 8;

// Between two of its samples a table is a cone, which bends down alone, and has no kink.
vec4 table_bend(float q2, float farthest2) {
    vec2 places = sqrt(vec2(q2, farthest2)) * kernel.table_steps;
    bool is_cone = floor(places.x) == floor(places.y) && places.x > 0.25;
    return mix(frame.table_bend, vec4(-2.0 * kernel_slope(kernel, q2), 0, 0, 0), bvec4(is_cone));
}

// Bounds on how a kernel bends along any line, between these squared distances, in units of the
// support: its second derivative downwards and upwards, then its kinks downwards and upwards.
vec4 kernel_bend(float q2, float farthest2) {
    if (KERNEL == KERNEL_INVERSE_SQUARE)
        return vec4(-2, -6, 0, 0) * kernel_slope(kernel, max(q2, 1e-9));
    float inside = q2 < 1.0 ? 1.0 : 0.0;
    if (KERNEL == KERNEL_TABLE) return inside * table_bend(q2, farthest2);
    const float plateau = 1.001 - SPRITE_PLATEAU;
    if (KERNEL == KERNEL_SPRITE)
        return inside *
               vec4(-2.0 * kernel_slope(kernel, max(q2, plateau)), 140, q2 < plateau ? 80 : 0, 0);
    // The others are convex in q2, so they bend down no more than their tangent does.
    float down = -2.0 * kernel_slope(kernel, q2);
    if (KERNEL == KERNEL_GAUSSIAN)
        return vec4(down, 2.0 * down * max(kernel.steepness * q2, 0.5), 0,
                    inside * 4.0 * kernel.steepness * kernel.tail);
    float up = KERNEL == KERNEL_QUARTIC  ? 8.0
               : KERNEL == KERNEL_WYVILL ? 4.6
               : KERNEL == KERNEL_SEXTIC ? min(4.8, 24.0 * (1.0 - q2))
                                         : min(6.0, 12.0 * (1.0 - q2));
    return vec4(down, inside * up, 0, 0);
}

float term_at(float q2) {
    return kernel_value(kernel, INVERSE_SQUARE ? max(q2, 1e-12) : q2);
}

struct Samples {
    float values[STEPS + 1];
    vec2 slack; // how far the field may lie above and below the lines between them
};

Samples sample_far_field(vec3 origin, vec3 direction, float step) {
    vec4 c = INVERSE_SQUARE && !DIRECT ? far_cubic(origin, direction) : vec4(0);
    Samples samples;
    [[unroll]] for (int i = 0; i <= STEPS; i++) {
        float t = float(i) * step;
        samples.values[i] = mix(0.0, c.x + t * (c.y + t * (c.z + t * c.w)), INVERSE_SQUARE);
    }
    float bend = max(abs(c.z), abs(c.z + 3.0 * c.w * step * STEPS));
    samples.slack = vec2(INVERSE_SQUARE ? 0.25 * bend * squared(step) : 0.0);
    return samples;
}

void add_ball(inout Samples samples, Ball ball, vec3 origin, vec3 direction, float step) {
    vec3 to_centre = (ball.centre - origin) * ball.inverse_support;
    float along = dot(to_centre, direction);
    vec3 aside = to_centre - along * direction;
    float aside2 = dot(aside, aside) + squared(ball.offset * ball.inverse_support);
    step *= ball.inverse_support;
    [[unroll]] for (int i = 0; i <= LATE(STEPS); i++)
        samples.values[i] += ball.amplitude * term_at(aside2 + squared(float(i) * step - along));
    vec4 bend = kernel_bend(aside2 + squared(clamp(along, 0.0, step * STEPS) - along),
                            aside2 + squared(max(along, step * STEPS - along)));
    vec2 slack = (0.125 * step * bend.xy + 0.25 * bend.zw) * (step * abs(ball.amplitude));
    samples.slack += mix(slack.yx, slack, bvec2(ball.amplitude > 0.0));
}

Samples sample_segment(vec3 origin, vec3 direction, float step, bool is_wanted) {
    Samples samples = sample_far_field(origin, direction, step);
    Cursor cursor = start_of_list(is_wanted);
    while (has_more(cursor)) {
        [[unroll]] for (int i = 0; i < BALLS_A_TURN; i++)
            add_ball(samples, next_ball(cursor), origin, direction, step);
        if (!has_more(cursor)) break;
    }
    return samples;
}

float highest(Samples samples) {
    float value = samples.values[0];
    [[unroll]] for (int i = 1; i <= STEPS; i++) value = max(value, samples.values[i]);
    return value;
}

// What a pass has shown, in steps: the ray is clear up to `clear`, and either meets the surface
// there or should look `ahead` this far.
struct Verdict {
    float clear, ahead;
    bool hits;
};

// `side` is 1 for a ray that is outside and -1 for one inside. A crossing that goes less than
// `tolerance` past `level` may be missed.
Verdict judge(Samples samples, float level, float side, float tolerance) {
    vec2 slack = mix(samples.slack, samples.slack.yx, bvec2(side < 0.0));
    float towards = mix(0.0, slack.x, slack.x > tolerance);
    vec4 found = vec4(STEPS, 0, 0, 0);
    [[unroll]] for (int i = STEPS - 1; i >= 0; i--) {
        float a = side * (samples.values[i] - level), b = side * (samples.values[i + 1] - level);
        // The bound is a parabola, which on a steep enough line peaks at the higher end.
        float bulge = max(4.0 * towards - abs(b - a), 0.0);
        float gap = -max(a, b);
        bool doubtful = min(gap, 16.0 * towards * gap - squared(bulge)) < 0.0;
        int middle = max(i, 1);
        float sides = samples.values[middle - 1] + samples.values[middle + 1];
        found = mix(found, vec4(i, a, b, sides - 2.0 * samples.values[middle]), bvec4(doubtful));
    }
    float first = found.x, before = found.y, after = found.z, bend = found.w;
    if (before > 0.0) return Verdict(first, STEPS, true);
    if (after <= 0.0) return Verdict(first, first == STEPS ? 6.0 * STEPS : 2.0, false);

    // Once the root is alone and nearly known, the Newton step of `surface_at` finishes it.
    float rise = after - before;
    const float nearly = KERNEL == KERNEL_TABLE || KERNEL == KERNEL_SPRITE ? 0.0005 : 0.02;
    float root = -before / rise;
    float bent_root = clamp(root + 0.5 * side * bend * root * (1.0 - root) / rise, 0.0, 1.0);
    float most = max(slack.x, slack.y);
    if (most <= max(tolerance, min(nearly, 0.1 * rise)))
        return Verdict(first + bent_root, STEPS, true);
    float low = max(root - slack.x / rise - 0.01, 0.0);
    float high = min(root + slack.y / rise, 1.0) + 0.01;
    return Verdict(first + low, high - low, false);
}

struct Surface {
    float correction; // to the distance along the ray
    vec3 normal;      // on the ray's side
    vec3 color;      // linear
    float steepness;  // of the field
};

// To the gradient and value in `field`, and to the weighted colour and its weight.
void add_ball_at(vec3 point, Ball ball, inout vec4 field, inout vec4 color) {
    vec3 from_centre = (point - ball.centre) * ball.inverse_support;
    float q2 = dot(from_centre, from_centre) + squared(ball.offset * ball.inverse_support);
    float term = ball.amplitude * term_at(q2);
    float slope = kernel_slope(kernel, INVERSE_SQUARE ? max(q2, 1e-12) : q2);
    field += vec4(from_centre * (2.0 * ball.amplitude * slope * ball.inverse_support), term);
    color += color_weight(term, q2) * vec4(unpack_linear(ball.color), 1);
}

Surface surface_at(vec3 point, vec3 direction, float side, bool is_wanted) {
    vec4 field = INVERSE_SQUARE && !DIRECT ? far_at(point) : vec4(0);
    vec4 color = INVERSE_SQUARE ? MEAN_COLOR_WEIGHT * vec4(frame.mean_color.rgb, 1) : vec4(0);
    Cursor cursor = start_of_list(is_wanted);
    while (has_more(cursor)) {
        [[unroll]] for (int i = 0; i < BALLS_A_TURN; i++)
            add_ball_at(point, next_ball(cursor), field, color);
        if (!has_more(cursor)) break;
    }

    float steepness = max(max(abs(field.x), abs(field.y)), abs(field.z));
    vec3 normal = steepness > 1e-30 ? normalize(field.xyz * (-side / steepness)) : -direction;
    float rate = dot(field.xyz, direction);
    return Surface(side * rate > 0.0 ? (1.0 - field.w) / rate : 0.0, normal,
                   color.rgb / max(color.a, 1e-30), steepness);
}
