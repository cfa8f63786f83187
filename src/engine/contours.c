/* Has the device sample the field for the host's tracing, a group at a time. */
#include "core/numbers.h"
#include "core/styles.h"
#include "engine/contour_job.h"
#include "engine/render.h"
#include "geom/outlines.h"
#include "geom/tracing.h"

#include <stdlib.h>

typedef struct group_job {
    const mb_contour_job *whole;
    const mb_contours_desc *desc;
    uint32_t group;
} group_job;

/* Each sample is the centre of a pixel. */
static mb_status sample(const void *user, const mb_sample_grid *grid, float *values,
                        mb_error *error) {
    const group_job *job = user;
    const mb_contour_job *j = job->whole;
    const mb_point corner = {grid->first.x - grid->spacing / 2, grid->first.y - grid->spacing / 2};
    const mb_point from = mb_frame_to_scene(j, corner);
    const mb_point to = mb_frame_to_scene(j, (mb_point){corner.x + grid->columns * grid->spacing,
                                                        corner.y + grid->rows * grid->spacing});
    mb_picture picture = *j->picture;
    picture.progress = NULL;
    picture.width = grid->columns;
    picture.height = grid->rows;
    picture.view = (mb_view){from.x, to.y, to.x, from.y};
    return mb_render_group_values(j->scene, &picture, job->group, values, error);
}

static bool report(void *user, double fraction) {
    const group_job *job = user;
    const uint32_t groups = job->whole->scene->balls.traits.last_group + 1;
    return !job->desc || !job->desc->progress ||
           job->desc->progress(job->desc->user, (job->group + fraction) / groups);
}

/* Every picture sorts all the balls, which a GPU does in far less time than the host needs for a
 * sample. */
static double picture_cost(const mb_scene *scene) {
    return 5e4 + scene->gpu->tuning.picture.ball_cost * scene->balls.count;
}

static mb_status trace_group(group_job job, mb_detail *detail, mb_contours *contours,
                             mb_error *error) {
    const mb_scene *scene = job.whole->scene;
    const mb_tracing tracing = {.sample = sample,
                                .user = &job,
                                .call_cost = picture_cost(scene),
                                .threshold = (float)scene->balls.falloff.threshold,
                                .band_samples = MB_CONTOUR_BAND_SAMPLES,
                                .desc = {.progress = report, .user = &job}};
    mb_contours found = {0};
    mb_status status = mb_trace(&tracing, detail, &found, error);
    if (status == MB_OK) status = mb_contours_take(contours, &found, job.group, error);
    mb_contours_free(&found);
    return status;
}

static mb_status trace(const mb_contour_job *j, const mb_contours_desc *desc, mb_contours *contours,
                       mb_error *error) {
    mb_detail detail;
    MB_TRY(mb_detail_create(j->picture->width + 2 * j->margin, j->picture->height + 2 * j->margin,
                            &detail, error));
    mb_status status = mb_notice_balls(j, &detail, error);
    const mb_traits *traits = &j->scene->balls.traits;
    for (uint32_t group = 0; group <= traits->last_group && status == MB_OK; group++)
        if (traits->group_counts[group] > 0 || group == traits->last_group)
            status = trace_group((group_job){j, desc, group}, &detail, contours, error);
    free(detail.steps);
    return status;
}

static void move_to_scene(const mb_contour_job *j, mb_contours *contours) {
    for (size_t i = 0; i < contours->point_count; i++)
        contours->points[i] = mb_frame_to_scene(j, contours->points[i]);
    for (size_t i = 0; i < contours->curve_count; i++) {
        mb_curve *curve = &contours->curves[i];
        *curve = (mb_curve){
            mb_frame_to_scene(j, curve->start),
            {mb_frame_to_scene(j, curve->controls[0]), mb_frame_to_scene(j, curve->controls[1])}};
    }
}

mb_status mb_scene_contours(mb_scene *scene, const mb_picture *picture,
                            const mb_contours_desc *desc, mb_contours *contours, mb_error *error) {
    MB_REQUIRE(error, contours);
    *contours = (mb_contours){0};
    MB_REQUIRE(error, scene);
    if (desc) MB_REQUIRE_UNRESERVED(error, desc);
    MB_TRY(mb_picture_check(picture, error));
    if (picture->dims != 2)
        return MB_FAIL(error, MB_ERROR_UNSUPPORTED, "contours need a 2D picture or a 2D slice");

    const mb_view *view = &picture->view;
    const float half_line = fminf(picture->line_width / 2, MB_MAX_SIDE);
    const uint32_t margin =
        mb_has_style(picture, MB_STYLE_OUTLINE) ? (uint32_t)ceilf(half_line) + 1 : 0;
    const mb_contour_job j = {.scene = scene,
                              .picture = picture,
                              .margin = margin,
                              .pixel_size = {(view->right - view->left) / picture->width,
                                             (view->top - view->bottom) / picture->height}};
    mb_status status = trace(&j, desc, contours, error);
    if (status == MB_OK) status = mb_color_contours(&j, contours, error);
    if (status != MB_OK) mb_contours_free(contours);
    move_to_scene(&j, contours);
    return status;
}
