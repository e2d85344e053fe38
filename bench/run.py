#!/usr/bin/env python3
"""Times projects through each of hlspv's interfaces, and prints the tables of docs/performance.md.

The folder's shaders.txt has a line `PROFILE ENTRY PEERS PATH FLAGS...` for each shader. ENTRY is
`-` for a library, and the first folder of PATH is the shader's project. PEERS is `both` for the
small shaders, which glslang compiles as well as DXC, and any other word for the rest.
"""

import argparse
import os
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import geometric_mean

from interfaces import INTERFACES, LIBRARIES, Interface, dxcompiler, processes
from measuring import (
    HERE,
    LEAST_SECONDS,
    Bench,
    Cost,
    LeftOutError,
    Trial,
    existing,
    print_headings,
    print_row,
    take_turns,
    use_one_core,
)
from shaders import Shader, generate, read_shaders

GENERATED_LINES = 20_000
CALLS = 5000  # of one small shader, so that their time stands out from the process's start


@dataclass
class Contest:
    """The interfaces that have been set up, by name."""

    bench: Bench
    ours: dict[str, Interface]
    theirs: dict[str, Interface]  # DXC's


@dataclass
class Result:
    """What some shaders cost through each interface that compiled them all."""

    count: int
    costs: dict[str, Cost]


@dataclass
class Column:
    heading: str
    form: str
    names: tuple[str, ...]  # the interfaces whose costs it needs
    figure: Callable[..., float]  # of the number of shaders, and those costs

    def of(self, result: Result) -> float | None:
        if not all(name in result.costs for name in self.names):
            return None
        return self.figure(result.count, *(result.costs[name] for name in self.names))


def milliseconds(heading: str, name: str) -> Column:
    return Column(heading, "{:.2f}", (name,), lambda count, cost: cost.seconds / count * 1e3)


def ratio(heading: str, over: str, under: str, form: str = "{:.1f}x") -> Column:
    return Column(heading, form, (over, under), lambda _, a, b: a.seconds / b.seconds)


BESIDE_DXC = [
    milliseconds("process, ms", "process"),
    ratio("DXC", "DXC", "process"),
    milliseconds("libdxcompiler, ms", "libdxcompiler"),
    ratio("DXC", "DXC's library", "libdxcompiler"),
    Column("memory, MB", "{:.1f}", ("process",), lambda _, cost: cost.peak_bytes / 1e6),
    Column("DXC", "{:.1f}x", ("DXC", "process"), lambda _, a, b: a.peak_bytes / b.peak_bytes),
]


def print_table(title: str, columns: list[Column], results: dict[str, Result], mean: bool) -> None:
    """A column with no figures is left out."""
    figures = [(column, [column.of(result) for result in results.values()]) for column in columns]
    figures = [(column, values) for column, values in figures if any(values)]
    if not figures:
        return
    titles = list(results)
    if mean:
        titles.append("**geometric mean**")
        for _, values in figures:
            values.append(geometric_mean(filter(None, values)))
    print_headings(title, *(column.heading for column, _ in figures))
    for i, name in enumerate(titles):
        print_row(name, *(c.form.format(values[i]) if values[i] else "" for c, values in figures))


def trials_of(interfaces: dict[str, Interface], shaders: list[Shader]) -> dict[str, Trial]:
    trials = {}
    for name, interface in interfaces.items():
        try:
            trials[name] = interface(shaders)
        except LeftOutError as reason:
            print(f"left out: {name}: {reason}", file=sys.stderr)
    return trials


def among(interfaces: dict[str, Interface], names: Iterable[str]) -> dict[str, Interface]:
    return {name: interfaces[name] for name in names if name in interfaces}


def projects(contest: Contest, shaders: list[Shader]) -> None:
    results = {}
    for project in sorted({shader.project for shader in shaders}):
        print(f"timing {project}", file=sys.stderr)
        members = [shader for shader in shaders if shader.project == project]
        costs = take_turns(trials_of(contest.ours, members), trials_of(contest.theirs, members))
        results[f"{project} ({len(members)})"] = Result(len(members), costs)
    print_table("project (shaders)", BESIDE_DXC, results, mean=True)

    others = [name for name in contest.ours if name not in ("process", "libdxcompiler")]
    columns = [milliseconds(f"{name}, ms", name) for name in others]
    if contest.theirs:
        columns = [ratio(name, "DXC's library", name) for name in others]
    columns.append(ratio("cache's gain", "uncached", "C", "{:.2f}"))
    print_table("project (shaders)", columns, results, mean=True)


