"""A few far points change nothing near the bulk."""

import json
import re

import numpy as np
import pytest
from mesh_files import read_mesh
from results import block, picture, table

SIZE = ["--size", "96x54"]


def write_pair(metaballs, seed):
    """A random scene, as clean.csv and with strays as leaky.csv. Returns the strays' number."""
    random = np.random.default_rng(seed)
    dims = 2 if seed % 3 == 0 else 3
    places = block(12 if dims == 2 else 6, dims, seed) * random.uniform(1, 100)
    if seed % 3 == 1:
        places[:, 1] = 0.25
    width = np.ptp(places, axis=0).max()
    places += random.choice([0, 1e4]) * width * random.normal(size=dims)
    rows = np.c_[places, random.uniform(size=len(places))]
    count = random.integers(1, 5)
    ways = random.normal(size=(count, dims))
    ways *= width * 10 ** random.uniform(1, 6, (count, 1)) / np.abs(ways).max(axis=1)[:, None]
    strays = np.c_[places[0] + ways, np.full(count, 1e6)]
    header = ",".join([*"xyz"[:dims], "heat"])
    metaballs.write("clean.csv", table(header, rows))
    leaky = np.insert(rows, random.integers(0, len(rows), count), strays, axis=0)
    metaballs.write("leaky.csv", table(header, leaky))
    return count


@pytest.mark.parametrize("seed", range(6))
def test_strays_leave_the_picture_and_the_values_alone(metaballs, tmp_path, seed):
    count = write_pair(metaballs, seed)
    notes, values = {}, {}
    for name in "clean", "leaky":
        scene = [f"{name}.csv", *SIZE, "--color-by", "heat"]
        notes[name] = metaballs("render", *scene, "-o", f"{name}.png").stderr
        metaballs("render", *scene, "--slice", "1,3" if seed % 3 else "2,1", "-o", f"{name}.npy")
        values[name] = np.array(
            metaballs("sample", *scene, "--at", "clean.csv").stdout.split(), float
        )
    assert notes["leaky"].startswith(notes["clean"]) and f"out {count} stray" in notes["leaky"]
    clean, leaky = picture(tmp_path / "clean.png"), picture(tmp_path / "leaky.png")
    assert clean.std() > 20 and np.abs(leaky - clean).mean() < 0.1
    field = np.load(tmp_path / "clean.npy")
    assert field.max() > 1
    assert np.load(tmp_path / "leaky.npy") == pytest.approx(field, rel=2e-3, abs=2e-3)
    assert values["leaky"] == pytest.approx(values["clean"], rel=2e-3)


@pytest.mark.parametrize("seed", [0, 1, 2])
def test_a_stray_in_the_last_frame_moves_no_default(metaballs, seed):
    write_pair(metaballs, seed)
    metaballs.write("a.csv", metaballs.files()["clean.csv"])
    saved = []
    for last in "clean.csv", "leaky.csv":
        metaballs("dump", "a.csv", last, "--color-by", "heat", "--start", 0, "-o", "saved.json")
        saved.append(json.loads(metaballs.files()["saved.json"]))
    assert saved[0] == saved[1] and ("view" in saved[0] or "camera" in saved[0])


def test_the_default_walls_are_around_the_bulk(metaballs):
    write_pair(metaballs, 2)
    walls = []
    for name in "clean.csv", "leaky.csv":
        metaballs("dump", name, "--gravity", "0,-1,0", "--start", 1, "-o", "saved.json")
        walls.append(json.loads(metaballs.files()["saved.json"])["bounds"])
    assert walls[0] == walls[1]


@pytest.mark.parametrize("seed", [1, 2, 4, 5])
def test_strays_add_their_drops_to_the_same_mesh(metaballs, tmp_path, seed):
    count = write_pair(metaballs, seed)
    notes = [
        metaballs("mesh", f"{name}.csv", "-o", f"{name}.ply").stderr for name in ("clean", "leaky")
    ]
    assert notes[0].splitlines()[:2] == notes[1].splitlines()[:2]  # the radius and the cell
    pieces = [int(re.search(r"(\d+) piece", lines)[1]) for lines in notes]
    assert pieces[1] == pieces[0] + count
    clean, leaky = (read_mesh(tmp_path / f"{name}.ply").positions for name in ("clean", "leaky"))
    width = np.ptp(clean, axis=0).max()
    near = leaky[np.abs(leaky - clean[0]).max(axis=1) < 2 * width]
    assert len(near) == pytest.approx(len(clean), rel=1e-3)
    for measure in np.min, np.max, np.mean, np.std:
        assert measure(near, axis=0) == pytest.approx(
            measure(clean, axis=0), abs=1e-3 * width, rel=0
        )
