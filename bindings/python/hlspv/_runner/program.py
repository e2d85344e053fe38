"""Compiles and loads a shader once, and dispatches or draws it any number of times."""

from __future__ import annotations

import ctypes
import os
import threading
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypedDict, Union, get_args

import numpy as np

from .._compiler import Compiler, Options, Stage
from .._native import decode
from .._results import Module
from . import api, drawing
from .resources import Inputs, Resources
from .shaders import Runner, Shader
from .values import Array, Topology, choice, whole

if TYPE_CHECKING:
    from typing_extensions import Unpack

Code = Union[Module, bytes, "os.PathLike[str]"]
Shaders = Union[str, Code, Sequence[Stage], Sequence[Code]]
"""HLSL as text or a path; SPIR-V as a Module, bytes or a .spv path; or a list of two stages."""

Allowed = Literal["index", "outside", "unset", "race", "barrier", "division", "non-uniform"]

# The flags of `hlspv run`, with which the optimizer hides no fault, and each has its line.
COMPILER = Compiler("-O0 --keep-faults -fspv-debug=line --bindings=unique")


class Settings(TypedDict, total=False):
    """The keywords of a run. `Program.run` describes them."""

    groups: int | Sequence[int] | None
    size: tuple[int, int] | None
    vertices: int | None
    instances: int
    topology: Topology
    allow: Collection[Allowed]
    wave_size: int
    max_steps: int
    max_bytes: int
    threads: int


class AllOptions(Options, Settings, total=False):
    name: str
    constants: Mapping[str, float] | None


def is_spirv(shader: object) -> bool:
    is_path = isinstance(shader, os.PathLike)
    return isinstance(shader, (Module, bytes)) or (is_path and str(shader).lower().endswith(".spv"))


def get_modules(
    shader: Any, profile: str | None, entry: str | None, name: str, options: Options
) -> list[Any]:
    if isinstance(shader, (list, tuple)) and not isinstance(shader, Stage):
        if not all(map(is_spirv, shader)):
            return COMPILER.link(shader, reflect=True, **options)
    elif is_spirv(shader):
        shader = [shader]
    else:
        return [COMPILER.compile(shader, profile, entry, name=name, reflect=True, **options)]
    if options:
        raise ValueError(f"SPIR-V is not compiled again, so it takes no {', '.join(options)}")
    return list(shader)


def load(runner: Runner, module: Code, entry: str | None) -> Shader:
    if not isinstance(module, Module):
        code = module if isinstance(module, bytes) else Path(module).read_bytes()
        return Shader(runner, code, entry, {})
    try:
        reflection = module.reflection
    except ValueError:
        reflection = {}
    return Shader(runner, module.code, module.entry or entry, reflection)


def allowed_bits(allow: Collection[Allowed]) -> int:
    kinds = get_args(Allowed)
    words = [allow] if isinstance(allow, str) else allow
    return sum({1 << api.FAULTS.index(kinds[choice(word, Allowed, "allow")]) for word in words})


