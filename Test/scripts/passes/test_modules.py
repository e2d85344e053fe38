"""Every golden case that compiles gives valid modules, with and without optimization, and a dump
that spirv-as turns into one. Which cases are refused is for their golden files to say."""

import re
import shlex
import tempfile
import unittest
from pathlib import Path

from harness.compiler import (
    EXTENSIONS,
    HLSPV,
    ROOT,
    needs_current_tools,
    run,
    succeed,
    target_of,
    validate,
)

ENDINGS = {f".{ending}" for ending in (*EXTENSIONS.values(), "hlsl")}


def cases():
    """Each shader's name, with the words of each of its `// hlspv:` lines."""
    for path in sorted(path for path in (ROOT / "Test").iterdir() if path.suffix in ENDINGS):
        lines = re.findall(r"^\W*// hlspv:(.*)", path.read_text(errors="replace"), re.MULTILINE)
        for words in [shlex.split(line) for line in lines] or [[]]:
            if words[:2] == ["dump", "--only"]:
                yield path.name, words[3:]
            elif words[:1] != ["explain"]:
                yield path.name, words


def modules(name, words):
    """What a case compiles to, or None if it is refused."""
    with tempfile.TemporaryDirectory() as folder:
        output = ["-o" if words[:1] in (["glslang"], ["glslc"]) else "-Fo", Path(folder, "out")]
        source = [] if "--stage" in words else [name]
        result = run(HLSPV, *words, *source, *output, cwd=ROOT / "Test")
        assert result.returncode in (0, 1, 2), result.stderr.decode(errors="replace")
        return None if result.returncode else [path.read_bytes() for path in Path(folder).iterdir()]


class Modules(unittest.TestCase):
    def check_dump(self, name, flags):
        text = succeed(HLSPV, "dump", "--only", "spirv", *flags, name, cwd=ROOT / "Test")
        module = succeed(HLSPV, *flags, name, "-Fo", "-", cwd=ROOT / "Test")
        target = ["--target-env", target_of(flags, module)]
        validate(succeed("spirv-as", *target, "-", "-o", "-", stdin=text), flags)

    @needs_current_tools
    def test_golden_cases(self):
        checked = 0
        for name, words in cases():
            with self.subTest(name, flags=words):
                found = modules(name, words)
                if found is None:
                    continue
                is_dxc = words[:1] not in (["glslang"], ["glslc"])
                unoptimized = modules(name, [*words, "-O0", "-Zi"]) if is_dxc else []
                self.assertIsNotNone(unoptimized, "it is refused at -O0")
                for code in found + unoptimized:
                    # glslang's own layout is valid only with scalar blocks.
                    validate(code, words if is_dxc else [*words, "-fvk-use-scalar-layout"])
                    checked += 1
                if is_dxc and "--stage" not in words:
                    self.check_dump(name, words)
        self.assertGreater(checked, 100)
