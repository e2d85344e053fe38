"""`hlspv golden` on a user's tree."""

import random
import shutil
from xml.etree import ElementTree

from harness.command import CommandTest
from harness.compiler import succeed, validate

SHARED = """
struct Varyings {
    float4 position : SV_Position;
    float2 uv : TEXCOORD0;
    float3 normal : TEXCOORD1;
};
cbuffer Frame : register(b0) { float4 tint; float gain; };
"""
LIT = """/* A licence. */
// hlspv: -T vs_6_0 -E VS
// hlspv: -T ps_6_0 -E PS
// hlspv: link --stage vs_6_0 VS lit.hlsl --stage ps_6_0 PS lit.hlsl
// hlspv: explain -T ps_6_0 -E PS
#include "../shared.hlsl"
Varyings VS(float4 p : POSITION) { Varyings v = {p, p.xy, p.xyz}; return v; }
float4 PS(Varyings v) : SV_Target { return tint * gain * v.uv.x + v.normal.y; }
"""
PLAIN = "float4 main() : SV_Target { return 1; }\n"


class Golden(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("tree/shared.hlsl", SHARED)
        self.write("tree/effects/lit.hlsl", LIT)
        self.write("tree/plain.frag", PLAIN)
        self.write("tree/wrong.frag", PLAIN.replace("1", "nothing"))

    def golden(self, status, *flags, says=()):
        return self.refuse(status, ["golden", "tree", "gold", *flags], *says)

    def test_a_linked_folder_is_tested_once(self):
        self.golden(0, "--update")
        (self.folder / "tree/effects").rename(self.folder / "effects")
        self.write("shared.hlsl", SHARED)
        for name, target in [("effects", "../effects"), ("twin", "effects"), ("up", "..")]:
            (self.folder / "tree" / name).symlink_to(target)
        (self.folder / "effects/loop").symlink_to("../tree")
        left_out = [f"{name}: left out" for name in ["twin", "up", "effects/loop"]]
        self.golden(0, "--update", says=["3 passed, 0 changed, 0 new, 0 stale", *left_out])

    def test_a_shader_that_cannot_be_seen_keeps_its_golden_file(self):
        self.golden(0, "--update")
        with (self.folder / "tree/effects/lit.hlsl").open("ab") as file:
            file.truncate(100 << 20)
        self.golden(2, "--update", says=["cannot read 'tree/effects/lit.hlsl'"])
        shutil.rmtree(self.folder / "tree/effects")
        (self.folder / "tree/effects").symlink_to("../unmounted")
        self.golden(2, "--update", says=["cannot see 'tree/effects/lit.hlsl'"])
        self.assertIn("gold/effects/lit.hlsl.out", self.files())

    def test_recording(self):
        self.golden(1, says=["plain.frag: new", "0 passed, 0 changed, 3 new", "1 .hlsl file was"])
        self.assertFalse((self.folder / "gold").exists())
        self.golden(0, "--update", says=["wrong.frag: new, recorded (it does not compile)"])
        self.golden(0, "-j1", says=["3 passed"])
        self.assertIn(b"\nwrong.frag:1:36: error", self.read("gold/wrong.frag.out"))
        self.assertEqual(self.read("gold/effects/lit.hlsl.out").count(b"\n=== hlspv "), 4)

    def test_another_folder_and_line_ending(self):
        self.golden(0, "--update")
        shutil.copytree(self.folder, self.folder / "other place", ignore=lambda *_: ["other place"])
        for path in (self.folder / "other place").rglob("*.*"):
            path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
        self.succeed("golden", self.folder / "other place/tree", "other place/gold")

    def test_kinds_of_change(self):
        self.golden(0, "--update")
        moved = SHARED.replace("float2 uv", "float fog : FOG; float2 uv")
        self.write("tree/shared.hlsl", moved.replace("float4 tint;", "float4 pad, tint;"))
        self.write("tree/effects/lit.hlsl", LIT.replace("{p, ", "{p, 0, "))
        self.write("tree/plain.frag", PLAIN.replace("1", "2"))
        self.write("tree/wrong.frag", PLAIN.replace("1", "other"))
        said = self.golden(
            1,
            says=[
                "effects/lit.hlsl: the interface and the code changed\n",
                "  output TEXCOORD1 moved from location 1 to 2\n",
                "  output FOG was added at location 0\n",
                "  gain moved from offset 16 to 32\n",
                "plain.frag: the code changed\n",
                "wrong.frag: the diagnostics changed\n",
            ],
        )
        self.assertLess(said.index("wrong.frag: the"), said.index("\n--- gold/"))
        self.assertNotIn("@@", self.golden(1, "--brief"))

    def test_a_shader_that_breaks(self):
        self.golden(0, "--update")
        self.write("tree/plain.frag", "broken")
        self.golden(1, says=["plain.frag: the diagnostics changed\n  it no longer compiles\n"])

    def test_only_the_interface(self):
        self.golden(0, "--update")
        self.write("tree/plain.frag", PLAIN.replace("1", "2"))
        self.write("tree/wrong.frag", "broken in another way")
        self.golden(0, "--only", "interface")
        self.golden(0, "--only=interface", "--update", says=["keeps another part"])
        self.assertNotIn(b"OpEntryPoint", self.read("gold/plain.frag.out"))
        self.write("tree/plain.frag", PLAIN)
        self.golden(0)
        self.write("tree/plain.frag", PLAIN.replace("float4", "float3"))
        self.golden(1, says=["SV_Target changed from 'float4"])

    def test_stale_files(self):
        self.golden(0, "--update")
        self.write("gold/notes.out", "not a golden file")
        (self.folder / "tree/plain.frag").unlink()
        self.golden(0, "--filter", "eff*lit", says=["1 passed"])
        self.golden(1, says=["plain.frag: stale", "1 stale"])
        self.golden(0, "--update")
        left = [name for name in self.files() if name.endswith(".out")]
        self.assertEqual(
            left, ["gold/effects/lit.hlsl.out", "gold/notes.out", "gold/wrong.frag.out"]
        )

    def test_the_diff_is_a_patch(self):
        generator = random.Random(2)
        self.golden(0, "--update")
        path = "gold/effects/lit.hlsl.out"
        right = self.read(path)
        for edits in [1, 2, 5, 20, 100, 3000]:
            lines = right.splitlines(keepends=True)
            for _ in range(edits):
                at = generator.randrange(1, len(lines) + 1)
                lines[at : at + generator.randrange(2)] = [b"edit\n"] * generator.randrange(1, 3)
            self.write(path, b"".join(lines))
            self.write("change.diff", self.golden(1))
            succeed("patch", "--fuzz=0", path, "change.diff", cwd=self.folder)
            self.assertEqual(self.read(path), right)

    def test_junit(self):
        self.golden(0, "--update")
        self.write("tree/wrong.frag", b"oops // ]]> <&> caf\xe9 \xc3\xa9")
        self.write('tree/<"a">.frag', PLAIN)
        self.golden(1, "--junit", "report.xml")
        suite = ElementTree.fromstring(self.read("report.xml"))
        self.assertEqual((suite.get("tests"), suite.get("failures")), ("4", "2"))
        failures = {case.get("name"): case[0].text for case in suite if len(case)}
        self.assertEqual(list(failures), ['<"a">.frag', "wrong.frag"])
        self.assertIn("]]> <&> caf? \u00e9", failures["wrong.frag"])

    def test_modules_and_flags_for_every_case(self):
        self.golden(0, "--update", "--modules", "spv", "--", "-fspv-target-env=vulkan1.1")
        code = self.read("spv/effects/lit.hlsl.3.pixel.spv")
        self.assertEqual(code[5], 3)
        validate(code, ["-fspv-target-env=vulkan1.1"])

    def test_wrong_use(self):
        self.refuse(2, ["golden", "tree"], "two folders")
        self.refuse(2, ["golden", "none", "gold"], "cannot list")
        self.golden(2, "--filter", "none", says=["none matches"])
        self.golden(2, "--only", "code", says=["--only takes"])
        self.golden(2, "--updtae", says=["'--updtae' is not a flag"])
        self.golden(2, "-j", "0", says=["-j takes"])
        self.write("gold", "a file")
        self.golden(2, "--update", says=["cannot write"])

    def test_an_update_shows_every_error_and_each_summary_counts_them(self):
        for _ in range(2):
            self.golden(
                0, "--update", says=["wrong.frag: does not compile: wrong.frag:1:36: error"]
            )
        said = self.golden(0, says=["3 passed", "1 case does not compile, 0 of them marked"])
        self.assertNotIn("error", said)

    def test_must_compile(self):
        self.golden(1, "--update", "--must-compile", says=["wrong.frag:1:36: error"])
        self.assertNotIn("gold/wrong.frag.out", self.files())
        self.golden(0, "--update")
        self.golden(1, "--must-compile", "--junit", "report.xml", says=["wrong.frag: does not"])
        self.assertEqual(ElementTree.fromstring(self.read("report.xml")).get("failures"), "1")
        self.write("tree/wrong.frag", "// hlspv: --must-fail\nbroken")
        self.golden(0, "--update", "--must-compile", says=["1 of them marked"])
        self.write("tree/wrong.frag", "// hlspv: --must-fail\n" + PLAIN)
        self.golden(1, "--update", "--must-compile", says=["compiles, and is marked not to"])

    def test_a_folder_for_every_case_is_taken_as_typed(self):
        self.write("tree/inc/once.hlsli", '#pragma once\n#include "Gain.hlsli"\nstruct Once {};')
        self.write("tree/inc/gain.hlsli", "#define GAIN 2")
        self.write("tree/deep/own/own.hlsli", "")
        includes = '#include "once.hlsli"\n#include "../inc/once.hlsli"\n#include "own.hlsli"\n'
        self.write("tree/deep/a.frag", includes + PLAIN.replace("1", "GAIN"))
        self.write("flags.txt", "-Itree/inc")
        for flags in [["-I", "tree/inc"], ["@flags.txt"], ["-I", self.folder / "tree/inc"]]:
            self.golden(0, "--update", "--must-compile", "--filter=deep", "--", "-Iown", *flags)

    def test_moves_are_told_beside_the_case_that_broke(self):
        self.golden(0, "--update")
        self.write("tree/shared.hlsl", SHARED.replace("float2 uv", "float fog : FOG; float2 uv"))
        self.golden(
            1,
            says=[
                "  case '-T vs_6_0 -E VS' no longer compiles\n",
                "lit.hlsl: case '-T vs_6_0 -E VS' does not compile: lit.hlsl:7:",
            ],
        )
        guarded = "#if N\nstatic int i[1] = {1, 2};\n#endif\n"
        cases = "// hlspv: -D N=0\n// hlspv: -D N=BROKEN\n"
        shader = "float4 main(float a : A, float b : B) : SV_Target { return a - b; }"
        self.write("tree/two.frag", cases + guarded + shader)
        self.golden(0, "--update")
        swapped = shader.replace("float a : A, float b : B", "float b : B, float a : A")
        self.write("tree/two.frag", cases + "#define BROKEN 1\n" + guarded + swapped)
        self.golden(
            1,
            says=[
                "  input A moved from location 0 to 1\n",
                "  case '-D N=BROKEN' no longer compiles\n",
                "the interface changed in 1: two.frag\nwhat compiles changed in 1: two.frag\n",
            ],
        )

    def test_what_leaves_the_modules_alone(self):
        self.golden(0, "--update")
        self.write(
            "tree/effects/lit.hlsl",
            LIT.replace("// hlspv: -T ps", "// hlspv: -T ps_6_1 -E PS\n// hlspv: -T ps"),
        )
        self.write("tree/plain.frag", "float unused() { return 1; }\n" + PLAIN)
        self.golden(
            1,
            says=[
                "plain.frag: the AST changed; the modules are the same\n",
                "the list of cases changed; the modules are the same\n",
                "  case '-T ps_6_1 -E PS' was added\n",
                "the interfaces are all the same, and so is the code\n",
            ],
        )

    def test_another_compiler_moves_only_the_code(self):
        self.golden(0, "--update")
        path = "gold/effects/lit.hlsl.out"
        self.write(path, self.read(path).replace(b"OpReturn", b"OpOther"))
        said = self.golden(1, says=["lit.hlsl: the code changed\n"])
        self.assertIn(
            "the interfaces are all the same, and only the code moved", said.splitlines()[-5:]
        )

    def test_permutations_in_a_comment(self):
        self.write(
            "tree/plain.frag", "// hlspv: -D R={1..3} -D 'V={1,2}'\n" + PLAIN.replace("1", "R")
        )
        self.golden(0, "--update", "--must-compile", "--filter", "plain")
        titles = [line for line in self.read("gold/plain.frag.out").splitlines() if b"===" in line]
        self.assertEqual(titles, [b"=== hlspv -D R=%d -D 'V={1,2}'" % value for value in (1, 2, 3)])
        self.write("tree/plain.frag", "// hlspv: -D A={1..9999} -D N={1..9999}\n")
        self.golden(2, says=["more than 65536 cases"])

    def test_the_list_of_a_batch(self):
        self.write("outside.frag", PLAIN)
        self.write(
            "tree/shaders.list",
            "-T ps_6_0 -E PS -D N={1,2} effects/lit.hlsl -Fo out/{N}.spv -MD\n"
            "../outside.frag -Fo out/outside.spv\n"
            "wrong.frag --must-fail\n"
            "hlspv link --stage vs_6_0 VS ./effects/lit.hlsl --stage ps_6_0 PS effects/lit.hlsl -Fo out/lit\n",
        )
        command = ["golden", "--must-compile", "--list", "shaders.list", "../gold"]
        here = {"cwd": self.folder / "tree"}
        self.refuse(0, [*command, "--update"], "3 new", **here)
        self.assertEqual(
            [name for name in self.files() if name.endswith((".out", ".spv"))],
            ["gold/__/outside.frag.out", "gold/effects/lit.hlsl.out", "gold/wrong.frag.out"],
        )
        self.assertEqual(self.read("gold/effects/lit.hlsl.out").count(b"\n== SPIR-V"), 4)
        self.refuse(0, ["batch", "shaders.list"], "4 compiled", "0 failed", **here)
        self.refuse(0, command, "3 passed", **here)
        self.write("tree/shared.hlsl", SHARED.replace("float4 tint;", "float4 pad, tint;"))
        self.refuse(1, command, "gain moved from offset 16 to 32", **here)
        self.write("tree/shaders.list", "plain.frag\n")
        self.refuse(1, command, "1 new, 3 stale", **here)
        self.write("tree/shaders.list", "plain.frag\n-nonsense plain.frag\n")
        self.refuse(2, command, "unknown flag", "shaders.list:2:1: error", **here)
