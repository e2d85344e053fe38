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
cbuffer B : register(b0) { float b; };
float4 main() : SV_Target { return a.Load(0) * b; }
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
        self.assertEqual(self.only(CLASHES, "-spirv", "-WX")["severity"], "warning")
        self.assertEqual(self.only(CLASHES, "-spirv", "-Werror=binding-clash")["severity"], "error")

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


class Preprocessor(Case):
    def test_each_warning_and_its_harmless_twin(self):
        self.write("b.h", "")
        for group, flags, wrong, right in [
            ("extra-tokens", "", "#ifdef A || B\n#endif", "#ifdef A // || B\n#endif"),
            ("extra-tokens", "", "#if 1\n#endif A", "#if 0\n#if 1\n#endif A\n#endif /* A */"),
            ("extra-tokens", "", "#if 0\n#else if B\n#endif", "#if 0\n#elif B\n#endif"),
            ("extra-tokens", "", '#include "b.h";', '#include "b.h" \r'),
            ("extra-tokens", "", "#undef A B", "#undef A"),
            ("undef", "-Wundef", "#if A\n#endif", "#if defined(A) && A || false\n#endif"),
            ("unknown-pragmas", "-Wall", "#pragma onse", "#pragma region A"),
            (
                "unknown-pragmas",
                "-Wall",
                "#pragma dxc diagnostic pop",
                "#pragma warning(disable: 1)",
            ),
            ("comment", "", "/* a /* b */", "/* a /*/ /*/ b */\n#if 0\n/* /* */\n#endif"),
            ("comment", "-Wall", "// a \\\nint b;", "// a \\\n// b"),
            ("builtin-macro-redefined", "", "#define __LINE__ 1", "#define LINE __LINE__"),
            ("unknown-warning-option", "", '#pragma dxc diagnostic error "-Wundeff"', ""),
        ]:
            with self.subTest(wrong):
                self.assertEqual(self.only(f"{wrong}\n{MAIN}", *flags.split())["group"], group)
                self.assertEqual(self.diagnostics(f"{right}\n{MAIN}", *flags.split()), [])
                if flags:
                    self.assertEqual(self.diagnostics(f"{wrong}\n{MAIN}"), [])

    def test_a_misspelt_guard(self):
        self.write("b.h", "#ifndef LIGHTS_H\n#define LIGTHS_H\n#endif\n")
        self.write("c.h", "#ifndef USE_FOG\n#define DENSITY 0\n#endif\n")
        found = self.only('#include "b.h"\n#include "c.h"\n' + MAIN)
        self.assertEqual(
            (found["group"], found["fixes"][0]["replacement"]), ("header-guard", "LIGHTS_H")
        )

    def test_a_header_that_a_batch_has_read_is_warned_of_under_a_later_pragma(self):
        self.write("b.h", "#if MISSING\n#endif\n")
        self.write("a.hlsl", '#include "b.h"\n' + MAIN)
        self.write("c.hlsl", '#pragma dxc diagnostic error "-Wundef"\n#include "b.h"\n' + MAIN)
        self.write("list", "-T ps_6_0 a.hlsl\n-T ps_6_0 c.hlsl\n")
        self.refuse(1, ["batch", "-j", "1", "list"], "'MISSING' is not a macro")


