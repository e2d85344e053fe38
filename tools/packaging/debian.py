"""Makes a .deb of a platform's installed tree."""

import gzip
import hashlib
import os
import re
import shutil
from pathlib import Path

from workshop import Workshop, ask, run

ARCHITECTURES = {"linux-x86_64": "amd64", "linux-arm64": "arm64"}

CONTROL = """\
Package: hlspv
Version: {version}
Architecture: {architecture}
Maintainer: The hlspv project
Installed-Size: {kilobytes}
Depends: libc6 (>= {glibc})
Section: devel
Priority: optional
Description: Compiler from HLSL to SPIR-V for Vulkan
 A command, a language server and a C library that take the flags of DXC,
 glslang and glslc.
"""


def newest_glibc(files: list[Path]) -> str:
    """The binaries need no other library, which the tests of the installed tree have checked."""
    binaries = [file for file in files if file.read_bytes().startswith(b"\x7fELF")]
    versions = re.findall(r"GLIBC_([\d.]+)", ask("readelf", "--version-info", *binaries))
    return str(max(versions, key=lambda version: [int(part) for part in version.split(".")]))


def lay_out(prefix: Path, usr: Path) -> None:
    """Debian wants manual pages compressed, and the licence under the name `copyright`."""
    shutil.copytree(prefix, usr, symlinks=True)
    for page in usr.glob("share/man/*/*.1"):
        page.with_suffix(".1.gz").write_bytes(gzip.compress(page.read_bytes(), mtime=0))
        page.unlink()
    (usr / "share/doc/hlspv/LICENSE.txt").rename(usr / "share/doc/hlspv/copyright")


def package(platform: str, shop: Workshop, output: Path) -> None:
    root, architecture = shop.empty(shop.work / "deb"), ARCHITECTURES[platform]
    lay_out(shop.prefix(platform), root / "usr")
    files = sorted(path for path in root.rglob("*") if path.is_file() and not path.is_symlink())
    sums = [f"{hashlib.md5(f.read_bytes()).hexdigest()}  {f.relative_to(root)}\n" for f in files]
    control = CONTROL.format(
        version=shop.version,
        architecture=architecture,
        kilobytes=sum(file.stat().st_size // 1024 + 1 for file in files),
        glibc=newest_glibc(files),
    )
    (root / "DEBIAN").mkdir()
    (root / "DEBIAN/control").write_text(control)
    (root / "DEBIAN/md5sums").write_text("".join(sums))
    (root / "DEBIAN/triggers").write_text("activate-noawait ldconfig\n")
    for path in [root, *root.rglob("*")]:
        os.utime(path, (shop.time, shop.time), follow_symlinks=False)
    file = output / f"hlspv_{shop.version}_{architecture}.deb"
    run("dpkg-deb", "--root-owner-group", "-Zxz", "--threads-max=1", "--build", root, file)
