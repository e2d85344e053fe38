"""The libraries, and the programs that docs/api.md shows."""

import re

from harness.build import compile_c
from harness.command import CommandTest
from harness.compiler import BUILD, ROOT, succeed

LIBRARY = BUILD / "libhlspv.so"
ARCHIVE = BUILD / "libhlspv.a"


class Library(CommandTest):
    def test_it_exports_the_header_and_nothing_else(self):
        header = (ROOT / "include/hlspv/hlspv.h").read_text()
        declared = re.findall(r"(?m)^HLSPV_API [^(]*\b(hlspv_\w+)\(", header)
        for table, library in [("--dynamic", LIBRARY), ("--extern-only", ARCHIVE)]:
            symbols = succeed("nm", table, "--defined-only", "-j", library).decode().split()
            self.assertEqual(sorted(symbols), sorted(declared))

    def test_a_host_may_define_the_names_that_the_library_uses(self):
        names = ["evaluate", "preprocess", "map_get", "parse_unit"]
        source = "#include <hlspv/hlspv.h>\n"
        source += "".join(f"int {name}(void) {{ return 0; }}\n" for name in names)
        source += "int main(void) { hlspv_destroy(hlspv_create(0)); return evaluate(); }\n"
        host = self.write("host.c", source)
        compile_c(f"-I{ROOT}/include", host, ARCHIVE, "-o", self.folder / "a.out")
        succeed(self.folder / "a.out")

    def test_the_examples_run_as_c_and_cpp(self):
        examples = re.findall(r"```c\n(.*?)```", (ROOT / "docs/api.md").read_text(), re.DOTALL)
        flags = [f"-I{ROOT}/include", f"-Wl,-rpath,{BUILD}"]
        for example, says in zip(examples, [b"a pixel shader", b'"UV"'], strict=True):
            for name in ["example.c", "example.cpp"]:
                source = self.write(name, example)
                compile_c(*flags, source, LIBRARY, "-o", self.folder / "a.out")
                self.assertIn(says, succeed(self.folder / "a.out"))
