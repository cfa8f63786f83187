/* Fills the mesh's arrays, a slab at a time. Vertices have their numbers before any is placed, so
 * slabs leave no seams. */
#include "core/numbers.h"
#include "core/parallel.h"
#include "geom/mesh_arrays.h"
#include "passes/mesh/mesher.h"

#include "mesh_triangles.comp.h"
#include "mesh_vertices.comp.h"

/* A run of tallies. */
typedef struct slab {
    mb_mesher *mesher;
    uint32_t task;
    size_t first, end;
    mb_tally held; /* by the mesh already */
    mb_tally before, size;
    uint32_t room; /* in triangles; most slabs have about half as many vertices */
} slab;

static void record_lists(mb_batch *batch, const void *job) {
    enum { TALLY_WORDS = BRICKS_A_TALLY * BRICK_WORDS };
    const slab *part = job;
    mb_mesher *mesher = part->mesher;
    const VkDeviceSize vertices =
        mb_mesher_room(mesher, MB_MAX(part->size.vertices, part->room / 8 * 5));
    const VkDeviceSize triangles = mb_mesher_room(mesher, MB_MAX(part->size.triangles, part->room));
    const VkDeviceSize vertex_words = 7U + mb_mesher_has_rivals(mesher);
    mb_batch_reserve(batch, &mesher->vertex_list, vertices * sizeof(ivec4));
    mb_batch_reserve(batch, &mesher->triangle_list, triangles * sizeof(ivec2));
    mb_batch_reserve(batch, &mesher->results, MB_MAX(vertex_words * vertices, 3 * triangles) * 4);

    const int end = MB_MIN((int)part->end * TALLY_WORDS, (int)mesher->crossed_bricks * BRICK_WORDS);
    const CubesPush push = {.first = (int)part->first * TALLY_WORDS,
                            .count = end - (int)part->first * TALLY_WORDS,
                            .first_vertex = (int)part->before.vertices,
                            .first_triangle = (int)part->before.triangles};
    mb_mesher_record_cubes(batch, mesher, part->task, push);
}

static void record_triangles(mb_batch *batch, const void *job) {
    const slab *part = job;
    const mb_mesher *mesher = part->mesher;
    const CubesPush push = {.count = (int)part->size.triangles,
                            .first_vertex = (int)part->held.vertices};
    mb_batch_dispatch(
        batch, MB_DISPATCH(mesh_triangles, .links = &mesher->links,
                           .triangles = &mesher->triangle_list, .crossed_edges = &mesher->edges,
                           .vertex_starts = &mesher->vertex_starts, .indices = &mesher->results,
                           .push = push, .groups = mb_divide_up(part->size.triangles, GROUP_SIZE)));
}

static mb_status emit_triangles(const slab *part, mb_mesh *mesh) {
    mb_mesher *mesher = part->mesher;
    const size_t bytes = (size_t)part->size.triangles * 3 * sizeof(uint32_t);
    MB_TRY(mb_gpu_run(mesher->gpu, record_triangles, part, NULL, mesher->error));
    MB_TRY(mb_mesher_download(mesher, &mesher->results, 0, bytes));
    mb_parallel_copy(&mesh->indices[3 * ((size_t)part->held.triangles + part->before.triangles)],
                     mesher->transfer.mapped, bytes);
    return MB_OK;
}

static mb_dispatch vertices_dispatch(const mb_mesher *mesher, const mb_field_sums *sums) {
    return MB_DISPATCH(mesh_vertices, .COLORED = mesher->balls->traits.has_many_colors,
                       .IN_ATLAS = mesher->is_atlas, MB_SUM_ON_GRID(mesher, sums),
                       .items = &mesher->vertex_list, .vertices = &mesher->results,
                       .far_values = &mesher->far_values, .trims = &mesher->trims,
                       .contested = &mesher->contested, .brick_rivals = &mesher->rivals);
}

static mb_field_sums vertex_sums(const mb_mesher *mesher, size_t count) {
    return (mb_field_sums){
        .dispatch = vertices_dispatch,
        .saved_texels = 7U + mb_mesher_has_rivals(mesher),
        .push = {.total = (int)count, .levels = mesher->levels, .slab_vertices = (int)count}};
}

