#!/usr/bin/env python3
"""Measures the runner beside lavapipe, and prints the table of docs/performance.md.

It takes the compute shaders of bench/shaders and the example, and those of a folder such as run.py
takes. Both sides get the same made-up resources, through Test/vkrun_cpu and Test/player. A shader
is left out if those cannot describe it, or if the runner finds a fault that Direct3D leaves open.
"""

import argparse
import json
import os
import random
import re
import struct
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean
from typing import Any

from measuring import (
    HERE,
    Bench,
    Command,
    LeftOutError,
    existing,
    print_headings,
    print_row,
    use_one_core,
)
from shaders import Shader, read_shaders

Json = dict[str, Any]

RUNS = 3  # of each process; the least time counts, since a disturbance only adds
SIDE, SMALL_SIDE = 256, 32  # of the grid of threads, for throughput and for a first result
LONGEST, SHORTEST = 1.0, 0.02  # seconds of the runner's work in a trial of throughput
REPEATS = 10  # of lavapipe's dispatch, so that its time stands out from that of its compiler
AS_HLSPV_RUN = ["-O0", "--keep-faults", "-fspv-debug=line"]
OWN_SHADERS = [*sorted(HERE.glob("shaders/*.hlsl")), HERE.parent / "examples/render/beads.hlsl"]
UNIFORMS = {"beadCount": 16, "size": SIDE, "eye": 2}  # others are SIDE, or 0.5 if they are floats

# Vulkan's numbers. Formats have four channels of 32 bits.
DESCRIPTORS = {"sampler": 0, "sampled image": 2, "storage image": 3, "uniform texel buffer": 4}
DESCRIPTORS |= {"storage texel buffer": 5, "uniform buffer": 6, "storage buffer": 7}
FORMATS = {"uint": 107, "int": 108, "float": 109}
COMPUTE = 0x20


def line(*words: object) -> str:
    return " ".join(f"x{w.hex()}" if isinstance(w, bytes) else str(w) for w in words) + "\n"


def words_of(layout: Json, offset: int = 0) -> Iterator[tuple[int, str, bool]]:
    """The offset and the name of each word of a type, and whether it is of a float."""
    for member in layout.get("members", []):
        yield from words_of(member, offset + member["offset"])
    for index in range(max(layout["count"], 1) if "element" in layout else 0):
        yield from words_of(layout["element"], offset + index * layout["stride"])
    if "members" not in layout and "element" not in layout:
        for at in range(offset, offset + layout["size"] - 3, 4):
            yield at, layout.get("name", ""), bool(re.match("float|half", layout["type"]))


def uniform_bytes(layout: Json) -> bytes:
    data = bytearray(layout["size"] + 16)
    for offset, name, is_float in words_of(layout):
        value = UNIFORMS.get(name, 0.5 if is_float else SIDE)
        struct.pack_into("f" if is_float else "I", data, offset, value)
    return bytes(data)


