/* Samples the field band by band, as densely as its detail needs, and traces it on the host. */
#include "core/error.h"
#include "core/numbers.h"
#include "engine/scene.h"
#include "geom/outlines.h"
#include "geom/squares.h"
#include <stdlib.h>
#include <string.h>

enum {
    BAND_SAMPLES = 1 << 23,
    SAMPLES_PER_RADIUS = 3, /* with fewer, a ball could hide between them */
};

typedef struct job {
    mb_scene *scene;
    const mb_picture *picture;
    mb_contours_desc desc;
    uint32_t margin;        /* pixels traced around the picture; with it they make the frame */
    uint32_t width, height; /* of the frame */
    mb_point pixel_size;
} job;

static mb_point frame_to_scene(const job *j, mb_point point) {
    return (mb_point){j->picture->view.left + (point.x - j->margin) * j->pixel_size.x,
                      j->picture->view.top - (point.y - j->margin) * j->pixel_size.y};
}

/* The fewest samples a pixel, along each axis, that notice every ball. */
static uint32_t least_density(const job *j) {
    const mb_balls *balls = &j->scene->balls;
    /* A light ball shrinks at most as an inverse-square one does. */
    const double strength = balls->traits.min_positive_weight / balls->falloff.threshold;
    const double radius = balls->traits.min_radius * sqrt(fmin(strength, 1));
    const double needed = SAMPLES_PER_RADIUS * fmax(j->pixel_size.x, j->pixel_size.y);
    uint32_t density = 1;
    while (radius * density < needed && density < MB_SQUARES_PER_PIXEL) density *= 2;
    return density;
}

/* A band of samples is wider than a picture may be, so it is kept as tiles side by side. */
typedef struct band {
    uint32_t density, columns, tile_columns;
    uint32_t first_row, rows;
    float *tiles, *row;
} band;

static mb_status sample_band(const job *j, const band *b, mb_error *error) {
    for (uint32_t first = 0; first < b->columns; first += b->tile_columns) {
        mb_picture tile = *j->picture;
        tile.width = MB_MIN(b->tile_columns, b->columns - first);
        tile.height = b->rows;
        /* Sample 1 lies on the frame's edge, in the middle of its pixel of the tile. */
        const double step = 1.0 / b->density, x = first - 1.5, y = b->first_row - 1.5;
        const mb_point from = frame_to_scene(j, (mb_point){x * step, y * step});
        const mb_point to =
            frame_to_scene(j, (mb_point){(x + tile.width) * step, (y + tile.height) * step});
        tile.view = (mb_view){from.x, to.y, to.x, from.y};
        MB_TRY(mb_render_values(j->scene, &tile, 0, b->rows, b->tiles + (size_t)first * b->rows,
                                error));
    }
    return MB_OK;
}

static const float *gather_row(const band *b, size_t row) {
    for (size_t first = 0; first < b->columns; first += b->tile_columns) {
        const size_t width = MB_MIN(b->tile_columns, b->columns - first);
        memcpy(b->row + first, b->tiles + first * b->rows + row * width, width * sizeof *b->row);
    }
    return b->row;
}

/* Stops early once the samples prove too sparse. */
static mb_status march_bands(const job *j, uint32_t density, mb_squares *squares, mb_error *error) {
    const uint32_t rows = mb_squares_samples(j->height, density);
    band b = {.density = density, .columns = mb_squares_samples(j->width, density)};
    b.tile_columns = mb_divide_up(b.columns, mb_divide_up(b.columns, MB_MAX_SIDE));
    const uint32_t band_count = mb_divide_up(rows, MB_MIN(BAND_SAMPLES / b.columns, MB_MAX_SIDE));
    const uint32_t band_rows = mb_divide_up(rows, band_count);
    b.row = malloc(((size_t)band_rows + 1) * b.columns * sizeof *b.row);
    if (!b.row) return MB_FAIL_MEMORY(error);
    b.tiles = b.row + b.columns;

    mb_status status = MB_OK;
    for (uint32_t row = 0; row < rows && status == MB_OK && !mb_squares_too_sparse(squares);
         row++) {
        if (row % band_rows == 0) {
            b.first_row = row;
            b.rows = MB_MIN(band_rows, rows - row);
            status = sample_band(j, &b, error);
            if (j->desc.progress && !j->desc.progress(j->desc.user, (double)row / rows))
                status = MB_FAIL(error, MB_ERROR_CANCELLED, "cancelled");
        }
        if (status == MB_OK)
            status = mb_squares_add_row(squares, gather_row(&b, row - b.first_row), error);
    }
    free(b.row);
    return status;
}

