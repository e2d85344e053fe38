"""What the benchmarks share: the cost of a process, taking turns, and printing a table."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from statistics import median

HERE = Path(__file__).resolve().parent

# A run of hlspv is so short that a disturbance can double it. So it is repeated at least so often
# and for at least so long, both before and after another compiler's run, but only until it has
# taken ample time.
LEAST_TURNS, LEAST_SECONDS, AMPLE_SECONDS = 3, 0.2, 0.6

Command = list[str | Path]


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_bytes: float


# Does some work once, and gives its cost.
Trial = Callable[[], Cost]


class LeftOutError(Exception):
    """Something cannot be measured, for the reason given."""


def existing(path: Path, advice: str) -> Path:
    if not path.is_file():
        sys.exit(f"{sys.argv[0]}: {advice}")
    return path.resolve()


def use_one_core() -> None:
    """The cores of a virtual machine can differ in speed, so everything runs on the same one."""
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])


class Bench:
    """Runs commands in the folder of the shaders, and keeps all that they write in another."""

    def __init__(self, folder: Path, build: Path, scratch: Path) -> None:
        self.folder, self.build, self.scratch = folder.resolve(), build.resolve(), scratch
        self.outputs = self.new_folder()
        self.measurer = self.compile_c(HERE / "measure.c", "-static")

    def new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.scratch))

    def write(self, name: str, text: str) -> Path:
        path = self.new_folder() / name
        path.write_text(text, encoding="utf-8")
        return path

    def built(self, name: str) -> Path:
        """A copy, since a file that the linker wrote piecemeal can take a tenth longer to start."""
        if not (self.build / name).is_file():
            raise LeftOutError(f"{self.build} has no {name}")
        return Path(shutil.copy(self.build / name, self.new_folder()))

    def compile_c(self, source: Path, *flags: str | Path) -> Path:
        program = self.new_folder() / source.stem
        subprocess.run(["cc", "-O2", source, "-o", program, *flags], check=True)
        return program

    def measure(self, command: Command, given: Path = Path(os.devnull)) -> Cost:
        """The cost of a command, which finds `outputs` empty and `given` on its standard input."""
        for output in self.outputs.iterdir():
            output.unlink()
        with given.open() as stdin:
            measured: Command = [self.measurer, *command]
            done = subprocess.run(
                measured, cwd=self.folder, stdin=stdin, capture_output=True, check=False
            )
        if done.returncode:
            said = done.stderr.decode(errors="replace").strip()[-300:]
            raise LeftOutError(f"{' '.join(map(str, command))} failed\n{said}")
        return Cost(*map(float, done.stdout.split()))


def take_turns(
    ours: Mapping[str, Trial], theirs: Mapping[str, Trial], seconds: float = LEAST_SECONDS
) -> dict[str, Cost]:
    """The median cost of each trial that succeeds. Each of theirs runs once, and ours take turns
    before and after, so that a slow spell of the machine falls on all."""
    trials = {**ours, **theirs}
    samples: dict[str, list[Cost]] = {name: [] for name in trials}

    def run(names: Iterable[str]) -> None:
        for name in names:
            try:
                samples[name].append(trials[name]())
            except LeftOutError as reason:
                print(f"left out: {name}: {reason}", file=sys.stderr)
                del samples[name]

    def wants_more(costs: list[Cost]) -> bool:
        spent = sum(cost.seconds for cost in costs)
        return spent < (AMPLE_SECONDS if len(costs) < LEAST_TURNS else seconds)

    def repeat_ours() -> None:
        starts = {name: len(samples.get(name, [])) for name in ours}
        while due := [n for n in ours if n in samples and wants_more(samples[n][starts[n] :])]:
            run(due)

    repeat_ours()
    run(theirs)
    repeat_ours()
    return {
        name: Cost(median(c.seconds for c in costs), median(c.peak_bytes for c in costs))
        for name, costs in samples.items()
    }


def print_row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def print_headings(first: str, *others: str) -> None:
    print()
    print_row(first, *others)
    print_row("---", *["---:"] * len(others))
