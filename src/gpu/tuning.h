/* Everything that passes do differently from one device to another. A pass reads its numbers here,
 * and never asks what kind of device it runs on. */
#ifndef MB_GPU_TUNING_H
#define MB_GPU_TUNING_H

#include <stdbool.h>
#include <stdint.h>

/* What is known of a driver, and not a matter of taste. */
typedef struct mb_driver {
    bool is_software;         /* so the device's memory is the process's own */
    bool keeps_atomic_order;  /* a group's invocations take their turns in the same order always */
    bool uses_storage_blocks; /* in place of texel views: see shaders/interface.glsl */
    uint32_t loop_cap;        /* loop turns after which it ends an invocation, or UINT32_MAX */
} mb_driver;

typedef struct mb_tuning {
    uint32_t items_each; /* small items for an invocation, as item_index counts them */
    uint32_t scan_span;  /* texels for an invocation */

    /* How long a submission is. Sizes are in groups. */
    struct {
        double ms;                           /* to aim for */
        uint32_t first_slice, longest_slice; /* of a dispatch that may run long */
        uint32_t light_groups;               /* of all others together */
    } pace;

    struct {
        uint32_t group_size, fewest_runs, longest_run;
        uint32_t step;        /* pairs read at a time */
        bool runs_own_rows;   /* of counters, so that threads share no cache lines */
        bool ranks_by_atomic; /* 2D pictures count balls into cells, and skip the sort */
    } sort;

    struct {
        uint32_t tile_quads, color_tile_quads, tile_rows; /* the pixels that an invocation sums */
        uint32_t pieces_a_round;
        double pairs_a_round;        /* of a ball and a pixel */
        uint32_t crowd_step;         /* balls read at a time, where rows of cells hold many */
        uint32_t team, least_crowd;  /* invocations that share a tile, and the balls that ask it */
        bool shuffles_rows;          /* of groups, so that each thread gets a share of a clump */
        double sort_cost, tree_cost; /* in pairs, whatever the count */
        uint32_t least_chunked;      /* fewer balls are not worth the pipeline for chunks */
        bool far_whole_cells;        /* an invocation takes a cell's far field, not a block of it */
        uint32_t shade_rows, shade_quads;
        double ball_cost; /* of a picture, in the host's time for one sample of a contour */
    } picture;

    struct {
        uint32_t rounds, long_rounds;      /* recorded for usual rays, and for those that sum all */
        uint32_t max_work;                 /* loop turns a round */
        uint32_t max_rays;                 /* an invocation */
        uint32_t rays_a_pass;              /* of those, which share the reading of each ball */
        uint32_t crowded_lists;            /* times USUAL_LIST; each invocation holds one */
        uint32_t path_pixels, path_rounds; /* of glass and metal: an invocation's, and recorded */
        bool always_in_packets;            /* even rays that part ways share an invocation */
    } rays;

    struct {
        uint32_t slab;         /* vertices or triangles emitted at a time */
        uint32_t least_sieved; /* fewer balls are not worth the pipeline that sieves blocks */
    } mesh;
} mb_tuning;

/* A software driver runs few invocations at once and pays for each, so it gives each more work. */
mb_tuning mb_software_tuning(const mb_driver *driver);
mb_tuning mb_gpu_tuning(const mb_driver *driver);

#endif
