"""An editor's side of the Language Server Protocol, for tests and for the benchmark."""

import json
import subprocess
import threading
from pathlib import Path
from typing import Any

Json = Any

# What an editor of today says that it can do, as far as answers depend on it.
CAPABILITIES = {
    "textDocument": {
        "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix"]}}},
        "completion": {"completionItemKind": {"valueSet": list(range(1, 26))}},
        "documentSymbol": {
            "hierarchicalDocumentSymbolSupport": True,
            "symbolKind": {"valueSet": list(range(1, 27))},
        },
        "hover": {"contentFormat": ["markdown", "plaintext"]},
        "publishDiagnostics": {"relatedInformation": True},
        "rename": {"prepareSupport": True},
        "signatureHelp": {
            "signatureInformation": {"parameterInformation": {"labelOffsetSupport": True}}
        },
    }
}
WATCHING = {
    **CAPABILITIES,
    "workspace": {
        "didChangeWatchedFiles": {"dynamicRegistration": True, "relativePatternSupport": True}
    },
}


class ProtocolError(Exception):
    def __init__(self, error: Json) -> None:
        super().__init__(error["message"])
        self.code = error["code"]


def utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def position_at(text: str, offset: int) -> Json:
    start = text.rfind("\n", 0, offset) + 1
    return {"line": text.count("\n", 0, offset), "character": utf16_length(text[start:offset])}


def offset_at(text: str, position: Json) -> int:
    lines = text.split("\n")
    line = lines[position["line"]].encode("utf-16-le")[: 2 * position["character"]]
    return sum(len(each) + 1 for each in lines[: position["line"]]) + len(line.decode("utf-16-le"))


def apply_edits(text: str, edits: Json) -> str:
    for edit in sorted(edits, key=lambda edit: -offset_at(text, edit["range"]["start"])):
        start, end = (offset_at(text, edit["range"][side]) for side in ("start", "end"))
        text = text[:start] + edit["newText"] + text[end:]
    return text


class Editor:
    """Starts a server. Files are named by their paths from the root."""

    def __init__(self, program: Path, root: Path, *arguments: str, patience: float = 120) -> None:
        self.root = root
        self.process = subprocess.Popen(
            [program, *arguments], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        assert self.process.stdin and self.process.stdout
        self.input, self.output = self.process.stdin, self.process.stdout
        # A server that hangs would otherwise hang its test.
        self.watchdog = threading.Timer(patience, self.process.kill)
        self.watchdog.daemon = True
        self.watchdog.start()
        self.count = 0
        self.texts: dict[str, str] = {}
        self.published: dict[str, Json] = {}
        self.received: list[Json] = []

    def start(
        self,
        capabilities: Json = CAPABILITIES,
        settings: Json = None,
        with_root: bool = True,
        **others: Json,
    ) -> Json:
        result = self.request(
            "initialize",
            rootUri=self.root.as_uri() if with_root else None,
            capabilities=capabilities,
            initializationOptions=settings,
            **others,
        )
        self.notify("initialized")
        return result

    def stop(self) -> int:
        """Returns the server's exit status."""
        self.request("shutdown")
        self.notify("exit")
        return self.wait()

    def wait(self) -> int:
        self.process.communicate()
        self.watchdog.cancel()
        return self.process.returncode

    def send_bytes(self, data: bytes) -> None:
        self.input.write(data)
        self.input.flush()

    def send_body(self, body: bytes) -> None:
        self.send_bytes(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))

    def receive(self) -> Json:
        header = self.output.readline()
        if not header:
            raise EOFError(f"the server ended with status {self.process.wait()}")
        self.output.readline()
        message = json.loads(self.output.read(int(header.split()[1])))
        if message.get("method") == "textDocument/publishDiagnostics":
            self.published[message["params"]["uri"]] = message["params"]["diagnostics"]
        elif "method" in message:
            self.received.append(message)
        return message

    def notify(self, method: str, **parameters: Json) -> None:
        message = {"jsonrpc": "2.0", "method": method, "params": parameters}
        self.send_body(json.dumps(message).encode())

    def request(self, method: str, **parameters: Json) -> Json:
        self.count += 1
        message = {"jsonrpc": "2.0", "id": self.count, "method": method, "params": parameters}
        self.send_body(json.dumps(message).encode())
        while "method" in (answer := self.receive()) or answer["id"] != self.count:
            pass
        if "error" in answer:
            raise ProtocolError(answer["error"])
        return answer["result"]

    def uri(self, name: str) -> str:
        return (self.root / name).as_uri()

    def await_diagnostics(self, name: str) -> Json:
        """Waits for those of the latest version."""
        while True:
            parameters = self.receive().get("params") or {}
            if parameters.get("uri") == self.uri(name) and parameters.get("version") == self.count:
                return parameters["diagnostics"]

    def diagnostics(self, name: str) -> Json:
        """What the file has once the server has caught up, which it does before any answer."""
        self.ask("codeAction", name)
        return self.published[self.uri(name)]

    def open(self, name: str, text: str | None = None) -> Json:
        if text is None:
            text = (self.root / name).read_bytes().decode("utf-8-sig", errors="replace")
        self.texts[name] = text
        self.count += 1
        document = {
            "uri": self.uri(name),
            "languageId": "hlsl",
            "version": self.count,
            "text": text,
        }
        self.notify("textDocument/didOpen", textDocument=document)
        return self.await_diagnostics(name)

    def edit(self, name: str, start: int, end: int, inserted: str) -> Json:
        """Replaces the characters between two offsets, and returns the new diagnostics."""
        text = self.texts[name]
        self.texts[name] = text[:start] + inserted + text[end:]
        change = {"start": position_at(text, start), "end": position_at(text, end)}
        self.count += 1
        self.notify(
            "textDocument/didChange",
            textDocument={"uri": self.uri(name), "version": self.count},
            contentChanges=[{"range": change, "text": inserted}],
        )
        return self.await_diagnostics(name)

    def replace(self, name: str, old: str, new: str) -> Json:
        start = self.texts[name].index(old)
        return self.edit(name, start, start + len(old), new)

    def close(self, name: str) -> None:
        del self.texts[name]
        self.notify("textDocument/didClose", textDocument={"uri": self.uri(name)})

    def ask(self, method: str, name: str, **parameters: Json) -> Json:
        document = {"uri": self.uri(name)}
        return self.request(f"textDocument/{method}", textDocument=document, **parameters)

    def ask_at(self, method: str, name: str, place: str, **parameters: Json) -> Json:
        """The place is a piece of the text, with `‸` where the cursor is."""
        text = self.texts[name]
        offset = text.index(place.replace("‸", "")) + place.index("‸")
        return self.ask(method, name, position=position_at(text, offset), **parameters)
