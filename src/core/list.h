/* Arrays that grow. */
#ifndef MB_CORE_LIST_H
#define MB_CORE_LIST_H

#include <stdbool.h>
#include <stddef.h>

typedef struct mb_list {
    void *items; /* from malloc */
    size_t count, capacity;
} mb_list;

/* Makes room for `extra` more items of `size` bytes. False when out of memory. */
bool mb_list_reserve(mb_list *list, size_t extra, size_t size);

/* Adds a copy of the item. False when out of memory. */
bool mb_list_push(mb_list *list, const void *item, size_t size);

#endif
