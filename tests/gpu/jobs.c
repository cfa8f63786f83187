#include "gpu/jobs.h"

#include "core/error.h"
#include "gpu/pictures.h"

#include <metaballs/contours.h>
#include <metaballs/mesh.h>
#include <metaballs/sample.h>

enum { MAX_PIXELS = 1 << 20, SAMPLED = 50 };

static mb_color pixels[MAX_PIXELS];

static void add_up_pixels(job_run *run) {
    for (size_t i = 0; i < (size_t)run->side * run->side; i++) run->digest += pixels[i].green;
}

static mb_status draw_framed(job_run *run, mb_picture picture, mb_error *error) {
    mb_box extent;
    MB_TRY(mb_scene_extent(run->scene, picture.dims, 0, &extent, error));
    mb_picture_frame(&picture, &extent);
    MB_TRY(mb_render(run->scene, &picture, pixels, error));
    add_up_pixels(run);
    return MB_OK;
}

static mb_status draw(job_run *run, int dims, mb_error *error) {
    mb_picture picture = pixel_picture(run->side, run->side);
    picture.dims = dims;
    picture.style = MB_STYLE_GLOSSY;
    return draw_framed(run, picture, error);
}

static mb_status draw_amid_images(job_run *run, mb_picture picture, mb_error *error) {
    const mb_color backdrop[] = {{200, 90, 0, 255}, {0, 160, 200, 255}};
    MB_TRY(mb_scene_set_backdrop(run->scene, backdrop, 2, 1, error));
    MB_TRY(mb_scene_set_environment(run->scene, (float[]){2, 2, 2, 0.2F, 0.1F, 0}, 1, 2, error));
    picture.backdrop = MB_BACKDROP_IMAGE;
    return draw_framed(run, picture, error);
}

/* Shapes in groups, whose styles bring in the seams, the mirrors and an outline's flood. */
static mb_status draw_2d_looks(job_run *run, mb_error *error) {
    const double centres[] = {0, 0, 2, 1, 4, 0};
    const mb_shape shapes[] = {{.box = {1}}, {.scale = {1, 2, 1}}, {.box = {0.5F, 0.5F}}};
    const mb_ball_arrays balls = {.count = 3,
                                  .dims = 2,
                                  .positions = {centres, 2 * sizeof *centres, MB_FLOAT64},
                                  .shapes = shapes,
                                  .shape_stride = sizeof *shapes,
                                  .groups = (uint8_t[]){0, 1, 2},
                                  .group_stride = 1};
    const mb_style styles[MB_MAX_GROUPS] = {MB_STYLE_GLASS, MB_STYLE_METAL, MB_STYLE_OUTLINE};
    mb_picture picture = pixel_picture(run->side, run->side);
    picture.group_styles = styles;
    picture.line_width = 5;
    MB_TRY(mb_scene_set_arrays(run->scene, &balls, error));
    return draw_amid_images(run, picture, error);
}

static mb_status draw_3d_looks(job_run *run, mb_error *error) {
    mb_picture picture = pixel_picture(run->side, run->side);
    picture.dims = 3;
    picture.style = MB_STYLE_GLASS;
    picture.floor.shown = true;
    return draw_amid_images(run, picture, error);
}

static mb_status draw_2d(job_run *run, mb_error *error) {
    return draw(run, 2, error);
}

static mb_status draw_far_field(job_run *run, mb_error *error) {
    const mb_field field = field_with(MB_KERNEL_INVERSE_SQUARE);
    MB_TRY(mb_scene_set_field(run->scene, &field, error));
    return draw(run, 2, error);
}

static mb_status draw_liquid(job_run *run, mb_error *error) {
    mb_field field = mb_field_default();
    field.surface = MB_SURFACE_LIQUID;
    field.dims = 2;
    MB_TRY(mb_scene_set_field(run->scene, &field, error));
    return draw(run, 2, error);
}

static mb_status draw_3d(job_run *run, mb_error *error) {
    return draw(run, 3, error);
}

static mb_status edit_and_move(job_run *run, mb_error *error) {
    const mb_motion fall = {.seconds = 1, .bounds.high = {9, 9}, .gravity = {0, -1}};
    mb_ball last;
    MB_TRY(mb_scene_reserve(run->scene, run->count + 1, error));
    MB_TRY(mb_scene_write_balls(run->scene, run->count, run->balls, 1, error));
    MB_TRY(mb_scene_step(run->scene, &fall, 2, error));
    MB_TRY(mb_scene_read_balls(run->scene, run->count, &last, 1, error));
    run->digest = last.position[0] + last.position[1];
    return MB_OK;
}

/* Two groups, an obstacle and cohesion bring in every pass. */
static mb_status flow(job_run *run, mb_error *error) {
    const double centres[] = {1, 2, 1.5, 2, 1, 0};
    const mb_ball_arrays balls = {.count = 3,
                                  .dims = 2,
                                  .positions = {centres, 2 * sizeof *centres, MB_FLOAT64},
                                  .groups = (uint8_t[]){0, 1, 0},
                                  .group_stride = 1,
                                  .fixed = (bool[]){false, false, true},
                                  .fixed_stride = sizeof(bool)};
    const mb_motion fall = {.kind = MB_MOTION_LIQUID,
                            .seconds = 0.005,
                            .bounds.high = {9, 9},
                            .gravity = {0, -1},
                            .cohesion = 0.5};
    mb_ball first;
    MB_TRY(mb_scene_set_arrays(run->scene, &balls, error));
    MB_TRY(mb_scene_step(run->scene, &fall, 1, error));
    MB_TRY(mb_scene_read_balls(run->scene, 0, &first, 1, error));
    run->digest = first.position[1] + first.velocity[1];
    return MB_OK;
}

