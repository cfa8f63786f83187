#include "document/legend.h"

#include "core/error.h"
#include "core/numbers.h"

#include <stdlib.h>
#include <string.h>

/* Alpha 0 where its balls differ. A group that the first frame lacks has its own colour. */
static mb_color color_of_group(const mb_document *document, size_t group) {
    const mb_points *points = &document->points;
    const mb_color *color = NULL;
    for (size_t i = 0; i < points->count; i++) {
        if (points->groups[i] != group) continue;
        if (color && memcmp(color, &points->colors[i], sizeof *color) != 0) return (mb_color){0};
        color = &points->colors[i];
    }
    return color ? *color : document->groups[group].color;
}

/* --color-by takes over the input's groups, but not those of --with. */
static size_t list_swatches(const mb_document *document, mb_swatch *swatches) {
    const document_source *source = &document->own->source;
    const ball_coloring *coloring = &source->coloring;
    size_t count = 0;
    for (const color_category *category = coloring->categories; count < coloring->category_count;
         category++)
        swatches[count++] = (mb_swatch){category->name, category->color};
    const size_t first = coloring->kind == COLORS_AS_GIVEN ? 0 : source->groups.first_added;
    for (size_t i = first; i < document->group_count; i++) {
        swatches[count] = (mb_swatch){document->groups[i].name, color_of_group(document, i)};
        count += swatches[count].color.alpha > 0;
    }
    return count;
}

mb_status mb_legend_resolve(mb_document *document, mb_error *error) {
    const document_settings *settings = &document->own->settings;
    const ball_coloring *coloring = &document->own->source.coloring;
    if (!settings->legend || is_for(settings, MB_PURPOSE_VALUES) ||
        !(draws_pictures(settings) || saves_scene(settings)))
        return MB_OK;
    mb_swatch *swatches = malloc((coloring->category_count + MB_MAX_GROUPS) * sizeof *swatches);
    if (!swatches) return MB_FAIL_MEMORY(error);
    const mb_legend_desc desc = {.title = coloring->kind == COLORS_AS_GIVEN ? settings->group_by
                                                                            : settings->color_by,
                                 .colors = coloring->map,
                                 .color_count = coloring->kind == COLORS_OF_NUMBERS ? MAP_STEPS : 0,
                                 .low = coloring->low,
                                 .high = coloring->high,
                                 .under = coloring->under,
                                 .over = coloring->over,
                                 .swatches = swatches,
                                 .swatch_count = list_swatches(document, swatches)};
    const bool shows = desc.color_count > 0 || desc.swatch_count > 0;
    const mb_status status = shows ? mb_legend_create(&desc, &document->legend, error) : MB_OK;
    free(swatches);
    return status;
}

/* A view can be widened to one side, but a camera's picture only to both. */
void mb_legend_frame_beside(mb_document *document, const mb_box *box) {
    mb_picture *picture = &document->picture;
    const uint32_t width = picture->width, taken = mb_legend_width(document->legend, picture);
    picture->width -= picture->dims == 2 ? taken : 2 * taken;
    mb_picture_frame(picture, box);
    if (picture->dims == 2)
        picture->view.right += (picture->view.right - picture->view.left) * taken / picture->width;
    picture->width = width;
}
