#include "document/defaults.h"

#include "core/error.h"
#include "core/numbers.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_BLOBS = 100 }; /* that a file of bare points is taken to mean */

mb_field mb_choose_field(const document_settings *settings, bool generated_2d, bool molecule) {
    mb_field field = mb_field_default();
    if (given(settings, OPTION_LIKE))
        field = mb_field_like((mb_like)settings->like);
    else if (settings->surface != MB_SURFACE_BLOBS)
        field.kernel = MB_KERNEL_SEXTIC;
    else if (given(settings, OPTION_KERNEL))
        field.kernel = (mb_kernel)settings->kernel;
    else if (settings->table_count > 0)
        field.kernel = MB_KERNEL_TABLE;
    else if (generated_2d && !moves_as_liquid(settings))
        field.kernel = MB_KERNEL_INVERSE_SQUARE;
    else if (molecule)
        field.kernel = MB_KERNEL_GAUSSIAN;
    if (given(settings, OPTION_THRESHOLD)) field.threshold = settings->threshold;
    if (given(settings, OPTION_REACH)) field.reach = settings->reach;
    if (given(settings, OPTION_SHARPNESS)) field.sharpness = settings->sharpness;
    field.surface = (mb_surface)settings->surface;
    field.table = settings->table_count > 0 ? settings->table : NULL;
    field.table_count = settings->table_count;
    return field;
}

static bool shapes_blobs(const document_settings *settings) {
    static const option_id options[] = {OPTION_RADIUS,    OPTION_KERNEL,    OPTION_REACH,
                                        OPTION_SHARPNESS, OPTION_THRESHOLD, OPTION_LIKE};
    bool does = settings->table_count > 0;
    for (size_t i = 0; i < MB_LENGTH(options); i++) does |= given(settings, options[i]);
    return does;
}

static bool are_simulated(const mb_points *points) {
    if (points->count <= MOST_BLOBS || points->dims < 2 || points->dims > 3 || points->molecule ||
        points->shapes)
        return false;
    for (size_t i = 0; i < points->count; i++)
        if (!isnan(points->radii[i]) || !isnan(points->weights[i])) return false;
    return true;
}

void mb_choose_surface(document_settings *settings, const mb_points *particles) {
    if (!given(settings, OPTION_SURFACE) && !is_for(settings, MB_PURPOSE_BALLS) &&
        !shapes_blobs(settings) && are_simulated(particles))
        settings->surface = MB_SURFACE_LIQUID;
}

double mb_radius_per_shown_radius(const document_settings *settings) {
    if (settings->like == MB_LIKE_SPLASHSURF || settings->surface != MB_SURFACE_BLOBS ||
        moves_as_liquid(settings))
        return 0.5 / MB_RADIUS_PER_SPACING; /* particles that just touch */
    return settings->like == MB_LIKE_NONE ? 1 : 1.8;
}

mb_status mb_default_spacing(const document_settings *settings, const mb_points *points,
                             mb_spacing *spacing, mb_error *error) {
    MB_TRY(mb_points_spacing(points, spacing, error));
    /* A liquid's motion parts repeats and crowds, and so has a use for them. */
    if (settings->surface != MB_SURFACE_LIQUID || moves_as_liquid(settings))
        *spacing = (mb_spacing){.radius = spacing->radius};
    const double shown = fmax(spacing->radius, MB_RADIUS_PER_SPACING * spacing->sparse_spacing);
    /* Rounded as it is reported, so that --radius with that number gives the same picture. */
    const double step = pow(10, floor(log10(shown)) - 2);
    spacing->radius = step * round(shown * mb_radius_per_shown_radius(settings) / step);
    return MB_OK;
}

float mb_default_weight(const document_settings *settings) {
    /* POV-Ray has no default strength, and at 1 a lone ball would only touch its threshold. */
    return settings->like == MB_LIKE_BLENDER || settings->like == MB_LIKE_POVRAY ? 2 : 1;
}

static mb_status mute_repeats(mb_points *points, double distance, mb_error *error) {
    bool *repeats = malloc((points->count + 1) * sizeof *repeats);
    if (!repeats) return MB_FAIL_MEMORY(error);
    const mb_status status = mb_points_find_repeats(points, distance, repeats, error);
    for (size_t i = 0; status == MB_OK && i < points->count; i++)
        if (repeats[i] && isnan(points->radii[i])) points->radii[i] = 0;
    free(repeats);
    return status;
}

static mb_status lighten_crowds(mb_points *points, double spacing, mb_error *error) {
    float *shares = malloc((points->count + 1) * sizeof *shares);
    if (!shares) return MB_FAIL_MEMORY(error);
    const mb_status status = mb_points_share_crowds(points, spacing, shares, error);
    for (size_t i = 0; status == MB_OK && i < points->count; i++)
        if (isnan(points->radii[i]) && isnan(points->weights[i])) points->weights[i] = shares[i];
    free(shares);
    return status;
}

mb_status mb_fill_in_sizes(const document_settings *settings, mb_spacing spacing, mb_points *points,
                           mb_error *error) {
    if (spacing.sparse_spacing > 0)
        MB_TRY(lighten_crowds(points, 2 * spacing.radius, error));
    else if (spacing.repeat_distance > 0)
        MB_TRY(mute_repeats(points, spacing.repeat_distance, error));
    const float weight = mb_default_weight(settings);
    for (size_t i = 0; i < points->count; i++) {
        if (isnan(points->radii[i])) points->radii[i] = (float)spacing.radius;
        if (isnan(points->weights[i])) points->weights[i] = weight;
    }
    return MB_OK;
}
