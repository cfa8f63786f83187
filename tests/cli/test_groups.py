"""Where groups come from: scene files, --group-by and --with."""

import csv
import io
import json

import numpy as np
import pytest
from results import block, picture, scene_file, table


def rows_of(metaballs, *arguments):
    return list(csv.DictReader(io.StringIO(metaballs("dump", *arguments).stdout)))


def colors_by_group(rows):
    return {row["group"]: (int(row["red"]), int(row["green"]), int(row["blue"])) for row in rows}


def ball(**members):
    return {"position": [0, 0], "radius": 1, **members}


def test_a_ball_has_its_own_colour_or_else_its_groups(metaballs):
    balls = [ball(group="oil"), ball(group="water"), ball(group="water", color="#010203"), ball()]
    scene = scene_file(metaballs, balls, groups={"water": {"color": "#3080ff"}, "lava": {}})
    rows = rows_of(metaballs, scene)
    assert [row["group"] for row in rows] == ["oil", "water", "water", "scene"]
    assert [row["blue"] for row in rows[1:3]] == ["255", "3"]
    oil = np.array(colors_by_group(rows)["oil"])
    assert np.abs(oil - [0x30, 0x80, 0xFF]).sum() >= 100
    assert 'no ball is in the group "lava"' in metaballs("dump", scene).stderr
    assert len(rows_of(metaballs, scene, "--select", "group=water")) == 2


def test_sixteen_groups_differ_and_a_seventeenth_is_refused(metaballs):
    def names(count):
        return metaballs.write("a.csv", table("x,y,kind", [(i, 0, i / 2) for i in range(count)]))

    colors = colors_by_group(rows_of(metaballs, names(16), "--group-by", "kind"))
    assert len(set(colors.values())) == 16
    message = metaballs.fails(1, "dump", names(18), "--group-by", "kind")
    assert "a.csv: line 18: kind '8' is one more than the limit of 16 groups" in message
    assert len(rows_of(metaballs, "a.csv", "--group-by", "kind", "--select", "x>1")) == 16
    assert "limit of 16" in metaballs.fails(
        1, "dump", names(16), "--group-by", "x", "--with", "a.csv"
    )

    lines = ",\n".join(json.dumps(ball(group=f"g{i}")) for i in range(17))
    scene = metaballs.write("a.json", '{"version": 1, "balls": [\n' + lines + "]}")
    assert 'a.json: line 18: "g16" is one more than' in metaballs.fails(1, "dump", scene)


def test_a_value_is_the_same_group_in_every_frame(metaballs):
    frames = [["oil"], ["water", "air", "oil"], [], ["water"]]
    names = [
        metaballs.write(f"f{k}.csv", "x,y,r,phase\n" + "".join(f"0,0,1,{p}\n" for p in phases))
        for k, phases in enumerate(frames)
    ]
    whole, *parts = (
        colors_by_group(rows_of(metaballs, *names, "--group-by", "phase", "--start", k))
        for k in (1, 0, 3)
    )
    assert len(set(whole.values())) == 3
    assert parts == [{"oil": whole["oil"]}, {"water": whole["water"]}]


def test_a_molecules_groups_replace_its_elements_colours(metaballs):
    atoms = metaballs.write("a.xyz", "3\n\nC 0 0 0\nC 1 0 0\nO 2 0 0\n")
    assert len(set(colors_by_group(rows_of(metaballs, atoms, "--group-by", "x")).values())) == 3


def test_a_scene_file_may_ask_for_groups_and_other_files(metaballs):
    (metaballs.folder / "sub").mkdir()
    metaballs.write("sub/a,b.csv", "x,y,r\n5,5,2\n")
    options = {"version": 1, "group-by": "radius", "with": ["a,b.csv"]}
    metaballs.write("sub/s.json", json.dumps({**options, "balls": [ball(radius=3), ball()]}))
    assert [row["group"] for row in rows_of(metaballs, "sub/s.json")] == ["3", "1", "a,b"]
    assert "would be lost" in metaballs.fails(2, "dump", "sub/s.json", "-o", "sub/a,b.csv")


