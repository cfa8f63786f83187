#include "core/list.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

bool mb_list_reserve(mb_list *list, size_t extra, size_t size) {
    if (extra <= list->capacity - list->count) return true;
    if (extra > SIZE_MAX / 2 / size - list->count) return false;
    const size_t capacity = list->count + list->count / 2 + extra;
    void *items = realloc(list->items, capacity * size);
    if (!items) return false;
    list->items = items;
    list->capacity = capacity;
    return true;
}

bool mb_list_push(mb_list *list, const void *item, size_t size) {
    if (!mb_list_reserve(list, 1, size)) return false;
    memcpy((char *)list->items + size * list->count++, item, size);
    return true;
}
