// Traces a packet of up to 16 neighbouring rays in one invocation, so that they share walks over
// the tree (Wald and others, 2001). Until each ray has hit or escaped, it puts a beam around some,
// culls up to the beam's next interval, and seeks each ray's first root in that.
//
// SwiftShader's compile time doubles with each short branch in a row within a loop, hence `mix`.
#include "blend.glsl"
#include "field/shapes.glsl"
#include "field/tree_walk.glsl"
#include "rays/crop.glsl"
#include "rays/progress.glsl"
#include "rays/ball_list.glsl"
#include "rays/beam.glsl"
#include "rays/far_field.glsl"
#include "rays/cull_finite.glsl"
#include "rays/cull_inverse_square.glsl"
#include "rays/sieve.glsl"
#include "rays/root.glsl"
#include "rays/surface.glsl"

struct Ray {
    vec3 origin, direction;
    float end;  // nothing past it counts
    int inside; // a bit for each group that it starts in
};

// The includer defines these, and calls `trace` between `resume` and `progress_since`.
Ray ray_of(int index);
bool are_shadow_rays();
float error_scale(); // as in Query
void finish(int index, Ray ray, float distance, Surface surface);

// The first of some rays, where it has got to, and how near others must be to share its beam.
struct Leader {
    int index, inside;
    vec3 point;
    mat3 axes; // two across the ray, and one along it
    float max_apart, max_angle;
};

Leader choose_leader(int rays, float tightness) {
    int index = lowest_bit(rays);
    Ray ray = ray_of(index);
    vec3 point = ray.origin + distances[index] * ray.direction;
    vec3 across = across_from(ray.direction);
    float pixel = pixel_size(distance(point, frame.eye.xyz));
    float spread = 3.0 * length(frame.light_u.xyz) * float(are_shadow_rays());
    return Leader(index, ray.inside, point,
                  mat3(across, cross(ray.direction, across), ray.direction),
                  tightness * (12.0 * pixel + spread * distances[index]),
                  tightness * clamp(max(12.0 * frame.pixel_angle, spread), 1e-5, 0.2));
}

// Of some rays, on the leader's axes.
struct RayBounds {
    vec4 low, high; // where they cross the leader's plane, then their slopes
    float start;    // of the one that is farthest behind
};

// `margin` is an angle to add, or for a parallel camera a width.
Beam beam_around(RayBounds bounds, Leader leader, float margin) {
    vec4 middle = 0.5 * (bounds.low + bounds.high), half_size = 0.5 * (bounds.high - bounds.low);
    float travelled = distances[leader.index];
    float widening = 1.03 * length(half_size.zw) + 2e-7 + margin * float(frame.pixel_angle > 0.0);
    float rounding = 4e-7 * (length(leader.point) + travelled);
    float width =
        length(half_size.xy) - 2.0 * widening * bounds.start + rounding +
        margin * mix(1.0, travelled, frame.pixel_angle > 0.0);
    return Beam(leader.point + leader.axes * vec3(middle.xy, 0),
                normalize(leader.axes * vec3(middle.zw, 1)),
                1.03 * bounds.start - width * length(middle.zw), width, widening);
}

// Puts a beam around the leader and the rays near it, and returns a bit for each of them.
int form_beam(Leader leader, float margin, out Beam beam) {
    RayBounds bounds = RayBounds(vec4(0), vec4(0), 0.0);
    int rest = unfinished, members = 0;
    while (rest != 0) {
        int index = lowest_bit(rest);
        rest &= rest - 1;
        Ray ray = ray_of(index);
        vec3 apart = (ray.origin + distances[index] * ray.direction - leader.point) * leader.axes;
        vec3 heading = ray.direction * leader.axes;
        vec2 slope = heading.xy / max(heading.z, 1e-9);
        if (index == leader.index || dot(apart, apart) <= squared(leader.max_apart) &&
                                         dot(slope, slope) < squared(leader.max_angle) &&
                                         ray.inside == leader.inside) {
            members |= 1 << index;
            vec4 line = vec4(apart.xy - apart.z * slope, slope);
            bounds = RayBounds(min(bounds.low, line), max(bounds.high, line),
                               min(bounds.start, apart.z));
        }
        if (rest == 0) break;
    }
    beam = beam_around(bounds, leader, margin);
    return members;
}