static mb_status start_and_collect(job_run *run, mb_error *error) {
    const mb_picture picture = pixel_picture(run->side, run->side);
    const mb_motion fall = {
        .seconds = 1, .bounds.high = {run->side, run->side}, .gravity = {0, -1}};
    while (mb_render_pending(run->scene).count > 0) /* left by a run that failed */
        MB_TRY(mb_render_collect(run->scene, NULL, 0, 0, 0, error));
    MB_TRY(mb_render_start(run->scene, NULL, &picture, error));
    MB_TRY(mb_render_start(run->scene, &fall, &picture, error));
    for (int i = 0; i < 2; i++)
        MB_TRY(mb_render_collect(run->scene, pixels, run->side, run->side, 0, error));
    add_up_pixels(run);
    return MB_OK;
}

static mb_status outline(job_run *run, mb_error *error) {
    const mb_picture picture = pixel_picture(run->side, run->side);
    mb_contours contours;
    MB_TRY(mb_scene_contours(run->scene, &picture, NULL, &contours, error));
    for (size_t i = 0; i < contours.point_count; i++) run->digest += contours.points[i].x;
    mb_contours_free(&contours);
    return MB_OK;
}

static mb_status surface(job_run *run, mb_error *error) {
    mb_mesh mesh;
    MB_TRY(mb_scene_mesh(run->scene, &(mb_mesh_desc){.cell = 1, .min_volume = 1}, &mesh, error));
    mb_status status = mb_mesh_remove_slivers(&mesh, error);
    if (status == MB_OK) status = mb_mesh_simplify(&mesh, mesh.triangle_count * 3 / 4, error);
    run->digest = mesh.volume;
    mb_mesh_free(&mesh);
    return status;
}

/* A particle and a capsule of two groups overlap, which brings in the lists and the contests. */
static mb_status liquid_surface(job_run *run, mb_error *error) {
    const double centres[] = {0, 0, 0, 1, 0, 0};
    const mb_shape shapes[] = {{.box = {0}}, {.box = {0, 1}}};
    const mb_ball_arrays balls = {.count = 2,
                                  .dims = 3,
                                  .positions = {centres, 3 * sizeof *centres, MB_FLOAT64},
                                  .shapes = shapes,
                                  .shape_stride = sizeof *shapes,
                                  .groups = (uint8_t[]){0, 1},
                                  .group_stride = 1};
    const mb_ball_attribute heat = {"heat", 1, {(float[]){3, 7}, sizeof(float), MB_FLOAT32}, 2};
    const mb_mesh_desc desc = {.cell = 0.9, .attributes = &heat, .attribute_count = 1};
    mb_field field = mb_field_default();
    field.surface = MB_SURFACE_LIQUID;
    mb_mesh mesh;
    MB_TRY(mb_scene_set_field(run->scene, &field, error));
    MB_TRY(mb_scene_set_arrays(run->scene, &balls, error));
    MB_TRY(mb_scene_mesh(run->scene, &desc, &mesh, error));
    run->digest = mesh.volume;
    for (size_t i = 0; i < mesh.vertex_count; i++) run->digest += mesh.attribute_values[i];
    mb_mesh_free(&mesh);
    return MB_OK;
}

static mb_status sample(job_run *run, mb_error *error) {
    double centres[SAMPLED];
    float radii[SAMPLED];
    float values[SAMPLED];
    for (int i = 0; i < SAMPLED; i++) {
        centres[i] = run->balls[(size_t)i % run->count].position[0];
        radii[i] = 2;
    }
    const mb_sample_desc desc = {.field = mb_field_default(),
                                 .dims = 1,
                                 .ball_count = SAMPLED,
                                 .centres = centres,
                                 .radii = radii,
                                 .point_count = SAMPLED,
                                 .points = centres};
    MB_TRY(mb_sample(run->context, &desc, values, error));
    for (int i = 0; i < SAMPLED; i++) run->digest += values[i];
    return MB_OK;
}

const test_job test_jobs[JOB_COUNT] = {{"2D", draw_2d, 0},
                                       {"far field", draw_far_field, 0},
                                       {"3D", draw_3d, 0},
                                       {"2D looks", draw_2d_looks, 0},
                                       {"3D looks", draw_3d_looks, 0},
                                       {"edits", edit_and_move, 0},
                                       {"contours", outline, 0},
                                       {"mesh", surface, 0},
                                       {"liquid mesh", liquid_surface, 4},
                                       {"sample", sample, 0},
                                       {"liquid", flow, 0},
                                       {"liquid surface", draw_liquid, 0},
                                       {"started pictures", start_and_collect, 0}};

mb_status run_job(const test_job *job, job_run *run, mb_error *error) {
    run->digest = 0;
    MB_TRY(run->scene ? mb_scene_set_balls(run->scene, run->balls, run->count, error)
                      : mb_scene_create(run->context, run->balls, run->count, &run->scene, error));
    return job->work(run, error);
}
