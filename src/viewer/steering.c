#include "viewer/steering.h"

#include "program/basics.h"

#include <cglm/cglm.h>

/* The height in view over the scene's size. Further in, floats no longer place the balls. */
static const double nearest_zoom = 1e-4, farthest_zoom = 1e3;

static const double steepest_turns = 89.0 / 360;

typedef struct basis {
    vec3 forward, right, up;
    vec3 pole; /* what the camera orbits about */
    double distance;
} basis;

static basis basis_of(const mb_camera *camera) {
    const double *from = camera->position, *to = camera->look_at, *up = camera->up;
    basis b = {.distance = hypot(hypot(to[0] - from[0], to[1] - from[1]), to[2] - from[2])};
    const double up_length = hypot(hypot(up[0], up[1]), up[2]);
    for (int i = 0; i < 3; i++) {
        b.forward[i] = (float)((to[i] - from[i]) / b.distance);
        b.pole[i] = up_length > 0 ? (float)(up[i] / up_length) : (float)(i == 1);
    }
    glm_vec3_cross(b.forward, b.pole, b.right);
    if (glm_vec3_norm(b.right) < 1e-6F) glm_vec3_cross(b.forward, (vec3){0, 0, -1}, b.right);
    glm_vec3_normalize(b.right);
    glm_vec3_cross(b.right, b.forward, b.up);
    return b;
}

static double height_in_view(const mb_picture *picture) {
    if (picture->dims == 2) return picture->view.top - picture->view.bottom;
    return 2 * basis_of(&picture->camera).distance * tan(picture->camera.fov * PI / 360);
}

spot steer_spot(const double cursor[2], const int size[2]) {
    return (spot){cursor[0] / MAX(size[0], 1), cursor[1] / MAX(size[1], 1)};
}

void steer_point(const mb_picture *picture, spot at, double point[3]) {
    const double height = height_in_view(picture);
    if (picture->dims == 2) {
        point[0] = picture->view.left + at.x * (picture->view.right - picture->view.left);
        point[1] = picture->view.top - at.y * height;
        point[2] = picture->plane;
        return;
    }
    const basis b = basis_of(&picture->camera);
    const double across = (at.x - 0.5) * height * picture->width / picture->height;
    for (int i = 0; i < 3; i++)
        point[i] =
            picture->camera.look_at[i] + across * b.right[i] + (0.5 - at.y) * height * b.up[i];
}

/* Moves the view or the camera so that `from` goes to `to`, and scales it about that point. */
static void transform(mb_picture *picture, const double from[3], const double to[3], double scale) {
    mb_view *view = &picture->view;
    mb_camera *camera = &picture->camera;
    if (picture->dims == 2)
        *view = (mb_view){
            to[0] + scale * (view->left - from[0]), to[1] + scale * (view->bottom - from[1]),
            to[0] + scale * (view->right - from[0]), to[1] + scale * (view->top - from[1])};
    for (int i = 0; i < 3 && picture->dims == 3; i++) {
        camera->position[i] = to[i] + scale * (camera->position[i] - from[i]);
        camera->look_at[i] = to[i] + scale * (camera->look_at[i] - from[i]);
    }
}

void steer_pan(mb_picture *picture, spot from, spot to) {
    double held[3], target[3];
    steer_point(picture, from, held);
    steer_point(picture, to, target);
    transform(picture, target, held, 1);
}

void steer_zoom(mb_picture *picture, spot at, double factor, double scene_size) {
    const double zoom = height_in_view(picture) / scene_size;
    const double scale =
        CLAMP(1 / factor, fmin(nearest_zoom / zoom, 1), fmax(farthest_zoom / zoom, 1));
    double point[3];
    steer_point(picture, at, point);
    transform(picture, point, point, scale);
}

void steer_orbit(mb_camera *camera, double turns_right, double turns_down) {
    basis b = basis_of(camera);
    const double elevation = asinf(-glm_clamp(glm_vec3_dot(b.forward, b.pole), -1, 1)) / (2 * PI);
    const double wanted = CLAMP(elevation + turns_down, -steepest_turns, steepest_turns);
    mb_camera tilted = *camera;
    for (int i = 0; i < 3; i++) tilted.up[i] = b.right[i];
    tilted = mb_camera_turn(tilted, elevation - wanted);
    for (int i = 0; i < 3; i++) camera->position[i] = tilted.position[i];
    *camera = mb_camera_turn(*camera, -turns_right);
}

int steer_up_axis(const mb_picture *picture) {
    int axis = 1;
    for (int i = 0; i < 3 && picture->dims == 3; i++)
        if (fabs(picture->camera.up[i]) > fabs(picture->camera.up[axis])) axis = i;
    return axis;
}

mb_view steer_extend(mb_view view, const int before[2], const int after[2]) {
    const double wider = (double)after[0] / before[0], taller = (double)after[1] / before[1];
    return (mb_view){view.left * wider, view.bottom * taller, view.right * wider,
                     view.top * taller};
}

static double magnification(const int first[2], const int size[2]) {
    return fmin((double)size[0] / first[0], (double)size[1] / first[1]);
}

mb_view steer_refit(mb_view view, const int first[2], const int before[2], const int after[2]) {
    const double scale = magnification(first, before) / magnification(first, after);
    const double x = (view.right - view.left) * (scale * after[0] / before[0] - 1) / 2;
    const double y = (view.top - view.bottom) * (scale * after[1] / before[1] - 1) / 2;
    return (mb_view){view.left - x, view.bottom - y, view.right + x, view.top + y};
}
