/* Makes a legend from its description. legend_layout.c places its parts. */
#include "core/error.h"
#include "core/numbers.h"
#include "io/legend_layout.h"
#include "io/text.h"

#include <stdio.h>
#include <stdlib.h>

static void copy_printable(char copy[LEGEND_TEXT_SIZE], const char *text) {
    for (size_t length = 0; text && *text && length + 4 < LEGEND_TEXT_SIZE;) {
        const char *start = text;
        const mb_text letter = mb_next_letter(&text) == MB_NO_LETTER
                                   ? mb_text_of("?")
                                   : (mb_text){start, (size_t)(text - start)};
        memcpy(copy + length, letter.start, letter.length);
        length += letter.length;
    }
}

static void copy_swatches(const mb_legend_desc *desc, mb_legend *legend) {
    const size_t shown = MB_MIN(desc->swatch_count, MB_MAX_SHOWN_SWATCHES);
    for (size_t i = 0; i < shown; i++) {
        legend_entry *entry = &legend->entries[legend->entry_count++];
        copy_printable(entry->name, desc->swatches[i].name);
        entry->color = desc->swatches[i].color;
        entry->color.alpha = UINT8_MAX;
    }
    if (shown < desc->swatch_count)
        (void)snprintf(legend->entries[legend->entry_count++].name, LEGEND_TEXT_SIZE, "+%zu",
                       desc->swatch_count - shown);
}

mb_status mb_legend_create(const mb_legend_desc *desc, mb_legend **legend, mb_error *error) {
    MB_REQUIRE(error, legend);
    *legend = NULL;
    MB_REQUIRE(error, desc);
    if (desc->color_count > 0) MB_REQUIRE(error, desc->colors);
    if (desc->swatch_count > 0) MB_REQUIRE(error, desc->swatches);
    if (!(isfinite(desc->low) && isfinite(desc->high) && desc->low <= desc->high) ||
        desc->color_count > MB_MAX_BAR_COLORS)
        return MB_FAIL(error, MB_ERROR_ARGUMENT,
                       "a legend's bar needs a finite range that rises, and at most %d colours",
                       MB_MAX_BAR_COLORS);
    mb_legend *made = malloc(sizeof *made);
    if (!made) return MB_FAIL_MEMORY(error);
    *made = (mb_legend){.color_count = (int)desc->color_count,
                        .low = desc->low,
                        .high = desc->high,
                        .under = desc->under,
                        .over = desc->over};
    for (size_t i = 0; i < desc->color_count; i++) {
        made->colors[i] = desc->colors[i];
        made->colors[i].alpha = UINT8_MAX;
    }
    copy_printable(made->title, desc->title);
    copy_swatches(desc, made);
    const mb_status status = desc->built_in_font ? MB_OK : mb_font_open(&made->font, error);
    if (status == MB_OK)
        *legend = made;
    else
        free(made);
    return status;
}

void mb_legend_destroy(mb_legend *legend) {
    if (legend) mb_font_close(legend->font);
    free(legend);
}
