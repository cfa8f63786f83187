"""The plain build, installed and then moved, and its Debian package."""

import re
import shutil

import pytest
from users import RELEASE, ROOT, check_first_example, check_program, run


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefix")
    run("cmake", "--install", RELEASE, "--prefix", folder / "before")
    return (folder / "before").rename(folder / "moved")


def test_the_program_runs_from_a_moved_tree(prefix, tmp_path):
    check_program(prefix, tmp_path)
    loaded = re.findall(r"libmetaballs\S* => (\S+)", run("ldd", prefix / "bin/metaballs"))
    assert len(loaded) == 3 and all(path.startswith(str(prefix)) for path in loaded)
    assert ".TH" in (prefix / "share/man/man1/metaballs.1").read_text()
    for name in (
        "bash-completion/completions/metaballs",
        "zsh/site-functions/_metaballs",
        "fish/vendor_completions.d/metaballs.fish",
    ):
        assert "color-by" in (prefix / "share" / name).read_text()


def test_no_installed_file_names_the_checkout(prefix):
    for path in prefix.rglob("*"):
        assert path.is_dir() or f"{ROOT}/".encode() not in path.read_bytes(), path


def test_first_builds_with_pkg_config(prefix, tmp_path):
    check_first_example(prefix, tmp_path)


def test_the_examples_build_with_the_cmake_package(prefix, tmp_path):
    examples = prefix / "share/doc/metaballs/examples"
    run("cmake", "-S", examples, "-B", tmp_path, "-GNinja", f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", tmp_path)
    assert "wrote" in run(tmp_path / "first", cwd=tmp_path)


@pytest.mark.parametrize(
    ("name", "needs"),
    [("metaballs", {"vulkan"}), ("metaballs_files", {"png16", "jansson", "expat", "z", "lz4"})],
)
def test_a_library_has_a_soname_and_few_dependencies(prefix, name, needs):
    dynamic = run("readelf", "-d", next(prefix.rglob(f"lib{name}.so")))
    assert f"soname: [lib{name}.so.1]" in dynamic
    assert set(re.findall(r"library: \[lib(\w+)", dynamic)) - {"c", "m"} == needs


def test_the_libraries_export_just_what_the_headers_declare(prefix):
    headers = "".join(path.read_text() for path in prefix.glob("include/metaballs/*.h"))
    declared = re.findall(r"^MB_API [^(]*\b(mb_\w+)\(", headers, re.MULTILINE)
    symbols = run("nm", "-D", "--defined-only", *prefix.rglob("libmetaballs*.so"))
    assert sorted(re.findall(r"^\w+ \w (.+)", symbols, re.MULTILINE)) == sorted(declared)


@pytest.mark.parametrize("compiler", ["g++ -xc++ -std=c++11", "gcc -xc -std=c11"])
def test_each_header_compiles_alone(prefix, compiler):
    warnings = "-Wall", "-Wextra", "-pedantic", "-Werror"
    headers = prefix.glob("include/metaballs/*.h")
    run(*compiler.split(), *warnings, "-fsyntax-only", "-I", prefix / "include", *headers)


def test_a_cpp_program_links(prefix, tmp_path):
    lines = [f"#include <metaballs/{path.name}>" for path in prefix.glob("include/metaballs/*.h")]
    lines += ['int main() { return !*mb_version() || mb_compare_natural("9", "10") >= 0; }']
    (tmp_path / "main.cpp").write_text("\n".join(lines))
    search = {"PKG_CONFIG_PATH": next(prefix.rglob("pkgconfig"))}
    flags = run("pkg-config", "--cflags", "--libs", "metaballs", "metaballs-files", env=search)
    run("g++", "main.cpp", *flags.split(), cwd=tmp_path)
    run(tmp_path / "a.out")


def test_the_document_example_builds_with_pkg_config(prefix, tmp_path):
    examples = prefix / "share/doc/metaballs/examples"
    search = {"PKG_CONFIG_PATH": next(prefix.rglob("pkgconfig"))}
    flags = run("pkg-config", "--cflags", "--libs", "metaballs-document", env=search)
    run("cc", examples / "open.c", *flags.split(), cwd=tmp_path)
    assert "wrote" in run(tmp_path / "a.out", examples / "ring.json", cwd=tmp_path)


def test_the_debian_package(tmp_path):
    run("cpack", "--config", RELEASE / "CPackConfig.cmake", cwd=tmp_path)
    shutil.rmtree(tmp_path / "_CPack_Packages")
    (package,) = tmp_path.glob("metaballs_*.deb")
    depends = run("dpkg-deb", "--field", package, "Depends")
    for name in "libvulkan1", "libglfw3", "libpng16-16", "libjansson4", "vulkan-icd":
        assert name in depends
    run("dpkg-deb", "--extract", package, tmp_path / "root")
    check_program(tmp_path / "root/usr", tmp_path)
    check_first_example(tmp_path / "root/usr", tmp_path)
