"""Cases of `hlspv golden` that run a shader, and record what it writes."""

from harness.command import CommandTest

RUN = "run -T cs_6_0 --set gain=3 --elements result=2"
SHADER = """int gain; RWStructuredBuffer<int> result;
[numthreads(2, 1, 1)] void main(uint i : SV_GroupIndex) { result[i] = gain * (i + 7); }
"""
# The same results from other code, on other lines, and with a warning.
REWRITTEN = "\n\n" + SHADER.replace("gain * (i + 7)", "7 * gain + int2(gain * i, 0)")


class GoldenValues(CommandTest):
    def shader(self, text, comment=RUN):
        self.write("tree/deep/a.hlsl", f"// hlspv: {comment}\n{text}")

    def golden(self, status, *flags, says=()):
        return self.refuse(status, ["golden", "tree", "gold", *flags], *says)

    def test_the_record_changes_only_with_the_results(self):
        self.shader(SHADER)
        self.golden(0, "--update", "--must-compile")
        self.assertRegex(self.read("gold/deep/a.hlsl.out").decode(), r"(?s)== values\n.*21.*24")
        self.shader(REWRITTEN)
        self.golden(0, says=["1 passed"])
        self.shader(SHADER.replace("+ 7", "+ 8"))
        said = self.golden(
            1, says=["a.hlsl: the values changed\n", "the values changed in 1", "27"]
        )
        self.assertNotIn("so is the code", said)

    def test_values_are_kept_beside_any_one_part(self):
        for part in "interface", "spirv":
            with self.subTest(part):
                self.shader(SHADER, f"-T cs_6_0\n// hlspv: test -D X\n// hlspv: {RUN}")
                self.golden(0, "--update", "--must-compile", "--only", part)
                self.assertEqual(self.read("gold/deep/a.hlsl.out").count(b"=== hlspv"), 2)
                self.shader(SHADER.replace("+ 7", "+ 8"), f"-T cs_6_0\n// hlspv: {RUN}")
                self.golden(1, says=[f"case '{RUN}' writes other values"])

    def test_a_fault_is_recorded_without_its_line(self):
        faulty = SHADER.replace("gain * (i + 7)", "7 / (gain - 3)")
        self.shader(SHADER)
        self.golden(0, "--update")
        self.shader(faulty)
        self.golden(1, says=["it no longer runs", "does not run: a.hlsl:3:"])
        self.golden(1, "--update", "--must-compile")
        self.golden(0, "--update")
        self.shader("\n\n" + faulty)
        self.golden(0, says=["1 passed"])

    def test_a_list_may_have_such_lines_and_a_batch_skips_them(self):
        self.write("src/a.hlsl", SHADER)
        self.write("list", f"-T cs_6_0 src/a.hlsl -Fo a.spv\nhlspv {RUN} src/a.hlsl\n")
        self.succeed("golden", "--update", "--must-compile", "--list", "list", "gold")
        self.assertRegex(self.read("gold/src/a.hlsl.out").decode(), r"(?s)== SPIR-V.*== values.*24")
        self.succeed("batch", "list")
        self.assertIn("a.spv", self.files())

    def test_flags_for_every_case_have_paths_as_typed(self):
        self.write("include/seven.h", "#define SEVEN 7")
        self.shader('#include "seven.h"\n' + SHADER.replace("7", "SEVEN"))
        self.golden(0, "--update", "--must-compile", "--", "-I", "include")
        self.assertIn(b"24", self.read("gold/deep/a.hlsl.out"))

    def test_a_picture_is_recorded_and_no_file_is_written(self):
        pixel = "float4 main(float4 p : SV_Position) : SV_Target { return p.x > 2 ? %s : 0; }"
        line = "run -T ps_6_0 --size 4x4 --image out.png"
        self.shader(pixel % "1", line)
        self.golden(0, "--update", "--must-compile")
        self.assertEqual(self.files(), ["gold/deep/a.hlsl.out", "tree/deep/a.hlsl"])
        self.shader(pixel % "0.5", line)
        self.golden(1, says=["the values changed"])
