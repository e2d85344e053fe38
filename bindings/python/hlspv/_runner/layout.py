"""Moves values between arrays and the bytes of a buffer.

A struct's dtype has the buffer's own offsets and size. A dtype cannot pad or transpose a subarray,
though, and a buffer may. So an array or a matrix has the source's shape, and is copied through a
view with the buffer's strides. Nor has a dtype bit fields, so a struct that has any gets a packed
one, in which each is a whole integer.
"""

from __future__ import annotations

import ctypes
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from .._native import decode
from . import api
from .values import Array, Zeros, numbers

SCALAR_KINDS = {api.BOOL: "u", api.SIGNED: "i", api.UNSIGNED: "u", api.FLOAT: "f", api.ADDRESS: "u"}


@dataclass(frozen=True)
class Layout:
    """Scalars or structs, in any number of dimensions. A length of 0 is not fixed."""

    dtype: np.dtype[Any]
    shape: tuple[int, ...]
    strides: tuple[int, ...]
    size: int
    members: dict[str, tuple[int, Layout]]
    has_bit_fields: bool = False
    first_bit: int = 0
    bit_count: int = 0

    @property
    def is_open(self) -> bool:
        return self.shape[:1] == (0,)

    def repeated(self, count: int, stride: int) -> Layout:
        """An array of these. A struct's padding up to the stride becomes part of its dtype."""
        dtype = self.dtype
        if self.members and not self.shape:
            dtype = struct_dtype(self.members, stride)
        size = max(count * stride, (count - 1) * stride + self.size) if count else 0
        shape, strides = (count, *self.shape), (stride, *self.strides)
        return replace(self, dtype=dtype, shape=shape, strides=strides, size=size)

    def with_length(self, length: int) -> Layout:
        return replace(self, shape=(length, *self.shape[1:]), size=length * self.strides[0])

    def member(self, name: str) -> tuple[int, Layout]:
        """The offset of a member, and its layout in all these structs together."""
        offset, part = self.members[name]
        shape, strides = self.shape + part.shape, self.strides + part.strides
        return offset, replace(part, shape=shape, strides=strides, size=self.size - offset)

    def view(self, memory: Array) -> Array:
        """Of scalars. NumPy checks that they are all within the memory."""
        if 0 in self.shape:
            return np.empty(self.shape, self.dtype)
        return np.ndarray(self.shape, self.dtype, memory.data, 0, self.strides)


def struct_dtype(members: dict[str, tuple[int, Layout]], size: int) -> np.dtype[Any]:
    offsets = [offset for offset, _ in members.values()]
    formats = [np.dtype((part.dtype, part.shape)) for _, part in members.values()]
    if any(part.has_bit_fields for _, part in members.values()):
        return np.dtype({"names": list(members), "formats": formats})
    ends = [offset + dtype.itemsize for offset, dtype in zip(offsets, formats)]
    itemsize = max([size, *ends])
    return np.dtype(
        {"names": list(members), "formats": formats, "offsets": offsets, "itemsize": itemsize}
    )


def layout_of(native: api.Type, known: dict[int, Layout]) -> Layout:
    """Types are kept by address, since a few structs that share members can make a vast tree."""
    address = ctypes.addressof(native)
    if address not in known:
        known[address] = new_layout(native, known)
    return known[address]


def new_layout(native: api.Type, known: dict[int, Layout]) -> Layout:
    if native.kind in SCALAR_KINDS:
        dtype = np.dtype(f"<{SCALAR_KINDS[native.kind]}{native.size}")
        bits = bool(native.bit_count), native.first_bit, native.bit_count
        return Layout(dtype, (), (), native.size, {}, *bits)
    if native.kind != api.STRUCT:
        return layout_of(native.element[0], known).repeated(native.count, native.stride)
    members: dict[str, tuple[int, Layout]] = {}
    for index, member in enumerate(native.members[: native.count]):
        name = decode(member.name or b"")
        if not name or name in members:
            name = f"{name or 'member'}{index}"
        members[name] = member.offset, layout_of(member.type[0], known)
    has_bit_fields = any(part.has_bit_fields for _, part in members.values())
    return Layout(struct_dtype(members, native.size), (), (), native.size, members, has_bit_fields)


