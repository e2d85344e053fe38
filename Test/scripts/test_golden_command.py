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
        left = [name for name in self.files() if name.startswith("gold/")]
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
