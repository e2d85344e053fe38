"""Every golden shader gives a valid module, with and without optimization, and a dump that
spirv-as turns into one."""

import re
import shlex
import tempfile
import unittest
from pathlib import Path

from harness.compiler import EXTENSIONS, HLSPV, ROOT, succeed, target_of, validate

STAGES = {f".{extension}": stage for stage, extension in EXTENSIONS.items()}


def cases():
    """Each shader that should compile, with the flags of each of its `// hlspv:` lines."""
    for path in sorted((ROOT / "Test").iterdir()):
        if path.suffix not in (*STAGES, ".hlsl") or path.name.startswith("error."):
            continue
        lines = re.findall(r"^\W*// hlspv:(.*)", path.read_text(errors="replace"), re.MULTILINE)
        for flags in [shlex.split(line) for line in lines] or [[]]:
            if not any(re.match(r"[-/]T", flag) for flag in flags):
                flags += ["-T", f"{STAGES[path.suffix]}_6_0"]
            yield path, flags


class Modules(unittest.TestCase):
    def setUp(self):
        self.output = Path(self.enterContext(tempfile.TemporaryDirectory()), "module.spv")

    def test_modules_are_valid(self):
        for path, flags in cases():
            for more in ([], ["-O0", "-Zi"]):
                with self.subTest(path.name, flags=flags + more):
                    succeed(HLSPV, *flags, *more, path.name, "-Fo", self.output, cwd=path.parent)
                    validate(self.output.read_bytes(), flags)

    def test_dumps_assemble(self):
        for path, flags in cases():
            with self.subTest(path.name, flags=flags):
                text = succeed(HLSPV, "dump", "--only", "spirv", *flags, path.name, cwd=path.parent)
                target = ["--target-env", target_of(flags)]
                succeed("spirv-as", *target, "-", "-o", self.output, stdin=text)
                validate(self.output.read_bytes(), flags)
