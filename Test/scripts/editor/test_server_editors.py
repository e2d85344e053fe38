"""hlspv-lsp with editors that differ: in what they can do, and in how they say things."""

import json
import unittest

from harness.compiler import ROOT
from harness.editor import CAPABILITIES
from harness.server import SERVER, ServerTest

HEADER = "// Twice *x*.\nfloat twice(float x) { return 2 * x; }\n"
SHADER = """// hlspv: -T ps_6_0
#include "b.h"
struct Input { float2 uv : UV; };
float4 main(Input input) : SV_Target { return twice(input.uv.x); }
"""
NEEDS_FLAG = "float4 main() : SV_Target { return LEVEL; }\n"
EVERYWHERE = {"start": {"line": 0, "character": 0}, "end": {"line": 9, "character": 0}}


def framed(**message):
    body = json.dumps({"jsonrpc": "2.0", **message}).encode()
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


class Abilities(ServerTest):
    def open_plainly(self):
        """Starts as an editor that has none of the protocol's optional parts."""
        editor = self.start({"b.h": HEADER}, capabilities={})
        self.assertEqual(editor.open("a.hlsl", SHADER), [])
        return editor

    def test_hovers_and_tooltips_in_plain_text(self):
        editor = self.open_plainly()
        self.assertEqual(
            editor.ask_at("hover", "a.hlsl", "‸twice")["contents"],
            {"kind": "plaintext", "value": "float twice(float x)\n\nTwice *x*."},
        )
        tooltip = editor.ask("inlayHint", "a.hlsl")[0]["tooltip"]
        self.assertEqual(tooltip["kind"], "plaintext")
        self.assertIn("pixel input input.uv: location 0", tooltip["value"])

    def test_parameters_by_their_text(self):
        help_ = self.open_plainly().ask_at("signatureHelp", "a.hlsl", "twice(‸")
        self.assertEqual(help_["signatures"][0]["parameters"], [{"label": "float x"}])

    def test_only_the_first_kinds_of_symbol_and_completion(self):
        editor = self.open_plainly()
        items = editor.ask_at("completion", "a.hlsl", "return ‸")["items"]
        for found in items, editor.ask("documentSymbol", "a.hlsl"):
            self.assertLessEqual(max(each["kind"] for each in found), 18)

    def test_related_places_within_the_message(self):
        (found,) = self.open_plainly().replace("a.hlsl", "struct", "static int twice; struct")[:1]
        self.assertNotIn("relatedInformation", found)
        self.assertIn("\nb.h:2: ", found["message"])

    def test_no_quick_fixes_and_no_preparing_of_renames(self):
        editor = self.open_plainly()
        self.assertIs(self.capabilities["renameProvider"], True)
        self.assertNotIn("codeActionProvider", self.capabilities)
        editor.replace("a.hlsl", "twice", "twcie")
        self.assertEqual(editor.ask("codeAction", "a.hlsl", range=EVERYWHERE), [])

    def test_only_the_kinds_of_action_that_are_asked_for(self):
        editor = self.start({"b.h": HEADER})
        editor.open("a.hlsl", SHADER.replace("twice", "twcie"))
        for only, count in (["source"], 0), (["source", "quickfix"], 1), (None, 1):
            actions = editor.ask("codeAction", "a.hlsl", range=EVERYWHERE, context={"only": only})
            self.assertEqual(len(actions), count)


class Spellings(ServerTest):
    def test_each_form_of_a_file_uri(self):
        editor = self.start({"b.h": HEADER})
        for start in "file:", "file://localhost", "FILE://", "file://LocalHost":
            with self.subTest(start):
                uri = f"{start}{self.folder}/a.hlsl"
                editor.notify("textDocument/didOpen", textDocument={"uri": uri, "text": SHADER})
                published = editor.receive()["params"]
                self.assertEqual((published["uri"], published["diagnostics"]), (uri, []))

    def test_a_workspace_that_is_given_as_a_path(self):
        editor = self.start({"b.hlsl": HEADER}, with_root=False, rootPath=str(self.folder))
        self.assertEqual(len(editor.request("workspace/symbol", query="twice")), 1)

    def test_half_of_a_surrogate_pair_takes_one_column(self):
        editor = self.start()
        for comment in "\ud83d", "\ude00\ud83d", "\ud83d😀", "\\ud83d\ud83d":
            with self.subTest(ascii(comment)):
                found = editor.open("a.hlsl", f"/*{comment}*/" + NEEDS_FLAG)
                units = len(comment.encode("utf-16-le", "surrogatepass")) // 2
                column = units + len("/**/") + NEEDS_FLAG.index("LEVEL")
                self.assertEqual(found[0]["range"]["start"]["character"], column)

    def test_an_edit_between_the_halves_of_a_pair(self):
        editor = self.start()
        (before,) = editor.open("a.hlsl", "/*😀*/" + NEEDS_FLAG)
        half = {"start": {"line": 0, "character": 3}, "end": {"line": 0, "character": 4}}
        editor.notify(
            "textDocument/didChange",
            textDocument={"uri": editor.uri("a.hlsl"), "version": 9},
            contentChanges=[{"range": half, "text": ""}],
        )
        (after,) = editor.diagnostics("a.hlsl")
        columns = [found["range"]["start"]["character"] for found in (before, after)]
        self.assertEqual(columns[1], columns[0] - 1)

    def test_a_byte_that_is_not_utf8_takes_one_column(self):
        editor = self.start()
        document = {"uri": editor.uri("a.hlsl"), "text": "/*@*/" + NEEDS_FLAG}
        message = framed(method="textDocument/didOpen", params={"textDocument": document})
        editor.send_bytes(message.replace(b"/*@", b"/*\xe9"))
        (found,) = editor.diagnostics("a.hlsl")
        self.assertEqual(found["range"]["start"]["character"], document["text"].index("LEVEL"))


