#include "io/glb_material.h"

#include "core/numbers.h"

#include <string.h>

static const char *const glass_extensions[] = {"KHR_materials_transmission", "KHR_materials_ior",
                                               "KHR_materials_volume"};

static double longest_side(const mb_mesh *mesh) {
    double longest = 0;
    for (size_t axis = 0; axis < 3; axis++) {
        float low = INFINITY, high = -INFINITY;
        for (size_t i = axis; i < 3 * mesh->vertex_count; i += 3) {
            low = MB_MIN(low, mesh->positions[i]);
            high = MB_MAX(high, mesh->positions[i]);
        }
        longest = fmax(longest, high - low);
    }
    return longest;
}

static bool has_one_color(const mb_mesh *mesh, size_t first, size_t end) {
    return memcmp(mesh->colors + first, mesh->colors + first + 1,
                  (end - first - 1) * sizeof(mb_color)) == 0;
}

static double linear(uint8_t channel) {
    return mb_linear_from_srgb(channel / 255.0);
}

/* A volume has one colour. Where the balls have many, the vertices tint the surface instead. */
static bool add_glass(json_t *root, json_t *primitive, json_t *material, const mb_mesh *mesh,
                      size_t first, size_t end) {
    const bool is_even = has_one_color(mesh, first, end);
    const mb_color tint = is_even ? mesh->colors[first] : (mb_color){255, 255, 255, 255};
    const double size = longest_side(mesh);
    if (is_even) json_object_del(json_object_get(primitive, "attributes"), "COLOR_0");
    const char *const *names = glass_extensions;
    json_t *extensions = json_pack(
        "{s:{s:f}, s:{s:f}, s:{s:f, s:f, s:[fff]}}", names[0], "transmissionFactor", 1.0, //
        names[1], "ior", mesh->ior > 0 ? mesh->ior : MB_WATER_IOR,                        //
        names[2], "thicknessFactor", size / 8, "attenuationDistance",
        mesh->tint_depth > 0 ? mesh->tint_depth : size / 2, "attenuationColor", linear(tint.red),
        linear(tint.green), linear(tint.blue));
    return json_object_set_new(material, "extensions", extensions) == 0 &&
           json_object_set_new(root, "extensionsUsed",
                               json_pack("[sss]", names[0], names[1], names[2])) == 0;
}

/* Equal materials are shared. */
static bool use_material(json_t *materials, json_t *primitive, json_t *material) {
    size_t index = 0;
    while (index < json_array_size(materials) &&
           !json_equal(json_array_get(materials, index), material))
        index++;
    return (index < json_array_size(materials) || json_array_append(materials, material) == 0) &&
           json_object_set_new(primitive, "material", json_integer((json_int_t)index)) == 0;
}

bool mb_glb_add_material(json_t *root, json_t *primitive, const mb_mesh *mesh, mb_style style,
                         size_t first, size_t end) {
    const bool is_glass = style == MB_STYLE_GLASS, is_metal = style == MB_STYLE_METAL;
    const double roughness = is_glass || is_metal ? 0 : style == MB_STYLE_MATTE ? 1 : 0.25;
    json_t *material = json_pack("{s:{s:f, s:f}}", "pbrMetallicRoughness", "metallicFactor",
                                 (double)is_metal, "roughnessFactor", roughness);
    const bool enough = material &&
                        (!is_glass || add_glass(root, primitive, material, mesh, first, end)) &&
                        use_material(json_object_get(root, "materials"), primitive, material);
    json_decref(material);
    return enough;
}
