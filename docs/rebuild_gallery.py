#!/usr/bin/python3
"""Runs the commands in gallery.md, or those for the pictures that the arguments name.

METABALLS names the program; the default is build/metaballs."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

from PIL import Image

DOCS = Path(__file__).resolve().parent
PROGRAM = Path(os.environ.get("METABALLS", DOCS.parent / "build/metaballs")).resolve()


def recompress(path: Path) -> None:
    """The program compresses for speed. No pixel changes here."""
    with Image.open(path) as image:
        opaque = image.getextrema()[3] == (255, 255)
        pixels = image.convert("RGB" if opaque else "RGBA")
    pixels.save(path, optimize=True)


def main() -> None:
    (DOCS / "images").mkdir(exist_ok=True)
    page = (DOCS / "gallery.md").read_text()
    for words, name in re.findall(r"`metaballs (render[^`]*) -o ([^`]+)`", page):
        if sys.argv[1:] and name not in sys.argv[1:]:
            continue
        path = DOCS / "images" / name
        subprocess.run([PROGRAM, *shlex.split(words), "-o", path], cwd=DOCS.parent, check=True)
        if path.suffix == ".png":
            recompress(path)
        print(f"{name}: {path.stat().st_size // 1000} kB")


if __name__ == "__main__":
    main()
