#include "geom/loops.h"

#include "core/error.h"
#include "core/numbers.h"
#include <stdlib.h>

#define NO_REGION UINT32_MAX

typedef struct node {
    mb_point point;
    uint32_t next;
    uint32_t other_end; /* of its chain; kept only in the chain's two ends */
    uint32_t region;
} node;

void mb_loops_free(mb_loops *loops) {
    free(loops->nodes.items);
    free(loops->regions.items);
    free(loops->loop.items);
}

mb_status mb_loops_reserve(mb_loops *loops, size_t count, mb_error *error) {
    if (MB_MAX(loops->nodes.count, loops->regions.count) > MB_MAX_CONTOUR_POINTS)
        return MB_FAIL_CONTOUR_LIMIT(error);
    if (!mb_list_reserve(&loops->nodes, count, sizeof(node)) ||
        !mb_list_reserve(&loops->regions, count, sizeof(uint32_t)))
        return MB_FAIL_MEMORY(error);
    return MB_OK;
}

uint32_t mb_loops_add(mb_loops *loops, mb_point point) {
    node *nodes = loops->nodes.items;
    uint32_t index = loops->first_free;
    if (loops->free_count > 0) {
        loops->first_free = nodes[index].next;
        loops->free_count--;
    } else {
        index = (uint32_t)loops->nodes.count++;
    }
    nodes[index] = (node){.point = point, .other_end = index, .region = NO_REGION};
    return index;
}

uint32_t mb_loops_region(const mb_loops *loops, uint32_t index) {
    return ((const node *)loops->nodes.items)[index].region;
}

uint32_t mb_loops_shape(mb_loops *loops, uint32_t region) {
    uint32_t *parents = loops->regions.items;
    while (parents[region] != region) region = parents[region] = parents[parents[region]];
    return region;
}

void mb_loops_unite(mb_loops *loops, uint32_t region, uint32_t other) {
    const uint32_t a = mb_loops_shape(loops, region);
    const uint32_t b = mb_loops_shape(loops, other);
    ((uint32_t *)loops->regions.items)[MB_MAX(a, b)] = MB_MIN(a, b);
}

static void share_region(mb_loops *loops, node *a, node *b) {
    uint32_t region = MB_MIN(a->region, b->region);
    if (region == NO_REGION) {
        region = (uint32_t)loops->regions.count++;
        ((uint32_t *)loops->regions.items)[region] = region;
    } else if (MB_MAX(a->region, b->region) != NO_REGION) {
        mb_loops_unite(loops, a->region, b->region);
    }
    a->region = b->region = region;
}

static mb_status close_loop(mb_loops *loops, uint32_t last, mb_error *error) {
    node *nodes = loops->nodes.items;
    const uint32_t first = nodes[last].next;
    mb_list *loop = &loops->loop;
    loop->count = 0;
    uint32_t index = first;
    do {
        if (!mb_list_reserve(loop, 1, sizeof(mb_point))) return MB_FAIL_MEMORY(error);
        ((mb_point *)loop->items)[loop->count++] = nodes[index].point;
        index = nodes[index].next;
    } while (index != first);

    nodes[last].next = loops->first_free;
    loops->first_free = first;
    loops->free_count += (uint32_t)loop->count;
    return loops->sink(loops->user, loop->items, loop->count, nodes[last].region, error);
}

mb_status mb_loops_link(mb_loops *loops, uint32_t from, uint32_t to, mb_error *error) {
    node *nodes = loops->nodes.items;
    share_region(loops, &nodes[from], &nodes[to]);
    nodes[from].next = to;
    const uint32_t head = nodes[from].other_end;
    const uint32_t tail = nodes[to].other_end;
    if (head == to) return close_loop(loops, from, error);
    nodes[head].other_end = tail;
    nodes[tail].other_end = head;
    return MB_OK;
}
