/* Draws two merging balls into first.ppm.
 *
 *     cc first.c $(pkg-config --cflags --libs metaballs) -lm && ./a.out */
#include <metaballs/metaballs.h>
#include <stdio.h>

enum { WIDTH = 640, HEIGHT = 360 };
static mb_color pixels[WIDTH * HEIGHT];

static bool save(const char *path) {
    FILE *file = fopen(path, "wb");
    if (!file) return false;
    bool ok = fprintf(file, "P6 %d %d 255\n", WIDTH, HEIGHT) > 0;
    for (int i = 0; i < WIDTH * HEIGHT; i++) ok &= fwrite(&pixels[i], 3, 1, file) == 1;
    return fclose(file) == 0 && ok;
}

int main(void) {
    const mb_ball balls[] = {
        {.position = {-1.1, 0}, .radius = 1, .weight = 1, .color = {255, 80, 40, 255}},
        {.position = {1.1, 0}, .radius = 0.8F, .weight = 1, .color = {40, 150, 255, 255}}};
    const mb_picture picture = mb_picture_default(WIDTH, HEIGHT);
    mb_context *context = NULL;
    mb_scene *scene = NULL;
    mb_error error = {.message = "cannot write first.ppm"};

    const bool ok = mb_context_create(NULL, &context, &error) == MB_OK &&
                    mb_scene_create(context, balls, 2, &scene, &error) == MB_OK &&
                    mb_render(scene, &picture, pixels, &error) == MB_OK && save("first.ppm");
    puts(ok ? "wrote first.ppm" : error.message);
    mb_scene_destroy(scene);
    mb_context_destroy(context);
    return !ok;
}
