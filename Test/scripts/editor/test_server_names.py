"""What hlspv-lsp knows of names: where they lead, what can follow, and what became of them."""

import unittest

from harness.editor import ProtocolError, apply_edits
from harness.server import ServerTest

LIGHTS = """#pragma once
#define TAPS 4
namespace lighting {
enum Kind { Spot, Sun };
struct Base { float power; };
// A source of *light*.
struct Light : Base {
    float3 colour;
    float3 scaled(float k) { return colour * power * k; }
};
float fade(float d);
float fade(float d) { return d; }
float fade(float d, float range) { return d / range; }
}
template <typename T> struct Box { T held; T get() { return held; } };
template <typename T> T unused(T value) { float k = lighting::fade(1); return value * k; }
#define POWER(l) l.power
"""

SHADER = """// hlspv: -T ps_6_0 -fvk-t-shift 10 0 -fvk-s-shift 20 0
#include "lights.hlsli"
cbuffer Frame : register(b1) { float time; float4 tint; };
ConstantBuffer<lighting::Light> sun : register(b2);
Texture2D albedo : register(t3);
SamplerState smooth : register(s0);
struct Input { float4 position : SV_Position; float2 uv : TEXCOORD3; };
float4 main(Input input) : SV_Target
{
    lighting::Light light = sun;
    auto colour = light.scaled(time) + sun.colour;
    for (int i = 0; i < TAPS; i++) { float time = i; colour += lighting::fade(time, 2); }
    Box<float> box = {POWER(light)};
#ifdef DEBUG
    return tint;
#endif
    return albedo.Sample(smooth, input.uv) * tint * colour.x * box.get();
}
"""

OTHER = """// hlspv: -T ps_6_0
#include "lights.hlsli"
float4 main(float power : P) : SV_Target { lighting::Light l; l.power = power; return l.power; }
"""


class Case(ServerTest):
    def setUp(self):
        super().setUp()
        self.start({"lights.hlsli": LIGHTS, "a.hlsl": SHADER, "b.hlsl": OTHER})
        self.assertEqual(self.editor.open("a.hlsl"), [])

    def ask(self, method, place, name="a.hlsl", **parameters):
        if name not in self.editor.texts:
            self.editor.open(name)
        return self.editor.ask_at(method, name, place, **parameters)

    def type_(self, half, method, before="    Box<float> box", **parameters):
        """Asks about half-typed code, on a line of its own."""
        text = SHADER.replace(before, f"{half.replace('‸', '')}\n{before}")
        self.editor.edit("a.hlsl", 0, len(self.editor.texts["a.hlsl"]), text)
        return self.ask(method, f"{half}\n{before}", **parameters)


