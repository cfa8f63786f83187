"""--surface liquid and spheres, against the figures of docs/surfaces.md and closed forms."""

import json
import re

import numpy as np
import pytest
from mesh_files import read_mesh
from results import dumped, picture, pixel_centres, table

LIQUID = ["--surface", "liquid", "--radius", 0.5]
GAUSS_POINTS = np.array([0.0694, 0.33, 0.67, 0.9306])


def lattice(*counts, jitter=0.0, seed=1):
    places = np.indices(counts).reshape(len(counts), -1).T
    return places + np.random.default_rng(seed).uniform(-jitter, jitter, places.shape)


def saved(metaballs, points, name="points.npy"):
    np.save(metaballs.folder / name, np.asarray(points, float))
    return name


def meshed(metaballs, *arguments):
    """The mesh, which must be closed, and its count of pieces."""
    summary = metaballs("mesh", *arguments, "-o", "a.ply").stderr
    mesh = read_mesh(metaballs.folder / "a.ply")
    assert mesh.is_closed()
    return mesh, int(re.search(r"(\d+) piece", summary)[1])


def liquid_mesh(metaballs, points):
    return meshed(metaballs, saved(metaballs, points), *LIQUID, "--cell", 0.375)


def sampled(metaballs, places, *arguments):
    at = saved(metaballs, places, "at.npy")
    return np.array(metaballs("sample", *arguments, "--at", at).stdout.split(), float)


