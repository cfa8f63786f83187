// Fits an ellipsoid to each particle's neighbours, after Yu and Turk (2013): wide and round in the
// bulk, flat in a sheet, long in a jet and small for a drop. A merged cluster gets the one that has
// the mass, the centroid and the covariance of its members' kernels together.
#version 450
#include "dispatch.glsl"

#include "eigen.glsl"
#include "nearby.glsl"
#include "runs.glsl"

READS(uint, tags);
READS(uint, ranks);
WRITES(vec4, places);
WRITES(vec4, shape_rows);
WRITES(vec4, kernels); // three texels each, as liquid_boost.comp reads them
WRITES(float, peaks);

// The neighbours' weight at which a particle starts to be more than a drop, and ends.
const float DROP_WEIGHT = 1.5, FULL_WEIGHT = FLAT ? 4.0 : 6.5;

struct Fit {
    vec3 supports, shifts; // along the eigenvectors
    float mass;
    float looseness; // 0 in the bulk
};

vec4 own;
int group;
Moments sum;

int items_before(int slot) {
    return slot;
}

void visit(int slot) {
    vec4 other = texelFetch(particles, slot);
    vec3 apart = other.xyz - own.xyz;
    bool counts = !GROUPED || tag_group(texelFetch(tags, slot).x) == group;
    float q2 = dot(apart, apart) * (1.0 / (NEIGHBORHOOD * NEIGHBORHOOD));
    add_mass(sum, apart, counts ? other.w * falloff(q2) : 0.0);
}

// `spreads` are the supports of kernels with the same variances.
Fit fit_cluster(vec3 spreads, vec3 mean) {
    vec3 supports = sqrt(BULK_SUPPORT * BULK_SUPPORT + spreads * spreads);
    return Fit(min(supports, MAX_SUPPORT_SPACINGS), mean, sum.mass, 0.0);
}

// Moving towards the mean where the neighbours spread little irons a sheet flat.
Fit fit_particle(vec3 spreads, vec3 mean, float side) {
    float fullness = clamp((sum.mass - DROP_WEIGHT) / (FULL_WEIGHT - DROP_WEIGHT), 0.0, 1.0);
    float looseness = 1.0 - bulk_share(sum.mass * peak_of(vec3(NEIGHBORHOOD)));
    float least = mix(side, 1.0, fullness);
    vec3 supports = clamp(fullness * sqrt(3.0) * spreads, least, BULK_SUPPORT);
    vec3 shifts = fullness * clamp(2.2 - spreads, 0.0, 1.0) * mean;
    return Fit(mix(vec3(BULK_SUPPORT), supports, looseness), looseness * shifts, own.w, looseness);
}

void store_element(int number, vec3 position, Fit fit, mat3 axes) {
    float largest = max(max(fit.supports.x, fit.supports.y), fit.supports.z);
    imageStore(places, number,
               vec4(position + axes * fit.shifts * push.spacing,
                    largest * push.spacing / push.support_scale));
    [[unroll]] for (int axis = 0; axis < 3; axis++)
        imageStore(shape_rows, 3 * number + axis,
                   vec4(axes[axis] * (largest / fit.supports[axis]), 0));
}

void store_kernel(int item, int number, Fit fit, mat3 axes) {
    mat3 scaled =
        mat3(axes[0] / fit.supports.x, axes[1] / fit.supports.y, axes[2] / fit.supports.z);
    mat3 metric = scaled * transpose(scaled);
    imageStore(kernels, 3 * item, vec4(own.xyz + axes * fit.shifts, group));
    imageStore(kernels, 3 * item + 1,
               vec4(metric[0].x, metric[1].y, metric[2].z, fit.looseness));
    imageStore(kernels, 3 * item + 2,
               vec4(2.0 * vec3(metric[0].y, metric[1].z, metric[2].x), number));
    imageStore(peaks, item, vec4(fit.mass * peak_of(fit.supports)));
}

void main() {
    push = push_block;
    int item = invocation_index();
    if (item >= int(texelFetch(ranks, push.count).x)) return;
    Run run = run_at(item);
    uint tag = texelFetch(tags, run.first).x;
    bool is_merged = (tag & MERGED) != 0u;
    own = texelFetch(particles, run.first);
    group = tag_group(tag);
    sum = NO_MOMENTS;
    if (is_merged) sum = moments_of(run);
    if (!is_merged) visit_nearby(own.xyz, group);
    sum.mass = max(sum.mass, own.w);

    vec3 mean = sum.first / sum.mass;
    Eigen eigen = eigen_of(sum.squares / sum.mass - mean * mean,
                           sum.products / sum.mass - mean * mean.yzx);
    vec3 spreads = sqrt(SUPPORT2_A_VARIANCE * max(eigen.values, 0.0));
    vec4 place = imageLoad(places, tag_number(tag));
    Fit fit = fit_particle(spreads, mean * eigen.vectors, 2.0 * place.w / push.spacing);
    if (is_merged) fit = fit_cluster(spreads, mean * eigen.vectors);
    store_element(tag_number(tag), place.xyz, fit, eigen.vectors);
    store_kernel(item, tag_number(tag), fit, eigen.vectors);
}