class Navigation(Case):
    def test_definition(self):
        for place, expected in [
            ("lighting::Li‸ght light", ("lights.hlsli", 7, "Light")),
            ("‸lighting::Light light", ("lights.hlsli", 3, "lighting")),
            ("light.scaled‸(", ("lights.hlsli", 9, "scaled")),
            ("scaled(‸time)", ("a.hlsl", 3, "time")),
            ("fade(‸time, 2)", ("a.hlsl", 12, "time")),
            ("‸fade(time, 2)", ("lights.hlsli", 13, "fade")),
            ("sun.‸colour", ("lights.hlsli", 8, "colour")),
            ("‸colour.x", ("a.hlsl", 11, "colour")),
            ("TA‸PS", ("lights.hlsli", 2, "TAPS")),
            ("POWER(‸light)", ("a.hlsl", 10, "light")),
            ("‸Box<float>", ("lights.hlsli", 15, "Box")),
            ("box.‸get", ("lights.hlsli", 15, "get")),
            ("return ‸tint;", ("a.hlsl", 3, "tint")),
            ('"lig‸hts.hlsli"', ("lights.hlsli", 1, "")),
        ]:
            with self.subTest(place):
                self.assertEqual(self.located(self.ask("definition", place)), expected)
        self.assertIsNone(self.ask("definition", ".‸Sample("))

    def test_definition_in_a_header_and_in_a_template_with_no_instance(self):
        for place, line in [
            ("‸fade(float d);", 12),
            ("‸fade(1)", 12),
            ("value * ‸k", 16),
            ("l.‸power", 5),
        ]:
            with self.subTest(place):
                self.assertEqual(
                    self.located(self.ask("definition", place, "lights.hlsli"))[1], line
                )

    def test_a_macro_that_is_defined_again(self):
        text = "#define A 1\nstatic int a = A;\n#undef A\n#define A 2\nstatic int b = A;\n#undef A\nint A;"
        self.editor.open("c.hlsl", text)
        for place, line in [("a = ‸A", 1), ("b = ‸A", 4), ("int ‸A", 7)]:
            self.assertEqual(self.located(self.ask("definition", place, "c.hlsl"))[1], line)

    def test_references_reach_files_that_are_not_open(self):
        found = self.ask(
            "references", "float ‸power", "lights.hlsli", context={"includeDeclaration": False}
        )
        self.assertEqual(
            sorted(self.located(location)[:2] for location in found),
            [("b.hlsl", 3), ("b.hlsl", 3), ("lights.hlsli", 9), ("lights.hlsli", 17)],
        )

    def test_references_in_a_header_under_the_macros_of_each_shader(self):
        self.write(
            "h.h", "static int n;\n#if A\nstatic int a = n;\n#else\nstatic int b = n;\n#endif\n"
        )
        self.write("d.hlsl", '#define A 1\n#include "h.h"\nstatic int d = n;\n')
        self.editor.open("c.hlsl", '#include "h.h"\nstatic int c = n;\n')
        self.assertEqual(len(self.ask("references", "= ‸n", "c.hlsl")), 5)

    def test_a_local_that_a_macro_of_a_header_names(self):
        self.write("h.h", "#define TWICE (2 * depth)\n")
        self.editor.open("c.hlsl", '#include "h.h"\nfloat f(float depth) { return TWICE; }\n')
        self.assertEqual(self.renamed("‸depth", "c.hlsl", "z")["h.h"], "#define TWICE (2 * z)\n")

    def test_highlights_tell_a_name_from_the_one_that_hides_it(self):
        found = self.ask("documentHighlight", "float ‸time;")
        self.assertEqual([each["range"]["start"]["line"] + 1 for each in found], [3, 11])

    def renamed(self, place, name, new_name):
        changes = self.ask("rename", place, name, newName=new_name)["changes"]
        return {
            self.name_of(uri): apply_edits(self.text_of(self.name_of(uri)), edits)
            for uri, edits in changes.items()
        }

    def test_a_rename_leaves_each_module_as_it_was(self):
        def modules():
            flags = ["-T", "ps_6_0", "--strip-names", "-w"]
            return [self.succeed(*flags, name) for name in ("a.hlsl", "b.hlsl")]

        before = modules()
        for place, name, count in [
            ("float ‸power", "lights.hlsli", 5),
            ("struct ‸Light", "lights.hlsli", 4),
            ("namespace ‸lighting", "lights.hlsli", 6),
            ("‸fade(1)", "lights.hlsli", 3),
            ("T ‸held", "lights.hlsli", 2),
            ("typename ‸T> T unused", "lights.hlsli", 3),
            ("‸TAPS", "a.hlsl", 2),
            ("auto ‸colour", "a.hlsl", 3),
            ("cbuffer ‸Frame", "a.hlsl", 1),
        ]:
            with self.subTest(place):
                texts = {"lights.hlsli": LIGHTS, "a.hlsl": SHADER, "b.hlsl": OTHER}
                changed = self.renamed(place, name, "fresh")
                self.assertEqual("".join(changed.values()).count("fresh"), count)
                for path, text in {**texts, **changed}.items():
                    self.write(path, text)
                after = modules()
                for path, text in texts.items():
                    self.write(path, text)
                self.assertEqual(after, before)

    def test_a_rename_that_would_do_harm_is_refused(self):
        for place, new_name in [
            (".‸Sample(", "Fetch"),
            ("auto ‸colour", "light"),
            ("auto ‸colour", "tint"),
            ("float4 ‸tint", "colour"),
            ("auto ‸colour", "for"),
            ("auto ‸colour", "2x"),
            ("float2 ‸uv", "position"),
        ]:
            with self.subTest(new_name), self.assertRaises(ProtocolError):
                self.ask("rename", place, newName=new_name)
        self.assertEqual(
            self.covered("a.hlsl", self.ask("prepareRename", "alb‸edo.")), (17, "albedo")
        )

    def test_a_name_that_a_macro_pastes_or_shares_is_not_renamed(self):
        text = """struct A { int n; }; struct B { int n; }; static int slot0;
            #define N(s) s.n
            #define SLOT(i) slot##i
            int f(A a, B b) { return N(a) + N(b) + SLOT(0); }"""
        self.editor.open("c.hlsl", text)
        for place, why in [("A { int ‸n", "something else"), ("‸slot0", "pieces")]:
            with self.subTest(place), self.assertRaisesRegex(ProtocolError, why):
                self.ask("rename", place, "c.hlsl", newName="fresh")

    def test_outline(self):
        def shape(symbols):
            return [
                (s["name"], shape(s["children"])) if s["children"] else s["name"] for s in symbols
            ]

        self.assertEqual(
            shape(self.editor.ask("documentSymbol", "a.hlsl")),
            [
                ("Frame", ["time", "tint"]),
                "sun",
                "albedo",
                "smooth",
                ("Input", ["position", "uv"]),
                "main",
            ],
        )
        inner = [("Kind", ["Spot", "Sun"]), ("Base", ["power"]), ("Light", ["colour", "scaled"])]
        self.assertEqual(
            shape(self.editor.ask("documentSymbol", "lights.hlsli")),
            [
                "TAPS",
                ("lighting", [*inner, *["fade"] * 3]),
                ("Box", ["held", "get"]),
                "unused",
                "POWER",
            ],
        )

    def test_workspace_symbols(self):
        (found,) = self.editor.request("workspace/symbol", query="scld")
        self.assertEqual(self.located(found["location"]), ("lights.hlsli", 9, "scaled"))
        self.assertEqual(found["containerName"], "Light")


