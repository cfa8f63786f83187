/* A liquid game in OpenGL, with no Vulkan of its own: move the cup with the mouse, and fill it.
 *
 *     cc game.c $(pkg-config --cflags --libs metaballs glfw3 gl) -lm && ./a.out [SECONDS] */
#include <GLFW/glfw3.h>
#include <math.h>
#include <metaballs/metaballs.h>
#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 800, HEIGHT = 450, CUP_Y = 130, SOLIDS = 7, DROPS = 1600 }; /* a unit is a pixel */
static const double pi = 3.141592653589793, spacing = 6, tap_speed = 200;
static const mb_color white = {240, 240, 250, 255}, gold = {235, 180, 90, 255};
static mb_color pixels[HEIGHT][WIDTH]; /* the bottom row first, as OpenGL has it */
static mb_scene *scene;
static mb_error error = {.message = "cannot open a window"};
static double now, cup_x = 400, filled_at = -9, cups;

/* Puts a bar `out` from a pivot. The next step sweeps it there, and the liquid with it. */
static bool place(size_t index, double x, double y, double angle, double out, mb_color color) {
    const double centre[] = {x + out * cos(angle), y + out * sin(angle)};
    const mb_shape shape = {{0, 45},
                            .rotation = {(float)cos(angle / 2), [3] = (float)sin(angle / 2)}};
    const mb_ball_arrays bar = {.count = 1,
                                .dims = 2,
                                .positions = {centre, 0, MB_FLOAT64},
                                .radii = {&(float){6.5F}, 0, MB_FLOAT32},
                                .colors = &color,
                                .shapes = &shape,
                                .groups = &(uint8_t){1},
                                .fixed = &(bool){true}};
    return mb_scene_write_arrays(scene, index, &bar, &error) == MB_OK;
}

/* A full cup turns a somersault, and two wheels stand in the stream's way. */
static bool place_solids(void) {
    const double flip = pi * (1 - cos(pi * fmin((now - filled_at) / 2, 1)));
    bool ok = true;
    for (size_t i = 0; ok && i < SOLIDS; i++) {
        const double turn = (double)i * pi / 2, side = i < 5 ? -1 : 1;
        ok = i < 3 ? place(i, cup_x, CUP_Y, flip - turn, 50, white)
                   : place(i, 400 + 175 * side, 300, 2 * side * now + turn, 0, gold);
    }
    return ok;
}

/* Pours a rainbow, in rows of four drops that take the places of the oldest. */
static bool pour(double seconds) {
    static size_t rows;
    for (double due; (due = (double)rows * spacing / tap_speed) < now + seconds; rows++) {
        const double x = 390 + 250 * sin(0.4 * due), y = HEIGHT + 20 + (due - now) * tap_speed;
        mb_ball row[4];
        uint8_t rgb[3];
        for (int i = 0; i < 3; i++) rgb[i] = (uint8_t)(150 + 105 * cos(due + 2.1 * i));
        for (int i = 0; i < 4; i++)
            row[i] = (mb_ball){{x + i * spacing, y},
                               .radius = (float)spacing / 2,
                               .weight = 1,
                               .velocity = {0, (float)-tap_speed},
                               .color = {rgb[0], rgb[1], rgb[2], 255}};
        if (mb_scene_write_balls(scene, SOLIDS + 4 * rows % DROPS, row, 4, &error)) return false;
    }
    return true;
}

/* The picture's alpha tells how full the cup is, so no ball is read back. */
static double show(GLFWwindow *window) {
    double level = 0;
    for (int y = CUP_Y - 40; y < CUP_Y + 30; y++)
        for (int x = -35; x < 35; x++) level += pixels[y][(int)cup_x + x].alpha / (70 * 70 * 255.0);
    if (level > 0.95 && now > filled_at + 2) filled_at = now, cups++;
    char title[64];
    (void)snprintf(title, sizeof title, "Cups: %.0f, and %.0f%% of the next", cups, 100 * level);
    glfwSetWindowTitle(window, title);
    int width, height;
    glfwGetFramebufferSize(window, &width, &height);
    glViewport(0, 0, width, height);
    const float glow = 0.3F * (float)exp(2 * (filled_at - now));
    glClearColor(0.06F + glow, 0.07F + glow / 2, 0.14F + glow, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    glPixelZoom((float)width / WIDTH, (float)height / HEIGHT);
    glDrawPixels(WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, pixels); /* or into your texture */
    glfwSwapBuffers(window);
    return cups + level;
}

static bool play(GLFWwindow *window, double end) {
    glfwMakeContextCurrent(window);
    glfwSwapInterval(1);
    mb_picture picture = mb_picture_default(WIDTH, HEIGHT);
    picture.view = (mb_view){0, 0, WIDTH, HEIGHT};
    picture.background.alpha = 0;
    mb_motion motion = {.kind = MB_MOTION_LIQUID,
                        .bounds.high = {WIDTH, HEIGHT + 40},
                        .gravity = {0, -490},
                        .cohesion = 0.1};
    double score = 0, x;
    for (int width; now < end && !glfwWindowShouldClose(window); glfwPollEvents()) {
        motion.seconds = fmin(glfwGetTime(), 1.0 / 30);
        glfwSetTime(0);
        glfwGetWindowSize(window, &width, NULL);
        glfwGetCursorPos(window, &x, NULL);
        cup_x += (fmin(fmax(x * WIDTH / width, 80), WIDTH - 80) - cup_x) * 4 * motion.seconds;
        if (!place_solids() || !pour(motion.seconds) ||
            mb_render_start(scene, &motion, &picture, &error))
            return false;
        now += motion.seconds;
        /* While the device works on this frame, collect and show the one before. */
        if (mb_render_pending(scene).count < 2) continue;
        if (mb_render_collect(scene, pixels[HEIGHT - 1], WIDTH, HEIGHT, -4LL * WIDTH, &error))
            return false;
        score = show(window);
    }
    return printf("cups filled: %.2f\n", score) > 0;
}

int main(int count, char **words) {
    GLFWwindow *window = glfwInit() ? glfwCreateWindow(WIDTH, HEIGHT, "Cups", NULL, NULL) : NULL;
    mb_field field = mb_field_default();
    field.surface = MB_SURFACE_LIQUID;
    field.dims = 2;
    mb_context *context = NULL;
    const bool ok = window && !mb_context_create(NULL, &context, &error) &&
                    !mb_scene_create(context, NULL, 0, &scene, &error) &&
                    !mb_scene_reserve(scene, SOLIDS + DROPS, &error) &&
                    !mb_scene_set_field(scene, &field, &error) &&
                    play(window, count > 1 ? strtod(words[1], NULL) : INFINITY);
    if (!ok) puts(error.message);
    mb_scene_destroy(scene);
    mb_context_destroy(context);
    glfwTerminate();
    return !ok;
}
