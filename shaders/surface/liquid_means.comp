// Gives the particle that stands for a merged cluster the mean of its members' attributes.
#version 450
#include "dispatch.glsl"

#include "cells.glsl"
#include "runs.glsl"

READS(uint, tags);
READS(uint, ranks);
WRITES(vec4, values); // NO_VALUE where a particle has none

void main() {
    int item = invocation_index();
    if (item >= int(texelFetch(ranks, push_block.count).x)) return;
    Run run = run_at(item);
    vec4 means = vec4(0), masses = vec4(0);
    for (int slot = run.first; slot < run.end; slot++) {
        vec4 own = imageLoad(values, tag_number(texelFetch(tags, slot).x));
        vec4 mass = texelFetch(particles, slot).w * vec4(lessThan(own, vec4(NO_VALUE)));
        masses += mass;
        means += (own - means) * (mass / max(masses, 1e-30));
        if (slot + 1 >= run.end) break;
    }
    imageStore(values, tag_number(texelFetch(tags, run.first).x),
               mix(vec4(NO_VALUE), means, greaterThan(masses, vec4(0))));
}
