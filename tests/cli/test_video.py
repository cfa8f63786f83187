"""Videos, read back by ffprobe and ffmpeg."""

import json
import os
import subprocess

import numpy as np
import pytest
from results import picture

SCENE = ["--random", 6, "--size", "65x37", "--style", "flat", "--fps", 10]


def probe(path):
    command = ["ffprobe", "-v", "error", "-count_frames", "-show_streams", "-of", "json", path]
    return json.loads(subprocess.check_output(command))["streams"][0]


def last_frame(path, stream):
    # Only libvpx decodes VP9's alpha.
    decoder = ["-c:v", "libvpx-vp9"] if path.suffix == ".webm" else []
    command = ["ffmpeg", "-v", "error", *decoder, "-i", path, "-f", "rawvideo", "-pix_fmt", "rgba"]
    pixels = np.frombuffer(subprocess.check_output([*command, "-"]), np.uint8)
    return pixels.reshape(-1, stream["height"], stream["width"], 4)[-1].astype(int)


@pytest.mark.parametrize(
    ("extension", "background", "size"),
    [("mp4", "#203040", (66, 38)), ("webm", "transparent", (65, 37)), ("gif", "#203040", (65, 37))],
)
def test_an_odd_sized_video_shows_the_frames(metaballs, tmp_path, extension, background, size):
    colon = "" if "METABALLS_WINDOWS" in os.environ else ":"
    name = f"-a b;c{colon}%d.{extension}"
    scene = [*SCENE, "--background", background]
    metaballs("render", *scene, "--frames", 15, "-o", name)
    assert list(metaballs.files()) == [name]
    stream = probe(tmp_path / name)
    assert (stream["width"], stream["height"]) == size
    assert (stream["nb_read_frames"], stream["r_frame_rate"]) == ("15", "10/1")
    if extension == "gif":
        assert float(stream["duration"]) == 1.5
    else:
        tags = [stream[f"color_{tag}"] for tag in ("space", "primaries", "transfer")]
        assert tags == ["bt709", "bt709", "iec61966-2-1"]
    metaballs("render", *scene, "--start", 14, "-o", "last.png")
    wanted = picture(tmp_path / "last.png")
    difference = np.abs(last_frame(tmp_path / name, stream)[:37, :65] - wanted)
    assert difference[..., 3].mean() < 2 and difference[wanted[..., 3] == 255].mean() < 8


@pytest.mark.parametrize("reads", ["", "cat >/dev/null"])
def test_a_failing_ffmpeg_is_quoted_and_the_older_file_stays(metaballs, tmp_path, reads):
    metaballs.write("ffmpeg", f"#!/bin/sh\n{reads}\necho no encoder >&2\necho more >&2\nexit 3\n")
    (tmp_path / "ffmpeg").chmod(0o755)
    metaballs.write("a.mp4", "older")
    path = {"PATH": f"{tmp_path}:/usr/bin:/bin"}
    assert "no encoder" in metaballs.fails(1, "render", *SCENE, "-o", "a.mp4", env=path)


def test_a_missing_encoder_is_named(metaballs, tmp_path):
    metaballs.write("ffmpeg", "#!/bin/sh\necho \"Unrecognized option 'deadline'.\" >&2\nexit 1\n")
    (tmp_path / "ffmpeg").chmod(0o755)
    path = {"PATH": f"{tmp_path}:/usr/bin:/bin"}
    assert "with libvpx" in metaballs.fails(1, "render", *SCENE, "-o", "a.webm", env=path)


def test_a_frame_past_ffmpegs_limit(metaballs):
    assert "limit" in metaballs.fails(1, "render", "--size", "16384x16384", "-o", "a.mp4")


def without_x264(metaballs, tmp_path):
    """An ffmpeg that lacks libx264, and keeps the arguments that it is given."""
    script = 'case "$*" in *libx264*) exit 1;; esac\necho "$*" >arguments\ncat >/dev/null\n'
    metaballs.write("ffmpeg", "#!/bin/sh\n" + script)
    (tmp_path / "ffmpeg").chmod(0o755)
    return {"PATH": f"{tmp_path}:/usr/bin:/bin"}


@pytest.mark.parametrize("size", ["4200x2300", "200x14"])
def test_openh264s_limits_are_named_before_rendering(metaballs, tmp_path, size):
    env = without_x264(metaballs, tmp_path) | {"VK_ICD_FILENAMES": "/nonexistent"}
    message = metaballs.fails(1, "render", "--size", size, "-o", "a.mp4", env=env)
    assert "9,437,184" in message and "16 a side" in message


def test_the_bit_rate_suits_the_size(metaballs, tmp_path):
    env = without_x264(metaballs, tmp_path)
    metaballs("render", "--size", "640x360", "--frames", 1, "-o", "a.mp4", env=env)
    assert b"-b:v 6912000 " in metaballs.files()["arguments"]


def test_x264_takes_a_narrow_frame(metaballs, tmp_path):
    metaballs("render", "--size", "64x8", "--frames", 2, "-o", "a.mp4")
    assert probe(tmp_path / "a.mp4")["height"] == 8
