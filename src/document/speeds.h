/* --color-by speed, or by a part of the velocity, while the balls move. */
#ifndef MB_DOCUMENT_SPEEDS_H
#define MB_DOCUMENT_SPEEDS_H

#include "document/state.h"

/* Whether the balls are coloured by their velocities, and gain speed. */
bool mb_speeds_gain(const mb_document *document);

/* Widens the default range to the speeds that the resolved motion should give. Returns whether it
 * did; the balls must then be loaded again. */
bool mb_speeds_forecast(mb_document *document);

/* Colours points by the velocities that they now have. */
void mb_speeds_paint(const ball_coloring *coloring, mb_points *points);

#endif
