/* Work on a scene: what every job starts with, and then the job itself. */
#ifndef MB_ENGINE_WORK_H
#define MB_ENGINE_WORK_H

#include "engine/scene.h"

/* The waiting edits, then `steps` steps of motion, if any, then the derived planes and the
 * recorder, if any, which may use MB_BALL_INPUTS. */
typedef struct mb_work {
    mb_scene *scene;
    const mb_motion *motion;
    uint32_t steps;
    mb_recorder *recorder;
    const void *job;
    bool only_copies;          /* the recorder does, so it needs no derived plane */
    bool finds_densities;      /* the recorder does, as mb_density_record_on */
    bool is_quick;             /* so it runs as one submission, as a host's frame does */
    mb_submission *submission; /* if set, mb_work_run starts the work in it and does not wait */
} mb_work;

/* As mb_gpu_run, mb_gpu_prepare and mb_gpu_record. They check the motion. */
mb_status mb_work_run(const mb_work *work, mb_timing *timing, mb_error *error);
mb_status mb_work_prepare(const mb_work *work, mb_error *error);
mb_status mb_work_record(const mb_work *work, VkCommandBuffer commands, mb_error *error);

/* Only brings the derived planes up to date. */
mb_status mb_work_derive(mb_scene *scene, mb_error *error);

#endif
