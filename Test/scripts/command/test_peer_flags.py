"""The less common flags and habits of DXC, glslang and glslc."""

import re

from harness.command import CommandTest
from harness.compiler import succeed, validate

PIXEL = "float4 main(float4 c : COLOR) : SV_Target { return c; }\n"
EITHER = "void main() {}\nvoid other() {}\n"
GLSLANG = ["glslang", "-D", "-V", "-S", "frag", "-e", "main"]


class Case(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("a.hlsl", PIXEL)

    def module(self, *arguments):
        self.succeed(*arguments, "-o" if "glsl" in arguments[0] else "-Fo", "module.spv")
        return self.read("module.spv")

    def text(self, *arguments):
        return succeed("spirv-dis", "-", stdin=self.module(*arguments)).decode()

    def entry(self, name):
        text = succeed("spirv-dis", self.folder / name).decode()
        return re.search(r'OpEntryPoint (\w+) \S+ "(\w+)"', text).groups()


class Dxc(Case):
    def test_flags_that_leave_the_module_alone(self):
        plain = self.module("-Tps_6_0", "a.hlsl")
        for flags in [
            "-ftime-trace",
            "-ftime-trace=t.json",
            "-fspv-print-all",
            "-opt-select a b",
            "-setprivate p",
            "-exports f",
            "-fspv-use-emulated-heap",
            "-fdiagnostics-color",
            "-Qpdb_in_private",
            "-force_rootsig_ver rootsig_1_0",
            "--all-warnings",
            "-verbose",
            "-Oconfig=--strip-debug",
        ]:
            with self.subTest(flags):
                self.assertEqual(self.module("-Tps_6_0", *flags.split(), "a.hlsl"), plain)
        self.succeed("-Po", "a.i", "a.hlsl")
        self.assertIn(b"SV_Target", self.read("a.i"))

    def test_stripping_by_a_list_of_passes(self):
        text = self.text(
            "as-dxc", "-spirv", "-Tps_6_0", "-Oconfig=-O,--strip-debug", "-Zi", "a.hlsl"
        )
        self.assertNotRegex(text, "OpName|OpLine|OpString")

    def test_a_flag_and_its_value_in_one_argument(self):
        self.write("inc/gain.h", "#define GAIN N")
        self.write("b.hlsl", '#include "gain.h"\nfloat4 f() : SV_Target { return GAIN; }')
        flags = ["-T ps_6_0", "-E  f", "-I inc", "-D N=2", "-HV 2018", "-auto-binding-space 3"]
        apart = " ".join(flags).split()
        self.assertEqual(self.module(*flags, "b.hlsl"), self.module(*apart, "b.hlsl"))

    def test_an_input_is_not_overwritten_by_another_of_its_paths(self):
        self.write("b.frag", '#include "a.hlsl"')
        (self.folder / "soft").symlink_to("a.hlsl")
        (self.folder / "hard").hardlink_to(self.folder / "a.hlsl")
        for path in ["./a.hlsl", self.folder / "a.hlsl", "soft", "hard", "./b.frag"]:
            self.refuse(2, ["b.frag", "-Fo", path], "would be overwritten")
        self.refuse(2, ["b.frag", "-Fo", "x", "-Fh", "./x"], "both named")
        self.assertEqual(self.read("a.hlsl").decode(), PIXEL)


class Glslang(Case):
    def test_flags_that_leave_the_module_alone(self):
        plain = self.module(*GLSLANG, "a.hlsl")
        for flags in [
            "-O",
            "-R",
            "-d",
            "--lto",
            "--relaxed-errors",
            "--discard-is-terminate",
            "--Flatten-Uniform-Array",
            "--resource-set-bindings frag 1",
            "--sab 3",
            "limits.conf",
        ]:
            with self.subTest(flags):
                self.assertEqual(self.module(*GLSLANG, *flags.split(), "a.hlsl"), plain)
        self.assertRegex(self.succeed("glslang", "-dumpversion"), r"^\d+:\d+\.\d+\.\d+\n$")

    def test_the_later_of_a_definition_and_a_removal_decides(self):
        self.write("a.hlsl", "V VW")
        for flags, expected in [
            ("-UV -DV=2", "2 VW"),
            ("-DV=1 -DVW=3 -UV --D V=2", "2 3"),
            ("-DV=1 -UV -DVW=3", "V 3"),
        ]:
            with self.subTest(flags):
                text = self.succeed(*GLSLANG, "-E", *flags.split(), "a.hlsl")
                self.assertEqual(text.splitlines()[-1], expected)

    def test_a_preamble(self):
        self.write("b.hlsl", "float4 main() : SV_Target { return gain * SIX; }")
        preamble = ["-P#define SIX 6", "--preamble-text", "static const int gain = 7;"]
        self.assertIn("%float 42", self.text(*GLSLANG, *preamble, "b.hlsl"))

    def test_acceleration_structures_have_a_shift(self):
        self.write(
            "b.hlsl",
            """RaytracingAccelerationStructure scene : register(t1);
            void main() { RayQuery<0> q; q.TraceRayInline(scene, 0, 1, (RayDesc)0); q.Proceed(); }""",
        )
        flags = [*GLSLANG, "--target-env", "vulkan1.2", "--stb", "10", "b.hlsl"]
        self.assertIn("%scene Binding 11", self.text(*flags))
        self.assertIn("%scene Binding 31", self.text(*flags, "--sab", "30"))

    def test_spirv_1_6_demotes(self):
        self.write("b.hlsl", "void main(float a : A) { clip(a); }")
        self.assertIn("OpDemoteToHelper", self.text(*GLSLANG, "--target-env", "spirv1.6", "b.hlsl"))

    def test_a_macro_may_be_continued(self):
        self.write("b.hlsl", "float4 main() : SV_Target { return SUM; }")
        for ending in ["\n", "\r\n"]:
            macro = f"-DSUM=40 \\{ending}+ 2{ending}#error"
            self.assertIn("%float 42", self.text("glslc", "-fshader-stage=frag", macro, "b.hlsl"))

    def test_the_only_client_is_vulkan(self):
        self.succeed(*GLSLANG, "--client", "vulkan100", "a.hlsl")
        self.refuse(2, [*GLSLANG, "--client", "opengl100", "a.hlsl"], "OpenGL", "vulkan100")

    def test_the_flags_for_glsls_default_blocks_change_nothing(self):
        self.write("b.hlsl", "float k; float4 main() : SV_Target { return k; }")
        flags = ["--sdub", "U", "1", "2", "--sacb", "A", "3", "--sbs", "U", "push_constant"]
        self.assertEqual(self.module(*GLSLANG, *flags, "b.hlsl"), self.module(*GLSLANG, "b.hlsl"))
        theirs = ["glslangValidator", *GLSLANG[1:], "b.hlsl", "-o"]
        succeed(*theirs, "plain.spv", cwd=self.folder)
        succeed(*theirs, "flagged.spv", *flags, cwd=self.folder)
        self.assertEqual(self.read("flagged.spv"), self.read("plain.spv"))


class Glslc(Case):
    def test_showing_the_limits_compiles_nothing(self):
        self.assertIn("has none", self.succeed("glslc", "--show-limits"))
        self.succeed("glslc", "--show-limits", "-fshader-stage=frag", "a.hlsl")
        self.assertEqual(self.files(), ["a.hlsl"])

    def test_only_glslangs_warnings_become_errors(self):
        self.write("b.frag.hlsl", "float2 main(float4 c : COLOR) : SV_Target { c.x; return c; }")
        self.succeed("glslc", "-Werror", "b.frag.hlsl")
        self.write("b.frag.hlsl", "[nonsense] " + PIXEL)
        self.refuse(1, ["glslc", "-Werror", "b.frag.hlsl"], "nonsense")

    def test_an_extension_directive(self):
        self.write(
            "b.frag.hlsl", '#extension GL_GOOGLE_include_directive : enable\n#include "a.hlsl"'
        )
        self.succeed("glslc", "b.frag.hlsl")
        self.refuse(1, ["b.frag.hlsl"], "is GLSL")

    def test_a_rule_in_a_file_of_its_own_is_for_the_module(self):
        self.write("a.frag", PIXEL)
        self.succeed("glslc", "-x", "hlsl", "-M", "a.frag", "-o", "a.d")
        self.assertEqual(self.read("a.d").split(), [b"a.frag.spv:", b"\\", b"a.frag"])

    def test_each_of_several_files_has_its_own_rule(self):
        self.write("both.h", f"#ifndef BOTH\n#define BOTH\n{PIXEL}#endif\n")
        self.write("map.txt", "COLOR 3")
        for name in "ab":
            self.write(f"{name}.h", '#include "both.h"')
            self.write(f"{name}.frag", f'#include "{name}.h"\n#include "both.h"')
        rules = [
            f"{name}.frag.spv: \\\n  {name}.frag \\\n  {name}.h \\\n  both.h\n" for name in "ab"
        ]
        line = ["glslc", "-x", "hlsl", "a.frag", "b.frag"]
        self.assertEqual(self.succeed(*line, "-M"), "".join(rules))
        self.succeed(*line, "-c", "-MD")
        self.assertEqual([self.read(f"{name}.frag.spv.d").decode() for name in "ab"], rules)
        self.succeed(*line, "-c", "-MD", "--locations", "map.txt")
        for name in "ab":
            self.assertIn(b"map.txt", self.read(f"{name}.frag.spv.d"))
        self.assertEqual(self.succeed(*line, "-E").count("SV_Target"), 2)
        self.refuse(2, [*line, "-M", "-o", "all.d"], "both 'a.frag' and 'b.frag'")

    def test_a_named_depfile_has_the_rules_of_all_the_files(self):
        self.write("a.vert", "float4 main() : SV_Position { return 1; }")
        self.write("a.frag", PIXEL)
        self.succeed("glslang", "-D", "-V", "a.vert", "a.frag", "--depfile", "all.d")
        self.assertEqual(self.read("all.d"), b"vert.spv: \\\n  a.vert\nfrag.spv: \\\n  a.frag\n")

    def test_an_error_in_one_of_several_files_leaves_no_module(self):
        self.write("good.frag", PIXEL)
        self.write("bad.frag", "float4 main() : SV_Target { return lost; }")
        self.refuse(1, ["glslc", "-x", "hlsl", "-c", "good.frag", "bad.frag"], "'lost'")
        self.assertEqual(list(self.folder.glob("*.spv")), [])

    def test_a_rule_is_named_for_the_module_that_is_written(self):
        self.write("b.frag", PIXEL)
        self.succeed("glslc", "-x", "hlsl", "-MD", "b.frag")
        self.assertEqual(self.read("a.spv.d").split(), [b"a.spv:", b"\\", b"b.frag"])

    def test_a_module_from_standard_input_is_named_for_the_dash(self):
        self.succeed("glslc", "-x", "hlsl", "-fshader-stage=frag", "-c", "-", input=PIXEL)
        self.assertEqual(self.entry("-.spv"), ("Fragment", "main"))

    def test_a_stage_or_an_entry_holds_for_the_files_after_it(self):
        for name in ["a.hlsl", "b.hlsl", "c.vert.hlsl"]:
            self.write(name, EITHER)
        line = "glslc -c c.vert.hlsl -fshader-stage=frag a.hlsl -fshader-stage=vert -fentry-point=other b.hlsl"
        self.succeed(*line.split())
        entries = [self.entry(name) for name in ["c.vert.spv", "a.spv", "b.spv"]]
        self.assertEqual(entries, [("Vertex", "main"), ("Fragment", "main"), ("Vertex", "other")])
        self.succeed("glslc", "c.vert.hlsl", "-fshader-stage=frag", "-fentry-point=other")
        self.assertEqual(self.entry("a.spv"), ("Fragment", "other"))

    def test_the_stage_pragma_is_read_by_the_preprocessor(self):
        self.write("stage.h", "#  pragma shader_stage( fragment )")
        vertex, fragment = "#pragma shader_stage(vertex)\n", "#pragma shader_stage(fragment)\n"
        for start in [
            f"// {vertex}{fragment}",
            f"#ifdef NO\n{vertex}#endif\n{fragment}",
            f'/* {vertex} */\n#include "stage.h"\n',
            fragment * 2,
        ]:
            with self.subTest(start):
                self.write(
                    "b.vert.hlsl",
                    start + "Texture2D t : register(t0);" + PIXEL.replace("n c", "n t[c.xy]"),
                )
                shifts = [
                    "-ftexture-binding-base",
                    "frag",
                    "5",
                    "-ftexture-binding-base",
                    "vert",
                    "9",
                ]
                text = self.text("glslc", *shifts, "b.vert.hlsl")
                self.assertIn("OpEntryPoint Fragment", text)
                self.assertIn("%t Binding 5", text)
                validate(self.read("module.spv"))

    def test_a_stage_that_is_wrong_or_missing(self):
        self.refuse(2, ["glslc", "a.hlsl"], "the stage of 'a.hlsl' is not known")
        self.write(
            "b.hlsl", "#pragma shader_stage(vertex)\n#pragma shader_stage(fragment)\n" + EITHER
        )
        self.refuse(1, ["glslc", "b.hlsl"], "b.hlsl:2:22: error", "b.hlsl:1:22: note")
        self.assertIn("OpEntryPoint Vertex", self.text("glslc", "-fshader-stage=vert", "b.hlsl"))
        for pragma in ["(pixels)", "", "()"]:
            self.write("b.hlsl", f"#pragma shader_stage{pragma}\n" + EITHER)
            self.refuse(1, ["glslc", "b.hlsl"], "b.hlsl:1:", "expected a stage")