class Cancelling(ServerTest):
    def test_cancelled_requests_are_not_worked_out_and_others_are(self):
        editor = self.start({"b.h": HEADER})
        editor.open("a.hlsl", SHADER)
        document = {"uri": editor.uri("a.hlsl")}
        method = "textDocument/semanticTokens/full"
        burst = [framed(id=n, method=method, params={"textDocument": document}) for n in "abc"]
        burst += [framed(method="$/cancelRequest", params={"id": n}) for n in "acz"]
        editor.send_bytes(b"".join(burst))
        answers = [editor.receive() for _ in "abc"]
        self.assertEqual(
            [(answer["id"], answer.get("error", {}).get("code")) for answer in answers],
            [("a", -32800), ("b", None), ("c", -32800)],
        )

    def test_a_longer_burst_than_is_read_ahead(self):
        editor = self.start()
        editor.open("a.hlsl", NEEDS_FLAG)
        start = {"line": 0, "character": 0}
        parameters = {
            "textDocument": {"uri": editor.uri("a.hlsl"), "version": 9},
            "contentChanges": [{"range": {"start": start, "end": start}, "text": "\n"}],
        }
        editor.send_bytes(framed(method="textDocument/didChange", params=parameters) * 3000)
        self.assertEqual(editor.diagnostics("a.hlsl")[0]["range"]["start"]["line"], 3000)


class Settings(ServerTest):
    def test_each_form(self):
        files = {"a.hlsl": NEEDS_FLAG, "jobs.txt": "-T ps_6_0 -D LEVEL=1 a.hlsl\n"}
        for settings in [
            {"flags": ["-D", "LEVEL=1 + 1"]},
            {"hlspv": {"flags": "-D LEVEL=1"}},
            {"lists": "jobs.txt"},
        ]:
            with self.subTest(settings):
                self.assertEqual(self.start(files, settings=settings).open("a.hlsl"), [])

    def test_one_of_a_wrong_type_is_reported(self):
        (warning,) = self.start(settings={"flags": ["-D", 1], "lists": None}).received
        self.assertEqual(warning["method"], "window/showMessage")
        self.assertIn("'flags'", warning["params"]["message"])

    def answer(self, settings):
        self.editor.diagnostics("a.hlsl")
        request = self.editor.received.pop()
        self.assertEqual(request["params"], {"items": [{"section": "hlspv"}]})
        self.editor.send_bytes(framed(id=request["id"], result=[settings]))
        return self.editor.diagnostics("a.hlsl")

    def test_they_are_asked_for_at_the_start_and_after_a_change(self):
        editor = self.start(capabilities={**CAPABILITIES, "workspace": {"configuration": True}})
        editor.open("a.hlsl", NEEDS_FLAG)
        self.assertEqual(self.answer({"flags": "-D LEVEL=1"}), [])
        editor.notify("workspace/didChangeConfiguration", settings=None)
        self.assertEqual(self.answer(None), [])
        editor.notify("workspace/didChangeConfiguration", settings=None)
        self.assertEqual(len(self.answer({})), 1)


class Extension(ServerTest):
    def test_it_has_the_version_of_the_server(self):
        version = self.succeed("--version", program=SERVER).split()[1]
        for name in "package.json", "package-lock.json":
            manifest = json.loads((ROOT / "editors/vscode" / name).read_text())
            self.assertEqual(manifest["version"], version)


if __name__ == "__main__":
    unittest.main()
