"""Writes hlspv as single files of C, for projects that vendor it by copying.

    python3 tools/amalgamate FOLDER [PRODUCT...]

compiler    hlspv.c and hlspv.h
runner      hlspv_run.c, hlspv_run.h and hlspv.h
generated   generated/, which stands in for re2c and SPIRV-Headers in the source archive

The default is the compiler and the runner.
"""

from __future__ import annotations

import sys
from pathlib import Path

from join import join
from tree import ROOT, SCANNER, SPIRV_HEADERS, Missing, generated, read


def sources(*patterns: str) -> list[str]:
    return sorted(
        {
            path.relative_to(ROOT).as_posix()
            for each in patterns
            for path in ROOT.glob(f"src/{each}.c")
        }
    )


# These are the lists of CMakeLists.txt and cmake/run_library.cmake.
PLATFORM = ["platform/letter_case", "platform/posix", "platform/windows"]
COMPILER = [f"{folder}/**/*" for folder in ("base", "front", "mapping", "back", "report", "driver")]
RUNNER = ["runner/**/*", "base/arithmetic/*", "back/ir/grammar"]


def header(name: str) -> str:
    return read(ROOT / "include/hlspv" / name)


def compiler() -> dict[str, str]:
    title = "hlspv's compiler, from HLSL to SPIR-V. Compile it as C11, with -O2 -DNDEBUG."
    text = join(title, [SCANNER, *sources(*COMPILER, *PLATFORM)], "hlspv.h", "hlspv_inner_")
    return {"hlspv.c": text, "hlspv.h": header("hlspv.h")}


def runner() -> dict[str, str]:
    title = "hlspv's runner. Compile as C11 with -O2 -DNDEBUG -fno-math-errno -fno-trapping-math."
    paths = [path for path in sources(*RUNNER, *PLATFORM) if "scalar_text" not in path]
    text = join(title, paths, "hlspv_run.h", "hlspv_inner_run_")
    return {"hlspv_run.c": text, "hlspv_run.h": header("run.h"), "hlspv.h": header("hlspv.h")}


def stand_ins() -> dict[str, str]:
    return {f"generated/{name}": generated(name) for name in (SCANNER, *SPIRV_HEADERS)}


PRODUCTS = {"compiler": compiler, "runner": runner, "generated": stand_ins}


def write_if_changed(path: Path, data: bytes) -> None:
    """A file that keeps its time is not compiled again."""
    if not path.exists() or path.read_bytes() != data:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)


def main(arguments: list[str]) -> int:
    if not arguments or arguments[0].startswith("-") or not set(arguments[1:]) <= set(PRODUCTS):
        print(__doc__, end="", file=sys.stderr)
        return 2
    try:
        for product in arguments[1:] or ["compiler", "runner"]:
            for name, text in PRODUCTS[product]().items():
                write_if_changed(Path(arguments[0], name), text.encode())
    except (Missing, OSError) as problem:
        print(f"amalgamate: {problem}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
