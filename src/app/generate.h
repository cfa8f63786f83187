/* Generated scenes. Each depends only on the settings. */
#ifndef APP_GENERATE_H
#define APP_GENERATE_H

#include "app/settings.h"

/* What is typical of a scene's balls; further ones are made to match. */
typedef struct ball_scale {
    double radius, weight, speed;
    double room; /* the shorter side of the scene */
} ball_scale;

/* 2 or 3. */
int generated_dims(const app_settings *settings);

/* Where the balls start. In 2D it is the picture, at one unit a pixel. */
mb_box generated_box(const app_settings *settings);

ball_scale generated_scale(const app_settings *settings);

/* Overwrites `points`, with every attribute. */
mb_status generate(const app_settings *settings, mb_points *points, mb_error *error);

/* Moves freshly generated points to frame `frame` of closed paths that take `period` frames. */
void generate_loop(const app_settings *settings, uint64_t frame, uint64_t period,
                   mb_points *points);

/* A ball at the origin, for the cursor; and the `serial`th of those that it spawns. */
mb_ball generate_cursor_ball(const app_settings *settings, const ball_scale *scale);
mb_ball generate_spawned_ball(const app_settings *settings, const ball_scale *scale, int dims,
                              uint64_t serial);

#endif
