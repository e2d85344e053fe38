"""hlspv.flags gives a folder's flags to the server, to golden tests and to `hlspv test`."""

import shutil
import unittest

from harness.editor import WATCHING
from harness.server import ServerTest

ENGINE = {
    "my game/hlspv.flags": """# What the engine adds.
        -I include -include forced.h --include-root /Engine=../engine
        -D "GAIN=(1 + 1)"
    """,
    "my game/forced.h": "#define FORCED 1\n",
    "my game/include/lights.h": "#define LIGHTS 3\n",
    "engine/Private/common.ush": "static const int common = 4;\n",
}
INCLUDES = '#include "lights.h"\n#include "/Engine/Private/common.ush"\n'
SUM = "FORCED + GAIN + LIGHTS + common"
SHADER = f"{INCLUDES}float4 main() : SV_Target {{ return {SUM}; }}\n"
LIT = "my game/shaders/lit.hlsl"
NEEDS_LEVEL = "// hlspv: -T ps_6_0\nfloat4 main() : SV_Target { return LEVEL; }\n"


class Server(ServerTest):
    def test_a_shader_takes_them_with_or_without_a_comment(self):
        editor = self.start(ENGINE)
        for comment in "", "// hlspv: -T ps_6_0\n":
            self.assertEqual(editor.open(LIT, comment + SHADER), [])
            found = editor.ask_at("definition", LIT, "‸FORCED")
            self.assertEqual(self.located(found)[0], "my game/forced.h")

    def test_completion_follows_a_root(self):
        editor = self.start(ENGINE)
        for typed, offered in ("", "/Engine"), ("/", "Engine"), ("/Engine/Private/", "common.ush"):
            editor.open(LIT, f'#include "{typed}\n')
            found = editor.ask_at("completion", LIT, f'"{typed}‸')
            self.assertIn(offered, [item["label"] for item in found["items"]])

    def test_the_nearest_file_decides_and_may_name_another(self):
        files = {"hlspv.flags": "-Iinclude", "include/level.h": "#define LEVEL 1\n"}
        editor = self.start({**files, "a/hlspv.flags": "", "b/hlspv.flags": "@../hlspv.flags"})
        text = NEEDS_LEVEL.replace("\n", '\n#include "level.h"\n', 1)
        self.assertEqual(editor.open("b/s.hlsl", text), [])
        editor.open("a/s.hlsl", text)
        self.assertEqual(self.marked("a/s.hlsl"), [(2, '"level.h"')])

    def test_a_listed_command_is_whole(self):
        files = {"hlspv.flags": "-DLEVEL=1", "all.list": "-T ps_6_0 a.hlsl"}
        self.start({**files, "a.hlsl": NEEDS_LEVEL.split("\n")[1]}).open("a.hlsl")
        self.assertEqual(self.marked("a.hlsl"), [(1, "LEVEL")])

    def test_the_file_comes_changes_and_goes(self):
        editor = self.start({"src/a.hlsl": NEEDS_LEVEL}, capabilities=WATCHING)
        editor.open("src/a.hlsl")
        wrong = [(2, "LEVEL")]
        for text, marks in ("-DLEVEL=1", []), ("-DOTHER", wrong), ("-D LEVEL=2", []), (None, wrong):
            path = self.write("hlspv.flags", text or "")
            if not text:
                path.unlink()
            change = {"uri": path.as_uri(), "type": 2}
            editor.notify("workspace/didChangeWatchedFiles", changes=[change])
            self.assertEqual(self.marked("src/a.hlsl"), marks)

    def test_an_editor_that_watches_nothing_sees_it_at_the_next_key(self):
        editor = self.start({"src/a.hlsl": NEEDS_LEVEL})
        self.assertTrue(editor.open("src/a.hlsl"))
        self.write("hlspv.flags", "\ufeff-DLEVEL=1\r\n")
        self.assertEqual(editor.edit("src/a.hlsl", 0, 0, ""), [])

    def test_a_mistake_in_it_is_the_only_error(self):
        editor = self.start({"hlspv.flags": "-DLEVEL=1 --nonsense", "a.hlsl": NEEDS_LEVEL})
        [found] = editor.open("a.hlsl")
        self.assertRegex(found["message"], r"hlspv\.flags: .*--nonsense")


