/* Turns a ring of balls into an outline and a mesh, and measures both from their plain arrays.
 *
 *     cc geometry.c $(pkg-config --cflags --libs metaballs) -lm && ./a.out */
#include <math.h>
#include <metaballs/contours.h>
#include <metaballs/mesh.h>
#include <stdio.h>

enum { BALLS = 12 };

/* Negative for a hole, which runs clockwise. */
static double polygon_area(const mb_point *points, size_t count) {
    double area = 0;
    for (size_t i = 0; i < count; i++) {
        const mb_point next = points[(i + 1) % count];
        area += (points[i].x * next.y - next.x * points[i].y) / 2;
    }
    return area;
}

static mb_status print_contours(mb_scene *scene, mb_error *error) {
    /* The picture says where to look, and its pixels how finely. */
    mb_picture picture = mb_picture_default(256, 256);
    mb_box extent;
    mb_status status = mb_scene_extent(scene, 2, 0, &extent, error);
    if (status != MB_OK) return status;
    mb_picture_frame(&picture, &extent);

    mb_contours outline;
    status = mb_scene_contours(scene, &picture, NULL, &outline, error);
    if (status != MB_OK) return status;
    for (const mb_contour *loop = outline.contours; loop < outline.contours + outline.count; loop++)
        printf("%s: %zu points or %zu curves, area %.2f\n", loop->hole ? "hole" : "outline",
               loop->point_count, loop->curve_count,
               polygon_area(outline.points + loop->first_point, loop->point_count));
    mb_contours_free(&outline);
    return MB_OK;
}

static mb_status print_mesh(mb_scene *scene, mb_error *error) {
    mb_mesh mesh;
    const mb_status status = mb_scene_mesh(scene, &(mb_mesh_desc){.cell = 0.1}, &mesh, error);
    if (status != MB_OK) return status;
    double top = -INFINITY;
    for (size_t corner = 0; corner < 3 * mesh.triangle_count; corner++) {
        const float *position = &mesh.positions[3 * (size_t)mesh.indices[corner]];
        top = fmax(top, mesh.origin[1] + position[1]);
    }
    printf("mesh: %zu vertices, %zu triangles, volume %.2f, top at y = %.2f\n", mesh.vertex_count,
           mesh.triangle_count, mesh.volume, top);
    mb_mesh_free(&mesh);
    return MB_OK;
}

int main(void) {
    mb_ball balls[BALLS];
    for (int i = 0; i < BALLS; i++) {
        const double angle = 2 * acos(-1) * i / BALLS;
        balls[i] =
            (mb_ball){.position = {3 * cos(angle), 3 * sin(angle)}, .radius = 0.8F, .weight = 1};
    }
    mb_context *context = NULL;
    mb_scene *scene = NULL;
    mb_error error;
    const bool ok = mb_context_create(NULL, &context, &error) == MB_OK &&
                    mb_scene_create(context, balls, BALLS, &scene, &error) == MB_OK &&
                    print_contours(scene, &error) == MB_OK && print_mesh(scene, &error) == MB_OK;
    if (!ok) puts(error.message);
    mb_scene_destroy(scene);
    mb_context_destroy(context);
    return !ok;
}
