"""Compiles HLSL to SPIR-V for Vulkan, and runs shaders on the CPU with NumPy arrays."""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING

from ._compiler import Compiler, Stage
from ._native import VERSION
from ._results import CompileError, Diagnostic, Error, Fault, Module, Result, Site, UsageError
from ._session import ON_DISK

__version__ = VERSION
__all__ = [
    "ON_DISK",
    "CompileError",
    "Compiler",
    "Diagnostic",
    "Error",
    "Fault",
    "Mips",
    "Module",
    "Program",
    "Result",
    "Sampler",
    "Site",
    "Stage",
    "UsageError",
    "Zeros",
    "compile",
    "invoke",
    "link",
    "reflect",
    "run",
]

_shared = Compiler()
compile = _shared.compile
invoke = _shared.invoke
link = _shared.link
reflect = _shared.reflect

if TYPE_CHECKING:
    from ._runner import Mips, Program, Sampler, Zeros, run
else:

    def __getattr__(name):
        """Imports the runner when it is first used, since NumPy takes long to load."""
        if name not in __all__:
            raise AttributeError(f"module 'hlspv' has no attribute {name!r}")
        return getattr(importlib.import_module("._runner", __name__), name)
