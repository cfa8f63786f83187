// Finds each cluster's centroid and mass.
#version 450
#include "dispatch.glsl"

#include "cells.glsl"
#include "runs.glsl"

READS(uint, ranks);
WRITES(vec4, clusters);

void main() {
    push = push_block;
    int item = invocation_index();
    if (item >= int(texelFetch(ranks, push.count).x)) return;
    Run run = run_at(item);
    Moments sum = moments_of(run);
    vec3 middle = texelFetch(particles, run.first).xyz + sum.first / sum.mass;
    imageStore(clusters, item, vec4(middle, sum.mass));
}
