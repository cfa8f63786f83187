/* How the pointer and the window's size move a picture's view or camera. */
#ifndef VIEWER_STEERING_H
#define VIEWER_STEERING_H

#include <metaballs/metaballs.h>

/* A place in the window: 0,0 is its top left corner and 1,1 its bottom right. */
typedef struct spot {
    double x, y;
} spot;

/* `cursor` and `size` are in window units, of which one may be several of the picture's pixels. */
spot steer_spot(const double cursor[2], const int size[2]);

/* The point that shows there. In 3D it is as deep as the camera's target. */
void steer_point(const mb_picture *picture, spot at, double point[3]);

/* Drags what shows at `from` to `to`. */
void steer_pan(mb_picture *picture, spot from, spot to);

/* Magnifies about a spot, as far as the height in view stays in proportion to `scene_size`. */
void steer_zoom(mb_picture *picture, spot at, double factor, double scene_size);

/* Turns the scene as a drag to the right and downward would. It stops short of the poles. */
void steer_orbit(mb_camera *camera, double turns_right, double turns_down);

/* The axis that is most nearly up. */
int steer_up_axis(const mb_picture *picture);

/* The view after the window changes size. All that showed at `first` size still fits. */
mb_view steer_refit(mb_view view, const int first[2], const int before[2], const int after[2]);

/* The same for a scene that grows with the window, and so keeps its scale. */
mb_view steer_extend(mb_view view, const int before[2], const int after[2]);

#endif
