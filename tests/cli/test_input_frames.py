"""Files of several frames, and indexes of other files."""

import gzip

import numpy as np
import pytest
from input_forms import POSITIONS, RADII, VtkXml, cif, gro, lammps, npy, rows
from results import columns, dumped

FRAMES = np.array([POSITIONS, POSITIONS + 10, POSITIONS - 10])
DUMP = b"".join(lammps("x y z", frame) for frame in FRAMES)
SERIES = {
    "c.npy": npy(FRAMES),
    "fortran.npy": npy(np.asfortranarray(FRAMES.astype(">f2"))),
    "run.lammpstrj": DUMP,
    "dump.run.gz": gzip.compress(DUMP),
    "run.gro": b"".join(map(gro, FRAMES)),
    "run.cif": cif(f"C CA . ALA A A 1 {rows([p])}{k}" for k in range(3) for p in FRAMES[k]),
}


@pytest.mark.parametrize("name", SERIES)
def test_each_frame(metaballs, name):
    metaballs.write(name, SERIES[name])
    for index in (1, 2):
        balls = dumped(metaballs, name, "--start", index)
        assert np.array_equal(columns(balls, *"xyz"), FRAMES[index])
    assert metaballs.run("dump", name, "--start", 3).returncode


def test_a_series_of_pieces(metaballs, tmp_path):
    (tmp_path / "run/parts").mkdir(parents=True)
    metaballs.write("run/parts/0.vtu", VtkXml("raw", "ZLib").write([0, 1]))
    metaballs.write("run/parts/1.vtu", VtkXml().write([2, 3]))
    metaballs.write("run/parts/none.vtu", VtkXml().write([]))
    pieces = "".join(f'<Piece Source="{name}.vtu"/>' for name in ("none", 0, 1))
    metaballs.write("run/parts/all.pvtu", f'<VTKFile type="PUnstructuredGrid">{pieces}</VTKFile>')
    steps = [(10, "1.vtu"), (2, "all.pvtu"), (10, "0.vtu"), (0.5, "none.vtu")]
    listed = "".join(f'<DataSet timestep="{time}" file="parts/{name}"/>' for time, name in steps)
    metaballs.write("run/run.pvd", f'<VTKFile type="Collection">{listed}</VTKFile>')
    for index, order in ((1, [0, 1, 2, 3]), (2, [2, 3, 0, 1])):
        balls = dumped(metaballs, "run/run.pvd", "--start", index)
        assert np.array_equal(columns(balls, *"xyz"), POSITIONS[order])
        assert np.array_equal(balls["radius"], RADII[order])
    (tmp_path / "link.csv").symlink_to("run/parts/none.vtu")
    (tmp_path / "run/run.pvd").write_text(
        '<VTKFile type="Collection"><DataSet file="parts/all.pvtu"/></VTKFile>'
    )
    assert "a part of the input" in metaballs.fails(2, "dump", "run/run.pvd", "-o", "link.csv")


def test_ghosts_are_left_out(metaballs):
    flags = b'<DataArray type="UInt8" Name="vtkGhostType">0 1 0 2</DataArray></PointData>'
    name = metaballs.write("a.vtu", VtkXml().write(range(4)).replace(b"</PointData>", flags))
    assert np.array_equal(dumped(metaballs, name)["radius"], RADII[[0, 2, 3]])


@pytest.mark.parametrize("storage", ["ascii", "inline"])
def test_arrays_longer_than_a_block(metaballs, storage):
    order = np.random.default_rng(1).integers(0, 4, 12_000)
    name = metaballs.write("a.vtu", VtkXml(storage).write(order))
    balls = dumped(metaballs, name)
    assert np.array_equal(columns(balls, *"xyz"), POSITIONS[order])
    assert np.array_equal(balls["radius"], RADII[order])
