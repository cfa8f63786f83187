#include "core/falloff.h"

#include "core/error.h"
#include "core/numbers.h"

#include <float.h>

_Static_assert(KERNEL_INVERSE_SQUARE == MB_KERNEL_INVERSE_SQUARE &&
                   KERNEL_TABLE == MB_KERNEL_TABLE && KERNEL_TABLE + 1 == MB_KERNEL_COUNT,
               "the shaders number the kernels as the header does");

static const double sprite_reach = 1.5;
static const double usual_reach = 2.5, least_reach = 1.001;
static const double blender_max_stiffness = 10;

/* The host never sees a liquid's kernels. It plans for blobs that show alone at so many radii,
 * which is as large as a lone drop can be. */
static const double drop_radii = 1.25;

mb_field mb_field_default(void) {
    return (mb_field){
        .kernel = MB_KERNEL_SEXTIC, .threshold = 1, .reach = usual_reach, .sharpness = 1.5};
}

static mb_kernel kernel_of(const mb_field *field) {
    static const mb_kernel kernels[] = {[MB_LIKE_BLENDER] = MB_KERNEL_SEXTIC,
                                        [MB_LIKE_POVRAY] = MB_KERNEL_QUARTIC,
                                        [MB_LIKE_SPLASHSURF] = MB_KERNEL_SPLINE};
    if (field->surface != MB_SURFACE_BLOBS) return MB_KERNEL_SEXTIC;
    return field->like > MB_LIKE_NONE && field->like < MB_LIKE_COUNT ? kernels[field->like]
                                                                     : field->kernel;
}

static double reach_of(const mb_field *field) {
    if (field->surface == MB_SURFACE_LIQUID) return usual_reach;
    if (field->surface == MB_SURFACE_SPHERES) return least_reach;
    return kernel_of(field) == MB_KERNEL_SPRITE ? sprite_reach : field->reach;
}

mb_field mb_field_like(mb_like like) {
    mb_field field = mb_field_default();
    field.like = like;
    field.kernel = kernel_of(&field);
    if (like == MB_LIKE_BLENDER || like == MB_LIKE_SPLASHSURF) field.threshold = 0.6;
    if (like == MB_LIKE_SPLASHSURF) field.reach = 4;
    return field;
}

static mb_status check_range(const char *name, double value, double low, double high,
                             mb_error *error) {
    if (value >= low && value <= high) return MB_OK;
    return MB_FAIL(error, MB_ERROR_ARGUMENT, "the %s must be from %g to %g, not %g", name, low,
                   high, value);
}

static mb_status check_table(const mb_field *field, mb_error *error) {
    const float *table = field->table;
    const size_t count = field->table_count;
    if (!table || count < 2)
        return MB_FAIL(error, MB_ERROR_ARGUMENT, "the table kernel needs a table of 2 or more");
    if (count > MB_MAX_TABLE)
        return MB_FAIL(error, MB_ERROR_LIMIT, "the table has %zu samples, and the limit is %d",
                       count, MB_MAX_TABLE);
    for (size_t i = 0; i < count; i++) {
        if (!isfinite(table[i]))
            return MB_FAIL(error, MB_ERROR_ARGUMENT, "the table's sample %zu is not finite", i + 1);
        if (i > 0 && table[i] > table[i - 1])
            return MB_FAIL(error, MB_ERROR_ARGUMENT, "the table rises at sample %zu", i + 1);
    }
    if (table[count - 1] != 0) return MB_FAIL(error, MB_ERROR_ARGUMENT, "the table must end in 0");
    const size_t at_radius = (size_t)((double)(count - 1) / field->reach + 1e-9);
    if (table[at_radius] == table[at_radius + 1])
        return MB_FAIL(error, MB_ERROR_ARGUMENT,
                       "the table must be falling at one radius, just after sample %zu",
                       at_radius + 1);
    return MB_OK;
}

static mb_status check_surface(const mb_field *field, mb_error *error) {
    if ((unsigned)field->surface >= MB_SURFACE_COUNT)
        return MB_FAIL(error, MB_ERROR_ARGUMENT, "the field names no known surface");
    if (field->surface != MB_SURFACE_BLOBS && field->like != MB_LIKE_NONE)
        return MB_FAIL(error, MB_ERROR_ARGUMENT, "only blobs can be like another tool's");
    if (field->dims != 0 && field->dims != 2 && field->dims != 3)
        return MB_FAIL(error, MB_ERROR_ARGUMENT, "a liquid has 2 or 3 dims, not %d", field->dims);
    if (field->spacing == 0) return MB_OK;
    return check_range("spacing", field->spacing, 1 / MB_MAX_NUMBER, MB_MAX_NUMBER, error);
}

