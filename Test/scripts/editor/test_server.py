"""hlspv-lsp's protocol, its diagnostics, and where it finds the flags of a file."""

import json
import os
import random
import unittest

from harness.compiler import HLSPV, ROOT
from harness.editor import Editor, ProtocolError, apply_edits, position_at
from harness.server import SERVER, ServerTest

MAIN = "float4 main() : SV_Target { return 0; }\n"
NEEDS_FLAG = "float4 main() : SV_Target { return LEVEL; }\n"

HOSTED = {
    "shaders/a.hlsl": '#define SCALE 2\n#include "../lib/outer.hlsli"\n'
    "float4 main() : SV_Target { return shade(1); }\n",
    "lib/outer.hlsli": '#include "Inner.h"\n',
    "lib/inner.h": "float shade(float x) { return x * SCALE; }\n",
}


class Protocol(ServerTest):
    def failure(self, method, **parameters):
        with self.assertRaises(ProtocolError) as caught:
            self.editor.request(method, **parameters)
        return caught.exception.code

    def test_the_order_of_life(self):
        self.editor = editor = Editor(SERVER, self.folder, "--stdio")
        self.assertEqual(self.failure("workspace/symbol", query=""), -32002)
        editor.start()
        self.assertEqual(self.failure("initialize"), -32600)
        editor.request("shutdown")
        self.assertEqual(self.failure("workspace/symbol", query=""), -32600)
        editor.notify("exit")
        self.assertEqual(editor.wait(), 0)

    def test_the_end_of_input_without_a_shutdown_is_a_failure(self):
        editor = Editor(SERVER, self.folder)
        editor.send_bytes(b"Content-Length: 100\r\n\r\n{")
        self.assertEqual(editor.wait(), 1)

    def test_a_malformed_message_gets_an_error_and_the_next_is_answered(self):
        editor = self.start()
        for body, code in [
            (b"{", -32700),
            (b"", -32700),
            (b'{"id": 1, "method": "\xff"}', -32601),
            (b"[" * 5000, -32700),
            (b"[]", -32600),
            (b"7", -32600),
            (b'{"id": 1}', -32600),
            (b'{"id": 1, "method": 2}', -32600),
            (b'{"id": [], "method": "shutdown"}', -32600),
            (b'{"id": "a", "method": "nothing"}', -32601),
            (b'{"id": 1, "method": "textDocument/hover"}', -32602),
            (b'{"id": 1, "method": "textDocument/rename", "params": []}', -32602),
        ]:
            with self.subTest(body[:50]):
                editor.send_body(body)
                self.assertEqual(editor.receive()["error"]["code"], code)
        for headers in [
            b"Length: 3",
            b"Content-Length: -1",
            b"Content-Length: 99999999999999999999",
        ]:
            with self.subTest(headers):
                editor.send_bytes(headers + b"\r\n\r\n")
                self.assertEqual(editor.receive()["error"]["code"], -32700)
        self.assertEqual(editor.open("a.hlsl", MAIN), [])

    def test_headers_may_come_in_any_case_and_in_pieces(self):
        editor = self.start()
        body = b'{"id": 9, "method": "workspace/symbol", "params": {"query": ""}}'
        message = b"Content-Type: a; charset=utf-8\r\ncontent-length:%d\r\n\r\n%s" % (
            len(body),
            body,
        )
        for byte in message:
            editor.send_bytes(bytes([byte]))
        self.assertEqual(editor.receive()["result"], [])

    def test_a_wrong_position_or_change(self):
        editor = self.start()
        editor.open("a.hlsl", MAIN)
        document = {"uri": editor.uri("a.hlsl"), "version": 9}
        for position in [None, {"line": -1, "character": 0}, {"line": "1", "character": 0}]:
            code = self.failure("textDocument/hover", textDocument=document, position=position)
            self.assertEqual(code, -32602)
        self.assertIsNone(editor.ask("hover", "a.hlsl", position={"line": 2**40, "character": 9}))
        backwards = {"start": {"line": 0, "character": 5}, "end": {"line": 0, "character": 1}}
        changes = [{"range": backwards, "text": "x"}, {"range": {}}, 3]
        editor.notify("textDocument/didChange", textDocument=document, contentChanges=changes)
        self.assertEqual(editor.diagnostics("a.hlsl"), [])
        self.assertEqual(editor.received[-1]["method"], "window/logMessage")

    def test_a_text_that_was_never_saved(self):
        editor = self.start()
        document = {"uri": "untitled:Untitled-1", "version": 1, "text": NEEDS_FLAG}
        editor.notify("textDocument/didOpen", textDocument=document)
        published = editor.receive()["params"]
        self.assertEqual((published["uri"], len(published["diagnostics"])), (document["uri"], 1))


