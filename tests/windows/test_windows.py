"""The unpacked zip under Wine: what differs on Windows, and that the results do not."""

import ctypes
import json
import os
import re
import select
import signal
import subprocess
import termios
import time
from pathlib import Path

import numpy as np
import pytest
from cli.results import picture
from PIL import Image
from window.desktop import Viewer

ROOT = Path(__file__).parents[2]
TREE = Path(os.environ["METABALLS_WINDOWS"])
MASK = ["--style", "mask", "--kernel", "sextic", "--size", "64x48"]
STATUS_CONTROL_C_EXIT = 0xC000013A


def ball(x):
    return f"x,y,r\n{x},0,1\n"


def first_x(table):
    return float(table.splitlines()[1].split(",")[0])


def in_cmd(line, folder):
    """What a line prints on stderr in Windows' shell."""
    env = {**os.environ, "WINEPATH": f"Z:{TREE}"}
    command = ["wine", "cmd", "/c", line]
    return subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True).stderr


def test_the_zip_is_whole_and_needs_only_windows_own_libraries():
    names = {str(path.relative_to(TREE)) for path in TREE.rglob("*")}
    assert {"LICENSE.txt", "licenses/glfw.txt", "lib/metaballs_files.lib"} <= names
    assert os.listdir(TREE / "include/metaballs") and "docs/windows.md" in names
    listing = subprocess.check_output(
        ["x86_64-w64-mingw32-objdump", "-p", TREE / "metaballs.exe", *TREE.glob("*.dll")], text=True
    )
    needed = {name.lower() for name in re.findall(r"DLL Name: (\S+)", listing)} - names
    assert needed == {
        f"{name}.dll" for name in "advapi32 gdi32 kernel32 msvcrt shell32 user32".split()
    }


def test_a_program_links_to_the_zip_and_draws_as_on_linux(tmp_path):
    first, built = ROOT / "docs/examples/first.c", ROOT / "build"
    options = [f"-I{TREE}/include", f"-L{TREE}/lib", "-lmetaballs", "-o", "first.exe"]
    subprocess.run(["x86_64-w64-mingw32-gcc", first, *options], cwd=tmp_path, check=True)
    options = [f"-I{TREE}/include", f"-L{built}", f"-Wl,-rpath,{built}", "-lmetaballs", "-lm"]
    subprocess.run(["cc", first, *options], cwd=tmp_path, check=True)
    pictures = []
    for command in ["./a.out"], ["wine", "first.exe"]:
        subprocess.run(
            command, cwd=tmp_path, env={**os.environ, "WINEPATH": f"Z:{TREE}"}, check=True
        )
        pictures.append(np.asarray(Image.open(tmp_path / "first.ppm")).astype(int))
        (tmp_path / "first.ppm").unlink()
    assert pictures[0].std() > 10 and np.abs(pictures[0] - pictures[1]).max() <= 1


@pytest.mark.parametrize("scene", ["--start 3", "--dims 3 --random 8 --style matte"])
def test_pictures_agree_with_linux(windows, linux, tmp_path, scene):
    for name, program in ("windows.png", windows), ("linux.png", linux):
        program("render", *scene.split(), "--size", "96x54", "-o", name)
    wanted = picture(tmp_path / "linux.png")
    assert wanted[..., :3].std() > 10
    assert np.abs(picture(tmp_path / "windows.png") - wanted).max() <= 1


def test_meshes_agree_with_linux(windows, linux, tmp_path):
    linux("dump", "--dims", 3, "--random", 8, "-o", "balls.csv")
    meshes = []
    for program in linux, windows:
        program("mesh", "balls.csv", "-o", "a.obj")
        lines = (tmp_path / "a.obj").read_bytes().split(b"\n")
        vertices = np.array([line.split()[1:] for line in lines if line[:2] == b"v "], float)
        meshes.append((vertices, [line for line in lines if line[:2] == b"f "]))
    assert len(meshes[0][1]) > 1000 and meshes[1][1] == meshes[0][1]
    assert np.abs(meshes[1][0] - meshes[0][0]).max() <= 1e-5 * np.ptp(meshes[0][0])


