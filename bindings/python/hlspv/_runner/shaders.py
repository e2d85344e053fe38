"""Loads modules into a runner, and describes their variables."""

from __future__ import annotations

import array
import ctypes
import re
from collections.abc import Mapping
from functools import cached_property
from typing import Any, NoReturn

from .._native import decode, decode_path, encode_name
from .._results import Fault, Site
from . import api
from .layout import Layout, layout_of
from .values import numbers

HEADER_WORDS, DECORATE_OF_FOUR_WORDS, BINDING = 5, 4 << 16 | 71, 33
OUTPUT_SEMANTICS = {
    0: "SV_Position",
    1: "PSIZE",
    3: "SV_ClipDistance",
    4: "SV_CullDistance",
    9: "SV_RenderTargetArrayIndex",
}


class Variable:
    """A resource, a varying or a constant, under the name that `hlspv run` gives it."""

    def __init__(self, native: api.Variable, reflection: Mapping[str, Any]) -> None:
        self.native = native
        self.kind: int = native.kind
        self.name = name_of(native)
        # A module has a second variable to reach a byte-address buffer by another width.
        self.is_view = self.kind == api.STORAGE_BUFFER and self.name.endswith(".words")
        if self.is_view:
            self.name = self.name.removesuffix(".words")
        declared = declared_type(reflection, self.name)
        texel = re.search(r"(?:float|half|int|_t)([1-4]?)>", declared)
        self.channels = int(texel[1] or 1) if texel else 4
        self.is_byte_address = "ByteAddressBuffer" in declared
        self.is_counter = self.name.endswith(".counter")

    @cached_property
    def layout(self) -> Layout:
        """A structured buffer or a counter is a block of one member, and stands for that."""
        if not self.native.type:
            raise ValueError(f"'{self.name}' holds no values")
        layout = layout_of(self.native.type[0], {})
        if len(layout.members) == 1:
            [(offset, member)] = layout.members.values()
            if not offset and (member.is_open or self.is_counter):
                return member
        return layout


def name_of(variable: api.Variable) -> str:
    name = re.sub(r"^(in|out)\.var\.", "", decode(variable.name))
    if variable.kind == api.OUTPUT and variable.location == api.BUILT_IN:
        name = OUTPUT_SEMANTICS.get(variable.built_in, name)
    unnamed = {
        api.PUSH_CONSTANTS: "push_constants",
        api.INPUT: f"input{variable.location}",
        api.OUTPUT: f"target{variable.location}",
        api.SPECIALIZATION: f"constant{variable.location}",
    }.get(variable.kind, f"set{variable.set}_binding{variable.binding}")
    return re.sub(r"^counter\.var\.(.*)", r"\1.counter", name) or unnamed


def declared_type(reflection: Mapping[str, Any], name: str) -> str:
    """SPIR-V does not say how wide a texel was declared, or that a buffer is of bytes."""
    resources = reflection.get("resources", ())
    return next((each.get("type", "") for each in resources if each["name"] == name), "")


def site_of(pointer: Any) -> Site | None:
    if not pointer:
        return None
    site = pointer[0]
    x, y, z = site.thread
    return Site(decode_path(site.file) if site.file else None, site.line, site.column, (x, y, z))


class Runner:
    """Owns the programs that are loaded, and so the native part of their variables."""

    handle = 0
    destroy = api.destroy  # At exit, the module's names may go before its objects do.

    def __init__(self) -> None:
        self.handle = api.create()
        if not self.handle:
            raise MemoryError
        self.bindings: set[int] = set()

    def __del__(self) -> None:
        if self.handle:
            self.destroy(self.handle)

    def __reduce__(self) -> NoReturn:
        """A copy would have the same handle, and destroy it a second time."""
        raise TypeError("a Program cannot be copied or pickled; make another from its shader")

    def check(self, was_called: bool) -> None:
        """Raises the fault of the last call, if it had one."""
        if not was_called:
            raise MemoryError
        if pointer := api.fault(self.handle):
            fault = pointer[0]
            sites = site_of(fault.site), site_of(fault.other)
            raise Fault(api.FAULTS[fault.kind], decode(fault.message), *sites)

    def separate_bindings(self, words: array.array[int]) -> None:
        """The runner finds resources by binding, so one that repeats a number is moved."""
        at = HEADER_WORDS
        while at + 3 < len(words) and words[at] >> 16:
            if words[at] == DECORATE_OF_FOUR_WORDS and words[at + 2] == BINDING:
                while words[at + 3] in self.bindings:
                    words[at + 3] = (max(words[at + 3], 1 << 30) + len(self.bindings)) % (1 << 32)
                self.bindings.add(words[at + 3])
            at += words[at] >> 16


class Shader:
    def __init__(
        self, runner: Runner, code: bytes, entry: str | None, reflection: Mapping[str, Any]
    ) -> None:
        if len(code) % 4:
            raise Fault("refused", "the module is not a whole number of words", None, None)
        self.runner, self.reflection = runner, reflection
        self.entry = None if entry is None else encode_name(entry)
        self.words = array.array("I", code)
        runner.separate_bindings(self.words)
        self.load([])
        heaps = [each.name for each in self.variables if each.name.endswith("DescriptorHeap")]
        if len(set(heaps)) < len(heaps):
            raise ValueError("a descriptor heap that is read as several types takes no arrays")
        self.model: int = api.model(self.handle)

    def load(self, constants: list[api.Specialization]) -> None:
        self.handle = ctypes.c_void_p()
        given = api.array(api.Specialization, constants), len(constants)
        words = self.words.buffer_info()
        self.runner.check(api.load(self.runner.handle, *words, self.entry, *given, self.handle))
        self.variables: list[Variable] = []
        while pointer := api.variable_at(self.handle, len(self.variables)):
            self.variables.append(Variable(pointer[0], self.reflection))
        self.variables.sort(key=lambda variable: variable.is_view)

    def specialize(self, values: Mapping[str, float]) -> set[str]:
        """Loads the module again, now that its constants' names are known. Returns those it has."""
        used = [v for v in self.of_kind(api.SPECIALIZATION) if v.name in values]
        constants = []
        for variable in used:
            value = numbers(values[variable.name], variable.layout.dtype, variable.name)
            bits = int.from_bytes(value.reshape(()).tobytes(), "little")
            constants.append(api.Specialization(variable.native.location, bits))
        if constants:
            self.load(constants)
        return {variable.name for variable in used}

    def of_kind(self, *kinds: int) -> list[Variable]:
        return [variable for variable in self.variables if variable.kind in kinds]