class Program:
    """A compute, vertex or pixel shader, or the last two together, ready to run.

    `constants` sets specialization constants by name. The other keywords are those of `compile`.
    """

    def __init__(
        self,
        shader: Shaders,
        profile: str | None = None,
        entry: str | None = None,
        *,
        name: str = "shader.hlsl",
        constants: Mapping[str, float] | None = None,
        **options: Unpack[Options],
    ) -> None:
        self._runner, self._lock = Runner(), threading.Lock()
        modules = get_modules(shader, profile, entry, name, options)
        self._shaders = [load(self._runner, module, entry) for module in modules]
        models = {each.model: each for each in self._shaders}
        self._vertex, self._pixel = models.get(api.VERTEX_MODEL), models.get(api.PIXEL_MODEL)
        if len(modules) != (2 if self._vertex and self._pixel else 1):
            raise ValueError("a program is one shader, or a vertex and a pixel shader")
        unused = set(constants or ())
        for each in self._shaders:
            unused -= each.specialize(constants or {})
        if unused:
            raise ValueError(f"the shader uses no specialization constant {unused.pop()!r}")
        self._variables = [each for shader in self._shaders for each in shader.variables]

    def dtype(self, name: str) -> np.dtype[Any]:
        """The type of a block, or of a buffer's element."""
        for variable in self._variables:
            if variable.name == name:
                layout = variable.layout
                return np.dtype(
                    (layout.dtype, layout.shape[1:] if layout.is_open else layout.shape)
                )
        raise KeyError(name)

    def run(
        self,
        inputs: Mapping[Any, Any] | None = None,
        *,
        groups: int | Sequence[int] | None = None,
        size: tuple[int, int] | None = None,
        vertices: int | None = None,
        instances: int = 1,
        topology: Topology = "triangles",
        allow: Collection[Allowed] = (),
        wave_size: int = 32,
        max_steps: int = 0,
        max_bytes: int = 0,
        threads: int = 0,
    ) -> dict[Any, Array]:
        """Returns what the shader may write, by name, or raises Fault. The inputs are not changed.

        A compute shader takes `groups`, which is one by default. A pixel shader takes `size`, as
        (width, height), and a vertex shader the next three. `allow` names faults to go on past.
        `max_steps` bounds one wave, `max_bytes` the runner's own memory, and `threads` the host's;
        zero is the default of `hlspv run`. What printf writes is printed.
        """
        state = api.State(
            allowed=allowed_bits(allow),
            wave_size=whole(wave_size, "wave_size"),
            most_steps=whole(max_steps, "max_steps", 64),
            most_bytes=whole(max_bytes, "max_bytes", 64),
            thread_count=whole(threads, "threads") or os.cpu_count() or 1,
        )
        is_compute = not (self._vertex or self._pixel)
        if groups is not None and not is_compute:
            raise ValueError("groups is for a compute shader")
        if (size is None) == bool(self._pixel):
            raise ValueError("a pixel shader needs size=(width, height), and no other takes it")
        if not self._vertex and (vertices, instances, topology) != (None, 1, "triangles"):
            raise ValueError("vertices, instances and topology are for a vertex shader")
        given = Inputs({} if inputs is None else inputs)
        if is_compute:
            return self._dispatch(given, state, 1 if groups is None else groups)
        width, height = (whole(side, "size") for side in ((1, 1) if size is None else size))
        draw = api.Draw(
            topology=choice(topology, Topology, "topology"),
            instance_count=whole(instances, "instances"),
            is_front_clockwise=True,
            viewport=(0, 0, width, height, 0, 1),
            width=width,
            height=height,
        )
        return self._draw(given, state, draw, vertices)

    def _dispatch(self, inputs: Inputs, state: api.State, groups: Any) -> dict[Any, Array]:
        counts = [whole(count, "groups") for count in (groups if np.ndim(groups) else [groups])]
        if not 1 <= len(counts) <= 3:
            raise ValueError(f"groups has one to three numbers, not {len(counts)}")
        triple, group = api.Triple(*[*counts, 1, 1][:3]), api.Triple()
        program = self._shaders[0].handle
        api.group_size(program, group)
        x, y, z = (count * side for count, side in zip(triple, group))
        return self._execute(
            Resources(self._variables, inputs, (x, y, z)),
            state,
            lambda: api.dispatch(self._runner.handle, program, state, triple),
        )

    def _draw(
        self, inputs: Inputs, state: api.State, draw: api.Draw, vertices: int | None
    ) -> dict[Any, Array]:
        resources = Resources(self._variables, inputs, (draw.width, draw.height, 1))
        if self._vertex:
            draw.vertex = self._vertex.handle
            count = drawing.add_attributes(draw, resources, self._vertex)
            count = count if vertices is None else vertices
            draw.vertex_count = whole(3 if count is None else count, "vertices")
        if self._pixel:
            draw.pixel = self._pixel.handle
            drawing.add_targets(draw, resources, self._pixel)
            drawing.add_depth(draw, resources)
        elif self._vertex:
            drawing.add_captures(draw, resources, self._vertex)
        return self._execute(resources, state, lambda: api.draw(self._runner.handle, draw, state))

    def _execute(
        self, resources: Resources, state: api.State, call: Callable[[], bool]
    ) -> dict[Any, Array]:
        """Runs on another thread, so that this one can take an interrupt and cancel the run."""
        resources.inputs.check()
        resources.fill(state)
        lines: list[bytes] = []
        errors: list[Exception] = []
        is_cancelled, is_done = ctypes.c_int(), threading.Event()
        state.print = api.Print(lambda user, site, text: lines.append(text))
        state.progress, state.user = api.is_cancelled, ctypes.addressof(is_cancelled)

        # After an interrupt the thread outlives this call, so it holds the memory and the lock.
        def work(*memory: object) -> None:
            try:
                with self._lock:
                    self._runner.check(call())
            except Exception as error:
                errors.append(error)
            is_done.set()

        try:
            threading.Thread(target=work, args=[resources, is_cancelled], daemon=True).start()
            while not is_done.wait(0.1):
                pass
        finally:
            is_cancelled.value = 1
        for line in lines:
            print(decode(line).removesuffix("\n"))
        if errors:
            raise errors.pop().with_traceback(None)
        return {name: fetch() for name, fetch in resources.results.items()}


def run(
    shader: Shaders,
    profile: str | None = None,
    inputs: Mapping[Any, Any] | None = None,
    *,
    entry: str | None = None,
    **options: Unpack[AllOptions],
) -> dict[Any, Array]:
    """Runs a shader once. The keywords are those of `Program` and of `Program.run`."""
    rest: dict[str, Any] = dict(options)
    settings = {key: rest.pop(key) for key in Settings.__annotations__ if key in rest}
    return Program(shader, profile, entry, **rest).run(inputs, **settings)
