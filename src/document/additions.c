#include "document/additions.h"

#include "core/error.h"
#include "document/defaults.h"
#include "document/keyframes.h"
#include "document/points.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct added_file {
    const char *path;
    size_t group;
    mb_reader *reader;
    mb_points points;
    mb_spacing spacing;
} added_file;

static mb_status read_file(const document_settings *settings, added_file *file, mb_error *error) {
    const mb_reader_desc desc = {.without_water = leaves_out_water(settings)};
    MB_TRY(mb_reader_open(file->path, &desc, &file->reader, error));
    if (mb_reader_frame_count(file->reader) > 1)
        mb_note(settings, "%s has %zu frames, and --with takes the first", file->path,
                mb_reader_frame_count(file->reader));
    MB_TRY(mb_reader_read(file->reader, 0, &file->points, error));
    return mb_points_resize(&file->points, file->points.count, error);
}

/* A scene file's own groups become one, and leave their colours behind. */
static void keep_group_colors(added_file *file) {
    const mb_scene_options *scene = mb_reader_scene_options(file->reader);
    mb_points *points = &file->points;
    for (size_t k = 0; scene && points->groups && k < scene->group_count; k++)
        for (size_t i = 0; i < points->count; i++)
            if (!points->colors[i].alpha &&
                !strcmp(points->group_names[points->groups[i]], scene->groups[k].name))
                points->colors[i] = scene->groups[k].color;
}

static mb_status join_group(const group_table *table, added_file *file, mb_error *error) {
    mb_points *points = &file->points;
    const mb_group *described =
        mb_group_described(table->settings, table->groups[file->group].name);
    keep_group_colors(file);
    if (points->molecule && described && described->color.alpha)
        memset(points->colors, 0, points->count * sizeof(mb_color));
    if (!points->groups) points->groups = malloc(points->count + 1);
    if (!points->groups) return MB_FAIL_MEMORY(error);
    memset(points->groups, (int)file->group, points->count);
    mb_groups_paint(table, points, 0);
    return MB_OK;
}

/* --radius is for particles. A scene file's sizes are its design. */
static mb_status size_balls(const document_settings *settings, added_file *file, frame_bulk *bulk,
                            mb_error *error) {
    mb_points *points = &file->points;
    const bool designed = mb_reader_scene_options(file->reader) != NULL;
    mb_keys_pose(points, 0, 0);
    if (moves_as_liquid(settings)) MB_TRY(mb_keys_fix_moved(points, error));
    for (size_t i = 0; i < points->count && given(settings, OPTION_RADIUS); i++)
        if (!designed || isnan(points->radii[i])) points->radii[i] = (float)settings->radius;
    *bulk = mb_bulk_find(points, designed);
    if (bulk->unsized) MB_TRY(mb_default_spacing(settings, points, &file->spacing, error));
    return mb_fill_in_sizes(settings, file->spacing, points, error);
}

/* From below and from the sides. It may be open at the top. */
static bool surrounds(const mb_range *outer, const mb_range *inner) {
    int passed = 0, wider = 0;
    for (int axis = 0; axis < outer->dims; axis++) {
        if (inner->low[axis] < outer->low[axis] || inner->low[axis] > outer->high[axis])
            return false;
        passed += inner->high[axis] > outer->high[axis];
        wider += inner->low[axis] > outer->low[axis];
    }
    return passed <= 1 && wider >= 2;
}

static mb_status add_file(group_table *table, const frame_bulk *input, added_file *file,
                          added_balls *added, mb_error *error) {
    MB_TRY(read_file(table->settings, file, error));
    const mb_points *points = &file->points;
    if (points->count == 0) return MB_OK;
    if (added->points.dims == 0) added->points.dims = points->dims;
    if (points->dims != added->points.dims)
        return MB_FAIL(error, MB_ERROR_FORMAT,
                       "%s: has %d dimensions, but the balls that --with adds it to have %d",
                       file->path, points->dims, added->points.dims);
    frame_bulk bulk;
    MB_TRY(size_balls(table->settings, file, &bulk, error));
    if (!added->has_container && input->count > 0 && surrounds(&bulk.range, &input->range)) {
        added->has_container = true;
        mb_groups_make_neutral(table, file->group);
    }
    MB_TRY(join_group(table, file, error));
    if (points->shapes && !added->points.shapes) added->shaped_file = file->path;
    MB_TRY(mb_points_append(&added->points, points, error));
    mb_bulk_join(&added->bulk, &bulk, &added->points);
    return MB_OK;
}

mb_status mb_additions_read(group_table *table, const frame_bulk *input, int dims,
                            added_balls *added, mb_error *error) {
    *added = (added_balls){.points.dims = dims};
    const file_list *with = &table->settings->with;
    mb_status status = MB_OK;
    for (size_t i = 0; i < with->count && status == MB_OK; i++) {
        added_file file = {.path = with->paths[i], .group = table->first_added + i};
        status = add_file(table, input, &file, added, error);
        added->default_radii[i] = file.spacing.radius;
        mb_points_free(&file.points);
        mb_reader_close(file.reader);
    }
    return status;
}
