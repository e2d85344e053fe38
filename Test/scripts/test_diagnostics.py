"""What flags and pragmas make of warnings, the way from an error to its cause, and the forms that
messages take."""

import json
import re
import unittest

from harness.command import CommandTest

TRUNCATES = "float2 narrow(float4 v) { return v; }\n"
MAIN = "float4 main() : SV_Target { return 0; }\n"
CLASHES = """
Texture2D a : register(t0);
SamplerState b : register(s0);
float4 main() : SV_Target { return a.Sample(b, 0); }
"""


class Case(CommandTest):
    def compile(self, source, *flags):
        self.write("a.hlsl", source)
        return self.hlspv("-T", "ps_6_0", "--check", *flags, "a.hlsl")

    def diagnostics(self, source, *flags):
        result = self.compile(source, "-fdiagnostics-format=json", *flags)
        found = json.loads(result.stderr)
        self.assertEqual(result.returncode, any(d["severity"] == "error" for d in found))
        return found

    def levels(self, source, *flags):
        return [(d["severity"], d.get("line")) for d in self.diagnostics(source, *flags)]

    def only(self, source, *flags):
        found = self.diagnostics(source, *flags)
        self.assertEqual(len(found), 1, found)
        return found[0]


class Levels(Case):
    def test_flags(self):
        for flags, level in [
            ("", "warning"),
            ("-WX", "error"),
            ("-w", None),
            ("-w -WX", None),
            ("-Wno-conversion", None),
            ("-Wno-conversion -Wconversion", "warning"),
            ("-Wno-everything", None),
            ("-Wno-everything -Wconversion", "warning"),
            ("-Werror=conversion", "error"),
            ("-Wno-conversion -Werror=conversion", "error"),
            ("-Werror=array-bounds", "warning"),
            ("-WX -Wno-error=conversion", "warning"),
            ("-Wno-error=conversion -WX", "warning"),
            ("-Werror -Wno-error", "warning"),
            ("-W", "warning"),
        ]:
            with self.subTest(flags):
                expected = [(level, 1)] if level else []
                self.assertEqual(self.levels(TRUNCATES + MAIN, *flags.split()), expected)

    def test_a_group_of_our_own_is_an_error_only_by_name(self):
        self.assertEqual(self.only(CLASHES, "-WX")["severity"], "warning")
        self.assertEqual(self.only(CLASHES, "-Werror=binding-clash")["severity"], "error")

    def test_an_error_by_default_can_be_lowered(self):
        source = "float f(bool b) { if (b) return 1; }\n" + MAIN
        self.assertEqual(self.levels(source), [("error", 1)])
        self.assertEqual(self.levels(source, "-w"), [("error", 1)])
        self.assertEqual(self.levels(source, "-Wno-error=return-type"), [("warning", 1)])
        self.assertEqual(self.levels(source, "-Wno-most"), [])

    def test_pragmas_override_flags_until_they_are_popped(self):
        lines = [
            "#pragma dxc diagnostic push",
            '#pragma dxc diagnostic ignored "-Wconversion"',
            "float2 a(float4 v) { return v; }",
            "#pragma dxc diagnostic push",
            '#pragma dxc diagnostic warning "-Wconversion"',
            "float2 b(float4 v) { return v; }",
            "#pragma dxc diagnostic pop",
            "float2 c(float4 v) { return v; }",
            "#pragma dxc diagnostic pop",
            "float2 d(float4 v) { return v; }",
            '#pragma clang diagnostic error "-Wconversion"',
            "float2 e(float4 v) { return v; }",
            MAIN,
        ]
        source = "\n".join(lines)
        self.assertEqual(self.levels(source), [("warning", 6), ("warning", 10), ("error", 12)])
        self.assertEqual(self.levels(source, "-WX"), [("warning", 6), ("error", 10), ("error", 12)])

    def test_an_unknown_group_gets_a_suggestion(self):
        found = self.only(MAIN, "-WX", "-Wno-convresion")
        self.assertEqual(found["severity"], "warning")
        self.assertEqual(found["notes"][0]["message"], "did you mean 'conversion'?")
        self.assertEqual(self.levels(MAIN, "-Wnothing", "-Wno-unknown-warning-option"), [])

    def test_groups_that_only_dxc_raises_are_known(self):
        self.assertEqual(self.levels(MAIN, "-Wno-c++11-extensions", "-Werror=vexing-parse"), [])

    def test_the_limit_on_errors(self):
        source = "".join(f"static int a{i} = b;\n" for i in range(60))
        self.assertEqual(len(self.levels(source)), 51)
        self.assertEqual(len(self.levels(source, "-ferror-limit=3")), 4)
        self.assertEqual(len(self.levels(source, "-ferror-limit=0")), 60)


class Formats(Case):
    MISSPELT = "float4 main(float4 colour : COLOR) : SV_Target {\n/*é😀*/ return colur;\n}\n"

    def test_visual_studio(self):
        said = self.compile(self.MISSPELT, "-fdiagnostics-format=msvc").stderr
        self.assertRegex(said, r"^a\.hlsl\(2,19\): error: unknown name 'colur'\n")

    def test_json_has_a_range_and_a_fix(self):
        found = self.only(self.MISSPELT)
        place = {"file": "a.hlsl", "line": 2, "column": 19, "endLine": 2, "endColumn": 24}
        self.assertEqual({key: found[key] for key in place}, place)
        self.assertEqual(found["fixes"], [{**place, "replacement": "colour"}])

    def sarif(self, source):
        log = json.loads(self.compile(source, "-fdiagnostics-format=sarif").stderr)
        self.assertEqual(log["version"], "2.1.0")
        (run,) = log["runs"]
        self.assertEqual(run["tool"]["driver"]["name"], "hlspv")
        return run["results"]

    def test_sarif_counts_columns_in_utf16(self):
        (result,) = self.sarif(self.MISSPELT)
        region = {"startLine": 2, "startColumn": 16, "endColumn": 21}
        self.assertEqual(
            result["locations"][0]["physicalLocation"],
            {"artifactLocation": {"uri": "a.hlsl"}, "region": region},
        )
        self.assertEqual(
            result["fixes"][0]["artifactChanges"][0]["replacements"],
            [{"deletedRegion": region, "insertedContent": {"text": "colour"}}],
        )

    def test_sarif_names_a_file_by_a_uri(self):
        self.write("my shaders/b#.h", TRUNCATES)
        (result,) = self.sarif('#include "my shaders/b#.h"\n' + MAIN)
        place = result["locations"][0]["physicalLocation"]
        self.assertEqual(place["artifactLocation"]["uri"], "my%20shaders/b%23.h")
        self.assertEqual((result["ruleId"], result["level"]), ("conversion", "warning"))

    def test_a_clean_shader_gives_an_empty_document(self):
        self.assertEqual(self.diagnostics(MAIN), [])
        self.assertEqual(self.sarif(MAIN), [])

    def test_any_bytes_in_a_message_stay_text(self):
        found = self.only(b'#pragma message("caf\xe9 \\"{0}\\"")\n' + MAIN.encode())
        self.assertEqual(found["message"], 'caf\ufffd "{0}"')

    def test_includes_are_listed(self):
        self.write("b.h", '#include "c.h"\n')
        self.write("c.h", "")
        said = self.compile('#include "b.h"\n' + MAIN, "-Vi").stderr
        self.assertEqual(re.findall(r"Opening file \[(.*?)\]", said), ["b.h", "c.h"])


if __name__ == "__main__":
    unittest.main()
