"""Help, wrong usage and failures that need no picture."""

import json
import re
import subprocess
from pathlib import Path

import pytest

NO_DRIVER = {"VK_ICD_FILENAMES": "/nonexistent", "VK_DRIVER_FILES": "/nonexistent"}
PLANE = "x,y,r\n0,0,1\n2,1,1\n"
SPACE = "x,y,z,r\n0,0,0,1\n2,1,3,1\n"


def test_help_manual_page_and_docs_name_the_same_options(metaballs):
    text = metaballs("--help").stdout
    options = set(re.findall(r"^  (?:-\w, )?(--[a-z-]+)", text, re.MULTILINE))
    assert {"--random", "--slice", "--min-volume"} <= options
    assert max(map(len, text.splitlines())) <= 80
    page = Path(metaballs.path).with_name("metaballs.1")
    groff = ["groff", "-man", "-ww", "-Tascii", "-P-cbou", page]
    manual = subprocess.run(groff, capture_output=True, text=True, check=True)
    assert manual.stderr == ""
    docs = (Path(__file__).parents[2] / "docs/command-line.md").read_text()
    for described in manual.stdout, docs:
        assert set(re.findall(r"--[a-z][a-z-]*", described)) == options


def test_version(metaballs):
    assert re.fullmatch(r"metaballs \d+\.\d+\.\d+\n", metaballs("--version").stdout)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("rendr -o a.png", "unknown command 'rendr'"),
        ("-o a.png", "needs a command"),
        ("render", "needs -o"),
        ("render -o a.jpg", ".png, .svg, .npy, .mp4, .webm or .gif"),
        ("render -o a.png --frames 2", "a_%04d.png"),
        ("render -o a.svg --style field", "field"),
        ("dump -o a.png", ".csv or .json"),
        ("sample", "--at"),
        ("dump --bogus", "'--bogus'"),
        ("dump -x.csv", "put --"),
        ("dump --size", "--size needs a value"),
        ("dump --loop=1", "--loop takes no value"),
        ("dump --size 16385x1", "16384"),
        ("dump --size 0x5", "--size"),
        (
            "dump --style shiny",
            "glossy, flat, mask, outline, glow, soft, field, matte, metal or glass",
        ),
        ("dump --random -1", "--random"),
        ("dump --random 16777217", "16777216"),
        ("dump --threshold 0", "--threshold"),
        ("dump --reach 1", "--reach"),
        ("dump --radius nan", "--radius"),
        ("dump --bounce 1.5", "--bounce"),
        ("dump --color red", "--color"),
        ("dump --view 0,0,1", "--view"),
        ("dump --view 0,0,0,1", "--view"),
        ("dump --bounds 1,0,0,1", "--bounds"),
        ("dump --bounds 0,0,0,1,1,1", "needs 4 numbers"),
        ("dump --like blender --kernel sextic", "--kernel and --like"),
        ("dump --kernel table", '"table"'),
        ("dump --color-by mass", "'mass'"),
        ("dump space.csv --slice x,x", "different axes"),
        ("dump plane.csv --slice x,z", "axis 3"),
        ("dump space.csv --slice x,y --through 1,2", "1 here, not 2"),
        ("dump space.csv --slice x,y --turntable", "3D"),
        ("dump space.csv --up 0,0,0", "--up"),
        ("render -o a.png space.csv --camera 1,2,3 --look-at 1,2,3", "camera"),
        ("render -o a.png space.csv --camera 0,0,9 --look-at 0,0,0 --up 0,0,1", "up"),
        ("dump deep.csv --like splashsurf", "3 dimensions"),
        ("dump plane.csv --random 5", "--random"),
        ("dump plane.csv --loop", "generated"),
        ("dump plane.csv plane.csv --start 2", "no frame 2"),
    ],
)
def test_wrong_usage_names_its_cause(metaballs, words, cause):
    metaballs.write("plane.csv", PLANE)
    metaballs.write("space.csv", SPACE)
    metaballs.write("deep.csv", "x1,x2,x3,x4,r\n0,0,0,0,1\n")
    assert cause in metaballs.fails(2, *words.split(), env=NO_DRIVER)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"colour": "#ff0000"}, '"colour"'),
        ({"output": "elsewhere.png"}, '"output"'),
        ({"threshold": -1}, "threshold"),
        ({"kernel": "sextic", "like": "povray"}, "exclude"),
        ({"slice": ["x", "z"]}, "axis 3"),
        ({"kernel": "table", "table": [0, 1, 0]}, "table"),
    ],
)
def test_a_scene_file_takes_the_blame_for_its_options(metaballs, options, cause):
    scene = {"version": 1, "balls": [{"position": [0, 0], "radius": 1}], **options}
    message = metaballs.fails(1, "dump", metaballs.write("scene.json", json.dumps(scene)))
    assert "scene.json" in message and cause in message


@pytest.mark.parametrize("words", ["devices", "bench", "render -o a.png", "render -o a.mp4"])
def test_no_driver(metaballs, words):
    assert "Vulkan" in metaballs.fails(1, *words.split(), env=NO_DRIVER)


@pytest.mark.parametrize("name", ["gone/a.png", "gone/a_%d.svg", "gone/a.mp4"])
def test_a_missing_folder_is_found_before_the_device_is_needed(metaballs, name):
    assert "gone" in metaballs.fails(1, "render", "-o", name, env=NO_DRIVER)


def test_a_missing_ffmpeg_is_found_before_the_device_is_needed(metaballs):
    assert "ffmpeg" in metaballs.fails(1, "render", "-o", "a.gif", env={**NO_DRIVER, "PATH": "."})


def test_a_ball_too_large_to_draw_is_the_files_fault(metaballs):
    metaballs.write("huge.csv", "x,y,r\n0,0,1e20\n")
    assert "huge.csv" in metaballs.fails(1, "render", "huge.csv", "-o", "a.png")


def test_dump_needs_no_driver_at_frame_0(metaballs):
    assert len(metaballs("dump", "--random", 3, env=NO_DRIVER).stdout.splitlines()) == 4


def test_dump_writes_a_table_to_a_stream(metaballs):
    assert metaballs("dump", "-o", "/dev/stdout").stdout == metaballs("dump").stdout


def test_no_display_points_to_render(metaballs, monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    assert "render" in metaballs.fails(1)


def test_devices_can_be_chosen_by_number_and_by_name(metaballs):
    number, name = re.match(r"(\d+): ([^;]+);", metaballs("devices").stdout).groups()
    for choice in number, name[:6].upper():
        result = metaballs("bench", "--device", choice, "--size", "16x16", "--frames", 3)
        report = json.loads(result.stdout)
        assert (report["device"], report["balls"], report["frames"]) == (name, 36, 3)
        assert 0 < report["frame_ms"] <= report["frame_ms_max"]
        assert report["passes"] and report["memory_bytes"] > 16 * 16 * 4
    assert "abacus" in metaballs.fails(1, "bench", "--device", "abacus")


def test_libraries_never_come_from_the_working_folder(metaballs):
    metaballs.write("libvulkan.so.1", "not a library")
    assert "metaballs" in metaballs("--version").stdout
