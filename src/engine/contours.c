/* Has the device sample the field for the host's tracing, and colours what that finds. */
#include "core/error.h"
#include "core/numbers.h"
#include "engine/scene.h"
#include "geom/tracing.h"
#include <stdlib.h>

enum { BAND_SAMPLES = 7 << 20, BALLS_AT_ONCE = 1 << 16, GRID_SAMPLES = 1 << 19 };

typedef struct job {
    mb_scene *scene;
    const mb_picture *picture;
    uint32_t margin; /* pixels traced around the picture; with it they make the frame */
    mb_point pixel_size;
} job;

static mb_point frame_to_scene(const job *j, mb_point point) {
    return (mb_point){j->picture->view.left + (point.x - j->margin) * j->pixel_size.x,
                      j->picture->view.top - (point.y - j->margin) * j->pixel_size.y};
}

static mb_point scene_to_frame(const job *j, const double point[2]) {
    return (mb_point){(point[0] - j->picture->view.left) / j->pixel_size.x + j->margin,
                      (j->picture->view.top - point[1]) / j->pixel_size.y + j->margin};
}

/* The radius of the finest detail that a ball gives the picture's plane, in pixels. */
static double detail_radius(const job *j, double radius, double weight, double lift2) {
    const mb_balls *balls = &j->scene->balls;
    /* A light ball shrinks at most as an inverse-square one does. That one always shows at its
     * centre, so balls of the other sign can shrink it to any size. */
    double strength = MB_MIN(fabs(weight) / balls->falloff.threshold, 1);
    if (mb_is_inverse_square(balls) && balls->traits.min_weight < 0) strength = 0;
    return sqrt(fabs(radius * radius * strength - lift2)) /
           MB_MAX(j->pixel_size.x, j->pixel_size.y);
}

static void notice_ball(const job *j, const mb_ball *ball, mb_detail *detail) {
    if (ball->radius == 0 || ball->weight == 0) return;
    const double height = ball->position[2] - j->picture->plane, offset = ball->offset;
    const mb_point centre = scene_to_frame(j, ball->position);
    mb_detail_notice(
        detail, centre, centre,
        detail_radius(j, ball->radius, ball->weight, height * height + offset * offset));
}

static mb_status notice_balls(const job *j, mb_detail *detail, mb_error *error) {
    const mb_traits *traits = &j->scene->balls.traits;
    if (j->scene->host_buffer.handle) { /* which is never read back */
        mb_detail_notice(detail, (mb_point){0, 0}, (mb_point){INFINITY, INFINITY},
                         detail_radius(j, traits->min_radius, traits->min_positive_weight, 0));
        return MB_OK;
    }
    const size_t count = mb_scene_count(j->scene);
    mb_ball *balls = malloc((MB_MIN(count, BALLS_AT_ONCE) + 1) * sizeof *balls);
    mb_status status = balls ? MB_OK : MB_FAIL_MEMORY(error);
    for (size_t first = 0; first < count && status == MB_OK; first += BALLS_AT_ONCE) {
        const size_t part = MB_MIN(count - first, BALLS_AT_ONCE);
        status = mb_scene_read_balls(j->scene, first, balls, part, error);
        for (size_t i = 0; i < part && status == MB_OK; i++) notice_ball(j, &balls[i], detail);
    }
    free(balls);
    return status;
}

/* Each sample is the centre of a pixel. */
static mb_status sample(const void *user, const mb_sample_grid *grid, float *values,
                        mb_error *error) {
    const job *j = user;
    const mb_point corner = {grid->first.x - grid->spacing / 2, grid->first.y - grid->spacing / 2};
    const mb_point from = frame_to_scene(j, corner);
    const mb_point to = frame_to_scene(j, (mb_point){corner.x + grid->columns * grid->spacing,
                                                     corner.y + grid->rows * grid->spacing});
    mb_picture picture = *j->picture;
    picture.progress = NULL;
    picture.width = grid->columns;
    picture.height = grid->rows;
    picture.view = (mb_view){from.x, to.y, to.x, from.y};
    return mb_render_values(j->scene, &picture, 0, grid->rows, values, error);
}

/* Every picture sorts all the balls, which a GPU does in far less time than the host needs for a
 * sample. */
static double picture_cost(const mb_scene *scene) {
    return 5e4 + scene->gpu->tuning.picture.ball_cost * scene->balls.count;
}

static mb_status trace(const job *j, const mb_contours_desc *desc, mb_contours *contours,
                       mb_error *error) {
    const mb_tracing tracing = {.sample = sample,
                                .user = j,
                                .call_cost = picture_cost(j->scene),
                                .threshold = (float)j->scene->balls.falloff.threshold,
                                .band_samples = BAND_SAMPLES,
                                .desc = desc ? *desc : (mb_contours_desc){0}};
    mb_detail detail;
    MB_TRY(mb_detail_create(j->picture->width + 2 * j->margin, j->picture->height + 2 * j->margin,
                            &detail, error));
    mb_status status = notice_balls(j, &detail, error);
    if (status == MB_OK) status = mb_trace(&tracing, &detail, contours, error);
    free(detail.steps);
    return status;
}

