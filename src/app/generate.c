/* A scene is made of bodies: single balls or, in a large scene, swarms. A swarm's balls have
 * exactly one velocity, so it folds at a wall, unfolds again and never disperses. */
#include "app/generate.h"

#include "app/cut.h"
#include "app/palette.h"
#include "app/points.h"
#include "app/resolve.h"
#include "core/error.h"
#include "core/numbers.h"

enum { MOST_SINGLE_BALLS = 10000, FEWEST_BODIES = 6 };

/* Irrational steps that fill a line and a cube evenly (Roberts, 2018). */
static const double golden_step = 0.6180339887498949;
static const double cube_steps[3] = {0.8191725133961645, 0.6710436067037893, 0.5497004779019703};

/* Bodies' radii span these multiples of the typical one. */
static const double smallest_body = 0.45, largest_body = 1.9;

typedef struct scene_plan {
    const app_settings *settings;
    int dims;
    bool far_field;
    mb_box box;
    size_t bodies;
    ball_scale scale;
    double inflation; /* a ball's radius over the radius at which it shows */
} scene_plan;

typedef struct scene_body {
    double centre[3], velocity[3];
    double radius; /* as it shows */
    double color;  /* a place on the palette */
} scene_body;

/* SplitMix64 (Steele, Lea and Flood, 2014). */
static double uniform(uint64_t *state, double low, double high) {
    uint64_t bits = *state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return low + (high - low) * 0x1p-53 * (double)((bits ^ (bits >> 31)) >> 11);
}

static double fraction(double value) {
    return value - floor(value);
}

/* A point of the unit circle or sphere, from two numbers between 0 and 1. */
static void direction(int dims, double turn, double height, double unit[3]) {
    unit[2] = dims == 3 ? 2 * height - 1 : 0;
    const double across = sqrt(1 - unit[2] * unit[2]);
    unit[0] = across * cos(2 * MB_PI * turn);
    unit[1] = across * sin(2 * MB_PI * turn);
}

int generated_dims(const app_settings *settings) {
    if (given(settings, OPTION_DIMS)) return (int)settings->dims;
    return wants_camera(settings) || settings->command == COMMAND_MESH ? 3 : 2;
}

mb_box generated_box(const app_settings *settings) {
    if (generated_dims(settings) == 3) return (mb_box){{-8, -5, -5}, {8, 5, 5}};
    return (mb_box){.high = {settings->size[0], settings->size[1]}};
}

/* The radius of body `index`, over the typical one: many are small and a few large. */
static double body_size(size_t index) {
    const double rank = fraction(0.9 + golden_step * (double)index);
    return smallest_body * pow(largest_body / smallest_body, rank * sqrt(rank));
}

static size_t count_bodies(uint64_t balls, int dims) {
    if (balls <= MOST_SINGLE_BALLS) return balls;
    return (size_t)((dims == 2 ? 90 : 120) * pow((double)balls / MOST_SINGLE_BALLS, 0.15));
}

/* The share of the box that the bodies cover, before they merge. The far field of inverse-square
 * grows with the log of the count in 2D and with its cube root in 3D, and must not flood the box.
 */
static double coverage(const scene_plan *plan, double bodies) {
    if (plan->dims == 2) return plan->far_field ? 1.27 / (5.4 + log(bodies)) : 0.17;
    return plan->far_field ? 0.115 / cbrt(bodies) : 0.115 / pow(bodies, 0.12);
}

static scene_plan make_plan(const app_settings *settings) {
    scene_plan plan = {.settings = settings,
                       .dims = generated_dims(settings),
                       .box = generated_box(settings),
                       .inflation = radius_per_shown_radius(settings)};
    plan.far_field =
        choose_field(settings, plan.dims == 2, false).kernel == MB_KERNEL_INVERSE_SQUARE;
    plan.bodies = count_bodies(settings->random, plan.dims);
    const double bodies = (double)MB_MAX(plan.bodies, FEWEST_BODIES);
    double volume = 1, room = INFINITY;
    for (int axis = 0; axis < plan.dims; axis++) {
        volume *= plan.box.high[axis] - plan.box.low[axis];
        room = fmin(room, plan.box.high[axis] - plan.box.low[axis]);
    }
    const double unit_ball = plan.dims == 2 ? MB_PI : 4 * MB_PI / 3;
    const double radius =
        pow(coverage(&plan, bodies) * volume / bodies / unit_ball, 1.0 / plan.dims);
    /* A lone ball of POV-Ray's default strength would not show. */
    const bool needs_weight = settings->like == MB_LIKE_BLENDER || settings->like == MB_LIKE_POVRAY;
    plan.scale = (ball_scale){.radius = fmin(radius, room / 4),
                              .weight = needs_weight ? 2 : 1,
                              .speed = 0.2 * room / pow(bodies, 0.16),
                              .room = room};
    return plan;
}