def filler(size: int, is_float: bool) -> bytes:
    """Floats from 0 to 1, or else zeros, which are safe as indices and counts."""
    chance = random.Random(1)
    piece = struct.pack("1021f", *(chance.random() * is_float for _ in range(1021)))
    return (piece * (size // len(piece) + 1))[:size]


def describe(resource: Json, number: int, side: int) -> tuple[str, str]:
    """The commands that make a resource, for the runner and for lavapipe."""
    kind, name, size = resource["kind"], resource["type"], 16 * side * side
    if kind == "sampler" and name == "SamplerState":
        return line("sampler", number, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0), line("sampler 1 0")
    if kind in ("uniform buffer", "storage buffer"):
        layout = resource.get("layout", {"size": 4, "type": "uint"})
        are_floats = all(is_float for _, _, is_float in words_of(layout))
        data = uniform_bytes(layout) if kind == "uniform buffer" else filler(size, are_floats)
        return line("buffer", number, 0, len(data), data), line("buffer 0", data)
    shape = re.fullmatch(r"(?:RW)?(Texture2D|Buffer)<(?:.norm )?(uint|int|float)\d?>", name)
    if not shape or resource.get("format", "unknown") != "unknown":
        raise LeftOutError(name)
    texel, data = FORMATS[shape[2]], filler(size, shape[2] == "float")
    if shape[1] == "Buffer":
        return line("buffer", number, texel, size, data), line("buffer", texel, data)
    image = line("image", number, texel, 16, 1, 0, side, side, 1, 1, 1, 1)
    return image + line("write", number, data), line("image 1", texel, side, side, 1, data)


@dataclass
class Sides:
    """Times processes on each side, for one shader after another."""

    bench: Bench

    def seconds(self, command: Command, script: str = "", runs: int = RUNS) -> float:
        """Its CPU time, over all its threads. The script is in a file, and on standard input."""
        path = self.bench.scratch / "script"
        path.write_text(script)
        return min(self.bench.measure(command, path).seconds for _ in range(runs))

    def compile(self, shader: Shader, name: str, flags: list[str]) -> float:
        output = self.bench.scratch / name
        more = [
            "--bindings=unique",
            "-fspv-use-unknown-image-format",
            *flags,
            "-Fo",
            str(output),
            "--reflect",
            f"{output}.json",
        ]
        return self.seconds([self.bench.build / "hlspv", *shader.dxc_arguments(), *more])

    def reflection(self, name: str) -> Json:
        module: Json = json.loads((self.bench.scratch / f"{name}.json").read_text())["modules"][0]
        return module

    def script(self, name: str, side: int) -> str:
        """All but the dispatch, for the side whose module has this name."""
        module, path = self.reflection(name), self.bench.scratch / name
        entry, is_ours = module["entries"][0]["name"], name == "runner"
        objects = ""
        job = line("shader", COMPUTE, entry, path.read_bytes())
        if is_ours:
            job = line("pipeline") + line("shader", COMPUTE, path, entry, 0)
        live = [resource for resource in module["resources"] if resource["live"]]
        for resource in (each for each in live if each["kind"] == "push constants"):
            job += line("push", uniform_bytes(resource["layout"])[:128])
        bound = (each for each in live if each["kind"] != "push constants")
        for number, resource in enumerate(bound, 1):
            objects += describe(resource, number, side)[not is_ours]
            where = resource["set"], resource["binding"], DESCRIPTORS[resource["kind"]]
            pair = (0, number) if resource["kind"] == "sampler" else (number, 0)
            job += line("bind", *where, *[1] * is_ours, 1, *pair)
        return objects + job + "compute\n" * is_ours

    def runner(self, side: int, groups: tuple[int, int], runs: int = RUNS) -> float:
        files = [self.bench.scratch / name for name in ("script", "results")]
        script = self.script("runner", side) + line("dispatch", *groups, 1)
        return self.seconds([self.bench.build / "Test/vkrun_cpu", *files], script, runs)

    def lavapipe(self, side: int, groups: tuple[int, int], times: int = 1) -> float:
        script = self.script("lavapipe", side) + line("repeat", times - 1, "dispatch", *groups, 1)
        return self.seconds([self.bench.build / "Test/player", "--no-validation"], script)

    def throughput(self) -> tuple[float, float]:
        """Each side's seconds for a dispatch, less those of a process that runs one group."""
        modes = self.reflection("runner")["entries"][0]["modes"]
        x, y, _ = next(mode["operands"] for mode in modes if mode["name"] == "LocalSize")
        groups = (max(SIDE // x, 1), max(SIDE // y, 1)) if y > 1 else (SIDE * SIDE // x, 1)
        idle = self.runner(SIDE, (1, 1))
        trial = (max(groups[0] // 16, 1), groups[1])
        if 16 * (self.runner(SIDE, trial, runs=1) - idle) > LONGEST:
            groups = trial
        ours = self.runner(SIDE, groups) - idle
        times = max(REPEATS, int(REPEATS * 0.2 / max(ours, SHORTEST / 10)))
        return ours, (self.lavapipe(SIDE, groups, times) - self.lavapipe(SIDE, (1, 1))) / times

    def measure(self, shader: Shader) -> list[float]:
        """The seconds of a first result and of a dispatch, each for the runner and lavapipe."""
        ours = self.compile(shader, "runner", AS_HLSPV_RUN) + self.runner(SMALL_SIDE, (1, 1))
        theirs = self.compile(shader, "lavapipe", []) + self.lavapipe(SMALL_SIDE, (1, 1))
        return [ours, theirs, *self.throughput()]

    def tests(self, count: int) -> float:
        path = self.bench.scratch / "tests.hlsl"
        text = "#include <hlspv/test.h>\nint wrap(int i, int n) { return (i % n + n) % n; }\n"
        for i in range(count):
            text += f"TEST(t{i}) {{ CHECK_EQUAL(wrap(-{i}, 7), {-i % 7}); "
            text += f"CHECK_NEAR(sqrt({i * i}.0), {i}.0, 0.01); }}\n"
        path.write_text(text)
        return self.seconds([self.bench.build / "hlspv", "test", path])


def print_figures(title: str, rows: list[list[float]]) -> None:
    """Geometric means. A dispatch that is too short to time counts only for its first result."""
    timed = [row for row in rows if row[2] > SHORTEST / 10 and row[3] > 0]
    cells = [str(len(rows)), f"{geometric_mean(row[0] for row in rows) * 1e3:.1f}"]
    cells.append(f"{geometric_mean(row[1] / row[0] for row in rows):.0f}x")
    if timed:
        cells.append(f"{geometric_mean(row[2] for row in timed) * 1e3:.1f}")
        cells.append(f"{geometric_mean(row[3] / row[2] for row in timed):.2f}")
    print_row(title, *cells)


def print_table(sides: Sides, shaders: list[Shader], most: int) -> None:
    first, dispatch = ["first result, ms", "lavapipe's"], ["dispatch, ms", "of lavapipe's speed"]
    print_headings("shaders", "count", *first, *dispatch)
    for path in OWN_SHADERS:
        own = Shader(str(path))
        print_figures(f"`{path.name}`", [sides.measure(own)])
    every = []
    for project in sorted({shader.project for shader in shaders}):
        members = [shader for shader in shaders if shader.project == project]
        rows: list[list[float]] = []
        random.Random(1).shuffle(members)
        while members and len(rows) < most:
            shader = members.pop()
            try:
                rows.append(sides.measure(shader))
            except LeftOutError as reason:
                print(f"left out: {shader.path}: {reason}".strip(), file=sys.stderr)
        if rows:
            print_figures(project, rows)
        every += rows
    if every:
        print_figures("**all the projects**", every)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", help="of shaders")
    parser.add_argument("--build", type=Path, default=HERE.parent / "build", help="a Release one")
    parser.add_argument("--only", nargs="+", metavar="PROJECT", help="measure only these")
    parser.add_argument("--most", type=int, default=2, help="shaders of each project; default: 2")
    options = parser.parse_args()
    for program in ("hlspv", "Test/player", "Test/vkrun_cpu"):
        existing(options.build / program, f"build {program}, or name its folder with --build")
    shaders = []
    if options.folder:
        listing = existing(options.folder / "shaders.txt", f"{options.folder} has no shaders.txt")
        shaders = [each for each in read_shaders(listing) if each.profile.startswith("cs_")]
        shaders = [each for each in shaders if not options.only or each.project in options.only]
    use_one_core()
    os.environ.update(MESA_SHADER_CACHE_DISABLE="true", VKRUN_CHECKS="d3d", VKRUN_WAVE_SIZE="32")
    with tempfile.TemporaryDirectory() as scratch:
        sides = Sides(Bench(options.folder or HERE, options.build, Path(scratch)))
        print_table(sides, shaders, options.most)
        for count in (100, 1000, 10000):
            print(f"{count} tests: {sides.tests(count) * 1e3:.1f} ms")


if __name__ == "__main__":
    main()
