/* Puts a mesh in a host's vertex and index buffers. */
#include "engine/scene.h"

#include <string.h>

static size_t vertex_bytes(const mb_mesh *mesh) {
    return sizeof(mb_device_vertex) + mesh->attribute_width * sizeof(float);
}

static const size_t triangle_bytes = 3 * sizeof(uint32_t);

/* Vulkan tells no buffer's size, but the memory that it needs is at least that. */
static bool holds(const mb_gpu *gpu, VkBuffer buffer, VkDeviceSize offset, VkDeviceSize size) {
    VkMemoryRequirements needs;
    gpu->vk.GetBufferMemoryRequirements(gpu->host.device, buffer, &needs);
    return offset <= needs.size && size <= needs.size - offset;
}

static mb_status check_room(const mb_gpu *gpu, const mb_mesh_buffers *buffers, const mb_mesh *mesh,
                            mb_error *error) {
    if (mesh->vertex_count > buffers->vertex_room || mesh->triangle_count > buffers->triangle_room)
        return MB_FAIL(error, MB_ERROR_LIMIT,
                       "%zu vertices and %zu triangles do not fit the room for %zu and %zu",
                       mesh->vertex_count, mesh->triangle_count, buffers->vertex_room,
                       buffers->triangle_room);
    if (holds(gpu, buffers->vertices, buffers->vertex_offset,
              mesh->vertex_count * vertex_bytes(mesh)) &&
        holds(gpu, buffers->indices, buffers->index_offset, mesh->triangle_count * triangle_bytes))
        return MB_OK;
    return MB_FAIL(error, MB_ERROR_ARGUMENT, "the buffers are smaller than the room they claim");
}

static void interleave(const mb_mesh *mesh, char *to) {
    const size_t width = mesh->attribute_width;
    for (size_t i = 0; i < mesh->vertex_count; i++, to += vertex_bytes(mesh)) {
        mb_device_vertex vertex = {.color = mesh->colors[i]};
        memcpy(vertex.position, &mesh->positions[3 * i], sizeof vertex.position);
        memcpy(vertex.normal, &mesh->normals[3 * i], sizeof vertex.normal);
        memcpy(to, &vertex, sizeof vertex);
        if (width)
            memcpy(to + sizeof vertex, &mesh->attribute_values[width * i], width * sizeof(float));
    }
}

typedef struct delivery {
    const mb_buffer *from; /* the vertices, and then the indices */
    const mb_mesh_buffers *to;
    size_t vertex_bytes, index_bytes;
} delivery;

static void record_delivery(mb_batch *batch, const void *pointer) {
    const delivery *job = pointer;
    const mb_mesh_buffers *to = job->to;
    mb_batch_copy(batch, job->from, &(mb_buffer){.handle = to->vertices},
                  (VkBufferCopy){0, to->vertex_offset, job->vertex_bytes});
    mb_batch_copy(batch, job->from, &(mb_buffer){.handle = to->indices},
                  (VkBufferCopy){job->vertex_bytes, to->index_offset, job->index_bytes});
}

mb_status mb_scene_mesh_into(mb_scene *scene, const mb_mesh_desc *desc,
                             const mb_mesh_buffers *buffers, mb_mesh *mesh, mb_error *error) {
    MB_REQUIRE(error, buffers);
    MB_REQUIRE(error, buffers->vertices);
    MB_REQUIRE(error, buffers->indices);
    MB_REQUIRE_UNRESERVED(error, buffers);
    if (buffers->vertex_offset % 4 || buffers->index_offset % 4)
        return MB_FAIL(error, MB_ERROR_ARGUMENT, "the offsets must be multiples of 4");
    MB_TRY(mb_scene_remesh(scene, desc, mesh, error));
    MB_TRY(check_room(scene->gpu, buffers, mesh, error));
    mb_buffer *transfer = &scene->idle_mesher.transfer;
    const delivery job = {transfer, buffers, mesh->vertex_count * vertex_bytes(mesh),
                          mesh->triangle_count * triangle_bytes};
    const size_t room = mb_room_to_keep(job.vertex_bytes + job.index_bytes);
    MB_TRY(mb_buffer_reserve(scene->gpu, transfer, room, MB_MEMORY_HOST, error));
    interleave(mesh, transfer->mapped);
    memcpy((char *)transfer->mapped + job.vertex_bytes, mesh->indices, job.index_bytes);
    return mb_gpu_run(scene->gpu, record_delivery, &job, NULL, error);
}
