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

mb_status fountain_add(viewer_stage *stage, const mb_ball *balls, size_t count, bool *added,
                       mb_error *error) {
    const mb_document *document = stage->document;
    const uint64_t before = stage->spawned, after = before + count;
    TRY(stage_lift_cursor(stage, error));
    /* Balls that the user has sized keep their size, and stay. */
    const bool shrinks = !mb_document_given(document, "spawn-size");
    const size_t old = shrinks ? MIN(before, FOUNTAIN_BALLS) : 0;
    const size_t kept = shrinks ? MIN(after, FOUNTAIN_BALLS) : count;
    const size_t first = stage->own_count;
    TRY(stage_append(stage, balls, kept - old, added, error));
    if (*added) stage->spawned = after;
    if (!*added || !shrinks) return MB_OK;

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
