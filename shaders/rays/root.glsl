// Finds the first root on a ray, where the field crosses the level, from the listed balls. It
// isolates the root and then refines it (Mitchell, 1990), by a bound on the field's second
// derivative (Kalra and Barr, 1989).
//
// One pass over the list samples a segment at nine points, and bounds how far the field can lie
// from the chords between them. Where the bound stays clear of the level there is no surface,
// however thin. The next pass looks closer at the first place where it does not.
#include "rays/curvature.glsl"

const int STEPS = 8;

struct Samples {
    float values[STEPS + 1];
    vec2 deviation; // how far the field may lie above and below the chords
};

Samples sample_far_field(vec3 origin, vec3 direction, float step) {
    vec4 c = INVERSE_SQUARE && !DIRECT ? far_cubic(origin, direction) : vec4(0);
    Samples samples;
    [[unroll]] for (int i = 0; i <= STEPS; i++) {
        float t = float(i) * step;
        samples.values[i] = mix(0.0, c.x + t * (c.y + t * (c.z + t * c.w)), INVERSE_SQUARE);
    }
    float curvature = max(abs(c.z), abs(c.z + 3.0 * c.w * step * STEPS));
    samples.deviation = vec2(INVERSE_SQUARE ? 0.25 * curvature * squared(step) : 0.0);
    return samples;
}

void add_to_samples(inout Samples samples, Element ball, vec3 origin, vec3 direction, float step) {
    RayProfile profile = profile_along_ray(ball, origin, direction, step);
    [[unroll]] for (int i = 0; i <= LATE(STEPS); i++)
        samples.values[i] += term_of(ball, q2_after(profile, float(i)));
    vec4 curvature = kernel_curvature(q2_range(profile, STEPS));
    vec2 deviation = (0.125 * profile.step * curvature.xy + 0.25 * curvature.zw) *
                     (profile.step * abs(ball.amplitude));
    samples.deviation += mix(deviation.yx, deviation, bvec2(ball.amplitude > 0.0));
}

Samples sample_segment(vec3 origin, vec3 direction, float step, bool is_wanted) {
    Samples samples = sample_far_field(origin, direction, step);
    Cursor cursor = start_of_list(is_wanted);
    while (has_more(cursor)) {
        [[unroll]] for (int i = 0; i < BALLS_A_TURN; i++)
            add_to_samples(samples, next_ball(cursor), origin, direction, step);
        if (!has_more(cursor)) break;
    }
    return samples;
}

float highest(Samples samples) {
    float value = samples.values[0];
    [[unroll]] for (int i = 1; i <= STEPS; i++) value = max(value, samples.values[i]);
    return value;
}

// A step between two samples. Its values are measured from the level, positive beyond the surface.
struct Bracket {
    float index; // STEPS if there is none
    float before, after;
    float second_difference; // of the samples around it
};

// The first step in which the field, if it `overshoots` its chord by so much, could pass the level.
Bracket first_bracket(Samples samples, Query query, float overshoots) {
    vec4 found = vec4(STEPS, 0, 0, 0);
    [[unroll]] for (int i = STEPS - 1; i >= 0; i--) {
        float a = query.side * (samples.values[i] - query.level);
        float b = query.side * (samples.values[i + 1] - query.level);
        // The bound is a parabola, which on a steep enough chord peaks at the higher end.
        float bulge = max(4.0 * overshoots - abs(b - a), 0.0);
        float gap = -max(a, b);
        bool may_cross = min(gap, 16.0 * overshoots * gap - squared(bulge)) < 0.0;
        int middle = max(i, 1);
        float sides = samples.values[middle - 1] + samples.values[middle + 1];
        found = mix(found, vec4(i, a, b, sides - 2.0 * samples.values[middle]), bvec4(may_cross));
    }
    return Bracket(found.x, found.y, found.z, query.side * found.w);
}

// What a pass has shown, in steps: the ray has no root for `advance`, and either `hits` there or
// should sample a segment of `next_length` from there.
struct RootStep {
    float advance, next_length;
    bool hits;
};

// For a bracket whose ends lie on opposite sides of the surface.
RootStep refine_root(Bracket bracket, vec2 deviation, float tolerance) {
    float rise = bracket.after - bracket.before;
    float root = -bracket.before / rise;
    float curved_root =
        clamp(root + 0.5 * bracket.second_difference * root * (1.0 - root) / rise, 0.0, 1.0);
    // Once the root is alone and nearly known, the Newton step of `surface_at` finishes it.
    const float nearly = KERNEL == KERNEL_TABLE || KERNEL == KERNEL_SPRITE ? 0.0005 : 0.02;
    if (max(deviation.x, deviation.y) <= max(tolerance, min(nearly, 0.1 * rise)))
        return RootStep(bracket.index + curved_root, STEPS, true);
    float low = max(root - deviation.x / rise - 0.01, 0.0);
    float high = min(root + deviation.y / rise, 1.0) + 0.01;
    return RootStep(bracket.index + low, high - low, false);
}

// A crossing that goes less than `tolerance` past the level may be missed.
RootStep isolate_root(Samples samples, Query query, float tolerance) {
    vec2 deviation = mix(samples.deviation, samples.deviation.yx, bvec2(query.side < 0.0));
    Bracket bracket = first_bracket(samples, query, mix(0.0, deviation.x, deviation.x > tolerance));
    if (bracket.before > 0.0) return RootStep(bracket.index, STEPS, true);
    if (bracket.after <= 0.0)
        return RootStep(bracket.index, bracket.index == STEPS ? 6.0 * STEPS : 2.0, false);
    return refine_root(bracket, deviation, tolerance);
}
