#!/usr/bin/python3
"""Checks hlspv-lsp against the command on real shaders: it opens each, and types a few of them.

The folder's shaders.txt has a line `PROFILE ENTRY PEERS PATH FLAGS...` for each shader.
"""

import argparse
import json
import random
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from harness.editor import Editor, Json, position_at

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


def verdict_of(diagnostics: Json) -> str:
    codes = {found.get("code") for found in diagnostics}
    if any(found["severity"] == 1 for found in diagnostics):
        return "show an error"
    if "needs-flags" in codes:
        return "only ask for flags"
    return "compile with guessed macros" if "guessed-macros" in codes else "compile"


def check_guesses(tree: Tree, scratch: Path) -> bool:
    """Opens each file in a copy of the folder that has no list, so that all flags are guessed."""
    copy = scratch / "tree"
    shutil.copytree(tree.folder, copy, ignore=shutil.ignore_patterns("*.list", "hlspv.flags"))
    editor = Editor(tree.build / "hlspv-lsp", copy, patience=3600)
    editor.start()
    counts: Counter[str] = Counter()
    for name in tree.commands:
        verdict = verdict_of(editor.open(name))
        editor.close(name)
        counts[verdict] += 1
        if verdict == "show an error":
            print(f"{name} has an error")
    print(f"of {len(tree.commands)} files,", ", ".join(f"{n} {what}" for what, n in counts.items()))
    return editor.stop() == 0 and not counts["show an error"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--only", default="", help="take only the lines that have this text")
    parser.add_argument("--guess", action="store_true", help="give the server no flags")
    options = parser.parse_args()
    tree = read_tree(options.build.resolve(), options.folder.resolve(), options.only)
    with tempfile.TemporaryDirectory() as scratch:
        if not (check_guesses if options.guess else check)(tree, Path(scratch)):
            sys.exit(1)


if __name__ == "__main__":
    main()
