"""Other ways to build. They go unoptimised and take the plain build's shaders, which is quicker."""

import json
import re
import shutil
import subprocess

from users import FIRST, RELEASE, ROOT, check_first_example, check_first_picture, check_program, run

HOST_PROJECT = """
cmake_minimum_required(VERSION 3.21)
project(game C)
enable_testing()
include(FetchContent)
FetchContent_Declare(metaballs GIT_REPOSITORY {url} GIT_TAG main)
FetchContent_MakeAvailable(metaballs)
add_executable(game {first})
target_link_libraries(game PRIVATE metaballs::metaballs)
"""


def build(source, folder, *options):
    options = *options, f"METABALLS_COMPILED_SHADERS={RELEASE}"
    run("cmake", "-S", source, "-B", folder, "-GNinja", *(f"-D{option}" for option in options))
    run("cmake", "--build", folder, "--", "--quiet", "-k", 0)


def build_strictly(folder, *options):
    build(ROOT, folder, "CMAKE_BUILD_TYPE=None", "METABALLS_WERROR=ON", *options)


def commit_working_tree(folder):
    for name in "cmake", "shaders", "src", "tests":
        shutil.copytree(ROOT / name, folder / name)
    shutil.copy(ROOT / "CMakeLists.txt", folder)
    git = "git", "-C", folder, "-c", "user.name=test", "-c", "user.email=test@example.org"
    run(*git, "init", "--initial-branch=main")
    run(*git, "add", ".")
    run(*git, "commit", "--no-gpg-sign", "--message=Snapshot")


def test_fetch_content_builds_the_library_alone_and_leaks_nothing(tmp_path):
    origin, folder = tmp_path / "origin", tmp_path / "build"
    commit_working_tree(origin)
    (tmp_path / "CMakeLists.txt").write_text(HOST_PROJECT.format(url=origin.as_uri(), first=FIRST))
    build(tmp_path, folder, "CMAKE_EXPORT_COMPILE_COMMANDS=ON")
    check_first_picture(folder / "game", tmp_path)

    entries = json.loads((folder / "compile_commands.json").read_text())
    commands = {entry["file"]: entry["command"] for entry in entries}
    flags = [word for word in commands.pop(str(FIRST)).split() if word.startswith("-")]
    assert flags == [f"-I{folder}/_deps/metaballs-src/src/include", "-o", "-c"]
    assert not re.search(r"-src/(tests|src/(io|cli|viewer))/", " ".join(commands))
    assert "CMAKE_BUILD_TYPE:STRING=\n" in (folder / "CMakeCache.txt").read_text()
    assert "Total Tests: 0" in run("ctest", "--test-dir", folder, "--show-only")
    assert "Installing" not in run("cmake", "--install", folder, "--prefix", tmp_path / "prefix")


def test_a_static_build_by_clang_without_the_viewer(tmp_path):
    folder, prefix = tmp_path / "build", tmp_path / "prefix"
    options = "CMAKE_C_COMPILER=clang", "METABALLS_SHARED=OFF", "METABALLS_VIEWER=OFF"
    build_strictly(folder, *options, "CMAKE_DISABLE_FIND_PACKAGE_glfw3=ON")
    run("cmake", "--install", folder, "--prefix", prefix)
    shutil.rmtree(folder)

    assert not re.search("glfw|libmetaballs", run("ldd", prefix / "bin/metaballs"))
    check_program(prefix, tmp_path)
    viewer = subprocess.run([prefix / "bin/metaballs", "view"], capture_output=True, text=True)
    assert viewer.returncode == 1 and "no viewer" in viewer.stderr

    symbols = run("nm", "--extern-only", "--defined-only", *prefix.rglob("*.a"))
    assert {name[:3] for name in re.findall(r"^\w+ \w (.+)", symbols, re.MULTILINE)} == {"mb_"}
    check_first_example(prefix, tmp_path)
    build(FIRST.parent, folder, f"CMAKE_PREFIX_PATH={prefix}")