static mb_status emit_vertices(const slab *part, mb_mesh *mesh) {
    mb_mesher *mesher = part->mesher;
    const size_t first = (size_t)part->held.vertices + part->before.vertices,
                 count = part->size.vertices;
    const mb_field_sums sums = vertex_sums(mesher, count);
    const bool has_colors = mesher->balls->traits.has_many_colors;
    const double all = (double)mesher->vertex_count;
    MB_TRY(mb_mesher_sum(mesher, &sums, part->before.vertices / all, (double)count / all));
    if (mb_mesher_has_rivals(mesher)) {
        MB_TRY(mb_mesher_download(mesher, &mesher->results, 7 * count * 4, count * 4));
        MB_TRY(mb_mesher_contest(mesher, count, 1, sums));
    }
    MB_TRY(mb_mesher_carry_attributes(mesher, first, count, mesh));
    MB_TRY(mb_mesher_download(mesher, &mesher->results, 0, count * (6U + has_colors) * 4));
    const float *numbers = mesher->transfer.mapped;
    mb_parallel_copy(&mesh->positions[3 * first], numbers, 3 * count * sizeof(float));
    mb_parallel_copy(&mesh->normals[3 * first], &numbers[3 * count], 3 * count * sizeof(float));
    if (has_colors)
        mb_parallel_copy(&mesh->colors[first], &numbers[6 * count], count * sizeof(mb_color));
    return MB_OK;
}

static void next_slab(slab *part) {
    const mb_tally *tallies = part->mesher->tallies.items;
    part->first = part->end;
    part->before.vertices += part->size.vertices;
    part->before.triangles += part->size.triangles;
    part->size = (mb_tally){0};
    do {
        part->size.vertices += tallies[part->end].vertices;
        part->size.triangles += tallies[part->end++].triangles;
    } while (part->end < part->mesher->tallies.count &&
             part->size.triangles + tallies[part->end].triangles <= part->room);
}

static mb_status emit_slabs(mb_mesher *mesher, uint32_t slab_triangles, uint32_t task,
                            mb_mesh *mesh) {
    slab part = {.mesher = mesher,
                 .task = task,
                 .held = {(uint32_t)mesh->vertex_count, (uint32_t)mesh->triangle_count},
                 .room = (uint32_t)fmin(slab_triangles, mesher->triangle_count)};
    while (part.end < mesher->tallies.count) {
        next_slab(&part);
        if (!(task == TASK_LIST_VERTICES ? part.size.vertices : part.size.triangles)) continue;
        MB_TRY(mb_gpu_run(mesher->gpu, record_lists, &part, NULL, mesher->error));
        MB_TRY(mb_buffer_reserve(mesher->gpu, &mesher->transfer, mesher->results.size,
                                 MB_MEMORY_HOST, mesher->error));
        MB_TRY((task == TASK_LIST_VERTICES ? emit_vertices : emit_triangles)(&part, mesh));
    }
    return MB_OK;
}

enum { PAINT_STEP = 1 << 18 };

typedef struct painting {
    mb_color *colors;
    mb_color color;
} painting;

static void paint(void *job, size_t first, size_t end) {
    painting one = *(const painting *)job;
    one.color.alpha = UINT8_MAX;
    for (size_t i = first; i < end; i++) one.colors[i] = one.color;
}

mb_status mb_mesher_emit(mb_mesher *mesher, uint32_t slab_triangles, mb_mesh *mesh) {
    const size_t vertices = mesher->vertex_count, triangles = (size_t)mesher->triangle_count;
    MB_TRY(mb_mesh_grow(mesh, vertices, triangles, mesher->keeping == MB_KEEPS_FOR_FRAMES,
                        mesher->error));
    if (!triangles) return MB_OK;
    MB_TRY(emit_slabs(mesher, slab_triangles, TASK_LIST_VERTICES, mesh));
    if (!mesher->keeping) { /* to make room for the triangles */
        mb_grid_release(mesher->gpu, &mesher->grid);
        mb_grid_release(mesher->gpu, &mesher->lists);
    }
    const mb_traits *traits = &mesher->balls->traits;
    if (!traits->has_many_colors)
        mb_parallel(paint, &(painting){&mesh->colors[mesh->vertex_count], traits->first_color},
                    vertices, PAINT_STEP);
    MB_TRY(emit_slabs(mesher, slab_triangles, TASK_LIST_TRIANGLES, mesh));
    mesh->vertex_count += vertices;
    mesh->triangle_count += triangles;
    return MB_OK;
}

mb_status mb_mesher_expect_emit(mb_mesher *mesher) {
    slab part = {.mesher = mesher};
    for (part.task = TASK_LIST_VERTICES; part.task <= TASK_LIST_TRIANGLES; part.task++)
        MB_TRY(mb_gpu_expect(mesher->gpu, record_lists, &part, mesher->error));
    MB_TRY(mb_gpu_expect(mesher->gpu, record_triangles, &part, mesher->error));
    return mb_mesher_expect_sum(mesher, vertex_sums(mesher, 0));
}
