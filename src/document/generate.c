/* A scene is made of bodies: single balls or, in a large scene, swarms. A swarm's balls have
 * exactly one velocity, so it folds at a wall, unfolds again and never disperses. */
#include "document/generate.h"

#include "core/error.h"
#include "core/numbers.h"
#include "document/cut.h"
#include "document/defaults.h"
#include "document/palette.h"
#include "document/points.h"

enum { MOST_SINGLE_BALLS = 10000, FEWEST_BODIES = 6, LIQUID_BALLS = 3000, LIQUID_DROPS = 9 };

/* Irrational steps that fill a line, a square and a cube evenly. */
static const double golden_step = 0.6180339887498949;
static const double square_steps[3] = {0.7548776662466927, 0.5698402909980532};
static const double cube_steps[3] = {0.8191725133961645, 0.6710436067037893, 0.5497004779019703};

/* Bodies' radii span these multiples of the typical one. */
static const double smallest_body = 0.55, largest_body = 1.75;

typedef struct scene_plan {
    const document_settings *settings;
    int dims;
    bool far_field, one_size;
    mb_box box;
    size_t balls, bodies;
    mb_ball_scale scale;
    double shifts[4]; /* where the even steps start, for x, y, z and colour */
    double inflation; /* a ball's radius over the radius at which it shows */
} scene_plan;

typedef struct scene_body {
    double centre[3], velocity[3];
    double radius; /* as it shows */
    double color;  /* a place on the palette */
} scene_body;

/* SplitMix64. */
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

static int generated_dims(const document_settings *settings) {
    if (given(settings, OPTION_DIMS)) return settings->dims == 3 ? 3 : 2;
    return mb_wants_camera(settings) || is_for(settings, MB_PURPOSE_MESH) ? 3 : 2;
}

mb_box mb_generated_box(const document_settings *settings) {
    if (generated_dims(settings) == 3) return (mb_box){{-10, -5, -4}, {10, 5, 4}};
    return (mb_box){.high = {settings->size[0], settings->size[1]}};
}

/* The radius of a body over the typical one. A few are large and many small. The large ones come
 * first, and so get places and colours far from each other's. */
static double body_size(const scene_plan *plan, size_t index) {
    const double rank = 1 - ((double)index + 0.5) / (double)plan->bodies;
    return plan->one_size ? 1
                          : smallest_body * pow(largest_body / smallest_body, rank * sqrt(rank));
}

static size_t count_bodies(uint64_t balls) {
    if (balls <= MOST_SINGLE_BALLS) return balls;
    return (size_t)(40 * pow((double)balls / MOST_SINGLE_BALLS, 0.15));
}

/* The share of the box that the bodies cover, before they merge. The far field of inverse-square
 * grows with the count, slowly in 2D and fast in 3D, and must not flood the box. */
static double coverage(const scene_plan *plan, double bodies) {
    if (!plan->far_field) return plan->dims == 2 ? 0.21 : 0.13 / pow(bodies, 0.1);
    const double share = plan->dims == 2 ? 1.37 / (6 + log(bodies)) : 0.1 / sqrt(bodies);
    return plan->bodies < plan->settings->random ? 0.8 * share : share;
}

static scene_plan make_plan(const document_settings *settings) {
    scene_plan plan = {.settings = settings,
                       .dims = generated_dims(settings),
                       .one_size =
                           settings->like == MB_LIKE_SPLASHSURF || moves_as_liquid(settings),
                       .box = mb_generated_box(settings),
                       .inflation = mb_radius_per_shown_radius(settings)};
    plan.far_field =
        mb_choose_field(settings, plan.dims == 2, false).kernel == MB_KERNEL_INVERSE_SQUARE;
    const bool is_liquid = moves_as_liquid(settings);
    plan.balls = is_liquid && !given(settings, OPTION_RANDOM) ? LIQUID_BALLS : settings->random;
    plan.bodies = is_liquid ? MB_MIN(plan.balls, LIQUID_DROPS) : count_bodies(plan.balls);
    const double bodies = (double)MB_MAX(plan.bodies, FEWEST_BODIES);
    double volume = 1, room = INFINITY;
    for (int axis = 0; axis < plan.dims; axis++) {
        volume *= plan.box.high[axis] - plan.box.low[axis];
        room = fmin(room, plan.box.high[axis] - plan.box.low[axis]);
    }
    const double unit_ball = plan.dims == 2 ? MB_PI : 4 * MB_PI / 3;
    const double radius =
        pow(coverage(&plan, bodies) * volume / bodies / unit_ball, 1.0 / plan.dims);
    plan.scale = (mb_ball_scale){.radius = fmin(radius, room / 4),
                                 .weight = mb_default_weight(settings),
                                 .speed = 0.2 * room / pow(bodies, 0.16),
                                 .room = room};
    return plan;
}

