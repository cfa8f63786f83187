"""Python's values as the command line's text. The document library checks them."""

import os
from collections.abc import Mapping
from typing import Any

import numpy as np

Options = tuple[tuple[str, str], ...]

# Each item of a list is another use of the option.
_REPEATED = {"select", "with"}


def _spell(value: Any) -> str:
    if isinstance(value, str | bytes | os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, np.ndarray | np.generic):
        return _spell(value.tolist())
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, list | tuple):
        return ",".join(map(_spell, value))
    return str(value)


def spell_options(options: Mapping[str, Any]) -> Options:
    """None leaves an option out. Python keeps the word "with", so "with_" stands for it."""
    spelled = []
    for name, value in options.items():
        key = name.removesuffix("_").replace("_", "-")
        uses = value if key in _REPEATED and isinstance(value, list | tuple) else [value]
        spelled += [(key, _spell(use)) for use in uses if use is not None]
    return tuple(spelled)
