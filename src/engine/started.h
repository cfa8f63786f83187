/* Pictures that have been started, and are yet to be collected. */
#ifndef MB_ENGINE_STARTED_H
#define MB_ENGINE_STARTED_H

#include "gpu/buffer.h"

typedef struct mb_started_picture {
    mb_submission submission;
    mb_buffer rows; /* `pitch` pixels apart; with rays, whether they overran follows */
    uint32_t width, height, pitch;
    bool has_rays;
} mb_started_picture;

/* The oldest is first. Those past the count keep their memory for later ones. */
typedef struct mb_started_pictures {
    size_t count;
    mb_started_picture pictures[MB_MAX_STARTED];
} mb_started_pictures;

static inline size_t mb_started_bytes(const mb_started_picture *picture) {
    return (size_t)picture->pitch * picture->height * sizeof(mb_color);
}

/* Waits for the queue, if any was ever started. */
void mb_started_release(mb_gpu *gpu, mb_started_pictures *started);

#endif
