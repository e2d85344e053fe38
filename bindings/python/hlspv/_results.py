"""What a compilation gives or raises. Text is decoded only when it is asked for."""

from __future__ import annotations

from typing import Any, Literal, NamedTuple

from ._native import decode, decode_path
from ._session import Reply

Severity = Literal["error", "warning", "note", "help"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "note", "help")


class Diagnostic(NamedTuple):
    """A note or a help adds to the error or warning before it."""

    severity: Severity
    message: str
    path: str | None
    line: int
    column: int
    """From 1, in bytes."""
    group: str | None
    """What follows -Wno-."""


class Report:
    """What a job has to say, whether or not it succeeded."""

    __slots__ = ()
    _reply: Reply

    @property
    def messages(self) -> str:
        """The diagnostics as the command prints them."""
        return decode(self._reply[2])

    @property
    def diagnostics(self) -> list[Diagnostic]:
        return [
            Diagnostic(
                SEVERITIES[severity],
                decode(message),
                decode_path(path) if path else None,
                line,
                column,
                decode(group) if group else None,
            )
            for severity, message, path, line, column, group in self._reply[3]
        ]

    @property
    def dependencies(self) -> list[str]:
        """Each file that was read."""
        return [decode_path(path) for path in self._reply[4]]


class Module(Report):
    """A compiled shader. Its diagnostics are the warnings of the job that made it."""

    __slots__ = ("_raw", "_reply")

    def __init__(self, reply: Reply, index: int) -> None:
        self._reply = reply
        self._raw = reply[1][index]

    @property
    def code(self) -> bytes:
        """The SPIR-V."""
        return self._raw[0]

    @property
    def stage(self) -> str:
        """As in [shader("...")], or "library"."""
        return decode(self._raw[1])

    @property
    def entry(self) -> str | None:
        """Its name in the module; None for a library."""
        return decode(self._raw[2]) if self._raw[2] else None

    @property
    def target(self) -> str:
        """As `spirv-val --target-env` spells it."""
        return decode(self._raw[3])

    @property
    def reflection(self) -> dict[str, Any]:
        """One of the `modules` of reflection.schema.json."""
        if self._raw[4] is None:
            raise ValueError("this module has no reflection; compile it with reflect=True")
        import json  # It is slow to load, and nothing else needs it.

        module: dict[str, Any] = json.loads(decode(self._raw[4]))["modules"][0]
        return module

    def __bytes__(self) -> bytes:
        return self.code

    def __repr__(self) -> str:
        return f"<hlspv.Module {self.stage} {self.entry!r}, {len(self.code)} bytes>"


class Result(Report):
    """All that one command line made."""

    __slots__ = ("_reply",)

    def __init__(self, reply: Reply) -> None:
        self._reply = reply

    @property
    def modules(self) -> list[Module]:
        return [Module(self._reply, index) for index in range(len(self._reply[1]))]

    @property
    def outputs(self) -> dict[str, bytes]:
        """What the command would write, by path. Standard output is "-"."""
        outputs: dict[str, bytes] = {}
        for path, data in self._reply[5]:
            name = decode_path(path or b"-")
            outputs[name] = outputs.get(name, b"") + data
        return outputs


class Error(Exception):
    """The base of this package's exceptions."""


class CompileError(Error, Report):
    """The shader has an error."""

    def __init__(self, reply: Reply) -> None:
        super().__init__(reply)
        self._reply = reply

    def __str__(self) -> str:
        return self.messages.rstrip()

    def __repr__(self) -> str:
        return f"{type(self).__name__}({str(self)!r})"


class UsageError(CompileError):
    """A flag is wrong, or a file that the arguments name cannot be read."""


class Site(NamedTuple):
    path: str | None
    """None if the module has no line information."""
    line: int
    column: int
    thread: tuple[int, int, int]
    """A compute thread's dispatch id, a pixel, or a vertex and its instance."""

    def __str__(self) -> str:
        place = f"{self.path}:{self.line}:{self.column}, " if self.path else ""
        return f"{place}thread {self.thread}"


class Fault(Error):
    """A run met what a GPU would hide, or the runner refused a module or a request.

    `kind` is "refused", "limit", or one of those that `allow` takes. `other` is the earlier access
    of a race.
    """

    def __init__(self, kind: str, message: str, site: Site | None, other: Site | None) -> None:
        super().__init__(kind, message, site, other)
        self.kind, self.message, self.site, self.other = kind, message, site, other

    def __str__(self) -> str:
        text = f"{self.site}: {self.message}" if self.site else self.message
        return f"{text}; the other access is at {self.other}" if self.other else text
