#include "viewer/fountain.h"

#include "program/basics.h"

static const double golden_step = 0.6180339887498949;

/* The side of a square or a cube as large as the room between the walls. */
static double room_side(const mb_document *document) {
    const mb_box *walls = &document->motion.bounds;
    double volume = 1;
    int axes = 0;
    for (int i = 0; i < document->picture.dims; i++) {
        if (walls->high[i] == walls->low[i]) continue;
        volume *= walls->high[i] - walls->low[i];
        axes++;
    }
    return axes > 0 ? pow(volume, 1.0 / axes) : INFINITY;
}

/* The radius that the largest new ball may have. Fields with no reach add up across the room. */
static double largest_radius(const mb_document *document) {
    const bool far_field = document->field.kernel == MB_KERNEL_INVERSE_SQUARE;
    const double flat = far_field ? 0.018 : 0.04, solid = far_field ? 0.018 : 0.09;
    const double shown = mb_field_visible_radius(&document->field, 1, document->scale.weight);
    const bool own_radii = document->field.like == MB_LIKE_NONE || shown == 0;
    return room_side(document) * (document->picture.dims == 2 ? flat : solid) /
           (own_radii ? 1 : shown);
}

/* A ball's share of that radius, once `newer` others have followed it. A few are large and many
 * small, since balls of one size would merge into a sheet. */
static double size_share(uint64_t serial, uint64_t newer) {
    const double luck = fmod(golden_step * (double)serial, 1);
    const double left = 1 - (double)newer / FOUNTAIN_BALLS;
    return (0.35 + 0.65 * pow(luck, 3)) * sqrt(left);
}

/* How many balls of the sizes that the user gave fill as much of the room as a fountain does.
 * Sprites hardly swell as they merge, and their look is that of a crowd. */
static uint64_t count_sized_places(const mb_document *document) {
    enum { SAMPLES = 32, OF_THE_LARGEST = 40, SPRITES_OF_THE_LARGEST = 120 };
    const mb_kernel kernel = document->field.kernel;
    const double power = kernel == MB_KERNEL_INVERSE_SQUARE ? 2 : document->picture.dims;
    double share = 0;
    for (uint64_t serial = 0; serial < SAMPLES; serial++) {
        const mb_ball ball = mb_document_spawned_ball(document, (double[3]){0}, serial);
        share += pow(ball.radius / largest_radius(document), power) / SAMPLES;
    }
    const double places = kernel == MB_KERNEL_SPRITE
                              ? fmax(SPRITES_OF_THE_LARGEST / share, FOUNTAIN_BALLS)
                              : fmax(OF_THE_LARGEST / share, 1);
    return (uint64_t)fmin(places, MB_MAX_BALLS);
}

/* Puts those of the last `count` balls that found no free place over the oldest. */
static mb_status replace_oldest(const viewer_stage *stage, const mb_ball *balls, size_t count,
                                mb_error *error) {
    for (size_t i = 0; i < count; i++) {
        const uint64_t serial = stage->spawned - count + i;
        if (serial >= stage->spawn_places)
            TRY(mb_scene_write_balls(stage->document->scene,
                                     stage->own_count + serial % stage->spawn_places, &balls[i], 1,
                                     error));
    }
    return MB_OK;
}

mb_status fountain_add(viewer_stage *stage, const mb_ball *balls, size_t count, bool *added,
                       mb_error *error) {
    const mb_document *document = stage->document;
    const uint64_t before = stage->spawned, after = before + count;
    TRY(stage_lift_cursor(stage, error));
    const bool shrinks = !mb_document_given(document, "spawn-size");
    if (stage->spawn_places == 0)
        stage->spawn_places = shrinks ? FOUNTAIN_BALLS : count_sized_places(document);
    const size_t old = MIN(before, stage->spawn_places), kept = MIN(after, stage->spawn_places);
    const size_t first = stage->own_count;
    TRY(stage_append(stage, balls, kept - old, added, error));
    if (!*added) return MB_OK;
    stage->spawned = after;
    if (!shrinks) return replace_oldest(stage, balls, count, error);

    mb_ball ring[FOUNTAIN_BALLS];
    TRY(mb_scene_read_balls(document->scene, first, ring, old, error));
    const double largest = largest_radius(document);
    for (uint64_t serial = after - kept; serial < after; serial++) {
        mb_ball *ball = &ring[serial % FOUNTAIN_BALLS];
        if (serial >= before) *ball = balls[serial - before];
        ball->radius = (float)fmin(ball->radius, largest * size_share(serial, after - 1 - serial));
    }
    return mb_scene_write_balls(document->scene, first, ring, kept, error);
}
