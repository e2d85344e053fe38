"""Builds the files of a release from the commit that is checked out. See docs/releasing.md.

    tools/release FOLDER [PART...]

Each part works in an export of that commit, so what is not committed has no effect. The same commit
and the same tools give the same bytes.
"""

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import archives
import debian
import web
from workshop import PLATFORMS, Workshop, run


def binding(language: str, shop: Workshop, output: Path) -> None:
    run(shop.tree / "bindings" / language / "package", output, cwd=shop.tree)


def wheel(platform: str, shop: Workshop, output: Path) -> None:
    run(shop.tree / "bindings/python/package", output, platform, shop.prefix(platform))


# Each part writes its files into an empty folder.
PARTS: dict[str, Callable[[Workshop, Path], None]] = {
    "source": archives.source,
    "single-file": archives.single_file,
    **{name: partial(archives.binaries, name) for name in PLATFORMS},
    **{f"deb-{name}": partial(debian.package, name) for name in debian.ARCHITECTURES},
    **{f"vscode-{name}": partial(web.extension, name) for name in PLATFORMS},
    **{f"wheel-{name}": partial(wheel, name) for name in PLATFORMS},
    **{name: partial(binding, name) for name in ("python", "rust", "npm")},
    "playground": web.playground,
}


def make(part: str, shop: Workshop, folder: Path) -> None:
    """A part that fails leaves no file in the folder."""
    print(f"release: {part}", flush=True)
    with tempfile.TemporaryDirectory(dir=shop.work) as output:
        PARTS[part](shop, Path(output))
        for file in Path(output).iterdir():
            shutil.move(file, folder / file.name)


def write_checksums(folder: Path) -> None:
    files = sorted(file for file in folder.glob("hlspv[-_]*") if file.is_file())
    lines = [f"{hashlib.sha256(file.read_bytes()).hexdigest()}  {file.name}\n" for file in files]
    (folder / "SHA256SUMS").write_text("".join(lines))
    print(*lines, sep="", end="")


def release(folder: Path, parts: list[str], work: Path) -> None:
    os.umask(0o022)
    folder.mkdir(parents=True, exist_ok=True)
    shop = Workshop(work)
    for part in PARTS:
        if part in parts or not parts:
            make(part, shop, folder)
    write_checksums(folder)


def main(arguments: list[str]) -> int:
    if not arguments or arguments[0].startswith("-") or not set(arguments[1:]) <= set(PARTS):
        print(__doc__, "The parts:", *PARTS, sep="\n", file=sys.stderr)
        return 2
    with tempfile.TemporaryDirectory(prefix="hlspv-release-") as temporary:
        work = os.environ.get("HLSPV_RELEASE_WORK") or temporary
        try:
            release(Path(arguments[0]).resolve(), arguments[1:], Path(work).resolve())
        except (OSError, subprocess.CalledProcessError) as problem:
            print(f"release: {problem}", file=sys.stderr)
            return 1
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
