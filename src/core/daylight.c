#include "core/daylight.h"

#include "core/numbers.h"

enum { COLUMNS = 64, ROWS = 32, CELLS = COLUMNS * ROWS };

/* The key light is what lies this close to the brightest cell, and is this much above the mean. */
static const double key_cosine = 0.95, key_contrast = 2;

/* Cells are equal steps of longitude and latitude. */
static mb_vector direction_of(int cell) {
    const int row = cell / COLUMNS;
    const double turn = 2 * MB_PI * ((cell % COLUMNS + 0.5) / COLUMNS - 0.5);
    const double down = MB_PI * (row + 0.5) / ROWS;
    return (mb_vector){sin(down) * sin(turn), cos(down), -sin(down) * cos(turn)};
}

static double share_of_sphere(int cell) {
    const int row = cell / COLUMNS;
    return (cos(MB_PI * row / ROWS) - cos(MB_PI * (row + 1) / ROWS)) / (2 * COLUMNS);
}

static mb_vector mean_light(const float *light, size_t width, size_t height, int cell) {
    const size_t column = (size_t)cell % COLUMNS, row = (size_t)cell / COLUMNS;
    const size_t left = column * width / COLUMNS, top = row * height / ROWS;
    const size_t right = MB_MAX((column + 1) * width / COLUMNS, left + 1);
    const size_t bottom = MB_MAX((row + 1) * height / ROWS, top + 1);
    const double weight = 1 / (double)((right - left) * (bottom - top));
    mb_vector mean = {0};
    for (size_t y = top; y < bottom; y++)
        for (const float *rgb = light + 3 * (y * width + left);
             rgb < light + 3 * (y * width + right); rgb += 3)
            mean = mb_vector_add(mean, weight, (mb_vector){rgb[0], rgb[1], rgb[2]});
    return mean;
}

static double brightness(mb_vector light) {
    return light.x + light.y + light.z;
}

/* Each harmonic is weighted by its norm and by what a cosine lobe keeps of it. */
static void add_ambient(mb_daylight *daylight, mb_vector d, double share, mb_vector light) {
    const double terms[MB_AMBIENT_TERMS] = {1,
                                            2 * d.x,
                                            2 * d.y,
                                            2 * d.z,
                                            3.75 * d.x * d.y,
                                            3.75 * d.y * d.z,
                                            3.75 * d.z * d.x,
                                            0.3125 * (3 * d.y * d.y - 1),
                                            0.9375 * (d.x * d.x - d.z * d.z)};
    for (int i = 0; i < MB_AMBIENT_TERMS; i++)
        daylight->ambient[i] = mb_vector_add(daylight->ambient[i], share * terms[i], light);
}

mb_daylight mb_daylight_of(const float *light, uint32_t width, uint32_t height) {
    mb_vector cells[CELLS];
    double mean = 0;
    int brightest = 0;
    for (int cell = 0; cell < CELLS; cell++) {
        cells[cell] = mean_light(light, width, height, cell);
        mean += share_of_sphere(cell) * brightness(cells[cell]);
        if (brightness(cells[cell]) > brightness(cells[brightest])) brightest = cell;
    }
    const mb_vector peak = direction_of(brightest);
    mb_daylight daylight = {.to_key = mb_vector_add((mb_vector){0}, 1e-12, peak)};
    for (int cell = 0; cell < CELLS; cell++) {
        const mb_vector direction = direction_of(cell);
        const double share = share_of_sphere(cell), own = brightness(cells[cell]);
        const bool is_key =
            mb_vector_dot(direction, peak) > key_cosine && own > key_contrast * mean;
        const double of_key = is_key ? 1 - key_contrast * mean / own : 0;
        daylight.key = mb_vector_add(daylight.key, 4 * share * of_key, cells[cell]);
        daylight.to_key = mb_vector_add(daylight.to_key, share * of_key * own, direction);
        add_ambient(&daylight, direction, share * (1 - of_key), cells[cell]);
    }
    daylight.to_key = mb_vector_unit(daylight.to_key);
    return daylight;
}
