// Traces up to 16 neighbouring rays in one invocation, so that they share walks over the tree.
//
// SwiftShader's compile time doubles with each short branch in a row within a loop, hence `mix`.
// The includer sets the variables below and defines the functions below.
#include "blend.glsl"
#include "rays/walk.glsl"
#include "rays/beam.glsl"
#include "rays/far_field.glsl"
#include "rays/march.glsl"

WRITES(8, uint, rounds);
layout(push_constant) uniform Push { TracePush push_block; };
TracePush push;

const int MAX_RAYS = 16;
const int MAX_WORK = 1 << 17;

vec3 origins[MAX_RAYS];
float distances[MAX_RAYS]; // up to which each is known to be clear
int unfinished;            // a bit for each
float side;                // -1 if they start inside
float resumed_length;      // of the first one's next segment, or 0
uint flags;

vec3 direction_of(int ray);
bool casts_shadows();
float laxity(int stretch); // how many times the usual error the far field may have
void save_progress(int ray, float distance, float length);
void finish(int ray, float distance, Surface surface);

int lowest_bit(int bits) {
    return max((floatBitsToInt(float(bits & -bits)) >> 23) - 127, 0);
}

vec3 origin_of(int ray) {
    return mix(frame.eye.xyz, origins[ray], bvec3(casts_shadows()));
}

// Puts a beam around the first unfinished ray and those near it, and returns which these are.
int form_beam(float tightness, out Beam beam) {
    int rest = unfinished, members = 0;
    int leader = lowest_bit(rest);
    vec3 heading = direction_of(leader);
    vec3 anchor = origin_of(leader) + distances[leader] * heading;
    float pixel = frame.pixel_angle * distance(anchor, frame.eye.xyz);
    float spread = 3.0 * length(frame.light_u.xyz) * float(casts_shadows());
    float max_apart = tightness * (12.0 * pixel + spread * distances[leader]);
    float max_angle = tightness * min(max(12.0 * frame.pixel_angle, spread), 0.2);
    vec3 low = vec3(0), high = vec3(0), least = heading, most = heading;
    vec2 starts = vec2(0);
    while (rest != 0) {
        int ray = lowest_bit(rest);
        rest &= rest - 1;
        vec3 direction = direction_of(ray);
        vec3 apart = origin_of(ray) + distances[ray] * direction - anchor;
        float start = dot(apart, heading);
        if (ray == leader ||
            length(apart) <= max_apart && distance(direction, heading) <= max_angle) {
            members |= 1 << ray;
            low = min(low, apart - start * direction), high = max(high, apart - start * direction);
            least = min(least, direction), most = max(most, direction);
            starts = vec2(min(starts.x, start), max(starts.y, start));
        }
        if (rest == 0) break;
    }
    vec3 direction = normalize(least + most);
    float widening = length(max(most - direction, direction - least));
    float rounding = 4e-7 * (length(anchor) + distances[leader]);
    beam = Beam(anchor + 0.5 * (low + high), direction, starts.x,
                0.5 * distance(low, high) - widening * starts.x + rounding, widening);
    return members;
}

// Takes each of the rays to the surface or to the stretch's end. Returns those that hit.
int march(int rays, Beam beam, Stretch stretch) {
    int hits = 0;
    float length = resumed_length > 0.0 ? resumed_length : NO_SURFACE;
    resumed_length = 0.0;
    // A ray to the light starts on the surface, which must not stop it.
    float level = mix(1.0, ENDLESS ? 1.03 : 1.01, casts_shadows());
    float tolerance = casts_shadows() ? 0.01 : 1e-4;
    while (rays != 0) {
        int ray = lowest_bit(rays);
        vec3 origin = origin_of(ray), direction = direction_of(ray);
        float slant = 1.0 / dot(direction, beam.direction);
        vec3 ends = (vec3(stretch.first, stretch.fine, stretch.end) +
                     dot(beam.origin - origin, beam.direction)) * slant;
        float t = max(distances[ray], mix(0.0, ends.x, stretch.first > beam.start));
        float end = mix(ends.z, ends.y, ends.y - t > ends.z - ends.y);
        float rounding = 2e-7 * t + 1e-20;
        float step = max(min(length, end - t), 4.0 * rounding) / STEPS;

        Samples samples = sample_segment(origin + t * direction, direction, step);
        bool at_eye = all(bvec2(t == 0.0, !casts_shadows()));
        side = mix(side, samples.values[0] > level ? -1.0 : 1.0, at_eye);
        Verdict verdict = judge(samples, level, side, step <= rounding ? NO_SURFACE : tolerance);
        // A shadow needs no root.
        verdict.hits = mix(verdict.hits, true, highest(samples) * float(casts_shadows()) > level);
        bool is_valid = loops_repeat(push.three);
        if (all(bvec2(is_valid, t < ends.z))) {
            t += verdict.clear * step;
            length = verdict.ahead * step;
            hits |= int(verdict.hits) << ray;
            distances[ray] = t;
            save_progress(ray, t, length);
        }
        if (any(bvec2(verdict.hits, t >= ends.z - 2.0 * rounding))) {
            rays &= rays - 1;
            length = NO_SURFACE;
        }
        if (rays == 0 || !is_valid || work >= MAX_WORK) break;
    }
    return hits;
}

