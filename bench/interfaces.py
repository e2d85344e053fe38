"""The ways to compile a project. An interface is set up once, and then makes trials of shaders.

A worker is a program of bench/workers, which compiles through a library or a binding. Its last
argument is a list, where a line has the arguments of one shader, in ASCII and separated by tabs,
with its file last.
"""

import json
import os
import shlex
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from measuring import HERE, Bench, Command, Cost, LeftOutError, Trial
from shaders import Shader

ROOT, WORKERS = HERE.parent, HERE / "workers"

Interface = Callable[[list[Shader]], Trial]


def prepare(command: Command, folder: Path = ROOT, **variables: str) -> None:
    """Runs a step that is not timed. Its tool may well be missing."""
    environment = {**os.environ, **variables}
    try:
        subprocess.run(command, cwd=folder, env=environment, stdout=sys.stderr, check=True)
    except (OSError, subprocess.CalledProcessError) as error:
        raise LeftOutError(error) from error


def processes(bench: Bench, program: Path) -> Interface:
    """A process for each shader. The memory is that of the largest."""

    def run(shaders: list[Shader]) -> Cost:
        output = bench.outputs / "out.spv"
        costs = [bench.measure([program, *s.dxc_arguments(), "-Fo", output]) for s in shaders]
        return Cost(sum(cost.seconds for cost in costs), max(cost.peak_bytes for cost in costs))

    return lambda shaders: partial(run, shaders)


def worker(bench: Bench, *command: str | Path) -> Interface:
    def trial(shaders: list[Shader]) -> Trial:
        lines = "".join("\t".join(shader.dxc_arguments()) + "\n" for shader in shaders)
        return partial(bench.measure, [*command, bench.write("list", lines)])

    return trial


def dxcompiler(bench: Bench, library: Path) -> Interface:
    return worker(bench, bench.compile_c(WORKERS / "dxcompiler.c", "-ldl"), library)


def batch_list(bench: Bench, shaders: list[Shader]) -> Path:
    lines = (f"{shlex.join(s.dxc_arguments())} -Fo {i}.spv\n" for i, s in enumerate(shaders))
    return bench.write("shaders.list", "".join(lines))


def batch(bench: Bench) -> Interface:
    command: Command = [bench.built("hlspv"), "batch", "-j1", "--force", "--into", bench.outputs]
    return lambda shaders: partial(bench.measure, [*command, batch_list(bench, shaders)])


def golden(bench: Bench) -> Interface:
    """A check against golden files that are up to date."""
    command: Command = [bench.built("hlspv"), "golden", "-j1", "--must-compile", "--list"]

    def trial(shaders: list[Shader]) -> Trial:
        check: Command = [*command, batch_list(bench, shaders), bench.new_folder()]
        bench.measure([*check, "--update"])
        return partial(bench.measure, check)

    return trial


def editor_session(folder: Path, shaders: list[Shader]) -> str:
    """What an editor sends to open and close each file in turn. The server publishes a file's
    diagnostics before it answers a request, so one stands in for the editor's waiting."""
    messages: list[str] = []

    def send(method: str, is_request: bool = False, **parameters: object) -> None:
        number = {"id": len(messages)} if is_request else {}
        body = json.dumps({"jsonrpc": "2.0", **number, "method": method, "params": parameters})
        messages.append(f"Content-Length: {len(body)}\r\n\r\n{body}")

    send("initialize", True, rootUri=(folder / shaders[0].project).as_uri(), capabilities={})
    send("initialized")
    for path in dict.fromkeys(folder / shader.path for shader in shaders):
        document = {"uri": path.as_uri()}
        text = path.read_bytes().decode("utf-8-sig", errors="replace")
        send("textDocument/didOpen", textDocument={**document, "version": 1, "text": text})
        send("textDocument/codeAction", True, textDocument=document)
        send("textDocument/didClose", textDocument=document)
    send("shutdown", True)
    send("exit")
    return "".join(messages)


def server(bench: Bench) -> Interface:
    program = bench.built("hlspv-lsp")

    def trial(shaders: list[Shader]) -> Trial:
        commands = [
            {"directory": str(bench.folder), "arguments": ["hlspv", *shader.dxc_arguments()]}
            for shader in shaders
        ]
        listing = bench.write("commands.json", json.dumps(commands))
        session = bench.write("session", editor_session(bench.folder, shaders))
        return partial(bench.measure, [program, listing], session)

    return trial


def c_library(bench: Bench, mode: str) -> Interface:
    library = bench.built("libhlspv.so.0")
    flags: Command = [f"-I{ROOT}/include", library, f"-Wl,-rpath,{library.parent}"]
    return worker(bench, bench.compile_c(WORKERS / "library.c", *flags), mode)


def python(bench: Bench) -> Interface:
    """The wheel is built around the very library that C uses."""
    target = bench.new_folder()
    pip: Command = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target"]
    prepare([*pip, target, ROOT], HLSPV_BUILT=str(bench.build), PIP_ROOT_USER_ACTION="ignore")
    # Python looks for packages beside the script first.
    script = target / "worker.py"
    script.write_bytes((WORKERS / "python.py").read_bytes())
    return worker(bench, sys.executable, script)


def rust(bench: Bench) -> Interface:
    """The crate compiles its own copy of the C."""
    target, program = ROOT / "build-cargo", bench.new_folder() / "rust"
    cargo: Command = ["cargo", "build", "--quiet", "--release", "--target-dir", target]
    prepare(cargo, ROOT / "bindings/rust")
    crate = f"--extern=hlspv={target}/release/libhlspv.rlib"
    prepare(["rustc", "-O", "--edition=2021", crate, WORKERS / "rust.rs", "-o", program])
    return worker(bench, program)


def npm(bench: Bench) -> Interface:
    prepare([ROOT / "bindings/npm/build"])
    return worker(bench, "node", WORKERS / "npm.mjs")


INTERFACES: dict[str, Callable[[Bench], Interface]] = {
    "process": lambda bench: processes(bench, bench.built("hlspv")),
    "libdxcompiler": lambda bench: dxcompiler(bench, bench.built("dxc/libdxcompiler.so")),
    "batch": batch,
    "golden": golden,
    "server": server,
    "C": partial(c_library, mode="cached"),
    "uncached": partial(c_library, mode="uncached"),
    "Python": python,
    "Rust": rust,
    "npm": npm,
}

# Those that a program calls for one shader at a time.
LIBRARIES = "libdxcompiler", "C", "uncached", "Python", "Rust", "npm"
