/* How the data's axes, 1 to 16 of them, map to the library's x, y and z. */
#ifndef APP_CUT_H
#define APP_CUT_H

#include "app/settings.h"

/* Where the centres lie, over all frames. */
typedef struct data_range {
    int dims;
    double low[MB_MAX_DIMS], high[MB_MAX_DIMS];
} data_range;

typedef struct app_cut {
    data_range range;
    int shown; /* 2 or 3 */
    /* The data's axis for each of x, y and z. The first `shown` are pictured. In a 2D cut the third
     * stays z and is cut by mb_picture.plane, so that balls still move along it. An axis that the
     * data lacks is 0 everywhere. All further axes go into mb_ball.offset. */
    int axes[3];
    double through[MB_MAX_DIMS]; /* by the data's axis; unused for those that are shown */
    int flat_axis; /* the one of three along which a particle file is constant, or -1 */
} app_cut;

/* Whether an option asks for a 3D picture by placing or moving the camera. */
bool wants_camera(const app_settings *settings);

/* Follows --slice, --through and --dims, or else the data's shape. */
mb_status cut_choose(const app_settings *settings, const data_range *range, bool particles,
                     app_cut *cut, mb_error *error);

/* Whether the data has this axis and the cut does not show it. */
bool cut_hides(const app_cut *cut, int axis);

/* "x", "y" or "z" in up to three dimensions, else "x1" to "x16". */
const char *cut_axis_name(const app_cut *cut, int axis);

/* Point `index`, which has every attribute, in the library's space. */
mb_ball cut_ball(const app_cut *cut, const mb_points *points, size_t index);

/* The reverse. The point keeps its place along the axes that the ball does not have. */
void cut_store_ball(const app_cut *cut, const mb_ball *ball, mb_points *points, size_t index);

#endif
