/* Carries the balls' attributes to the vertices. The device has them as planes of four numbers. */
#include "core/arrays.h"
#include "core/numbers.h"
#include "passes/mesh/mesher.h"

#include "mesh_attributes.comp.h"

enum { PLANE_WIDTH = 4 };

size_t mb_attribute_width(const mb_mesh_desc *desc) {
    size_t width = 0;
    for (size_t i = 0; i < desc->attribute_count; i++) width += desc->attributes[i].components;
    return width;
}

/* One of the numbers that a vertex carries. */
typedef struct number {
    const mb_ball_attribute *attribute;
    int component;
    float least, most; /* of the balls that have it; 0 if none has */
    bool is_complete;  /* all have it */
} number;

static number number_at(const mb_mesh_desc *desc, size_t place) {
    const mb_ball_attribute *attribute = desc->attributes;
    for (; place >= attribute->components; attribute++) place -= attribute->components;
    return (number){.attribute = attribute, .component = (int)place};
}

static float value_of(const mb_mesher *mesher, const number *one, size_t index) {
    const size_t ball = mesher->numbers ? mesher->numbers[index] : index;
    const double value = ball < one->attribute->count
                             ? mb_array_get(&one->attribute->values, ball, one->component, NAN)
                             : NAN;
    return (float)(isnan(value) ? NO_VALUE : MB_CLAMP(value, -NO_VALUE / 2, NO_VALUE / 2));
}

/* Fills one float of each ball's texel, and of the two for the range. */
static void gather(const mb_mesher *mesher, number *one, float *texels) {
    const size_t count = mesher->balls->count;
    size_t known = 0;
    for (size_t i = 0; i < count; i++) {
        const float value = texels[PLANE_WIDTH * i] = value_of(mesher, one, i);
        if (value == (float)NO_VALUE) continue;
        one->least = known ? MB_MIN(one->least, value) : value;
        one->most = known++ ? MB_MAX(one->most, value) : value;
    }
    one->is_complete = known == count;
    texels[PLANE_WIDTH * count] = one->least;
    texels[PLANE_WIDTH * (count + 1)] = one->most;
}

static void record_tree(mb_batch *batch, const void *job) {
    mb_mesher *mesher = *(mb_mesher *const *)job;
    mb_tree_record(batch, &mesher->tree, &mesher->sort, mesher->balls);
}

/* Sums the terms of the balls that have the number: into an even field times their share of its
 * range, and into an odd one as they are. */
static mb_status sum_far_field(mb_mesher *mesher, const number *one, int field) {
    const size_t count = mesher->balls->count;
    MB_TRY(mb_mesher_reserve_transfer(mesher, count * sizeof(float)));
    float *factors = mesher->transfer.mapped;
    for (size_t i = 0; i < count; i++) {
        const float value = value_of(mesher, one, i);
        const float share =
            value > one->least ? (value - one->least) / (one->most - one->least) : 0;
        factors[i] = value == (float)NO_VALUE ? 0 : field % 2 ? 1 : share;
    }
    MB_TRY(mb_mesher_send(mesher, &mesher->factors, count * sizeof(float)));
    mesher->filed_cell = 0; /* the next group needs the plain tree again */
    mesher->tree.factors = &mesher->factors;
    const mb_status status = mb_gpu_run(mesher->gpu, record_tree, &mesher, NULL, mesher->error);
    mesher->tree.factors = NULL;
    MB_TRY(status);
    return mb_mesher_sum_far(mesher, mesher->group, &mesher->far_means, field, 0, 0);
}

/* Without a reach all balls count, so distant ones are taken in groups, as for F itself. Numbers
 * that no ball lacks have the same weights. */
static mb_status sum_far_fields(mb_mesher *mesher, const number *numbers, size_t width) {
    const VkDeviceSize bytes = mb_mesher_far_bytes(mesher);
    const size_t planes = mb_divide_up(width, PLANE_WIDTH);
    MB_TRY(mb_mesher_reserve(mesher, &mesher->far_means, 2 * planes * PLANE_WIDTH * bytes));
    for (size_t place = 0; place < width; place++) {
        const number *one = &numbers[place];
        const size_t weights = 2 * place + 1;
        MB_TRY(sum_far_field(mesher, one, (int)weights - 1));
        if (place > 0 && one->is_complete && one[-1].is_complete)
            MB_TRY(mb_mesher_copy(mesher, &mesher->far_means, &mesher->far_means,
                                  (VkBufferCopy){(weights - 2) * bytes, weights * bytes, bytes}));
        else
            MB_TRY(sum_far_field(mesher, one, (int)weights));
    }
    return MB_OK;
}

mb_status mb_mesher_load_attributes(mb_mesher *mesher) {
    const size_t width = mb_attribute_width(mesher->desc);
    const size_t size = (mesher->balls->count + 2) * sizeof(vec4);
    number numbers[MB_MAX_ATTRIBUTE_WIDTH];
    for (size_t first = 0; first < width; first += PLANE_WIDTH) {
        MB_TRY(mb_mesher_reserve_transfer(mesher, size));
        for (size_t k = 0; k < PLANE_WIDTH; k++) {
            numbers[first + k] = number_at(mesher->desc, MB_MIN(first + k, width - 1));
            gather(mesher, &numbers[first + k], (float *)mesher->transfer.mapped + k);
        }
        MB_TRY(mb_mesher_send(mesher, &mesher->ball_values[first / PLANE_WIDTH], size));
    }
    return mb_mesher_has_far_field(mesher) ? sum_far_fields(mesher, numbers, width) : MB_OK;
}

static mb_dispatch means_dispatch(const mb_mesher *mesher, const mb_field_sums *sums) {
    return MB_DISPATCH(
        mesh_attributes, .IN_ATLAS = mesher->is_atlas, MB_SUM_ON_GRID(mesher, sums),
        .items = &mesher->vertex_list, .positions = &mesher->results, .ball_values = sums->values,
        .far_values = mb_mesher_has_far_field(mesher) ? &mesher->far_means : sums->values,
        .means = &mesher->means);
}

mb_status mb_mesher_carry_attributes(mb_mesher *mesher, size_t first, size_t count, mb_mesh *mesh) {
    const size_t width = mesh->attribute_width;
    for (size_t place = 0; place < width; place += PLANE_WIDTH) {
        const mb_field_sums sums = {
            .dispatch = means_dispatch,
            .saved_texels = 2,
            .values = &mesher->ball_values[place / PLANE_WIDTH],
            .push = {.total = (int)count, .levels = mesher->levels, .field = 2 * (int)place}};
        MB_TRY(mb_mesher_reserve(mesher, &mesher->means, count * sizeof(vec4)));
        MB_TRY(mb_mesher_sum(mesher, &sums, 0, 0));
        MB_TRY(mb_mesher_download(mesher, &mesher->means, 0, count * sizeof(vec4)));
        const float *means = mesher->transfer.mapped;
        for (size_t i = 0; i < count; i++)
            for (size_t k = 0; k < MB_MIN(PLANE_WIDTH, width - place); k++)
                mesh->attribute_values[(first + i) * width + place + k] =
                    means[PLANE_WIDTH * i + k];
    }
    return MB_OK;
}
