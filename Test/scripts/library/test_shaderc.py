"""One program, built against shaderc's header, behaves the same with shaderc and hlspv_shaderc."""

import re
import shutil
import struct
import tempfile
import unittest
from pathlib import Path

from harness.build import compile_c
from harness.compiler import BUILD, ROOT, Shader, succeed
from harness.module import Module

LIBRARY = BUILD / "libhlspv_shaderc.so"
# conda-forge's shaderc. Debian 12's lacks symbols, so that no program can be linked to it.
PREFIX = Path(shutil.which("glslc") or "/usr/bin/glslc").parents[1]
HEADERS = f"-I{PREFIX}/include"


@unittest.skipUnless((PREFIX / "lib/libshaderc.so").exists(), "shaderc is not installed")
class Shaderc(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.ours, cls.theirs = folder / "ours", folder / "theirs"
        compile_c("-c", HEADERS, ROOT / "Test/shaderc/client.c", "-o", folder / "client.o")
        for side, flags in [
            (cls.ours, [LIBRARY, f"-Wl,-rpath,{BUILD}"]),
            (cls.theirs, [PREFIX / "lib/libshaderc.so", f"-Wl,-rpath,{PREFIX}/lib"]),
        ]:
            side.mkdir()
            compile_c(folder / "client.o", *flags, "-o", side / "client")
        cls.our_words = succeed("./client", cwd=cls.ours).decode()
        cls.their_words = succeed(
            "env", "ASAN_OPTIONS=detect_leaks=0", "./client", cwd=cls.theirs
        ).decode()

    def text(self, name):
        return Shader("", (self.ours / f"{name}.spv").read_bytes()).text()

    def test_statuses_and_include_requests_agree(self):
        self.maxDiff = None
        self.assertEqual(self.our_words, self.their_words)
        self.assertIn("pack/outer.h wants inner.h, of type 1, at depth 2", self.our_words)

    def test_modules_have_the_same_version_entry_and_interface(self):
        paths = sorted(self.theirs.glob("*.spv"))
        self.assertGreater(len(paths), 15)
        for path in paths:
            with self.subTest(path.stem):
                ours, theirs = (self.ours / path.name).read_bytes(), path.read_bytes()
                self.assertEqual(struct.unpack("2I", ours[:8]), struct.unpack("2I", theirs[:8]))
                succeed("spirv-val", "--target-env", "vulkan1.2", self.ours / path.name)
                self.assertEqual(Module(ours).facts(), Module(theirs).facts())
                entry = re.compile(r'OpEntryPoint (\w+) \S+ (".*")')
                self.assertEqual(
                    *(entry.findall(Shader("", code).text()) for code in (ours, theirs))
                )

    def test_options_reach_the_module(self):
        self.assertIn("OpFNegate", self.text("inverted"))
        self.assertNotIn("OpFNegate", self.text("defaulted"))
        self.assertIn("OpName", self.text("defaulted"))
        self.assertNotIn("OpName", self.text("optimized"))
        self.assertIn("OpLine", self.text("debug"))
        self.assertIn("2.75", self.text("macros"))
        self.assertIn("3.5", self.text("included"))
        self.assertIn("%float 42", self.text("namesake"))

    def test_values_are_glslangs(self):
        self.assertIn("%float 37", self.text("values"))
        theirs = succeed("spirv-opt", "-O", self.theirs / "values.spv", "-o", "-")
        self.assertIn("%float 37", Shader("", theirs).text())

    def test_texts(self):
        self.assertIn("OpEntryPoint Vertex", (self.ours / "assembly.txt").read_text())
        self.assertRegex((self.ours / "preprocessed.txt").read_text(), r"return 2\.75\s*;")
        self.assertRegex((self.ours / "wrong.log").read_text(), r"^wrong:2:.*'missing'")
        self.assertIn("it is not in the pack", (self.ours / "absent.log").read_text())

    def test_what_it_cannot_do_is_refused(self):
        said = succeed("./client", "refusals", cwd=self.ours).decode()
        self.assertEqual(re.findall(r"status (\d), errors", said), ["8", "8", "1", "8"])
        self.assertIn("keep shaderc", (self.ours / "glsl.log").read_text())

    def test_it_exports_the_whole_header_and_nothing_else(self):
        header = succeed("cpp", HEADERS, "-include", "shaderc/shaderc.h", "-P", "-").decode()
        declared = set(re.findall(r"\b(shaderc_\w+)\(", header))
        exported = set(succeed("nm", "-D", "--defined-only", "-j", LIBRARY).decode().split())
        self.assertGreater(len(declared), 40)
        self.assertEqual(declared - exported, set())
        self.assertEqual([name for name in exported if not name.startswith("shaderc_")], [])
