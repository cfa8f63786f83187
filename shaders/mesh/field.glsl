// What the passes that sum the field for a mesh share. Include it after grid.glsl. Where a first try
// runs out of budget, the host repeats it with RESUMES, in rounds.
#include "rounds.glsl"
#include "keys.glsl"

// Whether the sum is the group's F less its rival's, whose zero is the wall between them.
RARE_CONSTANT(bool, CONTESTS);

UNIFORM(MeshInfo, mesh_block);

MeshInfo mesh;
WalkPush push;
int slot; // of this invocation, in the dispatch

// Idle invocations repeat the last item, so that they read nothing out of range.
int begin_item() {
    load_grid();
    mesh = mesh_block;
    push = push_block;
    slot = invocation_index();
    return push.first + min(slot, push.count - 1);
}

bool is_idle() {
    return slot >= push.count;
}

// The sum is above this inside. Where two groups tie, the earlier wins.
float surface_level() {
    return scene.threshold * (!CONTESTS ? 1.0 : push.group < push.rival ? -1e-5 : 1e-5);
}

// What a ball of this group counts for in the sum.
float side_of(int group) {
    return float(group == push.group) - float(CONTESTS && group == push.rival);
}

vec3 point_place(ivec3 point) {
    vec3 place = mix(vec3(point), mesh.first_place.xyz, lessThanEqual(point, mesh.first.xyz));
    return mix(place, mesh.last_place.xyz, greaterThanEqual(point, mesh.last.xyz));
}

// The cube that holds a brick's points and the edges that start at them.
vec3 brick_centre(ivec3 brick) {
    return vec3(brick * BRICK_SIDE) + 0.5 * (BRICK_SIDE - 1);
}

float brick_half_side() {
    return 0.5 * (BRICK_SIDE - 1) + grid.margin;
}

int saved_texel(int index) {
    return FIRST_SAVED_TEXEL + index * push.count + min(slot, push.count - 1);
}

vec4 saved(int index, vec4 fresh) {
    return RESUMES && push.round.index > 0 ? uintBitsToFloat(imageLoad(round_requests, saved_texel(index)))
                                     : fresh;
}

void save(int index, vec4 sums) {
    if (RESUMES && !is_idle()) imageStore(round_requests, saved_texel(index), floatBitsToUint(sums));
}

void report(bool finished) {
    if (!finished && !is_idle()) ask_for_round(push.round, (push.count + GROUP_SIZE - 1) / GROUP_SIZE);
}
