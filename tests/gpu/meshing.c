#include "gpu/meshing.h"

#include "core/numbers.h"

mb_ball ball_at(double x, double y, double z, double radius) {
    return (mb_ball){.position = {x, y, z}, .radius = (float)radius, .weight = 1};
}

exact plain(const mb_ball *balls, size_t count) {
    return (exact){mb_field_default(), balls, count};
}

double sphere_volume(double radius) {
    return 4 * MB_PI / 3 * pow(radius, 3);
}

mb_mesh mesh_of(void **state, exact shape, mb_mesh_desc desc) {
    mb_scene *scene = make_scene(state, shape.balls, shape.count, &shape.field);
    mb_mesh mesh;
    assert_ok(mb_scene_mesh(scene, &desc, &mesh, &error));
    mb_scene_destroy(scene);
    assert_closed_manifold(&mesh);
    return mesh;
}

void expect(mb_mesh mesh, size_t pieces, double volume, double tolerance) {
    assert_int_equal(mesh.piece_count, pieces);
    assert_near(mesh.volume, volume, tolerance * volume);
    mb_mesh_free(&mesh);
}

double excess_at(const exact *shape, const double *point) {
    return reference_field(&shape->field, shape->balls, shape->count, point).value -
           shape->field.threshold;
}

void assert_on_surface(const mb_mesh *mesh, const exact *shape, double cell) {
    assert_true(mesh->vertex_count > 0);
    size_t checked = 0, askew = 0;
    for (size_t v = 0; v < mesh->vertex_count; v += mesh->vertex_count / 300 + 1, checked++) {
        double point[3], steepness = 0, along = 0;
        vertex_position(mesh, v, point);
        const double excess = excess_at(shape, point);
        for (size_t axis = 0; axis < 3; axis++) {
            double moved[3] = {point[0], point[1], point[2]};
            moved[axis] += cell * 1e-5;
            const double slope = (excess_at(shape, moved) - excess) * 1e5;
            steepness = hypot(steepness, slope);
            along -= slope * mesh->normals[3 * v + axis];
        }
        assert_near(excess, 0, 1e-3 * shape->field.threshold + steepness / 300);
        askew += along < steepness * cos(3 * MB_PI / 180);
    }
    assert_true(askew * 30 <= checked);
}

void assert_same(const mb_mesh *a, const mb_mesh *b) {
    assert_int_equal(a->vertex_count, b->vertex_count);
    assert_int_equal(a->triangle_count, b->triangle_count);
    assert_memory_equal(a->positions, b->positions, a->vertex_count * 3 * sizeof(float));
    assert_memory_equal(a->normals, b->normals, a->vertex_count * 3 * sizeof(float));
    assert_memory_equal(a->indices, b->indices, a->triangle_count * 3 * sizeof(uint32_t));
}
