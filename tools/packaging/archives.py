"""The parts that are plain archives. Nothing of the machine or the hour goes into one."""

import gzip
import io
import os
import shutil
import stat
import sys
import tarfile
import time
import zipfile
from pathlib import Path

from workshop import Workshop, run


def mode_of(path: Path) -> int:
    return 0o755 if path.stat().st_mode & stat.S_IXUSR else 0o644


def write_tar(archive: Path, folder: Path, top: str, seconds: int) -> None:
    """The folder's files go under `top`."""
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w", format=tarfile.GNU_FORMAT) as tar:
        for path in [folder, *sorted(folder.rglob("*"))]:
            entry = tarfile.TarInfo(str(top / path.relative_to(folder)))
            entry.mtime, data = seconds, b""
            if path.is_symlink():
                entry.type, entry.mode, entry.linkname = tarfile.SYMTYPE, 0o777, os.readlink(path)
            elif path.is_dir():
                entry.type, entry.mode = tarfile.DIRTYPE, 0o755
            else:
                data = path.read_bytes()
                entry.size, entry.mode = len(data), mode_of(path)
            tar.addfile(entry, io.BytesIO(data))
    archive.write_bytes(gzip.compress(packed.getvalue(), mtime=0))


def write_zip(archive: Path, folder: Path, top: str, seconds: int) -> None:
    with zipfile.ZipFile(archive, "w") as packed:
        for path in sorted(filter(Path.is_file, folder.rglob("*"))):
            entry = zipfile.ZipInfo(str(top / path.relative_to(folder)), time.gmtime(seconds)[:6])
            entry.external_attr = (stat.S_IFREG | mode_of(path)) << 16
            packed.writestr(entry, path.read_bytes(), zipfile.ZIP_DEFLATED, 9)


def source(shop: Workshop, output: Path) -> None:
    """The plain name is that of Python's source distribution."""
    folder = shop.export(shop.work / "source")
    write_tar(output / f"{shop.name}-source.tar.gz", folder, shop.name, shop.time)


def single_file(shop: Workshop, output: Path) -> None:
    folder, name = shop.empty(shop.work / "single-file"), f"{shop.name}-single-file"
    run(sys.executable, shop.tree / "tools/amalgamate", folder)
    for file in ("LICENSE.txt", "examples/compile/compile.c"):
        shutil.copy(shop.tree / file, folder)
    write_zip(output / f"{name}.zip", folder, name, shop.time)


def binaries(platform: str, shop: Workshop, output: Path) -> None:
    name = f"{shop.name}-{platform}"
    if platform.startswith("windows"):
        write_zip(output / f"{name}.zip", shop.prefix(platform), name, shop.time)
    else:
        write_tar(output / f"{name}.tar.gz", shop.prefix(platform), name, shop.time)