def length_of(layout: Layout, value: Any, name: str) -> int:
    """How many elements a value gives to an array of no fixed length."""
    if isinstance(value, Zeros):
        if len(value.shape) != 1:
            raise ValueError(f"'{name}' has one dimension, not {len(value.shape)}")
        return value.shape[0]
    if isinstance(value, Mapping):
        return max((column_length(layout, key, value[key], name) for key in value), default=0)
    if isinstance(value, (list, tuple)) and layout.members:
        return len(value)
    # A number, or one vector, would be broadcast to a length that the caller did not mean.
    if np.ndim(value) != len(layout.shape) and np.shape(value) != (0,):
        wanted = ", ".join(["length", *map(str, layout.shape[1:])])
        raise ValueError(
            f"'{name}' takes an array of shape ({wanted}) or Zeros(length), "
            f"not of shape {np.shape(value)}"
        )
    return len(value)


def column_length(layout: Layout, key: str, value: Any, name: str) -> int:
    part = find_member(layout, key, name)[1]
    is_shared = not part.members and np.ndim(value) < len(part.shape)
    return 0 if is_shared else length_of(part, value, f"{name}.{key}")


def find_member(layout: Layout, key: str, name: str) -> tuple[int, Layout]:
    if key not in layout.members:
        raise ValueError(f"'{name}' has no member {key!r}; it has {list(layout.members)}")
    return layout.member(key)


def store(layout: Layout, memory: Array, value: Any, name: str) -> None:
    """Structs are matched by their members' names. What the value leaves out is left alone."""
    if isinstance(value, Zeros):
        return
    if layout.dtype.names is None:
        given = numbers(value, layout.dtype, name)
        view = layout.view(memory)
        values = np.empty_like(view) if layout.bit_count else view
        try:
            values[...] = given if view.size or given.size else 0
        except ValueError:
            raise ValueError(f"'{name}' has shape {layout.shape}, not {given.shape}") from None
        if layout.bit_count:
            store_bits(layout, view, values, name)
    elif isinstance(value, (list, tuple)):
        store_each(layout, memory, value, name)
    else:
        for key in member_names(value, name):
            offset, part = find_member(layout, key, name)
            store(part, memory[offset:], value[key], f"{name}.{key}")


def fetch_bits(layout: Layout, units: Array) -> Array:
    """The shift down extends the sign of a signed field."""
    spare = 8 * layout.dtype.itemsize - layout.bit_count
    up, down = np.array([spare - layout.first_bit, spare], layout.dtype)
    return np.asarray(units << up >> down)


def store_bits(layout: Layout, units: Array, values: Array, name: str) -> None:
    shift = layout.dtype.type(layout.first_bit)
    mask = np.array(((1 << layout.bit_count) - 1) << layout.first_bit, np.uint64).astype(
        units.dtype
    )
    units[...] = units & ~mask | values << shift & mask
    if not np.array_equal(fetch_bits(layout, units), values):
        raise ValueError(f"'{name}' has a value that {layout.bit_count} bits cannot hold")


def member_names(value: Any, name: str) -> list[str]:
    if isinstance(value, Mapping):
        return list(value)
    if isinstance(value, (np.ndarray, np.void)) and value.dtype.names is not None:
        return list(value.dtype.names)
    raise TypeError(f"'{name}' takes a structured array, a dict or a list of dicts")


def store_each(layout: Layout, memory: Array, values: Any, name: str) -> None:
    """A list or a tuple has the elements of an array, or the members of one struct in order."""
    count = layout.shape[0] if layout.shape else len(layout.members)
    if len(values) != count:
        raise ValueError(f"'{name}' has {count} parts, not {len(values)}")
    if not layout.shape:
        store(layout, memory, dict(zip(layout.members, values)), name)
        return
    stride = layout.strides[0]
    element = replace(layout, shape=layout.shape[1:], strides=layout.strides[1:], size=stride)
    for index, value in enumerate(values):
        store(element, memory[index * stride :], value, f"{name}[{index}]")


def fetch(layout: Layout, memory: Array) -> Array:
    result = np.zeros(layout.shape, layout.dtype)
    fetch_into(result, layout, memory)
    return result


def fetch_into(result: Array, layout: Layout, memory: Array) -> None:
    if not result.nbytes:
        return
    if layout.dtype.names is None:
        view = layout.view(memory)
        result[...] = fetch_bits(layout, view) if layout.bit_count else view
    for name in layout.members:
        offset, part = layout.member(name)
        fetch_into(result[name], part, memory[offset:])