class Diagnostics(ServerTest):
    def test_they_follow_edits_in_utf16_and_with_crlf(self):
        editor = self.start()
        name = "dé jà/a#.hlsl"
        text = "// 😀\r\nfloat4 main(float4 colour : C) : SV_Target {\r\n/*😀é*/ return colur;\r\n}"
        self.assertEqual(self.marked(name, editor.open(name, text)), [(3, "colur")])
        self.assertEqual(editor.replace(name, "colur", "colour"), [])
        self.assertEqual(
            self.marked(name, editor.replace(name, "/*😀", "/*😀*/ oops; /*")), [(3, "oops")]
        )
        editor.close(name)
        self.assertEqual(editor.diagnostics(name), [])

    def test_they_follow_more_edits_than_one_cache_lasts(self):
        editor = self.start({"b.h": "static const float level0 = 1;\n"})
        editor.open("a.hlsl", '#include "b.h"\n' + NEEDS_FLAG.replace("LEVEL", "level0"))
        for edit in range(600):
            found = editor.replace("a.hlsl", f"level{edit % 2}", f"level{1 - edit % 2}")
            self.assertEqual(self.marked("a.hlsl", found), [] if edit % 2 else [(2, "level1")])

    def test_a_byte_order_mark_that_the_editor_keeps(self):
        editor = self.start()
        self.assertEqual(
            self.marked("a.hlsl", editor.open("a.hlsl", "\ufeff" + NEEDS_FLAG)), [(1, "LEVEL")]
        )
        self.assertEqual(editor.edit("a.hlsl", 1, 1, "// hlspv: -T ps_6_0 -D LEVEL=1\n"), [])

    def test_quick_fixes_mend_the_shader(self):
        editor = self.start()
        text = "float4 main(float4 colour : C) : SV_Target {\n  float a = saturat(1)\n  return (colur \u2013 a;\n"
        editor.open("a.hlsl", text)
        everything = {"start": {"line": 0, "character": 0}, "end": {"line": 9, "character": 0}}
        titles = set()
        while actions := editor.ask("codeAction", "a.hlsl", range=everything):
            titles.add(actions[0]["title"])
            (edits,) = actions[0]["edit"]["changes"].values()
            editor.edit("a.hlsl", 0, len(text), text := apply_edits(text, edits))
        self.assertEqual(editor.diagnostics("a.hlsl"), [])
        self.assertLessEqual({"Change to 'saturate'", "Insert ';'", "Change to '-'"}, titles)

    def test_a_header_is_compiled_in_a_shader_that_includes_it(self):
        editor = self.start(HOSTED)
        self.assertEqual(editor.open("lib/inner.h"), [])
        found = editor.replace("lib/inner.h", "x *", "y *")
        self.assertEqual(self.marked("lib/inner.h", found), [(1, "y")])

    def test_an_unsaved_error_in_a_header_shows_at_the_include(self):
        editor = self.start(HOSTED)
        editor.open("shaders/a.hlsl")
        editor.open("lib/inner.h")
        editor.replace("lib/inner.h", "x *", "y *")
        self.assertEqual(self.marked("shaders/a.hlsl"), [(2, '"../lib/outer.hlsli"')])
        cause = editor.diagnostics("shaders/a.hlsl")[0]["relatedInformation"][0]
        self.assertEqual(self.located(cause["location"]), ("lib/inner.h", 1, "y"))
        editor.close("lib/inner.h")
        self.assertEqual(editor.diagnostics("shaders/a.hlsl"), [])

    def test_a_header_that_changes_on_disk_is_read_again(self):
        editor = self.start()
        text = '// hlspv: -T ps_6_0\n#include "b.h"\n' + NEEDS_FLAG
        self.assertEqual(self.marked("a.hlsl", editor.open("a.hlsl", text)), [(2, '"b.h"')])
        self.write("b.h", "#define LEVEL 1\n")
        self.assertEqual(editor.edit("a.hlsl", 0, 0, ""), [])
        self.write("b.h", "\n")
        self.assertEqual(self.marked("a.hlsl", editor.edit("a.hlsl", 0, 0, "")), [(3, "LEVEL")])

    def test_an_error_in_a_template_of_a_header_shows_where_it_is_needed(self):
        editor = self.start({"b.h": "template <typename T> float third(T v) { return v.z; }\n"})
        text = '#include "b.h"\nfloat4 main(float2 uv : UV) : SV_Target { return third(uv); }\n'
        self.assertEqual(self.marked("a.hlsl", editor.open("a.hlsl", text)), [(2, "third")])

    def test_a_mismatch_between_stages_shows_at_both_ends(self):
        editor = self.start(
            {
                "shaders.list": "link --stage vs_6_0 main v.hlsl --stage ps_6_0 main p.hlsl -Fo x\n",
                "v.hlsl": "float4 main(out float2 uv : UV) : SV_Position { uv = 0; return 0; }\n",
                "p.hlsl": "\nfloat4 main(int2 coords : UV) : SV_Target { return coords.x; }\n",
            }
        )
        self.assertEqual(self.marked("v.hlsl", editor.open("v.hlsl")), [(1, "uv")])
        self.assertEqual(self.marked("p.hlsl"), [(2, "coords")])
        self.assertEqual(editor.replace("v.hlsl", "float2", "int2"), [])
        self.assertEqual(editor.diagnostics("p.hlsl"), [])

    def test_a_pipeline_with_a_generated_stage_or_a_missing_file(self):
        editor = self.start()
        stages = "// hlspv: link --stage vs_6_0 main a.hlsl --stage ps_6_0 main gone.hlsl\n"
        (found,) = editor.open("a.hlsl", stages + "float4 main() : SV_Position { return 0; }\n")
        self.assertIn("gone.hlsl", found["message"])
        found = editor.replace("a.hlsl", "--stage ps_6_0 main gone.hlsl", "--passthrough-hull 3")
        self.assertEqual(found, [])
        self.assertIsNotNone(editor.ask_at("hover", "a.hlsl", "float4 ‸main"))