Query query_for(Beam beam, int rays, int inside) {
    // A shadow ray starts on the surface, which must not stop it.
    float level = mix(frame.level, INVERSE_SQUARE ? 1.03 : 1.01, are_shadow_rays());
    float least_length = 1e-5 * (length(beam.origin) + distances[lowest_bit(rays)]) + 1e-12;
    return Query(level, float(1 - 2 * disguised(inside)), least_length,
                 (rays & rays - 1) == 0, are_shadow_rays(),
                 frame.has_many_colors != 0 && !are_shadow_rays(), error_scale(), inside, 0);
}

// A beam's interval, as distances along one of its rays.
Interval on_ray(Interval interval, Beam beam, Ray ray) {
    float slant = 1.0 / dot(ray.direction, beam.direction);
    vec4 ends = (vec4(interval.start, interval.end, interval.fine_start, interval.clear_to) +
                 dot(beam.origin - ray.origin, beam.direction)) * slant;
    if (CROPS) ends.yw = mix(ends.yw, vec2(ray.end, NO_SURFACE), bvec2(ends.y >= ray.end));
    return Interval(mix(0.0, ends.x, interval.start > beam.start), ends.y, ends.z, ends.y, ends.w,
                    false, 0.0);
}

// A ray's part in a pass over the list.
struct Search {
    int ray;             // its bit, or 0 for none
    float next_length;   // of the segment to sample, at most
    float start;         // of that
    float end, clear_to; // as in Interval
    bool has_none;       // of the interval left
};

float rounding_at(float t) {
    return 2e-7 * t + 1e-20;
}

Segment next_segment(inout Search search, Beam beam, Interval interval, Query query) {
    int index = highest_bit(search.ray);
    Ray ray = ray_of(index);
    Interval own = on_ray(interval, beam, ray);
    float t = max(distances[index], own.start), rounding = rounding_at(t);
    bool has_none = !all(bvec3(search.ray != 0, t < own.end, interval.start < interval.end));
    search = Search(search.ray, search.next_length, t, own.end, own.clear_to, has_none);
    // A segment that is mostly before the smallest balls stops at them.
    bool stops_early =
        all(bvec2(own.fine_start < own.end, own.fine_start - t > own.end - own.fine_start));
    float length = min(search.next_length, mix(own.end, own.fine_start, stops_early) - t);
    float step = max(length, 4.0 * rounding) / STEPS;
    return Segment(ray.origin + t * ray.direction, ray.direction, step,
                   mix(mix(1e-4, 0.01, query.is_shadow), NO_SURFACE, step <= rounding));
}

// The group that each ray has hit: four bits a ray, of which the low two are in x.
uvec2 hit_groups;

void note_hit_group(int index, int group) {
    hit_groups = hit_groups & ~(3u << 2 * index) | uvec2(group & 3, group >> 2) << 2 * index;
}

int hit_group(int index) {
    uvec2 halves = hit_groups >> 2 * index & 3u;
    return GROUPED ? int(halves.x | halves.y << 2) : 0;
}

// A bit for each ray whose root may need a second step of Newton's method.
int rough_roots;

// Moves the ray on by what a pass has shown, and leaves the search without one if that is done.
// Returns its bit if it hits, or has come to its end.
int take_root(inout Search search, RootStep root, float step, int group) {
    int ray = search.ray, index = highest_bit(ray);
    bool hits = all(bvec2(root.hits, !search.has_none));
    float t = search.start + mix(root.advance * step, 0.0, search.has_none);
    bool is_at_end = any(bvec2(t >= search.end - 2.0 * rounding_at(search.start), search.has_none));
    bool is_through = all(bvec2(!hits, is_at_end));
    t = mix(t, max(t, search.clear_to), is_through);
    if (ray != 0) {
        if (GROUPED) note_hit_group(index, group);
        distances[index] = t;
    }
    rough_roots |= mix(0, ray, all(bvec2(hits, root.error > 0.0)));
    search.next_length = mix(root.next_length * step, 0.0, is_through);
    search.ray = mix(ray, 0, any(bvec2(hits, is_through)));
    return mix(0, ray, any(bvec2(hits, CROPS && t >= NO_SURFACE)));
}

