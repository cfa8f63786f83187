#include "viewer/liquid.h"

#include "program/basics.h"
#include "viewer/gravity.h"

#include <string.h>

/* Seconds. A frame that is slower than the first moves the liquid on by less, down to the last. */
static const double slow_frame = 0.06, longest_step = 1.0 / 30, shortest_step = 1.0 / 240;
/* So few balls do not make a frame slow, whatever its picture does, and may take longer steps. */
static const double few_balls = 4000, few_balls_step = 1.0 / 15;
enum { MOST_INNER_STEPS = 128 };

/* Neither pouring nor the walls fill more of the room than this. */
static const double fullest = 0.75;

/* In the scene's shorter side, and seconds. */
static const double wall_speed = 0.8, fastest_stir = 2.5;
static const double stir_radius = 0.11, stir_grip = 25;
static const double pull_radius = 0.4, pull_strength = 6, pull_grip = 3;

enum { NOZZLE_WIDTH = 5, MOST_POURED = 128 };
static const double pour_speed = 50; /* spacings a second */

static double radius_of(const viewer_stage *stage) {
    return stage->document->scale.radius * stage->document->radius_scale /
           stage->first_radius_scale;
}

static double filled_share(const viewer_stage *stage, const mb_box *walls, size_t more) {
    double share = (double)(stage_ball_count(stage) + more);
    for (int i = 0; i < 3; i++)
        if (walls->high[i] > walls->low[i])
            share *= 2 * radius_of(stage) / (walls->high[i] - walls->low[i]);
    return share;
}

static double approach(double value, double goal, double most) {
    return fabs(goal - value) <= most ? goal : value + copysign(most, goal - value);
}

/* Walls that jumped with the window would crush the liquid, where these push it. */
static void move_walls(viewer_stage *stage, double seconds) {
    const mb_box *goal = &stage->wanted_walls;
    mb_box *walls = &stage->document->motion.bounds, moved;
    const double most = wall_speed * stage->document->scale.room * seconds;
    for (int i = 0; i < 3; i++) {
        moved.low[i] = approach(walls->low[i], goal->low[i], most);
        moved.high[i] = approach(walls->high[i], goal->high[i], most);
    }
    if (moved.high[0] > moved.low[0] &&
        filled_share(stage, &moved, 0) <= fmax(fullest, filled_share(stage, walls, 0)))
        *walls = moved;
}

static mb_ball poured_ball(const viewer_stage *stage, const double *point) {
    const mb_document *document = stage->document;
    mb_ball ball = mb_document_spawned_ball(document, point, stage->spawned / NOZZLE_WIDTH);
    ball.radius = (float)radius_of(stage);
    if (!document->generated && stage->own_count > 0) ball.color = document->balls[0].color;
    memset(ball.velocity, 0, sizeof ball.velocity);
    return ball;
}

/* Adds a row of the stream, or in 3D a disc, `spacings` past the nozzle. */
static size_t add_layer(const viewer_stage *stage, const double *nozzle, double spacings,
                        mb_ball *balls) {
    const mb_document *document = stage->document;
    const mb_box *walls = &document->motion.bounds;
    const int up = steer_up_axis(&document->picture), across[2] = {(up + 1) % 3, (up + 2) % 3};
    const double spacing = 2 * radius_of(stage), rim = NOZZLE_WIDTH / 2.0;
    const double down = document->picture.camera.up[up] < 0 ? spacing : -spacing;
    size_t count = 0;
    for (int place = 0; place < NOZZLE_WIDTH * NOZZLE_WIDTH; place++) {
        const int offsets[2] = {place % NOZZLE_WIDTH - NOZZLE_WIDTH / 2,
                                place / NOZZLE_WIDTH - NOZZLE_WIDTH / 2};
        mb_ball ball = poured_ball(stage, nozzle);
        bool fits = hypot(offsets[0], offsets[1]) < rim;
        for (int i = 0; i < 2; i++) {
            ball.position[across[i]] += offsets[i] * spacing;
            fits &= offsets[i] == 0 || walls->low[across[i]] < walls->high[across[i]];
        }
        ball.position[up] += down * spacings;
        ball.velocity[up] = (float)(down * pour_speed);
        if (fits) balls[count++] = ball;
    }
    return count;
}

