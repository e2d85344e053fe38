"""With nothing configured, hlspv-lsp guesses flags, and tells their lack from a mistake."""

import os
import unittest
from unittest import mock

from harness.server import ServerTest

ERROR, WARNING, INFORMATION = 1, 2, 3
PLATFORMS = """#if defined(API_METAL)
#include "metal.h"
#elif defined(API_D3D)
#define LEVEL 11
#elif defined(API_VULKAN)
#define LEVEL 13
#else
#error no API
#endif
"""
TYPES = """#ifndef TYPES_H
#define TYPES_H
#ifdef ON_CPU
typedef Vector4 Colour;
#elif defined(ON_DEVICE)
#if MODEL >= 62
typedef float4 Colour;
#endif
#endif
#endif
"""
BINDLESS = """[[vk::binding(0, SET_OF_IMAGES)]] Texture2D images[];
[[vk::binding(0, SET_OF_SAMPLERS)]] SamplerState samplers[];
"""
HOPELESS = "".join(f"static Engine{i} made{i};\n" for i in range(20))


def pixel(value, *headers):
    includes = "".join(f'#include "{header}"\n' for header in headers)
    return f"{includes}float4 main(float4 tint : T) : SV_Target {{ return {value}; }}\n"


class GuessTest(ServerTest):
    def shown(self, name="a.hlsl"):
        """The severity of each diagnostic, and the text that it covers."""
        found = self.editor.diagnostics(name)
        return [(each["severity"], self.covered(name, each["range"])[1]) for each in found]

    def hints(self, name="a.hlsl"):
        return [hint["label"] for hint in self.editor.ask("inlayHint", name)]


class Flags(GuessTest):
    def test_the_language(self):
        editor = self.start()
        for text in (
            pixel("tint > 0 ? tint : 1"),
            "int f() { for (int i = 0; i < 2; i++) {} return i; }\n" + pixel("f()"),
            "template<class... T> int f(T... all) { return sizeof...(all); }\n" + pixel("f(1, 2)"),
        ):
            self.assertEqual(editor.open("a.hlsl", text), [], text)
            self.assertIn("location 0", self.hints())

    def test_the_stage_in_a_name(self):
        editor = self.start()
        text = "void main(float alpha : A) { if (alpha < 0.5) discard; }"
        for name in "cut_ps.hlsl", "cutPS.hlsl", "mesh.ps.hlsl", "ps_cut.fx", "a.psh", "a.frag":
            self.assertEqual(editor.open(name, text), [], name)
            self.assertEqual(self.hints(name), ["location 0"], name)
        for name in "maps.hlsl", "MAPS.hlsl":
            editor.open(name, text)
            self.assertEqual(self.hints(name), [], name)

    def test_an_include_with_a_virtual_root(self):
        files = {
            "Engine/Shaders/Private/a.ush": "#define A 1",
            "cache/core@2/Lib/b.h": "#define B 1",
        }
        text = pixel("A + B", "/Engine/Private/a.ush", "Packages/core/Lib/b.h")
        self.assertEqual(self.start(files).open("game/a.hlsl", text), [])

    def test_an_include_above_the_workspace(self):
        workspace = [{"uri": (self.folder / "game/shaders").as_uri(), "name": "shaders"}]
        files = {"include/lib/a.h": "#define A 1", "game/shaders/a.hlsl": pixel("A", "lib/a.h")}
        editor = self.start(files, with_root=False, workspaceFolders=workspace)
        self.assertEqual(editor.open("game/shaders/a.hlsl"), [])

    def test_macros_are_guessed_and_named(self):
        editor = self.start({"api.h": PLATFORMS, "types.h": TYPES, "bindless.h": BINDLESS})
        for text, guessed in (
            (pixel("LEVEL", "api.h"), "-D API_VULKAN=1."),
            (pixel("(Colour)tint", "types.h"), "-D ON_DEVICE=1 -D MODEL=62."),
            (pixel("tint", "bindless.h"), "-D SET_OF_IMAGES=1 -D SET_OF_SAMPLERS=1."),
        ):
            [found] = editor.open("a.hlsl", text)
            self.assertEqual(found["severity"], INFORMATION)
            self.assertIn(guessed, found["message"])
            self.assertIn("hlspv.flags", found["message"])
            self.assertIn("location 0", self.hints())

    def test_a_macro_of_the_file_itself_is_marked_until_it_is_declared(self):
        editor = self.start()
        for declaration in "#define GAIN 2\n", "static const int GAIN = 2;\n":
            editor.open("a.hlsl", pixel("GAIN"))
            self.assertEqual(self.shown(), [(WARNING, "GAIN")])
            self.assertEqual(editor.edit("a.hlsl", 0, 0, declaration), [])
        editor.open("a.hlsl", pixel("GAIN"))
        self.assertEqual(editor.replace("a.hlsl", "GAIN", "2"), [])

    def test_a_macro_that_stands_for_a_type(self):
        self.start().open("a.hlsl", "Texture2D<TEXEL> image;\n" + pixel("image[int2(0, 0)]"))
        self.assertEqual(self.shown(), [(WARNING, "TEXEL")])
        self.assertIn("location 0", self.hints())

    def test_a_header_is_compiled_in_its_includer_with_that_guess(self):
        header = "float level() { return LEVEL * scale; }\n"
        shader = "float scale;\n" + pixel("level()", "api.h", "b.hlsli")
        editor = self.start({"api.h": PLATFORMS, "b.hlsli": header, "a.hlsl": shader})
        editor.open("b.hlsli")
        self.assertEqual(self.shown("b.hlsli"), [(INFORMATION, "")])
        editor.replace("b.hlsli", "scale", "SCALED")
        self.assertIn((ERROR, "SCALED"), self.shown("b.hlsli"))

    def test_a_recorded_list_is_found_by_the_variable(self):
        shader = self.write("a.hlsl", pixel("GAIN"))
        self.write(".record/shaders.list", f"as-dxc -spirv -T ps_6_0 -DGAIN=1 {shader} -Fo a.spv")
        with mock.patch.dict(os.environ, HLSPV_RECORD=".record"):
            self.assertEqual(self.start().open("a.hlsl"), [])