// Gives each search that has no ray the first of those that wait. Returns the rays of all.
int take_on_rays(inout Search searches[RAYS_A_PASS], inout int waiting, float length) {
    int rays = 0;
    FOR_EACH_RAY(i) {
        bool is_free = searches[i].ray == 0;
        searches[i].ray = mix(searches[i].ray, waiting & -waiting, is_free);
        searches[i].next_length = mix(searches[i].next_length, length, is_free);
        rays |= searches[i].ray;
        waiting &= ~rays;
    }
    return rays;
}

// Takes each of the rays to the surface or through the interval. Returns those that hit, or have
// come to their end.
int find_roots(int waiting, Beam beam, Interval interval, Query query) {
    Search searches[RAYS_A_PASS];
    FOR_EACH_RAY(i) searches[i] = Search(0, 0.0, 0.0, 0.0, 0.0, true);
    rough_roots = 0;
    float first_length = interval.likely_end - interval.start;
    int rays = take_on_rays(searches, waiting, first_length), hits = 0;
    searches[0].next_length = mix(first_length, next_length, next_length > 0.0);
    while (rays != 0) {
        Segment segments[RAYS_A_PASS];
        bool is_wanted = false;
        FOR_EACH_RAY(i) {
            segments[i] = next_segment(searches[i], beam, interval, query);
            is_wanted = any(bvec2(is_wanted, !searches[i].has_none));
        }
        RootStep roots[RAYS_A_PASS];
        int groups[RAYS_A_PASS];
        int work_before = work;
        seek_roots(segments, query, is_wanted, roots, groups);
        if (!loops_repeat()) break;

        FOR_EACH_RAY(i) hits |= take_root(searches[i], roots[i], segments[i].step, groups[i]);
        next_length = searches[0].next_length;
        rays = take_on_rays(searches, waiting, first_length);
        // Each hit takes another pass, which this round must have room for.
        int passes = (bitCount(hits) + RAYS_A_PASS - 1) / RAYS_A_PASS * int(!query.is_shadow);
        int owed = passes * (work - work_before);
        if (rays == 0 || work + owed >= push.max_work) break;
    }
    return hits;
}

// From this near the level, in thresholds, one step of Newton's method ends within the accuracy.
// A slanting ray must be nearer.
const float NEAR_ROOT = 0.004;

// Returns the ray's bit if it was too far from its root, and has only been moved closer.
int finish_ray(int index, bool hit, Shade shade, Query query) {
    Ray ray = ray_of(index);
    float t = distances[index];
    bool has_ended = CROPS && t >= NO_SURFACE;
    if (has_ended) shade = Shade(vec4(0), vec4(0));
    Surface surface = surface_of(shade, ray.direction, query, hit_group(index));
    // At a grazing hit the step is long, and no better than what it would correct, unless the
    // field is well off the level, as it may be beside a flat face.
    float cosine = abs(dot(surface.normal, ray.direction));
    bool is_off = abs(surface.correction) * cosine * surface.steepness > 2e-4;
    t += mix(0.0, max(surface.correction, -t), any(bvec2(cosine > 0.05, is_off)));
    float miss = abs(shade.field.w - query.level);
    bool is_far = all(bvec3(hit, !query.is_shadow, miss > NEAR_ROOT * squared(cosine)));
    int again = rough_roots & int(is_far) << index;
    rough_roots &= ~again;
    distances[index] = t;
    if (again == 0) {
        unfinished &= ~(1 << index);
        next_length = 0.0;
        finish(index, ray, hit && !has_ended ? t : NO_SURFACE, surface);
    }
    return again;
}

