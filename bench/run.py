#!/usr/bin/env python3
"""Measures hlspv beside its last release, and beside glslang and DXC if they are on the path.

The folder's shaders.txt has a line `PROFILE ENTRY PEERS PATH FLAGS...` for each shader. The first
folder of its PATH is its project. PEERS is `both` for the small shaders, which glslang compiles
too, and `hard` for those that are summed by project. Without that file, every .vert, .frag, .comp,
.geom, .tesc and .tese file is a small shader.
"""

import argparse
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import geometric_mean

import engine
import generated
from measuring import (
    HERE,
    RELEASE,
    Bench,
    Command,
    Cost,
    Shader,
    build_release,
    list_shaders,
    output_of,
    ratio,
    table,
)

LARGE_LINES = 20_000
BATCH_LINES = 10_000
HEADER_LINES = 10_000, 40_000, 160_000, 240_000
PERMUTATIONS = 40


def small(shaders: list[Shader]) -> list[Shader]:
    return [shader for shader in shaders if shader.peers == "both"]


def one_process_each(bench: Bench, shaders: list[Shader]) -> None:
    """A shader that any of the compilers refuses is left out for all."""
    shaders = small(shaders)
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


def warm_commands(bench: Bench) -> dict[str, Callable[[Shader], Command]]:
    def ours(build: Path) -> Callable[[Shader], Command]:
        flags = [f"-I{HERE.parent}/include", f"{build}/libhlspv.so", f"-Wl,-rpath,{build}"]
        program = bench.make("warm_hlspv.c", *flags)
        return lambda shader: [program, *shader.dxc_arguments()]

    commands = {name: ours(build) for name, build in bench.builds.items()}
    if "glslang" in bench.compilers:
        prefix = bench.compilers["glslang"].resolve().parents[1]
        theirs = bench.make(
            "warm_glslang.cpp",
            *(f"-I{prefix}/include", f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib"),
            *("-lglslang", "-lglslang-default-resource-limits"),
        )
        commands["glslang"] = lambda s: [theirs, s.stage, s.entry, s.path, *s.glslang_flags()]
    return commands


def in_process(bench: Bench, shaders: list[Shader]) -> None:
    shaders, commands = small(shaders), warm_commands(bench)
    rows = [[output_of(make(s), s.folder) for make in commands.values()] for s in shaders]
    times = [[float(time) for time in row if time] for row in rows if all(row)]
    means = [geometric_mean(column) for column in zip(*times, strict=True)]
    table(
        f"In process, warmed up: geometric means over {len(times)} of {len(shaders)} shaders",
        ["", "CPU ms", "hlspv's"],
        *(
            [name, f"{mean * 1e3:.3f}", ratio(means[0], mean)]
            for name, mean in zip(commands, means, strict=True)
        ),
    )


def projects(bench: Bench, shaders: list[Shader]) -> None:
    """Each ratio is over the shaders that both compile."""
    others = [name for name in bench.compilers if name not in ("hlspv", "glslang")]
    rows = [["", "entries", "compiled", "CPU ms", "in a batch"]]
    rows[0] += [heading for name in others for heading in (f"{name}, ms", "hlspv's")]
    hard = [shader for shader in shaders if shader.peers == "hard"]
    for project in dict.fromkeys(shader.project for shader in hard):
        members = [shader for shader in hard if shader.project == project]
        costs = {s: {name: bench.compile(name, s) for name in ["hlspv", *others]} for s in members}
        ours = {shader: cost.cpu for shader in members if (cost := costs[shader]["hlspv"])}
        together = bench.batch("hlspv", [s.dxc_arguments() for s in ours], members[0].folder, 1)
        times = [f"{sum(ours.values()) * 1e3:.0f}", f"{together.cpu * 1e3:.0f}"]
        rows.append([project, str(len(members)), str(len(ours)), *times])
        for name in others:
            theirs = {shader: cost.cpu for shader in ours if (cost := costs[shader][name])}
            total, own = sum(theirs.values()), sum(ours[shader] for shader in theirs)
            rows[-1] += [f"{total * 1e3:.0f}", ratio(own, total)] if theirs else ["", ""]
    table("Whole projects, with one process a shader: sums", *rows)


def batch(bench: Bench, shaders: list[Shader]) -> None:
    shaders = [shader for shader in small(shaders) if bench.compile("hlspv", shader)]
    cores = len(bench.cores)
    rows = [["", "lines", "threads", "wall s", "CPU ms a line", "peak MB"]]
    for name, count, threads in [
        ("hlspv", BATCH_LINES // 10, cores),
        ("hlspv", BATCH_LINES, cores),
        ("hlspv", BATCH_LINES, 1),
        (RELEASE, BATCH_LINES, 1),
    ]:
        lines = [
            [*shaders[i % len(shaders)].dxc_arguments(), "-D", f"PERMUTATION={i}"]
            for i in range(count)
        ]
        cost = bench.batch(name, lines, shaders[0].folder, threads)
        figures = [f"{cost.wall:.2f}", f"{cost.cpu / count * 1e3:.2f}", f"{cost.memory / 1e6:.1f}"]
        rows.append([name, str(count), str(threads), *figures])
    table("A batch of permutations of the small shaders", *rows)


def cache_limits(bench: Bench, _: list[Shader]) -> None:
    """Headers from well within what a cache holds to beyond it."""
    rows = [["header's lines", "CPU ms a job", "0.1.0, ms", "hlspv's"]]
    rows[0] += ["peak MB", "0.1.0, MB", "hlspv's"]
    for size in HEADER_LINES:
        shader = bench.write(generated.permuted(size))
        lines = [
            [*shader.dxc_arguments(), f"-DEARLY={i // 10}", f"-DLATE={i}"]
            for i in range(PERMUTATIONS)
        ]
        run = partial(bench.batch, lines=lines, folder=shader.folder, threads=1)
        ours, theirs = filter(None, bench.in_turns(run, bench.runs).values())
        times = [f"{cost.cpu / PERMUTATIONS * 1e3:.1f}" for cost in (ours, theirs)]
        peaks = [f"{cost.memory / 1e6:.0f}" for cost in (ours, theirs)]
        rows.append([str(size), *times, ratio(ours.cpu, theirs.cpu)])
        rows[-1] += [*peaks, ratio(ours.memory, theirs.memory)]
    table(f"A batch of {PERMUTATIONS} permutations that share one large header", *rows)


def large_shader(bench: Bench, _: list[Shader]) -> None:
    rows = [["", "used", "CPU ms", "lines a second", "hlspv's time", "peak MB"]]
    for used, one_in in ("a tenth", 10), ("all", 1):
        files = generated.large(LARGE_LINES, one_in)
        lines, shader = files[generated.MAIN].count("\n"), bench.write(files)
        costs = bench.compile_in_turns(shader)
        ours = costs["hlspv"] or sys.exit("hlspv refused the large shader")
        for name, cost in costs.items():
            if cost:
                speed = [f"{cost.cpu * 1e3:.1f}", f"{lines / cost.cpu:,.0f}"]
                memory = f"{cost.memory / 1e6:.0f}"
                rows.append([name, used, *speed, ratio(ours.cpu, cost.cpu), memory])
    table(f"A generated shader of about {LARGE_LINES:,} lines", *rows)


def growth(bench: Bench, _: list[Shader]) -> None:
    rows = [["", "from", "to", "CPU ms", "times the CPU", "times the memory"]]
    for name, (size, make) in generated.SHAPES.items():
        less, more = (bench.compile("hlspv", bench.write(make(n))) for n in (size, size * 10))
        rows.append([name, str(size), str(size * 10), "refused", "", ""])
        if less and more:
            factors = more.cpu * 1e3, more.cpu / less.cpu, more.memory / less.memory
            rows[-1][3:] = [f"{factor:.1f}" for factor in factors]
    table("Growth of hlspv's cost with ten times the input", *rows)


PARTS: dict[str, Callable[[Bench, list[Shader]], None]] = {
    "engine": engine.measure,
    "process": one_process_each,
    "library": in_process,
    "projects": projects,
    "batch": batch,
    "cache": cache_limits,
    "large": large_shader,
    "growth": growth,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="of shaders")
    parser.add_argument("--build", type=Path, default=HERE.parent / "build", help="a Release one")
    parser.add_argument("--runs", type=int, default=5, help="of which the median counts")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--engine", default="wicked", help="the project for the part `engine`")
    arguments = parser.parse_args()
    build = arguments.build.resolve()
    if not (build / "hlspv").exists():
        parser.error(f"{build} has no hlspv; build it, or name another with --build")
    shaders = list_shaders(arguments.folder.resolve())
    if not shaders:
        parser.error(f"{arguments.folder} has no shaders")
    builds = {"hlspv": build, RELEASE: build_release(build / f"hlspv-{RELEASE}")}
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(builds, Path(scratch), arguments.runs, arguments.engine)
        for part in arguments.only:
            PARTS[part](bench, shaders)


if __name__ == "__main__":
    main()
