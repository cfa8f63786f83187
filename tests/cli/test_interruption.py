"""A full disk, a closed pipe, Ctrl-C, and the progress bar on a terminal."""

import os
import pty
import resource
import select
import signal
import subprocess

import pytest

# The driver cannot cache shaders on a full disk, so these are the ones quickest to compile.
SCENE = ["--style", "mask", "--kernel", "sextic", "--method", "direct"]


def allow_only_small_files():
    resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200))


@pytest.mark.parametrize("name", ["a.png", "a.svg", "a.npy", "a.gif", "a.json"])
def test_a_full_disk_leaves_the_older_file(metaballs, name):
    metaballs.write(name, "older")
    command = "dump" if name == "a.json" else "render"
    words = [command, *SCENE, "--size", "64x48", "--frames", 1, "-o", name]
    assert "File too large" in metaballs.fails(1, *words, preexec_fn=allow_only_small_files)


@pytest.mark.parametrize("words", ["dump", "--help"])
def test_a_full_standard_output_fails(metaballs, words):
    with open("/dev/full", "w") as full:
        assert "No space left" in metaballs.fails(1, words, stdout=full)


def test_a_closed_pipe_fails(metaballs):
    reader, writer = os.pipe()
    os.close(reader)
    assert "Broken pipe" in metaballs.fails(1, "dump", stdout=writer)
    os.close(writer)


@pytest.mark.parametrize(
    ("words", "stop"),
    [
        ("--size 64x48 --frames 1000000 -o a.mp4", signal.SIGINT),
        ("--size 16384x16384 -o a.png", signal.SIGTERM),
    ],
)
def test_long_work_shows_progress_and_stops_cleanly(metaballs, tmp_path, words, stop):
    name = metaballs.write(words.split()[-1], "older")
    screen, terminal = pty.openpty()
    with subprocess.Popen(
        [metaballs.path, "render", *SCENE, *words.split()],
        cwd=tmp_path,
        stderr=terminal,
        preexec_fn=lambda: signal.signal(stop, signal.SIG_DFL),
    ) as process:
        os.close(terminal)
        shown = b""
        while b"rendering [" not in shown or len(os.listdir(tmp_path)) < 2:
            shown += os.read(screen, 1024)
        process.send_signal(stop)
    os.close(screen)
    assert process.returncode == -stop
    assert metaballs.files() == {name: b"older"}


def test_one_long_picture_shows_progress_and_stops(metaballs, tmp_path):
    screen, terminal = os.openpty()
    scene = ["--dims", "3", "--random", "9000", "--method", "direct", "--size", "2000x2000"]
    command = [metaballs.path, "render", *scene, "-o", "a.png"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=terminal) as process:
        try:
            assert select.select([screen], [], [], 90)[0]
            assert os.read(screen, 100).startswith(b"\rrendering [")
            process.send_signal(signal.SIGINT)
            assert process.wait(10) == -signal.SIGINT
        finally:
            process.kill()
            os.close(screen)
            os.close(terminal)
    assert metaballs.files() == {}
