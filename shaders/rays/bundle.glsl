// Traces up to 16 neighbouring rays in one invocation, so that they share walks over the tree.
//
// SwiftShader's compile time doubles with each short branch in a row within a loop, hence `mix`.
// The includer calls `trace` between rounds.glsl's `resume` and `progress_since`, and defines the
// functions that are declared below.
#include "blend.glsl"
#include "field/tree_walk.glsl"
#include "rays/rounds.glsl"
#include "rays/beam.glsl"
#include "rays/far_field.glsl"
#include "rays/march.glsl"
#include "rays/supports.glsl"
#include "rays/endless.glsl"

struct Ray {
    vec3 origin, direction;
};

Ray ray_of(int index);
bool casts_shadows();
float laxity();
void finish(int index, Ray ray, float distance, Surface surface);

// A ray to the light starts on the surface, which must not stop it.
float surface_level() {
    return mix(1.0, INVERSE_SQUARE ? 1.03 : 1.01, casts_shadows());
}

// Puts a beam around the first unfinished ray and those near it, and returns which these are.
// `margin` is an angle to add.
int form_beam(float tightness, float margin, out Beam beam) {
    int rest = unfinished, members = 0;
    int leader = lowest_bit(rest);
    Ray first = ray_of(leader);
    vec3 anchor = first.origin + distances[leader] * first.direction;
    vec3 across = normalize(cross(first.direction, frame.down.xyz));
    mat3 axes = mat3(across, cross(first.direction, across), first.direction);
    float pixel = frame.pixel_angle * distance(anchor, frame.eye.xyz);
    float spread = 3.0 * length(frame.light_u.xyz) * float(casts_shadows());
    float max_apart = tightness * (12.0 * pixel + spread * distances[leader]);
    float max_angle = tightness * min(max(12.0 * frame.pixel_angle, spread), 0.2);
    // Where the rays cross the anchor's plane, then their slopes.
    vec4 low = vec4(0), high = vec4(0);
    float start = 0.0;
    while (rest != 0) {
        int index = lowest_bit(rest);
        rest &= rest - 1;
        Ray ray = ray_of(index);
        vec3 apart = (ray.origin + distances[index] * ray.direction - anchor) * axes;
        vec3 heading = ray.direction * axes;
        vec2 slope = heading.xy / max(heading.z, 1e-9);
        if (index == leader ||
            dot(apart, apart) <= squared(max_apart) && dot(slope, slope) < squared(max_angle)) {
            members |= 1 << index;
            vec4 line = vec4(apart.xy - apart.z * slope, slope);
            low = min(low, line), high = max(high, line);
            start = min(start, apart.z);
        }
        if (rest == 0) break;
    }
    vec4 middle = 0.5 * (low + high), half_size = 0.5 * (high - low);
    float widening = 1.03 * length(half_size.zw) + 2e-7 + margin;
    float rounding = 4e-7 * (length(anchor) + distances[leader]);
    float width = length(half_size.xy) - 2.0 * widening * start + rounding +
                  margin * distances[leader];
    beam = Beam(anchor + axes * vec3(middle.xy, 0), normalize(axes * vec3(middle.zw, 1)),
                1.03 * start - width * length(middle.zw), width, widening);
    return members;
}

