#include "io/read/vtk_arrays.h"

#include <stdlib.h>

mb_status mb_vtk_add_columns(mb_reader *reader, mb_vtk_array *array) {
    mb_columns *columns = &reader->columns;
    const bool ghosts = !strcmp(array->name, MB_GHOST_FLAGS);
    array->first = SIZE_MAX;
    if (!array->components || (array->owner != MB_OF_POINTS && (reader->other_cells || ghosts)))
        return MB_OK;
    array->first = columns->count;
    MB_TRY(mb_columns_add_array(columns, &reader->source, mb_text_of(array->name), array->type,
                                array->components));
    for (size_t i = array->first; i < columns->count; i++) {
        mb_column *column = &columns->items[i];
        column->extra = array->owner != MB_OF_POINTS;
        column->of_cells = array->owner == MB_OF_CELLS;
        column->hidden = array->owner == MB_CONNECTIVITY;
        column->kept = ghosts;
        if (column->hidden) column->key[0] = 0;
    }
    if (array->owner == MB_CONNECTIVITY) reader->cell_order = columns->count - 1;
    if (array->color && array->components >= 3) mb_columns_mark_color(columns, array->first);
    return MB_OK;
}

bool mb_vtk_is_used(const mb_reader *reader, const mb_vtk_array *array) {
    if (array->first == SIZE_MAX || (array->owner == MB_OF_CELLS && reader->other_cells))
        return false;
    for (size_t i = 0; i < array->components; i++)
        if (mb_column_is_used(&reader->columns.items[array->first + i])) return true;
    return false;
}

mb_status mb_vtk_check_cells(mb_reader *reader, size_t first) {
    const mb_column *order = &reader->columns.items[reader->cell_order];
    const size_t count = reader->points.count - first;
    reader->other_cells |= !order->kept || order->names;
    bool *taken = calloc(count + 1, sizeof(bool));
    if (!taken) return MB_FAIL_MEMORY(reader->source.error);
    for (size_t i = first; i < first + count && !reader->other_cells; i++) {
        const double point = order->values[i];
        reader->other_cells = !(point >= 0 && point < (double)count) || taken[(size_t)point];
        if (!reader->other_cells) taken[(size_t)point] = true;
        order->values[i] += (double)first;
    }
    free(taken);
    return MB_OK;
}
