/* Work that one dispatch may not finish. An invocation does a bounded share, for GPUs' watchdogs
 * and a software driver's loop cap, saves its place, and asks for another round: see
 * shaders/rounds.glsl. This is the one way in which passes carry work over. */
#ifndef MB_GPU_ROUNDS_H
#define MB_GPU_ROUNDS_H

#include "gpu/batch.h"

typedef struct mb_rounds {
    mb_buffer requests; /* the shader's round_requests */
    mb_buffer answers;  /* the host's copy of some */
} mb_rounds;

typedef struct mb_round_plan {
    /* The first round, and the later ones by their number. All take push constants that start with
     * a Round. The later ones have the groups that the shader asks for. */
    const mb_dispatch *first, *odd, *even;
    /* A batch that paces itself looks after each round, and runs up to `most`. Any other records
     * `recorded`, of which those that nothing asks for run no invocation. */
    uint32_t recorded, most;
} mb_round_plan;

/* Forgets any overrun. It takes a texel for each round to be recorded; in a paced batch the shader
 * may have those instead, to save its work in. */
void mb_rounds_start(mb_batch *batch, mb_rounds *rounds, size_t texels);

void mb_rounds_record(mb_batch *batch, mb_rounds *rounds, const mb_round_plan *plan);

/* Whether a last round asked for one more, in the latest commands that have run. */
bool mb_rounds_overran(const mb_rounds *rounds);

/* The same for the commands so far, as a uint32_t that is 0 if none did. */
void mb_rounds_copy_overrun(mb_batch *batch, const mb_rounds *rounds, const mb_buffer *to,
                            VkDeviceSize offset);

void mb_rounds_release(mb_gpu *gpu, mb_rounds *rounds);

#endif
