/* What the tests of pictures share. The caller frees what these return. */
#ifndef TESTS_GPU_PICTURES_H
#define TESTS_GPU_PICTURES_H

#include "gpu/fixture.h"

/* A flat picture, at one unit a pixel, with the origin at its lower left. */
mb_picture pixel_picture(uint32_t width, uint32_t height);

/* A 3D picture, otherwise the default. */
mb_picture camera_picture(uint32_t width, uint32_t height, mb_camera camera);

/* The default field with this kernel, and a table in case it needs one. */
mb_field field_with(mb_kernel kernel);

/* Balls of weight 1 and random colours, with centres in the picture. */
mb_ball *scatter_balls(uint64_t seed, size_t count, const mb_picture *picture, double min_radius,
                       double max_radius);

mb_color *draw_balls(void **state, const mb_ball *balls, size_t count, const mb_field *field,
                     const mb_picture *picture);

/* Where a place in the picture, in pixels from its top left, lies in the scene. */
void picture_point(const mb_picture *picture, double column, double row, double point[3]);

/* Holds F against the reference at `samples` pixels, spread evenly. */
void assert_accurate(void **state, const mb_ball *balls, size_t count, const mb_field *field,
                     const mb_picture *picture, size_t samples);

/* The pixels that a mask's shape covers. */
double mask_area(const mb_color *mask, const mb_picture *picture);

/* The most that any channel differs. */
int largest_difference(const mb_color *first, const mb_color *second, const mb_picture *picture);

#endif
