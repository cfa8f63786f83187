/* Which frames the options ask for. */
#ifndef APP_RUN_H
#define APP_RUN_H

#include "app/document.h"

/* Sets `run_start` and `run_length`. */
mb_status run_choose(app_document *document, mb_error *error);

/* The share of a turn that --turntable has made at this frame. */
double run_turn(const app_document *document, uint64_t frame);

/* Whether a frame after the first is asked for, or may be. */
bool run_goes_on(const app_document *document);

/* A usage error unless these frames exist. Only an animation has a last one. */
mb_status run_check_frames(const app_document *document, uint64_t first, uint64_t count,
                           mb_error *error);

#endif