class Mistakes(GuessTest):
    def test_a_typo_is_an_error_as_the_file_opens(self):
        editor = self.start({"api.h": PLATFORMS})
        for typo in "tnit", "nothing", "LEVL", "_16":
            editor.open("a.hlsl", pixel(typo, "api.h"))
            self.assertEqual(self.shown(), [(ERROR, typo), (INFORMATION, "")])
        editor.open("a.hlsl", pixel("1 +"))
        self.assertEqual(self.shown(), [(ERROR, ";")])

    def test_no_flag_is_guessed_to_excuse_what_is_typed(self):
        editor = self.start()
        for typed in "GAIN", "tint > 0 ? tint : 1":
            self.assertEqual(editor.open("a.hlsl", pixel("0.5")), [])
            editor.replace("a.hlsl", "0.5", typed)
            self.assertEqual([severity for severity, _ in self.shown()], [ERROR])

    def test_a_header_that_is_included_later_gets_its_macros(self):
        editor = self.start({"api.h": PLATFORMS})
        editor.open("a.hlsl", pixel("1"))
        editor.edit("a.hlsl", 0, 0, '#include "api.h"\n')
        self.assertEqual(self.shown(), [(INFORMATION, "")])

    def test_one_message_takes_the_place_of_a_flood(self):
        editor = self.start({"engine.h": HOPELESS})
        for name, text, place in (
            ("a.hlsl", pixel("made1.x", "engine.h"), '"engine.h"'),
            ("a.hlsl", HOPELESS, "Engine0"),
            ("a.hlsl", pixel("made", "generated.h"), '"generated.h"'),
            ("orphan.hlsli", "float f() { return fromIncluder(); }", "fromIncluder"),
        ):
            [found] = editor.open(name, text)
            self.assertEqual(self.shown(name), [(WARNING, place)])
            self.assertIn("hlspv.flags", found["message"])

    def test_a_file_that_compiled_shows_all_that_is_then_broken(self):
        editor = self.start()
        editor.open("a.hlsl", pixel("1"))
        self.assertEqual(len(editor.edit("a.hlsl", 0, 0, HOPELESS)), 20)

    def test_once_flags_are_given_every_error_is_shown(self):
        editor = self.start({"api.h": PLATFORMS})
        editor.open("a.hlsl", pixel("LEVEL + GAIN", "api.h"))
        self.assertEqual(self.shown(), [(WARNING, "GAIN")])
        self.write("hlspv.flags", "-D API_D3D -T cs_6_0")
        editor.edit("a.hlsl", 0, 0, "")
        self.assertEqual(self.shown(), [(ERROR, "GAIN")])
        editor.replace("a.hlsl", "GAIN", "1")
        self.assertIn("location 0", self.hints())


if __name__ == "__main__":
    unittest.main()
