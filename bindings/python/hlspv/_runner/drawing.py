"""Sets up a draw: vertex inputs, render targets, and the outputs of a vertex shader alone."""

from __future__ import annotations

import ctypes
import re

import numpy as np

from . import api
from .images import PLANE, Form, Image, vulkan_format
from .resources import Buffer, Resources
from .shaders import Shader, Variable
from .values import Zeros

D32_SFLOAT, LESS = 126, 1


def plain_semantic(name: object) -> str:
    """A semantic ignores letter case, and its index may be left out if that is zero."""
    return re.sub(r"(?<=\D)0$", "", str(name).upper())


def varying_key(resources: Resources, name: str) -> str:
    """The caller's spelling of a semantic, if the inputs have it. Other names keep their case."""
    values = resources.inputs.values
    free = (key for key in values if key not in resources.inputs.asked)
    same = (key for key in free if plain_semantic(key) == plain_semantic(name))
    return name if name in values else next(same, name)


def located(shader: Shader, kind: int) -> list[Variable]:
    return [each for each in shader.of_kind(kind) if each.native.location != api.BUILT_IN]


def add_attributes(draw: api.Draw, resources: Resources, shader: Shader) -> int | None:
    """Returns how many vertices have all their inputs, or None if the shader has none."""
    attributes, counts = [], {}
    for variable in located(shader, api.INPUT):
        value = resources.inputs.get(varying_key(resources, variable.name))
        if value is None:
            resources.inputs.missing.append(variable.name)
            continue
        layout = variable.layout
        buffer = Buffer(layout.repeated(0, layout.size), value, variable.name)
        resources.made[variable] = [buffer]
        counts[variable.name] = buffer.layout.shape[0]
        # Each scalar or vector of an array or a matrix has a location, or two if it is wide.
        inner = variable.native.type[0]
        while inner.kind in (api.ARRAY, api.MATRIX):
            inner = inner.element[0]
        if layout.dtype.names is not None or inner.size > 32:
            raise ValueError(f"the input '{variable.name}' has no vertex format")
        for index, offset in enumerate(range(0, layout.size, inner.size)):
            rest = buffer.memory[offset:]
            location = variable.native.location + index * (2 if inner.size > 16 else 1)
            kind = vulkan_format(layout.dtype, inner.size // layout.dtype.itemsize)
            attributes.append(
                api.Attribute(location, kind, rest.ctypes.data, rest.size, layout.size)
            )
    if len(set(counts.values())) > 1:
        raise ValueError(f"the vertex inputs differ in length: {counts}")
    draw.attributes = api.array(api.Attribute, attributes)
    draw.attribute_count = len(attributes)
    return next(iter(counts.values()), None)


def add_captures(draw: api.Draw, resources: Resources, shader: Shader) -> None:
    captures = []
    for variable in shader.of_kind(api.OUTPUT):
        layout, count = variable.layout, draw.vertex_count * draw.instance_count
        buffer = Buffer(layout.repeated(0, layout.size), Zeros(count), variable.name)
        resources.results[variable.name] = buffer.fetch
        memory = buffer.memory
        captures.append(
            api.Capture(ctypes.pointer(variable.native), memory.ctypes.data, memory.size)
        )
    draw.captures = api.array(api.Capture, captures)
    draw.capture_count = len(captures)


def make_target(draw: api.Draw, resources: Resources, form: Form, name: str) -> Image:
    shape = draw.height, draw.width
    key = varying_key(resources, name)
    image = Image(form, resources.inputs.get(key, Zeros(*shape)), name)
    if image.shape[:2] != shape:
        raise ValueError(f"'{name}' has shape {image.shape}, but the size is {shape[::-1]}")
    resources.results[key] = image.fetch
    return image


def add_targets(draw: api.Draw, resources: Resources, shader: Shader) -> None:
    for variable in located(shader, api.OUTPUT):
        layout, first = variable.layout, variable.native.location
        is_array = variable.native.type[0].kind == api.ARRAY
        count, *vector = layout.shape if is_array else (1, *layout.shape)
        if first + count > len(draw.targets) or variable.native.component or layout.members:
            raise ValueError(f"'{variable.name}' is not the whole of a render target")
        form = Form(PLANE, layout.dtype, vector[-1] if vector else 1)
        for index in range(count):
            name = f"{variable.name}[{index}]" if is_array else variable.name
            image = make_target(draw, resources, form, name)
            draw.targets[first + index] = ctypes.pointer(image.native)


def add_depth(draw: api.Draw, resources: Resources) -> None:
    """There is a depth buffer if the inputs have one. It keeps the nearer surface."""
    if "SV_Depth" not in resources.inputs.values:
        return
    image = make_target(draw, resources, Form(PLANE, np.dtype("<f4"), 1), "SV_Depth")
    if image.texels.dtype != "<f4" or image.channels != 1:
        raise ValueError("'SV_Depth' takes one float32 for each pixel")
    image.native.format = D32_SFLOAT
    draw.depth = ctypes.pointer(image.native)
    draw.depth_compare, draw.writes_depth = LESS, True