// Hands rays that all `hit`, or all escaped, to the includer. Those of a pass have hit one group.
void finish_rays(int rays, bool hit, Query query) {
    while (rays != 0) {
        int group = hit_group(lowest_bit(rays)), taken = 0;
        vec3 points[RAYS_A_PASS];
        FOR_EACH_RAY(i) {
            int index = lowest_bit(rays & ~taken);
            Ray ray = ray_of(index);
            points[i] = ray.origin + min(distances[index], 1e18) * ray.direction;
            taken |= rays & int(hit_group(index) == group) << index;
        }
        Shade shades[RAYS_A_PASS];
        shade_roots(points, query, group, hit && !query.is_shadow, shades);
        rays &= ~taken;
        if (!loops_repeat()) break;
        while (taken != 0) {
            rays |= finish_ray(lowest_bit(taken), hit, shades[0], query);
            [[unroll]] for (int i = 1; i < RAYS_A_PASS; i++) shades[i - 1] = shades[i];
            taken &= taken - 1;
            if (RAYS_A_PASS == 1 || taken == 0) break;
        }
        if (rays == 0) break;
    }
}

// A bit for each ray that a sieve has stopped near a ball. It takes its next step alone.
int stopped_rays;

void sieve_rays(int rays, Beam beam, Interval interval) {
    while (rays != 0) {
        int index = lowest_bit(rays);
        Ray ray = ray_of(index);
        Interval own = on_ray(interval, beam, ray);
        float t = max(distances[index], own.start), length = max(own.end - t, 0.0);
        float clear = sieved_length(ray.origin + t * ray.direction, ray.direction, length,
                                    interval.headroom);
        if (!loops_repeat()) break;
        distances[index] = t + clear;
        stopped_rays |= int(clear < length) << index;
        rays &= rays - 1;
        if (rays == 0) break;
    }
}

// Each split narrows the beams, down to one ray.
float beam_tightness(StepControl control) {
    return is_solo ? 0.0 : control.splits == 0 ? 1.0 : control.splits == 1 ? 0.2 : 0.0;
}

// Takes one beam through its next interval. Rays that meet nothing are given to `finish` only if
// they passed specks and `reports_specks`, or if they have an end.
void trace_step(bool reports_specks, inout StepControl control) {
    Beam beam;
    bool was_stopped = SIEVES && stopped_rays != 0;
    Leader leader = choose_leader(mix(unfinished, stopped_rays, was_stopped),
                                  mix(beam_tightness(control), 0.0, was_stopped));
    if (was_stopped) stopped_rays &= stopped_rays - 1;
    float usual_step = control.max_step;
    if (was_stopped) control.max_step = SLICES * pixel_size(distances[leader.index]);
    int rays = form_beam(leader, mix(0.0, frame.beam_margin, reports_specks), beam);
    Query query = query_for(beam, rays, leader.inside);
    Interval interval = INVERSE_SQUARE ? cull_inverse_square(beam, query, control)
                                       : cull_finite(beam, query, control);
    if (was_stopped) control.max_step = usual_step;
    rays = mix(0, rays, loops_repeat());
    passed_specks = passed_specks || interval.has_specks && rays != 0;
    bool has_left_crowd = list_size < SHORT_LIST && interval.end > interval.start;
    control.splits = max(control.splits - int(has_left_crowd), 0);

    bool escapes = interval.start == NO_SURFACE;
    bool is_silent = all(bvec2(escapes, !(reports_specks && passed_specks)));
    unfinished &= ~mix(0, rays, is_silent);
    bool is_sieved = interval.headroom > 0.0;
    if (SIEVES) sieve_rays(mix(0, rays, is_sieved && !escapes), beam, interval);
    int settled_roughly = SIEVES ? mix(0, stopped_rays & rays, takes_rough_far_field(query)) : 0;
    if (SIEVES) stopped_rays &= ~settled_roughly;
    int hits = find_roots(mix(mix(rays, settled_roughly, is_sieved), 0, escapes), beam, interval, query);
    finish_rays(mix(hits, rays & unfinished, escapes), !escapes, query);
}

// `first_step` is a guess at how far to look first, or NO_SURFACE.
void trace(bool reports_specks, float first_step) {
    StepControl control = StepControl(0, 0, first_step);
    work = 0;
    stopped_rays = 0;
    while (unfinished != 0) {
        trace_step(reports_specks, control);
        if (unfinished == 0 || work >= push.max_work || !loops_repeat()) break;
    }
}
