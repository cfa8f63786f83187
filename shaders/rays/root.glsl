// Finds the first root on a ray, where the field crosses the level, from the listed balls. It
// isolates the root and then refines it (Mitchell, 1990), by a bound on the field's second
// derivative (Kalra and Barr, 1989).
//
// One pass over the list samples a segment at nine points, and bounds how far the field can lie
// from the chords between them. Where the bound stays clear of the level there is no surface,
// however thin. The next pass looks closer at the first place where it does not.
#include "rays/curvature.glsl"

const int STEPS = 8;

struct Segment {
    vec3 origin, direction;
    float step;
    float tolerance; // a crossing that goes less far past the level may be missed
};

struct Samples {
    float values[STEPS + 1];
    vec2 deviation; // how far the field may lie above and below the chords
};

Samples sample_far_field(vec3 origin, vec3 direction, float step, int group) {
    recall_far_field(group);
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
    ShapeRay shaped;
    if (SHAPED) {
        shaped = ray_past(ball, shape_of(ball), origin, direction, step);
        profile = ellipsoid_profile(shaped);
    }
    [[unroll]] for (int i = 0; i <= LATE(STEPS); i++)
        samples.values[i] +=
            term_of(ball, CORED ? q2_after(shaped, float(i)) : q2_after(profile, float(i)));
    vec4 curvature =
        kernel_curvature(CORED ? q2_range(shaped, STEPS) : q2_range(profile, STEPS));
    float bending = CORED ? bending_step(shaped, STEPS) : profile.step;
    // A term that falls with distance curves upwards only along the way from its centre.
    if (!CORED) curvature.y *= radial_share(profile, STEPS, !INVERSE_SQUARE);
    vec2 deviation =
        (0.125 * bending * curvature.xy + 0.25 * curvature.zw) * (bending * abs(ball.amplitude));
    samples.deviation += mix(deviation.yx, deviation, bvec2(ball.amplitude > 0.0));
}

void sample_segments(Segment segments[RAYS_A_PASS], int group, bool is_wanted,
                     out Samples samples[RAYS_A_PASS]) {
    FOR_EACH_RAY(i)
        samples[i] =
            sample_far_field(segments[i].origin, segments[i].direction, segments[i].step, group);
    Cursor cursor = start_of_list(group, is_wanted);
    while (has_more(cursor)) {
        [[unroll]] for (int turn = 0; turn < BALLS_A_TURN; turn++) {
            Element ball = next_ball(cursor);
            FOR_EACH_RAY(i)
                add_to_samples(samples[i], ball, segments[i].origin, segments[i].direction,
                               segments[i].step);
        }
        if (!has_more(cursor)) break;
    }
}

float highest(Samples samples) {
    float value = samples.values[0];
    [[unroll]] for (int i = 1; i <= STEPS; i++) value = greater(value, samples.values[i]);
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
        float gap = -greater(a, b);
        bool may_cross = lesser(gap, 16.0 * overshoots * gap - squared(bulge)) < 0.0;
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
    float error; // of a hit's advance, at most
};

// For a bracket whose ends lie on opposite sides of the surface.
RootStep refine_root(Bracket bracket, vec2 deviation, float tolerance) {
    float rise = bracket.after - bracket.before;
    float root = -bracket.before / rise;
    float curved_root =
        clamp(root + 0.5 * bracket.second_difference * root * (1.0 - root) / rise, 0.0, 1.0);
    // Once the root is alone, and the field nearly straight around it, Newton's method finishes it.
    const float nearly = KERNEL == KERNEL_TABLE || KERNEL == KERNEL_SPRITE ? 0.0005 : 0.1;
    float most = max(deviation.x, deviation.y);
    if (most <= max(tolerance, min(nearly, 0.125 * rise)))
        return RootStep(bracket.index + curved_root, STEPS, true,
                        mix(0.0, 2.0 * most / rise, most > tolerance));
    float low = max(root - deviation.x / rise - 0.01, 0.0);
    float high = min(root + deviation.y / rise, 1.0) + 0.01;
    return RootStep(bracket.index + low, high - low, false, 0.0);
}

