#!/usr/bin/env python3
"""Measures hlspv beside glslang, and beside DXC if it is on the path.

The folder's shaders.txt has a line `PROFILE ENTRY PEERS PATH FLAGS...` for each shader, and those
whose PEERS is `both` are used. Without that file, every .vert, .frag, .comp, .geom, .tesc and .tese
file is. A shader that any of the compilers refuses is left out for all.
"""

import argparse
import os
import shlex
import shutil
import struct
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean, median

import generated

HERE = Path(__file__).resolve().parent
STAGES = {"vs": "vert", "hs": "tesc", "ds": "tese", "gs": "geom", "ps": "frag", "cs": "comp"}
# OpSourceContinued to OpLine, OpNoLine and OpModuleProcessed.
DEBUG_OPCODES = {2, 3, 4, 5, 6, 7, 8, 317, 330}
LARGE_LINES = 20_000
BATCH_LINES = 10_000
BATCH_ROUNDS = 3

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Shader:
    folder: Path
    profile: str
    entry: str
    path: str
    flags: tuple[str, ...] = ()

    def dxc_arguments(self) -> list[str]:
        return ["-spirv", "-T", self.profile, "-E", self.entry, *self.flags, self.path]

    def glslang_flags(self) -> list[str]:
        """The nearest that it has. Binding shifts are left out, as they cost nothing."""
        flags = []
        for flag, value in zip(self.flags, [*self.flags[1:], ""], strict=False):
            if flag in ("-D", "-I"):
                flags.append(flag + value)
            elif flag.startswith("-fspv-target-env="):
                flags += ["--target-env", flag.split("=")[1]]
            elif flag == "-enable-16bit-types":
                flags.append("--hlsl-enable-16bit-types")
        return flags

    @property
    def stage(self) -> str:
        return STAGES[self.profile[:2]]


@dataclass(frozen=True)
class Cost:
    cpu: float
    wall: float
    memory: float
    size: int


def list_shaders(folder: Path) -> list[Shader]:
    listing = folder / "shaders.txt"
    if not listing.exists():
        return [
            Shader(folder, f"{prefix}_6_0", "main", str(path.relative_to(folder)))
            for prefix, ending in STAGES.items()
            for path in sorted(folder.rglob(f"*.{ending}"))
        ]
    rows = [line.split() for line in listing.read_text().splitlines() if line and line[0] != "#"]
    return [
        Shader(folder, row[0], row[1], row[3], tuple(row[4:])) for row in rows if row[2] == "both"
    ]


def size_without_names(module: bytes) -> int:
    words = struct.unpack(f"<{len(module) // 4}I", module)
    at = size = 5
    while at < len(words):
        length = words[at] >> 16
        size += 0 if words[at] & 0xFFFF in DEBUG_OPCODES else length
        at += length
    return size * 4


def output_of(command: Command, folder: Path) -> str | None:
    done = subprocess.run(command, cwd=folder, capture_output=True, check=False)
    return None if done.returncode else done.stdout.decode()


