"""Reads the tree's sources, with the files that a build generates or takes from SPIRV-Headers."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SCANNER = "scan.c"
SPIRV_HEADERS = [
    f"spirv/unified1/{name}.h"
    for name in ("spirv", "GLSL.std.450", "NonSemanticShaderDebugInfo100")
]
INCLUDE = re.compile(r'^#include ["<](.+?)[">].*\n', re.MULTILINE)


class Missing(Exception):
    """Says in one line what to install."""


def read(path: Path) -> str:
    return path.read_text(encoding="utf-8-sig")


@cache
def generated(name: str) -> str:
    """The lexer, or one of SPIRV_HEADERS. The source archive has them in generated/."""
    if (ROOT / "generated" / name).exists():
        return read(ROOT / "generated" / name)
    re2c = shutil.which(os.environ.get("RE2C", "re2c"))
    folders = [
        os.environ.get("SPIRV_HEADERS_DIR"),
        "/usr/include",
        "/usr/local/include",
        "/opt/homebrew/include",
    ]
    headers = next((Path(f) for f in folders if f and Path(f, SPIRV_HEADERS[0]).exists()), None)
    if not re2c or not headers:
        needs = " and ".join(
            need for need, found in (("re2c", re2c), ("spirv-headers", headers)) if not found
        )
        raise Missing(
            f"building hlspv from git needs {needs}: install, or name in RE2C and SPIRV_HEADERS_DIR"
        )
    if name != SCANNER:
        return read(headers / name)
    command = [
        re2c,
        "--bit-vectors",
        "--no-debug-info",
        "--no-generation-date",
        "grammar/tokens.re",
    ]
    return subprocess.run(
        command, cwd=ROOT, check=True, stdout=subprocess.PIPE, encoding="utf-8"
    ).stdout


def built_in_headers() -> str:
    """What cmake/headers.cmake writes: each header's name, a zero, its text and a zero."""
    folder = ROOT / "src/front/preprocess/headers"
    names = sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*.hlsli"))
    data = "".join(f"{name[: -len('.hlsli')]}\0{read(folder / name)}\0" for name in names).encode()
    return "".join(
        "".join(f"{byte}," for byte in data[i : i + 28]) + "\n" for i in range(0, len(data), 28)
    )


@dataclass(eq=False)
class File:
    """A source, or a header that is included once. The tables that it includes are in its text."""

    name: str
    text: str = ""
    sees: set[File] = field(default_factory=set)  # itself, and all that it includes

    @property
    def is_foreign(self) -> bool:
        return self.name in SPIRV_HEADERS


class Sources:
    """The files of a product, each after all that it includes."""

    def __init__(self) -> None:
        self.files: dict[str, File] = {}

    def add(self, name: str) -> File:
        if name not in self.files:
            file = File(name)
            file.sees.add(file)
            text = generated(name) if name in (SCANNER, *SPIRV_HEADERS) else read(ROOT / name)
            file.text = self.resolve_includes(file, text.replace("#pragma once\n", ""))
            self.files[name] = file
        return self.files[name]

    def resolve_includes(self, file: File, text: str) -> str:
        return INCLUDE.sub(lambda match: self.include(file, match[1], match[0]), text)

    def include(self, file: File, name: str, line: str) -> str:
        """Returns what takes the line's place."""
        if name == "headers.inc":
            return built_in_headers()
        if name.endswith("hlspv.h") or name == "hlspv/run.h":
            return ""
        if name not in SPIRV_HEADERS:
            if not (ROOT / "src" / name).exists():
                return line
            name = f"src/{name}"
            if "#pragma once\n" not in (text := read(ROOT / name)):
                return self.resolve_includes(file, text)
        file.sees |= self.add(name).sees
        return ""
