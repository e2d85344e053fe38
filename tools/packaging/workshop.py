"""What the parts of a release share: the exported commit, its version and each platform's build."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
PLATFORMS = ("linux-x86_64", "linux-arm64", "windows-x86_64")


def run(*command: str | Path, cwd: Path | None = None) -> None:
    subprocess.run([str(word) for word in command], cwd=cwd, stdin=subprocess.DEVNULL, check=True)


def ask(*command: str | Path, cwd: Path | None = None) -> str:
    return subprocess.check_output([str(word) for word in command], cwd=cwd, text=True).strip()


class Workshop:
    """It works in a folder that is named for the commit, so what it finds there is never stale."""

    def __init__(self, base: Path) -> None:
        self.commit, time = ask("git", "log", "-1", "--format=%H %ct", cwd=CHECKOUT).split()
        self.time = int(time)
        if ask("git", "status", "--porcelain", cwd=CHECKOUT):
            print("release: the changes that are not committed are left out", file=sys.stderr)
        self.work = base / self.commit[:12]
        self.work.mkdir(parents=True, exist_ok=True)
        os.environ.update(
            HLSPV_RELEASE_WORK=str(self.work),
            SOURCE_DATE_EPOCH=time,
            TZ="UTC",
            LC_ALL="C.UTF-8",
        )
        # The parts build in the tree. The source archive is made of another export.
        self.tree = self.work / "tree"
        if not self.tree.exists():
            self.export(self.work / "export").rename(self.tree)
        header = (self.tree / "include/hlspv/hlspv.h").read_text()
        self.version: str = re.findall(r'define HLSPV_VERSION "(.*)"', header)[0]
        self.name = f"hlspv-{self.version}"

    def export(self, folder: Path) -> Path:
        """Writes the commit's files, and generated/, into a new folder."""
        self.empty(folder)
        archive = self.work / "commit.tar"
        run("git", "-c", "core.autocrlf=false", "archive", "-o", archive, self.commit, cwd=CHECKOUT)
        run("tar", "-xf", archive, "--no-same-owner", "--no-same-permissions", cwd=folder)
        run(sys.executable, folder / "tools/amalgamate", folder, "generated")
        return folder

    def empty(self, folder: Path) -> Path:
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        return folder

    def prefix(self, platform: str) -> Path:
        """A platform's installed tree. It is built and tested once, for all that package it."""
        prefix, tested = self.work / platform, self.work / f"{platform}.tested"
        if not tested.exists():
            run(self.tree / "tools/packaging/binaries", platform, self.empty(prefix))
            tested.touch()
        return prefix