RootStep isolate_root(Samples samples, Query query, float tolerance) {
    vec2 deviation = mix(samples.deviation, samples.deviation.yx, bvec2(query.side < 0.0));
    Bracket bracket = first_bracket(samples, query, mix(0.0, deviation.x, deviation.x > tolerance));
    if (bracket.before > 0.0) return RootStep(bracket.index, STEPS, true, 0.0);
    if (bracket.after <= 0.0)
        return RootStep(bracket.index, bracket.index == STEPS ? 6.0 * STEPS : 2.0, false, 0.0);
    return refine_root(bracket, deviation, tolerance);
}

// Of two groups. At a crease either root may be the first, and the next pass looks closer.
RootStep earlier_of(RootStep a, RootStep b) {
    vec3 one = vec3(a.advance, a.next_length, a.error);
    vec3 two = vec3(b.advance, b.next_length, b.error);
    bool swaps = mix(b.advance < a.advance, b.hits || !a.hits && b.next_length < a.next_length,
                     b.advance == a.advance);
    vec3 first = mix(one, two, bvec3(swaps)), second = mix(two, one, bvec3(swaps));
    bool hits = mix(a.hits, b.hits, swaps), is_open = first.x + first.z > second.x - second.z;
    float low = max(min(first.x - first.z, second.x - second.z), 0.0);
    float length = first.x - low + mix(first.y, first.z + 0.01, hits);
    first = mix(first, vec3(low, length, 0), bvec3(is_open));
    return RootStep(first.x, first.y, all(bvec2(hits, !is_open)), first.z);
}

// A point belongs to the group whose field is greatest. So inside one, another must pass that field
// in place of the level, and by more than rounding.
const float RIVAL_LEAD = 1.00002;

// Makes `samples` the field of a rival, as far as it is to pass the level.
void measure_against(inout Samples samples, Samples own, Query query) {
    bool is_rival = all(bvec2(query.inside != 0, query.side > 0.0));
    [[unroll]] for (int i = 0; i <= STEPS; i++)
        samples.values[i] -= mix(0.0, RIVAL_LEAD * own.values[i] - query.level, is_rival);
    samples.deviation += mix(vec2(0), own.deviation.yx, bvec2(is_rival));
}

// One pass over the list. `groups` are whose surfaces the rays hit, if they do.
void seek_roots(Segment segments[RAYS_A_PASS], Query query, bool is_wanted,
                out RootStep roots[RAYS_A_PASS], out int groups[RAYS_A_PASS]) {
    Samples own[RAYS_A_PASS], samples[RAYS_A_PASS];
    bool is_shadowed[RAYS_A_PASS];
    FOR_EACH_RAY(i) {
        roots[i] = RootStep(STEPS, 6.0 * STEPS, false, 0.0);
        own[i] = Samples(float[](0, 0, 0, 0, 0, 0, 0, 0, 0), vec2(0));
        is_shadowed[i] = false;
        groups[i] = 0;
    }
    int rest = mix(0, listed_groups | query.inside, is_wanted);
    while (has_group(rest)) {
        Query of_group = for_first_group(query, rest);
        sample_segments(segments, of_group.group, is_wanted, samples);
        FOR_EACH_RAY(i) {
            bool shadows = highest(samples[i]) * float(query.is_shadow) > query.level;
            is_shadowed[i] = any(bvec2(is_shadowed[i], shadows));
            if (GROUPED) {
                if (of_group.side < 0.0) own[i] = samples[i];
                measure_against(samples[i], own[i], of_group);
            }
            RootStep root = isolate_root(samples[i], of_group, segments[i].tolerance);
            groups[i] = mix(groups[i], of_group.group,
                            all(bvec2(root.hits, root.advance <= roots[i].advance)));
            if (GROUPED) root = earlier_of(roots[i], root);
            roots[i] = root;
        }
        if (!has_other_group(rest, of_group.group)) break;
    }
    FOR_EACH_RAY(i) roots[i].hits = any(bvec2(roots[i].hits, is_shadowed[i]));
}
