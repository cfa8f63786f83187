#!/usr/bin/env bash
# Installs what is missing, builds, and runs.
#
#   ./run.sh                  opens the demo; with no display, writes metaballs.png
#   ./run.sh WORDS...         runs build/metaballs WORDS...; try --help
#   ./run.sh test [STEP...]   runs the linters and every test: see docs/testing.md
#   ./run.sh drivers          runs the GPU tests on three drivers and at three subgroup sizes
#   ./run.sh bench [NAME...]  measures against other tools: see docs/benchmarks.md
#   ./run.sh windows [test]   cross-builds a zip for Windows, and tests it: see docs/windows.md
set -euo pipefail
root=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
program=$root/build/metaballs
# shellcheck source=scripts/packages.sh
. "$root/scripts/packages.sh"

build() (
    cd "$root"
    mkdir -p build
    # Several runs may start at once, as under GNU parallel.
    exec 9>build/run.lock
    if has_command flock; then flock 9; fi
    [ -x "$program" ] || say "building build/metaballs"
    if ! has_file build/{build.ninja,Makefile} || [ ! -f build/CMakeCache.txt ] ||
        ! [ "$(sed -n 's/^CMAKE_HOME_DIRECTORY:INTERNAL=//p' build/CMakeCache.txt)" -ef . ]; then
        # What a failed run left, or a build from before the checkout was moved.
        rm -rf build/CMakeCache.txt build/CMakeFiles
        quietly cmake -B build -G Ninja
    fi
    quietly cmake --build build --parallel "$(nproc)"
)

run_program() {
    install_for_program "$@"
    build
    if [ $# = 0 ] && [ -z "${DISPLAY:-}${WAYLAND_DISPLAY:-}" ]; then
        "$program" render -o metaballs.png
        echo "There is no display, so the demo's first frame is in metaballs.png."
    else
        exec "$program" "$@"
    fi
}

run_benchmarks() {
    local name names=() status=0
    install_for_program
    install_packages python3-numpy
    build
    [ $# != 0 ] || mapfile -t names < <(/usr/bin/python3 "$root/tests/bench/main.py" --list)
    for name in "$@" "${names[@]}"; do
        install_for_benchmark "$name"
        /usr/bin/python3 "$root/tests/bench/main.py" "$name" || status=1
    done
    return $status
}

case ${1:-} in
test)
    install_for_tests
    build
    "$root/tests/run" "${@:2}"
    ;;
drivers)
    install_for_drivers
    "$root/tests/drivers" "${@:2}"
    ;;
windows)
    if [ $# = 1 ]; then
        install_for_windows
        build
        "$root/scripts/windows/build"
    elif [ "$2" = test ]; then
        install_for_wine
        build
        "$root/tests/windows/run" "${@:3}"
    else
        say "windows takes no word but test" && exit 2
    fi
    ;;
bench)
    if [ $# = 1 ] || [ -f "$root/tests/bench/$2.py" ]; then
        run_benchmarks "${@:2}"
    else
        run_program "$@"
    fi
    ;;
*) run_program "$@" ;;
esac
