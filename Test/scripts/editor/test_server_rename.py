"""A rename in a closed file replaces the name and nothing else, or is refused."""

import unittest

from harness.editor import ProtocolError, apply_edits
from harness.server import ServerTest

SHADER = '#include "b.h"\nfloat4 main() : SV_Target { return gain; }\n'
# The last looks like UTF-8 on the name's line, and only the line below shows that it is not.
COMMENTS = [("shift_jis", "明るさ"), ("gbk", "亮度"), ("cp1251", "ЛЁГКИЙ"), ("cp1251", "Рё")]


class ClosedFiles(ServerTest):
    def rename(self):
        return self.editor.ask_at("rename", "a.hlsl", "‸gain", newName="level")["changes"]

    def assert_renamed(self, header):
        edits = self.rename()[self.editor.uri("b.h")]
        self.assertEqual(apply_edits(header, edits), header.replace("gain", "level"))

    def test_a_name_after_text_in_a_code_page_needs_its_file_open(self):
        for encoding, comment in COMMENTS:
            with self.subTest(comment):
                header = f"/* {comment} */ static float gain;\n// {comment[0]}\n"
                editor = self.start({"a.hlsl": SHADER, "b.h": header.encode(encoding)})
                editor.open("a.hlsl")
                with self.assertRaisesRegex(ProtocolError, "b.h:1, .* not UTF-8"):
                    self.rename()
                editor.open("b.h", header)
                self.assert_renamed(header)

    def test_text_in_a_code_page_elsewhere_is_no_obstacle(self):
        header = "// 明るさ\nstatic float gain; // 明るさ\n"
        self.start({"a.hlsl": SHADER, "b.h": header.encode("shift_jis")}).open("a.hlsl")
        self.assert_renamed(header)

    def test_each_form_of_unicode(self):
        header = "/* 明るさ😀 */ static float gain;\n"
        for encoding in "utf-8", "utf-8-sig", "utf-16":
            with self.subTest(encoding):
                self.start({"a.hlsl": SHADER, "b.h": header.encode(encoding)}).open("a.hlsl")
                self.assert_renamed(header)

    def test_a_second_byte_order_mark_takes_a_column(self):
        header = "\ufeffstatic float gain;\n"
        for name in "b.h", "guessed/b.h":
            with self.subTest(name):
                self.start({"a.hlsl": SHADER, name: header.encode("utf-8-sig")}).open("a.hlsl")
                edits = self.rename()[self.editor.uri(name)]
                self.assertEqual(apply_edits(header, edits), header.replace("gain", "level"))
                (self.folder / name).unlink()

    def test_a_shader_whose_include_is_named_by_a_macro(self):
        other = '#define HEADER "b.h"\n' + SHADER.replace('"b.h"', "HEADER")
        self.start({"a.hlsl": SHADER, "b.h": "static float gain;", "c.hlsl": other}).open("a.hlsl")
        self.assertIn(self.editor.uri("c.hlsl"), self.rename())

    def test_shaders_whose_header_comes_from_a_setting(self):
        shader = SHADER.partition("\n")[2]
        files = {"a.hlsl": shader, "b.h": "static float gain;", "c.hlsl": shader}
        self.start(files, settings={"flags": "-include b.h"}).open("a.hlsl")
        self.assertEqual(set(self.rename()), set(map(self.editor.uri, files)))

    def test_a_header_that_a_list_forces_has_the_lists_flags(self):
        files = {"a.hlsl": SHADER.partition("\n")[2], "b.h": "static REAL gain;"}
        line = "-T ps_6_0 -DREAL=float -include b.h a.hlsl -Fo a.spv"
        self.assertEqual(self.start({**files, "shaders.list": line}).open("b.h"), [])

    def test_no_macro_comes_to_replace_another_name(self):
        for header in [
            "#define level 3\nstatic float gain;",
            "#define gain 3\nstatic float level;",
            "#define gain 3\nfloat half_of(float level) { return level / 2; }",
            "#define gain 3\nstruct Light { float level; };",
            "static float gain;\n#define SCALE(level) (level * gain)\nstatic float k = SCALE(2);",
        ]:
            with self.subTest(header):
                self.start({"a.hlsl": SHADER, "b.h": header}).open("a.hlsl")
                with self.assertRaisesRegex(ProtocolError, "the new name"):
                    self.rename()

    def test_another_macros_parameter_is_no_obstacle(self):
        header = "#define TWICE(level) (2 * level)\nstatic float gain;\n#define G gain\nstatic float k = G;"
        self.start({"a.hlsl": SHADER, "b.h": header}).open("a.hlsl")
        self.assert_renamed(header)

    def test_a_header_that_is_reached_by_two_paths_is_edited_once(self):
        files = {"a.hlsl": SHADER, "b.h": "static float gain;\n"}
        self.start({**files, "c.hlsl": SHADER.replace("b.h", "link/b.h")})
        (self.folder / "link").symlink_to(".")
        self.editor.open("a.hlsl")
        self.editor.open("c.hlsl")
        changes = self.editor.ask_at("rename", "c.hlsl", "‸gain", newName="level")["changes"]
        names = sorted(uri.rpartition("/")[2] for uri in changes)
        self.assertEqual(names, ["a.hlsl", "b.h", "c.hlsl"])

    def test_a_header_that_a_link_gives_another_name(self):
        files = {"a.hlsl": SHADER, "b.h": "static float gain;\n"}
        self.start({**files, "c.hlsl": SHADER.replace("b.h", "link.h")})
        (self.folder / "link.h").symlink_to("b.h")
        self.editor.open("a.hlsl")
        self.assertEqual(set(self.rename()), set(map(self.editor.uri, ["a.hlsl", "b.h", "c.hlsl"])))

    def test_a_header_in_another_case_is_edited_as_it_is_now(self):
        self.start({"a.hlsl": SHADER.replace("b.h", "B.h"), "b.h": "static float gain;\n"})
        self.editor.open("a.hlsl")
        header = "static const float gain = 1;\n"
        self.write("b.h", header)
        self.assert_renamed(header)


if __name__ == "__main__":
    unittest.main()
