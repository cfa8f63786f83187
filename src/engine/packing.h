/* Between the caller's balls and the planes' texels. */
#ifndef MB_ENGINE_PACKING_H
#define MB_ENGINE_PACKING_H

#include "core/traits.h"
#include "engine/planes.h"

/* Some elements' texels: a run for each plane, `plane_texels` after the last. */
typedef struct mb_packed {
    mb_texel_bits *texels;
    size_t plane_texels;
    unsigned planes; /* whose runs are in use */
} mb_packed;

static inline int mb_dims_of_balls(const mb_ball_arrays *balls) {
    return balls->dims ? balls->dims : 3;
}

mb_shape mb_array_shape(const mb_ball_arrays *balls, size_t index);

static inline bool mb_ball_is_fixed(const mb_ball_arrays *balls, size_t index) {
    return balls->fixed && balls->fixed[index * balls->fixed_stride];
}

/* Errors: MB_ERROR_ARGUMENT names the first bad ball; MB_ERROR_LIMIT. */
mb_status mb_check_balls(const mb_ball_arrays *balls, mb_error *error);

/* Writes `count` balls from `first` on to each plane. Returns the planes that they have a use for.
 */
unsigned mb_pack_balls(const mb_ball_arrays *balls, size_t first, size_t count,
                       const double *origin, mb_packed to);

void mb_pack_color(mb_color color, mb_packed to, size_t slot);

/* How many of `count` balls, from `slot` on, are known to differ only in place and velocity. */
size_t mb_packed_run(mb_packed from, size_t slot, size_t count);

/* Around the centres. */
mb_box mb_packed_box(mb_packed from, size_t count);

mb_device_ball mb_packed_ball(mb_packed from, size_t slot);
mb_shape mb_packed_shape(mb_packed from, size_t slot);
bool mb_packed_is_fixed(mb_packed from, size_t slot);
mb_ball_kind mb_packed_kind(mb_packed from, size_t slot, double support_scale);
mb_ball mb_unpack_ball(mb_packed from, size_t slot, const double *origin);

#endif
