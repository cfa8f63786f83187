#include "passes/motion/flow_plan.h"

#include "passes/motion/walls.h"

_Static_assert(FIRST_FORCE_TEXEL == MB_MAX_GROUPS &&
                   FIRST_PULL_TEXEL == FIRST_FORCE_TEXEL + FORCE_TEXELS * MB_MAX_FORCES,
               "the table holds every group and force");

/* The most spacings that sound may cross in an inner step. */
static const double courant = 1.3;
/* Sound is so many times as fast as a wave on the liquid at rest, which then sags by an eightieth
 * of its depth; and as one on a liquid as deep as the longest fall. */
static const double sound_over_wave = 6.5, sound_over_fall = 2.4;
static const double sound_over_expected = 2;
static const double slowest_sound = 180; /* spacings a second */
/* The weight of a neighbour's velocity, for sound that crosses a spacing a step. */
static const double water_drag = 0.06, honey_drag = 16;
static const double most_drag[] = {[2] = 1.5, [3] = 0.85};
static const double mercury_tension = 0.04; /* over the stiffness */
/* Rates, over that of a fall through the bounds. */
static const double warming_falls = 1.8, bath_falls = 4;

typedef struct units {
    int axes[3]; /* the scene's, in the liquid's order */
    int dims;
    double spacing, seconds;
} units;

/* In spacings and seconds. */
typedef struct tank {
    double gravity, height; /* from the lowest corner to the highest */
    double depth;           /* of the liquid at rest */
    double fall;
} tank;

uint32_t mb_flow_key_count(uint32_t balls) {
    uint32_t keys = 1024;
    while (keys < balls / 2) keys *= 2;
    return keys;
}

static units units_of(const mb_flow *liquid, const mb_box *bounds) {
    units made = {{0, 1, 2}, 3, liquid->radius > 0 ? 2 * liquid->radius : 1, 1};
    for (int axis = 0; axis < 3; axis++) {
        if (bounds->low[axis] < bounds->high[axis]) continue;
        made.dims = 2;
        made.axes[axis] = 2;
        made.axes[2] = axis;
    }
    return made;
}

/* A vector of the scene's, along the liquid's axes. The limit keeps its square within a float. */
static vec4 turned(const units *unit, const double *vector, double factor, double fourth) {
    float parts[3];
    for (int i = 0; i < 3; i++)
        parts[i] = (float)MB_CLAMP(vector[unit->axes[i]] * factor, -MB_MAX_NUMBER, MB_MAX_NUMBER);
    return (vec4){parts[0], parts[1], parts[2], (float)fourth};
}

static tank tank_of(const mb_motion *motion, const units *unit, uint32_t count) {
    tank made = {0};
    double volume = 1, longest = 0;
    for (int i = 0; i < unit->dims; i++) {
        const int axis = unit->axes[i];
        const double width = (motion->bounds.high[axis] - motion->bounds.low[axis]) / unit->spacing;
        made.gravity = hypot(made.gravity, motion->gravity[axis] / unit->spacing);
        made.height += fabs(motion->gravity[axis] / unit->spacing) * width;
        longest = fmax(longest, width);
        volume *= width;
    }
    const double side = pow(count, 1.0 / unit->dims);
    made.height = made.gravity > 0 ? made.height / made.gravity : longest;
    made.depth = made.gravity > 0 ? fmin(count / volume, 1) * made.height : side;
    /* In far wider bounds, a hard landing is not worth stiffening every step for. */
    made.fall = fmax(fmin(made.height, 8 * side), made.depth);
    return made;
}

static double density_of(const mb_motion *motion, int group) {
    return motion->matters && motion->matters[group].density > 0 ? motion->matters[group].density
                                                                 : 1;
}

/* Masses are in those of the lightest ball. Returns their mean. */
static double plan_matters(mb_flow_plan *plan, const mb_flow *liquid, const mb_motion *motion) {
    double lightest = INFINITY, mass = 0, count = 0;
    for (int group = 0; group < MB_MAX_GROUPS; group++) {
        const double expansion = motion->matters ? motion->matters[group].expansion : 0;
        plan->table[group].y = (float)expansion;
        if (liquid->group_counts[group] == 0) continue;
        plan->expands |= expansion > 0;
        plan->has_groups |= count > 0;
        lightest = fmin(lightest, density_of(motion, group));
        mass += density_of(motion, group) * liquid->group_counts[group];
        count += liquid->group_counts[group];
    }
    for (int group = 0; group < MB_MAX_GROUPS; group++)
        plan->table[group].x = (float)fmax(density_of(motion, group) / lightest, 1);
    return count > 0 ? mass / count / lightest : 1;
}

/* In the lightest balls, in spacings a second. */
static double sound_speed(const tank *held, double mean_mass, double expected_speed) {
    const double weighed = fmax(sound_over_wave * sqrt(held->gravity * held->depth),
                                sound_over_fall * sqrt(held->gravity * held->fall));
    return fmax(sqrt(mean_mass) * fmax(weighed, sound_over_expected * expected_speed),
                slowest_sound);
}

