"""The library as one file of C, which tools/amalgamate writes."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from harness.build import compile_c, setting
from harness.compiler import BUILD, ROOT, run, succeed

STRICT = ["-std=c11", "-Wall", "-Wextra", "-pedantic", "-Werror"]
GENERATOR = [sys.executable, "-B", ROOT / "tools/amalgamate"]
EXAMPLE = ROOT / "examples/compile/compile.c"
NAMES = ["hlspv", "hlspv_run"]

COMPILE_AND_RUN = r"""
#include "hlspv_run.h"
#include <stdio.h>

int main(void)
{
    static const char source[] = "RWStructuredBuffer<float> data; [numthreads(4, 1, 1)]"
                                 "void main(uint i : SV_GroupIndex) { data[i] += exp2(i); }";
    hlspv_job *job = hlspv_create(NULL);
    hlspv_add_command_line(job, "-T cs_6_0");
    hlspv_add_file(job, "a.hlsl", source, sizeof source - 1);
    if (hlspv_run(job))
        return 1;
    const hlspv_module *module = hlspv_module_at(job, 0);
    hlspv_runner *runner = hlspv_runner_create();
    const hlspv_program *program = hlspv_runner_load(runner, module->words, module->word_count, NULL, NULL, 0);
    float data[] = {1, 1, 1, 1};
    hlspv_run_descriptor buffer = {.bytes = data, .size = sizeof data};
    hlspv_run_state state = {.descriptors = &buffer, .descriptor_count = 1};
    if (!program || hlspv_runner_dispatch(runner, program, &state, 1, 1, 1))
        return 1;
    printf("%g %g %g %g\n", data[0], data[1], data[2], data[3]);
    hlspv_runner_destroy(runner);
    hlspv_destroy(job);
}
"""


class SingleFile(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        succeed(*GENERATOR, cls.folder)
        cls.objects = [cls.folder / f"{name}.o" for name in NAMES]
        for name in NAMES:
            flags = [*STRICT, "-fPIC", "-DHLSPV_EXPORTS", "-c", f"{name}.c"]
            succeed(setting("CMAKE_C_COMPILER"), *flags, cwd=cls.folder)

    def link(self, name, *inputs):
        compile_c(f"-I{self.folder}", *inputs, "-pthread", "-o", self.folder / name)
        return self.folder / name

    def outcome(self, program, shader):
        output = self.folder / "module.spv"
        output.unlink(missing_ok=True)
        flags = re.match(rb"// hlspv: (.*)", shader.read_bytes())
        flags = flags[1].decode().split() if flags else []
        result = run(program, output, *flags, shader.name, cwd=shader.parent)
        return result.returncode, result.stderr, output.exists() and output.read_bytes()

    def test_it_gives_the_bytes_and_messages_of_the_library(self):
        single = self.link("single", EXAMPLE, self.objects[0])
        native = self.link("native", EXAMPLE, BUILD / "libhlspv.a")
        modules = 0
        for shader in sorted(ROOT.glob("Test/*.*")):
            if shader.suffix not in (".txt", ".md"):
                expected = self.outcome(native, shader)
                self.assertEqual(self.outcome(single, shader), expected, shader.name)
                modules += bool(expected[2])
        self.assertGreater(modules, 50)

    def test_the_runner_links_beside_it(self):
        source = self.folder / "run.c"
        source.write_text(COMPILE_AND_RUN)
        self.assertEqual(succeed(self.link("run", source, *self.objects)), b"2 3 5 9\n")

    def test_it_exports_only_the_header(self):
        for name, compiled in zip(NAMES, self.objects, strict=True):
            symbols = (
                succeed("nm", "--extern-only", "--defined-only", "-j", compiled).decode().split()
            )
            self.assertEqual([each for each in symbols if not each.startswith("hlspv_")], [])
            library = self.link(f"{name}.so", "-shared", compiled)
            exported = succeed("nm", "--dynamic", "--defined-only", "-j", library).decode().split()
            header = (self.folder / f"{name}.h").read_text()
            self.assertCountEqual(
                exported, re.findall(r"(?m)^HLSPV_API [^(]*\b(hlspv_\w+)\(", header)
            )

    def check_syntax(self, compiler):
        if not shutil.which(compiler):
            self.skipTest(f"{compiler} is not installed")
        sources = [f"{name}.c" for name in NAMES]
        succeed(compiler, *STRICT, "-DNDEBUG", "-fsyntax-only", *sources, cwd=self.folder)

    def test_clang_has_no_warning(self):
        self.check_syntax("clang")

    def test_it_compiles_for_windows(self):
        self.check_syntax("x86_64-w64-mingw32-gcc")

    def test_a_missing_tool_takes_one_line(self):
        if (ROOT / "generated").exists():
            return  # the source archive needs none
        command = [*GENERATOR, self.folder / "none"]
        environment = os.environ | {"RE2C": "absent"}
        result = subprocess.run(
            command, env=environment, capture_output=True, text=True, check=False
        )
        self.assertEqual(result.returncode, 2)
        self.assertRegex(result.stderr, r"\A[^\n]*needs re2c[^\n]*\n\Z")
