#include "gpu/pictures.h"

#include "core/numbers.h"
#include "reference/field.h"

#include <stdlib.h>

mb_picture pixel_picture(uint32_t width, uint32_t height) {
    mb_picture picture = mb_picture_default(width, height);
    picture.view = (mb_view){0, 0, width, height};
    picture.style = MB_STYLE_FLAT;
    return picture;
}

mb_picture camera_picture(uint32_t width, uint32_t height, mb_camera camera) {
    mb_picture picture = mb_picture_default(width, height);
    picture.dims = 3;
    picture.camera = camera;
    return picture;
}

mb_field field_with(mb_kernel kernel) {
    static const float table[] = {3, 2.9F, 2, 0.8F, 0.5F, 0.1F, 0};
    mb_field field = mb_field_default();
    field.kernel = kernel;
    field.table = table;
    field.table_count = MB_LENGTH(table);
    return field;
}

static uint8_t random_byte(uint64_t *seed) {
    return (uint8_t)random_between(seed, 0, 256);
}

/* On a grid that floats hold exactly, so that the comparison needs no allowance for distances. */
static double random_coordinate(uint64_t *seed, double low, double high) {
    return round(random_between(seed, low, high) * 256) / 256;
}

mb_ball *scatter_balls(uint64_t seed, size_t count, const mb_picture *picture, double min_radius,
                       double max_radius) {
    mb_ball *balls = calloc(count, sizeof *balls);
    assert_non_null(balls);
    for (mb_ball *ball = balls; ball < balls + count; ball++) {
        ball->position[0] = random_coordinate(&seed, picture->view.left, picture->view.right);
        ball->position[1] = random_coordinate(&seed, picture->view.bottom, picture->view.top);
        ball->radius =
            (float)(min_radius * pow(max_radius / min_radius, random_between(&seed, 0, 1)));
        ball->weight = 1;
        ball->color.red = random_byte(&seed);
        ball->color.green = random_byte(&seed);
        ball->color.blue = random_byte(&seed);
        ball->color.alpha = 255;
    }
    return balls;
}

static size_t pixel_count(const mb_picture *picture) {
    return (size_t)picture->width * picture->height;
}

mb_color *draw_balls(void **state, const mb_ball *balls, size_t count, const mb_field *field,
                     const mb_picture *picture) {
    mb_scene *scene = make_scene(state, balls, count, field);
    mb_color *pixels = calloc(pixel_count(picture), sizeof *pixels);
    assert_ok(mb_render(scene, picture, pixels, &error));
    mb_scene_destroy(scene);
    return pixels;
}

void picture_point(const mb_picture *picture, double column, double row, double point[3]) {
    const mb_view *view = &picture->view;
    point[0] = view->left + column * (view->right - view->left) / picture->width;
    point[1] = view->top - row * (view->top - view->bottom) / picture->height;
    point[2] = picture->plane;
}

void assert_accurate(void **state, const mb_ball *balls, size_t count, const mb_field *field,
                     const mb_picture *picture, size_t samples) {
    mb_scene *scene = make_scene(state, balls, count, field);
    float *values = calloc(pixel_count(picture), sizeof *values);
    assert_ok(mb_render_values(scene, picture, 0, picture->height, values, &error));
    mb_scene_destroy(scene);
    const size_t stride = pixel_count(picture) / samples | 1;
    for (size_t pixel = 0; pixel < pixel_count(picture); pixel += stride) {
        const size_t row = pixel / picture->width;
        const size_t column = pixel % picture->width;
        double point[3];
        picture_point(picture, (double)column + 0.5, (double)row + 0.5, point);
        const reference_sum sum = reference_field(field, balls, count, point);
        if (reference_miss(field, sum, values[pixel]) > 1)
            fail_msg("kernel %d, method %d: F at column %zu, row %zu is %.7g, not %.7g",
                     field->kernel, picture->method, column, row, values[pixel], sum.value);
    }
    free(values);
}

double mask_area(const mb_color *mask, const mb_picture *picture) {
    double area = 0;
    for (size_t i = 0; i < pixel_count(picture); i++) area += mask[i].red / 255.0;
    return area;
}

int largest_difference(const mb_color *first, const mb_color *second, const mb_picture *picture) {
    int largest = 0;
    for (size_t i = 0; i < 4 * pixel_count(picture); i++)
        largest = MB_MAX(largest, abs(((const uint8_t *)first)[i] - ((const uint8_t *)second)[i]));
    return largest;
}