def handles(mesh, pieces):
    return pieces - (len(mesh.positions) - len(mesh.triangles) // 2) // 2


def roughness(mesh):
    """Degrees from the vertical, by area, over the middle half of 26 x 26."""
    corners = mesh.positions[mesh.triangles]
    corners = corners[(np.abs(corners[:, 0, ::2] - 12.5) < 6.5).all(axis=1)]
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    angles = np.arctan2(np.hypot(normals[:, 0], normals[:, 2]), np.abs(normals[:, 1]))
    return np.degrees(np.average(angles**2, weights=np.linalg.norm(normals, axis=1)) ** 0.5)


def splash():
    """A pool with a sheet standing in it, a jet and drops."""
    parts = [lattice(12, 4, 12), lattice(1, 7, 12) + (6, 4, 0), lattice(1, 9, 1) + (1, 4, 1)]
    points = np.vstack([*parts, 5 * lattice(3, 1, 3) + (0, 17, 0)])
    return points + np.random.default_rng(2).uniform(-0.25, 0.25, points.shape)


@pytest.mark.parametrize(
    ("layers", "jitter", "roughest", "leeway"),
    [(7, 0.25, 2.2, 0.05), (1, 0.25, 2.5, 0.15), (7, 0, 1.3, 0.05)],
)
def test_a_slab_and_a_sheet_are_smooth_and_whole(metaballs, layers, jitter, roughest, leeway):
    points = lattice(26, layers, 26, jitter=jitter)
    mesh, pieces = liquid_mesh(metaballs, points)
    assert pieces == 1 and handles(mesh, pieces) == 0
    assert roughness(mesh) <= roughest
    assert mesh.volume() == pytest.approx(len(points), rel=leeway)


def test_a_jet_holds_together_and_drops_keep_their_volume(metaballs):
    assert liquid_mesh(metaballs, lattice(30, 1, 1))[1] == 1
    mesh, pieces = liquid_mesh(metaballs, 7 * lattice(4, 4, 4))
    assert pieces == 64 and 0.6 < mesh.volume() / 64 < 1.4


def test_a_splash_loses_no_particle_and_all_passes_agree(metaballs):
    points = splash()
    mesh, _ = liquid_mesh(metaballs, points)
    assert mesh.volume() == pytest.approx(len(points), rel=0.08)
    outside = points[sampled(metaballs, points, "points.npy", *LIQUID) <= 1]
    assert all(np.linalg.norm(mesh.positions - point, axis=1).min() < 0.5 for point in outside)

    camera = ["--camera", "6,40,6", "--look-at", "6,0,6", "--up", "0,0,-1", "--fov", 30]
    metaballs("render", "points.npy", *LIQUID, *camera, "--size", "48x48", "-o", "depth.npy")
    depths = np.load(metaballs.folder / "depth.npy")
    x, y = pixel_centres(np.tan(np.radians(15)) * np.array([-1, -1, 1, 1]), 48, 48)
    rays = np.stack([x, -np.ones_like(x), -y], axis=-1)[np.isfinite(depths)]
    hits = (6, 40, 6) + rays * (depths[np.isfinite(depths)] / np.linalg.norm(rays, axis=1))[:, None]
    assert len(hits) > 500
    on_surface = sampled(metaballs, np.vstack([hits, mesh.positions]), "points.npy", *LIQUID)
    assert np.abs(on_surface - 1).max() < 0.005

    first = (metaballs.folder / "a.ply").read_bytes()
    liquid_mesh(metaballs, points)
    assert (metaballs.folder / "a.ply").read_bytes() == first


def test_the_surface_moves_about_as_little_as_the_particles(metaballs):
    points = splash()
    mesh, _ = liquid_mesh(metaballs, points)
    steps = np.random.default_rng(3).normal(size=points.shape)
    moved = saved(metaballs, points + 0.01 * steps / np.linalg.norm(steps, axis=1)[:, None])
    places = np.vstack([mesh.positions + side * 0.02 * mesh.normals for side in (-1, 1)])
    inner, outer = sampled(metaballs, places, moved, *LIQUID).reshape(2, -1)
    shifts = np.abs(0.02 * (inner + outer - 2) / (inner - outer))
    assert np.sqrt(np.mean(shifts**2)) < 0.005 and shifts.max() < 0.05


def test_a_flat_liquid_has_its_area_in_any_plane(metaballs):
    points = np.vstack([lattice(40, 20, jitter=0.25), lattice(1, 15) + (9, 20), [[30, 30]]])
    view = ["--view", "-5,-5,45,45", "--size", "200x200"]
    metaballs("render", saved(metaballs, points), *LIQUID, *view, "-o", "a.npy")
    values = np.load(metaballs.folder / "a.npy")
    assert (values > 1).sum() / 16 == pytest.approx(len(points), rel=0.04)
    upright = saved(metaballs, np.insert(points, 1, 7, axis=1))
    places = np.insert(np.stack(pixel_centres((-5, -5, 45, 45), 200, 200), -1), 1, 7, axis=-1)
    same = sampled(metaballs, places[::5, ::5].reshape(-1, 3), upright, *LIQUID)
    assert same == pytest.approx(values[::5, ::5].ravel(), abs=0.003)
    metaballs("render", upright, *LIQUID, *view, "--style", "mask", "-o", "a.svg")
    assert (metaballs.folder / "a.svg").read_text().count("M") == 2


def test_each_group_is_its_own_liquid_and_keeps_its_colour(metaballs):
    points = lattice(16, 12, jitter=0.2)
    is_red = points[:, 1] > 5.5
    rows = np.column_stack([points, is_red, 255 * is_red, 0 * is_red, 255 * ~is_red])
    both = metaballs.write("both.csv", table("x,y,kind,red,green,blue", rows))
    places = lattice(20, 20) - 3.3
    alone = [
        sampled(metaballs, places, saved(metaballs, points[k]), *LIQUID) for k in (is_red, ~is_red)
    ]
    together = sampled(metaballs, places, both, *LIQUID, "--group-by", "kind")
    assert together == pytest.approx(np.maximum(*alone), abs=0.003)
    metaballs(
        "render",
        both,
        *LIQUID,
        "--style",
        "flat",
        "--view",
        "0,0,16,12",
        "--size",
        "16x12",
        "-o",
        "a.png",
    )
    pixels = picture(metaballs.folder / "a.png")[:, 8, :3]
    assert np.abs(pixels[[1, -1]] - [(255, 0, 0), (0, 0, 255)]).max() < 20
    assert pixels[6, 0] > 100 and pixels[6, 2] > 100


def test_merged_clusters_carry_their_members_means(metaballs):
    points = lattice(20, 8, 20, jitter=0.1)
    rows = np.column_stack([points, points[:, 0], np.round(points).sum(axis=1) % 2])
    source = metaballs.write("a.csv", table("x,y,z,along,odd", rows))
    mesh, _ = meshed(metaballs, source, *LIQUID, "--cell", 0.5, "--attributes", "along,odd")
    middle = (np.abs(mesh.positions[:, ::2] - 9.5) < 4).all(axis=1)
    assert mesh.attributes["along"][middle] == pytest.approx(mesh.positions[middle, 0], abs=0.1)
    assert mesh.attributes["odd"][middle] == pytest.approx(0.5, abs=0.02)


def test_strays_are_drops_and_change_nothing_else(metaballs):
    points = lattice(8, 8, 8, jitter=0.2)
    body, _ = liquid_mesh(metaballs, points)
    mesh, pieces = liquid_mesh(metaballs, np.vstack([points, [[3e7, 0, 0], [0, -900, 0]]]))
    near = mesh.positions[np.abs(mesh.positions).max(axis=1) < 20]
    assert pieces == 3 and len(near) == len(body.positions)


def test_odd_particles_give_a_sound_surface(metaballs):
    mesh, pieces = liquid_mesh(metaballs, [[1, 2, 3]])
    assert pieces == 1 and 0.6 < mesh.volume() < 1.4
    mesh, pieces = liquid_mesh(metaballs, np.zeros((70_000, 3)))
    assert pieces == 1 and np.abs(mesh.positions).max() < 4.16
    empty = metaballs.write("empty.csv", "x,y,z\n")
    assert "no balls" in metaballs("mesh", empty, *LIQUID, "-o", "a.ply").stderr

    coarse, fine = lattice(12, 6, 12), 0.75 * lattice(16, 8, 16) + (-0.125, 5.875, -0.125)
    rows = [(*p, 0.5) for p in coarse] + [(*p, 0.375) for p in fine] + [(40, 0, 0, 5)]
    mixed = metaballs.write("mixed.csv", table("x,y,z,radius", rows))
    mesh, pieces = meshed(metaballs, mixed, "--surface", "liquid", "--cell", 0.375)
    assert pieces == 2 and mesh.volume() == pytest.approx(12**3 + 4 / 3 * np.pi * 5**3, rel=0.05)


def test_a_liquid_refuses_more_dimensions_and_other_tools(metaballs):
    wide = metaballs.write("wide.csv", table("x1,x2,x3,x4", lattice(4, 4, 4, 4)))
    assert "3 dimensions" in metaballs.fails(2, "render", wide, *LIQUID, "-o", "a.png")
    assert "--like" in metaballs.fails(2, "render", *LIQUID, "--like", "povray", "-o", "a.png")


def test_uneven_seedings_give_one_body_with_no_options(metaballs):
    along = (np.arange(3)[:, None] + GAUSS_POINTS).ravel()
    gauss = along[lattice(12, 12, 12).astype(int)]
    for points, volume in (gauss, 27), (np.random.default_rng(4).uniform(0, 1, (4000, 3)), 1):
        mesh, pieces = meshed(metaballs, saved(metaballs, points))
        assert pieces == 1 and mesh.volume() == pytest.approx(volume, rel=0.15)


def test_a_scan_gives_a_closed_skin(metaballs):
    points = np.random.default_rng(5).normal(size=(2000, 3))
    points /= np.linalg.norm(points, axis=1)[:, None]
    mesh, pieces = meshed(metaballs, saved(metaballs, points))
    assert pieces == 2 and handles(mesh, pieces) == 0


@pytest.mark.parametrize(
    ("header", "count", "options", "surface"),
    [
        ("x,y,z", 101, [], "liquid"),
        ("x,y,z", 100, [], None),
        ("x,y,radius", 101, [], None),
        ("x,y,weight", 101, [], None),
        ("x,y,z", 101, ["--radius", 0.5], None),
        ("x,y,z", 101, ["--kernel", "sextic"], None),
        ("x,y,z", 101, ["--threshold", 1], None),
        ("x,y,z", 101, ["--surface", "spheres"], "spheres"),
    ],
)
def test_bare_particles_default_to_a_liquid(metaballs, header, count, options, surface):
    points = metaballs.write("points.csv", table(header, 1 + lattice(5, 5, 5)[:count]))
    metaballs("dump", points, *options, "-o", "a.json")
    assert json.loads((metaballs.folder / "a.json").read_text()).get("surface") == surface
    if surface:
        assert (dumped(metaballs, "a.json")["radius"] == 0.5).all()


GRAINS = np.array(
    [[0, 0, 0, 1, 255, 0, 0], [1.2, 0, 0, 0.7, 0, 0, 255], [0, 1.52, 0, 0.5, 0, 255, 0]]
)


def grains(metaballs):
    return [
        metaballs.write("a.csv", table("x,y,z,r,red,green,blue", GRAINS)),
        "--surface",
        "spheres",
    ]


def radii_from_grains(places):
    return np.linalg.norm(places[..., None, :] - GRAINS[:, :3], axis=-1) / GRAINS[:, 3]


def test_spheres_mesh_as_their_union_in_their_own_colours(metaballs):
    mesh, pieces = meshed(metaballs, *grains(metaballs), "--cell", 0.015)
    radii = radii_from_grains(mesh.positions)
    assert pieces == 2 and np.abs(radii.min(axis=1) - 1).max() < 0.001
    clear = np.sort(radii, axis=1)[:, 1] > 1.002
    nearest = GRAINS[radii.argmin(axis=1)][clear]
    assert np.abs(255 * mesh.colors[clear] - nearest[:, 4:]).max() < 2
    outward = (mesh.positions[clear] - nearest[:, :3]) / nearest[:, 3:4]
    assert np.abs(mesh.normals[clear] - outward).max() < 0.01


def test_spheres_draw_as_their_union(metaballs):
    view = ["--view", "-1.5,-1.5,2.5,2.5", "--size", "200x200"]
    x, y = pixel_centres((-1.5, -1.5, 2.5, 2.5), 800, 800)
    radii = radii_from_grains(np.stack([x, y, 0 * x], axis=-1))
    exact = (radii.min(axis=-1) < 1).reshape(200, 4, 200, 4).mean(axis=(1, 3))
    metaballs(
        "render",
        *grains(metaballs),
        *view,
        "--style",
        "flat",
        "--background",
        "transparent",
        "-o",
        "a.png",
    )
    pixels = picture(metaballs.folder / "a.png")
    errors = np.abs(pixels[..., 3] / 255 - exact)
    assert (errors > 0.2).sum() < 30 and errors[(exact > 0) & (exact < 1)].mean() < 0.07
    alone = (np.sort(radii[2::4, 2::4], axis=-1)[..., 1] > 1.1) & (exact > 0.2)
    assert np.abs(pixels[..., :3] - GRAINS[radii[2::4, 2::4].argmin(axis=-1), 4:])[alone].max() < 4

    metaballs("render", *grains(metaballs), *view, "-o", "a.npy")
    x, y = pixel_centres((-1.5, -1.5, 2.5, 2.5), 200, 200)
    nearest = radii_from_grains(np.stack([x, y, 0 * x], axis=-1)).min(axis=-1)
    differs = (np.load(metaballs.folder / "a.npy") > 1) != (nearest < 1)
    assert (np.abs(nearest[differs] - 1) < 0.001).all()


def test_repeated_points_do_not_swell_the_default_liquid(metaballs):
    points = lattice(6, 6, 6, jitter=0.1)
    once = sampled(metaballs, points + 0.4, saved(metaballs, points))
    for repeats in points.astype("f4"), points[:70]:
        name = saved(metaballs, np.vstack([points, repeats]))
        assert np.allclose(sampled(metaballs, points + 0.4, name), once, atol=0.002)
    counts = [
        len(meshed(metaballs, saved(metaballs, np.tile(points, (n, 1))))[0].triangles)
        for n in (1, 3)
    ]
    assert counts[0] == counts[1]


def test_points_of_two_groups_are_no_repeats(metaballs):
    points = lattice(6, 6, 6, jitter=0.1)
    rows = np.c_[np.vstack([points, points]), np.repeat([1, 2], len(points))]
    name = metaballs.write("a.csv", table("x,y,z,phase", rows))
    assert (dumped(metaballs, name, "--surface", "liquid")["radius"] > 0).sum() == len(points)
    phases = dumped(metaballs, name, "--surface", "liquid", "--group-by", "phase")
    assert phases["radius"].all() and dumped(metaballs, name)["radius"].all()


def test_a_scan_raises_no_bump_where_it_crowds(metaballs):
    down, around = np.meshgrid(np.linspace(0.04, 3.1, 30), np.arange(48) * np.pi / 24)
    ring = np.sin(down)
    globe = np.stack([ring * np.cos(around), np.cos(down), ring * np.sin(around)], -1)
    mesh, _ = meshed(metaballs, saved(metaballs, 10 * globe.reshape(-1, 3)))
    assert 10.2 < np.linalg.norm(mesh.positions, axis=1).max() < 10.8


def test_a_scan_has_no_hole_where_it_is_sparse(metaballs):
    around, through = np.random.default_rng(1).uniform(0, 2 * np.pi, (2, 6000))
    ring = 2 + np.cos(through)
    torus = np.c_[ring * np.cos(around), np.sin(through), ring * np.sin(around)]
    between = torus[1000:] @ [[0, 0, 1], [0, 1, 0], [-1, 0, 0]]
    assert (sampled(metaballs, between, saved(metaballs, torus)) > 1).mean() > 0.999


def test_a_shallow_puddle_with_a_heap_keeps_its_volume(metaballs):
    points = lattice(70, 2, 70, jitter=0.03)
    points = points[(points[:, 1] < 0.5) | (np.hypot(*(points[:, ::2] - 35).T) < 8)]
    assert (dumped(metaballs, saved(metaballs, points), "--surface", "liquid")["weight"] == 1).all()


@pytest.mark.parametrize("surface", ["liquid", "blobs"])
def test_weightless_balls_leave_the_default_cell(metaballs, surface):
    points = lattice(20, 10, 10, jitter=0.1)
    name = metaballs.write("a.csv", table("x,y,z,weight", np.c_[points, points[:, 0] < 9.5]))
    words = [name, "--surface", surface, "--radius", 0.5]
    counts = [
        len(meshed(metaballs, *words, "--select", f"weight>{w}")[0].triangles) for w in (-1, 0)
    ]
    assert counts[0] < 1.6 * counts[1]
