/* A scene's elements on the device, as planes of one texel an element. A plane that no element has
 * a use for is absent: it counts as zeros, and takes no memory and no time. */
#ifndef MB_ENGINE_PLANES_H
#define MB_ENGINE_PLANES_H

#include "gpu/batch.h"

typedef enum mb_plane {
    MB_PLANE_PLACE,     /* the centre, from the origin, and the radius */
    MB_PLANE_LOOK,      /* weight, colour, offset, group */
    MB_PLANE_VELOCITY,  /* x, y, z; and as motion/fixed.h says */
    MB_PLANE_REMAINDER, /* of the centre, where a float's rounding would show; and warmth */
    MB_PLANE_BOX,       /* these three are an mb_shape */
    MB_PLANE_SCALE,
    MB_PLANE_ROTATION,
    MB_PLANE_COUNT
} mb_plane;

/* Sets of planes have a bit for each. */
enum {
    MB_BASIC_PLANES = 1 << MB_PLANE_PLACE | 1 << MB_PLANE_LOOK,
    MB_MOTION_PLANES = 1 << MB_PLANE_VELOCITY | 1 << MB_PLANE_REMAINDER,
    MB_SHAPE_PLANES = 1 << MB_PLANE_BOX | 1 << MB_PLANE_SCALE | 1 << MB_PLANE_ROTATION,
    MB_ALL_PLANES = (1 << MB_PLANE_COUNT) - 1
};

typedef float mb_texel_bits[4];

enum { MB_MAX_EDITS = 32, MB_MAX_EDITED_BALLS = 1024 };

/* A small change that waits to travel with the next commands. */
typedef struct mb_edit {
    uint32_t first, count;
    uint32_t source; /* an index into the planes if `moves`, else into `edited` */
    bool moves;
} mb_edit;

typedef struct mb_planes {
    mb_buffer buffers[MB_PLANE_COUNT];
    uint32_t capacity;
    uint32_t used;    /* texels that have held an element; waiting edits may read any of them */
    unsigned present; /* on the device */
    unsigned wanted;  /* by the next commands, which start those that are absent as zeros */

    uint32_t edit_count, edited_count;
    mb_edit edits[MB_MAX_EDITS];
    mb_texel_bits edited[MB_PLANE_COUNT][MB_MAX_EDITED_BALLS];
} mb_planes;

static inline bool mb_has_plane(unsigned set, mb_plane plane) {
    return set >> plane & 1;
}

static inline VkDeviceSize mb_plane_bytes(size_t elements) {
    return (VkDeviceSize)elements * sizeof(mb_texel_bits);
}

/* Keeps the elements, and waits for that. After a failure nothing has changed. */
mb_status mb_planes_grow(mb_gpu *gpu, mb_planes *planes, uint32_t capacity, mb_error *error);

/* Forgets the elements and the edits, and keeps the memory. */
void mb_planes_clear(mb_planes *planes);

/* Brings the device up to date, with the planes of `needed` too. Call mb_planes_recorded once the
 * commands are sure to run. */
void mb_planes_record(mb_batch *batch, mb_planes *planes, unsigned needed);
void mb_planes_recorded(mb_planes *planes, unsigned needed);

void mb_planes_release(mb_gpu *gpu, mb_planes *planes);

#endif
