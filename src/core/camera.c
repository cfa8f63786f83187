#include "core/camera.h"

#include "core/error.h"
#include "core/numbers.h"

static const double default_azimuth = 30 * MB_PI / 180, default_elevation = 22 * MB_PI / 180;

static bool is_zero(mb_vector v) {
    return v.x == 0 && v.y == 0 && v.z == 0;
}

static bool are_parallel(mb_vector a, mb_vector b) {
    const mb_vector across = mb_vector_cross(mb_vector_unit(a), mb_vector_unit(b));
    return mb_vector_dot(across, across) < 1e-18;
}

static mb_vector line_of_sight(const mb_camera *camera) {
    return mb_vector_add(mb_vector_of(camera->look_at), -1, mb_vector_of(camera->position));
}

mb_status mb_camera_check(const mb_camera *camera, mb_error *error) {
    for (int axis = 0; axis < 3; axis++)
        if (!(fabs(camera->position[axis]) <= 1e3 * MB_MAX_NUMBER &&
              fabs(camera->look_at[axis]) <= 1e3 * MB_MAX_NUMBER && isfinite(camera->up[axis])))
            return MB_FAIL(error, MB_ERROR_ARGUMENT, "the camera is not finite, or too far away");
    if (!(camera->fov > 0 && camera->fov < 180))
        return MB_FAIL(error, MB_ERROR_ARGUMENT,
                       "the field of view must be between 0 and 180 degrees, not %g", camera->fov);
    if (is_zero(line_of_sight(camera)))
        return MB_FAIL(error, MB_ERROR_ARGUMENT, "the camera stands at the point that it looks at");
    const mb_vector up = mb_vector_of(camera->up);
    if (!is_zero(up) && are_parallel(up, line_of_sight(camera)))
        return MB_FAIL(error, MB_ERROR_ARGUMENT, "the up vector lies along the line of sight");
    return MB_OK;
}

mb_camera_axes mb_camera_axes_of(const mb_camera *camera) {
    const mb_vector forward = mb_vector_unit(line_of_sight(camera));
    const mb_vector y = {0, 1, 0};
    mb_vector up = mb_vector_unit(mb_vector_of(camera->up));
    if (is_zero(up)) up = are_parallel(y, forward) ? (mb_vector){0, 0, -1} : y;
    const mb_vector right = mb_vector_unit(mb_vector_cross(forward, up));
    return (mb_camera_axes){right, mb_vector_cross(right, forward), forward};
}

mb_vector mb_camera_direction(const mb_camera_axes *axes, double right, double up, double forward) {
    const mb_vector aside = mb_vector_add((mb_vector){0}, right, axes->right);
    return mb_vector_add(mb_vector_add(aside, up, axes->up), forward, axes->forward);
}

double mb_camera_slope(const mb_camera *camera) {
    return tan(camera->fov * MB_PI / 360);
}

double mb_camera_shown_height(const mb_camera *camera) {
    const mb_vector sight = line_of_sight(camera);
    return 2 * mb_camera_slope(camera) * sqrt(mb_vector_dot(sight, sight));
}

mb_vector mb_camera_up(const mb_camera *camera) {
    const mb_vector up = mb_vector_unit(mb_vector_of(camera->up));
    return is_zero(up) ? (mb_vector){0, 1, 0} : up;
}

/* Seen from the front, x runs to the right; or y does, where x is up. */
mb_camera_axes mb_world_axes(const mb_camera *camera) {
    const mb_vector up = mb_camera_up(camera);
    const mb_vector rightwards = fabs(up.x) < 0.9 ? (mb_vector){1, 0, 0} : (mb_vector){0, 1, 0};
    const mb_vector forward = mb_vector_unit(mb_vector_cross(up, rightwards));
    return (mb_camera_axes){mb_vector_cross(forward, up), up, forward};
}

static mb_vector default_bearing(const mb_camera *camera) {
    const mb_camera_axes level = mb_world_axes(camera);
    return mb_camera_direction(&level, sin(default_azimuth) * cos(default_elevation),
                               sin(default_elevation),
                               -cos(default_azimuth) * cos(default_elevation));
}

static void stand_back(mb_camera *camera, mb_vector bearing, double distance) {
    camera->position[0] = camera->look_at[0] + distance * bearing.x;
    camera->position[1] = camera->look_at[1] + distance * bearing.y;
    camera->position[2] = camera->look_at[2] + distance * bearing.z;
}

void mb_camera_frame(mb_camera *camera, const mb_box *box, double aspect, double margin,
                     bool ortho) {
    const mb_vector bearing = default_bearing(camera);
    const mb_camera trial = {.position = {bearing.x, bearing.y, bearing.z},
                             .up = {camera->up[0], camera->up[1], camera->up[2]}};
    const mb_camera_axes axes = mb_camera_axes_of(&trial);
    const double slope = mb_camera_slope(camera) / margin;
    double distance = 0;
    for (int corner = 0; corner < 8; corner++) {
        double from_centre[3];
        for (int axis = 0; axis < 3; axis++)
            from_centre[axis] = (box->high[axis] - box->low[axis]) * ((corner >> axis & 1) - 0.5);
        const mb_vector point = mb_vector_of(from_centre);
        const double aside = fmax(fabs(mb_vector_dot(point, axes.right)) / aspect,
                                  fabs(mb_vector_dot(point, axes.up)));
        const double nearer = mb_vector_dot(point, bearing);
        distance =
            fmax(distance, ortho ? fmax(aside / slope, margin * nearer) : aside / slope + nearer);
    }
    for (int axis = 0; axis < 3; axis++)
        camera->look_at[axis] = (box->low[axis] + box->high[axis]) / 2;
    stand_back(camera, bearing, distance > 0 && isfinite(distance) ? distance : 1);
}
