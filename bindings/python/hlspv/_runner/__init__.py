"""Runs shaders on the CPU, with NumPy arrays for their resources."""

from .program import Program, run
from .values import Mips, Sampler, Zeros

__all__ = ["Mips", "Program", "Sampler", "Zeros", "run"]
