#include "engine/planes.h"

typedef struct growth {
    const mb_planes *planes;
    mb_buffer buffers[MB_PLANE_COUNT];
} growth;

static void record_growth(mb_batch *batch, const void *job) {
    const growth *grown = job;
    for (mb_plane plane = 0; plane < MB_PLANE_COUNT; plane++)
        if (mb_has_plane(grown->planes->present, plane))
            mb_batch_copy(batch, &grown->planes->buffers[plane], &grown->buffers[plane],
                          (VkBufferCopy){.size = mb_plane_bytes(grown->planes->used)});
}

static mb_status copy_into_larger(mb_gpu *gpu, growth *grown, uint32_t capacity, mb_error *error) {
    const unsigned present = grown->planes->present;
    for (mb_plane plane = 0; plane < MB_PLANE_COUNT; plane++)
        if (mb_has_plane(present | MB_BASIC_PLANES, plane))
            MB_TRY(mb_buffer_reserve(gpu, &grown->buffers[plane], mb_plane_bytes(capacity),
                                     MB_MEMORY_DEVICE, error));
    return present ? mb_gpu_run(gpu, record_growth, grown, NULL, error) : MB_OK;
}

mb_status mb_planes_grow(mb_gpu *gpu, mb_planes *planes, uint32_t capacity, mb_error *error) {
    growth grown = {.planes = planes};
    const mb_status status = copy_into_larger(gpu, &grown, capacity, error);
    for (mb_plane plane = 0; plane < MB_PLANE_COUNT; plane++) {
        mb_buffer_release(gpu, status == MB_OK ? &planes->buffers[plane] : &grown.buffers[plane]);
        if (status == MB_OK) planes->buffers[plane] = grown.buffers[plane];
    }
    if (status == MB_OK) planes->capacity = capacity;
    return status;
}

void mb_planes_clear(mb_planes *planes) {
    planes->used = planes->edit_count = planes->edited_count = planes->present = 0;
    planes->wanted = MB_BASIC_PLANES;
}

static void record_edit(mb_batch *batch, const mb_planes *planes, mb_plane plane,
                        const mb_edit *edit) {
    const mb_buffer *buffer = &planes->buffers[plane];
    const VkDeviceSize to = mb_plane_bytes(edit->first), bytes = mb_plane_bytes(edit->count);
    if (edit->moves)
        mb_batch_copy(batch, buffer, buffer,
                      (VkBufferCopy){mb_plane_bytes(edit->source), to, bytes});
    else
        mb_batch_update(batch, buffer, to, planes->edited[plane][edit->source], bytes);
}

void mb_planes_record(mb_batch *batch, mb_planes *planes, unsigned needed) {
    for (mb_plane plane = 0; plane < MB_PLANE_COUNT; plane++) {
        if (!mb_has_plane(planes->present | planes->wanted | needed, plane)) continue;
        mb_batch_reserve(batch, &planes->buffers[plane], mb_plane_bytes(planes->capacity));
        if (!mb_has_plane(planes->present | MB_BASIC_PLANES, plane))
            mb_batch_fill(batch, &planes->buffers[plane], 0, mb_plane_bytes(planes->used), 0);
        for (uint32_t i = 0; i < planes->edit_count; i++)
            record_edit(batch, planes, plane, &planes->edits[i]);
    }
}

void mb_planes_recorded(mb_planes *planes, unsigned needed) {
    planes->present |= planes->wanted | needed;
    planes->edit_count = planes->edited_count = 0;
}

void mb_planes_release(mb_gpu *gpu, mb_planes *planes) {
    for (mb_plane plane = 0; plane < MB_PLANE_COUNT; plane++)
        mb_buffer_release(gpu, &planes->buffers[plane]);
}
