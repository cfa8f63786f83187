// Merges each cluster whose members all lie in the bulk into its first, and marks the slots that
// are to get kernels. The density comes from the clusters alone, so deep liquid costs few pairs.
#version 450
#include "dispatch.glsl"

#include "color.glsl"
#include "nearby.glsl"
#include "runs.glsl"

CONSTANT(bool, COLORED) = false;

READS(uint, ranks);
READS(vec4, clusters);
WRITES(uint, tags);
WRITES(uint, marks);
WRITES(float, place_floats);
WRITES(uint, look_words);

// Wider than a particle's kernel by a usual cluster's spread.
const float CLUSTER_SUPPORT = 4.33;

// Above where bulk_share reaches 1 by as much as the estimate may be off.
const float MERGING_DENSITY = 0.54;

vec3 middle;
int group;
vec4 sum; // the density's gradient and value, unscaled

int items_before(int slot) {
    return int(texelFetch(ranks, slot).x);
}

int group_at(int slot) {
    return GROUPED ? tag_group(imageLoad(tags, slot).x) : 0;
}

void visit(int item) {
    vec4 other = texelFetch(clusters, item);
    vec3 apart = (other.xyz - middle) * (1.0 / CLUSTER_SUPPORT);
    float rest = max(1.0 - dot(apart, apart), 0.0);
    bool counts = !GROUPED || group_at(run_at(item).first) == group;
    sum += (counts ? other.w * rest * rest : 0.0) * vec4(apart, rest);
}

float least_density(Run run) {
    visit_nearby(middle, group);
    float least = 0.0;
    for (int slot = run.first; slot < run.end; slot++) {
        least = min(least, dot(sum.xyz, texelFetch(particles, slot).xyz - middle));
        if (slot + 1 >= run.end) break;
    }
    return peak_of(vec3(CLUSTER_SUPPORT)) * (sum.w + least * (6.0 / CLUSTER_SUPPORT));
}

int number_at(int slot) {
    return tag_number(imageLoad(tags, slot).x);
}

void merge_colors(Run run) {
    vec4 total = vec4(0);
    int own = 4 * number_at(run.first) + 1;
    bool differ = false;
    for (int slot = run.first; slot < run.end; slot++) {
        uint color = imageLoad(look_words, 4 * number_at(slot) + 1).x;
        differ = differ || color != imageLoad(look_words, own).x;
        total += texelFetch(particles, slot).w * vec4(unpack_linear(color), 1);
        if (slot + 1 >= run.end) break;
    }
    uint mean = pack_pixel(vec4(srgb_from_linear(total.rgb / total.a), 1), false);
    if (differ) imageStore(look_words, own, uvec4(mean));
}

void main() {
    push = push_block;
    int item = invocation_index();
    if (item >= item_count()) return;
    Run run = run_at(item);
    middle = texelFetch(clusters, item).xyz;
    group = group_at(run.first);
    sum = vec4(0);
    bool merges = least_density(run) > MERGING_DENSITY;
    if (COLORED && merges) merge_colors(run);
    if (merges) imageStore(tags, run.first, imageLoad(tags, run.first) | MERGED);
    imageStore(marks, run.first, uvec4(1));
    for (int slot = run.first + 1; slot < run.end; slot++) {
        imageStore(marks, slot, uvec4(!merges));
        if (merges) imageStore(place_floats, 4 * number_at(slot) + 3, vec4(0));
    }
}
