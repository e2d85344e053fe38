"""Writes each program of a batch both ways, runs the two shaders, and compares their results."""

import struct
from dataclasses import dataclass, replace
from functools import lru_cache
from random import Random

from harness import cpu, gpu
from harness.compiler import dxc, hlsl

from ..layout import RULES
from .declarations import (
    AXES,
    BYTES_PER_PROGRAM,
    FIRST_TEXEL_BINDING,
    MEMORY_BINDING,
    Shader,
)
from .generator import TABLE, generate
from .writer import Writer

# Most of a run's cost is the same however little the shader does, so this many programs share one.
BATCH = 20
TABLE_BYTES = gpu.ints(*(i * 0x9E3779B1 for i in range(TABLE.type.count)))


@dataclass(frozen=True)
class Twin:
    program: object
    axes: tuple  # along which its second way differs from the plainest
    left_out: frozenset = frozenset()  # the numbers of optional statements


@dataclass(frozen=True)
class Flags:
    common: tuple
    varied: tuple  # for the second way alone


def flags_of(seed):
    random = Random(f"flags {seed // BATCH}")
    common = ["-spirv", "-fspv-target-env=vulkan1.3", "-no-warnings"]
    common += ["-enable-16bit-types"] * (random.random() < 0.7)
    varied = random.choice([[], [], [], ["-O0"], ["-fspv-debug=vulkan"]])
    varied += random.choice([[], [], ["-Zpr"], ["-fspv-use-vulkan-memory-model"]])
    return Flags(tuple(common), (*varied, *random.choice(list(RULES)).split()))


def twin_of(seed):
    """The seeds take the axes in turn. Faults hide where two meet, so others vary too."""
    random, own = Random(f"axes {seed}"), list(AXES)[seed % len(AXES)]
    share = random.choice([0.3, 0.8, 1])
    axes = tuple(axis for axis in AXES if axis == own or random.random() < share)
    return Twin(generate(seed, "-enable-16bit-types" in flags_of(seed).common), axes)


def write(twins, is_plain):
    shader = Shader()
    for twin in twins:
        Writer(shader, twin.program, () if is_plain else twin.axes, twin.left_out).write()
    return shader


def results_on(device, shader, module, **settings):
    size = BYTES_PER_PROGRAM * len(shader.mains)
    results, near, far = map(device.Buffer, [8 * len(shader.mains), size, size])
    hidden = device.Uniforms(struct.pack("4Q", 0, near.address, far.address, 0))
    bindings = {0: hidden, 1: results, 2: device.Buffer(TABLE_BYTES), 3: device.Buffer(size)}
    bindings[MEMORY_BINDING] = device.Buffer(size)
    for i, texel in enumerate(("4i", "4I", "4f") if shader.texel_count else ()):
        bindings[FIRST_TEXEL_BINDING + i] = device.StorageTexelBuffer(
            16 * shader.texel_count, texel
        )
    device.dispatch(module, bindings, constants=shader.specialization, **settings)
    return results.unpack("Q")


def results_of(shader, flags, compile_=hlsl):
    module = compile_(shader.source(), "cs", *flags)
    results = results_on(gpu, shader, module)
    exact = (
        [compile_(shader.source(), "cs", *flags, "-O0", "--keep-faults")]
        if compile_ is hlsl
        else []
    )
    if any(results_on(cpu, shader, each, checks="all") != results for each in [module, *exact]):
        raise AssertionError("the runner and lavapipe disagree")
    return results


def differences(twins, flags, other):
    """For each twin, None or how `other` differs from hlspv's module of the plainest way. `other`
    is "hlspv" for the second way, or "DXC" for that compiler's module of the plainest."""
    try:
        plain = write(twins, is_plain=True)
        wanted = results_of(plain, flags.common)
        if other == "DXC":
            found = results_of(plain, flags.common, dxc)
        else:
            found = results_of(write(twins, is_plain=False), flags.common + flags.varied)
    except AssertionError as error:
        if len(twins) == 1:
            return [str(error).strip()]
        halves = twins[: len(twins) // 2], twins[len(twins) // 2 :]
        found = [each for half in halves for each in differences(half, flags, other)]
        return found if any(found) else [f"in its batch: {error}", *found[1:]]
    return [None if a == b else "the results differ" for a, b in zip(wanted, found, strict=True)]


def others(asks_dxc):
    return ["hlspv", "DXC"] if asks_dxc else ["hlspv"]


@lru_cache(maxsize=1)
def failures_of_batch(first, asks_dxc):
    twins = [twin_of(seed) for seed in range(first, first + BATCH)]
    return {other: differences(twins, flags_of(first), other) for other in others(asks_dxc)}


def failures(seed, asks_dxc=False):
    found = failures_of_batch(seed - seed % BATCH, asks_dxc).items()
    return [
        f"seed {seed}, {other}: {each[seed % BATCH]}" for other, each in found if each[seed % BATCH]
    ]


def reduced(twin, flags, other):
    """The twin and its flags, without the statements, axes and flags that it fails without."""
    for number in range(twin.program.optional_count, 0, -1):
        smaller = replace(twin, left_out=twin.left_out | {number})
        twin = smaller if differences([smaller], flags, other)[0] else twin
    for axis in twin.axes:
        smaller = replace(twin, axes=tuple(each for each in twin.axes if each != axis))
        twin = smaller if differences([smaller], flags, other)[0] else twin
    bare = replace(flags, varied=())
    return twin, bare if differences([twin], bare, other)[0] else flags


def listing(seed, asks_dxc):
    """Both ways of one program, reduced if they disagree."""
    twin, flags = twin_of(seed), flags_of(seed)
    differing = (each for each in others(asks_dxc) if differences([twin], flags, each)[0])
    if other := next(differing, None):
        twin, flags = reduced(twin, flags, other)
    plain, varied = write([twin], is_plain=True), write([twin], is_plain=False)
    return "\n".join(
        [
            " ".join(["// hlspv: -T cs_6_6", *flags.common]),
            plain.source(),
            " ".join(["// hlspv: -T cs_6_6", *flags.common, *flags.varied]),
            *(f"// It varies the {axis}: {AXES[axis]}." for axis in twin.axes),
            *(
                f"// The host sets constant {n} to {b.hex()}."
                for n, b in varied.specialization.items()
            ),
            varied.source(),
        ]
    )
