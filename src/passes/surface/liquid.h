/* A liquid's surface: turns particles into ellipsoids whose sum is smooth and holds their volume.
 * The other passes then see those as they would any shapes. */
#ifndef MB_PASSES_SURFACE_LIQUID_H
#define MB_PASSES_SURFACE_LIQUID_H

#include "passes/field/balls.h"
#include "passes/field/sort.h"

typedef struct mb_liquid_pass {
    mb_buffer starts;          /* the first slot of each key */
    mb_buffer particles, tags; /* one of each for a slot */
    mb_buffer cluster_ranks, kernel_ranks, list, scan;
    mb_buffer records; /* of the clusters, and then of the kernels */
} mb_liquid_pass;

typedef struct mb_particles {
    const mb_traits *traits; /* as they were given */
    uint32_t stride;         /* of the given looks, in texels; above 1 in a host's buffer */
} mb_particles;

double mb_liquid_spacing(const mb_falloff *falloff, const mb_traits *particles);

/* Turns the particles' traits into ones that hold for any fit. */
void mb_liquid_describe(mb_traits *traits, const mb_falloff *falloff);

/* Replaces the balls' places and shapes, as mb_derive_record has left them, and fills their looks.
 * Each ellipsoid keeps a particle's number. */
void mb_liquid_record(mb_batch *batch, mb_liquid_pass *pass, const mb_balls *balls,
                      const mb_particles *particles, mb_sort *sort);

/* After that: in a plane of four numbers a particle, each merged cluster gets its members' means.
 */
void mb_liquid_record_means(mb_batch *batch, const mb_liquid_pass *pass, const mb_balls *balls,
                            const mb_buffer *values);

void mb_liquid_pass_release(mb_gpu *gpu, mb_liquid_pass *pass);

#endif