/* Each point takes the most opaque of the four pixels around it, as far as these rows hold them. */
static void pick_colors(const job *j, const mb_color *pixels, int first_row, int rows,
                        mb_contours *contours) {
    const int width = (int)j->picture->width, height = (int)j->picture->height;
    for (size_t i = 0; i < contours->point_count; i++) {
        const int right = (int)lround(contours->points[i].x) - (int)j->margin;
        const int below = (int)lround(contours->points[i].y) - (int)j->margin;
        for (int corner = 0; corner < 4; corner++) {
            const int x = MB_CLAMP(right - corner % 2, 0, width - 1);
            const int y = MB_CLAMP(below - corner / 2, 0, height - 1) - first_row;
            if (y >= 0 && y < rows && pixels[y * width + x].alpha > contours->colors[i].alpha)
                contours->colors[i] = pixels[y * width + x];
        }
    }
}

static bool create_grid(const mb_picture *picture, mb_color_grid *grid) {
    grid->step = (uint32_t)ceil(sqrt((double)picture->width * picture->height / GRID_SAMPLES));
    grid->columns = mb_divide_up(picture->width, grid->step);
    grid->rows = mb_divide_up(picture->height, grid->step);
    grid->colors = malloc((size_t)grid->columns * grid->rows * sizeof *grid->colors);
    return grid->colors;
}

/* A glow's halo is no part of its shape. */
static void fill_grid(const job *j, const mb_color *pixels, int first_row, int rows,
                      mb_contours *contours) {
    const mb_color_grid *grid = &contours->color_grid;
    const uint8_t least_alpha = j->picture->style == MB_STYLE_GLOW ? UINT8_MAX : 1;
    const size_t first = (size_t)first_row, end = first + (size_t)rows;
    for (size_t y = mb_divide_up(first, grid->step); y * grid->step < end; y++) {
        const mb_color *row = pixels + (y * grid->step - first) * j->picture->width;
        for (size_t x = 0; x < grid->columns; x++) {
            const mb_color color = row[x * grid->step];
            grid->colors[y * grid->columns + x] =
                color.alpha >= least_alpha ? color : (mb_color){0};
        }
    }
}

/* Draws the picture in `style` on no background, for the grid and, unless it glows, the points. */
static mb_status take_colors(const job *j, mb_style style, mb_contours *contours, mb_error *error) {
    mb_picture bare = *j->picture;
    bare.style = style;
    bare.background = (mb_color){0};
    bare.antialias = true;
    /* A thinner line could pass between the grid's samples. */
    bare.line_width = fmaxf(bare.line_width, (float)contours->color_grid.step);
    const uint32_t band_rows = MB_MIN(BAND_SAMPLES / bare.width, bare.height);
    mb_color *pixels = malloc((size_t)band_rows * bare.width * sizeof *pixels);
    mb_status status = pixels ? MB_OK : MB_FAIL_MEMORY(error);
    for (uint32_t first = 0; first < bare.height && status == MB_OK; first += band_rows) {
        const uint32_t rows = MB_MIN(band_rows, bare.height - first);
        status = mb_render_rows(j->scene, &bare, first, rows, pixels, error);
        if (status != MB_OK) break;
        if (style != MB_STYLE_GLOW) pick_colors(j, pixels, (int)first, (int)rows, contours);
        fill_grid(j, pixels, (int)first, (int)rows, contours);
    }
    free(pixels);
    return status;
}

static mb_status add_colors(const job *j, mb_contours *contours, mb_error *error) {
    contours->colors = calloc(contours->point_count, sizeof *contours->colors);
    if (!contours->colors || !create_grid(j->picture, &contours->color_grid))
        return MB_FAIL_MEMORY(error);
    const mb_style style = j->picture->style;
    MB_TRY(take_colors(j, style == MB_STYLE_OUTLINE ? style : MB_STYLE_FLAT, contours, error));
    if (style == MB_STYLE_GLOW) MB_TRY(take_colors(j, style, contours, error));

    /* A point in the margin may have no coloured pixel near; it follows its neighbour. */
    mb_color before = MB_DEFAULT_COLOR;
    for (size_t i = 0; i < contours->point_count; i++) {
        if (contours->colors[i].alpha > 0) before = contours->colors[i];
        before.alpha = UINT8_MAX;
        contours->colors[i] = before;
    }
    return MB_OK;
}

static void move_to_scene(const job *j, mb_contours *contours) {
    for (size_t i = 0; i < contours->point_count; i++)
        contours->points[i] = frame_to_scene(j, contours->points[i]);
    for (size_t i = 0; i < contours->curve_count; i++) {
        mb_curve *curve = &contours->curves[i];
        *curve = (mb_curve){
            frame_to_scene(j, curve->start),
            {frame_to_scene(j, curve->controls[0]), frame_to_scene(j, curve->controls[1])}};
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
    const uint32_t margin = picture->style == MB_STYLE_OUTLINE ? (uint32_t)ceilf(half_line) + 1 : 0;
    const job j = {.scene = scene,
                   .picture = picture,
                   .margin = margin,
                   .pixel_size = {(view->right - view->left) / picture->width,
                                  (view->top - view->bottom) / picture->height}};
    MB_TRY(trace(&j, desc, contours, error));
    const bool has_colors = contours->count > 0 && picture->style != MB_STYLE_MASK;
    const mb_status status = has_colors ? add_colors(&j, contours, error) : MB_OK;
    if (status != MB_OK) mb_contours_free(contours);
    move_to_scene(&j, contours);
    return status;
}
