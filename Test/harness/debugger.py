"""Reads a module's debug information as RenderDoc does: its files, its flags and its variables."""

import struct

SOURCE_CONTINUED, SOURCE, STRING, EXT_INST, CONSTANT, MODULE_PROCESSED = 2, 3, 7, 12, 43, 330
GLOBAL, LOCAL, DECLARE, VALUE, DEBUG_SOURCE, CONTINUED, LINE, ENTRY = (
    18,
    26,
    28,
    29,
    35,
    102,
    103,
    107,
)
IMPORT = 11


def text_of(words):
    return struct.pack(f"{len(words)}I", *words).split(b"\0")[0]


def instructions(code):
    words = struct.unpack(f"{len(code) // 4}I", code)
    at = 5
    while at < len(words):
        yield words[at] & 0xFFFF, words[at + 1 : at + (words[at] >> 16)]
        at += words[at] >> 16


class DebugInfo:
    def __init__(self, code):
        self.files = {}  # from a path to its bytes, with the main file first
        self.flags = None
        self.variables = {}  # from an id to a name
        self.parts = set()  # (name, indices...) of each part that is given a value or memory
        self.columns = set()  # (line, first, last)
        self._known, self._set, self._latest = {}, None, None
        for op, operands in instructions(code):
            self._read(op, operands)

    def _add_file(self, path, text):
        self._latest = self._known[path].decode()
        self.files[self._latest] = text

    def _read(self, op, operands):
        if op == STRING:
            self._known[operands[0]] = text_of(operands[1:])
        elif op == CONSTANT:
            self._known[operands[1]] = operands[2]
        elif op == IMPORT and text_of(operands[1:]).startswith(b"NonSemantic.Shader.DebugInfo"):
            self._set = operands[0]
        elif op == SOURCE and len(operands) > 3:
            self._add_file(operands[2], text_of(operands[3:]))
        elif op == SOURCE_CONTINUED:
            self.files[self._latest] += text_of(operands)
        elif op == MODULE_PROCESSED:
            self.flags = text_of(operands).decode().split(" ", 2)[2]
        elif op == EXT_INST and operands[2] == self._set:
            self._read_rich(operands[1], operands[3], operands[4:])

    def _read_rich(self, result, op, operands):
        known = self._known
        if op == DEBUG_SOURCE and len(operands) > 1:
            self._add_file(operands[0], known[operands[1]])
        elif op == CONTINUED:
            self.files[self._latest] += known[operands[0]]
        elif op == ENTRY:
            self.flags = known[operands[3]].decode()
        elif op in (LOCAL, GLOBAL):
            self.variables[result] = known[operands[0]].decode()
        elif op in (VALUE, DECLARE):
            self.parts.add((self.variables[operands[0]], *(known[id] for id in operands[3:])))
        elif op == LINE:
            self.columns.add((known[operands[1]], known[operands[3]], known[operands[4]]))

    def unpack(self, folder):
        """Writes the files into the folder, and returns the arguments that compile them there."""
        for path, text in self.files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(text)
        (folder / "flags.rsp").write_text(self.flags)
        return ["@flags.rsp", next(iter(self.files))]