ball_scale generated_scale(const app_settings *settings) {
    scene_plan plan = make_plan(settings);
    plan.scale.radius *= plan.inflation;
    return plan.scale;
}

static scene_body make_body(const scene_plan *plan, size_t index, double first_color,
                            uint64_t *random) {
    const bool one_size = plan->settings->like == MB_LIKE_SPLASHSURF;
    const double size = one_size ? 1 : body_size(index);
    scene_body body = {.radius = size * plan->scale.radius,
                       .color = fraction(first_color + cube_steps[2] * (double)index)};
    const double speed = plan->scale.speed * uniform(random, 0.6, 1.3) / sqrt(size);
    const double turn = uniform(random, 0, 1);
    direction(plan->dims, turn, uniform(random, 0, 1), body.velocity);
    for (int axis = 0; axis < plan->dims; axis++) {
        body.velocity[axis] *= speed;
        body.centre[axis] =
            uniform(random, plan->box.low[axis] + body.radius, plan->box.high[axis] - body.radius);
    }
    return body;
}

/* Mirrors a coordinate into its range. Returns -1 if that reverses its motion, and else 1. */
static double fold(double *value, double low, double high) {
    if (*value >= low && *value <= high) return 1;
    const double phase = low < high ? 2 * fraction((*value - low) / (2 * (high - low))) : 0;
    *value = low + (high - low) * (phase > 1 ? 2 - phase : phase);
    return phase > 1 ? -1 : 1;
}

static void store_body(const scene_plan *plan, const scene_body *body, mb_points *points,
                       size_t index) {
    for (int axis = 0; axis < plan->dims; axis++) {
        double *position = &points->positions[index * (size_t)plan->dims + (size_t)axis];
        *position = body->centre[axis];
        const double sense = fold(position, plan->box.low[axis], plan->box.high[axis]);
        points->velocities[3 * index + (size_t)axis] = (float)(sense * body->velocity[axis]);
    }
    points->radii[index] = (float)(body->radius * plan->inflation);
    points->weights[index] = (float)plan->scale.weight;
    points->colors[index] = palette_color(plan->settings->palette, body->color);
}

/* A swarm is a drop with a curved tail that thins out into spray. Its balls are spread evenly,
 * since random places would leave holes. */
static void store_swarm(const scene_plan *plan, const scene_body *swarm, double ball_radius,
                        size_t first, size_t count, uint64_t *random, mb_points *points) {
    const double *velocity = swarm->velocity;
    const double speed = hypot(hypot(velocity[0], velocity[1]), velocity[2]);
    const double side[3] = {-velocity[1] / speed, velocity[0] / speed, 0};
    const double length = swarm->radius * uniform(random, 2, 5), bend = uniform(random, -0.6, 0.6);
    for (size_t i = 0; i < count; i++) {
        const double rank = ((double)i + 0.5) / (double)count, step = (double)i;
        const double behind = rank * rank * rank;
        const double depth = fraction(cube_steps[0] * step);
        const double out = swarm->radius * 0.8 * (1 - 0.75 * sqrt(behind)) *
                           (plan->dims == 2 ? sqrt(depth) : cbrt(depth));
        double unit[3];
        direction(plan->dims, fraction(cube_steps[1] * step), fraction(cube_steps[2] * step), unit);
        scene_body ball = *swarm;
        ball.radius = ball_radius;
        for (int axis = 0; axis < 3; axis++)
            ball.centre[axis] +=
                out * unit[axis] +
                length * behind * (bend * behind * side[axis] - velocity[axis] / speed);
        store_body(plan, &ball, points, first + i);
    }
}

static void store_swarms(const scene_plan *plan, double first_color, uint64_t *random,
                         mb_points *points) {
    double total = 0, filled = 0;
    for (size_t i = 0; i < plan->bodies; i++) total += pow(body_size(i), plan->dims);
    const double share = total / (double)points->count;
    size_t first = 0;
    for (size_t i = 0; i < plan->bodies; i++) {
        const scene_body swarm = make_body(plan, i, first_color, random);
        filled += pow(body_size(i), plan->dims);
        const size_t end = i + 1 < plan->bodies ? (size_t)(filled / share) : points->count;
        /* Far fields add up by the square of the radius; kernels with a reach fill the volume. */
        const double radius = plan->far_field ? swarm.radius / sqrt((double)(end - first))
                                              : plan->scale.radius * pow(share, 1.0 / plan->dims);
        store_swarm(plan, &swarm, radius, first, end - first, random, points);
        first = end;
    }
}