class Causes(Case):
    def trail(self, source, *flags):
        """The place of the only error, and of each of its notes."""
        found = self.only(source, *flags)
        return [(d["file"], d["line"]) for d in [found, *found["notes"]] if "line" in d]

    def test_includes(self):
        self.write("b.h", '\n#include "c.h"\n')
        self.write("c.h", "\n\nstatic int x = y;\n")
        trail = self.trail('#include "b.h"\n' + MAIN)
        self.assertEqual(trail, [("c.h", 3), ("b.h", 2), ("a.hlsl", 1)])

    def test_a_header_that_is_included_twice_names_the_second_time(self):
        self.write("b.h", "struct S { int x; };\n")
        found = self.only('#include "b.h"\n\n#include "b.h"\n' + MAIN)
        last = found["notes"][-1]
        self.assertEqual(last["line"], 3)
        self.assertIn("not for the first time", last["message"])

    def test_macros(self):
        source = "#define INNER missing\n#define OUTER(x) (x + INNER)\n\nstatic int a = OUTER(1);\n"
        notes = [(n["line"], n["message"]) for n in self.only(source + MAIN)["notes"]]
        self.assertEqual(
            notes,
            [(2, "it comes from the macro 'OUTER'"), (1, "it comes from the macro 'INNER'")],
        )

    def test_an_argument_of_a_macro_is_the_authors_own(self):
        self.assertEqual(
            self.trail("#define F(x) x\nstatic int a = F(b);\n" + MAIN), [("a.hlsl", 2)]
        )

    def test_a_long_chain_of_instantiations_keeps_both_ends(self):
        lines = ["template <typename T> float f0(T v) { return v.z; }"]
        lines += [
            f"template <typename T> float f{i + 1}(T v) {{ return f{i}(v); }}" for i in range(30)
        ]
        lines += ["float4 main(float2 uv : UV) : SV_Target { return f30(uv); }"]
        trail = [line for _, line in self.trail("\n".join(lines))]
        self.assertEqual(trail, [1, 2, 3, 4, 5, 6, 28, 29, 30, 31, 32])


class Recovery(Case):
    def lines(self, source):
        return [line for level, line in self.levels(source) if level == "error"]

    def test_an_unclosed_brace_is_one_error_and_its_fix_compiles(self):
        after = (
            "cbuffer C : register(b0) { float k; };\nfloat4 main() : SV_Target { return f(k); }\n"
        )
        for before, opened in [
            ("float f(float x)\n{\n    if (x < 0) {\n        x = 0;\n    return x;\n}\n", 3),
            ("float f(float x)\n{\n    return x;\n\n", 2),
            ("float f(float x) {\n\tfor (;;) {\n\t\treturn x;\n}\n", 2),
            ("float f(float x) { return x; }\nvoid g() {\n\n", 2),
            (
                "struct S {\n  float m() {\n    return 1;\n  float n() { return 2; }\n};\n"
                "float f(float x) { S s; return s.n(); }\n",
                2,
            ),
            (
                "float f(float x) {\n  switch ((int)x) {\n  case 0:\n    if (x) {\n"
                "      return 2;\n  }\n  return 1;\n}\n",
                4,
            ),
        ]:
            with self.subTest(before):
                found = self.only(before + after)
                self.assertIn("expected '}'", found["message"])
                self.assertEqual(found["notes"][0]["line"], opened)
                (fix,) = found["fixes"]
                lines = (before + after).split("\n")
                line, at = lines[fix["line"] - 1], fix["column"] - 1
                lines[fix["line"] - 1] = line[:at] + fix["replacement"] + line[at:]
                self.assertEqual(self.lines("\n".join(lines)), [])

    def test_mistakes_after_an_unclosed_brace_are_found(self):
        self.assertEqual(self.lines("void f() {\n    int a;\nvoid g() { b; }\n" + MAIN), [2, 3])

    def test_a_brace_that_was_never_opened(self):
        source = "float f(float x) {\n  if (x)\n    x = 1;\n  }\n  float y = x;\n  return z;\n}\n"
        self.assertEqual(self.lines(source + MAIN), [4, 6])

    def test_a_missing_return_is_found_after_another_error(self):
        self.assertEqual(
            self.lines("static int a = b;\nfloat f() {}\nfloat g() { c d e }\n" + MAIN)[:2], [1, 2]
        )

    def test_a_stray_character_hides_nothing_and_has_no_echo(self):
        source = "static int a = 2 \u2212 1;\nstatic int b = a + c;\n" + MAIN
        self.assertEqual(self.lines(source), [1, 2])
        self.assertEqual(self.diagnostics(source)[0]["fixes"][0]["replacement"], "-")

    def test_a_wrong_directive_hides_nothing(self):
        source = "#defin A\n#define F(x) x\nstatic int a = F(1, 2);\nstatic int b = c;\n" + MAIN
        self.assertEqual(self.lines(source), [1, 3, 4])

    def test_a_missing_include_is_the_only_error(self):
        self.assertEqual(self.lines('#include "gone.h"\nstatic Gone g;\n' + MAIN), [1])

    def test_each_stage_of_a_pipeline_is_checked(self):
        self.write("v.hlsl", "float4 main() : SV_Position { return a; }\n")
        self.write("p.hlsl", "float4 main() : SV_Target { return b; }\n")
        stages = "--stage vs_6_0 main v.hlsl --stage ps_6_0 main p.hlsl"
        self.refuse(1, ["link", *stages.split()], "name 'a'", "name 'b'")


