#!/usr/bin/env python3
"""Measures hlspv beside DXC and glslang, and prints the table of docs/performance.md.

The folder's shaders.txt has a line `PROFILE ENTRY PEERS PATH FLAGS...` for each shader. ENTRY is
`-` for a library, and the first folder of PATH is the shader's project. PEERS is `both` if glslang
compiles the shader as well as DXC, and any other word if it does not.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean, median

HERE = Path(__file__).resolve().parent
STAGES = {"vs": "vert", "hs": "tesc", "ds": "tese", "gs": "geom", "ps": "frag", "cs": "comp"}

# One run of hlspv is so short that a disturbance can double it, so its figure is a median.
HLSPV_RUNS = 3

# Each column's heading, and the form of its cells.
COLUMNS = {
    "process: hlspv, ms": "{:.2f}",
    "process: DXC": "{:.1f}x",
    "process: glslang": "{:.1f}x",
    "library: hlspv, ms": "{:.2f}",
    "library: DXC": "{:.1f}x",
    "memory: hlspv, MB": "{:.1f}",
    "memory: DXC": "{:.1f}x",
}

Command = list[str | Path]
Figures = list[float | None]  # one for each column, or None where nothing was measured


@dataclass(frozen=True)
class Shader:
    profile: str
    entry: str
    peers: str
    path: str
    flags: tuple[str, ...]

    @property
    def project(self) -> str:
        return self.path.partition("/")[0]

    def dxc_arguments(self) -> list[str]:
        entry = [] if self.entry == "-" else ["-E", self.entry]
        return ["-spirv", "-T", self.profile, *entry, *self.flags, self.path]

    def glslang_arguments(self) -> list[str]:
        """The nearest that glslang has. Binding shifts are left out, as they cost nothing."""
        arguments = ["-D", "-V", "-S", STAGES[self.profile[:2]], "-e", self.entry]
        for flag, value in zip(self.flags, [*self.flags[1:], ""], strict=False):
            if flag in ("-D", "-I"):
                arguments.append(flag + value)
            elif flag.startswith("-fspv-target-env="):
                arguments += ["--target-env", flag.split("=")[1]]
            elif flag == "-enable-16bit-types":
                arguments.append("--hlsl-enable-16bit-types")
        return [*arguments, self.path]


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_bytes: float


@dataclass(frozen=True)
class Compilers:
    hlspv: Path
    hlspv_library: Path
    dxc: Path
    dxc_library: Path
    glslang: Path


class Bench:
    def __init__(self, folder: Path, scratch: Path) -> None:
        self.folder = folder
        self.scratch = scratch
        self.output = scratch / "out.spv"
        self.measurer = self.build_program("measure.c", "-static")
        self.sequence = self.build_program("sequence.c", "-ldl")

    def build_program(self, source: str, flag: str) -> Path:
        program = self.scratch / Path(source).stem
        subprocess.run(["cc", "-O2", HERE / source, "-o", program, flag], check=True)
        return program

    def measure(self, command: Command, runs: int = 1) -> Cost | None:
        """The median cost of a command, or None if it fails."""
        samples = []
        for _ in range(runs):
            self.output.unlink(missing_ok=True)
            done = subprocess.run(
                [self.measurer, *command], cwd=self.folder, capture_output=True, check=False
            )
            if done.returncode:
                said = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
                print("left out, as it failed:", *command, f"\n  {said}", file=sys.stderr)
                return None
            samples.append([float(figure) for figure in done.stdout.split()])
        return Cost(*map(median, zip(*samples, strict=True)))

    def dxc_process(self, program: Path, shader: Shader, runs: int = 1) -> Cost | None:
        return self.measure([program, *shader.dxc_arguments(), "-Fo", self.output], runs)

    def glslang_process(self, program: Path, shader: Shader) -> Cost | None:
        return self.measure([program, *shader.glslang_arguments(), "-o", self.output])

    def library(self, path: Path, shaders: Iterable[Shader], runs: int = 1) -> Cost | None:
        """The cost of one process that compiles all the shaders through a libdxcompiler."""
        listing = self.scratch / "list"
        listing.write_text("".join("\t".join(each.dxc_arguments()) + "\n" for each in shaders))
        return self.measure([self.sequence, path, listing], runs)


def time_ratio(theirs: dict[Shader, Cost], ours: dict[Shader, Cost]) -> float | None:
    """Another compiler's total time over hlspv's, on the shaders that it compiled."""
    if not theirs:
        return None
    return sum(cost.seconds for cost in theirs.values()) / sum(ours[s].seconds for s in theirs)


def measure_project(
    bench: Bench, compilers: Compilers, shaders: list[Shader]
) -> tuple[int, Figures]:
    """How many of the shaders both hlspv and DXC compile, and the figures for those."""
    ours, dxc, glslang = {}, {}, {}
    # The compilers take turns on each shader, so that a slow spell of the machine falls on all.
    for shader in shaders:
        own = bench.dxc_process(compilers.hlspv, shader, HLSPV_RUNS)
        other = bench.dxc_process(compilers.dxc, shader)
        if not own or not other:
            continue
        ours[shader], dxc[shader] = own, other
        if shader.peers == "both" and (cost := bench.glslang_process(compilers.glslang, shader)):
            glslang[shader] = cost
    if not ours:
        return 0, [None] * len(COLUMNS)

    own_library = bench.library(compilers.hlspv_library, ours, HLSPV_RUNS)
    dxc_library = bench.library(compilers.dxc_library, ours)
    own_peak, dxc_peak = (max(cost.peak_bytes for cost in side.values()) for side in (ours, dxc))
    return len(ours), [
        sum(cost.seconds for cost in ours.values()) / len(ours) * 1e3,
        time_ratio(dxc, ours),
        time_ratio(glslang, ours),
        own_library.seconds / len(ours) * 1e3 if own_library else None,
        dxc_library.seconds / own_library.seconds if own_library and dxc_library else None,
        own_peak / 1e6,
        dxc_peak / own_peak,
    ]


def print_row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def print_figures(title: str, count: int, figures: Figures) -> None:
    pairs = zip(COLUMNS.values(), figures, strict=True)
    print_row(title, str(count), *(form.format(figure) if figure else "" for form, figure in pairs))


def print_table(bench: Bench, compilers: Compilers, shaders: list[Shader]) -> None:
    print_row("project", "shaders", *COLUMNS)
    print_row("---", *["---:"] * (1 + len(COLUMNS)))
    total, rows = 0, []
    for project in sorted({shader.project for shader in shaders}):
        members = [shader for shader in shaders if shader.project == project]
        count, figures = measure_project(bench, compilers, members)
        print_figures(project, count, figures)
        total += count
        rows.append(figures)
    columns = [[figure for figure in column if figure] for column in zip(*rows, strict=True)]
    means = [geometric_mean(column) if column else None for column in columns]
    print_figures("**geometric mean**", total, means)


def read_shaders(listing: Path) -> list[Shader]:
    rows = [line.split() for line in listing.read_text().splitlines() if line and line[0] != "#"]
    return [Shader(row[0], row[1], row[2], row[3], tuple(row[4:])) for row in rows]


def existing(path: str | Path | None, advice: str) -> Path:
    if not path or not Path(path).is_file():
        sys.exit(f"{sys.argv[0]}: {advice}")
    return Path(path).resolve()


def find_compilers(options: argparse.Namespace, scratch: Path) -> Compilers:
    unbuilt = "build hlspv, or name its folder with --build"
    hlspv = existing(options.build / "hlspv", unbuilt)
    dxc = existing(options.dxc, "name DXC's command with --dxc, or in $DXC")
    dxc_library = dxc.parents[1] / "lib/libdxcompiler.so"
    return Compilers(
        # A file that the linker wrote piecemeal can take a tenth longer to start than its copy.
        hlspv=Path(shutil.copy(hlspv, scratch)),
        hlspv_library=existing(options.build / "dxc/libdxcompiler.so", unbuilt),
        dxc=dxc,
        dxc_library=existing(dxc_library, f"DXC's library is not at {dxc_library}"),
        glslang=existing(shutil.which("glslangValidator"), "put glslangValidator on the PATH"),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="of shaders")
    parser.add_argument("--build", type=Path, default=HERE.parent / "build", help="a Release one")
    parser.add_argument("--dxc", default=os.environ.get("DXC"), help="its command; default: $DXC")
    parser.add_argument("--only", nargs="+", metavar="PROJECT", help="measure only these")
    options = parser.parse_args()
    listing = existing(options.folder / "shaders.txt", f"{options.folder} has no shaders.txt")
    shaders = [s for s in read_shaders(listing) if not options.only or s.project in options.only]
    if not shaders:
        parser.error("there are no shaders to measure")
    # The cores of a virtual machine can differ in speed, so every compiler runs on the same one.
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    with tempfile.TemporaryDirectory() as scratch:
        compilers = find_compilers(options, Path(scratch))
        print_table(Bench(options.folder, Path(scratch)), compilers, shaders)


if __name__ == "__main__":
    main()
