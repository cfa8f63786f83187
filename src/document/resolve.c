#include "document/resolve.h"

#include "core/error.h"
#include "core/numbers.h"
#include "document/defaults.h"
#include "document/looks.h"
#include "document/options.h"

#include <inttypes.h>
#include <string.h>

static mb_status check_shapes_have_reach(const mb_document *document, mb_error *error) {
    const mb_points *points = &document->points;
    if (!points->shapes || document->field.kernel != MB_KERNEL_INVERSE_SQUARE) return MB_OK;
    const document_source *source = &document->own->source;
    const bool added =
        source->added.shaped_file && source->added.points.shape_line == points->shape_line;
    char line[MB_NUMBER_SIZE] = "";
    if (points->shape_line)
        mb_append_text(line, sizeof line, "line %" PRIu64 ": ", points->shape_line);
    return MB_FAIL(
        error, MB_ERROR_FORMAT,
        "%s: %sshapes need a kernel with a reach, and inverse-square has none; use another, "
        "such as sextic",
        added ? source->added.shaped_file : mb_sequence_name(&source->files), line);
}

static mb_status check_surface(const mb_document *document, mb_error *error) {
    const mb_field *field = &document->field;
    if (field->surface == MB_SURFACE_LIQUID && document->cut.range.dims > 3)
        mb_describe(error, MB_ERROR_ARGUMENT,
                    "--surface liquid needs balls in at most 3 dimensions");
    else if (field->surface != MB_SURFACE_BLOBS && field->like != MB_LIKE_NONE)
        mb_describe(error, MB_ERROR_ARGUMENT, "--like goes only with --surface blobs");
    else
        return MB_OK;
    return mb_settings_blame(&document->own->settings, OPTION_SURFACE, error);
}

mb_status mb_resolve_field(mb_document *document, mb_error *error) {
    const document_settings *settings = &document->own->settings;
    const mb_points *points = &document->points;
    document->field = mb_choose_field(
        settings, document->generated && points->dims == 2 && !points->shapes, points->molecule);
    MB_TRY(check_shapes_have_reach(document, error));
    document->field.dims = mb_cut_is_flat(&document->cut) ? 2 : 3;
    /* The particles of --with may be the commoner. */
    if (document->field.surface == MB_SURFACE_LIQUID && settings->with.count > 0)
        document->field.spacing = 2 * document->own->source.spacing.radius * settings->radius_scale;
    MB_TRY(check_surface(document, error));
    const bool tabled = document->field.kernel == MB_KERNEL_TABLE;
    if (tabled && settings->table_count == 0) {
        mb_describe(error, MB_ERROR_ARGUMENT,
                    "the table kernel needs a scene file with a \"table\"");
        return mb_settings_blame(settings, OPTION_KERNEL, error);
    }
    if (document->field.like == MB_LIKE_SPLASHSURF && document->cut.range.dims > 3) {
        mb_describe(error, MB_ERROR_ARGUMENT,
                    "--like splashsurf needs balls in at most 3 dimensions");
        return mb_settings_blame(settings, OPTION_LIKE, error);
    }
    mb_error cause;
    if (mb_field_check(&document->field, &cause) == MB_OK) return MB_OK;
    if (tabled)
        return MB_FAIL(error, MB_ERROR_FORMAT, "%s: %s",
                       mb_settings_file(settings, settings->table_origin), cause.message);
    *error = cause;
    return mb_settings_blame(
        settings, given(settings, OPTION_SHARPNESS) ? OPTION_SHARPNESS : OPTION_REACH, error);
}

/* --slice names the picture's own axes, and a camera that was placed may look straight down. */
static void take_files_up(const mb_document *document, mb_camera *camera) {
    const document_settings *settings = &document->own->settings;
    if (document->points.up != 'z' || document->cut.shown != 3 || given(settings, OPTION_SLICE))
        return;
    const double *from = settings->camera.values, *to = settings->look_at.values;
    if (given(settings, OPTION_CAMERA) && given(settings, OPTION_LOOK_AT) && from[0] == to[0] &&
        from[1] == to[1])
        return;
    camera->up[2] = 1;
}

/* A mask and the field's map show the whole scene in one way. */
void mb_document_set_style(mb_document *document, mb_style style) {
    mb_style *styles = document->own->group_styles;
    const bool uniform = style == MB_STYLE_MASK || style == MB_STYLE_FIELD;
    document->picture.style = style;
    document->picture.group_styles = NULL;
    for (size_t i = 0; i < MB_MAX_GROUPS; i++) {
        const int own = mb_option_choose(OPTION_STYLE, document->groups[i].style);
        styles[i] = own < 0 || uniform ? style : (mb_style)own;
        if (styles[i] != style) document->picture.group_styles = styles;
    }
    mb_looks_choose_backdrop(document);
}

mb_status mb_resolve_picture(mb_document *document, mb_error *error) {
    const document_settings *settings = &document->own->settings;
    const mb_cut *cut = &document->cut;
    mb_picture *picture = &document->picture;
    *picture = mb_picture_default(settings->size[0], settings->size[1]);
    picture->dims = cut->shown;
    picture->plane = cut->shown == 2 ? cut->through[cut->axes[2]] : 0;
    mb_document_set_style(document, (mb_style)settings->style);
    picture->method = (mb_method)settings->method;
    picture->antialias = !settings->no_antialias;
    picture->occlusion = !settings->no_occlusion;
    if (given(settings, OPTION_LINE_WIDTH)) picture->line_width = (float)settings->line_width;
    memcpy(picture->camera.up, settings->up.values, sizeof picture->camera.up);
    if (!given(settings, OPTION_UP)) take_files_up(document, &picture->camera);
    picture->camera.fov = settings->fov;
    MB_TRY(mb_looks_resolve(document, error));
    document->own->first_camera = picture->camera;
    if (!settings->turntable || cut->shown == 3) return MB_OK;
    mb_describe(error, MB_ERROR_ARGUMENT, "--turntable needs a 3D picture");
    return mb_settings_blame(settings, OPTION_TURNTABLE, error);
}