def test_with_adds_a_file_to_every_frame_at_its_own_spacing(metaballs):
    frames = [metaballs.write(f"f{k}.csv", table("x,y,z", block(4 + k))) for k in range(2)]
    wall = metaballs.write("wall.csv", table("x,y,z", 3 * block(4)))
    (metaballs.folder / "other").mkdir()
    metaballs.write("other/wall.csv", "x,y,z,r\n0,0,0,0.5\n")
    alone = rows_of(metaballs, *frames, "--start", 1) + rows_of(metaballs, wall)
    rows = rows_of(metaballs, *frames, "--start", 1, "--with", wall, "--with", "other/wall.csv")
    assert [row["radius"] for row in rows] == [row["radius"] for row in alone] + ["0.5"]
    assert [row["group"] for row in rows] == ["f0"] * 125 + ["wall"] * 64 + ["wall_2"]
    assert len(set(colors_by_group(rows).values())) == 3


def test_with_keeps_its_colour_and_needs_no_attribute(metaballs):
    fluid = metaballs.write("fluid.csv", "x,y,r,heat\n0,0,1,1\n1,0,1,2\n")
    tank = metaballs.write("tank.csv", "x,y,r\n0,2,1\n")
    look = scene_file(metaballs, [], groups={"tank": {"color": "#808080"}})
    rows = rows_of(metaballs, fluid, "--with", tank, "--color-by", "heat", "--settings", look)
    assert colors_by_group(rows)["tank"] == (128, 128, 128)
    assert rows[0]["red"] != rows[1]["red"]


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ("dump a.csv --with b.csv -o b.csv", 2, "would be lost"),
        ("dump a.csv --with b.csv", 1, "b.csv: has 3 dimensions"),
        ("dump a.csv --with missing.csv", 1, "missing.csv"),
        ("dump a.csv --group-by phase", 1, "no attribute 'phase' to group by; the file has x, y"),
        ("dump a.csv --group-by velocity", 1, "is a vector"),
        ("dump s.json", 1, 's.json: line 1: group "a": style takes glossy'),
        ("render t.json -o a.png", 1, 't.json: line 1: group "a": this style'),
    ],
)
def test_what_cannot_be_grouped_gets_one_line(metaballs, arguments, status, cause):
    metaballs.write("a.csv", "x,y,vx,vy\n0,0,1,1\n")
    metaballs.write("b.csv", "x,y\n0,0\n" if "-o" in arguments else "x,y,z\n0,0,0\n")
    metaballs.write("s.json", '{"version": 1, "groups": {"a": {"style": "wet"}}}')
    solid = {"groups": {"a": {"style": "glow"}}, "balls": [ball(position=[0, 0, 0], group="a")]}
    metaballs.write("t.json", json.dumps({"version": 1, **solid}))
    assert cause in metaballs.fails(status, *arguments.split())


def test_a_tank_is_grey_and_the_camera_looks_into_it(metaballs):
    lattice = np.indices((12, 7, 8)).reshape(3, -1).T
    walls = (lattice[:, 0] % 11 == 0) | (lattice[:, 1] == 0) | (lattice[:, 2] % 7 == 0)
    water = metaballs.write("water.csv", table("x,y,z", lattice[~walls & (lattice[:, 1] < 3)]))
    tank = metaballs.write("tank.csv", table("x,y,z", lattice[walls]))
    metaballs("render", water, "--with", tank, "--style", "flat", "--size", "64x48", "-o", "a.png")
    red, _, blue, _ = picture(metaballs.folder / "a.png").reshape(-1, 4).T
    assert (blue > red + 100).mean() > 0.03
    assert ((red > 150) & (np.abs(red - blue) < 20)).mean() > 0.2
