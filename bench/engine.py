"""An engine's shaders, which share large headers, by each way that an engine compiles them."""

import subprocess
import sys
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from measuring import HERE, RELEASE, Bench, Shader, ratio, table
from server import processor_seconds
from Test.harness.editor import Editor

EDITED_SHADERS = 8
EDITS = 15


def edit_cpu(bench: Bench, shader: Shader) -> float:
    """The mean, from a change at the end of the file to its diagnostics."""
    editor = Editor(bench.builds["hlspv"] / "hlspv-lsp", shader.folder)
    editor.start()
    source = (shader.folder / shader.path).read_text(encoding="utf-8-sig", errors="replace")
    flags = subprocess.list2cmdline(shader.dxc_flags())
    editor.open(shader.path, f"// hlspv: {flags}\n{source}\nfloat edited0() {{ return 0; }}\n")
    start = processor_seconds(editor)
    for i in range(EDITS):
        diagnostics = editor.replace(shader.path, f"edited{i}(", f"edited{i + 1}(")
        if any(each["severity"] == 1 for each in diagnostics):
            sys.exit(f"the language server refused {shader.path}")
    spent = processor_seconds(editor) - start
    editor.stop()
    return spent / EDITS


def process_cpu(bench: Bench, name: str, shader: Shader) -> float:
    return (bench.compile(name, shader) or sys.exit(f"{name} refused {shader.path}")).cpu


def editing(bench: Bench, shader: Shader) -> tuple[float, float]:
    """An edit, and the release's compilation of that shader alone, without its process."""
    fresh = bench.batch(RELEASE, [shader.dxc_arguments()] * EDITS, shader.folder, 1)
    return edit_cpu(bench, shader), fresh.cpu / EDITS


def measure(bench: Bench, shaders: list[Shader]) -> None:
    shaders = [shader for shader in shaders if shader.project == bench.engine]
    if not shaders:
        print(f"\nThere is no project '{bench.engine}' to measure as an engine.")
        return
    folder, lines = shaders[0].folder, [shader.dxc_arguments() for shader in shaders]
    listing = bench.scratch / "sequence"
    listing.write_text("".join("\t".join(words) + "\n" for words in lines))
    sequence = bench.make("sequence.c", f"-I{HERE.parent}/src", "-ldl")
    library = bench.builds["hlspv"] / "dxc/libdxcompiler.so"

    # They take turns, so that a slow spell of the machine falls on all of them.
    rounds = [
        (
            bench.batch(RELEASE, lines, folder, 1).cpu,
            bench.batch("hlspv", lines, folder, 1).cpu,
            bench.must_measure([sequence, library, listing], folder).cpu,
        )
        for _ in range(bench.runs)
    ]
    old_batch, batch, through_library = (median(column) for column in zip(*rounds, strict=True))
    apart = [
        [process_cpu(bench, name, shader) for name in ("hlspv", RELEASE)] for shader in shaders
    ]
    edits = [editing(bench, shader) for shader in shaders[:: -(-len(shaders) // EDITED_SHADERS)]]

    count = len(shaders)
    figures = {
        "a batch on one thread": (batch / count, old_batch / count),
        "through libdxcompiler": (through_library / count, old_batch / count),
        "an edit in the language server": [sum(c) / len(edits) for c in zip(*edits, strict=True)],
        "one process a shader": [sum(column) / count for column in zip(*apart, strict=True)],
    }
    table(
        f"The {count} shaders of '{bench.engine}': mean CPU ms a shader",
        ["", "hlspv", RELEASE, "hlspv's"],
        *(
            [way, f"{ours * 1e3:.2f}", f"{theirs * 1e3:.2f}", ratio(ours, theirs)]
            for way, (ours, theirs) in figures.items()
        ),
    )
