"""hlspv-lsp finds the files that the compiler finds, and notices when they change."""

import os
import shutil
import unittest

from harness.editor import WATCHING
from harness.server import ServerTest

NEEDS_LEVEL = "float4 main() : SV_Target { return LEVEL; }\n"
LEVEL = "#define LEVEL 1\n"


class Finding(ServerTest):
    def test_a_guess_finds_an_include_in_another_case_or_with_any_ending(self):
        editor = self.start({f"Lib/{name}": LEVEL for name in ("Level.h", "b.hsh", "c.odd", "d")})
        for name in "lib/level.H", "b.hsh", "c.odd", "d":
            with self.subTest(name):
                self.assertEqual(
                    editor.open("src/a.hlsl", f'#include "{name}"\n' + NEEDS_LEVEL), []
                )

    def test_a_guess_leaves_registers_for_the_build_to_move_apart(self):
        editor = self.start()
        text = """cbuffer C : register(b0) { int4 at; }; Buffer<float4> b : register(t0);
            float4 main() : SV_Target { return b[at.x]; }"""
        self.assertNotIn(1, [found["severity"] for found in editor.open("a.hlsl", text)])
        self.assertIn("offset 0", [hint["label"] for hint in editor.ask("inlayHint", "a.hlsl")])

    def test_a_guess_prefers_what_the_compiler_finds(self):
        editor = self.start({"src/LEVEL.h": LEVEL, "lib/level.h": "#error\n"})
        self.assertEqual(editor.open("src/a.hlsl", '#include "level.h"\n' + NEEDS_LEVEL), [])

    def test_an_open_file_in_another_case_does_not_hide_the_right_one(self):
        editor = self.start({"LEVEL.h": "", "lib/level.h": LEVEL})
        editor.open("LEVEL.h")
        text = '// hlspv: -T ps_6_0 -I lib\n#include "level.h"\n' + NEEDS_LEVEL
        self.assertEqual(editor.open("a.hlsl", text), [])

    def test_a_guessed_include_that_was_read_already_is_read_once(self):
        editor = self.start({"lib/b.h": "#pragma once\nstruct S {};\n" + LEVEL})
        self.write("src/a.hlsl", '#include "../lib/b.h"\n#include <b.h>\n' + NEEDS_LEVEL)
        self.assertEqual(editor.open("src/a.hlsl"), [])

    def test_references_reach_shaders_of_each_ending_and_any_that_a_list_names(self):
        shaders = ["a.hlsl", "b.compute", "c.hsh", "d.odd"]
        files = dict.fromkeys(shaders, '#include "level.h"\n' + NEEDS_LEVEL)
        editor = self.start({**files, "level.h": LEVEL, "all.list": "-T ps_6_0 d.odd\n"})
        editor.open("a.hlsl")
        found = editor.ask_at("references", "a.hlsl", "‸LEVEL")
        self.assertEqual(sorted(self.name_of(each["uri"]) for each in found), [*shaders, "level.h"])


class Changing(ServerTest):
    def start_with(self, include, files, flags=""):
        editor = self.start(files, capabilities=WATCHING)
        text = f'// hlspv: -T ps_6_0 {flags}\n#include "{include}"\n' + NEEDS_LEVEL
        return editor.open("a.hlsl", text)

    def patterns(self):
        return [
            watcher["globPattern"]
            for request in self.editor.received
            for registration in request["params"]["registrations"]
            for watcher in registration["registerOptions"]["watchers"]
        ]

    def report(self, name):
        change = {"uri": self.editor.uri(name), "type": 2}
        self.editor.notify("workspace/didChangeWatchedFiles", changes=[change])

    def after_a_key(self):
        return self.marked("a.hlsl", self.editor.edit("a.hlsl", 0, 0, ""))

    def test_an_include_in_another_case_is_made_and_changed(self):
        self.assertTrue(self.start_with("level.h", {}))
        self.write("Level.h", LEVEL)
        self.assertEqual(self.after_a_key(), [])
        self.write("Level.h", "\n")
        self.assertEqual(self.after_a_key(), [(3, "LEVEL")])

    def test_an_include_is_replaced_by_one_of_the_same_size_and_time(self):
        self.assertEqual(self.start_with("b.h", {"b.h": LEVEL}), [])
        other = self.write("other.h", LEVEL.replace("LEVEL", "OTHER"))
        shutil.copystat(self.folder / "b.h", other)
        os.replace(other, self.folder / "b.h")
        self.assertEqual(self.after_a_key(), [(3, "LEVEL")])

    def test_an_include_of_any_ending_is_watched(self):
        self.assertEqual(self.start_with("b.inc", {"b.inc": LEVEL}), [])
        self.assertEqual(self.patterns(), ["**/*"])
        self.write("b.inc", "\n")
        self.report("b.inc")
        self.assertEqual(self.marked("a.hlsl"), [(3, "LEVEL")])

    def test_a_folder_goes_and_comes(self):
        self.assertEqual(self.start_with("lib/b.h", {"lib/b.h": LEVEL}), [])
        shutil.rmtree(self.folder / "lib")
        self.report("lib")
        self.assertEqual(self.marked("a.hlsl"), [(2, '"lib/b.h"')])
        self.write("lib/b.h", LEVEL)
        self.report("lib")
        self.assertEqual(self.marked("a.hlsl"), [])

    def test_other_files_cause_no_work_but_can_then_be_included(self):
        editor = self.start({"lib/b.h": ""}, capabilities=WATCHING)
        editor.open("a.hlsl", NEEDS_LEVEL)
        editor.published.clear()
        for name in "lib/main.o", "lib/level.txt", ".git/index":
            self.write(name, LEVEL)
            self.report(name)
        editor.ask("codeAction", "a.hlsl")
        self.assertEqual(editor.published, {})
        self.assertEqual(editor.edit("a.hlsl", 0, 0, '#include "level.txt"\n'), [])

    def test_a_folder_of_includes_outside_the_workspace_is_watched(self):
        self.write("engine/level.h", LEVEL)
        workspace = [{"uri": (self.folder / "game").as_uri(), "name": "game"}]
        editor = self.start(capabilities=WATCHING, with_root=False, workspaceFolders=workspace)
        self.write("game/a.hlsl", '#include "../engine/level.h"\n' + NEEDS_LEVEL)
        self.assertEqual(editor.open("game/a.hlsl"), [])
        self.assertEqual(self.patterns()[1:], [{"baseUri": editor.uri("engine"), "pattern": "*"}])


if __name__ == "__main__":
    unittest.main()
