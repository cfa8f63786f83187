// Antialiases the marked pixels by more rays (Whitted, 1980), one job of edges.glsl an invocation.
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

// A pixel's two words of sums, and then its job's progress.
WRITES(uvec4, edge_states);
READS(uint, jobs_before); // each slot, and after the last
WRITES(uint, pixels);

ivec2 corner;
bool is_block, is_gentle;
// Each member's sums over its rays that hit, as integers so that the order does not matter.
uvec4 red_green, blue_hits;
const float SUM_UNIT = 4095.0;

int member_of(int ray) {
    return mix(0, ray >> 2, is_block);
}

vec2 place_of(int ray) {
    return vec2(corner + member_offset(member_of(ray))) +
           point_in_pixel(mix(ray, one_of_four(ray), is_block));
}

Ray ray_of(int index) {
    return camera_ray(place_of(index));
}

bool are_shadow_rays() {
    return false;
}

// Where the field is steep, a rougher sum moves an edge by far less than the points lie apart. A
// crease only blends two colours. But the sum must not put the camera on the surface's other side.
float error_scale() {
    return min(is_gentle ? (is_block ? 8.0 : 1.0) : 20.0, max(1e3 * frame.eye_clearance, 1.0));
}

uvec4 only_for(int member, uint value) {
    return mix(uvec4(0), uvec4(value), equal(ivec4(member), ivec4(0, 1, 2, 3)));
}

void finish(int index, Ray ray, float distance, Surface surface) {
    if (CROPS && distance == NO_SURFACE) return;
    take_cap(ray, distance, surface);
    vec2 reaches = light_reaching(place_of(index), distance);
    vec3 color = styled(surface.group, surface.color, surface.normal, ray.direction, reaches);
    ivec4 share = ivec4(vec4(sqrt(clamp(color, 0.0, 1.0)), 1) * SUM_UNIT + 0.5);
    red_green += only_for(member_of(index), share.r | share.g << 16);
    blue_hits += only_for(member_of(index), share.b | share.a << 16);
}

int find_slot(int job) {
    int low = 0, high = all_slots();
    while (high - low > 1) {
        int middle = low + high >> 1;
        bool is_after = int(texelFetch(jobs_before, middle).x) <= job;
        low = is_after ? middle : low;
        high = is_after ? high : middle;
    }
    return low;
}

// Reads the members' sums and their joint progress. Returns a bit for each member.
int load_job(bool exists, out uvec2 progress) {
    int members = 0;
    red_green = blue_hits = uvec4(0);
    progress = uvec2(NO_SURFACE_BITS, 0);
    [[unroll]] for (int member = 0; member < 4; member++) {
        ivec2 pixel = corner + member_offset(member);
        bool is_crease = (texelFetch(lights, pixel_index(pixel)).x & LIGHT_IS_CREASE) != 0 &&
                         all(lessThan(pixel, frame.size));
        bool belongs = exists && (is_block ? is_crease : member == 0);
        uvec4 state = mix(uvec4(0, 0, NO_SURFACE_BITS, 0),
                          imageLoad(edge_states, pixel_index(pixel)), bvec4(belongs));
        members |= int(belongs) << member;
        red_green += only_for(member, state.x);
        blue_hits += only_for(member, state.y);
        progress = uvec2(min(progress.x, state.z), progress.y | state.w);
    }
    return members;
}

void store_member(int member, uvec2 progress) {
    ivec2 pixel = corner + member_offset(member);
    uvec2 sums = uvec2(red_green[member], blue_hits[member]);
    imageStore(edge_states, pixel_index(pixel), uvec4(sums, progress));
    float hit = float(sums.y >> 16);
    vec3 root = vec3(sums.x & 0xffff, sums.x >> 16, sums.y & 0xffff) / max(hit, 1.0);
    uint color = finished_pixel(root * root, hit / (SUM_UNIT * (is_block ? 4.0 : 16.0)),
                                background_of(pixel));
    if (is_on_canvas(pixel)) imageStore(pixels, canvas_index(pixel), uvec4(color));
}

void main() {
    load_scene();
    frame = frame_block;
    scenery = scenery_block;
    push = push_block;
    int job_count = int(texelFetch(jobs_before, all_slots()).x);
    int groups = (job_count + GROUP_SIZE - 1) / GROUP_SIZE;
    int job = interleaved(group_index(), groups) * GROUP_SIZE + int(gl_LocalInvocationID.x);
    int slot = find_slot(job);
    is_block = slot >= pixel_slots();
    corner = slot_corner(slot);

    // The first round only sizes the second.
    uvec2 before;
    int members = load_job(job < job_count && group_index() < groups && push.round.index != 0, before);
    resume(before);
    skip_to_crop(unfinished != 0);
    is_gentle = (before.y & EDGE_IS_GENTLE) != 0;
    if (unfinished == 0) members = 0;
    float start = uintBitsToFloat(before.x);
    trace(false, start > 0.0 ? 3.0 * EDGE_LEAD * pixel_size(start) : NO_SURFACE);

    uvec2 progress = progress_since(before) | uvec2(0, before.y & EDGE_IS_GENTLE);
    // Not a loop, since the rays may have used up the turns that a software driver allows.
    [[unroll]] for (int member = 0; member < 4; member++)
        if ((members & 1 << member) != 0) store_member(member, progress);
    if (unfinished != 0 || push.round.index == 0 && job == 0) ask_for_round(push.round, groups);
}
