/* Generated scenes. Each depends only on the settings. */
#ifndef MB_DOCUMENT_GENERATE_H
#define MB_DOCUMENT_GENERATE_H

#include "document/settings.h"

/* Where the balls start. In 2D it is the picture, at one unit a pixel. */
mb_box mb_generated_box(const document_settings *settings);

mb_ball_scale mb_generated_scale(const document_settings *settings);

/* Overwrites `points`, with every attribute. */
mb_status mb_generate(const document_settings *settings, mb_points *points, mb_error *error);

/* Moves freshly generated points to frame `frame` of closed paths that take `period` frames. */
void mb_generate_loop(const document_settings *settings, uint64_t frame, uint64_t period,
                      mb_points *points);

/* A ball at the origin, for the cursor; and the `serial`th of those that it spawns. */
mb_ball mb_generate_cursor_ball(const document_settings *settings, const mb_ball_scale *scale);
mb_ball mb_generate_spawned_ball(const document_settings *settings, const mb_ball_scale *scale,
                                 int dims, uint64_t serial);

#endif