class Completion(Case):
    def offered(self, half, **options):
        return [item["label"] for item in self.type_(half, "completion", **options)["items"]]

    def test_names_in_view_and_the_nearest_first(self):
        offered = self.offered("float x = li‸")
        self.assertLess(offered.index("light"), offered.index("lighting"))
        wanted = {
            "input",
            "tint",
            "TAPS",
            "saturate",
            "float3",
            "Texture2D",
            "return",
            "RAY_FLAG_NONE",
        }
        self.assertLessEqual(wanted, set(offered))
        self.assertFalse({"i", "box", "fade", "power"} & set(offered))
        self.assertIn("j", self.offered("for (int j = 0; ‸"))
        self.assertIn("inner", self.offered("    if (time > 0) {\n        int inner;\n        ‸"))

    def test_members(self):
        for half in [
            "light.‸",
            "float x = max(1, sun.co‸",
            "if (light.‸",
            "lighting::Light all[2]; all[1].‸",
        ]:
            with self.subTest(half):
                self.assertEqual(self.offered(half), ["colour", "scaled", "power"])
        methods = self.offered("albedo.‸")
        self.assertIn("SampleLevel", methods)
        self.assertNotIn("Append", methods)

    def test_swizzles(self):
        self.assertEqual(set(self.offered("input.uv.‸")), {"x", "y", "xy", "r", "g", "rg"})
        self.assertIn("zyx", self.offered("light.scaled(1).zy‸"))
        self.assertLessEqual({"_m10", "_23"}, set(self.offered("float2x3 m; m.‸")))

    def test_qualified_names(self):
        self.assertEqual(
            self.offered("lighting::‸"), ["Kind", "Spot", "Sun", "Base", "Light", "fade"]
        )
        self.assertIn("RawBufferLoad", self.offered("vk::‸"))

    def test_semantics_only_where_one_can_stand(self):
        top = {"before": "float4 main"}
        self.assertIn("SV_VertexID", self.offered("struct S { uint id : SV_‸", **top))
        self.assertIn("SV_Depth", self.offered("float f(float a : A) : ‸", **top))
        self.assertNotIn("SV_Depth", self.offered("float x = time > 0 ? 1 : ‸"))

    def test_attributes(self):
        self.assertIn("unroll", self.offered("[‸"))
        self.assertIn("vk::binding", self.offered("[[‸", before="Texture2D"))
        self.assertIn("binding", self.offered("[[vk::b‸", before="Texture2D"))
        self.assertNotIn("unroll", self.offered("colour[‸"))

    def test_includes_and_directives(self):
        self.write("sub/deep.hlsli", "")
        self.write("sub/picture.png", "")
        self.assertEqual(self.offered('#include "‸'), ["a.hlsl", "b.hlsl", "lights.hlsli", "sub"])
        self.assertEqual(self.offered('#include "sub/d‸'), ["deep.hlsli"])
        self.assertIn("ifdef", self.offered("#if‸"))

    def test_nothing_in_comments_and_literals(self):
        for half in ["// light.‸", "/* a\n b‸ */", 'printf("li‸");', "float x = 1.‸"]:
            with self.subTest(half):
                self.assertEqual(self.offered(half), [])

    def test_after_a_missing_include_and_too_many_errors(self):
        self.assertIn("colour", self.offered('#include "gone.h"\nlight.‸'))
        self.assertIn("colour", self.offered("".join(f"a{i};\n" for i in range(60)) + "light.‸"))