def test_names_in_any_script_and_past_260_letters(windows, tmp_path):
    folder = Path(*["данные " * 12 + "水"] * 4)
    (tmp_path / folder).mkdir(parents=True)
    name = windows.write(folder / "κύμα 🌊.csv", ball(7))
    windows("dump", str(name).replace("/", "\\"), "-o", f"{folder}\\%s é.csv")
    assert first_x((tmp_path / folder / "κύμα 🌊 é.csv").read_text()) == 7
    assert "無い.csv: No such file" in windows.fails(1, "dump", "無い.csv")


def test_a_console_shows_any_script(windows):
    screen, terminal = os.openpty()
    termios.tcsetwinsize(terminal, (24, 200))
    streams = {"stdin": terminal, "stdout": terminal, "stderr": terminal}
    subprocess.run([windows.path, "dump", "нет.csv"], cwd=windows.folder, **streams)
    shown = b""
    while b"csv" not in shown and select.select([screen], [], [], 30)[0]:
        shown += os.read(screen, 4096)
    os.close(screen)
    os.close(terminal)
    assert "нет.csv" in shown.decode()


def test_a_scene_file_names_others_from_its_folder_or_a_drive(windows, tmp_path):
    (tmp_path / "sub").mkdir()
    windows.write("sub/near.csv", ball(1))
    far = "Z:" + str(tmp_path / windows.write("far.csv", ball(2))).replace("/", "\\")
    scene = {"version": 1, "balls": [{"position": [0, 0], "radius": 1}], "with": ["near.csv", far]}
    windows.write("sub/scene.json", json.dumps(scene))
    rows = windows("dump", "sub\\scene.json").stdout.splitlines()[1:]
    assert [row[0] for row in rows] == ["0", "1", "2"]


def test_wildcards(windows, tmp_path):
    for folder in "run a", "run b", "other":
        (tmp_path / folder).mkdir()
    names = ["run a/f_9.csv", "run a/F_10.CSV", "run b/f_1.csv", "other/f_1.csv"]
    # No shell would match these. Windows itself matches the first, by its short name.
    names += ["run a/f_3.csvx", "run a/.f_4.csv", "run a/f 5.csv"]
    for x, name in enumerate(names):
        windows.write(name, ball(x))
    windows("dump", "run ?\\*f_*.csv", "-o", "out_%s.csv")
    made = {
        name: first_x(text.decode()) for name, text in windows.files().items() if "/" not in name
    }
    assert made == {"out_f_9.csv": 0, "out_F_10.csv": 1, "out_f_1.csv": 2}
    assert "*.vtk: No such file" in windows.fails(1, "dump", "*.vtk")
    windows.write("other/F_9.csv", ball(0))
    assert "two frames" in windows.fails(2, "dump", "*/f_9.csv", "-o", "%s.json")


def test_an_older_file_is_replaced_unless_it_is_the_input_or_held_open(windows, tmp_path):
    windows.write("a.csv", ball(5))
    windows.write("b.csv", "older")
    said = in_cmd("metaballs dump a.csv -o b.csv < b.csv", tmp_path)
    assert "another program has it open" in said and windows.files()["b.csv"] == b"older"
    assert "same file" in windows.fails(2, "dump", "a.csv", "-o", ".\\A.CSV")
    assert "on standard input" in in_cmd("metaballs dump - -o a.csv < a.csv", tmp_path)
    assert "standard output is the same" in in_cmd("metaballs dump a.csv >> a.csv", tmp_path)
    for name in "at 12:30.csv", "what?.csv":
        assert "does not allow" in windows.fails(1, "dump", "a.csv", "-o", name)
    windows("dump", "a.csv", "-o", "b.csv")
    files = windows.files()
    assert set(files) == {"a.csv", "b.csv"} and first_x(files["b.csv"].decode()) == 5


