/* Times a 2D picture and a mesh beside the tree's plain walk at no more than the points that they
 * need. Arguments: a kernel and a count. It prints processor milliseconds as JSON. */
#include "gpu/pictures.h"

#include <metaballs/mesh.h>
#include <metaballs/sample.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { WIDTH = 640, HEIGHT = 360, PIXELS = WIDTH * HEIGHT };

static double milliseconds(void) {
    return 1e3 * (double)clock() / CLOCKS_PER_SEC;
}

/* Setting the field again makes the tree stale, as a step does. */
static double time_walk(mb_scene *scene, const mb_field *field, const float *points, size_t count) {
    float *values = calloc(count, sizeof *values);
    const mb_array array = {points, 3 * sizeof(float), MB_FLOAT32};
    assert_ok(mb_scene_sample(scene, &array, 1, values, NULL, &error));
    assert_ok(mb_scene_set_field(scene, field, &error));
    const double start = milliseconds();
    assert_ok(mb_scene_sample(scene, &array, count, values, NULL, &error));
    free(values);
    return milliseconds() - start;
}

static void time_picture(void **state, const mb_field *field, size_t count) {
    static float values[PIXELS], points[PIXELS][3];
    const mb_picture picture = pixel_picture(WIDTH, HEIGHT);
    const double radius =
        (field->kernel == MB_KERNEL_SEXTIC ? 0.5 : 0.15) * sqrt((double)PIXELS / (double)count);
    mb_ball *balls = scatter_balls(1, count, &picture, radius, radius);
    mb_scene *scene = make_scene(state, balls, count, field);
    double start = 0;
    for (int run = 0; run < 2; run++) {
        start = milliseconds();
        assert_ok(mb_render_values(scene, &picture, 0, HEIGHT, values, &error));
    }
    printf("\"picture\": %g, ", milliseconds() - start);
    for (int pixel = 0; pixel < PIXELS; pixel++) {
        const div_t place = div(pixel, WIDTH);
        points[pixel][0] = (float)place.rem;
        points[pixel][1] = (float)place.quot;
    }
    printf("\"pixels\": %g, ", time_walk(scene, field, points[0], PIXELS));
    mb_scene_destroy(scene);
    free(balls);
}

static void time_mesh(void **state, const mb_field *field, size_t count) {
    mb_ball *balls = calloc(count, sizeof *balls);
    uint64_t seed = 1;
    const double spacing = field->kernel == MB_KERNEL_SEXTIC ? 3 : 20;
    for (size_t i = 0; i < count; i++) {
        balls[i] = (mb_ball){.radius = 1, .weight = 1};
        for (int axis = 0; axis < 3; axis++)
            balls[i].position[axis] = random_between(&seed, 0, spacing * cbrt((double)count));
    }
    mb_scene *scene = make_scene(state, balls, count, field);
    mb_mesh mesh = {0};
    double start = 0;
    for (int run = 0; run < 2; run++) {
        mb_mesh_free(&mesh);
        start = milliseconds();
        assert_ok(mb_scene_mesh(scene, &(mb_mesh_desc){.cell = 0.5}, &mesh, &error));
    }
    printf("\"mesh\": %g, ", milliseconds() - start);
    printf("\"vertices\": %g", time_walk(scene, field, mesh.positions, mesh.vertex_count));
    mb_mesh_free(&mesh);
    mb_scene_destroy(scene);
    free(balls);
}

int main(int count, char **words) {
    if (count != 3) return EXIT_FAILURE;
    const mb_field field = field_with((mb_kernel)strtol(words[1], NULL, 10));
    const size_t balls = strtoul(words[2], NULL, 10);
    void *state = NULL;
    open_test_device(&state);
    printf("{");
    time_picture(&state, &field, balls);
    time_mesh(&state, &field, balls);
    printf("}\n");
    return close_test_device(&state);
}
