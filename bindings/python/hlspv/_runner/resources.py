"""Gives each resource of a run its memory, filled from the caller's inputs."""

from __future__ import annotations

import ctypes
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from . import api
from .images import Image, form_of
from .layout import Layout, fetch, length_of, store
from .shaders import Variable
from .values import Array, Sampler, Zeros, native_sampler, whole

MOST_DEFAULT_ELEMENTS = 1 << 26
BYTES = (bytes, bytearray, memoryview)
BUFFERS = (api.UNIFORM_BUFFER, api.STORAGE_BUFFER)
IMAGES = (api.SAMPLED_IMAGE, api.COMBINED_IMAGE, api.STORAGE_IMAGE)


class Inputs:
    """The caller's values. A name that nothing asks for is likely misspelt, and is an error."""

    def __init__(self, values: Mapping[Any, Any]) -> None:
        if not isinstance(values, Mapping):
            raise TypeError(f"inputs must be a mapping, not {type(values).__name__}")
        self.values = values
        self.asked: dict[Any, None] = {}
        self.missing: list[str] = []

    def get(self, name: Any, default: Any = None) -> Any:
        self.asked[name] = None
        value = self.values.get(name)
        if value is None and name in self.values:
            raise TypeError(f"'{name}' is None")
        return default if value is None else value

    def check(self) -> None:
        for name in self.values:
            if name not in self.asked:
                known = ", ".join(map(str, self.asked)) or "nothing"
                raise ValueError(f"the shader does not use {name!r}; it uses {known}")
        if self.missing:
            raise ValueError(f"the shader reads '{self.missing[0]}', which the inputs lack")


