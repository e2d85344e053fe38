"""Shows that the random programs catch miscompiles. From Test/: python3 -m random_programs.planted

Each bug is planted in a copy of the source. It leaves the modules valid, so that only running them
can find it, and must not make loops endless."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from harness.compiler import BUILD, ROOT, succeed

PROGRAMS = 200
# What the bug does, its file, the right text and the wrong one.
BUGS = [
    (
        "fold takes `0 - x` for `0`, as it takes `x - 0` for `x`",
        "src/ir/fold.c",
        "return is_zero(inst->args[1]) ? first : NULL;",
        "return is_zero(inst->args[1]) || is_zero(first) ? first : NULL;",
    ),
    (
        "fold drops a branch's `!` without swapping its sides",
        "src/passes/fold.c",
        "regions[0] = regions[1];\n        regions[1] = if_true;",
        "(void)if_true;",
    ),
    (
        "exits ends a jump at the first construct that it leaves",
        "src/passes/exits.c",
        "ir_bool(m, exit->target == targets->items[j])",
        "ir_bool(m, false)",
    ),
]


def copy_project(folder):
    for name in ("cmake", "grammar", "include", "src", "Test"):
        shutil.copytree(ROOT / name, folder / name)
    shutil.copy(ROOT / "CMakeLists.txt", folder)
    succeed("cmake", "-B", "build", "-DCMAKE_BUILD_TYPE=Debug", cwd=folder)
    (folder / "build/Test").mkdir(exist_ok=True)
    shutil.copy(BUILD / "Test/player", folder / "build/Test")


def first_failure(folder):
    build = ["cmake", "--build", "build", "--parallel", str(os.cpu_count()), "--target", "hlspv"]
    subprocess.run(build, cwd=folder, stdout=subprocess.DEVNULL, check=True)
    result = subprocess.run(
        [sys.executable, "-m", "random_programs", f"--count={PROGRAMS}", "--jobs=1", "--stop"],
        cwd=folder / "Test",
        env=dict(os.environ, HLSPV_BUILD=str(folder / "build")),
        capture_output=True,
        text=True,
        check=False,
    )
    return next((line for line in result.stdout.splitlines() if ": leaf " in line), None)


def main():
    missed = 0
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        copy_project(folder)
        for description, path, right, wrong in BUGS:
            source = (folder / path).read_text()
            if source.count(right) != 1:
                sys.exit(f"{path} has changed: plant this anew: {description}")
            (folder / path).write_text(source.replace(right, wrong))
            failure = first_failure(folder)
            (folder / path).write_text(source)
            print(f"{description}: {'caught by ' + failure if failure else 'MISSED'}", flush=True)
            missed += not failure
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
