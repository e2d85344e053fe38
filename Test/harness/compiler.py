"""Runs hlspv, glslang, DXC and spirv-val. Every module that these functions return is valid."""

import json
import os
import re
import subprocess
import tempfile
import unittest
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("HLSPV_BUILD", ROOT / "build")).resolve()
HLSPV = BUILD / "hlspv"
TOOLS = Path(os.environ.get("HLSPV_TOOLS", ROOT / ".tools"))
DXC = os.environ.get("HLSPV_DXC")  # the real one, which a long run of random programs consults


def _has_current_tools():
    """Whether spirv-val is of 2026 or later, and glslang 16 or later."""
    oldest = {"spirv-val": (r"v?(20\d\d)\.", 2026), "glslangValidator": (r":(\d+)\.", 16)}
    for tool, (pattern, version) in oldest.items():
        said = subprocess.run([tool, "--version"], capture_output=True, text=True, check=True)
        if int(re.search(pattern, said.stdout)[1]) < version:
            return False
    return True


def needs_current_tools(test):
    """Decorates a test that Debian 12's spirv-val, glslang or lavapipe is too old for."""
    return unittest.skipUnless(_has_current_tools(), "needs newer tools: see docs/testing.md")(test)


EXTENSIONS = {
    "vs": "vert",
    "hs": "tesc",
    "ds": "tese",
    "gs": "geom",
    "as": "task",
    "ms": "mesh",
    "ps": "frag",
    "cs": "comp",
}


@dataclass(frozen=True)
class Shader:
    stage: str  # a profile's prefix or, of a library's entry, its [shader("...")]
    code: bytes
    entry: str = "main"

    def named(self, stage, entry):
        """One entry of a library."""
        return replace(self, stage=stage, entry=entry)

    def text(self):
        """The disassembly."""
        return succeed("spirv-dis", "-", stdin=self.code).decode()


def run(*command, cwd=None, stdin=b""):
    """Runs a program to its end, whatever its status."""
    words = [str(word) for word in command]
    return subprocess.run(
        words, cwd=cwd, input=stdin, capture_output=True, timeout=120, check=False
    )


def succeed(*command, cwd=None, stdin=b""):
    """Runs a program that must succeed, and returns its standard output."""
    result = run(*command, cwd=cwd, stdin=stdin)
    if result.returncode != 0:
        output = (result.stdout + result.stderr).decode(errors="replace")
        raise AssertionError(f"status {result.returncode}: {' '.join(result.args)}\n{output}")
    return result.stdout


def target_of(flags, code):
    """The environment that a module was compiled for, as SPIRV-Tools names it. The default depends
    on how the compiler was called, which shows in the module's version of SPIR-V."""
    stated = re.findall(r"-target-env[= ](\S+)", " ".join(flags))
    target = stated[-1] if stated else "vulkan1.1" if code[5:6] == b"\3" else "vulkan1.0"
    return {"vulkan1.1spirv1.4": "vulkan1.1spv1.4", "universal1.5": "spv1.5"}.get(target, target)


def validate(code, flags=()):
    """Checks a module against the target and the layout rule that its flags ask for."""
    rule = ["--relax-block-layout"]
    if "-fvk-use-dx-layout" in flags or "-fvk-use-scalar-layout" in flags:
        rule = ["--scalar-block-layout"]
    elif "-fvk-use-gl-layout" in flags:
        rule = []
    if "--variable-texel-offsets" in flags:
        rule.append("--allow-offset-texture-operand")
    succeed("spirv-val", "--target-env", target_of(flags, code), *rule, "-", stdin=code)


def profile_of(stage):
    return stage if "_" in stage else f"{stage}_6_6"


@contextmanager
def _compilation(source, stage, *flags, program=HLSPV):
    """A command that compiles the source to test.spv, and the folder to run it in."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "test.hlsl").write_text(source)
        yield [program, "-T", profile_of(stage), *flags, "test.hlsl", "-Fo", "test.spv"], folder


def hlsl(source, stage, *flags, entry="main", program=HLSPV):
    """Compiles one shader. The stage is a profile, or its prefix for Shader Model 6.6."""
    with _compilation(source, stage, "-E", entry, *flags, program=program) as (command, folder):
        succeed(*command, cwd=folder)
        code = Path(folder, "test.spv").read_bytes()
    validate(code, flags)
    return Shader(stage.split("_")[0], code, entry)


def dxc(source, stage, *flags, entry="main"):
    """As `hlsl`, but with the real DXC."""
    return hlsl(source, stage, "-spirv", *flags, entry=entry, program=DXC)


def reflection(source, stage, *flags):
    """What --reflect says of one shader's module."""
    with _compilation(source, stage, *flags, "--reflect", "-") as (command, folder):
        return json.loads(succeed(*command, cwd=folder))["modules"][0]


def diagnostics(source, stage, *flags):
    """The exit status and the standard error of a compilation."""
    with _compilation(source, stage, *flags) as (command, folder):
        result = run(*command, cwd=folder)
    return result.returncode, result.stderr.decode()


def link(source, stages, *flags):
    """Links the entries of one source, given as {stage: entry}. Generated stages come back too."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "test.hlsl").write_text(source)
        command = [HLSPV, "link", *flags, "-Fo", "test"]
        for stage, entry in stages.items():
            command += ["--stage", profile_of(stage), entry, "test.hlsl"]
        succeed(*command, cwd=folder)
        paths = {stage: Path(folder, f"test.{end}") for stage, end in EXTENSIONS.items()}
        paths = {stage: path.with_name(path.name + ".spv") for stage, path in paths.items()}
        shaders = [
            Shader(stage, path.read_bytes(), stages.get(stage, "main"))
            for stage, path in paths.items()
            if path.exists()
        ]
    for shader in shaders:
        validate(shader.code, flags)
    return shaders


def glslang(source, stage, *flags, program=("glslangValidator",)):
    """Compiles with glslang, or with another program that takes its flags."""
    with tempfile.TemporaryDirectory() as folder:
        name = f"test.{EXTENSIONS[stage]}"
        Path(folder, name).write_text(source)
        succeed(*program, "-V", *flags, name, "-o", "test.spv", cwd=folder)
        return Shader(stage, Path(folder, "test.spv").read_bytes())


def as_glslang(source, stage, *flags):
    """Compiles HLSL with `hlspv glslang`, and validates it."""
    shader = glslang(source, stage, "-D", "-e", "main", *flags, program=(HLSPV, "glslang"))
    validate(shader.code, flags)
    return shader