class Flags(ServerTest):
    def assert_has_level(self, name="src/a.hlsl"):
        self.assertEqual(self.editor.open(name), [])
        self.assertIn("LEVEL", self.editor.ask_at("hover", name, "LEV‸EL;")["contents"]["value"])

    def test_comments_and_each_of_their_permutations(self):
        editor = self.start()
        text = "// hlspv: -T ps_6_0 -D A={0,1}\n#if A\nstatic int a = b;\n#else\nstatic int c = d;\n#endif\n"
        found = editor.open("a.hlsl", text + MAIN)
        self.assertEqual(sorted(self.marked("a.hlsl", found)), [(3, "b"), (5, "d")])
        (wrong,) = editor.replace("a.hlsl", "-T ps_6_0", "-T ps_6_0 -Zprr")
        self.assertIn("unknown flag '-Zprr'", wrong["message"])

    def test_a_batch_list(self):
        self.start(
            {"src/a.hlsl": NEEDS_FLAG, "all.list": "hlspv -T ps_6_0 -D LEVEL=1 src/a.hlsl\n"}
        )
        self.assert_has_level()

    def test_a_batch_list_that_is_run_from_above_its_folder(self):
        self.start(
            {"src/a.hlsl": NEEDS_FLAG, "tools/all.list": "-T ps_6_0 -D LEVEL=1 src/a.hlsl\n"}
        )
        self.assert_has_level()

    def test_the_list_that_cmake_writes(self):
        lines = [
            "cmake_minimum_required(VERSION 3.21)",
            "project(game NONE)",
            f'set(HLSPV_COMMAND "{HLSPV}")',
            f'include("{ROOT}/cmake/hlspv-shaders.cmake")',
            "hlspv_add_shaders(shaders SOURCES src/a.hlsl PROFILE ps_6_0 DEFINES LEVEL=1)",
        ]
        self.start({"src/a.hlsl": NEEDS_FLAG, "CMakeLists.txt": "\n".join(lines)})
        self.succeed("-B", "out/debug", "-G", "Ninja", program="cmake")
        self.assert_has_level()

    def test_a_list_of_any_name_in_the_settings_or_the_arguments(self):
        files = {"src/a.hlsl": NEEDS_FLAG, "b/jobs.txt": "-T ps_6_0 -D LEVEL=1 ../src/a.hlsl\n"}
        self.start(files, settings={"lists": ["b/jobs.txt"]})
        self.assert_has_level()
        self.start(files, str(self.folder / "b/jobs.txt"))
        self.assert_has_level()

    def test_a_list_in_json_above_a_lone_file(self):
        for entry in [
            {"arguments": ["hlspv", "-T", "ps_6_0", "-DLEVEL=1", "../src/a.hlsl"]},
            {"command": "/bin/glslc -x hlsl -fshader-stage=frag -DLEVEL=1 ../src/a.hlsl"},
        ]:
            entries = [3, {"command": "cc a.c"}, {"directory": str(self.folder / "build"), **entry}]
            files = {"src/a.hlsl": NEEDS_FLAG, "build/hlspv_commands.json": json.dumps(entries)}
            self.start(files, with_root=False)
            self.assert_has_level()

    def test_a_list_that_changes_is_read_again(self):
        editor = self.start({"a.hlsl": NEEDS_FLAG, "shaders.list": "-T ps_6_0 a.hlsl\n"})
        self.assertEqual(len(editor.open("a.hlsl")), 1)
        self.write("shaders.list", "-T ps_6_0 -D LEVEL=1 a.hlsl\n")
        self.assertEqual(editor.edit("a.hlsl", 0, 0, ""), [])

    def test_a_file_that_is_opened_through_a_link(self):
        line = f"-T ps_6_0 -D LEVEL=1 {self.folder}/real/a.hlsl\n"
        self.start({"real/a.hlsl": NEEDS_FLAG, "shaders.list": line})
        os.symlink("real", self.folder / "src")
        self.assert_has_level()
        self.assertEqual(len(self.editor.replace("src/a.hlsl", "LEVEL", "OTHER")), 1)

    def test_the_settings_add_to_a_guess(self):
        editor = self.start({"src/a.hlsl": NEEDS_FLAG}, settings={"flags": "-D LEVEL=1"})
        self.assert_has_level()
        editor.notify("workspace/didChangeConfiguration", settings={"hlspv": {}})
        self.assertEqual(len(editor.diagnostics("src/a.hlsl")), 1)

    def test_with_no_flags_entries_and_includes_are_found(self):
        editor = self.start({"include/lib/b.hlsli": "struct V { float4 p : SV_Position; };\n"})
        text = """#include <lib/b.hlsli>
            V make(float4 p) { V v = {p}; return v; }
            V vertex(float4 p : P) { return make(p); }
            float16_t4 pixel(V v) : SV_Target { return (float16_t)WaveActiveSum(v.p.x); }
            [numthreads(1, 1, 1)] void compute(uint3 id : SV_GroupID) {}
            """
        self.assertEqual(editor.open("src/a.hlsl", text), [])
        labels = {hint["label"] for hint in editor.ask("inlayHint", "src/a.hlsl")}
        self.assertEqual(labels, {"location 0", "built-in WorkgroupId"})

    def test_with_no_flags_an_include_is_the_nearest_of_its_name(self):
        headers = {
            f"{folder}/include/level.h": f"#define LEVEL {value}\n"
            for folder, value in [("a", "first"), ("game", "1"), ("z", "last")]
        }
        editor = self.start(headers)
        self.assertEqual(editor.open("game/src/a.hlsl", "#include <level.h>\n" + NEEDS_FLAG), [])

    def test_folders_that_join_and_leave_the_workspace(self):
        editor = self.start({"lib/level.h": "#define LEVEL 1\n"}, with_root=False)
        self.assertTrue(editor.open("src/a.hlsl", "#include <level.h>\n" + NEEDS_FLAG))
        folders = [{"uri": editor.uri("lib"), "name": "lib"}]
        editor.notify("workspace/didChangeWorkspaceFolders", event={"added": folders})
        self.assertEqual(editor.diagnostics("src/a.hlsl"), [])
        editor.notify("workspace/didChangeWorkspaceFolders", event={"removed": folders})
        self.assertTrue(editor.diagnostics("src/a.hlsl"))


