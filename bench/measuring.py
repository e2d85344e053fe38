"""What the parts of the benchmark share: shaders, the compilers, measuring, and tables."""

import os
import shlex
import shutil
import struct
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import generated

HERE = Path(__file__).resolve().parent
RELEASE, RELEASE_COMMIT = "0.1.0", "e909bbc84ad5b090db96cf53e106aef102c846e7"
STAGES = {"vs": "vert", "hs": "tesc", "ds": "tese", "gs": "geom", "ps": "frag", "cs": "comp"}
# OpSourceContinued to OpLine, OpNoLine and OpModuleProcessed.
DEBUG_OPCODES = {2, 3, 4, 5, 6, 7, 8, 317, 330}

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Shader:
    folder: Path
    profile: str
    entry: str
    path: str
    flags: tuple[str, ...] = ()
    peers: str = "both"

    def dxc_flags(self) -> list[str]:
        entry = [] if self.entry == "-" else ["-E", self.entry]
        return ["-spirv", "-T", self.profile, *entry, *self.flags]

    def dxc_arguments(self) -> list[str]:
        return [*self.dxc_flags(), self.path]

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

    @property
    def project(self) -> str:
        return self.path.partition("/")[0]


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
    return [Shader(folder, row[0], row[1], row[3], tuple(row[4:]), row[2]) for row in rows]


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


def build_release(folder: Path) -> Path:
    """Builds the released commit of this repository, once. Returns the folder that has it."""
    source, build = folder / "source", folder / "build"
    if not source.exists():
        git: Command = ["git", "-C", HERE.parent, "archive", RELEASE_COMMIT]
        archive = subprocess.run(git, stdout=subprocess.PIPE, check=True).stdout
        source.mkdir(parents=True)
        subprocess.run(["tar", "-x", "-C", source], input=archive, check=True)
    steps: list[Command] = [
        ["cmake", "-S", source, "-B", build, "-DCMAKE_BUILD_TYPE=Release", "-DHLSPV_TESTS=OFF"],
        ["cmake", "--build", build, "-j", "--target", "hlspv", "hlspv_shared"],
    ]
    for step in steps:
        subprocess.run(step, stdout=subprocess.DEVNULL, check=True)
    return build


class Bench:
    def __init__(self, builds: dict[str, Path], scratch: Path, runs: int, engine: str) -> None:
        self.builds = builds
        self.scratch = scratch
        self.runs = runs
        self.engine = engine
        self.output = scratch / "out.spv"
        self.compilers = {name: self.install(build / "hlspv") for name, build in builds.items()}
        for name, program in ("glslang", "glslangValidator"), ("DXC", "dxc"):
            path = shutil.which(program)
            if path and Path(path).resolve().name != "hlspv":
                self.compilers[name] = Path(path)
        self.measurer = self.make("measure.c", "-static")
        self.cores = sorted(os.sched_getaffinity(0))
        self.keep_to_cores(1)

    def keep_to_cores(self, count: int) -> None:
        """Programs that take turns tend to get a core each, and cores can differ in speed."""
        os.sched_setaffinity(0, self.cores[:count])

    def install(self, program: Path) -> Path:
        """A fresh copy. The file that a linker wrote piecemeal can take a tenth longer to start."""
        return Path(shutil.copy(program, tempfile.mkdtemp(dir=self.scratch)))

    def make(self, source: str, *flags: str | Path) -> Path:
        program = Path(tempfile.mkdtemp(dir=self.scratch), Path(source).stem)
        compiler = ["c++", "-std=c++17"] if source.endswith(".cpp") else ["cc"]
        subprocess.run([*compiler, "-O2", HERE / source, "-o", program, *flags], check=True)
        return self.install(program)

    def measure(self, command: Command, folder: Path, runs: int = 0) -> Cost | None:
        figures = output_of([self.measurer, str(runs or self.runs), self.output, *command], folder)
        if figures is None:
            return None
        cpu, wall, memory = map(float, figures.split())
        module = self.output.read_bytes() if self.output.exists() else b""
        return Cost(cpu, wall, memory, size_without_names(module) if any(module[:4]) else 0)

    def must_measure(self, command: Command, folder: Path) -> Cost:
        """One run, of a command that has to succeed."""
        return self.measure(command, folder, runs=1) or sys.exit(f"{command[0]} failed")

    def compile(self, name: str, shader: Shader, runs: int = 0) -> Cost | None:
        """The other compilers take so long that one run is steady enough."""
        arguments = [*shader.dxc_arguments(), "-Fo"]
        if name == "glslang":
            arguments = ["-D", "-V", "--quiet", "-S", shader.stage, "-e", shader.entry]
            arguments += [*shader.glslang_flags(), shader.path, "-o"]
        command: Command = [self.compilers[name], *arguments, self.output]
        return self.measure(command, shader.folder, runs=runs if name in self.builds else 1)

    def in_turns(self, run: Callable[[str], Cost | None], runs: int) -> dict[str, Cost | None]:
        """Each build's median. They alternate, so that a slow spell falls on both."""
        rounds = [[run(name) for name in self.builds] for _ in range(runs)]
        return {
            name: sorted(column, key=lambda cost: cost.cpu if cost else 0)[len(column) // 2]
            for name, column in zip(self.builds, zip(*rounds, strict=True), strict=True)
        }

    def compile_in_turns(self, shader: Shader) -> dict[str, Cost | None]:
        costs = self.in_turns(partial(self.compile, shader=shader, runs=1), 3 * self.runs)
        return costs | {
            name: self.compile(name, shader) for name in self.compilers if name not in costs
        }

    def write(self, files: generated.Files) -> Shader:
        folder = Path(tempfile.mkdtemp(dir=self.scratch))
        for name, text in files.items():
            (folder / name).write_text(text)
        return Shader(folder, "cs_6_0", "main", generated.MAIN)

    def write_list(self, lines: Sequence[Sequence[str]]) -> Path:
        """A batch list, whose lines each get an output in a folder of the list's own."""
        folder = Path(tempfile.mkdtemp(dir=self.scratch))
        commands = [[*words, "-Fo", f"{folder}/{i}.spv"] for i, words in enumerate(lines)]
        (folder / "list").write_text("".join(subprocess.list2cmdline(c) + "\n" for c in commands))
        return folder / "list"

    def batch(self, name: str, lines: Sequence[Sequence[str]], folder: Path, threads: int) -> Cost:
        listing = self.write_list(lines)
        command: Command = [self.compilers[name], "batch", "--force", "-j", str(threads), listing]
        self.keep_to_cores(threads)
        cost = self.must_measure(command, folder)
        self.keep_to_cores(1)
        shutil.rmtree(listing.parent)
        return cost

    def files_read(self, shader: Shader) -> list[str]:
        rule = self.scratch / "out.d"
        command: Command = [self.compilers["hlspv"], *shader.dxc_arguments()]
        output_of([*command, "-MD", "-MF", rule, "-Fo", self.output], shader.folder)
        return shlex.split(rule.read_text().replace("\\\n", " "))[1:]
