"""Turns calls into the command's arguments."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, TypedDict, Union

from ._results import CompileError, Error, Module, Result, UsageError
from ._session import REFLECTS, REREADS, Includer, Reply, Session, Text, encode_text

if TYPE_CHECKING:
    from typing_extensions import Unpack

Source = Union[str, bytes, "os.PathLike[str]"]
"""A shader's text, or the path of its file. A str is always text."""

Flags = Union[str, Sequence[str]]
"""The command's flags. One string is split as a response file is."""

Defines = Mapping[str, Union[str, int, float]]


class Options(TypedDict, total=False):
    """The keywords that all ways to compile share. `Compiler.compile` describes them."""

    flags: Flags
    defines: Defines | None
    files: Mapping[str, Text] | None
    include: Includer | None


class Stage(NamedTuple):
    """One shader of a pipeline. `name` is the path that messages and includes give its text."""

    source: Source
    profile: str
    entry: str = "main"
    name: str | None = None


def define_flags(defines: Defines) -> list[str]:
    if not isinstance(defines, Mapping):
        raise TypeError(f"defines must be a mapping, not {type(defines).__name__}")
    flags = []
    for name, value in defines.items():
        if not isinstance(name, str) or not isinstance(value, (str, int, float)):
            raise TypeError(f"a macro needs a name, and text or a number: {name!r}: {value!r}")
        flags += ["-D", f"{name}={int(value) if isinstance(value, bool) else value}"]
    return flags


def literal(path: str) -> str:
    """The same path, in a form that is not taken for a response file."""
    return f"./{path}" if path[:1] == "@" else path


def failure(reply: Reply) -> BaseException:
    status = reply[0]
    if status == 1:
        return CompileError(reply)
    if status == 2:
        return UsageError(reply)
    return MemoryError() if status == 3 else Error("the include callback was interrupted")


class Compiler:
    """Keeps the work done on headers from one call to the next. Any threads may share it.

    `defaults` are flags that those of a call may override. With `reread=False`, an include is read
    from disk once, which is quicker where files do not change while the compiler lives.
    """

    def __init__(self, defaults: str = "", *, reread: bool = True) -> None:
        self._defaults = defaults
        self._options = REREADS if reread else 0
        self._idle: list[Session] = []

    def __getstate__(self) -> dict[str, Any]:
        """A copy, such as a pool of processes makes, has the settings and an empty cache."""
        return {**self.__dict__, "_idle": []}

    def _run(
        self,
        request: list[str],
        source: bytes | None,
        files: Mapping[str, Text] | None,
        include: Includer | None,
        reflect: bool,
    ) -> Reply:
        # A list's pop and append are atomic, so each running call has a session to itself.
        try:
            session = self._idle.pop()
        except IndexError:
            session = None
        session = session or Session()
        options = self._options | REFLECTS if reflect else self._options
        reply = session.run(request, source, files, include, options)
        self._idle.append(session)
        if reply[0]:
            raise failure(reply)
        return reply

    def _request(self, flags: Flags, defines: Defines | None) -> list[str]:
        request = (
            [self._defaults, flags] if isinstance(flags, str) else [self._defaults, "", *flags]
        )
        return request if defines is None else request + define_flags(defines)

    def compile(
        self,
        source: Source,
        profile: str | None = None,
        entry: str | None = None,
        *,
        name: str = "shader.hlsl",
        reflect: bool = False,
        flags: Flags = "",
        defines: Defines | None = None,
        files: Mapping[str, Text] | None = None,
        include: Includer | None = None,
    ) -> Module:
        """Compiles one shader, or raises CompileError. `profile` and `entry` are -T and -E.

        `name` is the path that messages and includes give a source that is text. `files` are found
        before those on disk. `include` takes the disk's place: it gets each path at which an
        #include may be, and returns the text, None, or ON_DISK. What it raises, this raises.
        """
        request = self._request(flags, defines)
        if profile is not None:
            request += ("-T", profile)
        if entry is not None:
            request += ("-E", entry)
        if isinstance(source, (str, bytes)):
            text = encode_text(source)
        else:
            name, text = os.fspath(source), None
        request += ("--", literal(name))
        reply = self._run(request, text, files, include, reflect)
        if not reply[1]:
            raise ValueError("these flags make no module; invoke() returns other outputs")
        return Module(reply, 0)

    def reflect(
        self,
        source: Source,
        profile: str | None = None,
        entry: str | None = None,
        *,
        name: str = "shader.hlsl",
        **options: Unpack[Options],
    ) -> dict[str, Any]:
        """Compiles a shader, and returns its entries, resources and layouts."""
        return self.compile(source, profile, entry, name=name, reflect=True, **options).reflection

    def link(
        self,
        stages: Iterable[Stage],
        *,
        reflect: bool = False,
        flags: Flags = "",
        defines: Defines | None = None,
        files: Mapping[str, Text] | None = None,
        include: Includer | None = None,
    ) -> list[Module]:
        """Compiles stages so that they agree, and returns their modules in the order they run."""
        request = self._request(flags, defines)
        request[1] = "link " + request[1]
        texts: dict[str, bytes | None] = {}
        for stage in stages:
            if not isinstance(stage, Stage):
                raise TypeError(f"a stage must be a Stage, not {type(stage).__name__}")
            request += ("--stage", stage.profile, stage.entry, literal(name_stage(stage, texts)))
        all_files = {} if files is None else {**files}
        all_files.update((name, text) for name, text in texts.items() if text is not None)
        return Result(self._run(request, None, all_files, include, reflect)).modules

    def invoke(
        self,
        arguments: Flags,
        *,
        reflect: bool = False,
        files: Mapping[str, Text] | None = None,
        include: Includer | None = None,
    ) -> Result:
        """Takes a compiler's command line, and returns what that would write. No file is made."""
        return Result(self._run(self._request(arguments, None), None, files, include, reflect))


def name_stage(stage: Stage, texts: dict[str, bytes | None]) -> str:
    """Returns the stage's path, and adds its text to `texts`. A file on disk has None."""
    if isinstance(stage.source, (str, bytes)):
        name, text = stage.name or "shader.hlsl", encode_text(stage.source)
        if not stage.name and texts.get(name, text) != text:
            name = f"{stage.profile}.hlsl"
    else:
        name, text = os.fspath(stage.source), None
    if texts.setdefault(name, text) != text:
        raise ValueError(f"two stages have different texts named {name!r}")
    return name