class Commands(ServerTest):
    def setUp(self):
        super().setUp()
        for name, text in ENGINE.items():
            self.write(name, text)

    def golden(self, status, *flags, says=()):
        arguments = ["golden", "--must-compile", *flags, "my game/shaders", "gold"]
        return self.refuse(status, arguments, *says)

    def test_each_kind_of_golden_case_takes_them(self):
        cases = ["-T ps_6_0", "explain -T ps_6_0", "run -T ps_6_0 --size 1x1 -D GAIN=20"]
        self.write(LIT, "".join(f"// hlspv: {case}\n" for case in cases) + SHADER)
        self.golden(0, "--update")
        self.assertRegex(self.read("gold/lit.hlsl.out").decode(), r"== values\n(.*\n)*.*\b28\b")
        self.write("my game/forced.h", "#define FORCED 2\n")
        self.golden(1, says=["1 changed"])

    def test_a_golden_file_does_not_depend_on_where_the_tree_is(self):
        self.write("my game/include/lights.h", "#warning old\n#define LIGHTS 3\n")
        self.write(LIT, "// hlspv: -T ps_6_0\n" + SHADER)
        self.golden(0, "--update")
        for name in "my game", "engine":
            shutil.move(self.folder / name, self.folder / "moved" / name)
        self.succeed("golden", ".", self.folder / "gold", cwd=self.folder / "moved/my game/shaders")

    def test_a_profile_in_it_makes_each_shader_a_case(self):
        self.write("my game/shaders/hlspv.flags", "@../hlspv.flags -T ps_6_0")
        self.write(LIT, SHADER)
        self.golden(0, "--update", says=["1 new"])

    def test_a_profile_in_any_spelling_keeps_the_golden_file(self):
        self.write(LIT, SHADER)
        self.write("my game/shaders/hlspv.flags", "@../hlspv.flags /T ps_6_0")
        self.golden(0, "--update", says=["1 new"])
        self.write("my game/shaders/hlspv.flags", "@../hlspv.flags /Tps_6_0")
        self.golden(0, says=["1 passed"])

    def test_a_mistake_that_hides_the_profile_removes_no_golden_file(self):
        self.write("my game/shaders/other.frag", "void main() {}")
        self.write("my game/shaders/a/plain.hlsl", "void main() {}")
        self.write("my game/shaders/a/hlspv.flags", "-T ps_6_0")
        self.golden(0, "--update", says=["2 new"])
        self.write("my game/shaders/a/hlspv.flags", "@gone.rsp -T ps_6_0")
        self.golden(2, "--update", says=["gone.rsp"])
        self.assertIn("gold/a/plain.hlsl.out", self.files())

    def test_a_case_for_glslang_is_left_alone(self):
        self.write("my game/hlspv.flags", "-HV 2018")
        self.write(LIT, "// hlspv: glslang -D -S frag -e main\nvoid main() {}\n")
        self.golden(0, "--update")

    def test_a_mistake_in_it_is_reported_with_its_path(self):
        self.write(LIT, "// hlspv: -T ps_6_0\n" + SHADER)
        mistakes = {
            "-nonsense": "-nonsense",
            '-D "A': "not closed",
            "@hlspv.flags": "itself",
            "-I a b": "'b' is not a flag",
            "-I": "-I",
            "-P": "no shader is compiled",
            "-D A --": "no shader is compiled",
        }
        for text, says in mistakes.items():
            self.write("my game/hlspv.flags", text)
            unrecorded = "its golden file is missing"
            self.golden(2, "--update", says=["my game/hlspv.flags: error: ", says, unrecorded])
        self.assertNotIn("gold/lit.hlsl.out", self.files())

    def test_shader_tests_take_them(self):
        self.write(
            LIT, f"#include <hlspv/test.h>\n{INCLUDES}TEST(sum) {{ CHECK_EQUAL({SUM}, 10); }}"
        )
        self.assertIn("1 passed", self.succeed("test", "my game"))
        self.succeed("test", "lit.hlsl", cwd=self.folder / "my game/shaders")


if __name__ == "__main__":
    unittest.main()
