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

/* Fills one float of each texel, with the number at `place` among a vertex's. */
static void gather(const mb_mesher *mesher, size_t place, float *texels) {
    const mb_ball_attribute *attribute = mesher->desc->attributes;
    for (; place >= attribute->components; attribute++) place -= attribute->components;
    for (size_t i = 0; i < mesher->balls->count; i++) {
        const size_t ball = mesher->numbers ? mesher->numbers[i] : i;
        const double value =
            ball < attribute->count ? mb_array_get(&attribute->values, ball, (int)place, NAN) : NAN;
        texels[PLANE_WIDTH * i] =
            (float)(isnan(value) ? NO_VALUE : MB_CLAMP(value, -NO_VALUE / 2, NO_VALUE / 2));
    }
}

mb_status mb_mesher_load_attributes(mb_mesher *mesher) {
    const size_t width = mb_attribute_width(mesher->desc);
    const size_t size = mesher->balls->count * sizeof(vec4);
    for (size_t first = 0; first < width; first += PLANE_WIDTH) {
        MB_TRY(mb_mesher_reserve_transfer(mesher, size));
        for (size_t k = 0; k < PLANE_WIDTH; k++)
            gather(mesher, MB_MIN(first + k, width - 1), (float *)mesher->transfer.mapped + k);
        MB_TRY(mb_mesher_send(mesher, &mesher->ball_values[first / PLANE_WIDTH], size));
    }
    return MB_OK;
}

static mb_dispatch means_dispatch(const mb_mesher *mesher, const mb_field_sums *sums) {
    return MB_DISPATCH(mesh_attributes, .IN_ATLAS = mesher->is_atlas, MB_SUM_ON_GRID(mesher, sums),
                       .items = &mesher->vertex_list, .positions = &mesher->results,
                       .ball_values = sums->values, .means = &mesher->means);
}

mb_status mb_mesher_carry_attributes(mb_mesher *mesher, size_t first, size_t count, mb_mesh *mesh) {
    const size_t width = mesh->attribute_width;
    for (size_t place = 0; place < width; place += PLANE_WIDTH) {
        const mb_field_sums sums = {.dispatch = means_dispatch,
                                    .saved_texels = 2,
                                    .is_long = mb_is_inverse_square(mesher->balls),
                                    .values = &mesher->ball_values[place / PLANE_WIDTH],
                                    .push = {.total = (int)count, .levels = mesher->levels}};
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
