"""Environments, backdrops, the floor and the materials of a .glb."""

import json
import struct
import zlib

import numpy as np
import pytest
from PIL import Image
from results import picture

BALL = "x,y,z,radius\n0,0,0,1\n"
FRONT = ["--dims", 3, "--camera", "0,0,5", "--look-at", "0,0,0", "--size", "33x25"]


def radiance(width, height, rgbe, packed=True):
    """An even sky, in runs or pixel by pixel."""
    runs = b"".join(bytes([128 + width, byte]) for byte in rgbe)
    row = bytes([2, 2, 0, width]) + runs if packed else bytes(rgbe) * width
    return f"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {height} +X {width}\n".encode() + row * height


def save_png(path, pixels):
    Image.fromarray(np.array(pixels, np.uint8)).save(path)
    return path.read_bytes()


def test_an_environment_shows_unchanged_and_lights_the_shape(metaballs, tmp_path):
    metaballs.write("ball.csv", BALL)
    metaballs.write("runs.hdr", radiance(16, 8, [128, 64, 0, 128]))
    metaballs.write("plain.HDR", radiance(16, 8, [128, 64, 0, 128], packed=False))
    save_png(tmp_path / "sky.png", np.tile([188, 137, 0], (2, 4, 1)))
    look = ["--style", "matte", "--color", "#ffffff", "--no-antialias", "--no-occlusion"]
    for sky in ("runs.hdr", "plain.HDR", "sky.png"):
        metaballs("render", "ball.csv", *FRONT, *look, "--environment", sky, "-o", "out.png")
        assert np.abs(picture(tmp_path / "out.png") - [188, 137, 0, 255]).max() <= 1


def test_a_saved_scene_finds_its_backdrop_from_anywhere(metaballs, tmp_path):
    metaballs.write("ball.csv", BALL)
    save_png(tmp_path / "fine.png", 200 * (np.indices((100, 132)).sum(axis=0) % 2))
    (tmp_path / "scenes").mkdir()
    look = ["--style", "flat", "--no-antialias", "--background", "fine.png"]
    metaballs("dump", "ball.csv", *FRONT, *look, "-o", "scenes/saved.json")
    metaballs("render", "scenes/saved.json", "-o", "out.png")
    assert (picture(tmp_path / "out.png")[0] == [100, 100, 100, 255]).all()
    assert "same file" in metaballs.fails(2, "render", "scenes/saved.json", "-o", "fine.png")


def test_an_empty_picture_before_a_gradient_is_explained(metaballs):
    metaballs.write("ball.csv", BALL)
    look = ["--style", "flat", "--no-antialias", "--background", "#000000,#ffffff", "-o", "out.png"]
    assert metaballs("render", "ball.csv", *FRONT, *look).stderr == ""
    assert "view" in metaballs("render", "ball.csv", *FRONT, "--look-at", "0,0,9", *look).stderr


def huge_png(small):
    header = b"IHDR" + struct.pack(">II", 30000, 30000) + small[24:29]
    return small[:12] + header + struct.pack(">I", zlib.crc32(header)) + small[33:]


@pytest.mark.parametrize("option", ["--environment", "--background"])
def test_a_bad_image_gets_one_line(metaballs, tmp_path, option):
    good = save_png(tmp_path / "good.png", np.random.default_rng(1).integers(0, 255, (9, 9, 3)))
    cases = {"cut.png": (good[:150], "cut short"), "huge.png": (huge_png(good), "limit")}
    cases |= {"text.png": (b"no picture at all", "not a PNG"), "empty.png": (b"", "not a PNG")}
    if option == "--environment":
        cases |= {
            "runs.hdr": (radiance(16, 8, [9, 9, 9, 128])[:-3], "cut short"),
            "plain.hdr": (radiance(16, 8, [9, 9, 9, 128], packed=False)[:-2], "cut short"),
            "huge.hdr": (radiance(16, 1, [9] * 4).replace(b"-Y 1 ", b"-Y 9000000 "), "limit"),
            "header.hdr": (b"#?RADIANCE\nFORM", "header"),
        }
    for name, (content, _) in cases.items():
        metaballs.write(name, content)
    for name, (_, cause) in (cases | {"missing.png": (None, "no such file")}).items():
        line = metaballs.fails(1, "render", "--dims", 3, option, name, "-o", "out.png")
        assert name in line and cause in line


def test_a_glb_has_the_styles_material(metaballs, tmp_path):
    metaballs.write("ball.csv", BALL)

    def described(*options):
        result = metaballs("mesh", "ball.csv", "--dims", 3, *options, "-o", "out.glb")
        assert "no effect" not in result.stderr
        data = (tmp_path / "out.glb").read_bytes()
        return json.loads(data[20 : 20 + struct.unpack_from("<I", data, 12)[0]])

    (metal,) = described("--style", "metal")["materials"]
    assert metal["pbrMetallicRoughness"] == {"metallicFactor": 1, "roughnessFactor": 0}
    glass = described("--style", "glass", "--ior", 1.5, "--color", "#ff0000", "--tint-depth", 3)
    extensions = glass["materials"][0]["extensions"]
    assert set(extensions) == set(glass["extensionsUsed"])
    assert extensions["KHR_materials_transmission"]["transmissionFactor"] == 1
    assert extensions["KHR_materials_ior"]["ior"] == 1.5
    assert extensions["KHR_materials_volume"]["attenuationColor"] == [1, 0, 0]
    assert extensions["KHR_materials_volume"]["attenuationDistance"] == 3
