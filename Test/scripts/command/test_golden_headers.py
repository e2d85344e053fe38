"""What golden files share of their headers, and how a change to a header is reported."""

import re
import shutil
import signal
import subprocess

from harness.command import CommandTest
from harness.compiler import HLSPV

HEADER = """
struct Light { float3 colour; float power; };
struct Unused { float nothing; };
cbuffer Frame : register(b0) { Light sun; float gain; };
Texture2D<float4> noise : register(t1);
static const float density = 0.25;
float falloff(float x) { return x * density; }
float fog(float x) { return 1 - falloff(x) * SCALE; }
float shine(float x) { return x * sun.power * gain; }
float idle(float x) { return x + 77; }
"""


def shader(value, scale=2):
    return (
        f'// hlspv: -D SCALE={scale}\n#include "../inc/Common.hlsli"\n'
        f"float4 main(float x : X) : SV_Target {{ return {value}; }}\n"
    )


class Suite(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("tree/inc/Common.hlsli", HEADER)
        self.write("tree/s/a.frag", shader("fog(x)"))
        self.write("tree/s/b.frag", shader("fog(x) + shine(x)", scale=3))
        self.write("tree/s/c.frag", shader("shine(x)"))

    def golden(self, status, *flags, says=(), results="gold"):
        return self.refuse(status, ["golden", "tree", results, *flags], *says)

    def edit(self, old, new, path="tree/inc/Common.hlsli"):
        text = self.read(path).decode()
        self.assertIn(old, text)
        self.write(path, text.replace(old, new))

    def contents(self, results="gold"):
        folder = self.folder / results
        paths = (path for path in folder.rglob("*") if path.is_file())
        return {str(path.relative_to(folder)): path.read_bytes() for path in paths}

    def assert_as_if_fresh(self):
        shutil.rmtree(self.folder / "fresh", ignore_errors=True)
        self.golden(0, "--update", "-j1", results="fresh")
        self.assertEqual(self.contents(), self.contents("fresh"))


class HiddenFolders(Suite):
    def test_a_listed_shader_in_one_keeps_its_records(self):
        self.write("tree/.made/a.frag", shader("fog(x)"))
        self.write("all.list", "-D SCALE=2 tree/.made/a.frag\n")
        self.succeed("golden", "--update", "--must-compile", "--list", "all.list", "gold")
        self.assertIn("tree/_made/a.frag.out", self.contents())
        self.assertIn("1 passed", self.succeed("golden", "--list", "all.list", "gold"))


class Headers(Suite):
    def setUp(self):
        super().setUp()
        self.golden(0, "--update", "-j3", "--must-compile")

    def test_a_file_holds_what_is_its_own(self):
        own = self.read("gold/s/a.frag.out").decode()
        self.assertRegex(own, r"(?s)== AST\nfunction float4 main.*== SPIR-V.*OpFMul")
        self.assertRegex(own, r"\n[0-9a-f]{16} function float falloff\n")
        for absent in ["shine", "idle", "Unused", "offset 16", "0.25 : float"]:
            self.assertNotIn(absent, own)
        self.assertIn(b"  uses Frame\n", self.read("gold/s/c.frag.out"))
        shared = self.read("gold/headers/common.hlsli.shared").decode()
        self.assertEqual(shared.count("function float falloff"), 1)
        self.assertEqual(shared.count("function float fog"), 2)  # one for each SCALE
        self.assertEqual(shared.count("offset 16: float gain"), 1)
        self.assertNotIn("idle", shared)
        self.assert_as_if_fresh()

    def test_a_function_is_reported_once_with_its_callers(self):
        self.edit("1 - falloff", "5 - falloff")
        said = self.golden(1, "--junit", "report.xml", says=["1 passed, 2 changed, 0 new, 0 stale"])
        self.assertIn(
            "Common.hlsli: this header changed, and reaches 2 shaders\n"
            "  function float fog changed\n"
            "  the code changed in 2: s/a.frag, s/b.frag\n",
            said,
        )
        self.assertEqual((said.count("@@ -"), said.count("+        5 : float\n")), (1, 1))
        self.assertEqual(self.read("report.xml").count(b"function float fog changed"), 2)
        self.golden(1, "--filter", "a.frag", says=["+%float_5 = OpConstant"])
        self.golden(0, "--update", says=["reaches 2 shaders", "0 stale"])
        self.assert_as_if_fresh()

    def test_what_is_reached_indirectly(self):
        self.edit("0.25", "0.5")
        self.golden(1, says=["float density changed\n  the code changed in 2: s/a.frag, s/b.frag"])

    def test_what_nothing_reaches(self):
        self.edit("77", "78")
        self.edit("float nothing", "int other")
        self.golden(0)

    def test_a_layout_is_reported_once(self):
        self.edit("float power;", "float power; float4 more;")
        said = self.golden(1, "--brief", says=["struct Light changed", "interface changed in 3"])
        self.assertIn(
            "  the interface and the code changed in 2: s/b.frag, s/c.frag\n"
            "    gain moved from offset 16 to 32\n",
            said,
        )

    def test_a_shader_s_own_change_is_not_the_header_s(self):
        self.write("tree/s/a.frag", shader("idle(x)"))
        self.write("tree/s/b.frag", shader("fog(x) + shine(x)", scale=4))
        said = self.golden(1, says=["s/a.frag: the code changed", "s/b.frag: the code and the"])
        self.assertNotIn("this header", said)

    def test_macros_and_folded_constants(self):
        self.edit("struct Light", "#define TWICE(x) \\\n ((x) * 2)\n#define IDLE 1\nstruct Light")
        self.write("tree/s/a.frag", shader("TWICE(x) + density * 16"))
        self.write("tree/s/b.frag", shader("-TWICE(x)"))
        self.golden(0, "--update")
        self.edit("IDLE 1", "IDLE 2")
        self.edit("* 2)", " /* a comment */ *  2) // another")
        self.golden(0)
        self.edit("*  2)", "* 3)")
        says = ["  macro TWICE changed\n  the code changed in 2: s/a.frag, s/b.frag\n"]
        said = self.golden(1, says=says)
        self.assertEqual((said.count("3 : float\n"), said.count("frag: the")), (1, 0))
        self.edit("-TWICE", "7 + TWICE", "tree/s/b.frag")
        self.golden(1, says=["+++ s/b.frag: AST", " 7 : float\n"])
        self.golden(0, "--update")
        self.edit("0.25", "0.5")
        self.golden(1, says=["density changed\n  the code changed in 1: s/a.frag\n"])

    def test_an_error_in_a_header_is_reported_once(self):
        self.edit("x + 77", "unknown")
        said = self.golden(1, says=["Common.hlsli:10:30: error", "this error reaches 3 shaders"])
        self.assertEqual(said.count("'unknown'"), 1)
        self.assertIn("s/a.frag, s/b.frag, s/c.frag\n    it no longer compiles\n", said)

    def test_embedded_sources_are_shared(self):
        self.write("tree/inc/Common.hlsli", '// "quoted" \\ \n\n' + "// padding\n" * 30000 + HEADER)
        self.write("tree/s/c.frag", shader("x").replace("return", 'printf("one\\ntwo"); return'))
        for flag in ["-Zi", "-fspv-debug=vulkan-with-source"]:
            self.golden(0, "--update", "--must-compile", "--", flag)
            own = self.read("gold/s/c.frag.out")
            self.assertNotIn(b"padding", own)
            self.assertIn(b"SV_Target { printf", own)
            self.assertIn(b'"one\ntwo"', own)
            count = self.read("gold/headers/common.hlsli.shared").count(b"padding")
            self.assertIn(count, [29999, 30000])  # the text takes two instructions, cut anywhere
            self.golden(0, "--", flag)
            self.edit("quoted", "quoted again")
            said = self.golden(1, "--", flag, says=["3 shaders\n  embedded text changed\n"])
            self.assertEqual(said.count('+  |// \\"quoted again'), 1)

    def test_entries_in_a_header(self):
        self.write(
            "tree/inc/hull.hlsli",
            "struct P { float e[3] : SV_TessFactor; float i : SV_InsideTessFactor; };\n"
            "P patch() { P p = {1, 2, 3, 4}; return p; }\n"
            '[domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")]\n'
            '[outputcontrolpoints(3)] [patchconstantfunc("patch")]\n'
            "float4 main() : A { return 1; }\n"
            '[shader("compute")] [numthreads(1, 1, 1)] void kernel() {}\n',
        )
        self.write("tree/hull.tesc", '#include "inc/hull.hlsli"\n')
        self.write("tree/lib.hlsl", '// hlspv: -T lib_6_3\n#include "inc/hull.hlsli"\n')
        for flags in [[], ["--only", "ast"]]:
            self.golden(0, "--update", "--must-compile", *flags)
            self.assertRegex(self.read("gold/hull.tesc.out"), rb" P patch\n.* float4 main\n")
            self.assertIn(b" function void kernel\n", self.read("gold/lib.hlsl.out"))

    def test_parts_share_too(self):
        for part, old, new in [("ast", "0.25", "0.5"), ("interface", "(t1)", "(t7)")]:
            self.golden(0, "--update", "--only", part)
            self.golden(0)
            self.edit(old, new)
            self.golden(1, says=["this header changed"])

    def test_an_update_with_a_filter_keeps_the_others_records(self):
        self.edit("0.25", "0.5")
        self.golden(0, "--update", "--filter", "a.frag")
        self.golden(1, says=["reaches 1 shader\n", "-  0.25 : float", "1 changed, 0 new, 0 stale"])
        self.golden(0, "--update", "--filter", "b.frag")
        self.assert_as_if_fresh()

    def test_stale_records(self):
        shared = "gold/headers/common.hlsli.shared"
        self.write("gold/headers/gone.h.shared", self.read(shared))
        self.write(shared, self.read(shared) + b"\n== 0\nstruct Left { }\n")
        self.write("gold/headers/notes.shared", "not hlspv's")
        self.golden(0, "--filter", "a.frag")
        self.golden(
            1, says=["common.hlsli: stale", "has 1 record that", "gone.h: stale", "2 stale"]
        )
        self.golden(0, "--update", says=["2 stale"])
        (self.folder / "gold/headers/notes.shared").unlink()
        self.assert_as_if_fresh()
        (self.folder / "tree/s/b.frag").unlink()
        self.golden(0, "--update", says=["1 stale"])
        self.assert_as_if_fresh()

    def test_lost_and_damaged_records(self):
        shared = "gold/headers/common.hlsli.shared"
        self.edit("0.25", "0.75", shared)
        self.golden(1, says=[f"float density' is missing from {shared}", "2 changed"])
        self.golden(0, "--update")
        self.assert_as_if_fresh()
        (self.folder / shared).unlink()
        self.edit("0.25", "0.5")
        self.golden(1, says=["3 changed"])
        self.golden(0, "--update")
        self.assert_as_if_fresh()

    def test_a_golden_file_that_cannot_be_seen_keeps_its_records(self):
        before = self.read("gold/headers/common.hlsli.shared")
        (self.folder / "gold/s/b.frag.out").unlink()
        (self.folder / "gold/s/b.frag.out").symlink_to("unmounted")
        self.golden(0, "--update", "--filter", "a.frag")
        self.assertEqual(self.read("gold/headers/common.hlsli.shared"), before)

    def test_no_golden_file_is_written_without_its_records(self):
        shutil.rmtree(self.folder / "gold")
        self.write("gold/headers", "a file")
        self.golden(2, "--update", says=["cannot write"])
        self.assertEqual(list(self.contents()), ["headers"])

    def test_an_update_that_is_stopped(self):
        for i in range(150):
            self.write(f"tree/s/many{i}.frag", shader("fog(x)", scale=i))
        self.golden(0, "--update")
        for value, stop in [("0.5", signal.SIGINT), ("0.75", signal.SIGKILL)]:
            self.write("tree/inc/Common.hlsli", HEADER.replace("0.25", value))
            self.write("tree/s/a.frag", shader(f"fog(x) + {value}"))
            command = [HLSPV, "golden", "--update", "-j1", "tree", "gold"]
            with subprocess.Popen(command, cwd=self.folder, stdout=subprocess.PIPE) as process:
                process.stdout.readline()
                process.send_signal(stop)
            files = self.contents()
            shared = files["headers/common.hlsli.shared"]
            for text in (text for name, text in files.items() if name.endswith(".out")):
                for named in re.findall(rb"^[0-9a-f]{16}(?= )", text, re.MULTILINE):
                    self.assertIn(named, shared)
        self.golden(0, "--update")
        self.golden(0, says=["153 passed"])


class Formats(Suite):
    def write_format_1(self, path, title, *arguments, **options):
        dump = self.succeed("dump", *arguments, **options)
        self.write(path, f"hlspv golden file, format 1\n\n=== hlspv {title}\n\n{dump}")

    def test_format_1_is_checked_and_moved_on(self):
        for name, flags in [("a", "-D SCALE=2"), ("b", "-D SCALE=3"), ("c", "-D SCALE=2")]:
            arguments = [*flags.split(), f"{name}.frag"]
            self.write_format_1(
                f"gold/s/{name}.frag.out", flags, *arguments, cwd=self.folder / "tree/s"
            )
        self.golden(0, says=["3 passed", "3 in format 1"])
        self.golden(0, "--only", "interface")
        self.edit("0.25", "0.5")
        self.golden(1, says=["s/a.frag: the code changed", "s/c.frag: the AST changed"])
        self.golden(0, "--update", says=["3 moved from format 1"])
        self.assert_as_if_fresh()

    def test_format_1_of_an_absolute_path(self):
        source = self.folder / "tree/s/a.frag"
        self.write("list", f"-D SCALE=2 {source}\n")
        self.write_format_1(f"gold{source}.out", f"-D SCALE=2 {source}", "-DSCALE=2", source)
        self.refuse(0, ["golden", "--list", "list", "gold"], "1 passed")
        self.refuse(0, ["golden", "--update", "--list", "list", "gold"], "1 moved", "0 stale")
        self.assertEqual(
            sorted(self.contents()), ["headers/common.hlsli.shared", "tree/s/a.frag.out"]
        )

    def test_a_list_of_absolute_paths_in_any_order(self):
        self.edit("float idle", "float cut(float4 v) { return v; }\nfloat idle")  # for a warning
        self.write("tree/s/a.frag", shader("fog(x)").replace("../inc/", ""))
        for place, step in [("one", 1), ("another place/deeper", -1)]:
            root = self.folder / place
            shutil.copytree(self.folder / "tree", root / "tree")
            lines = [
                f'-Zi -D SCALE=1 -I "{root}/tree/inc" "{root}/tree/s/a.frag" -Fo "{root}/{step}.spv"\n',
                f"-D SCALE=2 '-I{root}/tree/inc' '{root}/tree/s/a.frag'\n",
                f'-D SCALE=3 --include-root "/Engine={root}" "{root}/tree/s/b.frag"\n',
            ]
            self.write(f"{place}/tree/s/list", "".join(lines[::step]))
            command = ["golden", "--update", "--must-compile", "--list", "list", "../../gold"]
            self.succeed(*command, cwd=root / "tree/s")
        self.assertEqual(self.contents("one/gold"), self.contents("another place/deeper/gold"))
        self.assertIn(b"\n../inc/Common.hlsli:10:", self.read("one/gold/a.frag.out"))

    def test_an_absolute_folder_for_every_case(self):
        self.edit("float idle", "float cut(float4 v) { return v; }\nfloat idle")
        self.write("tree/s/a.frag", shader("fog(x)").replace("../inc/", ""))
        self.golden(0, "--update", "--must-compile", "--", "-I", self.folder / "tree/inc")
        self.assertIn(b"\n../inc/Common.hlsli:10:", self.read("gold/s/a.frag.out"))
