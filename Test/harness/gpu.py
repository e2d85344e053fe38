"""Runs shaders on lavapipe, through Test/player. A message of the validation layer fails the test.

    out = Buffer(16)
    dispatch(hlsl(source, "cs"), {0: out, (1, 2): Uniforms(floats(1, 2))})
    assert out.floats() == [1, 2, 3, 4]

    picture = Image(4, 4)
    draw([hlsl(vertex, "vs"), hlsl(pixel, "ps")], picture)
    assert picture.texels()[0] == (1, 0, 0, 1)

Bindings map a binding of set 0, or a (set, binding), to an object or a list of them. Each run also
takes `push=` bytes and `constants=` {id: value}, where a value not of 32 bits is given as bytes.
"""

import atexit
import functools
import os
import struct
import subprocess
import unittest

from .compiler import BUILD, TOOLS

STAGES = {
    "vs": 0x1,
    "hs": 0x2,
    "ds": 0x4,
    "gs": 0x8,
    "ps": 0x10,
    "cs": 0x20,
    "as": 0x40,
    "ms": 0x80,
    "raygeneration": 0x100,
    "anyhit": 0x200,
    "closesthit": 0x400,
    "miss": 0x800,
    "callable": 0x2000,
}
TOPOLOGIES = {
    "points": 0,
    "lines": 1,
    "line strip": 2,
    "triangles": 3,
    "triangle strip": 4,
    "lines with adjacency": 6,
    "triangles with adjacency": 8,
    "patches": 10,
}
SHAPES = {"1D": 0, "2D": 1, "3D": 2, "Cube": 3, "1DArray": 4, "2DArray": 5, "CubeArray": 6}
# A format is named by its texel, in the notation of `struct`.
FORMATS = {
    "I": 98,
    "i": 99,
    "f": 100,
    "2I": 101,
    "2i": 102,
    "2f": 103,
    "3I": 104,
    "3i": 105,
    "3f": 106,
    "4I": 107,
    "4i": 108,
    "4f": 109,
    "d": 112,
    "2d": 115,
    "4e": 97,
    "4B": 37,
}
DEPTH_FORMAT = 126


def floats(*values):
    return struct.pack(f"{len(values)}f", *values)


def ints(*values):
    """Signed or unsigned, 32 bits each."""
    return struct.pack(f"{len(values)}I", *(value & 0xFFFFFFFF for value in values))


def lavapipe_environment():
    """For a program that is to find the driver and the layer of HLSPV_TOOLS."""
    environment = dict(os.environ)
    for driver in TOOLS.glob("share/vulkan/icd.d/lvp_icd*.json"):
        environment["VK_ICD_FILENAMES"] = str(driver)
        environment["VK_LAYER_PATH"] = str(TOOLS / "share/vulkan/explicit_layer.d")
        environment["LD_LIBRARY_PATH"] = str(TOOLS / "lib")
    return environment


@functools.cache
def _player():
    pipe = subprocess.PIPE
    player = subprocess.Popen(
        [BUILD / "Test/player"], stdin=pipe, stdout=pipe, text=True, env=lavapipe_environment()
    )
    atexit.register(player.communicate)
    return player


def _ask(*words):
    player = _player()
    line = " ".join(f"x{word.hex()}" if isinstance(word, bytes) else str(word) for word in words)
    print(line, file=player.stdin, flush=True)
    answer = player.stdout.readline()
    if answer and "error: " not in answer:
        return answer.strip()
    _player.cache_clear()
    atexit.unregister(player.communicate)
    raise AssertionError(f"{answer}{player.communicate()[0]}(status {player.returncode})")


def require(extension):
    """Skips the test if lavapipe is too old for it."""
    if extension not in _ask("extensions").split():
        raise unittest.SkipTest(f"this lavapipe lacks {extension}")


class _Object:
    id = 0
    sampler = 0

    def read(self):
        return bytes.fromhex(_ask("read", self.id))

    def unpack(self, code):
        """The whole as a list of one type of `struct`."""
        return [item for (item,) in struct.iter_unpack(code, self.read())]

    def floats(self):
        return self.unpack("f")

    def ints(self):
        return self.unpack("i")

    def uints(self):
        return self.unpack("I")


class Buffer(_Object):
    """A storage buffer of these bytes, or of this many zeros."""

    descriptor = 7

    def __init__(self, contents, texel=None):
        answer = _ask("buffer", FORMATS[texel] if texel else 0, bytes(contents))
        self.id, self.address = map(int, answer.split())


class Uniforms(Buffer):
    descriptor = 6


