/* Tells the tracing where balls are too small or thin for a sample a pixel. */
#include "core/element.h"
#include "core/numbers.h"
#include "engine/contour_job.h"

#include <stdlib.h>

enum { BALLS_AT_ONCE = 1 << 16, BLOCK_PIXELS = MB_BLOCK_CORNERS / MB_SQUARES_PER_PIXEL };

static mb_point scene_to_frame(const mb_contour_job *j, double x, double y) {
    return (mb_point){(x - j->picture->view.left) / j->pixel_size.x + j->margin,
                      (j->picture->view.top - y) / j->pixel_size.y + j->margin};
}

/* The radius of the finest detail that a ball gives the picture's plane, in pixels. */
static double detail_radius(const mb_contour_job *j, double radius, double weight, double lift2) {
    const mb_balls *balls = &j->scene->balls;
    /* A light ball shrinks at most as an inverse-square one does. That one always shows at its
     * centre, so balls of the other sign can shrink it to any size. */
    double strength = MB_MIN(fabs(weight) / balls->falloff.threshold, 1);
    if (mb_is_inverse_square(balls) && balls->traits.min_weight < 0) strength = 0;
    return sqrt(fabs(radius * radius * strength - lift2)) /
           MB_MAX(j->pixel_size.x, j->pixel_size.y);
}

static void notice_ball(const mb_contour_job *j, const mb_ball *ball, mb_detail *detail) {
    const double height = ball->position[2] - j->picture->plane, offset = ball->offset;
    const mb_point centre = scene_to_frame(j, ball->position[0], ball->position[1]);
    mb_detail_notice(
        detail, centre, centre,
        detail_radius(j, ball->radius, ball->weight, height * height + offset * offset));
}

/* Halves this part of the frame down to blocks, and notices those that the shape reaches. */
static void notice_reach(const mb_contour_job *j, const mb_element *shape, double radius,
                         mb_point low, mb_point high, mb_detail *detail) {
    const mb_point from = mb_frame_to_scene(j, low), to = mb_frame_to_scene(j, high);
    const mb_box box = {{from.x, to.y, j->picture->plane}, {to.x, from.y, j->picture->plane}};
    if (low.x > high.x || low.y > high.y || mb_element_least_q2(shape, &box) >= 1) return;
    if (fmax(high.x - low.x, high.y - low.y) <= BLOCK_PIXELS) {
        mb_detail_notice(detail, low, high, radius);
        return;
    }
    mb_point first_end = high, second_start = low;
    if (high.x - low.x > high.y - low.y)
        first_end.x = second_start.x = (low.x + high.x) / 2;
    else
        first_end.y = second_start.y = (low.y + high.y) / 2;
    notice_reach(j, shape, radius, low, first_end, detail);
    notice_reach(j, shape, radius, second_start, high, detail);
}

/* The least q on the picture's plane. */
static double least_q(const mb_contour_job *j, const mb_element *shape) {
    const double towards[] = {0, 0, j->picture->plane > shape->centre[2] ? 1 : -1};
    const mb_element ball = mb_element_ahead(shape, towards);
    return fmax((j->picture->plane - ball.centre[2]) * towards[2], 0) / ball.support;
}

static void notice_shape(const mb_contour_job *j, const mb_ball *ball, const mb_shape *shape,
                         mb_detail *detail) {
    const mb_falloff *falloff = &j->scene->balls.falloff;
    mb_form form;
    const mb_element element = mb_element_of(falloff, ball, shape, &form);
    const double thickness = mb_thickness(shape, ball->radius);
    const double lift = least_q(j, &element) * thickness * falloff->support_scale;
    const double radius = detail_radius(j, thickness, ball->weight, lift * lift);
    if (mb_detail_step_for(radius) == MB_WIDEST_STEP) return;
    const double x = ball->position[0], y = ball->position[1], reach = element.support;
    const mb_point low = scene_to_frame(j, x - reach, y + reach);
    const mb_point high = scene_to_frame(j, x + reach, y - reach);
    notice_reach(j, &element, radius, (mb_point){fmax(low.x, 0), fmax(low.y, 0)},
                 (mb_point){fmin(high.x, j->picture->width + 2.0 * j->margin),
                            fmin(high.y, j->picture->height + 2.0 * j->margin)},
                 detail);
}

mb_status mb_notice_balls(const mb_contour_job *j, mb_detail *detail, mb_error *error) {
    const mb_traits *traits = &j->scene->balls.traits;
    if (j->scene->host_buffer.handle) { /* which is never read back */
        mb_detail_notice(detail, (mb_point){0, 0}, (mb_point){INFINITY, INFINITY},
                         detail_radius(j, traits->min_thickness, traits->min_positive_weight, 0));
        return MB_OK;
    }
    const size_t count = mb_scene_count(j->scene), room = MB_MIN(count, BALLS_AT_ONCE) + 1;
    mb_ball *balls = malloc(room * sizeof *balls);
    mb_shape *shapes = malloc(room * sizeof *shapes);
    mb_status status = balls && shapes ? MB_OK : MB_FAIL_MEMORY(error);
    for (size_t first = 0; first < count && status == MB_OK; first += BALLS_AT_ONCE) {
        const size_t part = MB_MIN(count - first, BALLS_AT_ONCE);
        status = mb_scene_read_elements(j->scene, first, part, balls, shapes, NULL, error);
        for (size_t i = 0; i < part && status == MB_OK; i++) {
            if (balls[i].radius == 0 || balls[i].weight == 0) continue;
            if (mb_shape_is_plain(&shapes[i]))
                notice_ball(j, &balls[i], detail);
            else
                notice_shape(j, &balls[i], &shapes[i], detail);
        }
    }
    free(balls);
    free(shapes);
    return status;
}