/* Gives the contours in the frame's pixels, unless the density is too low. */
static mb_status trace(const job *j, uint32_t density, mb_contours *contours, bool *too_sparse,
                       mb_error *error) {
    mb_outlines outlines = {.corner = {j->width, j->height}};
    mb_loops loops = {.sink = mb_outlines_add, .user = &outlines};
    mb_squares *squares = NULL;
    MB_TRY(mb_squares_create(j->width, j->height, density, (float)j->scene->balls.falloff.threshold,
                             &loops, &squares, error));
    mb_status status = march_bands(j, density, squares, error);
    *too_sparse = mb_squares_too_sparse(squares);
    if (status == MB_OK && !*too_sparse)
        status = mb_outlines_finish(&outlines, &loops, contours, error);
    mb_squares_destroy(squares);
    mb_loops_free(&loops);
    mb_outlines_free(&outlines);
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

static mb_status add_colors(const job *j, mb_contours *contours, mb_error *error) {
    mb_picture flat = *j->picture;
    flat.style = MB_STYLE_FLAT;
    flat.background = (mb_color){0};
    flat.antialias = true;
    const uint32_t band_rows = MB_MIN(BAND_SAMPLES / flat.width, flat.height);
    mb_color *pixels = malloc((size_t)band_rows * flat.width * sizeof *pixels);
    contours->colors = calloc(contours->point_count, sizeof *contours->colors);
    mb_status status = pixels && contours->colors ? MB_OK : MB_FAIL_MEMORY(error);
    for (uint32_t first = 0; first < flat.height && status == MB_OK; first += band_rows) {
        const uint32_t rows = MB_MIN(band_rows, flat.height - first);
        status = mb_render_rows(j->scene, &flat, first, rows, pixels, error);
        if (status == MB_OK) pick_colors(j, pixels, (int)first, (int)rows, contours);
    }
    free(pixels);
    MB_TRY(status);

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

static mb_status find_contours(const job *j, mb_contours *contours, mb_error *error) {
    uint32_t density = least_density(j);
    for (bool too_sparse = true; too_sparse; density *= 2)
        MB_TRY(trace(j, density, contours, &too_sparse, error));
    if (contours->count > 0 && j->picture->style != MB_STYLE_MASK)
        MB_TRY(add_colors(j, contours, error));
    move_to_scene(j, contours);
    return MB_OK;
}

mb_status mb_scene_contours(mb_scene *scene, const mb_picture *picture,
                            const mb_contours_desc *desc, mb_contours *contours, mb_error *error) {
    MB_REQUIRE(error, contours);
    *contours = (mb_contours){0};
    MB_REQUIRE(error, scene);
    MB_TRY(mb_picture_check(picture, error));
    if (picture->dims != 2)
        return MB_FAIL(error, MB_ERROR_UNSUPPORTED, "contours need a 2D picture or a 2D slice");

    const mb_view *view = &picture->view;
    const float half_line = fminf(picture->line_width / 2, MB_MAX_SIDE);
    const uint32_t margin = picture->style == MB_STYLE_OUTLINE ? (uint32_t)ceilf(half_line) + 1 : 0;
    const job j = {.scene = scene,
                   .picture = picture,
                   .desc = desc ? *desc : (mb_contours_desc){0},
                   .margin = margin,
                   .width = picture->width + 2 * margin,
                   .height = picture->height + 2 * margin,
                   .pixel_size = {(view->right - view->left) / picture->width,
                                  (view->top - view->bottom) / picture->height}};
    const mb_status status = find_contours(&j, contours, error);
    if (status != MB_OK) mb_contours_free(contours);
    return status;
}