class Descriptions(Case):
    def signature(self, half):
        found = self.type_(half, "signatureHelp")
        chosen = found["signatures"][found["activeSignature"]]
        start, end = chosen["parameters"][found["activeParameter"]]["label"]
        return chosen["label"], chosen["label"][start:end]

    def test_signature_help(self):
        self.assertEqual(
            self.signature("lighting::fade(max(1, 2), ‸"),
            ("float lighting::fade(float d, float range)", "float range"),
        )
        self.assertEqual(
            self.signature("albedo.SampleLevel(smooth, float2(1, 2), ‸")[1], "float lod"
        )
        self.assertEqual(self.signature("light.scaled(lerp(1, ‸"), ("T lerp(T, T, T)", "T"))
        self.assertEqual(self.signature("light.scaled((1 + ‸")[1], "float k")
        self.assertIsNone(self.type_("light.scaled(1)‸", "signatureHelp"))

    def test_hover(self):
        for place, *parts in [
            ("‸colour.x", "float3 colour"),
            ("colour.‸x", "float x"),
            ("lighting::‸Light light", "struct Light", r"A source of \*light\*."),
            ("‸TAPS", "#define TAPS 4"),
            (".‸Sample(", "float4 Sample(sampler, float2 coord"),
            ("‸albedo.", "Texture2D<float4> albedo : register(t3)", "set 0, binding 13", "because"),
            ("* ‸tint", "**offset 16**, 16 bytes", "because"),
            ("float ‸time;", "**offset 0**, 4 bytes, then 12 of padding"),
            ("input.‸uv", "pixel input `input.uv`: **location 0**", "because"),
            ("SV_Pos‸ition", "built-in FragCoord"),
        ]:
            with self.subTest(place):
                for part in parts:
                    self.assertIn(part, self.ask("hover", place)["contents"]["value"])

    def test_hover_gives_the_lengths_as_written(self):
        self.editor.open("lengths.hlsl", "static int none[2][0]; Texture2D many[];")
        for place, text in ("‸none", "int none[2][0]"), ("‸many", "many[]"):
            self.assertIn(text, self.ask("hover", place, "lengths.hlsl")["contents"]["value"])

    def test_inlay_hints(self):
        lines = SHADER.split("\n")
        lines_3_to_11 = {"start": {"line": 2, "character": 0}, "end": {"line": 10, "character": 99}}
        hints = {
            lines[hint["position"]["line"]][: hint["position"]["character"]].split()[-1]: hint[
                "label"
            ]
            for hint in self.editor.ask("inlayHint", "a.hlsl", range=lines_3_to_11)
        }
        self.assertEqual(
            hints,
            {
                "register(b1)": "uniform buffer at set 0, binding 1",
                "time": "offset 0, then 12 bytes of padding",
                "tint": "offset 16",
                "register(b2)": "uniform buffer at set 0, binding 2",
                "register(t3)": "sampled image at set 0, binding 13",
                "register(s0)": "sampler at set 0, binding 20",
                "SV_Position": "built-in FragCoord",
                "TEXCOORD3": "location 0",
                "SV_Target": "location 0",
                "colour": ": float3",
            },
        )

    def colours(self):
        types = self.capabilities["semanticTokensProvider"]["legend"]["tokenTypes"]
        data = self.editor.ask("semanticTokens/full", "a.hlsl")["data"]
        lines, line, column, found = self.editor.texts["a.hlsl"].split("\n"), 0, 0, set()
        for i in range(0, len(data), 5):
            line, column = line + data[i], data[i + 1] + (0 if data[i] else column)
            found.add((lines[line][column : column + data[i + 2]], types[data[i + 3]]))
        return found

    def test_semantic_tokens_and_inactive_regions(self):
        wanted = {
            ("lighting", "namespace"),
            ("Light", "struct"),
            ("input", "parameter"),
            ("uv", "property"),
            ("scaled", "method"),
            ("fade", "function"),
            ("TAPS", "macro"),
            ("light", "variable"),
        }
        self.assertLessEqual(wanted, self.colours())
        dimmed = [text for text, kind in self.colours() if kind == "comment"]
        self.assertEqual(dimmed, ["    return tint;"])
        self.editor.edit("a.hlsl", 0, 0, "// hlspv: -T ps_6_0 -D DEBUG\n")
        self.assertNotIn("comment", [kind for _, kind in self.colours()])


if __name__ == "__main__":
    unittest.main()
