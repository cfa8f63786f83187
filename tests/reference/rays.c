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

/* The elements that may reach a ray's line, and the group that the ray starts in, or -1. */
typedef struct path {
    const mb_field *field;
    const reference_ray *ray;
    reference_elements near;
    int last_group, home;
} path;

static bool may_reach(const mb_field *field, const mb_ball *ball, const mb_shape *shape,
                      const reference_ray *ray) {
    double to_centre[3], core[3], stretch = 0;
    for (int i = 0; i < 3; i++) {
        const double scale = shape->scale[i] > 0 ? shape->scale[i] : 1;
        to_centre[i] = ball->position[i] - ray->origin[i];
        core[i] = scale * shape->box[i];
        stretch = fmax(stretch, scale);
    }
    const double along = dot(to_centre, ray->direction);
    const double aside = sqrt(fmax(dot(to_centre, to_centre) - along * along, 0));
    const double gap = fmax(aside - sqrt(dot(core, core)), 0) / stretch;
    return reference_term(field, gap, ball->radius, 1) != 0;
}

/* How far the ray is past the end of what it started in, as a share of the stated accuracy. */
static double excess(const path *p, double distance) {
    double point[3];
    for (int i = 0; i < 3; i++) point[i] = p->ray->origin[i] + distance * p->ray->direction[i];
    const reference_sum air = {p->field->threshold, p->field->threshold};
    reference_sum home = air, rival = p->home < 0 ? (reference_sum){-INFINITY, 0} : air;
    for (int group = 0; group <= p->last_group; group++) {
        const reference_sum sum = reference_group_field(p->field, &p->near, group, point);
        if (group == p->home)
            home = sum;
        else if (sum.value > rival.value)
            rival = sum;
    }
    const double lead = rival.value - home.value;
    return isfinite(lead) ? lead / (0.001 * fmax(air.value, fmax(home.magnitude, rival.magnitude)))
                          : lead;
}

static double miss_along(path p, const reference_scene *scene, double distance) {
    if (!(reference_greatest_field(p.field, &p.near, p.ray->origin, &p.home).value >
          p.field->threshold))
        p.home = -1;
    double miss = 0;
    if (isfinite(distance)) {
        /* The distance is a float, and may be off by that rounding. */
        const double before = excess(&p, distance * (1 - 3e-7));
        const double after = excess(&p, distance * (1 + 3e-7));
        miss = before * after < 0 ? 0 : fmin(fabs(before), fabs(after));
    }
    const long steps = lround(fmin(distance * (1 - 3e-7), scene->farthest) / scene->step);
    for (long i = 0; i < steps && p.near.count; i++)
        miss = fmax(miss, excess(&p, (double)i * scene->step));
    return miss;
}

double reference_ray_miss_among(const reference_scene *scene, const mb_shape *shapes,
                                const uint8_t *groups, const reference_ray *ray, double distance) {
    mb_ball *near_balls = malloc((scene->count + 1) * sizeof *near_balls);
    mb_shape *near_shapes = malloc((scene->count + 1) * sizeof *near_shapes);
    uint8_t *near_groups = malloc(scene->count + 1);
    const bool is_sound = near_balls && near_shapes && near_groups && distance >= 0;
    path p = {&scene->field, ray, {near_balls, shapes ? near_shapes : NULL, near_groups, 0}, 0, 0};
    for (size_t i = 0; is_sound && i < scene->count; i++) {
        const mb_shape shape = shapes ? shapes[i] : (mb_shape){{0}, {0}, {0}};
        if (!may_reach(&scene->field, &scene->balls[i], &shape, ray)) continue;
        const uint8_t group = groups ? groups[i] : 0;
        near_balls[p.near.count] = scene->balls[i];
        near_shapes[p.near.count] = shape;
        near_groups[p.near.count++] = group;
        if (group > p.last_group) p.last_group = group;
    }
    const double miss = is_sound ? miss_along(p, scene, distance) : INFINITY;
    free(near_balls);
    free(near_shapes);
    free(near_groups);
    return miss;
}

double reference_ray_miss(const reference_scene *scene, const reference_ray *ray, double distance) {
    return reference_ray_miss_among(scene, NULL, NULL, ray, distance);
}