static void plan_walls(FlowPlan *shared, const mb_flow *liquid, const mb_motion *motion,
                       const units *unit, const tank *held) {
    double low[3], high[3], up[3], floor = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double from = motion->bounds.low[axis] - liquid->balls.origin[axis];
        const double to = motion->bounds.high[axis] - liquid->balls.origin[axis];
        const double inset = fmin(liquid->radius, (to - from) / 2);
        low[axis] = mb_wall_at(from + inset, to - inset);
        high[axis] = fmax(mb_wall_at(to - inset, from + inset), low[axis]);
        const bool weighs = from < to && held->gravity > 0;
        up[axis] =
            weighs ? -motion->gravity[axis] / unit->spacing / held->gravity / held->height : 0;
        floor += fmin(up[axis] * from, up[axis] * to) / unit->spacing;
    }
    const units unturned = {.axes = {0, 1, 2}};
    shared->scene_low = turned(&unturned, low, 1, 0);
    shared->scene_high = turned(&unturned, high, 1, 0);
    shared->low = turned(unit, low, 1 / unit->spacing, 0);
    shared->high = turned(unit, high, 1 / unit->spacing, 0);
    shared->height = turned(unit, up, 1, -floor);
    vec4 *axes[3] = {&shared->axis_x, &shared->axis_y, &shared->axis_z};
    for (int i = 0; i < 3; i++) {
        double direction[3] = {0};
        direction[unit->axes[i]] = 1;
        *axes[i] = turned(&unturned, direction, 1, 0);
    }
}

static void plan_forces(mb_flow_plan *plan, const mb_flow *liquid, const mb_motion *motion,
                        const units *unit) {
    const double per_speed = unit->seconds / unit->spacing;
    for (size_t i = 0; i < motion->force_count; i++) {
        const mb_force *force = &motion->forces[i];
        double centre[3];
        for (int axis = 0; axis < 3; axis++)
            centre[axis] = force->centre[axis] - liquid->balls.origin[axis];
        vec4 *texels = &plan->table[FIRST_FORCE_TEXEL + FORCE_TEXELS * i];
        const double radius = MB_CLAMP(force->radius / unit->spacing, 1e-3, MB_MAX_NUMBER);
        texels[0] = turned(unit, centre, 1 / unit->spacing, radius);
        texels[1] = turned(unit, force->velocity, per_speed, force->grip * unit->seconds);
        plan->table[FIRST_PULL_TEXEL + i].x =
            (float)MB_CLAMP(force->pull * per_speed * unit->seconds, -1, 1);
    }
    plan->shared.force_count = (int)motion->force_count;
}

/* Irrational shares of the table keep nearby rows of cells far apart in it. */
static void plan_cells(FlowPlan *shared, int dims) {
    const uint32_t keys = mb_flow_key_count((uint32_t)shared->liquid_count);
    shared->key_mask = (int)keys - 1;
    shared->row_stride = (int)(keys * (dims == 2 ? 0.6180340 : 0.7548777)) | 1;
    shared->layer_stride = (int)(keys * 0.5698403) | 1;
}

static uint32_t most_steps(const mb_motion *motion) {
    if (motion->max_inner_steps) return motion->max_inner_steps;
    return (uint32_t)MB_CLAMP(65536 * motion->seconds, 1024, 16384);
}

mb_flow_plan mb_plan_flow(const mb_flow *liquid, const mb_motion *motion) {
    const uint32_t count = liquid->balls.count - liquid->obstacle_count;
    units unit = units_of(liquid, &motion->bounds);
    const tank held = tank_of(motion, &unit, MB_MAX(count, 1));
    mb_flow_plan plan = {.dims = unit.dims};
    const double mean_mass = plan_matters(&plan, liquid, motion);
    const double sound = sound_speed(&held, mean_mass, motion->expected_speed / unit.spacing);
    const double drag = water_drag + honey_drag * motion->viscosity * motion->viscosity;
    const double rate = sound * fmax(1 / courant, drag / most_drag[unit.dims]);
    const double steps = fmin(ceil(motion->seconds * rate - 1e-6), most_steps(motion));
    plan.steps = count > 0 && liquid->radius > 0 ? (uint32_t)steps : 0;
    unit.seconds = plan.steps ? fmin(motion->seconds / steps, 1 / rate) : 1 / rate;

    const double crossed = sound * unit.seconds;
    /* Sound is damped best at the pitch of the whole depth. */
    const double pitch = crossed / sqrt(mean_mass) * MB_PI / (2 * fmax(held.depth, 4));
    const double falls = unit.seconds * sqrt(held.gravity / held.height);
    plan.shared = (FlowPlan){
        .gravity = turned(&unit, motion->gravity, unit.seconds * unit.seconds / unit.spacing, 0),
        .spacing = (float)unit.spacing,
        .speed_unit = (float)(unit.spacing / unit.seconds),
        .stiffness = (float)(crossed * crossed),
        .relaxation = (float)(1 - exp(-1.5 * pitch)),
        .inner_squeeze = (float)(mercury_tension * motion->cohesion),
        .viscosity = (float)(drag * crossed),
        .warming = (float)(plan.expands ? 1 - exp(-warming_falls * falls * steps) : 0),
        .bath_drag = (float)fmin(bath_falls * falls, 0.25),
        .ball_count = (int)liquid->balls.count,
        .liquid_count = (int)count,
        .obstacle_count = (int)liquid->obstacle_count,
        .capacity = (int)liquid->capacity};
    plan_walls(&plan.shared, liquid, motion, &unit, &held);
    plan_cells(&plan.shared, unit.dims);
    plan_forces(&plan, liquid, motion, &unit);
    return plan;
}
