"""Compiles a random program in each way, runs it on lavapipe and on the runner, and compares."""

import struct

from harness import cpu, gpu
from harness.compiler import dxc, glslang, hlsl

from .handles import TABLE, is_linear, texels_of
from .program import generate


def is_portable(seed):
    """These programs keep to what glslang gets right, so that it can check the generator too."""
    return seed % 10 == 0


def subject_of(seed):
    """What a program has besides the usual. One with handles needs arrays of descriptors."""
    return None if is_portable(seed) else (None, "handles", "waves")[seed % 3]


def program_of(seed):
    return generate(seed, is_portable(seed), subject_of(seed))


MEMORY = {
    "uniform": lambda device, buffer: device.Uniforms(buffer.data()),
    "storage": lambda device, buffer: device.Buffer(buffer.data()),
    "pointed at": lambda device, buffer: device.Buffer(buffer.data()),
    "texels": lambda device, buffer: device.StorageTexelBuffer(buffer.data(), texel="i"),
    "texture": lambda device, table: device.Texture(
        TABLE.count, 1, gpu.floats(*texels_of(table.before)), texel="f"
    ),
    "sampler": lambda device, table: device.Sampler(linear=is_linear(table.before)),
}
# Other modules may load more of a shared vector than the source reads, which looks like a race.
EXACT = "hlspv --keep-faults"
COMPILERS = {
    "hlspv": lambda program: hlsl(program.source, "cs", *program.flags),
    "hlspv -O0": lambda program: hlsl(program.source, "cs", *program.flags, "-O0"),
    EXACT: lambda program: hlsl(program.source, "cs", *program.flags, "-O0", "--keep-faults"),
    "hlspv with debug information": lambda program: hlsl(
        program.source, "cs", *program.flags, "-fspv-debug=vulkan"
    ),
    "glslang": lambda program: glslang(program.source, "cs", "-D", "-Od", "-e", "main"),
    "DXC": lambda program: dxc(program.source, "cs", *program.flags),
}


def run_on(device, shader, program, **settings):
    """Describes the first wrong result, if there is one."""
    bound = [MEMORY[buffer.memory](device, buffer) for buffer in program.buffers]
    bindings, push = {}, b""
    for buffer, memory in zip(program.buffers, bound, strict=True):
        if buffer.memory == "pointed at":
            push += struct.pack("Q", memory.address)
        else:
            bindings.setdefault(buffer.binding, []).append(memory)
    device.dispatch(shader, dict(enumerate(bindings.values())), push=push, **settings)
    for buffer, memory in zip(program.buffers, bound, strict=True):
        if buffer.after and (mismatch := buffer.mismatch(memory.read())):
            return mismatch
    return None


def run(shader, program, is_exact):
    if mismatch := run_on(cpu, shader, program, checks="all" if is_exact else ""):
        return f"on the runner, {mismatch}"
    return None if is_exact else run_on(gpu, shader, program)


def failures(seed, asks_dxc=False):
    """A message for each compiler that gets this seed's program wrong."""
    program = program_of(seed)
    messages = []
    is_asked = {"glslang": is_portable(seed), "DXC": asks_dxc}
    for name, compile_ in COMPILERS.items():
        if not is_asked.get(name, True) or ("debug" in name and seed % 4):
            continue
        try:
            mismatch = run(compile_(program), program, name == EXACT)
        except AssertionError as error:
            mismatch = str(error).strip()
        if mismatch:
            messages.append(f"seed {seed}, {name}: {mismatch}")
    return messages