class Buffer:
    """Owns the bytes, which are a copy of the caller's."""

    def __init__(self, layout: Layout, value: Any, name: str) -> None:
        is_raw = isinstance(value, BYTES)
        if is_raw:
            self.memory = np.frombuffer(bytes(value), np.uint8).copy()
            if layout.is_open:
                layout = layout.with_length(self.memory.size // max(layout.strides[0], 1))
            elif self.memory.size < layout.size:
                raise ValueError(f"'{name}' has {layout.size} bytes, not {self.memory.size}")
        else:
            if layout.is_open:
                layout = layout.with_length(length_of(layout, value, name))
            self.memory = np.zeros(layout.size, np.uint8)
            store(layout, self.memory, value, name)
        self.layout = layout

    def fetch(self) -> Array:
        """No dtype fits a block that has members before an open array, so that gives its bytes."""
        if any(part.is_open for _, part in self.layout.members.values()):
            return self.memory
        return fetch(self.layout, self.memory)


class Resources:
    """`extent` is the run's threads or pixels along x, y and z, which sizes what has no value."""

    def __init__(
        self, variables: list[Variable], inputs: Inputs, extent: tuple[int, int, int]
    ) -> None:
        self.inputs, self.extent = inputs, extent
        self.names = {variable.name for variable in variables}
        self.descriptors: list[api.Descriptor] = []
        self.regions: list[api.Region] = []
        self.push_constants = np.zeros(0, np.uint8)
        self.made: dict[object, list[Buffer | Image]] = {}
        self.results: dict[Any, Callable[[], Array]] = {}
        for variable in variables:
            self.add(variable)
        self.add_regions()

    def add(self, variable: Variable) -> None:
        if variable.kind == api.PUSH_CONSTANTS:
            self.add_push_constants(variable)
        elif variable.kind == api.SAMPLER:
            for element, sampler in enumerate(self.samplers(variable, variable.name)):
                self.bind(variable, element).sampler = ctypes.pointer(sampler)
        elif variable.kind in BUFFERS or variable.kind in IMAGES:
            self.add_descriptors(variable)

    def bind(self, variable: Variable, element: int) -> api.Descriptor:
        self.descriptors.append(
            api.Descriptor(variable.native.set, variable.native.binding, element)
        )
        return self.descriptors[-1]

    def elements(self, variable: Variable, value: Any, name: str) -> list[Any]:
        """An array of resources takes a list of values."""
        count = variable.native.count
        if count == 1:
            return [value]
        if not isinstance(value, (list, tuple, np.ndarray)) or count not in (0, len(value)):
            raise ValueError(f"'{name}' takes a list of {count or 'any number of'} resources")
        return list(value)

    def samplers(self, variable: Variable, name: str, count: int = 1) -> list[api.Sampler]:
        value = self.inputs.get(name, Sampler())
        if isinstance(value, Sampler):
            return [native_sampler(value, name)] * (variable.native.count or count)
        return [native_sampler(each, name) for each in self.elements(variable, value, name)]

    def add_descriptors(self, variable: Variable) -> None:
        # Stages share what they may write. Each has its own uniforms, whose layout may differ.
        key = variable if variable.kind == api.UNIFORM_BUFFER else (variable.kind, variable.name)
        if key not in self.made:
            self.made[key] = [self.make(variable, value) for value in self.values(variable)]
        made = self.made[key]
        is_combined = variable.kind == api.COMBINED_IMAGE
        samplers = (
            self.samplers(variable, f"{variable.name}.sampler", len(made)) if is_combined else []
        )
        for element, resource in enumerate(made):
            descriptor = self.bind(variable, element)
            if isinstance(resource, Image):
                descriptor.image = ctypes.pointer(resource.native)
            else:
                descriptor.bytes = resource.memory.ctypes.data
                descriptor.size = resource.memory.size
            if element < len(samplers):
                descriptor.sampler = ctypes.pointer(samplers[element])
            if variable.native.is_written:
                suffix = "" if variable.native.count == 1 else f"[{element}]"
                self.results[variable.name + suffix] = resource.fetch

    def make(self, variable: Variable, value: Any) -> Buffer | Image:
        # Whole floats would become the integers of the same value, and Load<float> would misread.
        if variable.is_byte_address and np.asarray(value).dtype.kind == "f" and np.any(value):
            raise TypeError(f"'{variable.name}' takes words; for floats, give array.tobytes()")
        if variable.kind in BUFFERS:
            return Buffer(variable.layout, value, variable.name)
        form = form_of(variable.native, variable.layout.dtype, variable.channels)
        return Image(form, value, variable.name)

    def values(self, variable: Variable) -> list[Any]:
        if variable.kind == api.UNIFORM_BUFFER and variable.native.count == 1:
            return [self.uniforms(variable)]
        value = self.inputs.get(variable.name)
        if value is not None:
            return self.elements(variable, value, variable.name)
        if variable.native.count == 1 and (variable.native.is_written or variable.is_counter):
            return [self.zeros(variable)]
        self.inputs.missing.append(variable.name)
        return []

    def zeros(self, variable: Variable) -> Zeros:
        """An element or a texel for each thread."""
        x, y, z = self.extent
        if variable.is_counter:
            return Zeros()
        if x * y * z > MOST_DEFAULT_ELEMENTS:
            raise ValueError(f"with {x * y * z} threads, the inputs must give '{variable.name}'")
        if variable.kind in BUFFERS:
            return Zeros(x * y * z)
        axes = form_of(variable.native, variable.layout.dtype, 1).axes
        if len(axes) == 1:
            return Zeros(x * y * z)
        return Zeros(
            *[6 if axis == "6" else n for axis, n in zip(axes, (1, z, y, x)[-len(axes) :])]
        )

    def uniforms(self, variable: Variable) -> Any:
        """A block is given whole, or by its members' names where no resource has those."""
        block = self.inputs.get(variable.name)
        names = [name for name in variable.layout.members if name not in self.names]
        members = {name: self.inputs.get(name) for name in names}
        given = {name: value for name, value in members.items() if value is not None}
        if block is not None and given:
            raise ValueError(f"'{variable.name}' is given both whole and by its members")
        is_member = variable.name in variable.layout.members and not isinstance(block, Mapping)
        if block is not None and is_member:
            return {variable.name: block}
        return given if block is None else block

    def add_push_constants(self, variable: Variable) -> None:
        """The stages may see different parts of one block."""
        value, layout = self.uniforms(variable), variable.layout
        if isinstance(value, BYTES):
            self.push_constants = Buffer(layout, value, variable.name).memory
            return
        lacking = max(layout.size - self.push_constants.size, 0)
        self.push_constants = np.pad(self.push_constants, (0, lacking))
        store(layout, self.push_constants, value, variable.name)

    def add_regions(self) -> None:
        """An integer key is an address, at which the bytes of its array lie."""
        for address in self.inputs.values:
            if isinstance(address, int):
                value = self.inputs.get(address)
                if not isinstance(value, np.ndarray) or value.dtype.hasobject:
                    raise TypeError(f"the memory at {address:#x} must be a NumPy array of numbers")
                memory = np.array(value, order="C")
                place = whole(address, "an address", 64)
                self.regions.append(api.Region(place, memory.ctypes.data, memory.nbytes))
                self.results[address] = memory.view

    def fill(self, state: api.State) -> None:
        state.descriptors = api.array(api.Descriptor, self.descriptors)
        state.descriptor_count = len(self.descriptors)
        state.regions = api.array(api.Region, self.regions)
        state.region_count = len(self.regions)
        state.push_constants = self.push_constants.ctypes.data
        state.push_constant_size = self.push_constants.size
