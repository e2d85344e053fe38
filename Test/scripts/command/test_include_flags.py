"""The flags that say where included files are, and which come first; and what -P keeps."""

import re

from harness.command import CommandTest

ENTRY = "float4 main() : SV_Target { return VALUE; }\n"


class Words(CommandTest):
    def words(self, source, *flags):
        """What the source preprocesses to, without its #line directives."""
        self.write("src/main.hlsl", source)
        return re.sub(r"(?m)^#line.*", "", self.succeed("-P", *flags, "src/main.hlsl")).split()


class ForcedIncludes(Words):
    def test_they_come_in_order_and_after_every_macro(self):
        self.write("a.h", "first N")
        self.write("inc/b.h", "second")
        self.write("src/c.h", "third")
        flags = "-include", "a.h", "-include=b.h", "-include", "c.h", "-Iinc", "-DN=7"
        self.assertEqual(self.words("__LINE__", *flags), ["first", "7", "second", "third", "1"])

    def test_the_shader_may_include_one_again(self):
        self.write("a.h", "#pragma once\nonce")
        self.assertEqual(self.words('#include "../a.h"', "-include", "a.h"), ["once"])

    def test_a_header_does_not_come_before_itself(self):
        self.assertEqual(self.words("#pragma once\nonce", "-include", "main.hlsl"), ["once"])

    def test_one_is_a_dependency_under_every_syntax(self):
        self.write("a.h", "#define VALUE 1")
        self.write("s.frag.hlsl", ENTRY)
        for syntax in [[], ["glslc"]]:
            self.assertIn("a.h", self.succeed(*syntax, "-M", "-include", "a.h", "s.frag.hlsl"))

    def test_a_batch_keeps_the_lines_apart(self):
        self.write("s.frag", ENTRY)
        for value in "12":
            self.write(f"{value}.h", f"#define VALUE {value}")
            self.succeed("s.frag", f"-DVALUE={value}", "-Fo", f"alone{value}.spv")
        self.write("list", "".join(f"s.frag -include {n}.h -Fo {n}.spv\n" for n in "12"))
        self.succeed("batch", "-j", "1", "list")
        for value in "12":
            self.assertEqual(self.read(f"{value}.spv"), self.read(f"alone{value}.spv"))

    def test_names_that_are_wrong(self):
        self.write("s.frag", ENTRY)
        self.refuse(1, ["s.frag", "-include", "none.h"], "cannot find the file 'none.h'")
        for name in ["", 'a"b', "a\nb"]:
            self.refuse(2, ["s.frag", "-include", name], "-include takes")


class Roots(Words):
    def test_a_prefix_stands_for_a_folder(self):
        self.write("engine/Private/a.ush", '#include "../Public/b.ush"\na')
        self.write("engine/Public/b.ush", "b")
        self.write("core/c.hlsl", "c")
        source = '#include "/Engine/Private/a.ush"\n#include <Packages\\com.example\\c.hlsl>'
        roots = "--include-root", "/Engine=engine", "--include-root=Packages/com.example/=core/"
        self.assertEqual(self.words(source, *roots), ["b", "a", "c"])

    def test_a_prefix_is_made_of_whole_names(self):
        self.write("root/a.h", "wrong")
        self.write("root/s/a.h", "wrong")
        self.write("src/Libs/a.h", "right")
        self.assertEqual(self.words('#include "Libs/a.h"', "--include-root=Lib=root"), ["right"])

    def test_roots_go_first_and_in_order(self):
        for name in ["one/a", "two/a", "two/b", "src/P/a", "src/P/b", "src/P/c"]:
            self.write(f"{name}.h", name.split("/")[0])
        source = '#include "P/a.h"\n#include "P/b.h"\n#include "P/c.h"'
        roots = "--include-root=P=one", "--include-root=P=two"
        self.assertEqual(self.words(source, *roots), ["one", "two", "src"])

    def test_the_top_and_another_letter_case(self):
        self.write("all/Engine/a.h", "a")
        source = '#if __has_include("/engine/A.h")\n#include "/engine/A.h"\n#endif'
        for root in ["/=all", "/Engine=all/Engine"]:
            self.assertEqual(self.words(source, "--include-root", root), ["a"])

    def test_what_is_wrong_names_the_flag(self):
        for name in ["/Engine/a.ush", "Packages/core/a.hlsl"]:
            self.write("s.frag", f'#include "{name}"')
            self.refuse(1, ["s.frag"], "--include-root")
        for root in ["folder", "=folder"]:
            self.refuse(2, ["s.frag", "--include-root", root], "PREFIX=FOLDER")


class Arguments(Words):
    def test_a_backslash_separates_the_folders_of_a_flag(self):
        self.write("i/j/h.h", "found")
        self.assertEqual(self.words('#include "h.h"', "-I", "i\\j\\"), ["found"])

    def test_an_empty_argument_is_a_value_or_nothing(self):
        self.write("s.hlsl", ENTRY)
        flags = ["", "-Tps_6_0", "-I", "", "-DVALUE=1", "-D", "", "-E", "", "s.hlsl", ""]
        result = self.hlspv("as-dxc", "-spirv", "-WX", *flags, "-Fo", "s.spv")
        self.assertEqual((result.returncode, result.stderr), (0, ""))


class Pragmas(Words):
    def test_they_stay_between_their_tokens(self):
        source = '#define A 1\n#pragma once\n#pragma multi_compile A /**/ B\na _Pragma("b(c)") d\n#pragma e'
        self.write("main.hlsl", source)
        lines = self.succeed("-P", "main.hlsl").splitlines()
        code = [line.strip() for line in lines if line and not line.startswith("#line")]
        self.assertEqual(code, ["#pragma multi_compile A B", "a", "#pragma b(c)", "d", "#pragma e"])

    def test_the_text_compiles_as_the_source_does(self):
        body = "float4 main(float4 c : C) : SV_Target { float2 v = c; return v.xyxy; }"
        self.write("s.hlsl", f'#pragma dxc diagnostic ignored "-Wconversion"\n{body}')
        self.succeed("-P", "-Fi", "s.i", "s.hlsl")
        self.succeed("-Tps_6_0", "-WX", "s.i")
