"""The run script beside this file sets up Wine, and names the two programs in the environment."""

import os

import pytest
from cli.conftest import Program


@pytest.fixture
def windows(tmp_path):
    return Program(tmp_path)


@pytest.fixture
def linux(tmp_path):
    program = Program(tmp_path)
    program.path = os.environ["METABALLS_LINUX"]
    return program
