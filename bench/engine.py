"""An engine's shaders, which share large headers, by each way that an engine compiles them."""

import json
import subprocess
import sys
from pathlib import Path
from statistics import median
from typing import IO, Any

from measuring import HERE, RELEASE, Bench, Shader, ratio, table

EDITED_SHADERS = 8
EDITS = 15


class Editor:
    """A client of the language server."""

    def __init__(self, server: Path, folder: Path) -> None:
        pipe = subprocess.PIPE
        self.process = subprocess.Popen([server], cwd=folder, stdin=pipe, stdout=pipe)
        assert self.process.stdin and self.process.stdout
        self.requests: IO[bytes] = self.process.stdin
        self.replies: IO[bytes] = self.process.stdout
        self.send("initialize", {"rootUri": folder.as_uri(), "capabilities": {}}, id=1)
        self.receive()
        self.send("initialized", {})

    def send(self, method: str, parameters: dict[str, Any], **more: int) -> None:
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": parameters, **more})
        self.requests.write(f"Content-Length: {len(body)}\r\n\r\n{body}".encode())
        self.requests.flush()

    def receive(self) -> Any:
        length = 0
        while header := self.replies.readline().strip():
            if header.lower().startswith(b"content-length:"):
                length = int(header.partition(b":")[2])
        return json.loads(self.replies.read(length))

    def await_diagnostics(self, uri: str) -> None:
        message: Any = {}
        while message.get("params", {}).get("uri") != uri:
            message = self.receive()
        errors = [each for each in message["params"]["diagnostics"] if each["severity"] == 1]
        if errors:
            sys.exit(f"the language server refused {uri}: {errors[0]['message']}")

    def cpu(self) -> float:
        tasks = Path(f"/proc/{self.process.pid}/task").iterdir()
        return sum(int((task / "schedstat").read_text().split()[0]) for task in tasks) / 1e9

    def edit(self, shader: Shader) -> float:
        """The mean CPU time from a change at the end of the file to its diagnostics."""
        path = shader.folder / shader.path
        flags = subprocess.list2cmdline(shader.dxc_flags())
        text = f"// hlspv: {flags}\n{path.read_text(encoding='utf-8-sig', errors='replace')}\n"
        uri = path.as_uri()
        document = {"uri": uri, "languageId": "hlsl", "version": 0, "text": text}
        self.send("textDocument/didOpen", {"textDocument": document})
        self.await_diagnostics(uri)
        start = self.cpu()
        for version in range(1, EDITS + 1):
            change = {"text": f"{text}float edited() {{ return {version}; }}\n"}
            edit = {"textDocument": {"uri": uri, "version": version}, "contentChanges": [change]}
            self.send("textDocument/didChange", edit)
            self.await_diagnostics(uri)
        return (self.cpu() - start) / EDITS

    def close(self) -> None:
        self.requests.close()
        self.process.wait()


def process_cpu(bench: Bench, name: str, shader: Shader) -> float:
    return (bench.compile(name, shader) or sys.exit(f"{name} refused {shader.path}")).cpu


def editing(bench: Bench, shader: Shader) -> tuple[float, float]:
    """An edit, and the release's compilation of that shader alone, without its process."""
    editor = Editor(bench.builds["hlspv"] / "hlspv-lsp", shader.folder)
    ours = editor.edit(shader)
    editor.close()
    return ours, bench.batch(
        RELEASE, [shader.dxc_arguments()] * EDITS, shader.folder, 1
    ).cpu / EDITS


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
