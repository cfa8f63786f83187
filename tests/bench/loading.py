"""Loading a million balls: each format against its usual reader, or against reading the bytes.

Both sides run in this process, ours through the file library, so neither pays for starting up.
"""

import ctypes
import json
import statistics
import time
from collections.abc import Callable
from pathlib import Path

import common
import numpy as np

COUNT = 1_000_000


class Points(ctypes.Structure):
    _fields_ = (
        ("count", ctypes.c_size_t),
        ("dims", ctypes.c_int),
        ("molecule", ctypes.c_bool),
        ("positions", ctypes.POINTER(ctypes.c_double)),
        ("others", ctypes.c_char * 65536),  # far more than the rest of mb_points
    )


def load(files: ctypes.CDLL, path: Path, expected: np.ndarray | None = None) -> bool:
    """Whether the file opens, and has the expected positions."""
    reader, points = ctypes.c_void_p(), Points()
    if files.mb_reader_open(bytes(path), None, ctypes.byref(reader), None):
        return False
    good = not files.mb_reader_read(reader, ctypes.c_size_t(0), ctypes.byref(points), None)
    if good and expected is not None:
        shape = (points.count, points.dims)
        good = np.array_equal(np.ctypeslib.as_array(points.positions, shape), expected)
    files.mb_points_free(ctypes.byref(points))
    files.mb_reader_close(reader)
    return good


def milliseconds(work: Callable[..., object], *arguments: object) -> float:
    times = []
    for _ in range(5):
        start = time.perf_counter()
        work(*arguments)
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times)


def write_table(path: Path, balls: np.ndarray, number: str) -> Path:
    row = ",".join([number] * balls.shape[1]) + "\n"
    path.write_text("x,y,z,radius\n" + row * len(balls) % tuple(balls.ravel().tolist()))
    return path


def loadtxt(path: Path) -> np.ndarray:
    return np.loadtxt(path, delimiter=",", skiprows=1)


def time_tables(files: ctypes.CDLL, folder: Path, balls: np.ndarray) -> None:
    common.heading("A million balls from CSV, against numpy.loadtxt")
    for number in ("%.3f", "%.6g", "%.18e"):
        path = write_table(folder / "balls.csv", balls, number)
        name = f"numbers as {number}"
        common.faster(name, milliseconds(load, files, path), milliseconds(loadtxt, path), 1)
        common.check(f"{name}: every bit as numpy's", load(files, path, loadtxt(path)[:, :3]))


def time_scene(files: ctypes.CDLL, folder: Path, balls: np.ndarray) -> None:
    common.heading("A scene file of 200,000 balls, against Python's json")
    balls = balls[:200_000]
    listed = [{"position": ball[:3], "radius": ball[3]} for ball in balls.tolist()]
    path = folder / "scene.json"
    path.write_text(json.dumps({"version": 1, "balls": listed}))
    peer = milliseconds(lambda: json.loads(path.read_bytes()))
    common.faster("scene.json", milliseconds(load, files, path), peer, 1)
    common.check("scene.json: positions", load(files, path, balls[:, :3]))


def time_binaries(files: ctypes.CDLL, folder: Path, positions: np.ndarray) -> None:
    common.heading("A million points from binary files, against reading their cached bytes")
    single = positions.astype("<f4")
    axes = "".join(f"property float {axis}\n" for axis in "xyz")
    ply = f"ply\nformat binary_little_endian 1.0\nelement vertex {COUNT}\n{axes}end_header\n"
    vtk = f"# vtk DataFile Version 4.1\n\nBINARY\nDATASET POLYDATA\nPOINTS {COUNT} float\n"
    (folder / "float32.ply").write_bytes(ply.encode() + single.tobytes())
    (folder / "float32.vtk").write_bytes(vtk.encode() + single.astype(">f4").tobytes())
    (folder / "float32.xyz").write_bytes(single.tobytes())
    np.save(folder / "float64.npy", single.astype("f8"))
    for path in sorted(folder.glob("float*")):
        ours, plain = milliseconds(load, files, path), milliseconds(path.read_bytes)
        common.note(path.name, f"{ours:9.3g} ms against {plain:7.4g} ms")
        common.check(f"{path.name}: positions", load(files, path, single))


