"""Runs benchmarks by name. `./run.sh bench` installs their peers first."""

import argparse
import importlib
import sys
from pathlib import Path

import common

FIRST = ("pictures", "rays", "meshes")
ON_REQUEST = ("soak", "gpu")  # these take ten minutes, or need a card


def benchmarks() -> list[str]:
    modules = sorted(Path(__file__).parent.glob("*.py"))
    names = [path.stem for path in modules if "\ndef run() -> None:" in path.read_text()]
    return sorted(names, key=lambda name: FIRST.index(name) if name in FIRST else len(FIRST))


def main() -> int:
    usual = [name for name in benchmarks() if name not in ON_REQUEST]
    parser = argparse.ArgumentParser(prog="./run.sh bench", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(benchmarks()))
    parser.add_argument("--list", action="store_true", help="name those that run by default")
    arguments = parser.parse_args()
    if arguments.list:
        print(*usual, sep="\n")
        return 0
    for name in arguments.names or usual:
        if name not in benchmarks():
            parser.error(f"the benchmarks are {', '.join(benchmarks())}, not {name}")
        importlib.import_module(name).run()
    return 1 if common.failures else 0


if __name__ == "__main__":
    sys.exit(main())
