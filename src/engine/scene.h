/* The public objects' insides. */
#ifndef MB_ENGINE_SCENE_H
#define MB_ENGINE_SCENE_H

#include "passes/field/balls.h"
#include "passes/field/sort.h"
#include "passes/mesh/density.h"
#include "passes/picture/picture.h"
#include "passes/rays/rays.h"

struct mb_context {
    mb_gpu gpu;
};

enum { MB_PLANES = 3, MB_MAX_EDITS = 32, MB_MAX_EDITED_BALLS = 1024 };

/* A small change to the balls that waits to travel with the next commands. */
typedef struct mb_edit {
    uint32_t first, count;
    uint32_t source; /* an index into the scene's balls if `moves`, else into its `edited` */
    bool moves;
} mb_edit;

typedef float mb_texel_bits[4];

/* What the balls' looks hold as weights. */
typedef enum mb_weights {
    MB_WEIGHTS_GIVEN,
    MB_WEIGHTS_DIVIDED, /* by their densities, for MB_LIKE_SPLASHSURF */
    MB_WEIGHTS_STALE    /* divided before the balls or the field changed */
} mb_weights;

struct mb_scene {
    mb_gpu *gpu;
    mb_balls balls;
    mb_buffer storage;     /* the shapes, then the looks, then the velocities */
    mb_buffer host_buffer; /* drawn in place of the storage, if set */
    uint32_t host_stride;
    /* The first so many balls are at rest, and their velocities have yet to be written. A software
     * driver's memory costs nothing until then. */
    uint32_t resting_count;
    mb_buffer staging;

    uint32_t edit_count, edited_count;
    mb_edit edits[MB_MAX_EDITS];
    mb_texel_bits edited[MB_PLANES][MB_MAX_EDITED_BALLS];

    mb_buffer pixels, values;
    mb_sort sort;
    mb_weights weights;
    mb_density_pass density_pass;
    mb_picture_pass picture_pass;
    mb_ray_pass ray_pass;
};

/* Work on a scene: its waiting edits, then `steps` steps of motion, if any, then the recorder, if
 * any, which may use MB_BALL_BINDINGS. */
typedef struct mb_work {
    mb_scene *scene;
    const mb_motion *motion;
    uint32_t steps;
    mb_recorder *recorder;
    const void *job;
    bool ignores_weights; /* so densities that are out of date may stay so */
    bool uses_velocities; /* the recorder does */
} mb_work;

void mb_scene_outdate_densities(mb_scene *scene);
bool mb_scene_needs_densities(const mb_scene *scene);

/* As mb_gpu_run, mb_gpu_prepare and mb_gpu_record. They check the motion. */
mb_status mb_work_run(const mb_work *work, mb_timing *timing, mb_error *error);
mb_status mb_work_prepare(const mb_work *work, mb_error *error);
mb_status mb_work_record(const mb_work *work, VkCommandBuffer commands, mb_error *error);

/* Where a ball's texel of that plane lies in the storage, in bytes. */
VkDeviceSize mb_storage_offset(uint32_t capacity, int plane, size_t ball);

void mb_scene_record_edits(mb_batch *batch, const mb_scene *scene);

/* Errors: MB_ERROR_ARGUMENT while the scene draws a host's buffer. */
mb_status mb_scene_check_own_balls(const mb_scene *scene, mb_error *error);

/* Errors: MB_ERROR_ARGUMENT unless the box is finite and in order. */
mb_status mb_check_box(const mb_box *box, mb_error *error);

/* Ends the use of a host's buffer, and points the passes at the storage. */
void mb_scene_use_storage(mb_scene *scene);

#endif
