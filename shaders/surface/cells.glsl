// The particles in cubic cells. A hash places each row of cells in one table, so that the particles
// along a stretch of a row are neighbours once sorted. A slot is a place in that order.
#include "liquid.h"

CONSTANT(bool, FLAT) = false; // a liquid in two dimensions

PUSH(LiquidPush, push_block);
LiquidPush push;

vec3 in_spacings(vec3 position) {
    return clamp(position / push.spacing + push.phase.xyz, -1e9, 1e9);
}

ivec3 cell_of(vec3 point) {
    return ivec3(floor(point * (1.0 / CELL_SIDE)));
}

ivec3 held(ivec3 cell) {
    return clamp(cell, push.least.xyz, push.most.xyz);
}

int key_of(ivec3 cell, int group) {
    ivec4 steps = ivec4(held(cell) - push.least.xyz, group) * push.key_steps;
    return (steps.x + steps.y + steps.z + steps.w) & push.key_mask;
}

// A tag says whose a slot is, and whether that particle stands for all of its cluster.
const uint MERGED = 1u << 28;

uint tag_of(int number, int group) {
    return uint(number | group << 24);
}

int tag_number(uint tag) {
    return int(tag & 0xffffffu);
}

int tag_group(uint tag) {
    return int(tag >> 24 & 15u);
}

// The kernel is sextic.
float falloff(float q2) {
    float rest = max(1.0 - q2, 0.0);
    return rest * rest * rest;
}

// The peak of a kernel with these supports that holds a unit of mass. Across a flat liquid, the
// support is the least.
float peak_of(vec3 supports) {
    const float PI = 3.14159265;
    float least = min(min(supports.x, supports.y), supports.z);
    return (FLAT ? 4.0 / PI * least : 315.0 / (64.0 * PI)) /
           (supports.x * supports.y * supports.z);
}

// The square of a kernel's support, over its variance along one axis.
const float SUPPORT2_A_VARIANCE = FLAT ? 10.0 : 11.0;

// 1 where the liquid is so deep that a particle gets the bulk's round kernel, as it is.
float bulk_share(float density) {
    return smoothstep(SURFACE_DENSITY, 0.52, density);
}
