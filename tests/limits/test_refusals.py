"""Past a limit the program refuses quickly, in little memory, and names the limit.

The sanitizers cannot run under a cap on address space, so this tests the plain build. The cap on
time counts the processor's seconds, which a busy machine does not stretch.
"""

import io
import json
import os
import resource
import subprocess

import numpy as np
import pytest

BALLS = 1 << 24


def npy_header(shape):
    stream = io.BytesIO()
    fields = {"descr": "|u1", "fortran_order": False, "shape": shape}
    np.lib.format.write_array_header_1_0(stream, fields)
    return stream.getvalue()


def ply_header(count):
    lines = ["ply", "format binary_little_endian 1.0", f"element vertex {count}"]
    return "\n".join([*lines, "property uchar x", "property uchar y", "end_header\n"]).encode()


def liquid(*blocks):
    balls = [{"position": [0] * len(block["repeat"]), "radius": 1, **block} for block in blocks]
    return json.dumps({"version": 1, "motion": "liquid", "balls": balls}).encode()


FILES = {
    "flood.json": lambda: liquid({"repeat": [4097, 4096]}),
    "rocks.json": lambda: liquid({"repeat": [1, 1]}, {"repeat": [4097, 1], "fixed": True}),
    "rows.csv": lambda: b"x,y\n" + b"0,0\n" * (BALLS + 1),
    "rows.npy": lambda: npy_header((BALLS + 1, 2)) + bytes(2 * BALLS + 2),
    "rows.ply": lambda: ply_header(BALLS + 1) + bytes(2 * BALLS + 2),
    "axes.csv": lambda: b",".join(b"x%d" % axis for axis in range(1, 18)) + b"\n",
    "line.csv": lambda: b"x,y\n0," + b"1" * (1 << 26),
    "wide.csv": lambda: b"x,y" + b",note" * 4095 + b"\n",
    "deep.json": lambda: b"[" * 1_000_000,
    "table.json": lambda: b'{"version": 1, "balls": [], "table": [%s0]}' % (b"1," * 1024),
    "ball.csv": lambda: b"x,y,z,radius\n0,0,0,1\n",
    "rod.csv": lambda: b"x,y,z,radius,box_x\n0,0,0,1,2e6\n",
}


def cap_resources():
    resource.setrlimit(resource.RLIMIT_AS, (8 << 30, 8 << 30))
    resource.setrlimit(resource.RLIMIT_CPU, (3, 3))


@pytest.mark.parametrize(
    ("command", "limit"),
    [
        (f"render --random {BALLS + 1} -o a.png", BALLS),
        ("render rows.csv -o a.png", BALLS),
        ("render rows.npy -o a.png", BALLS),
        ("render rows.ply -o a.png", BALLS),
        ("render --size 16385x1 -o a.png", 16384),
        ("render --size 1x99999999999 -o a.svg", 16384),
        ("render axes.csv -o a.png", 16),
        ("render line.csv -o a.png", 1 << 20),
        ("render wide.csv -o a.png", 4096),
        ("render deep.json -o a.png", 8),
        ("render table.json -o a.png", 1024),
        ("render --frames 100000001 -o a%d.png", 100_000_000),
        ("render flood.json -o a.png", BALLS),
        ("render rocks.json -o a.png", 4096),
        ("mesh ball.csv --cell 0.00005 -o a.ply", 1 << 28),
        ("mesh rod.csv --cell 0.5 -o a.ply", 1 << 21),
    ],
)
def test_refusal(tmp_path, command, limit):
    inputs = [tmp_path / word for word in command.split() if word in FILES]
    for path in inputs:
        path.write_bytes(FILES[path.name]())
    result = subprocess.run(
        [os.environ["METABALLS"], *command.split()],
        cwd=tmp_path,
        # The driver gives each of its threads address space, so their number is fixed.
        env={**os.environ, "VK_INSTANCE_LAYERS": "", "LP_NUM_THREADS": "2"},
        preexec_fn=cap_resources,
        capture_output=True,
        text=True,
    )
    for path in inputs:
        path.unlink()
    assert result.returncode in (1, 2) and not list(tmp_path.iterdir()), result.stderr
    assert result.stderr.count("\n") == 1 and f" {limit}" in result.stderr
