"""Compiles a random program in each way, runs it on lavapipe and compares the results."""

from harness.compiler import glslang, hlsl
from harness.gpu import Buffer, Uniforms, dispatch

from .program import generate


def is_portable(seed):
    """These programs keep to what glslang gets right, so that it can check the generator too."""
    return seed % 10 == 0


COMPILERS = {
    "hlspv": lambda program: hlsl(program.source, "cs", *program.flags),
    "hlspv -O0": lambda program: hlsl(program.source, "cs", *program.flags, "-O0"),
    "hlspv with debug information": lambda program: hlsl(
        program.source, "cs", *program.flags, "-fspv-debug=vulkan"
    ),
    "glslang": lambda program: glslang(program.source, "cs", "-D", "-Od", "-e", "main"),
}


def run(shader, program):
    """Describes the first wrong result, if there is one."""
    bound = [(Uniforms if b.is_uniform else Buffer)(b.data()) for b in program.buffers]
    dispatch(shader, dict(enumerate(bound)))
    for buffer, memory in zip(program.buffers, bound, strict=True):
        if buffer.after and (mismatch := buffer.mismatch(memory.read())):
            return mismatch
    return None


def failures(seed):
    """A message for each compiler that gets this seed's program wrong."""
    program = generate(seed, is_portable(seed))
    messages = []
    for name, compile_ in COMPILERS.items():
        if (name == "glslang" and not is_portable(seed)) or ("debug" in name and seed % 4):
            continue
        try:
            mismatch = run(compile_(program), program)
        except AssertionError as error:
            mismatch = str(error).strip()
        if mismatch:
            messages.append(f"seed {seed}, {name}: {mismatch}")
    return messages