void finish_rays(int rays, bool hit) {
    while (rays != 0) {
        int ray = lowest_bit(rays);
        vec3 direction = direction_of(ray);
        float t = distances[ray];
        Surface surface =
            surface_at(origin_of(ray) + t * direction, direction, side, hit && !casts_shadows());
        // At a grazing hit the step is long, and no better than what it would correct.
        float cosine = abs(dot(surface.normal, direction));
        t += mix(0.0, max(surface.correction, -t), cosine > (casts_shadows() ? 2.0 : 0.05));
        if (loops_repeat(push.three)) {
            unfinished &= ~(1 << ray);
            finish(ray, hit ? t : NO_SURFACE, surface);
        }
        rays &= rays - 1;
        if (rays == 0) break;
    }
}

// A list that overflows is tried again: first with a shorter stretch and fewer rays, then with
// whole nodes for entries, which in the end always fits.
void trace() {
    int crowding = 0, stretches = 0;
    float stride = 0.1; // of an endless kernel's stretch, as a share of the way through the scene
    work = 0;
    while (unfinished != 0) {
        Beam beam;
        // An endless kernel first tries shorter strides alone.
        int steps = ENDLESS ? max(crowding - 3, 0) : crowding;
        float tightness = float(steps < 4) / float(1 << min(steps, 4));
        int rays = form_beam(DIRECT ? 1.0 : tightness, beam);
        int list_level = DIRECT ? frame.top_level : max(2 * (steps - 3), 0);
        float least_length = 1e-5 * (length(beam.origin) + distances[lowest_bit(rays)]);
        list_size = 0;
        Stretch stretch;
        if (ENDLESS) {
            stretch = gather_endless(beam, stride, least_length, list_level, laxity(stretches++));
        } else {
            stretch = gather_supports(beam, 2.0 * max(tightness, 0.25), least_length, list_level);
        }

        bool fits = list_size <= LIST_CAPACITY;
        bool escapes = all(bvec2(fits, stretch.first == NO_SURFACE));
        bool is_short = list_size < (ENDLESS ? 24 : 12);
        if (ENDLESS) stride *= mix(is_short ? 1.7 : 1.0, 0.6, list_size > 56);
        stride = DIRECT ? 0.5 : clamp(stride, 1e-4, 0.5);
        crowding = mix(crowding + 1, max(crowding - int(is_short || ENDLESS), 0), fits);
        flags |= stretch.has_specks ? RAY_PASSED_SPECKS : 0;
        int done = escapes ? rays : 0;
        if (fits && !escapes) done = march(rays, beam, stretch);
        finish_rays(done, !escapes);
        if (unfinished == 0 || work >= MAX_WORK || !loops_repeat(push.three)) break;
    }
}

// Has the next dispatch run, which is otherwise skipped.
void ask_for_round(int groups) {
    int rows = int(ceil(float(groups) / float(push.max_row)));
    imageStore(rounds, push.next_slot, uvec4(min(groups, push.max_row)));
    imageStore(rounds, push.next_slot + 1, uvec4(rows));
    imageStore(rounds, push.next_slot + 2, uvec4(1));
}