mb_status mb_field_check(const mb_field *field, mb_error *error) {
    MB_REQUIRE(error, field);
    MB_REQUIRE_UNRESERVED(error, field);
    if ((unsigned)field->kernel >= MB_KERNEL_COUNT || (unsigned)field->like >= MB_LIKE_COUNT)
        return MB_FAIL(error, MB_ERROR_ARGUMENT, "the field names no known kernel or tool");
    MB_TRY(check_surface(field, error));
    if (!(field->threshold > 0))
        return MB_FAIL(error, MB_ERROR_ARGUMENT, "the threshold must be positive");
    if (!(field->reach > 1)) return MB_FAIL(error, MB_ERROR_ARGUMENT, "the reach must exceed 1");
    /* Beyond these, float32 no longer holds the stated accuracy. */
    MB_TRY(check_range("threshold", field->threshold, 1e-12, 1e12, error));
    MB_TRY(check_range("reach", field->reach, least_reach, 1000, error));
    if (kernel_of(field) == MB_KERNEL_GAUSSIAN)
        return check_range("sharpness", field->sharpness, 0.01, 50, error);
    return kernel_of(field) == MB_KERNEL_TABLE ? check_table(field, error) : MB_OK;
}

mb_status mb_falloff_set(mb_falloff *falloff, const mb_field *field, mb_error *error) {
    MB_TRY(mb_field_check(field, error));
    const mb_kernel kernel = kernel_of(field);
    const bool radius_is_support = kernel == MB_KERNEL_INVERSE_SQUARE ||
                                   field->like == MB_LIKE_BLENDER || field->like == MB_LIKE_POVRAY;
    const double reach = reach_of(field);
    *falloff = (mb_falloff){
        .kernel = kernel,
        .like = field->like,
        .surface = field->surface,
        .is_flat = field->dims == 2,
        .spacing = field->spacing,
        .threshold = field->threshold,
        .support_scale = radius_is_support ? 1 : reach,
        .amplitude_scale = 1,
        .max_weight = field->like == MB_LIKE_BLENDER ? blender_max_stiffness : FLT_MAX,
        .steepness = kernel == MB_KERNEL_GAUSSIAN ? field->sharpness * reach * reach : 0,
        .table_count = kernel == MB_KERNEL_TABLE ? (uint32_t)field->table_count : 1};
    if (kernel == MB_KERNEL_GAUSSIAN && falloff->steepness < SHALLOW_STEEPNESS)
        falloff->kernel = KERNEL_SHALLOW_GAUSSIAN;
    for (uint32_t i = 0; i + 1 < falloff->table_count; i++)
        falloff->table[i] = (vec2){field->table[i] / field->table[0],
                                   (field->table[i + 1] - field->table[i]) / field->table[0]};
    const double shown = field->surface == MB_SURFACE_LIQUID ? drop_radii : 1;
    if (field->like == MB_LIKE_NONE)
        falloff->amplitude_scale =
            1 / kernel_value(mb_falloff_kernel(falloff),
                             squared(shown) / squared(falloff->support_scale));
    return MB_OK;
}

Kernel mb_falloff_kernel(const mb_falloff *falloff) {
    Kernel kernel = {.kind = (int)falloff->kernel,
                     .steepness = falloff->steepness,
                     .table_steps = falloff->table_count - 1,
                     .table = falloff->table};
    kernel.tail = gaussian_factor(kernel, 1);
    return kernel;
}

double mb_falloff_visible_radius(const mb_falloff *falloff, double weight) {
    if (!(weight > 0)) return 0;
    const Kernel kernel = mb_falloff_kernel(falloff);
    const double level = falloff->threshold / mb_falloff_amplitude(falloff, weight);
    return falloff->support_scale * sqrt(kernel_inverse(kernel, level, 40));
}

double mb_field_visible_radius(const mb_field *field, double radius, double weight) {
    mb_falloff falloff;
    if (mb_falloff_set(&falloff, field, NULL) != MB_OK) return 0;
    return radius * mb_falloff_visible_radius(&falloff, weight);
}
