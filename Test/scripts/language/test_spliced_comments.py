"""A `//` comment that swallows the next line, by a backslash that its author cannot see."""

from harness.command import CommandTest

MAIN = b"\nfloat main() : SV_Target { return 1; }\n"
PLACES = {
    "code": b"static int a; // %s\nstatic int lost;",
    "a macro": b"#define A 1 // %s\n#define LOST\nstatic int a = A + A;",
    "an unused macro": b"#define A 1 // %s\n#define LOST",
    "a condition": b"#if 1 // %s\n#define LOST\n#endif",
    "an inactive region": b"#if 0\nint a; // %s\n#else\n#endif",
}
LETTERS = ["予定表".encode("shift_jis"), "誠".encode("gbk"), "成功".encode("big5")]


class SplicedComments(CommandTest):
    def warnings(self, source, *flags, status=0):
        self.write("a.hlsl", source + MAIN)
        return self.refuse(status, [*flags, "-Tps_6_0", "a.hlsl", "-Fo", "a.spv"])

    def assert_warns_everywhere(self, ending, cause, *flags):
        for place, source in PLACES.items():
            for line_end in [b"\n", b"\r\n"]:
                with self.subTest(place=place, ending=ending, line_end=line_end):
                    said = self.warnings((source % ending).replace(b"\n", line_end), *flags)
                    self.assertEqual(said.count("warning: "), 1, said)
                    self.assertIn(cause, said)

    def test_a_letter_whose_second_byte_is_a_backslash(self):
        for letters in LETTERS:
            self.assertEqual(letters[-1:], b"\\")
            self.assert_warns_everywhere(letters, "Shift-JIS", "-spirv")

    def test_the_native_command_does_not_guess_which_was_meant(self):
        said = self.warnings(PLACES["code"] % LETTERS[0], status=1)
        self.assertRegex(said, "a.hlsl:1:.*error: .*Shift-JIS")

    def test_a_backslash_and_a_space(self):
        self.assert_warns_everywhere(b"C:\\ ", "though space follows it")

    def test_dxc_warns_only_of_the_space(self):
        flags = ["as-dxc", "-spirv"]
        said = self.warnings(PLACES["code"] % b"C:\\ ", *flags)
        self.assertRegex(said, r"a.hlsl:1:20: warning: .*-Wbackslash-newline-escape")
        self.assertEqual(self.warnings(PLACES["code"] % LETTERS[0], *flags, "-WX"), "")

    def test_a_plain_backslash_and_a_line_that_loses_nothing(self):
        for source in [
            PLACES["code"] % b"C:\\",
            PLACES["code"] % "予定表\\".encode(),
            b"// %s\n// more" % LETTERS[0],
            b"// \\ \n",
        ]:
            self.assertEqual(self.warnings(source), "")
