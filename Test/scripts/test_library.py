"""The shared library, and the programs that docs/api.md shows."""

import re

from harness.build import compile_c, setting
from harness.command import CommandTest
from harness.compiler import BUILD, ROOT, succeed

LIBRARY = BUILD / "libhlspv.so"


class Library(CommandTest):
    def test_it_exports_the_header_and_nothing_else(self):
        header = (ROOT / "include/hlspv/hlspv.h").read_text()
        declared = re.findall(r"(?m)^HLSPV_API [^(]*\b(hlspv_\w+)\(", header)
        symbols = succeed("nm", "-D", "--defined-only", "-j", LIBRARY).decode().split()
        self.assertEqual(sorted(symbols), sorted(declared))

    def test_it_is_small_and_needs_only_libc(self):
        if setting("CMAKE_BUILD_TYPE") != "Release" or setting("HLSPV_SANITIZE"):
            self.skipTest("not a release build")
        succeed("strip", LIBRARY, "-o", self.folder / "stripped.so")
        self.assertLess(len(self.read("stripped.so")), 1_000_000)
        needed = re.findall(r"NEEDED\s+(\S+)", succeed("objdump", "-p", LIBRARY).decode())
        self.assertEqual(needed, ["libc.so.6"])

    def test_the_examples_run_as_c_and_cpp(self):
        examples = re.findall(r"```c\n(.*?)```", (ROOT / "docs/api.md").read_text(), re.DOTALL)
        flags = [f"-I{ROOT}/include", f"-Wl,-rpath,{BUILD}"]
        for example, says in zip(examples, [b"a pixel shader", b'"UV"'], strict=True):
            for name in ["example.c", "example.cpp"]:
                source = self.write(name, example)
                compile_c(*flags, source, LIBRARY, "-o", self.folder / "a.out")
                self.assertIn(says, succeed(self.folder / "a.out"))
