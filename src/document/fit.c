#include "document/fit.h"

#include "core/error.h"
#include "core/numbers.h"

enum { RIGHT, LEFT, TOP, BOTTOM };

/* The picture's size over the shape's. */
static const double room = 1.06;

/* By 30 degrees, about its target. */
static void raise_camera(mb_camera *camera) {
    mb_camera tilting = *camera;
    mb_vector_store(mb_camera_axes_of(camera).right, tilting.up);
    mb_vector_store(mb_vector_of(mb_camera_turn(tilting, -1.0 / 12).position), camera->position);
}

void mb_fit_begin(camera_fit *fit, mb_picture picture, uint32_t covered, bool turns,
                  bool looks_in) {
    mb_picture_frame(&picture, &(mb_box){{-1, -1, -1}, {1, 1, 1}});
    if (looks_in) raise_camera(&picture.camera);
    const mb_camera_axes first = mb_camera_axes_of(&picture.camera);
    const mb_vector axle = mb_vector_unit(mb_vector_of(picture.camera.up));
    const double narrowing = (double)picture.height / picture.width;
    const double right = picture.height / (picture.width - 2.0 * covered);
    *fit = (camera_fit){.angle_count = turns ? FIT_ANGLES : 1,
                        .slope = mb_camera_slope(&picture.camera) / room,
                        .forward = first.forward,
                        .rightward = first.right,
                        .upward = first.up};
    if (turns) fit->upward = mb_vector_dot(axle, axle) > 0 ? axle : (mb_vector){0, 1, 0};
    for (size_t angle = 0; angle < fit->angle_count; angle++) {
        const mb_camera turned = mb_camera_turn(picture.camera, (double)angle / FIT_ANGLES);
        const mb_camera_axes axes = mb_camera_axes_of(&turned);
        const double sides[FIT_SIDES][2] = {{right, 0}, {-narrowing, 0}, {0, 1}, {0, -1}};
        for (int side = 0; side < FIT_SIDES; side++) {
            fit->normals[angle][side] = mb_camera_direction(&axes, sides[side][0], sides[side][1],
                                                            picture.ortho ? 0 : -fit->slope);
            fit->supports[angle][side] = -INFINITY;
        }
    }
}

mb_status mb_fit_add_balls(camera_fit *fit, const mb_document *document, size_t count, double turn,
                           mb_error *error) {
    /* What shows from the two nearest angles shows between them. */
    const size_t first = turn < 0 ? 0 : (size_t)(turn * FIT_ANGLES);
    const size_t angles = turn < 0 ? fit->angle_count : MB_MIN(fit->angle_count, 2);
    for (size_t i = 0; i < angles * FIT_SIDES; i++) {
        const size_t angle = (first + i / FIT_SIDES) % fit->angle_count, side = i % FIT_SIDES;
        double normal[3], support = 0;
        mb_vector_store(fit->normals[angle][side], normal);
        MB_TRY(mb_surface_support(&document->field, document->balls, document->shapes,
                                  document->ball_groups, count, normal, &support, error));
        fit->supports[angle][side] = fmax(fit->supports[angle][side], support);
    }
    return MB_OK;
}

void mb_fit_add_box(camera_fit *fit, const mb_box *box, double margin) {
    for (size_t angle = 0; angle < fit->angle_count; angle++)
        for (int side = 0; side < FIT_SIDES; side++) {
            const mb_vector normal = fit->normals[angle][side];
            const mb_vector corner = {(normal.x > 0 ? box->high : box->low)[0],
                                      (normal.y > 0 ? box->high : box->low)[1],
                                      (normal.z > 0 ? box->high : box->low)[2]};
            const double support =
                mb_vector_dot(corner, normal) + margin * sqrt(mb_vector_dot(normal, normal));
            fit->supports[angle][side] = fmax(fit->supports[angle][side], support);
        }
}

/* How far the shape passes one side's plane, were the camera at its target. */
static double excess(const camera_fit *fit, int side, mb_vector target) {
    double most = -INFINITY;
    for (size_t angle = 0; angle < fit->angle_count; angle++)
        most = fmax(most,
                    fit->supports[angle][side] - mb_vector_dot(fit->normals[angle][side], target));
    return most;
}

/* Moves the target along `way` until this side and the opposite one have equal room. */
static mb_vector balance(const camera_fit *fit, int side, mb_vector way, mb_vector target) {
    const mb_vector across = mb_vector_add(fit->normals[0][side], -1, fit->normals[0][side + 1]);
    const double uneven = excess(fit, side, target) - excess(fit, side + 1, target);
    return mb_vector_add(target, uneven / mb_vector_dot(across, way), way);
}

void mb_fit_apply(const camera_fit *fit, bool keeps_target, mb_camera *camera) {
    mb_vector target = mb_vector_of(camera->look_at);
    if (!isfinite(excess(fit, TOP, target))) return;
    if (!keeps_target) target = balance(fit, TOP, fit->upward, target);
    if (!keeps_target && fit->angle_count == 1)
        target = balance(fit, RIGHT, fit->rightward, target);
    double distance = 0;
    for (int side = 0; side < FIT_SIDES; side++)
        distance = fmax(distance, excess(fit, side, target) / fit->slope);
    /* Balls of no size in one place need no distance, but a camera does. */
    if (!(distance > 1e-12 * sqrt(mb_vector_dot(target, target)))) return;
    mb_vector_store(target, camera->look_at);
    mb_vector_store(mb_vector_add(target, -distance, fit->forward), camera->position);
}