class Typing(ServerTest):
    QUESTIONS = ("completion", "hover", "signatureHelp", "definition", "documentHighlight")

    def from_command(self, name, flags):
        said = self.hlspv(*flags, "--check", "-fdiagnostics-format=json", name).stderr
        return [(found["line"], found["message"]) for found in json.loads(said)]

    def test_shaders_typed_and_then_damaged_have_the_diagnostics_of_the_command(self):
        chance = random.Random(1)
        editor = self.start()
        paths = sorted(
            path for path in ROOT.glob("Test/*.frag") if "// hlspv:" not in path.read_text()
        )
        for path in chance.sample(paths, 4):
            source, name = "// hlspv: -T ps_6_0\n" + path.read_text(), path.name
            editor.open(name, source[:20])
            while (end := len(editor.texts[name])) < len(source):
                editor.edit(name, end, end, source[end : end + chance.randint(1, 12)])
                at = position_at(editor.texts[name], chance.choice([end, chance.randrange(end)]))
                editor.ask(chance.choice(self.QUESTIONS), name, position=at)
            for _ in range(10):
                start = chance.randrange(20, len(source))
                found = editor.edit(name, start, start + chance.randint(1, 3), "")
                for method in "semanticTokens/full", "inlayHint", "documentSymbol":
                    editor.ask(method, name)
                self.write(name, editor.texts[name])
                shown = [
                    (d["range"]["start"]["line"] + 1, d["message"].split("\n")[0]) for d in found
                ]
                self.assertEqual(shown, self.from_command(name, ["-T", "ps_6_0"]))
                editor.edit(name, 0, len(editor.texts[name]), source)


if __name__ == "__main__":
    unittest.main()