def table(title: str, *rows: Sequence[str]) -> None:
    """In Markdown, so that it can go into the manual as it is."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    print(f"\n{title}\n")
    for row in [rows[0], ["-" * width for width in widths], *rows[1:]]:
        print("|", " | ".join(map(str.ljust, row, widths)), "|", flush=True)


def ratio(ours: float, theirs: float) -> str:
    return f"1/{theirs / ours:.1f}" if theirs >= 2 * ours else f"{ours / theirs:.2f}"


class Bench:
    def __init__(self, build: Path, scratch: Path, runs: int) -> None:
        self.build = build
        self.scratch = scratch
        self.runs = runs
        self.output = scratch / "out.spv"
        self.compilers = {"hlspv": build / "hlspv"}
        for name, program in ("glslang", "glslangValidator"), ("DXC", "dxc"):
            if path := shutil.which(program):
                self.compilers[name] = Path(path)
        if "glslang" not in self.compilers:
            sys.exit("glslangValidator is not on the path; `tools/install --tests` brings it")
        self.measurer = self.make("measure.c", "-static")

    def make(self, source: str, *flags: str | Path) -> Path:
        program = self.scratch / Path(source).stem
        compiler = ["c++", "-std=c++17"] if source.endswith(".cpp") else ["cc"]
        subprocess.run([*compiler, "-O2", HERE / source, "-o", program, *flags], check=True)
        return program

    def measure(self, command: Command, folder: Path, runs: int = 0) -> Cost | None:
        figures = output_of([self.measurer, str(runs or self.runs), self.output, *command], folder)
        if figures is None:
            return None
        cpu, wall, memory = map(float, figures.split())
        module = self.output.read_bytes() if self.output.exists() else b""
        return Cost(cpu, wall, memory, size_without_names(module) if any(module[:4]) else 0)

    def compile(self, name: str, shader: Shader) -> Cost | None:
        arguments = [*shader.dxc_arguments(), "-Fo"]
        if name == "glslang":
            arguments = ["-D", "-V", "--quiet", "-S", shader.stage, "-e", shader.entry]
            arguments += [*shader.glslang_flags(), shader.path, "-o"]
        return self.measure([self.compilers[name], *arguments, self.output], shader.folder)

    def write(self, files: generated.Files) -> Shader:
        folder = Path(tempfile.mkdtemp(dir=self.scratch))
        for name, text in files.items():
            (folder / name).write_text(text)
        return Shader(folder, "cs_6_0", "main", generated.MAIN)

    def files_read(self, shader: Shader) -> list[str]:
        rule = self.scratch / "out.d"
        command: Command = [self.compilers["hlspv"], *shader.dxc_arguments()]
        output_of([*command, "-MD", "-MF", rule, "-Fo", self.output], shader.folder)
        return shlex.split(rule.read_text().replace("\\\n", " "))[1:]


def one_process_each(bench: Bench, shaders: list[Shader]) -> None:
    floor = bench.make("floor.c", "-static")
    costs: dict[str, list[Cost]] = {name: [] for name in [*bench.compilers, "the floor"]}
    for shader in shaders:
        row = [bench.compile(name, shader) for name in bench.compilers]
        if all(row):
            files = bench.files_read(shader)
            row.append(bench.measure([floor, bench.output, *files], shader.folder))
            for column, cost in zip(costs.values(), filter(None, row), strict=True):
                column.append(cost)

    def mean(name: str, figure: str) -> float:
        return geometric_mean(getattr(cost, figure) or 1 for cost in costs[name])

    rows = [["", "CPU ms", "hlspv's", "peak MB", "hlspv's", "module bytes", "hlspv's"]]
    for name in costs:
        rows.append([name])
        for figure, form, unit in ("cpu", ".2f", 1e-3), ("memory", ".1f", 1e6), ("size", ".0f", 1):
            ours, theirs = mean("hlspv", figure), mean(name, figure)
            applies = name != "the floor" or figure != "size"
            rows[-1] += [f"{theirs / unit:{form}}", ratio(ours, theirs)] if applies else ["", ""]
    count = len(costs["hlspv"])
    table(f"One process a shader: geometric means over {count} of {len(shaders)} shaders", *rows)
    print(f"\nhlspv's median peak is {median(c.memory for c in costs['hlspv']) / 1e6:.1f} MB.")


def in_process(bench: Bench, shaders: list[Shader]) -> None:
    ours = bench.make(
        "warm_hlspv.c",
        f"-I{HERE.parent}/include",
        bench.build / "libhlspv.so",
        f"-Wl,-rpath,{bench.build.resolve()}",
    )
    prefix = bench.compilers["glslang"].resolve().parents[1]
    theirs = bench.make(
        "warm_glslang.cpp",
        *(f"-I{prefix}/include", f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib"),
        *("-lglslang", "-lglslang-default-resource-limits"),
    )
    pairs = []
    for shader in shaders:
        source = [shader.stage, shader.entry, shader.path, *shader.glslang_flags()]
        our_time = output_of([ours, *shader.dxc_arguments()], shader.folder)
        their_time = output_of([theirs, *source], shader.folder)
        if our_time and their_time:
            pairs.append((float(our_time), float(their_time)))
    means = [geometric_mean(column) for column in zip(*pairs, strict=True)]
    table(
        f"In process, warmed up: geometric means over {len(pairs)} of {len(shaders)} shaders",
        ["", "CPU ms", "hlspv's"],
        *(
            [name, f"{mean * 1e3:.3f}", ratio(means[0], mean)]
            for name, mean in zip(("hlspv", "glslang"), means, strict=True)
        ),
    )


def run_batch(bench: Bench, shaders: list[Shader], count: int, threads: int) -> Cost:
    with tempfile.TemporaryDirectory(dir=bench.scratch) as folder:
        listing = Path(folder, "list")
        with listing.open("w") as file:
            for i in range(count):
                words = [*shaders[i % len(shaders)].dxc_arguments(), "-D", f"PERMUTATION={i}"]
                print(subprocess.list2cmdline([*words, "-Fo", f"{folder}/{i}.spv"]), file=file)
        command: Command = [bench.compilers["hlspv"], "batch", "-j", str(threads), listing]
        return bench.measure(command, shaders[0].folder, runs=1) or sys.exit("the batch failed")


def batch(bench: Bench, shaders: list[Shader]) -> None:
    shaders = [shader for shader in shaders if bench.compile("hlspv", shader)]
    cores = os.cpu_count() or 1
    plans = [(BATCH_LINES // 10, cores), (BATCH_LINES, 1), (BATCH_LINES, cores)]
    # They take turns, so that a slow spell of the machine falls on all of them.
    rounds = [[run_batch(bench, shaders, *plan) for plan in plans] for _ in range(BATCH_ROUNDS)]
    rows = [["lines", "threads", "wall s", "CPU ms a line", "peak MB"]]
    for (count, threads), *costs in zip(plans, *rounds, strict=True):
        cost = sorted(costs, key=lambda each: each.wall)[BATCH_ROUNDS // 2]
        figures = [f"{cost.wall:.2f}", f"{cost.cpu / count * 1e3:.2f}", f"{cost.memory / 1e6:.1f}"]
        rows.append([str(count), str(threads), *figures])
    table(f"A batch of permutations of those shaders: the median of {BATCH_ROUNDS} runs", *rows)


def large_shader(bench: Bench, _: list[Shader]) -> None:
    files = generated.large(LARGE_LINES)
    lines = files[generated.MAIN].count("\n")
    shader = bench.write(files)
    costs = {name: bench.compile(name, shader) for name in bench.compilers}
    ours = costs["hlspv"] or sys.exit("hlspv refused the large shader")
    rows = [["", "CPU ms", "lines a second", "hlspv's time", "peak MB"]]
    for name, cost in costs.items():
        if cost:
            speed = [f"{cost.cpu * 1e3:.0f}", f"{lines / cost.cpu:,.0f}", ratio(ours.cpu, cost.cpu)]
            rows.append([name, *speed, f"{cost.memory / 1e6:.0f}"])
    table(f"A generated shader of {lines:,} lines", *rows)


def growth(bench: Bench, _: list[Shader]) -> None:
    rows = [["", "from", "to", "CPU ms", "times the CPU", "times the memory"]]
    for name, (size, make) in generated.SHAPES.items():
        small, large = (bench.compile("hlspv", bench.write(make(n))) for n in (size, size * 10))
        rows.append([name, str(size), str(size * 10), "refused", "", ""])
        if small and large:
            factors = large.cpu * 1e3, large.cpu / small.cpu, large.memory / small.memory
            rows[-1][3:] = [f"{factor:.1f}" for factor in factors]
    table("Growth of hlspv's cost with ten times the input", *rows)


PARTS: dict[str, Callable[[Bench, list[Shader]], None]] = {
    "process": one_process_each,
    "library": in_process,
    "batch": batch,
    "large": large_shader,
    "growth": growth,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="of shaders")
    parser.add_argument("--build", type=Path, default=HERE.parent / "build", help="a Release one")
    parser.add_argument("--runs", type=int, default=5, help="of which the median counts")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    arguments = parser.parse_args()
    if not (arguments.build / "hlspv").exists():
        parser.error(f"{arguments.build} has no hlspv; build it, or name another with --build")
    shaders = list_shaders(arguments.folder.resolve())
    if not shaders:
        parser.error(f"{arguments.folder} has no shaders")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(arguments.build.resolve(), Path(scratch), arguments.runs)
        for part in arguments.only:
            PARTS[part](bench, shaders)


if __name__ == "__main__":
    main()