/* That of balls which fill the bodies as a liquid. */
static double liquid_radius(const scene_plan *plan) {
    const double unit_ball = plan->dims == 2 ? MB_PI : 4 * MB_PI / 3;
    const double share = plan->balls ? (double)plan->bodies / (double)plan->balls
                                     : (double)LIQUID_DROPS / LIQUID_BALLS;
    return plan->scale.radius * pow(unit_ball * share, 1.0 / plan->dims) / 2;
}

mb_ball_scale mb_generated_scale(const document_settings *settings) {
    scene_plan plan = make_plan(settings);
    plan.scale.radius =
        moves_as_liquid(settings) ? liquid_radius(&plan) : plan.scale.radius * plan.inflation;
    return plan.scale;
}

static scene_body make_body(const scene_plan *plan, size_t index, uint64_t *random) {
    const double size = body_size(plan, index);
    scene_body body = {.radius = size * plan->scale.radius,
                       .color = fraction(plan->shifts[3] + golden_step * (double)index)};
    const double speed = plan->scale.speed * uniform(random, 0.6, 1.3) / sqrt(size);
    const double turn = uniform(random, 0, 1);
    direction(plan->dims, turn, uniform(random, 0, 1), body.velocity);
    const double spacing = pow((double)plan->bodies, -1.0 / plan->dims);
    for (int axis = 0; axis < MB_MIN(plan->dims, 3); axis++) {
        body.velocity[axis] *= speed;
        /* Even places with some jitter compose a better first frame than random ones. */
        const double step = plan->dims == 2 ? square_steps[axis] : cube_steps[axis];
        const double jitter = uniform(random, -0.5, 0.5) * fmax(spacing, 0.08);
        const double inset = (plan->dims == 2 ? 1.3 : 0.4) * body.radius;
        const double room = plan->box.high[axis] - plan->box.low[axis] - 2 * inset;
        body.centre[axis] = plan->box.low[axis] + inset +
                            room * fraction(plan->shifts[axis] + step * (double)index + jitter);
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
    points->radii[index] =
        (float)(moves_as_liquid(plan->settings) ? liquid_radius(plan)
                                                : body->radius * plan->inflation);
    points->weights[index] = (float)plan->scale.weight;
    points->colors[index] = mb_palette_color(&plan->settings->palette, body->color);
}

/* Where a swarm's ball lies and how large it is, in the swarm's radii. */
typedef struct swarm_place {
    double behind; /* along the curved tail */
    double out;    /* from there, in any direction */
    double radius;
} swarm_place;

/* A drop of three large balls, with a tail of spray that gets finer towards its end. Balls of one
 * size would be far below a pixel, and have no highlights. In 2D the spray fans out. In 3D it stays
 * a stream, since a mist is slow to trace and noisy to look at. */
static swarm_place place_in_swarm(const scene_plan *plan, size_t index, size_t count,
                                  uint64_t *random) {
    static const swarm_place drop[] = {{0, 0, 0.84}, {1, 0, 0.4}, {1.5, 0, 0.19}};
    const double root = 1.0 / plan->dims;
    if (plan->one_size)
        return (swarm_place){0, pow(((double)index + 0.5) / (double)count, root),
                             pow((double)count, -root)};
    if (index < MB_LENGTH(drop)) return drop[index];
    const double far = uniform(random, 0, 1), wide = uniform(random, 0.002, 1);
    /* Far fields add up by the square of the radius, in 3D too. */
    const double radius = plan->dims == 2 || plan->far_field
                              ? sqrt(0.5 / (double)count) * (1.02 - far)
                              : cbrt(0.15 / (double)count) * (1.3 - far);
    if (plan->dims == 2)
        return (swarm_place){1.2 + 5.5 * far, 0.75 * (0.15 + far) * sqrt(-log(wide)), radius};
    return (swarm_place){1.2 + 3 * far, 0.35 * (1.05 - far) * cbrt(wide), radius};
}

static void store_swarm(const scene_plan *plan, const scene_body *swarm, size_t first, size_t count,
                        uint64_t *random, mb_points *points) {
    const double *velocity = swarm->velocity;
    const double speed = hypot(hypot(velocity[0], velocity[1]), velocity[2]);
    const double side[3] = {-velocity[1] / speed, velocity[0] / speed, 0};
    const double bend = uniform(random, -0.12, 0.12);
    for (size_t i = 0; i < count; i++) {
        const swarm_place place = place_in_swarm(plan, i, count, random);
        double unit[3];
        direction(plan->dims, fraction(golden_step * (double)i), uniform(random, 0, 1), unit);
        scene_body ball = *swarm;
        ball.radius *= place.radius;
        for (int axis = 0; axis < 3; axis++) {
            const double backwards = bend * place.behind * side[axis] - velocity[axis] / speed;
            ball.centre[axis] +=
                swarm->radius * (place.out * unit[axis] + place.behind * backwards);
        }
        store_body(plan, &ball, points, first + i);
    }
}

/* Each swarm gets balls in proportion to its area or volume, so that all are equally dense. */
static void store_swarms(const scene_plan *plan, uint64_t *random, mb_points *points) {
    double left = 0;
    for (size_t i = 0; i < plan->bodies; i++) left += pow(body_size(plan, i), plan->dims);
    for (size_t i = 0, first = 0; i < plan->bodies; i++) {
        const double own = pow(body_size(plan, i), plan->dims);
        const size_t rest = points->count - first;
        const size_t count = i + 1 < plan->bodies ? (size_t)((double)rest * own / left) : rest;
        const scene_body swarm = make_body(plan, i, random);
        store_swarm(plan, &swarm, first, count, random, points);
        first += count;
        left -= own;
    }
}

mb_status mb_generate(const document_settings *settings, mb_points *points, mb_error *error) {
    scene_plan plan = make_plan(settings);
    *points = (mb_points){.dims = plan.dims};
    MB_TRY(mb_points_resize(points, plan.balls, error));
    uint64_t random = settings->seed;
    for (size_t i = 0; i < MB_LENGTH(plan.shifts); i++) plan.shifts[i] = uniform(&random, 0, 1);
    if (plan.bodies < points->count) {
        store_swarms(&plan, &random, points);
        return MB_OK;
    }
    for (size_t i = 0; i < plan.bodies; i++) {
        const scene_body body = make_body(&plan, i, &random);
        store_body(&plan, &body, points, i);
    }
    return MB_OK;
}

/* A ball sets off along its velocity on an ellipse or a figure of eight. The path depends on the
 * ball's speeds alone, so a swarm stays together. */
void mb_generate_loop(const document_settings *settings, uint64_t frame, uint64_t period,
                      mb_points *points) {
    const size_t dims = points->dims == 3 ? 3 : 2;
    mb_box box = mb_generated_box(settings);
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

static mb_color own_color(const document_settings *settings, double place) {
    return given(settings, OPTION_COLOR) ? settings->color
                                         : mb_palette_color(&settings->palette, place);
}

mb_ball mb_generate_cursor_ball(const document_settings *settings, const mb_ball_scale *scale) {
    double radius = fmax(scale->radius, 0.04 * scale->room);
    if (settings->like == MB_LIKE_SPLASHSURF) radius = scale->radius;
    if (given(settings, OPTION_CURSOR_RADIUS)) radius = settings->cursor_radius;
    return (mb_ball){
        .radius = (float)radius, .weight = (float)scale->weight, .color = own_color(settings, 1)};
}

mb_ball mb_generate_spawned_ball(const document_settings *settings, const mb_ball_scale *scale,
                                 int dims, uint64_t serial) {
    uint64_t random = ~settings->seed ^ (serial << 24);
    mb_ball ball = mb_generate_cursor_ball(settings, scale);
    const double *sizes = settings->spawn_size.values;
    if (given(settings, OPTION_SPAWN_SIZE))
        ball.radius *= (float)uniform(&random, sizes[0], sizes[1]);
    else if (given(settings, OPTION_RADIUS) || settings->like == MB_LIKE_SPLASHSURF)
        ball.radius = (float)scale->radius;
    else
        ball.radius = (float)(scale->radius * uniform(&random, smallest_body, 0.7));
    const double speed =
        given(settings, OPTION_SPAWN_SPEED) ? settings->spawn_speed : 4 * scale->speed;
    for (int axis = 0; axis < dims; axis++)
        ball.velocity[axis] = (float)uniform(&random, -speed, speed);
    /* The colour sweeps the palette to and fro, so that a stream's neighbours blend cleanly. */
    ball.color = own_color(settings, fabs(2 * fraction((double)serial / 240) - 1));
    return ball;
}
