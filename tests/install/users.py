"""What users do with an installed tree. METABALLS_RELEASE names a finished plain build."""

import os
import subprocess
from collections.abc import Mapping
from pathlib import Path

from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
RELEASE = Path(os.environ.get("METABALLS_RELEASE", ROOT / "build")).resolve()
FIRST = ROOT / "docs/examples/first.c"


def run(*words: object, cwd: Path | None = None, env: Mapping[str, object] | None = None) -> str:
    """Returns all that a command printed. It must succeed, and the validation layer be silent."""
    added = {name: str(value) for name, value in (env or {}).items()}
    result = subprocess.run(
        list(map(str, words)),
        cwd=cwd,
        env={**os.environ, **added},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert result.returncode == 0 and "Validation" not in result.stdout, result.stdout
    return result.stdout


def check_program(prefix: Path, folder: Path) -> None:
    (folder / "ball.csv").write_text("x,y,radius\n0,0,1\n")
    words = "render ball.csv --style mask --size 64x64 --view -2,-2,2,2 -o ball.png"
    run(prefix / "bin/metaballs", *words.split(), cwd=folder)
    mask = Image.open(folder / "ball.png").convert("L")
    assert abs(sum(mask.getdata()) / 255 - 3.1416 * 16**2) < 4


def check_first_picture(program: Path, folder: Path) -> None:
    run(program, cwd=folder)
    picture = Image.open(folder / "first.ppm")
    left, neck, right, corner = map(picture.getpixel, [(220, 180), (325, 180), (420, 180), (0, 0)])
    assert left[0] > 2 * left[2] and right[2] > 2 * right[0]
    assert max(neck) > 100 and max(corner) < 40


def check_first_example(prefix: Path, folder: Path) -> None:
    command = 'cc "$0" $(pkg-config --cflags --libs metaballs) -lm'
    search = {"PKG_CONFIG_PATH": next(prefix.rglob("pkgconfig"))}
    run("sh", "-c", command, FIRST, cwd=folder, env=search)
    check_first_picture(folder / "a.out", folder)
