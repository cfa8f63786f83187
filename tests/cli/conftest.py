"""Runs the program that the METABALLS environment variable names, as a user would."""

import os
import re
import subprocess
from pathlib import Path

import pytest

# The validation layer prints on stdout and the sanitizers on stderr; neither fails the run.
REPORT = re.compile(
    r"Validation (Error|Warning|Performance)|VUID-|SYNC-HAZARD|Sanitizer|runtime error"
)


class Program:
    """Every run starts in the test's own folder. Arguments may be numbers or paths."""

    def __init__(self, folder):
        self.path = str(Path(os.environ.get("METABALLS", "build/metaballs")).resolve())
        self.folder = folder

    def run(self, *arguments, env=None, **options):
        """Any outcome. `env` adds to the environment; other options go to subprocess.run."""
        options = {"stdout": subprocess.PIPE, "timeout": 120, **options}
        result = subprocess.run(
            [self.path, *map(str, arguments)],
            cwd=self.folder,
            env={**os.environ, **(env or {})},
            stderr=subprocess.PIPE,
            text=True,
            errors="replace",
            **options,
        )
        printed = (result.stdout or "") + result.stderr
        assert not REPORT.search(printed), printed
        return result

    def __call__(self, *arguments, **options):
        """A run that must succeed."""
        result = self.run(*arguments, **options)
        assert result.returncode == 0, result.stderr
        return result

    def fails(self, status, *arguments, **options):
        """A run that must end with `status`, one line, and no file changed. Returns the line."""
        before = self.files()
        result = self.run(*arguments, **options)
        assert result.returncode == status, result.stderr
        assert re.fullmatch(r"metaballs: [^\n]+\n", result.stderr), result.stderr
        assert self.files() == before
        return result.stderr

    def files(self):
        """The bytes of each file in the folder, by its relative name."""
        paths = (path for path in self.folder.rglob("*") if path.is_file())
        return {str(path.relative_to(self.folder)): path.read_bytes() for path in paths}

    def write(self, name, content):
        """Writes text or bytes into the folder, and returns the name."""
        data = content if isinstance(content, bytes) else content.encode()
        (self.folder / name).write_bytes(data)
        return name


@pytest.fixture
def metaballs(tmp_path):
    return Program(tmp_path)


@pytest.fixture
def quick_metaballs(metaballs, monkeypatch):
    """The plain build, for a sweep of hundreds of runs through code that other tests also reach."""
    metaballs.path = os.environ.get("METABALLS_PLAIN", metaballs.path)
    monkeypatch.delenv("VK_INSTANCE_LAYERS", raising=False)
    return metaballs
