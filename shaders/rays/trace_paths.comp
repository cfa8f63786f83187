// Draws the listed pixels by following rays through glass and off metal. These soon part ways, so an
// invocation traces one at a time, and takes the next as soon as it can.
#version 450
#include "dispatch.glsl"
#include "field/balls.glsl"
#include "color.glsl"
#include "rays/frame.glsl"
#include "rays/packet.glsl"
#include "rays/camera_rays.glsl"
#include "rays/edges.glsl"
#include "rays/light.glsl"
#include "rays/pixel_light.glsl"
#include "rays/scenery.glsl"
#include "rays/path.glsl"

READS(uint, path_list);
READS(uvec2, marks);
WRITES(uvec4, path_states);
WRITES(uint, pixels);

// What a step costs beside its loops, in their turns.
const int STEP_WORK = 16;

int job, point; // the place in the list, and in that pixel
vec4 sums;      // over the pixel's points that hit: the roots of their light, and 1
StepControl control;
float found_distance;
Surface found;

struct Pixel {
    ivec2 place;
    float start;
    int points;
};

Pixel job_pixel(int jobs) {
    int index = int(texelFetch(path_list, min(job + 1, jobs)).x);
    uvec2 mark = texelFetch(marks, index).xy;
    return Pixel(column_and_row(index, frame.pitch) + ivec2(0, frame.first_row),
                 uintBitsToFloat(mark.x), int(mark.y));
}

vec2 point_place(Pixel pixel) {
    vec2 many = point_in_pixel(mix(mix(point, 2 * point, pixel.points == 8), one_of_four(point), pixel.points == 4));
    many += float(pixel.points == 8) / 32.0;
    return vec2(pixel.place) + mix(many, vec2(0.5), bvec2(pixel.points == 1));
}

Ray ray_of(int index) {
    return Ray(path.origin, path.direction, chord_of(path.origin, path.direction).end, path.inside);
}

bool are_shadow_rays() {
    return false;
}

float error_scale() {
    return 1.0;
}

void finish(int index, Ray ray, float distance, Surface surface) {
    found_distance = distance;
    found = surface;
}

// Starts the path's ray; if it `is_new`, that is the camera's through the pixel's next point.
void launch(Pixel pixel, bool is_new) {
    Ray ray = camera_ray(point_place(pixel));
    path = either(path, Path(ray.origin, ray.direction, vec3(1), pack_medium(mean_color_of(lowest_bit(ray.inside)).rgb), ray.inside, 0), is_new);
    distances[0] = mix(0.0, max(pixel.start, chord_of(ray.origin, ray.direction).start), is_new);
    float lead = mix(4.0, 3.0 * EDGE_LEAD, pixel.points > 1) * pixel_size(pixel.start);
    control = StepControl(0, 0, mix(NO_SURFACE, lead, all(bvec2(is_new, pixel.start > 0.0))));
    next_length = 0.0;
}

// A path in glass leaves the crop through a cap.
void meet_crop() {
    Ray ray = ray_of(0);
    if (path.crossings == 0) take_cap(ray, found_distance, found);
    int glass = path.inside & frame.glass_groups;
    if (!CROPS || found_distance < NO_SURFACE || glass == 0) return;
    found_distance = ray.end;
    found = Surface(0.0, chord_of(ray.origin, ray.direction).exit_normal, medium_color(path), NO_SURFACE, lowest_bit(glass));
}

// Takes the path past what its ray found. Returns whether the camera's ray met nothing.
bool take_found(Pixel pixel) {
    meet_crop();
    bool is_hit = found_distance < NO_SURFACE, is_first = path.crossings == 0;
    float distance = mix(0.0, found_distance, is_hit);
    if (HAS_GLASS) {
        bool leaves = (path.inside >> found.group & 1) != 0;
        path.weight *= transmittance(mix(medium_color(path), found.color, bvec3(leaves)),
                                     mix(0.0, distance, (path.inside & frame.glass_groups) != 0));
    }
    bool goes_on = is_hit && has_style(found.group, MIRROR_STYLES);
    if ((STYLES & ~MIRROR_STYLES) != 0) {
        vec2 reaches = mix(vec2(1), light_reaching(point_place(pixel), distance), bvec2(is_first));
        vec3 seen = styled(found.group, found.color, found.normal, path.direction, reaches);
        light += mix(vec3(0), path.weight * seen, bvec3(is_hit && !goes_on));
    }
    escaped = path;
    escaped.weight *= float(!is_hit);
    scatter(distance, found, goes_on);
    // Each crossing makes a lamp's image smaller, until it would only sparkle between the rays.
    float brightest = max(1024.0 / float(1 << 3 * min(escaped.crossings, 4)), 1.5);
    light += escaped.weight * min(surroundings(escaped.origin, escaped.direction), brightest);
    return is_first && !is_hit;
}

// From the end of one ray to the start of the next.
void move_on(int jobs) {
    Pixel pixel = job_pixel(jobs);
    bool is_background = take_found(pixel), is_done = strength(path) == 0.0;
    sums += mix(vec4(0), vec4(sqrt(clamp(exposed(light), 0.0, 1.0)), 1), bvec4(is_done && !is_background));
    light = mix(light, vec3(0), bvec3(is_done));
    point += int(is_done);
    if (point == pixel.points) {
        vec3 root = sums.rgb / max(sums.a, 1.0);
        imageStore(pixels, canvas_index(pixel.place),
                   uvec4(finished_pixel(root * root, sums.a / float(point), background_of(pixel.place))));
        job += GROUP_SIZE;
        point = 0;
        sums = vec4(0);
    }
    launch(job_pixel(jobs), is_done);
}

#include "rays/path_state.glsl"

// A step that a driver's loop cap cuts short is taken again, so that where rounds end changes no
// pixel. Only a round's first step keeps what it got, or it might never end.
void trace_paths(int jobs, int end) {
    int spent = 0;
    while (job < end) {
        vec2 before = vec2(distances[0], next_length);
        StepControl next_control = control;
        unfinished = 1;
        work = STEP_WORK;
        found_distance = NO_SURFACE;
        found = Surface(0.0, -path.direction, vec3(0), 1.0, 0);
        trace_step(false, next_control);
        if (!loops_repeat()) {
            distances[0] = mix(distances[0], before.x, spent > 0);
            next_length = mix(next_length, before.y, spent > 0);
            break;
        }
        control = next_control;
        if (unfinished == 0) move_on(jobs);
        spent += work;
        if (job >= end || spent >= push.max_work) break;
    }
}

void main() {
    load_scene();
    frame = frame_block;
    scenery = scenery_block;
    push = push_block;
    int jobs = int(texelFetch(path_list, 0).x), share = GROUP_SIZE * push.pixels_each;
    int groups = (jobs + share - 1) / share;
    int first = interleaved(group_index(), groups) * share + int(gl_LocalInvocationID.x);
    // The first round only sizes the second.
    bool exists = push.round.index != 0 && group_index() < groups;
    int end = exists ? min(first + share, jobs) : 0;

    is_solo = true;
    load_state(exists && push.round.index > 1, first);
    if (push.round.index == 1) launch(job_pixel(jobs), true);
    trace_paths(jobs, end);
    if (exists) store_state();
    if (job < end || push.round.index == 0 && invocation_index() == 0 && jobs > 0)
        ask_for_round(push.round, groups);
}
