"""Makes the runner's images from arrays, whose dtype chooses the format."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import api
from .values import Array, Mips, Zeros, numbers

# The axes before the channels, by SPIR-V's Dim. An array of textures has "layers" before them.
AXES = {0: ("width",), 2: ("depth", "height", "width"), 3: ("6", "height", "width"), 5: ("width",)}
PLANE = ("height", "width")

# SPIR-V's Image Formats from 1 on, as dtypes and channels. One that has no dtype gets a wider one.
STATED_FORMATS = re.findall(
    r"(\w+)x(\d)",
    """f4x4 f2x4 f4x1 u1x4 i1x4 f4x2 f2x2 f4x3 f2x1 u2x4 f4x4 u2x2 u1x2 u2x1 u1x1 i2x4 i2x2 i1x2
    i2x1 i1x1 i4x4 i2x4 i1x4 i4x1 i4x2 i2x2 i1x2 i2x1 i1x1 u4x4 u2x4 u1x4 u4x1 u2x4 u4x2 u2x2 u1x2
    u2x1 u1x1 u8x1 i8x1""",
)


@dataclass(frozen=True)
class Form:
    """What a shader asks of an image."""

    axes: tuple[str, ...]
    scalar: np.dtype[Any]
    channels: int
    stated: np.dtype[Any] | None = None

    def zeros(self, shape: tuple[int, ...]) -> Array:
        channels = (self.channels,) if self.channels > 1 else ()
        return np.zeros(shape + channels, self.scalar if self.stated is None else self.stated)


def form_of(variable: api.Variable, scalar: np.dtype[Any], channels: int) -> Form:
    axes = ("layers",) * bool(variable.is_arrayed) + AXES.get(variable.dimension, PLANE)
    if not 0 < variable.format <= len(STATED_FORMATS):
        return Form(axes, scalar, 1 if scalar.itemsize == 8 else channels)
    stated, count = STATED_FORMATS[variable.format - 1]
    return Form(axes, scalar, int(count), np.dtype(f"<{stated}"))


def vulkan_format(dtype: np.dtype[Any], count: int, is_normalized: bool = False) -> int:
    """Vulkan lists formats by width, then by the count of channels, then by their encoding."""
    encoding = "uif".index(dtype.kind)
    if dtype.itemsize >= 4:
        return (98 if dtype.itemsize == 4 else 110) + 3 * (count - 1) + encoding
    first = 70 + 7 * (count - 1) if dtype.itemsize == 2 else (9, 16, 23, 37)[count - 1]
    return first + encoding + (0 if is_normalized else 4)


def texel_dtype(given: np.dtype[Any], scalar: np.dtype[Any]) -> np.dtype[Any]:
    """A narrow dtype is kept, and its integers are normalized if the shader reads floats."""
    fits = given.kind == scalar.kind or (scalar.kind == "f" and given.kind in "iu")
    if given.itemsize <= 2 and fits and scalar.itemsize < 8:
        return given.newbyteorder("<")
    return np.dtype(f"<{scalar.kind}{max(scalar.itemsize, 4)}")


class Image:
    """Owns the texels, which are a copy of the caller's."""

    def __init__(self, form: Form, value: Any, name: str) -> None:
        if isinstance(value, Zeros):
            if len(value.shape) != len(form.axes):
                raise ValueError(f"'{name}' takes Zeros({', '.join(form.axes)})")
            value = form.zeros(value.shape)
        levels = [
            np.asarray(each) for each in (value.levels if isinstance(value, Mips) else [value])
        ]
        self.shape = levels[0].shape if levels else ()
        self.sides = dict(zip(form.axes, self.shape))
        self.check_shapes(form, levels, name)
        self.channels = self.shape[-1] if len(self.shape) > len(form.axes) else 1
        dtype = texel_dtype(levels[0].dtype, form.scalar)
        if any(texel_dtype(level.dtype, form.scalar) != dtype for level in levels):
            raise ValueError(f"the levels of '{name}' have different dtypes")
        rows = [numbers(level, dtype, name).reshape(-1, self.channels) for level in levels]
        self.texels = np.ascontiguousarray(np.concatenate(rows), dtype)
        is_normalized = form.scalar.kind == "f" and dtype.kind != "f"
        if self.channels == 3:
            # Few formats have three channels. A fourth that is opaque reads as a missing one does.
            opaque = np.iinfo(dtype).max if is_normalized else 1
            self.texels = np.pad(self.texels, ((0, 0), (0, 1)), constant_values=opaque)
        self.native = api.Image(
            self.texels.ctypes.data,
            self.texels.nbytes,
            vulkan_format(dtype, self.texels.shape[1], is_normalized),
            *(self.sides.get(axis, 1) for axis in ("width", "height", "depth")),
            self.sides.get("layers", 1) * self.sides.get("6", 1),
            len(levels),
        )

    def check_shapes(self, form: Form, levels: list[Array], name: str) -> None:
        channels = self.shape[len(form.axes) :]
        if (
            len(self.shape) < len(form.axes)
            or channels not in [(), (1,), (2,), (3,), (4,)]
            or self.sides.get("6", 6) != 6
            or not all(0 < side < 1 << 32 for side in self.shape)
        ):
            raise ValueError(
                f"'{name}' takes an array of shape ({', '.join(form.axes)}), with or without an "
                f"axis of up to 4 channels, not of shape {self.shape}"
            )
        for index, level in enumerate(levels):
            sides = [
                side if axis in ("layers", "6") else max(side >> index, 1)
                for axis, side in self.sides.items()
            ]
            if level.shape != (*sides, *channels):
                raise ValueError(f"level {index} of '{name}' must have shape {(*sides, *channels)}")

    def fetch(self) -> Array:
        """The largest level, in the shape that it was given."""
        count = int(np.prod(self.shape)) // self.channels
        return np.ascontiguousarray(self.texels[:count, : self.channels]).reshape(self.shape)