def time_simulators(files: ctypes.CDLL, folder: Path, balls: np.ndarray) -> None:
    import meshio

    common.heading("A million points from .vtu and a LAMMPS dump, against meshio and numpy.loadtxt")
    positions = balls[:, :3]
    cells = [("vertex", np.arange(COUNT)[:, None])]
    mesh = meshio.Mesh(positions, cells, {"radius": balls[:, 3]})
    path = folder / "balls.vtu"
    for compression in ("zlib", None):
        meshio.vtu.write(path, mesh, compression=compression)
        name = f".vtu, {compression or 'plain'}"
        common.faster(name, milliseconds(load, files, path), milliseconds(meshio.read, path), 1)
        common.check(f"{name}: positions", load(files, path, positions))

    path = folder / "balls.dump"
    head = f"ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n{COUNT}\nITEM: BOX BOUNDS pp pp pp\n"
    head += "-100 100\n" * 3 + "ITEM: ATOMS id type x y z radius\n"
    values = np.column_stack([np.arange(COUNT), balls]).ravel().tolist()
    path.write_text(head + "%d 1 %g %g %g %g\n" * COUNT % tuple(values))
    peer = milliseconds(lambda: np.loadtxt(path, skiprows=9))
    common.faster("dump", milliseconds(load, files, path), peer, 1)
    common.check("dump: positions", load(files, path, np.loadtxt(path, skiprows=9)[:, 2:5]))


def time_molecule(files: ctypes.CDLL, folder: Path, positions: np.ndarray) -> None:
    import gemmi

    common.heading("100,000 atoms from mmCIF, against gemmi")
    atoms = "".join(
        f"ATOM  {i % 10**5:5} {('N', 'CA', 'C', 'O')[i % 4]:^4} GLY {chr(65 + i // 4000)}"
        f"{i // 4 % 1000:4}    {x:8.3f}{y:8.3f}{z:8.3f}  1.00 20.00\n"
        for i, (x, y, z) in enumerate(positions[:100_000])
    )
    structure = gemmi.read_pdb_string(atoms)
    structure.setup_entities()
    path = folder / "atoms.cif"
    structure.make_mmcif_document().write_file(str(path))
    peer = milliseconds(gemmi.read_structure, str(path))
    common.faster("mmCIF", milliseconds(load, files, path), peer, 1)
    expected = [place.atom.pos.tolist() for place in gemmi.read_structure(str(path))[0].all()]
    common.check("mmCIF: positions", load(files, path, np.array(expected)))


def time_growth(folder: Path, balls: np.ndarray) -> None:
    common.heading("Ten times the file, through the whole of `metaballs dump`")
    costs = []
    for count in (COUNT // 10, COUNT):
        path = write_table(folder / "balls.csv", balls[:count], "%.6g")
        # A process inherits its parent's peak memory, so a small one has to stand between.
        words = ["/usr/bin/time", "-f%M", common.PROGRAM, "dump", path, "-o", folder / "out.csv"]
        runs = [common.run_command(words) for _ in range(3)]
        seconds = statistics.median(run.seconds for run in runs)
        megabytes = int(runs[0].stderr.split()[-1]) / 1024
        common.note(f"{count:,} balls", f"{seconds:9.3g} s, {megabytes:.0f} MB")
        costs.append((seconds, megabytes))
    common.at_most("time", costs[1][0] / costs[0][0], 12, "x")
    common.at_most("memory", costs[1][1] / costs[0][1], 12, "x")


def run() -> None:
    files = ctypes.CDLL(str(common.PROGRAM.with_name("libmetaballs_files.so")))
    balls = np.random.default_rng().uniform([-100, -100, -100, 0.5], [100, 100, 100, 2], (COUNT, 4))
    with common.scratch() as folder:
        time_tables(files, folder, balls)
        time_scene(files, folder, balls)
        time_binaries(files, folder, balls[:, :3])
        time_simulators(files, folder, balls)
        time_molecule(files, folder, balls[:, :3])
        time_growth(folder, balls)
