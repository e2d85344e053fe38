#!/usr/bin/env python3
"""Measures each binding beside the C library, and prints the table of docs/performance.md.

A binding's worker is called as `WORKER READING FILE FLAG...`. It reads the file once, and its
includes `once` or `again` at each call, which is the bindings' default. For each number on its
standard input, it compiles that text so many times with one cache, and prints the sum of the last
module's bytes. The workers take short turns, so that a slow spell falls on all of them.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

ROOT = Path(__file__).resolve().parent.parent
WORKERS = ROOT / "bench/workers"
SMALL_SHADERS = ("scale.hlsl", "matmul.hlsl")
TURN_SECONDS, WARMING_TURNS, TURNS = 0.02, 10, 41

Command = list[str | Path]


def c_worker(libraries: Path, scratch: Path) -> Command:
    program, source = scratch / "library", WORKERS / "library.c"
    link = [f"-L{libraries}", f"-Wl,-rpath,{libraries}", "-lhlspv"]
    subprocess.run(["cc", "-O2", f"-I{ROOT}/include", source, *link, "-o", program], check=True)
    return [program]


def python_worker(libraries: Path, scratch: Path) -> Command:
    """The wheel is built around the very library that C uses."""
    built = libraries.parent if libraries.name == "lib" else libraries
    install: Command = ["install", "--quiet", "--no-deps", "--target", scratch, ROOT]
    environment = {**os.environ, "HLSPV_BUILT": str(built), "PIP_ROOT_USER_ACTION": "ignore"}
    subprocess.run([sys.executable, "-m", "pip", *install], env=environment, check=True)
    return ["env", f"PYTHONPATH={scratch}", sys.executable, WORKERS / "python.py"]


def rust_worker(_: Path, scratch: Path) -> Command:
    """The crate compiles its own copy of the C."""
    target, program = ROOT / "build-cargo", scratch / "rust"
    build: Command = ["build", "--quiet", "--release", "--target-dir", target]
    subprocess.run(["cargo", *build], cwd=ROOT / "bindings/rust", check=True)
    crate = f"--extern=hlspv={target}/release/libhlspv.rlib"
    rustc: Command = ["rustc", "-O", "--edition=2021", crate, WORKERS / "rust.rs", "-o", program]
    subprocess.run(rustc, check=True)
    return [program]


def npm_worker(_libraries: Path, _scratch: Path) -> Command:
    subprocess.run([ROOT / "bindings/npm/build"], stdout=sys.stderr, check=True)
    return ["node", WORKERS / "npm.mjs"]


# Each builds its worker, given the folder of libhlspv.so and an empty one. C comes first.
BINDINGS: dict[str, Callable[[Path, Path], Command]] = {
    "C": c_worker,
    "Python": python_worker,
    "Rust": rust_worker,
    "npm": npm_worker,
}


class Worker:
    def __init__(self, command: Command, folder: Path) -> None:
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(command, cwd=folder, stdin=pipe, stdout=pipe, bufsize=0)
        # This is how Linux numbers the clock of a process's CPU time, with all its threads.
        self.clock = ~self.process.pid << 3 | 2
        self.checksum = 0

    def turn(self, count: int) -> float:
        """The CPU seconds of one compilation."""
        assert self.process.stdin and self.process.stdout
        start = time.clock_gettime(self.clock)
        self.process.stdin.write(b"%d\n" % count)
        self.checksum = int(self.process.stdout.readline() or sys.exit("a worker has failed"))
        return (time.clock_gettime(self.clock) - start) / count


def measure(commands: list[Command], folder: Path, arguments: list[str]) -> list[str]:
    """C's time, and then the median of each other worker's ratios to it in the same round."""
    workers = [Worker([*command, *arguments], folder) for command in commands]
    workers[0].turn(2)
    count = max(round(TURN_SECONDS / workers[0].turn(3)), 1)
    rounds = [[each.turn(count) for each in workers] for _ in range(WARMING_TURNS + TURNS)]
    for worker in workers:
        worker.process.communicate()
    if len({worker.checksum for worker in workers}) > 1:
        sys.exit(f"the bindings make different modules of {arguments[1]}")
    del rounds[:WARMING_TURNS]
    ratios = [median(each[i] / each[0] for each in rounds) for i in range(1, len(workers))]
    return [f"{1000 * median(each[0] for each in rounds):.3f} ms", *(f"{r:.2f}x" for r in ratios)]


def engine_shader(corpus: Path, path: str) -> list[str]:
    """The file and the flags, from the first line of shaders.txt that has this path."""
    for line in (corpus / "shaders.txt").read_text().splitlines():
        profile, entry, _, file, *flags = line.split()
        if file == path:
            return [file, "-spirv", "-w", "-T", profile, "-E", entry, *flags]
    sys.exit(f"{corpus}/shaders.txt has no {path}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, nargs="?", help="the folder that bench/run.py takes")
    parser.add_argument("--shader", default="wicked/aerialPerspectiveCS.hlsl", help="in the corpus")
    parser.add_argument(
        "--libraries", type=Path, default=ROOT / "build-release", help="the folder of libhlspv.so"
    )
    parser.add_argument("--only", action="append", choices=BINDINGS, help="beside C; may repeat")
    options = parser.parse_args()
    names = [name for name in BINDINGS if name in ["C", *(options.only or BINDINGS)]]
    shaders = {
        f"`{name}`": (ROOT / "bench/shaders", ["again", name, "-T", "cs_6_0"])
        for name in SMALL_SHADERS
    }
    if options.corpus:
        arguments = engine_shader(options.corpus, options.shader)
        shaders[f"`{options.shader}`"] = options.corpus, ["again", *arguments]
        shaders["the same, with includes read once"] = options.corpus, ["once", *arguments]

    with tempfile.TemporaryDirectory() as scratch:
        libraries = options.libraries.resolve()
        commands = [
            BINDINGS[name](libraries, Path(tempfile.mkdtemp(dir=scratch))) for name in names
        ]
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
        columns = [measure(commands, *shader) for shader in shaders.values()]
    print("| binding |", " | ".join(shaders), "|")
    print("|---" * (1 + len(shaders)) + "|")
    for row in zip(names, *columns, strict=True):
        print("|", " | ".join(row), "|")


if __name__ == "__main__":
    main()
