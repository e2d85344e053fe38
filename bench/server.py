#!/usr/bin/env python3
"""Measures hlspv-lsp on a tree of shaders, or checks it against the command.

The folder's shaders.txt has a line `PROFILE ENTRY PEERS PATH FLAGS...` for each shader.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from Test.harness.editor import Editor, Json, position_at

EDITS = 10_000
ROUNDS = 200
TYPED_FILES = 10
LONGEST_TYPED = 2500
QUESTIONS = "completion", "hover", "signatureHelp", "definition"
OVERVIEWS = "semanticTokens/full", "inlayHint", "documentSymbol"


@dataclass
class Tree:
    build: Path
    folder: Path
    commands: dict[str, list[list[str]]]  # by the path of a shader

    def hlspv(self, arguments: list[str], *more: str) -> subprocess.CompletedProcess[bytes]:
        command = [str(self.build / "hlspv"), *arguments, *more]
        return subprocess.run(command, cwd=self.folder, capture_output=True, check=False)

    def editor(self, scratch: Path) -> Editor:
        entries = [
            {"directory": str(self.folder), "arguments": ["hlspv", *arguments]}
            for commands in self.commands.values()
            for arguments in commands
        ]
        (scratch / "list.json").write_text(json.dumps(entries))
        program = self.build / "hlspv-lsp"
        editor = Editor(program, self.folder, str(scratch / "list.json"), patience=3600)
        editor.start()
        return editor


def read_tree(build: Path, folder: Path, only: str) -> Tree:
    tree = Tree(build, folder, {})
    for line in (folder / "shaders.txt").read_text().splitlines():
        if line and line[0] != "#" and only in line:
            profile, entry, _, path, *flags = line.split()
            named = [] if entry == "-" else ["-E", entry]
            tree.commands.setdefault(path, []).append(["-T", profile, *named, *flags, path])
    return tree


def resident_megabytes(editor: Editor) -> float:
    pages = Path(f"/proc/{editor.process.pid}/statm").read_text().split()[1]
    return int(pages) * os.sysconf("SC_PAGE_SIZE") / 2**20


def processor_seconds(editor: Editor) -> float:
    return int(Path(f"/proc/{editor.process.pid}/schedstat").read_text().split()[0]) / 1e9


def time_process(tree: Tree, arguments: list[str]) -> tuple[float, float]:
    """The wall time and the processor time of one compilation."""
    start = time.perf_counter()
    process = subprocess.Popen(
        [tree.build / "hlspv", *arguments, "-w", "-Fo", os.devnull], cwd=tree.folder
    )
    _, process.returncode, usage = os.wait4(process.pid, 0)
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime


def time_edit(editor: Editor, name: str, number: int) -> tuple[float, float]:
    """Changes a comment before the last brace, so that no two versions are alike."""
    text = editor.texts[name]
    end = text.rindex("}")
    start = text.rfind("/*#", 0, end)
    before, began = processor_seconds(editor), time.perf_counter()
    editor.edit(name, start if start >= 0 else end, end, f"/*#{number}*/")
    return time.perf_counter() - began, processor_seconds(editor) - before


def measure(tree: Tree, scratch: Path) -> None:
    def size(name: str) -> int:
        return len(tree.hlspv(tree.commands[name][0], "-P", "-Fi", "-").stdout)

    name = max(tree.commands, key=size)
    tree.commands = {name: tree.commands[name][:1]}
    editor = tree.editor(scratch)
    editor.open(name)
    rounds = [
        (*time_process(tree, tree.commands[name][0]), *time_edit(editor, name, number))
        for number in range(ROUNDS)
    ]
    process_wall, process_cpu, edit_wall, edit_cpu = (
        1000 * median(c) for c in zip(*rounds, strict=True)
    )
    print(f"{name}, the largest after preprocessing; medians of {ROUNDS}\n")
    print("| | one process | from an edit to its diagnostics | ratio |\n|---|---|---|---|")
    for title, process, edit in ("wall", process_wall, edit_wall), ("CPU", process_cpu, edit_cpu):
        print(f"| {title} time | {process:.2f} ms | {edit:.2f} ms | {edit / process:.2f} |")

    peaks = [0.0] * 5
    for number in range(EDITS):
        time_edit(editor, name, ROUNDS + number)
        part = number * len(peaks) // EDITS
        peaks[part] = max(peaks[part], resident_megabytes(editor))
    print(
        f"\nThe most memory in each fifth of {EDITS} edits, in MB:",
        *(f"{peak:.1f}" for peak in peaks),
    )
    editor.stop()


def command_diagnostics(tree: Tree, name: str) -> set[tuple[int, str]]:
    return {
        (found["line"], found["message"])
        for arguments in tree.commands[name]
        for found in json.loads(
            tree.hlspv(arguments, "--check", "-fdiagnostics-format=json").stderr
        )
        if found.get("file") == name
    }


def shown(diagnostics: Json) -> set[tuple[int, str]]:
    return {(d["range"]["start"]["line"] + 1, d["message"].split("\n")[0]) for d in diagnostics}


def type_file(editor: Editor, name: str, chance: random.Random) -> Json:
    """Asks something now and then, as an editor would. Returns the last diagnostics."""
    editor.open(name)
    source = editor.texts[name].replace("\r\n", "\n")
    found = editor.edit(name, 0, len(editor.texts[name]), "")
    for end, character in enumerate(source):
        found = editor.edit(name, end, end, character)
        if character in ".(:[" or chance.random() < 0.02:
            editor.ask(chance.choice(QUESTIONS), name, position=position_at(source, end + 1))
        if chance.random() < 0.01:
            editor.ask(chance.choice(OVERVIEWS), name)
    editor.close(name)
    return found


def check(tree: Tree, scratch: Path) -> bool:
    editor = tree.editor(scratch)
    wrong = []
    for name in tree.commands:
        errors = [d["message"] for d in editor.open(name) if d["severity"] == 1]
        wrong += [f"{name}: {error}" for error in errors[:1]]
        for method in OVERVIEWS:
            editor.ask(method, name)
        editor.close(name)
    print(f"{len(tree.commands)} files opened, {len(wrong)} with an error", flush=True)

    chance = random.Random(1)
    short = [name for name in tree.commands if (tree.folder / name).stat().st_size < LONGEST_TYPED]
    for name in chance.sample(short, min(TYPED_FILES, len(short))):
        is_same = shown(type_file(editor, name, chance)) == command_diagnostics(tree, name)
        wrong += [] if is_same else [f"{name}: once typed, its diagnostics are not the command's"]
        print(f"typed {name}", flush=True)
    print(*wrong, sep="\n")
    return editor.stop() == 0 and not wrong


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["measure", "check"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--only", default="", help="take only the lines that have this text")
    options = parser.parse_args()
    tree = read_tree(options.build.resolve(), options.folder.resolve(), options.only)
    with tempfile.TemporaryDirectory() as scratch:
        if options.action == "measure":
            measure(tree, Path(scratch))
        elif not check(tree, Path(scratch)):
            sys.exit(1)


if __name__ == "__main__":
    main()