static mb_status pour(viewer_stage *stage, viewer_overlay *overlay, const double *point,
                      double seconds, mb_error *error) {
    const mb_box *walls = &stage->document->motion.bounds;
    double nozzle[3];
    for (int i = 0; i < 3; i++) {
        const double inset =
            fmin(NOZZLE_WIDTH * radius_of(stage), (walls->high[i] - walls->low[i]) / 2);
        nozzle[i] = CLAMP(point[i], walls->low[i] + inset, walls->high[i] - inset);
    }
    mb_ball balls[MOST_POURED];
    size_t count = 0;
    stage->unpoured += pour_speed * seconds;
    while (stage->unpoured >= 1 && count + (size_t)NOZZLE_WIDTH * NOZZLE_WIDTH <= MOST_POURED) {
        stage->unpoured -= 1;
        /* The coming step takes it to where it is due. */
        count += add_layer(stage, nozzle, stage->unpoured - pour_speed * seconds, balls + count);
    }
    bool added = false;
    if (filled_share(stage, walls, count) <= fullest)
        TRY(stage_append(stage, balls, count, &added, error));
    if (added) stage->spawned += count;
    if (!added) overlay_say(overlay, "no room for more balls");
    return MB_OK;
}

/* Returns whether the pointer acts on the liquid, which stood `seconds` ago at `last`. */
static bool pointer_force(const viewer_stage *stage, const viewer_pointer *pointer,
                          const double *point, double seconds, mb_force *force) {
    const double room = stage->document->scale.room;
    double last[3], travel = 0;
    steer_point(&stage->document->picture, pointer->stirred_at, last);
    for (int i = 0; i < 3; i++) travel = hypot(travel, point[i] - last[i]);
    const double time = fmax(seconds, travel / (fastest_stir * room));
    const bool pulls = pointer->drag == DRAG_PULL;
    *force = (mb_force){.radius = room * (pulls ? pull_radius : stir_radius),
                        .pull = pulls ? pull_strength * room : 0,
                        .grip = pulls ? pull_grip : stir_grip};
    for (int i = 0; i < 3; i++) {
        force->centre[i] = point[i];
        force->velocity[i] = (point[i] - last[i]) / time;
    }
    return pulls || (pointer->drag == DRAG_NONE && pointer->inside && travel > 0);
}

static double step_seconds(const viewer_stage *stage, double frame_seconds) {
    const double slowed = longest_step * slow_frame / fmax(frame_seconds, slow_frame);
    const double cheap =
        few_balls_step * few_balls / fmax((double)stage_ball_count(stage), few_balls);
    return fmin(frame_seconds, fmax(fmax(slowed, cheap), shortest_step));
}

mb_status liquid_advance(viewer_stage *stage, viewer_pointer *pointer, viewer_overlay *overlay,
                         double seconds, mb_motion *step, mb_error *error) {
    mb_document *document = stage->document;
    const double taken = step_seconds(stage, seconds);
    double point[3];
    steer_point(&document->picture, pointer->at, point);
    TRY(stage_lift_cursor(stage, error));
    move_walls(stage, taken);
    *step = document->motion;
    step->seconds = taken;
    step->max_inner_steps = MOST_INNER_STEPS;
    if (taken > 0) {
        for (size_t i = 0; i < step->force_count; i++) stage->forces[i] = step->forces[i];
        step->forces = stage->forces;
        step->force_count +=
            pointer_force(stage, pointer, point, seconds, &stage->forces[step->force_count]);
        if (pointer->drag == DRAG_POUR) TRY(pour(stage, overlay, point, taken, error));
        stage->liquid_seconds += taken;
        TRY(mb_document_pose(document, stage->liquid_seconds, error));
    }
    pointer->stirred_at = pointer->at;
    /* Larger radii, say, may not fit. That pauses the liquid, and the window stays. */
    const mb_status status = mb_prepare_motion(document->scene, step, error);
    if (status != MB_ERROR_ARGUMENT && status != MB_ERROR_LIMIT) return status;
    if (taken > 0) overlay_report(overlay, status, error);
    stage->paused |= taken > 0;
    step->seconds = 0;
    return MB_OK;
}

static mb_status reopen(viewer_stage *stage, mb_motion_kind kind, mb_error *error) {
    const mb_style style = stage->document->picture.style;
    char size[MB_NUMBER_SIZE] = "";
    append_text(size, sizeof size, "%dx%d", stage->size[0], stage->size[1]);
    const mb_option options[] = {
        {"motion", mb_option_choice("motion", (int)kind)}, {"start", "0"}, {"size", size}};
    mb_document *opened = NULL;
    TRY(mb_document_reopen(stage->document, options, LENGTH(options), &opened, error));
    TRY(stage_enter(stage, stage->presenter, stage->console, opened, error));
    mb_document_set_style(opened, style);
    if (kind == MB_MOTION_BOUNCE || gravity_pulls(&opened->motion)) return MB_OK;
    TRY(gravity_toggle(stage, error));
    stage->first_motion = opened->motion;
    return MB_OK;
}

mb_status liquid_toggle(viewer_stage *stage, mb_error *error) {
    mb_document *document = stage->document;
    const mb_motion_kind kind = flows(document) ? MB_MOTION_BOUNCE : MB_MOTION_LIQUID;
    if (document->generated || stage->first_motion.kind != MB_MOTION_LIQUID)
        return reopen(stage, kind, error);
    document->motion.kind = kind;
    return MB_OK;
}
