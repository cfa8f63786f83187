"""A copy of the program whose allocations fail, and whose device is lost, on request.

The library's tests fail every call of theirs. Here each command meets a seeded few, or with
METABALLS_TEST_FAULTS=all every one.
"""

import os
import random
import re

import pytest

# As call_kind in tests/gpu/faults.h numbers them.
FAULTS = {"out of memory": 0, "out of device memory": 1, "device was lost": 4}
SAMPLED = {"out of memory": 4, "out of device memory": 1, "device was lost": 2}
COMMANDS = [
    "render a.csv --size 32x32 -o out.png",
    "render b.json --size 32x32 --style mask --no-antialias -o out.npy",
    "render a.csv --size 32x32 -o out.svg",
    "render --random 5 --size 32x32 --style mask --frames 2 -o out.gif",
    "mesh b.json --cell 0.5 -o out.glb",
    "dump b.json --start 2 -o out.json",
    "dump a.csv --group-by x --with c.json --start 2 -o out.csv",
]


@pytest.mark.skipif("METABALLS_FAULTY" not in os.environ, reason="CTest names the faulty program")
@pytest.mark.parametrize("command", COMMANDS)
def test_a_fault_is_one_line_and_leaves_the_older_file(metaballs, command):
    metaballs.path = os.environ["METABALLS_FAULTY"]
    metaballs.write("a.csv", "x,y,radius,color\n0,0,1,#ff0000\n2,0,1,#0000ff\n")
    metaballs.write("b.json", '{"version": 1, "balls": [{"position": [0, 0, 0], "radius": 1}]}')
    ball = '{"position": [0, 0], "box": [1, 0], "keys": [{"time": 1, "radius": 1}]}'
    metaballs.write("c.json", '{"version": 1, "balls": [' + ball + "]}")
    words = command.split()

    def run(fault, index):
        metaballs.write(words[-1], "older")
        env = {"FAIL_CALL": f"{FAULTS[fault]} {index}", "VK_INSTANCE_LAYERS": ""}
        return metaballs.files(), metaballs.run(*words, env=env), metaballs.files()

    for fault, sampled in SAMPLED.items():
        _, result, finished = run(fault, -1)
        indices = range(int(re.search(r"(\d+) calls", result.stdout)[1]))
        if os.environ.get("METABALLS_TEST_FAULTS") != "all":
            indices = random.Random(command).sample(indices, min(sampled, len(indices)))
        for index in indices:
            before, result, after = run(fault, index)
            if result.returncode == 0:  # it could do without
                assert after == finished, (fault, index)
                continue
            lines = result.stderr.splitlines()
            assert result.returncode == 1 and after == before, (fault, index, lines)
            assert [fault in line for line in lines] == [False] * (len(lines) - 1) + [True], lines
