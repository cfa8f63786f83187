/* Colours contours from pictures of each group alone. */
#include "core/numbers.h"
#include "core/styles.h"
#include "engine/contour_job.h"

#include <stdlib.h>

enum { GRID_SAMPLES = 1 << 19 };

typedef struct painter {
    const mb_contour_job *job;
    mb_contours *contours;
    uint32_t group;
    size_t first_point, end_point; /* of that group */
} painter;

/* Some rows of a picture. */
typedef struct band {
    mb_style style;
    mb_color *pixels;
    int first_row, rows;
} band;

/* Each point takes the most opaque of the four pixels around it, as far as the band holds them. A
 * point lies on a seam if the group alone would cover them all. */
static void pick_colors(const painter *p, const band *b) {
    const mb_contour_job *j = p->job;
    mb_contours *contours = p->contours;
    const int width = (int)j->picture->width, height = (int)j->picture->height;
    for (size_t i = p->first_point; i < p->end_point; i++) {
        const int right = (int)lround(contours->points[i].x) - (int)j->margin;
        const int below = (int)lround(contours->points[i].y) - (int)j->margin;
        for (int corner = 0; corner < 4; corner++) {
            const int x = right - corner % 2, y = below - corner / 2;
            const int row = MB_CLAMP(y, 0, height - 1) - b->first_row;
            if (row < 0 || row >= b->rows) continue;
            const mb_color pixel = b->pixels[row * width + MB_CLAMP(x, 0, width - 1)];
            if (pixel.alpha > contours->colors[i].alpha) contours->colors[i] = pixel;
            if (contours->seams && b->style == MB_STYLE_FLAT)
                contours->seams[i] &=
                    pixel.alpha == UINT8_MAX && x >= 0 && x < width && y >= 0 && y < height;
        }
    }
}

/* A glow's halo is no part of its shape. */
static void fill_grid(const painter *p, const band *b) {
    const mb_color_grid *grid = &p->contours->color_grid;
    mb_color *layer = grid->colors + (size_t)p->group * grid->columns * grid->rows;
    const uint8_t least_alpha = b->style == MB_STYLE_GLOW ? UINT8_MAX : 1;
    const size_t first = (size_t)b->first_row, end = first + (size_t)b->rows;
    for (size_t y = mb_divide_up(first, grid->step); y * grid->step < end; y++) {
        const mb_color *row = b->pixels + (y * grid->step - first) * p->job->picture->width;
        for (size_t x = 0; x < grid->columns; x++)
            if (row[x * grid->step].alpha >= least_alpha)
                layer[y * grid->columns + x] = row[x * grid->step];
    }
}

/* Draws the picture in `style` on no background. A glow serves only the grid. */
static mb_status take_colors(const painter *p, mb_style style, bool fills_grid, mb_error *error) {
    mb_picture bare = mb_picture_of_group(*p->job->picture, p->group);
    bare.style = style;
    bare.background = (mb_color){0};
    bare.backdrop = MB_BACKDROP_COLOR;
    bare.antialias = true;
    /* A thinner line could pass between the grid's samples. */
    bare.line_width = fmaxf(bare.line_width, (float)p->contours->color_grid.step);
    const uint32_t band_rows = MB_MIN(MB_CONTOUR_BAND_SAMPLES / bare.width, bare.height);
    mb_color *pixels = malloc((size_t)band_rows * bare.width * sizeof *pixels);
    mb_status status = pixels ? MB_OK : MB_FAIL_MEMORY(error);
    for (uint32_t first = 0; first < bare.height && status == MB_OK; first += band_rows) {
        const uint32_t rows = MB_MIN(band_rows, bare.height - first);
        status = mb_render_rows(p->job->scene, &bare, first, rows, pixels, error);
        if (status != MB_OK) break;
        const band drawn = {style, pixels, (int)first, (int)rows};
        if (style != MB_STYLE_GLOW) pick_colors(p, &drawn);
        if (fills_grid) fill_grid(p, &drawn);
    }
    free(pixels);
    return status;
}

/* Seams run through the inside of a group alone, which its outline does not show. */
static mb_status color_group(const painter *p, mb_error *error) {
    const mb_style style = mb_style_of(p->job->picture, p->group);
    if (style != MB_STYLE_OUTLINE || p->contours->seams)
        MB_TRY(take_colors(p, MB_STYLE_FLAT, style != MB_STYLE_GLOW, error));
    if (style == MB_STYLE_OUTLINE || style == MB_STYLE_GLOW)
        MB_TRY(take_colors(p, style, true, error));

    /* A point in the margin may have no coloured pixel near; it follows its neighbour. */
    mb_color before = MB_DEFAULT_COLOR;
    for (size_t i = p->first_point; i < p->end_point; i++) {
        if (p->contours->colors[i].alpha > 0) before = p->contours->colors[i];
        before.alpha = UINT8_MAX;
        p->contours->colors[i] = before;
    }
    return MB_OK;
}

static mb_status allocate(const mb_picture *picture, mb_contours *contours, mb_error *error) {
    const uint32_t last_group = contours->contours[contours->count - 1].group;
    mb_color_grid *grid = &contours->color_grid;
    grid->step = (uint32_t)ceil(sqrt((double)picture->width * picture->height / GRID_SAMPLES));
    grid->columns = mb_divide_up(picture->width, grid->step);
    grid->rows = mb_divide_up(picture->height, grid->step);
    grid->colors =
        calloc((size_t)grid->columns * grid->rows * (last_group + 1), sizeof *grid->colors);
    contours->colors = calloc(contours->point_count, sizeof *contours->colors);
    if (!grid->colors || !contours->colors) return MB_FAIL_MEMORY(error);
    if (contours->contours[0].group == last_group) return MB_OK;
    contours->seams = malloc(contours->point_count * sizeof *contours->seams);
    if (!contours->seams) return MB_FAIL_MEMORY(error);
    for (size_t i = 0; i < contours->point_count; i++) contours->seams[i] = true;
    return MB_OK;
}

mb_status mb_color_contours(const mb_contour_job *j, mb_contours *contours, mb_error *error) {
    const bool is_grouped = j->scene->balls.traits.last_group > 0;
    if (contours->count == 0 || (!is_grouped && mb_style_of(j->picture, 0) == MB_STYLE_MASK))
        return MB_OK;
    mb_status status = allocate(j->picture, contours, error);
    const mb_contour *loop = contours->contours, *end = loop + contours->count;
    for (size_t first_point = 0; loop < end && status == MB_OK;) {
        painter p = {j, contours, loop->group, first_point, first_point};
        for (; loop < end && loop->group == p.group; loop++) p.end_point += loop->point_count;
        first_point = p.end_point;
        if (is_grouped) mb_scene_select_group(j->scene, (int)p.group);
        status = color_group(&p, error);
    }
    mb_scene_select_group(j->scene, MB_ALL_GROUPS);
    return status;
}
