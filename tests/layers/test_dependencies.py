"""Holds the layers of docs/architecture.md: what each folder may include, and no circle of calls.

The circles are read from the object files of the build that METABALLS_BUILD names."""

import graphlib
import json
import os
import re
import subprocess
from collections import defaultdict
from pathlib import Path

import pytest

SOURCES = Path(__file__).parents[2] / "src"
BUILD = Path(os.environ.get("METABALLS_BUILD", "build"))

# Besides its own headers, the public ones and those of system. "passes" is what all passes share.
PASS = {"core", "gpu", "passes", "passes/field"}
ALLOWED = {
    "include/metaballs": set(),
    "system": set(),
    "system/posix": set(),
    "system/windows": set(),
    "core": set(),
    "geom": {"core"},
    "gpu": {"core"},
    "passes": {"core", "gpu"},
    "passes/field": PASS,
    "passes/motion": PASS,
    "passes/surface": PASS,
    "passes/picture": PASS,
    "passes/rays": PASS,
    "passes/mesh": PASS | {"geom"},
    "engine": PASS
    | {"geom", "passes/motion", "passes/surface", "passes/picture", "passes/rays", "passes/mesh"},
    "io": {"core"},
    "io/read": {"core", "io"},
    "document": {"core"},
    "program": set(),
    "viewer": {"program"},
    "cli": {"program", "viewer/viewer.h"},
    "cli/manual": {"cli"},
}
WITHOUT_VULKAN = {"geom", "io", "io/read", "document", "program", "cli", "cli/manual"}


# Only the folder system may include these.
SYSTEM_HEADER = r"sys/|(unistd|fcntl|pthread|signal|spawn|strings|dirent|dlfcn|threads|windows)\.h"


def forbidden_includes(folder, text):
    """Headers that are not under src are the system's, the shaders' or generated."""
    allowed = ALLOWED[folder] | {folder, "include/metaballs", "system"}
    for name in re.findall(r'^\s*#\s*include\s*["<](.+?)[">]', text, re.MULTILINE):
        if folder in WITHOUT_VULKAN and re.match("vulkan/|metaballs/embed.h", name):
            yield name
        if not folder.startswith("system") and re.match(SYSTEM_HEADER, name):
            yield name
        for path in SOURCES / folder / name, SOURCES / name:
            if path.is_file():
                header = path.resolve().relative_to(SOURCES.resolve())
                if not {str(header), str(header.parent)} & allowed:
                    yield name


def test_each_folder_includes_only_what_it_may():
    wrong = [
        f"{path.relative_to(SOURCES)} includes {name}"
        for path in SOURCES.rglob("*.[ch]")
        for name in forbidden_includes(str(path.parent.relative_to(SOURCES)), path.read_text())
    ]
    assert wrong == []


@pytest.mark.parametrize(
    "name", ['"core/error.h"', '"../document/state.h"', "<cli/job.h>", "<unistd.h>"]
)
def test_a_forbidden_include_is_seen(name):
    assert list(forbidden_includes("viewer", f"#include {name}\n")) == [name[1:-1]]


def symbols(objects, *options):
    """Pairs of an object file and a symbol."""
    listing = subprocess.check_output(["nm", "-APg", *options, *objects], text=True)
    return re.findall(r"^(.+?): (\S+)", listing, re.MULTILINE)


def test_no_files_call_each_other_in_a_circle():
    source_of = {}
    for entry in json.loads((BUILD / "compile_commands.json").read_text()):
        built = Path(entry["directory"], re.search(r" -o (\S+)", entry["command"])[1])
        if Path(entry["file"]).resolve().is_relative_to(SOURCES.resolve()) and built.exists():
            source_of[str(built)] = os.path.relpath(entry["file"], SOURCES)
    homes = {name: source_of[built] for built, name in symbols(source_of, "--defined-only")}
    uses = defaultdict(set)
    for built, name in symbols(source_of, "--undefined-only"):
        if name in homes:
            uses[source_of[built]].add(homes[name])
    assert "document/frames.c" in uses["document/document.c"]
    graphlib.TopologicalSorter(uses).prepare()
