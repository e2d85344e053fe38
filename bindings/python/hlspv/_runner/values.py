"""What a caller may give for a resource besides an array, and the checks on plain values."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import api

Array = NDArray[Any]

# Each has the order of Vulkan's enumeration.
Filter = Literal["nearest", "linear"]
Address = Literal["wrap", "mirror", "clamp", "border"]
Comparison = Literal[
    "never", "less", "equal", "less-equal", "greater", "not-equal", "greater-equal", "always"
]
Topology = Literal["points", "lines", "line-strip", "triangles", "triangle-strip", "triangle-fan"]


class Zeros:
    """A buffer of `Zeros(length)` or a texture of `Zeros(height, width)`, in the shader's type."""

    def __init__(self, *shape: int) -> None:
        self.shape = tuple(whole(side, "a side of Zeros") for side in shape)


@dataclass(frozen=True)
class Mips:
    """A texture's levels, from the largest. Each is half as large as the last, rounded down."""

    levels: Sequence[ArrayLike]


@dataclass(frozen=True)
class Sampler:
    """`compare` counts only in a comparison's sample. The border is transparent black."""

    filter: Filter = "linear"
    address: Address = "wrap"
    compare: Comparison = "less-equal"


def native_sampler(sampler: object, name: str) -> api.Sampler:
    if not isinstance(sampler, Sampler):
        raise TypeError(f"'{name}' must be a Sampler, not {type(sampler).__name__}")
    blend = choice(sampler.filter, Filter, "filter")
    address = choice(sampler.address, Address, "address")
    return api.Sampler(
        mag_filter=blend,
        min_filter=blend,
        mipmap_mode=blend,
        address_modes=(address,) * 3,
        compares=True,
        compare_op=choice(sampler.compare, Comparison, "compare"),
        max_lod=1000,
    )


def choice(word: str, literal: object, name: str) -> int:
    words = get_args(literal)
    if word not in words:
        raise ValueError(f"{name} must be one of {', '.join(words)}, not {word!r}")
    return words.index(word)


def whole(value: int, name: str, bits: int = 32) -> int:
    """ctypes would wrap a number that is out of range."""
    number = operator.index(value)
    if not 0 <= number < 1 << bits:
        raise ValueError(f"{name} must be from 0 to {(1 << bits) - 1}, not {number}")
    return number


def numbers(value: object, dtype: np.dtype[Any], name: str) -> Array:
    """Converts as NumPy does, but never to an integer of another value."""
    given = np.asarray(value)
    if given.dtype.kind not in "biuf":
        raise TypeError(f"'{name}' takes numbers, not {given.dtype}")
    if dtype.kind in "iu" and given.dtype.kind == "f" and not isinstance(value, np.ndarray):
        # NumPy makes floats of a list with integers on both sides of 2**63, which loses digits.
        given = np.asarray(value, object)
    try:
        with np.errstate(invalid="ignore"):
            converted = given.astype(dtype, copy=False)
        if converted is given or dtype.kind == "f" or np.array_equal(converted, given):
            return converted
    except (OverflowError, ValueError):
        pass
    raise ValueError(f"'{name}' has a value that {dtype} cannot hold")
