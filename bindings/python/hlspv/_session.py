"""Runs jobs through the glue. A session has one cache, and serves one job at a time."""

from __future__ import annotations

import enum
import pickle
from collections.abc import Callable, Mapping
from ctypes import CFUNCTYPE, c_char, c_char_p, c_int, c_size_t, c_void_p
from typing import Final, Optional, Union

from ._native import declare, decode_path, encode_name, glue


class Disk(enum.Enum):
    ON_DISK = enum.auto()


ON_DISK: Final = Disk.ON_DISK
"""What an include callback returns to let the compiler look on disk."""

Text = Union[str, bytes]
Includer = Callable[[str], Union[str, bytes, Disk, None]]

# What glue/compile.c writes.
RawModule = tuple[bytes, bytes, Optional[bytes], bytes, Optional[bytes]]
RawDiagnostic = tuple[int, bytes, Optional[bytes], int, int, Optional[bytes]]
RawOutput = tuple[Optional[bytes], bytes]
Reply = tuple[
    int,
    tuple[RawModule, ...],
    bytes,
    tuple[RawDiagnostic, ...],
    tuple[bytes, ...],
    tuple[RawOutput, ...],
]

REFLECTS, HAS_READER, REREADS = 1, 2, 4
FAILED, MISSING, ADDED, LOOK_ON_DISK = range(4)

Reader = CFUNCTYPE(c_int, c_char_p)
_create = declare(glue, "glue_create", c_void_p, Reader)
_destroy = declare(glue, "glue_destroy", None, c_void_p)
_add_file = declare(glue, "glue_add_file", None, c_void_p, c_char_p, c_char_p, c_size_t)
_reply = declare(glue, "glue_reply", c_void_p, c_void_p)
_compile = declare(
    glue, "glue_compile", c_size_t, c_void_p, c_char_p, c_size_t, c_char_p, c_size_t, c_int
)


def encode_text(text: Text) -> bytes:
    if isinstance(text, str):
        return text.encode("utf-8", "surrogateescape")
    if isinstance(text, bytes):
        return text
    raise TypeError(f"a file's text must be str or bytes, not {type(text).__name__}")


class Includes:
    """Puts the compiler's questions to a callback. C cannot pass on an exception, so it is kept."""

    handle: int

    def __init__(self) -> None:
        self.callback: Includer | None = None
        self.errors: list[BaseException] = []

    def read(self, path: bytes) -> int:
        try:
            text = self.callback(decode_path(path)) if self.callback else None
            if text is None:
                return MISSING
            if text is ON_DISK:
                return LOOK_ON_DISK
            data = encode_text(text)
            _add_file(self.handle, path, data, len(data))
        except BaseException as error:
            self.errors.append(error)
            return FAILED
        return ADDED


class Session:
    handle = 0
    destroy = _destroy  # At exit, the module's names may go before its objects do.

    def __init__(self) -> None:
        self.includes = Includes()
        self.reader = Reader(self.includes.read)
        self.handle = self.includes.handle = _create(self.reader)
        if not self.handle:
            raise MemoryError
        self.reply = (c_char * 0)()

    def __del__(self) -> None:
        if self.handle:
            self.destroy(self.handle)

    def run(
        self,
        request: list[str],
        source: bytes | None,
        files: Mapping[str, Text] | None,
        include: Includer | None,
        options: int,
    ) -> Reply:
        """After an exception, the session may hold half a job, and must not be used again."""
        try:
            text = "\0".join(request).encode("utf-8", "surrogateescape")
        except TypeError:
            wrong = next(item for item in request if not isinstance(item, str))
            raise TypeError(f"an argument must be str, not {wrong!r}") from None
        if text.count(0) >= len(request):
            raise ValueError("an argument has a NUL character")
        if files is not None:
            self.add_files(files)
        if include is not None:
            if not callable(include):
                raise TypeError(f"include must be callable, not {type(include).__name__}")
            self.includes.callback = include
            options |= HAS_READER
        capacity = _compile(self.handle, text, len(request), source, len(source or b""), options)
        if include is not None:
            self.includes.callback = None
            if self.includes.errors:
                raise self.includes.errors.pop()
        if not capacity:
            raise MemoryError
        if capacity != len(self.reply):
            self.reply = (c_char * capacity).from_address(_reply(self.handle))
        # The glue wrote every opcode, and a shader's text is only ever counted bytes between them.
        reply: Reply = pickle.loads(self.reply)
        return reply

    def add_files(self, files: Mapping[str, Text]) -> None:
        if not isinstance(files, Mapping):
            raise TypeError(f"files must be a mapping, not {type(files).__name__}")
        for path, text in files.items():
            data = encode_text(text)
            _add_file(self.handle, encode_name(path), data, len(data))
