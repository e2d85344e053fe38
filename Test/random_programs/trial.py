"""Compiles a random program in each way, runs it on lavapipe and compares the results."""

import struct

from harness.compiler import dxc, glslang, hlsl
from harness.gpu import Buffer, Sampler, StorageTexelBuffer, Texture, Uniforms, dispatch, floats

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
    "uniform": lambda buffer: Uniforms(buffer.data()),
    "storage": lambda buffer: Buffer(buffer.data()),
    "pointed at": lambda buffer: Buffer(buffer.data()),
    "texels": lambda buffer: StorageTexelBuffer(buffer.data(), texel="i"),
    "texture": lambda table: Texture(TABLE.count, 1, floats(*texels_of(table.before)), texel="f"),
    "sampler": lambda table: Sampler(linear=is_linear(table.before)),
}
COMPILERS = {
    "hlspv": lambda program: hlsl(program.source, "cs", *program.flags),
    "hlspv -O0": lambda program: hlsl(program.source, "cs", *program.flags, "-O0"),
    "hlspv with debug information": lambda program: hlsl(
        program.source, "cs", *program.flags, "-fspv-debug=vulkan"
    ),
    "glslang": lambda program: glslang(program.source, "cs", "-D", "-Od", "-e", "main"),
    "DXC": lambda program: dxc(program.source, "cs", *program.flags),
}


def run(shader, program):
    """Describes the first wrong result, if there is one."""
    bound = [MEMORY[buffer.memory](buffer) for buffer in program.buffers]
    bindings, push = {}, b""
    for buffer, memory in zip(program.buffers, bound, strict=True):
        if buffer.memory == "pointed at":
            push += struct.pack("Q", memory.address)
        else:
            bindings.setdefault(buffer.binding, []).append(memory)
    dispatch(shader, dict(enumerate(bindings.values())), push=push)
    for buffer, memory in zip(program.buffers, bound, strict=True):
        if buffer.after and (mismatch := buffer.mismatch(memory.read())):
            return mismatch
    return None


def failures(seed, asks_dxc=False):
    """A message for each compiler that gets this seed's program wrong."""
    program = program_of(seed)
    messages = []
    is_asked = {"glslang": is_portable(seed), "DXC": asks_dxc}
    for name, compile_ in COMPILERS.items():
        if not is_asked.get(name, True) or ("debug" in name and seed % 4):
            continue
        try:
            mismatch = run(compile_(program), program)
        except AssertionError as error:
            mismatch = str(error).strip()
        if mismatch:
            messages.append(f"seed {seed}, {name}: {mismatch}")
    return messages