class TexelBuffer(Buffer):
    """Buffer<T>. It needs `texel`."""

    descriptor = 4


class StorageTexelBuffer(Buffer):
    """RWBuffer<T>. It needs `texel`."""

    descriptor = 5


class Capture(Buffer):
    """A transform feedback buffer. Reading it gives only what was captured."""

    def __init__(self, size):
        super().__init__(size)
        self.counter = Buffer(4)

    def read(self):
        return super().read()[: self.counter.uints()[0]]


class Sampler(_Object):
    """It repeats. One that compares passes where the reference is less than the texel."""

    descriptor = 0

    def __init__(self, linear=False, compares=False):
        self.id = self.sampler = int(_ask("sampler", int(linear), int(compares)))


class Image(_Object):
    """A storage image or a render target, with one level. `depth` also counts layers."""

    descriptor = 3

    def __init__(self, width, height=1, contents=None, *, texel="4f", shape="2D", depth=1):
        self.texel = "f" if texel == "depth" else texel
        number = DEPTH_FORMAT if texel == "depth" else FORMATS[texel]
        contents = contents or bytes(width * height * depth * struct.calcsize(self.texel))
        self.id = int(_ask("image", SHAPES[shape], number, width, height, depth, contents))

    def texels(self):
        """Tuples, row by row from the top."""
        return list(struct.iter_unpack(self.texel, self.read()))


class Texture(Image):
    descriptor = 2


class Combined(_Object):
    descriptor = 1

    def __init__(self, texture, sampler):
        self.id, self.sampler = texture.id, sampler.id


class Scene(_Object):
    """An acceleration structure of triangles, from the x, y and z of each vertex."""

    descriptor = 1000150000

    def __init__(self, *coordinates):
        require("VK_KHR_ray_tracing_pipeline")
        self.id = int(_ask("scene", floats(*coordinates)))


class Unwritten:
    """A partially bound descriptor of this class that nothing wrote. Reading it ends the player."""

    def __init__(self, kind):
        self.descriptor = kind.descriptor


def _describe(shaders, bindings=None, push=b"", constants=None):
    for shader in shaders:
        _ask("shader", STAGES[shader.stage], shader.entry, shader.code)
    for place, bound in (bindings or {}).items():
        objects = bound if isinstance(bound, list) else [bound]
        written = [] if isinstance(bound, Unwritten) else objects
        pairs = [number for item in written for number in (item.id, item.sampler)]
        where = place if isinstance(place, tuple) else (0, place)
        _ask("bind", *where, objects[0].descriptor, len(written), *pairs)
    for number, value in (constants or {}).items():
        pack = {float: floats, bytes: bytes}.get(type(value), ints)
        _ask("constant", number, pack(value))
    _ask("push", push)


def dispatch(shader, bindings, groups=(1, 1, 1), **more):
    _describe([shader], bindings, **more)
    _ask("dispatch", *groups)


def dispatch_with_heaps(shader, resources, samplers=(), strides=(0, 0)):
    """Runs one group. Each list fills a heap from slot 0 on, and a stride of 0 is the device's."""
    require("VK_EXT_descriptor_heap")
    _describe([shader])
    slots = [*enumerate(resources), *enumerate(samplers)]
    words = [word for index, item in slots for word in (index, item.descriptor, item.id)]
    _ask("heaps", *strides, len(slots), *words)


def draw(
    shaders,
    *targets,
    vertices=3,
    instances=1,
    topology="triangles",
    patch=0,
    attributes=None,
    captures=(),
    **more,
):
    """`attributes` maps a location to (texel, bytes). `patch` is the size of the input patches."""
    _describe(shaders, **more)
    for location, (texel, contents) in (attributes or {}).items():
        _ask("attribute", location, FORMATS[texel], struct.calcsize(texel), Buffer(contents).id)
    for target in targets:
        _ask("target", target.id)
    for capture in captures:
        _ask("capture", capture.id, capture.counter.id)
    _ask("draw", TOPOLOGIES["patches" if patch else topology], patch, vertices, instances)


def draw_mesh(shaders, *targets, groups=(1, 1, 1), **more):
    require("VK_EXT_mesh_shader")
    _describe(shaders, **more)
    for target in targets:
        _ask("target", target.id)
    _ask("mesh", *groups)


def trace(shaders, bindings, size=(1, 1), **more):
    """The shaders of each kind form its table in order. Every shader record holds `push` too."""
    require("VK_KHR_ray_tracing_pipeline")
    _describe(shaders, bindings, **more)
    _ask("trace", *size)
