#include "reference/rays.h"

#include <math.h>
#include <stdlib.h>

static double dot(const double *a, const double *b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static void normalise(double *v) {
    const double length = sqrt(dot(v, v));
    for (int i = 0; i < 3; i++) v[i] /= length;
}

static void unit_cross(const double *a, const double *b, double *product) {
    for (int i = 0; i < 3; i++)
        product[i] = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
    normalise(product);
}

reference_ray reference_camera_ray(const mb_picture *picture, double x, double y) {
    const mb_camera *camera = &picture->camera;
    double forward[3];
    double right[3];
    double up[3];
    for (int i = 0; i < 3; i++) forward[i] = camera->look_at[i] - camera->position[i];
    normalise(forward);
    unit_cross(forward, camera->up, right);
    unit_cross(right, forward, up);
    const double pixel = 2 * tan(camera->fov * atan(1) / 90) / picture->height;
    reference_ray ray;
    for (int i = 0; i < 3; i++) {
        ray.origin[i] = camera->position[i];
        ray.direction[i] = forward[i] + pixel * ((x - picture->width / 2.0) * right[i] -
                                                 (y - picture->height / 2.0) * up[i]);
    }
    normalise(ray.direction);
    return ray;
}

/* Copies the balls that reach the ray's line. */
static size_t balls_in_reach(const reference_scene *scene, const reference_ray *ray,
                             mb_ball *kept) {
    size_t count = 0;
    for (const mb_ball *ball = scene->balls; ball < scene->balls + scene->count; ball++) {
        double to_centre[3];
        for (int i = 0; i < 3; i++) to_centre[i] = ball->position[i] - ray->origin[i];
        const double along = dot(to_centre, ray->direction);
        const double aside = sqrt(fmax(dot(to_centre, to_centre) - along * along, 0));
        if (reference_term(&scene->field, aside, ball->radius, 1) != 0) kept[count++] = *ball;
    }
    return count;
}

/* F less the threshold, as a share of the stated accuracy. */
static double excess(const reference_scene *scene, const reference_ray *ray, double distance) {
    double point[3];
    for (int i = 0; i < 3; i++) point[i] = ray->origin[i] + distance * ray->direction[i];
    const reference_sum sum = reference_field(&scene->field, scene->balls, scene->count, point);
    const double threshold = scene->field.threshold;
    return isfinite(sum.value) ? (sum.value - threshold) / (0.001 * fmax(threshold, sum.magnitude))
                               : sum.value;
}

double reference_ray_miss(const reference_scene *scene, const reference_ray *ray, double distance) {
    mb_ball *kept = malloc((scene->count + 1) * sizeof *kept);
    if (!kept || !(distance >= 0)) {
        free(kept);
        return INFINITY;
    }
    reference_scene near = *scene;
    near.count = balls_in_reach(scene, ray, kept);
    near.balls = kept;

    double miss = 0;
    if (isfinite(distance)) {
        /* The distance is a float, and may be off by that rounding. */
        const double before = excess(&near, ray, distance * (1 - 3e-7));
        const double after = excess(&near, ray, distance * (1 + 3e-7));
        miss = before * after < 0 ? 0 : fmin(fabs(before), fabs(after));
    }
    const double side = excess(&near, ray, 0) > 0 ? -1 : 1;
    const long steps = lround(fmin(distance * (1 - 3e-7), scene->farthest) / scene->step);
    for (long i = 0; i < steps && near.count; i++)
        miss = fmax(miss, side * excess(&near, ray, (double)i * scene->step));
    free(kept);
    return miss;
}