mb_status generate(const app_settings *settings, mb_points *points, mb_error *error) {
    const scene_plan plan = make_plan(settings);
    *points = (mb_points){.dims = plan.dims};
    MB_TRY(points_resize(points, settings->random, error));
    uint64_t random = settings->seed;
    const double first_color = uniform(&random, 0, 1);
    if (plan.bodies < points->count) {
        store_swarms(&plan, first_color, &random, points);
        return MB_OK;
    }
    for (size_t i = 0; i < plan.bodies; i++) {
        const scene_body body = make_body(&plan, i, first_color, &random);
        store_body(&plan, &body, points, i);
    }
    return MB_OK;
}

/* A ball sets off along its velocity on an ellipse or a figure of eight. The path depends on the
 * ball's speeds alone, so a swarm stays together. */
void generate_loop(const app_settings *settings, uint64_t frame, uint64_t period,
                   mb_points *points) {
    const size_t dims = points->dims == 3 ? 3 : 2;
    mb_box box = generated_box(settings);
    for (size_t axis = 0; axis < dims && settings->bounds.count == 2 * dims; axis++) {
        box.low[axis] = settings->bounds.values[axis];
        box.high[axis] = settings->bounds.values[dims + axis];
    }
    const double rate = 2 * MB_PI * settings->fps / (double)period;
    const double angle = 2 * MB_PI * (double)(frame % period) / (double)period;
    const double sine = sin(angle), cosine = cos(angle);
    for (size_t i = 0; i < points->count; i++) {
        float *velocity = &points->velocities[3 * i];
        const double speeds = fabs((double)velocity[0]) + fabs((double)velocity[1]);
        for (size_t axis = 0; axis < dims; axis++) {
            const double swerve = 2 * fraction(977 * speeds * cube_steps[axis]) - 1;
            const double sideways = copysign(speeds, velocity[axis]) * swerve;
            double *position = &points->positions[i * dims + axis];
            *position += (velocity[axis] * sine + sideways * (1 - cosine)) / rate;
            const double sense = fold(position, box.low[axis], box.high[axis]);
            velocity[axis] = (float)(sense * (velocity[axis] * cosine + sideways * sine));
        }
    }
}

static mb_color own_color(const app_settings *settings, double place) {
    return given(settings, OPTION_COLOR) ? settings->color
                                         : palette_color(settings->palette, place);
}

mb_ball generate_cursor_ball(const app_settings *settings, const ball_scale *scale) {
    double radius = fmax(scale->radius, 0.04 * scale->room);
    if (settings->like == MB_LIKE_SPLASHSURF) radius = scale->radius;
    if (given(settings, OPTION_CURSOR_RADIUS)) radius = settings->cursor_radius;
    return (mb_ball){
        .radius = (float)radius, .weight = (float)scale->weight, .color = own_color(settings, 1)};
}

mb_ball generate_spawned_ball(const app_settings *settings, const ball_scale *scale, int dims,
                              uint64_t serial) {
    uint64_t random = ~settings->seed ^ (serial << 24);
    mb_ball ball = generate_cursor_ball(settings, scale);
    const double *sizes = settings->spawn_size.values;
    if (given(settings, OPTION_SPAWN_SIZE))
        ball.radius *= (float)uniform(&random, sizes[0], sizes[1]);
    else if (given(settings, OPTION_RADIUS) || settings->like == MB_LIKE_SPLASHSURF)
        ball.radius = (float)scale->radius;
    else
        ball.radius = (float)(scale->radius * uniform(&random, smallest_body, 0.7));
    const double speed =
        given(settings, OPTION_SPAWN_SPEED) ? settings->spawn_speed : 2 * scale->speed;
    for (int axis = 0; axis < dims; axis++)
        ball.velocity[axis] = (float)uniform(&random, -speed, speed);
    /* The colour sweeps the palette to and fro, so that a stream's neighbours blend cleanly. */
    ball.color = own_color(settings, fabs(2 * fraction((double)serial / 240) - 1));
    return ball;
}