class OtherLanguages(Case):
    def shader(self, body, before=""):
        return f"{before} float4 main(float x : X) : SV_Target {{ {body} return x; }}"

    def advice(self, source):
        error = next(d for d in self.diagnostics(source) if d["severity"] == "error")
        return " ".join(note["message"] for note in error.get("notes", []))

    def test_a_form_of_cpp_is_named(self):
        for before, body, wanted in [
            ("", "x = (float *)0;", "no pointers"),
            ("", "float *p;", "no pointers"),
            ("", "x = &x;", "no addresses"),
            ("struct S { int a; };", "S s = {.a = 1};", "name no members"),
            ("", "int a[2]; for (int i : a) {}", "over a range"),
            ("struct S { int m; };", "S a[2]; for (S s : a) {}", "over a range"),
            ("", "x = []() { return 1; }();", "no lambdas"),
            ("struct S { ~S() {} };", "", "no destructors"),
            ("void f(int a, ...) {}", "", "no variable argument"),
            ('extern "C" { int a; }', "", "no linkage"),
            ("struct S { int operator[](int i) { return i; } };", "S s; s[0] = 1;", "a copy"),
            ("", "x = reinterpret_cast<float>(1);", "'asfloat'"),
            ("", "x = mod(x, 2);", "floor"),
            ("#include <dx/linalg.h>\n", "", "cooperative_matrix.h"),
            ("FeedbackTexture2D<SAMPLER_FEEDBACK_MIN_MIP> t;", "", "no sampler feedback"),
        ]:
            with self.subTest(before + body):
                self.assertIn(wanted, self.advice(self.shader(body, before)))

    def test_a_stray_parenthesis_is_no_range(self):
        self.assertEqual(self.advice(self.shader("x = x ? x : x);")), "")

    def test_the_fix_compiles(self):
        for body, replacement in [
            ("x = mix(x, 1, 2);", "lerp"),
            ("vec3 v = x;", "float3"),
            ("struct S { float a; } s = {1}; x = s->a;", "."),
        ]:
            with self.subTest(body):
                source = self.shader(body)
                (fix,) = self.only(source)["fixes"]
                self.assertEqual(fix["replacement"], replacement)
                fixed = source[: fix["column"] - 1] + replacement + source[fix["endColumn"] - 1 :]
                self.assertEqual(self.diagnostics(fixed), [])


class Formats(Case):
    MISSPELT = "float4 main(float4 colour : COLOR) : SV_Target {\n/*é😀*/ return colur;\n}\n"

    def test_visual_studio(self):
        said = self.compile(self.MISSPELT, "-fdiagnostics-format=msvc").stderr
        self.assertRegex(said, r"^a\.hlsl\(2,19\): error: unknown name 'colur'\n")

    def test_an_unknown_format_is_only_warned_of(self):
        result = self.compile(MAIN, "-WX", "-fdiagnostics-format=VS")
        self.assertEqual(result.returncode, 0)
        self.assertIn("'VS' is ignored", result.stderr)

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
