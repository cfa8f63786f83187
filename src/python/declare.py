"""Writes the module that tells cffi what the public headers declare, so that none stands twice."""

import re
import sys
from pathlib import Path

import cffi

HEADERS = Path(__file__).parents[1] / "include" / "metaballs"


def declarations(name: str, seen: set[str]) -> str:
    """Of one header and those that it includes, without the preprocessor's lines."""
    if name in seen:
        return ""
    seen.add(name)
    text = (HEADERS / name).read_text(encoding="utf-8")
    included = [
        declarations(other, seen) for other in re.findall(r"#include <metaballs/(.+)>", text)
    ]
    text = re.sub(r"#ifdef __cplusplus.*?#endif", "", text, flags=re.DOTALL)
    return "".join(included) + re.sub(r"^#(.*\\\n)*.*|\bMB_API\b", "", text, flags=re.MULTILINE)


ffi = cffi.FFI()
known: set[str] = set()
for header in "document.h", "contours.h", "mesh_files.h", "sample.h":
    ffi.cdef(declarations(header, known))
ffi.set_source("metaballs._declarations", None)
ffi.emit_python_code(sys.argv[1])
