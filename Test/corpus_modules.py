#!/usr/bin/python3
"""Hands the module of each real shader to the tools that engines use. It takes some minutes.

    Test/corpus_modules.py TREE [--only TEXT] [CHECK...]

TREE is the corpus as its `run --export` writes it. The checks:

    device    a lavapipe device with only what `explain` lists creates the shader without a message
    debugger  the files and flags in the module compile to the same module in an empty folder
    host      its host headers compile as C, C++ and Rust
    metal     spirv-cross makes Metal of it
    glsl      spirv-cross makes GLSL ES of it, and glslang takes that
"""

import argparse
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

from harness.compiler import EXTENSIONS, HLSPV, run, succeed, validate
from harness.debugger import DebugInfo
from harness.needs import listed_needs, try_on_bare_devices

# What glslang says of GLSL ES that no module could make right, and why.
BEYOND_GLSL_ES = {
    r"array size required|indexing buffer block array": "GLSL ES has no bindless arrays",
    r"load-store format|requires readonly or writeonly|imageAtomic": "GLSL ES lacks the format",
    r"No extension available|16-bit +literal": "GLSL ES has no 16-bit or 64-bit numbers",
    r"gl_ClipDistance|gl_Layer|gl_ViewportIndex|extra members": "GLSL ES lacks the built-in",
    r"set is too large": "glslang allows 63 descriptor sets",
    r"int InvocationID|'gl_Position' : identifier not": "spirv-cross miswrites ES hull shaders",
}


class Unsupported(Exception):
    """The other side lacks something that the shader uses."""


class Entry:
    def __init__(self, line, tree):
        profile, name, _, path, *flags = line.split()
        self.tree, self.label, self.stage = tree, f"{path} {name}", profile.split("_")[0]
        self.flags = ["-T", profile, *([] if self.stage == "lib" else ["-E", name]), *flags, path]

    def hlspv(self, *arguments, verb=()):
        return succeed(HLSPV, *verb, *self.flags, *arguments, cwd=self.tree)


def check_device(entries, folder):
    jobs = {}
    for index, entry in enumerate(entries):
        module = folder / f"{index}.spv"
        jobs[entry] = module, listed_needs(entry.hlspv("-Fo", module, verb=["explain"]).decode())
    for entry, answer in zip(jobs, try_on_bare_devices(jobs.values()), strict=True):
        if answer["lacks"]:
            yield entry, Unsupported(f"lavapipe lacks {answer['lacks'][0]}")
        else:
            yield entry, AssertionError(answer["messages"][0]) if answer["messages"] else None


def check_host(entries, folder):
    """One run of each compiler takes all the headers, and names the one at fault."""
    names = [f"shader{index}" for index in range(len(entries))]
    for entry, name in zip(entries, names, strict=True):
        for ending in "h", "rs":
            entry.hlspv("--host-header", folder / f"{name}.{ending}")
    (folder / "all.c").write_text("".join(f'#include "{name}.h"\n' for name in names))
    (folder / "all.rs").write_text("".join(f"mod {name};\n" for name in names))
    strict = ["-Wall", "-Wextra", "-Wpedantic", "-Wpadded", "-fsyntax-only"]
    said = "".join(
        run(*command, cwd=folder).stderr.decode()
        for command in (
            ["cc", "-std=c11", *strict, "all.c"],
            ["c++", "-std=c++11", *strict, "-xc++", "all.c"],
            ["rustc", "--edition=2021", "--crate-type=lib", "--emit=metadata", "all.rs"],
        )
    )
    assert not said or re.search(r"shader\d+\.", said), said
    for entry, name in zip(entries, names, strict=True):
        complaint = re.search(rf".*\n?.*\b{name}\.(h|rs):.*", said)
        yield entry, AssertionError(complaint[0]) if complaint else None


def recompile(entry, folder):
    code = entry.hlspv("-fspv-debug=vulkan-with-source", "-Fo", "-")
    validate(code, entry.flags)
    arguments = DebugInfo(code).unpack(folder)
    again = succeed(HLSPV, "as-dxc", *arguments, "-Fo", "-", cwd=folder)
    assert again == code, "the module differs"


def translate(code, *flags):
    result = run("spirv-cross", "-", *flags, stdin=code)
    if result.returncode:
        raise Unsupported(re.sub(r"\d+", "N", result.stderr.decode().strip().splitlines()[0]))
    return result.stdout


def to_metal(entry, _folder):
    translate(entry.hlspv("-Fo", "-"), "--msl", "--msl-version", "30000")


def to_glsl(entry, folder):
    if entry.stage == "lib":
        raise Unsupported("GLSL has one entry point")
    path = folder / f"shader.{EXTENSIONS[entry.stage]}"
    path.write_bytes(translate(entry.hlspv("-Fo", "-"), "--es", "--version", "320", "-V"))
    result = run("glslangValidator", "--target-env", "vulkan1.3", path, "-o", folder / "out.spv")
    said = (result.stdout + result.stderr).decode()
    if not result.returncode:
        return
    first = re.search(r"(?i)error: .*", said)[0]
    for pattern, reason in BEYOND_GLSL_ES.items():
        if re.search(pattern, first):
            raise Unsupported(reason)
    raise AssertionError(first)


def one_by_one(check):
    def check_all(entries, _folder):
        for entry in entries:
            try:
                with tempfile.TemporaryDirectory() as folder:
                    check(entry, Path(folder))
            except (AssertionError, Unsupported) as problem:
                yield entry, problem
            else:
                yield entry, None

    return check_all


CHECKS = {
    "device": check_device,
    "debugger": one_by_one(recompile),
    "host": check_host,
    "metal": one_by_one(to_metal),
    "glsl": one_by_one(to_glsl),
}


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("tree", type=Path)
    parser.add_argument("checks", nargs="*", default=list(CHECKS))
    parser.add_argument("--only", default="")
    options = parser.parse_intermixed_args()
    lines = (options.tree / "shaders.txt").read_text().splitlines()
    listed = [Entry(line, options.tree) for line in lines if options.only in line]
    entries = [e for e in listed if not run(HLSPV, *e.flags, "--check", cwd=e.tree).returncode]
    print(f"{len(entries)} of {len(listed)} entries compile")

    status = 0
    for name in options.checks:
        passed, unsupported = 0, Counter()
        with tempfile.TemporaryDirectory() as folder:
            for entry, problem in CHECKS[name](entries, Path(folder)):
                passed += problem is None
                if isinstance(problem, Unsupported):
                    unsupported[str(problem)] += 1
                elif problem:
                    print(f"FAIL {name} {entry.label}: {str(problem)[-400:]}", flush=True)
                    status = 1
        for reason, count in unsupported.most_common():
            print(f"{name}: {count} not tried: {reason}")
        print(f"{name}: {passed} passed, {len(entries) - passed - unsupported.total()} failed")
    return status


if __name__ == "__main__":
    sys.exit(main())
