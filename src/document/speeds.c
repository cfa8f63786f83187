/* The range comes from the motion's energy and not from its frames, so that every part of a run
 * has the same one, and has it before the first step. */
#include "document/speeds.h"

#include "core/error.h"
#include "core/numbers.h"
#include "core/velocity.h"
#include "document/points.h"

#include <stdlib.h>

/* A ball's speed on its closed path, over its first; and that of wax in its bath, over a fall's. */
static const double loop_gain = 1.5, bath_share = 0.25;

enum { BALLS_AT_ONCE = 1 << 16 };

/* With more axes than three, the scene holds only some of a velocity. */
static bool follows_velocity(const mb_document *document) {
    const ball_coloring *coloring = &document->own->source.coloring;
    return coloring->velocity_part && document->frame_count == 1 && document->points.dims <= 3;
}

static bool speeds_up(const mb_motion *motion) {
    return motion->kind == MB_MOTION_LIQUID || motion->gravity[0] != 0 || motion->gravity[1] != 0 ||
           motion->gravity[2] != 0;
}

bool mb_speeds_gain(const mb_document *document) {
    return follows_velocity(document) && speeds_up(&document->motion);
}

/* That of the longest fall to the walls. A bouncing ball gains it only along its way down. */
static double falling_speed(const mb_document *document, mb_velocity_part part) {
    const mb_motion *motion = &document->motion;
    const bool mixes = part == MB_VELOCITY_LENGTH || motion->kind == MB_MOTION_LIQUID;
    double most = 0;
    for (size_t index = 0; index < document->points.count; index++) {
        if (mb_point_is_fixed(&document->points, index)) continue;
        double energy = 0;
        for (int i = 0; i < 3; i++) {
            if (!mixes && document->cut.axes[i] != (int)part - MB_VELOCITY_X) continue;
            const double low = motion->bounds.low[i], high = motion->bounds.high[i];
            const double place = MB_CLAMP(document->balls[index].position[i], low, high);
            energy += motion->gravity[i] * ((motion->gravity[i] > 0 ? high : low) - place);
        }
        most = fmax(most, energy);
    }
    bool is_wax = false;
    for (size_t i = 0; motion->matters && i < MB_MAX_GROUPS; i++)
        is_wax |= motion->matters[i].expansion > 0;
    return sqrt(2 * most) * (is_wax ? bath_share : 1);
}

static double round_up_to_two_digits(double value) {
    const double step = pow(10, floor(log10(value)) - 1);
    const double steps = ceil(value / step - 1e-9);
    return step < 1 ? steps / round(1 / step) : steps * step; /* which prints as its digits */
}

bool mb_speeds_forecast(mb_document *document) {
    const document_settings *settings = &document->own->settings;
    ball_coloring *coloring = &document->own->source.coloring;
    const mb_motion *motion = &document->motion;
    if (!follows_velocity(document) || !document->moves || given(settings, OPTION_COLOR_RANGE))
        return false;
    const bool is_signed = coloring->velocity_part != MB_VELOCITY_LENGTH;
    const bool loops = settings->loop && document->generated;
    const bool is_run = settings->use.span >= MB_SPAN_SERIES || given(settings, OPTION_START) ||
                        given(settings, OPTION_FRAMES);
    if (!speeds_up(motion) && !(is_run && (is_signed || loops || motion->bounce < 1))) return false;
    const double first = fmax(fabs(coloring->low), fabs(coloring->high)) * (loops ? loop_gain : 1);
    const double fastest = fmax(hypot(first, falling_speed(document, coloring->velocity_part)),
                                motion->expected_speed);
    if (!(fastest > 0 && fastest < MB_MAX_NUMBER)) return false;
    coloring->high = round_up_to_two_digits(fastest);
    coloring->low = is_signed ? -coloring->high : 0;
    coloring->over |= coloring->under || loops || motion->kind == MB_MOTION_LIQUID;
    coloring->under = coloring->over && is_signed;
    return coloring->is_forecast = true;
}

void mb_speeds_paint(const ball_coloring *coloring, mb_points *points) {
    for (size_t i = 0; coloring->velocity_part && i < points->count; i++)
        points->colors[i] = mb_coloring_of_number(
            coloring, mb_velocity_measure(&points->velocities[3 * i], coloring->velocity_part));
}

/* Obstacles and the balls of --with do. */
static bool keeps_color(const mb_document *document, size_t index) {
    const mb_points *points = &document->points;
    if (index >= points->count) return false;
    return mb_point_is_fixed(points, index) ||
           (points->groups &&
            mb_group_is_added(&document->own->source.groups, points->groups[index]));
}

static mb_color color_of_ball(const mb_document *document, size_t index, const mb_ball *ball) {
    const document_source *source = &document->own->source;
    if (keeps_color(document, index)) return (mb_color){0};
    float velocity[3];
    for (int i = 0; i < 3; i++) velocity[document->cut.axes[i]] = ball->velocity[i];
    return mb_coloring_of_number(&source->coloring,
                                 mb_velocity_measure(velocity, source->coloring.velocity_part));
}

static mb_status repaint(mb_document *document, mb_ball *balls, mb_color *colors, mb_error *error) {
    const size_t count = mb_scene_count(document->scene);
    for (size_t first = 0; first < count; first += BALLS_AT_ONCE) {
        const size_t part = MB_MIN(count - first, BALLS_AT_ONCE);
        MB_TRY(mb_scene_read_balls(document->scene, first, balls, part, error));
        for (size_t i = 0; i < part; i++)
            colors[first + i] = color_of_ball(document, first + i, &balls[i]);
    }
    return mb_scene_paint(document->scene, colors, count, error);
}

mb_status mb_document_repaint(mb_document *document, mb_error *error) {
    MB_REQUIRE(error, document);
    mb_document_state *own = document->own;
    if (!document->scene || !follows_velocity(document)) return MB_OK;
    own->repaints |= speeds_up(&document->motion) || document->motion.bounce < 1 ||
                     own->source.coloring.velocity_part != MB_VELOCITY_LENGTH;
    if (!own->repaints) return MB_OK;
    const size_t count = mb_scene_count(document->scene);
    mb_ball *balls = malloc((MB_MIN(count, BALLS_AT_ONCE) + 1) * sizeof *balls);
    mb_color *colors = malloc((count + 1) * sizeof *colors);
    mb_status status = MB_OK;
    if (!balls || !colors) status = MB_FAIL_MEMORY(error);
    if (status == MB_OK) status = repaint(document, balls, colors, error);
    free(balls);
    free(colors);
    return status;
}