// Takes each of the rays to the surface or to the doubt's end. Returns those that hit.
int march(int rays, Beam beam, Doubt doubt) {
    int hits = 0;
    float first_length = doubt.likely - doubt.first;
    float length = next_length > 0.0 ? next_length : first_length;
    float level = surface_level(), tolerance = casts_shadows() ? 0.01 : 1e-4;
    while (rays != 0) {
        int index = lowest_bit(rays);
        Ray ray = ray_of(index);
        float slant = 1.0 / dot(ray.direction, beam.direction);
        vec4 ends = (vec4(doubt.first, doubt.fine, doubt.last, doubt.end) +
                     dot(beam.origin - ray.origin, beam.direction)) * slant;
        float t = max(distances[index], mix(0.0, ends.x, doubt.first > beam.start));
        float end = mix(ends.z, ends.y, ends.y < ends.z && ends.y - t > ends.z - ends.y);
        float rounding = 2e-7 * t + 1e-20;
        float step = max(min(length, end - t), 4.0 * rounding) / STEPS;
        bool looks = all(lessThan(vec2(t, doubt.first), vec2(ends.z, doubt.last)));

        vec3 point = ray.origin + t * ray.direction;
        Samples samples = sample_segment(point, ray.direction, step, looks);
        bool is_valid = loops_repeat();
        bool at_eye = all(bvec4(t == 0.0, !casts_shadows(), looks, is_valid));
        side = mix(side, samples.values[0] > level ? -1.0 : 1.0, at_eye);
        Verdict verdict = judge(samples, level, side, step <= rounding ? NO_SURFACE : tolerance);
        // A shadow needs no root.
        bool hit = mix(verdict.hits, true, highest(samples) * float(casts_shadows()) > level);
        hit = all(bvec2(hit, looks));
        t += mix(0.0, verdict.clear * step, looks);
        bool is_through = all(bvec2(!hit, t >= ends.z - 2.0 * rounding || !looks));
        bool is_done = any(bvec2(hit, is_through));
        length = mix(verdict.ahead * step, first_length, is_done);
        if (is_valid) {
            hits |= int(hit) << index;
            distances[index] = mix(t, max(t, ends.w), is_through);
            next_length = mix(verdict.ahead * step, 0.0, is_through);
        }
        rays &= rays - int(is_done);
        if (rays == 0 || !is_valid || work >= push.max_work) break;
    }
    return hits;
}

void finish_rays(int rays, bool hit) {
    while (rays != 0) {
        int index = lowest_bit(rays);
        Ray ray = ray_of(index);
        float t = distances[index];
        Surface surface = surface_at(ray.origin + t * ray.direction, ray.direction, side,
                                     hit && !casts_shadows());
        // At a grazing hit the step is long, and no better than what it would correct.
        float cosine = abs(dot(surface.normal, ray.direction));
        t += mix(0.0, max(surface.correction, -t), cosine > 0.05);
        if (loops_repeat()) {
            unfinished &= ~(1 << index);
            next_length = 0.0;
            finish(index, ray, hit ? t : NO_SURFACE, surface);
        }
        rays &= rays - 1;
        if (rays == 0) break;
    }
}

// Rays that meet nothing are given to `finish` only if they passed specks and `reports_specks`.
// `first_stride` is a guess at how far to look first, or NO_SURFACE.
void trace(bool reports_specks, float first_stride) {
    Pace pace = Pace(0, 0, first_stride);
    float margin = mix(0.0, frame.beam_margin, reports_specks);
    work = 0;
    while (unfinished != 0) {
        Beam beam;
        float tightness = pace.splits == 0 ? 1.0 : pace.splits == 1 ? 0.2 : 0.0;
        int rays = form_beam(is_solo ? 0.0 : tightness, margin, beam);
        float least_length = 1e-5 * (length(beam.origin) + distances[lowest_bit(rays)]) + 1e-12;
        bool blends_colors = frame.has_many_colors != 0 && !casts_shadows();
        Search search = Search(surface_level(), side, least_length, (rays & rays - 1) == 0,
                               casts_shadows(), blends_colors, laxity());
        Doubt doubt = INVERSE_SQUARE ? doubt_in_endless(beam, search, pace)
                              : doubt_among_supports(beam, search, pace);
        if (!loops_repeat()) break;
        passed_specks = passed_specks || doubt.has_specks;
        pace.splits = max(pace.splits - int(list_size < SHORT_LIST && doubt.last > doubt.first), 0);

        bool escapes = doubt.first == NO_SURFACE;
        bool is_silent = all(bvec2(escapes, !(reports_specks && passed_specks)));
        unfinished &= ~mix(0, rays, is_silent);
        int hits = march(mix(rays, 0, escapes), beam, doubt);
        finish_rays(mix(hits, rays & unfinished, escapes), !escapes);
        if (unfinished == 0 || work >= push.max_work || !loops_repeat()) break;
    }
}