def one_process_each(contest: Contest, shaders: list[Shader]) -> None:
    """The small shaders, by the geometric mean of each compiler's times, and the generated ones."""
    bench = contest.bench
    ours, dxc = among(contest.ours, ["process"]), among(contest.theirs, ["DXC"])
    if not ours:
        return
    floor = bench.compile_c(bench.write("floor.c", "int main(void) { return 0; }\n"), "-static")
    glslang = shutil.which("glslangValidator")

    def small_costs(shader: Shader) -> dict[str, Cost]:
        quick = trials_of(ours, [shader]) | {"floor": partial(bench.measure, [floor])}
        slow = trials_of(dxc, [shader])
        if glslang:
            command = [glslang, *shader.glslang_arguments(), "-o", f"{bench.outputs}/out.spv"]
            slow["glslang"] = partial(bench.measure, [*command])
        return take_turns(quick, slow, seconds=0)

    results = {}
    if rows := [small_costs(shader) for shader in shaders if shader.is_small]:
        names = [name for name in rows[0] if all(name in row for row in rows)]
        means = {n: Cost(geometric_mean(row[n].seconds for row in rows), 0) for n in names}
        results[f"{len(rows)} small shaders"] = Result(1, means)
    for used, one_in in ("a hundredth", 100), ("a tenth", 10):
        large = [generate(bench.new_folder() / "large.hlsl", GENERATED_LINES, one_in)]
        costs = take_turns(trials_of(ours, large), trials_of(dxc, large))
        results[f"{GENERATED_LINES:,} lines, {used} used"] = Result(1, costs)
    columns = [
        milliseconds("hlspv, ms", "process"),
        ratio("DXC", "DXC", "process"),
        ratio("glslang", "glslang", "process"),
        milliseconds("an empty program, ms", "floor"),
    ]
    print_table("one process each", columns, results, mean=False)


def calls(contest: Contest, _: list[Shader]) -> None:
    """What each library costs by itself: to start, and for a call that has almost nothing to do."""
    libraries, shader = among(contest.ours, LIBRARIES), Shader(f"{HERE}/shaders/scale.hlsl")
    one = take_turns(trials_of(libraries, [shader]), {}, LEAST_SECONDS / 4)
    many = take_turns(trials_of(libraries, [shader] * (1 + CALLS)), {})
    results = {
        name: Result(CALLS, {"one": cost, "many": many[name]})
        for name, cost in one.items()
        if name in many
    }

    def further(count: int, one: Cost, many: Cost) -> float:
        return (many.seconds - one.seconds) / count * 1e6

    columns = [
        Column("start and first call, ms", "{:.1f}", ("one",), lambda _, cost: cost.seconds * 1e3),
        Column("a further call, µs", "{:.1f}", ("one", "many"), further),
    ]
    print_table("library", columns, results, mean=False)


TABLES = {"projects": projects, "processes": one_process_each, "calls": calls}


def set_up(bench: Bench, names: list[str], dxc: Path | None) -> Contest:
    contest = Contest(bench, {}, {})
    if dxc:
        dxc = existing(dxc, f"DXC's command is not at {dxc}")
        if "process" in names:
            contest.theirs["DXC"] = processes(bench, dxc)
        if names != ["process"]:
            library = dxc.parents[1] / "lib/libdxcompiler.so"
            library = existing(library, f"DXC's library is not at {library}")
            contest.theirs["DXC's library"] = dxcompiler(bench, library)
    for name in names:
        try:
            contest.ours[name] = INTERFACES[name](bench)
        except LeftOutError as reason:
            print(f"left out: {name}: {reason}", file=sys.stderr)
    if not contest.ours:
        sys.exit(f"{sys.argv[0]}: build hlspv, or name its folder with --build")
    return contest


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="of shaders")
    parser.add_argument("--build", type=Path, default=HERE.parent / "build", help="a Release one")
    dxc = os.environ.get("DXC") or None
    parser.add_argument("--dxc", type=Path, default=dxc, help="its command; default: $DXC, if set")
    parser.add_argument("--only", nargs="+", metavar="PROJECT", help="measure only these")
    parser.add_argument("--interfaces", nargs="+", choices=INTERFACES, default=list(INTERFACES))
    parser.add_argument("--tables", nargs="+", choices=TABLES, default=list(TABLES))
    options = parser.parse_args()
    listing = existing(options.folder / "shaders.txt", f"{options.folder} has no shaders.txt")
    shaders = [s for s in read_shaders(listing) if not options.only or s.project in options.only]
    if not shaders:
        parser.error("there are no shaders to measure")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options.folder, options.build, Path(scratch))
        contest = set_up(bench, options.interfaces, options.dxc)
        use_one_core()
        for table in options.tables:
            TABLES[table](contest, shaders)


if __name__ == "__main__":
    main()
