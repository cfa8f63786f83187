/* Renders frames in bands of rows, and writes each band on another thread while the next one is
 * rendered. Memory stays small at any size. */
#ifndef CLI_BANDS_H
#define CLI_BANDS_H

#include "cli/job.h"

enum { MOST_LANES = 8, BYTES_PER_PIXEL = 4 };

typedef struct row_band {
    const void *pixels; /* mb_color or float */
    uint64_t frame;
    uint32_t first_row, row_count;
    size_t size; /* bytes */
    size_t lane;
} row_band;

typedef struct band_writer {
    bool values;   /* mb_render_values, not colours */
    bool previews; /* the frames will come again, and get their notes then */
    /* Frames are dealt in turn to at most this many lanes, up to MOST_LANES. A lane's bands are
     * written one after another, and different lanes at once. */
    size_t lanes;
    mb_status (*write)(void *user, const row_band *band, mb_error *error);
    void *user;
} band_writer;

/* Renders `count` frames, `stride` apart, from `first` on. No write is running when it returns. */
mb_status render_bands(app_job *job, uint64_t first, uint64_t count, uint64_t stride,
                       const band_writer *writer, const char *label, mb_error *error);

#endif
