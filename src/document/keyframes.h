/* Keys: where they put the points at a time. */
#ifndef MB_DOCUMENT_KEYFRAMES_H
#define MB_DOCUMENT_KEYFRAMES_H

#include <metaballs/files.h>

/* Sets all that has keys, in points that have every attribute. A point whose position has keys gets
 * no velocity. Splines that run from 0 to `loop_seconds`, if that is above 0, join smoothly. */
void mb_keys_pose(mb_points *points, double time, double loop_seconds);

/* The time of the last key, or 0 if that is later. */
double mb_keys_end(const mb_points *points);

/* Makes the keys of the radius or the colour keep what their points now have. */
void mb_keys_hold(mb_points *points, mb_property property);

/* Makes the points whose position has keys fixed. */
mb_status mb_keys_fix_moved(mb_points *points, mb_error *error);

enum { MOST_KEY_SAMPLES = 512 };

/* Times from 0 to the end whose poses stand for the whole animation, for framing it. */
typedef struct key_samples {
    size_t count;
    double times[MOST_KEY_SAMPLES];
} key_samples;

void mb_keys_sample(const mb_points *points, key_samples *samples);

#endif
