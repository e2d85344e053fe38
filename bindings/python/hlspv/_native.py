"""Finds and loads the C libraries. ctypes releases the interpreter's lock during each call."""

from __future__ import annotations

import ctypes
import os
from typing import Any

# pathlib would add a sixth to the time that the package takes to import.
FOLDER = os.path.join(os.path.dirname(__file__), "lib")


def load(name: str) -> ctypes.CDLL:
    for file in sorted(os.listdir(FOLDER) if os.path.isdir(FOLDER) else []):
        if f"{name}." in file:
            return ctypes.CDLL(os.path.join(FOLDER, file))
    raise ImportError(f"{FOLDER} has no library {name}; install hlspv with pip")


def declare(library: ctypes.CDLL, name: str, result: Any, *parameters: Any) -> Any:
    function = library[name]
    function.restype = result
    function.argtypes = parameters
    return function


def decode(text: bytes) -> str:
    return text.decode("utf-8", "replace")


def decode_path(path: bytes) -> str:
    return path.decode("utf-8", "surrogateescape")


def encode_name(name: str) -> bytes:
    """A path or a name as a C string, which would end at a NUL."""
    if not isinstance(name, str):
        raise TypeError(f"a name must be str, not {type(name).__name__}")
    if "\0" in name:
        raise ValueError(f"{name!r} has a NUL character")
    return name.encode("utf-8", "surrogateescape")


# The glue comes last, so that it gets these two and not others from the system's search path.
compiler = load("hlspv")
runner = load("hlspv_run")
glue = load("hlspv_python")

VERSION = decode(declare(compiler, "hlspv_version", ctypes.c_char_p)())
