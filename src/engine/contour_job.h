/* What the steps of mb_scene_contours share. */
#ifndef MB_ENGINE_CONTOUR_JOB_H
#define MB_ENGINE_CONTOUR_JOB_H

#include "engine/scene.h"
#include "geom/detail.h"

enum { MB_CONTOUR_BAND_SAMPLES = 7 << 20 };

typedef struct mb_contour_job {
    mb_scene *scene;
    const mb_picture *picture;
    uint32_t margin; /* pixels traced around the picture; with it they make the frame */
    mb_point pixel_size;
} mb_contour_job;

static inline mb_point mb_frame_to_scene(const mb_contour_job *j, mb_point point) {
    return (mb_point){j->picture->view.left + (point.x - j->margin) * j->pixel_size.x,
                      j->picture->view.top - (point.y - j->margin) * j->pixel_size.y};
}

/* Asks for dense samples where the balls are small or thin. */
mb_status mb_notice_balls(const mb_contour_job *j, mb_detail *detail, mb_error *error);

/* Gives contours that are still in the frame's pixels their colours and seams. */
mb_status mb_color_contours(const mb_contour_job *j, mb_contours *contours, mb_error *error);

#endif