def test_pipes_are_binary(windows, linux, tmp_path):
    # Text mode would end at 0x1a, and drop the 0x0d.
    tricky = np.frombuffer(b"\x0d\x0a\x1a\x41" * 4 * 9000, "<f4").reshape(-1, 4)
    np.save(tmp_path / "a.npy", tricky)
    data = (tmp_path / "a.npy").read_bytes()
    printed = [
        subprocess.run([program.path, "dump", "-"], input=data, capture_output=True).stdout
        for program in (windows, linux)
    ]
    assert printed[0] == printed[1] and printed[0].count(b"\n") == 9001


def test_a_video_goes_through_ffmpeg(windows, tmp_path):
    name = windows.write("-фильм & (1) 100%.gif", "older")
    windows("render", *MASK, "--frames", 3, "--fps", 10, "-o", name)
    assert list(windows.files()) == [name]
    with Image.open(tmp_path / name) as video:
        assert (video.n_frames, video.size) == (3, (64, 48))
    windows.write("ffmpeg.exe", "in the working folder, so not to be run")
    assert "winget" in windows.fails(1, "render", "-o", "a.mp4", env={"WINEPATH": ""})


def fake_ffmpeg(folder, body):
    """Returns the environment that has it on the path."""
    source = f"#include <stdio.h>\n#include <windows.h>\nint main(int n, char **words) {{{body}}}"
    compiler = ["x86_64-w64-mingw32-gcc", "-xc", "-", "-o", folder / "ffmpeg.exe"]
    subprocess.run(compiler, input=source, text=True, check=True)
    return {"WINEPATH": f"Z:{folder}"}


def test_a_failing_ffmpeg_is_quoted(windows, tmp_path):
    env = fake_ffmpeg(tmp_path, r'fputs("no encoder\nmore", stderr); return 3;')
    said = windows.fails(1, "render", *MASK, "-o", "a.mp4", env=env)
    assert said == "metaballs: ffmpeg failed: no encoder\n"


def press_ctrl_c(process):
    """Wine's handler is safe only in a thread of its own that waits, so let the program stall."""
    status = Path(f"/proc/{process.pid}/status")  # it counts each time that the thread wakes
    before = ""
    while (now := status.read_text()) != before or "(sleeping)" not in now:
        assert process.poll() is None, process.stderr.read()
        before = now
        time.sleep(0.5)
    assert ctypes.CDLL(None).tgkill(process.pid, process.pid, signal.SIGINT) == 0


def test_ctrl_c_stops_ffmpeg_and_leaves_the_older_file(windows, tmp_path, tmp_path_factory):
    windows.write("a.mp4", "older")
    stalls = """FILE *output = fopen(words[n - 1] + sizeof "file:" - 1, "w");
                fputc(getchar(), output); fflush(output); Sleep(INFINITE);"""
    env = os.environ | fake_ffmpeg(tmp_path_factory.mktemp("programs"), stalls)
    command = [windows.path, "render", *MASK, "--frames", "1000000", "-o", "a.mp4"]
    with subprocess.Popen(
        command, cwd=tmp_path, env=env, stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            while not any(path.stat().st_size for path in tmp_path.glob(".metaballs-*")):
                assert process.poll() is None, process.stderr.read()
                time.sleep(0.05)
            press_ctrl_c(process)
            assert process.wait(60) == STATUS_CONTROL_C_EXIT % 256
        finally:
            process.kill()
        assert process.stderr.read() == "metaballs: interrupted\n"
    assert windows.files() == {"a.mp4": b"older"}
    assert "ffmpeg" not in subprocess.check_output(["wine", "tasklist"], text=True)


@pytest.mark.parametrize("words", ["render -o a.png", "view"])
@pytest.mark.parametrize(
    "without", [{"WINEDLLOVERRIDES": "vulkan-1="}, {"VK_ICD_FILENAMES": "/none"}]
)
def test_no_loader_or_no_driver_says_what_to_install(windows, words, without):
    assert "graphics driver from NVIDIA" in windows.fails(1, *words.split(), env=without)


def test_with_no_words_it_opens_the_demo(tmp_path):
    viewer = Viewer(os.environ["DISPLAY"], tmp_path, env={})
    try:
        viewer.wait_for_first_frame()
        assert viewer.count() == 36
        assert viewer.quit() == []
    finally:
        viewer.kill()
