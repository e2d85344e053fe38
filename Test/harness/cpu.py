"""Runs compute shaders on the runner, through Test/vkrun_cpu, with every check on.

Its names are those of `gpu`, so that a test can take either module as its device. A fault that the
runner finds fails the test.
"""

import itertools
import os
import struct
import subprocess
import tempfile
import weakref
from pathlib import Path

from .compiler import BUILD
from .gpu import FORMATS, STAGES, floats, ints

# vkrun_cpu gives a buffer the address of its number times this.
ADDRESS_STEP = 1 << 32
_alive = weakref.WeakValueDictionary()  # by number


def _number(item):
    number = next(each for each in itertools.count(1) if each not in _alive)
    _alive[number] = item
    return number


def _line(*words):
    return " ".join(f"x{w.hex()}" if isinstance(w, bytes) else str(w) for w in words) + "\n"


class _Object:
    id = 0
    sampler = 0
    contents = None
    rows = 0  # of an image

    def read(self):
        return self.contents

    def unpack(self, code):
        return [item for (item,) in struct.iter_unpack(code, self.contents)]


class Buffer(_Object):
    """A storage buffer of these bytes, or of this many zeros."""

    descriptor = 7

    def __init__(self, contents, texel=None):
        self.id, self.contents, self.texel = _number(self), bytes(contents), texel
        self.address = self.id * ADDRESS_STEP

    def create(self):
        number = FORMATS[self.texel] if self.texel else 0
        return _line("buffer", self.id, number, len(self.contents), self.contents)


class Uniforms(Buffer):
    descriptor = 6


class StorageTexelBuffer(Buffer):
    descriptor = 5


class Texture(_Object):
    descriptor = 2

    def __init__(self, width, height, contents, *, texel="4f", depth=1, layers=1, levels=1):
        self.id, self.contents, self.texel = _number(self), contents, texel
        self.extent, self.rows = (width, height, depth, layers, levels), height

    def create(self):
        texel = FORMATS[self.texel], struct.calcsize(self.texel)
        image = _line("image", self.id, *texel, 1, 0, *self.extent, 1)
        return image + _line("write", self.id, self.contents)


class Image(Texture):
    """A storage image, with one layer and one level."""

    descriptor = 3


class Sampler(_Object):
    """It repeats. One that compares passes where the reference is less than the texel."""

    descriptor = 0

    def __init__(self, linear=False, compares=False, mipmaps=False):
        self.sampler = _number(self)
        self.filters, self.compares = (int(linear), int(linear), int(mipmaps)), int(compares)

    def create(self):
        compare, lods = (self.compares, self.compares), (0, 1000, 0)
        return _line("sampler", self.sampler, *self.filters, 0, 0, 0, *compare, *lods)


def _play(script, code, checks):
    """Returns the read-backs."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "script").write_text(script)
        Path(folder, "module").write_bytes(code)
        result = subprocess.run(
            [BUILD / "Test/vkrun_cpu", "script", "results"],
            cwd=folder,
            env=os.environ | {"VKRUN_CHECKS": checks},
            capture_output=True,
            text=True,
            timeout=120,
            check=False,
        )
        if result.returncode != 0:
            raise AssertionError(f"{result.stderr}(status {result.returncode})")
        with Path(folder, "results").open("rb") as results:
            sizes = iter(lambda: results.read(4), b"")
            return [results.read(*struct.unpack("I", size)) for size in sizes]


def dispatch(shader, bindings, groups=(1, 1, 1), push=b"", constants=None, checks="all"):
    values = [
        word
        for number, value in (constants or {}).items()
        for word in (number, {float: floats, bytes: bytes}.get(type(value), ints)(value))
    ]
    script = _line("pipeline")
    script += _line("shader", STAGES["cs"], "module", shader.entry, len(values) // 2, *values)
    for place, bound in bindings.items():
        objects = bound if isinstance(bound, list) else [bound]
        pairs = [number for item in objects for number in (item.id, item.sampler)]
        where = place if isinstance(place, tuple) else (0, place)
        script += _line("bind", *where, objects[0].descriptor, 1, len(objects), *pairs)
    script += _line("push", push) + _line("compute") + _line("dispatch", *groups)

    # A shader may reach any buffer by its address, so the script has every object that is alive.
    used = list(_alive.values())
    buffers = [item for item in used if isinstance(item, Buffer | Image)]
    script += "".join(_line("read", item.id, 0, 0, item.rows) for item in buffers)
    results = _play("".join(item.create() for item in used) + script, shader.code, checks)
    for item, contents in zip(buffers, results, strict=True):
        item.contents = contents
