/* Which frames the options ask for. */
#ifndef MB_DOCUMENT_RUN_H
#define MB_DOCUMENT_RUN_H

#include "document/state.h"

/* Sets `run_start`, `run_length`, `period`, `keyed` and `takes_steps`. */
mb_status mb_run_choose(mb_document *document, mb_error *error);

/* The share of a turn that --turntable has made at this frame. */
double mb_run_turn(const mb_document *document, uint64_t frame);

/* The time of the keys at this frame, and the time after which they repeat, or 0. */
double mb_run_time(const mb_document *document, uint64_t frame);
double mb_run_loop_seconds(const mb_document *document);

/* Whether a frame after the first is asked for, or may be. */
bool mb_run_goes_on(const mb_document *document);

/* A usage error unless these frames exist. Only an animation has a last one. */
mb_status mb_run_check_frames(const mb_document *document, uint64_t first, uint64_t count,
                              mb_error *error);

#endif
