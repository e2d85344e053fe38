"""A debugger can show, edit and compile a shader with nothing but its module."""

import re

from harness.command import CommandTest
from harness.compiler import hlsl, validate
from harness.debugger import DebugInfo

RICH = "-fspv-debug=vulkan-with-source"
VULKAN_1_1 = "-fspv-target-env=vulkan1.1"
PLAIN = "float4 main(float4 x : X) : SV_Target { return x * 2; }"

TREE = {
    "src/main.hlsl": '#include "macros.h"\n#include <types.h>\n#include "entry.h"\n',
    "src/macros.h": '#define SCALE (2 * LEVEL)\n#include "empty.h"\n',
    "src/empty.h": "",
    "my include/types.h": 'cbuffer B : register(b1) { float4 tint; };\n#line 7 "elsewhere"\n',
    "src/entry.h": "float4 ps(float2 uv : UV) : SV_Target { printf(TEXT); return tint * SCALE * uv.x; }\n",
    "locations.txt": "UV 3\n",
}

VARIABLES = """
struct Light { float3 colour; float range; };
struct Material { Texture2D image; float gain; };
cbuffer B { Light lights[2]; int count; };
Texture2D albedo;
static float total;
static const float limit = 4;

float shade(Light light, Material material) {
    return light.range * material.gain * material.image[uint2(0, 0)].x;
}

float4 main(float2 uv : UV) : SV_Target {
    Light built;
    built.colour = uv.xyx;
    built.range = uv.y + 1;
    float2x2 turn;
    turn[0] = uv * 2;
    turn[1] = uv * 3;
    Light copy = lights[1];
    Material made = { albedo, uv.x * 5 };
    float table[8];
    for (int i = 0; i < count; i++)
        table[i] = i;
    float unused = uv.x * 9;
    total += shade(built, made) + copy.range;
    return total + turn[0].x * turn[1].y + table[count] + limit;
}
"""


class Debugging(CommandTest):
    def module(self, *arguments, folder=None):
        folder = folder or self.folder
        self.succeed(*arguments, "-Fo", "out.spv", cwd=folder)
        return (folder / "out.spv").read_bytes()

    def test_the_files_and_flags_in_a_module_compile_to_that_module(self):
        for path, text in TREE.items():
            self.write(path, text)
        flags = [
            "-Tps_6_2",
            "-Eps",
            "-I",
            "my include",
            "-DLEVEL=1 + 2",
            "-D",
            'TEXT="a \\" b\\\\"',
        ]
        flags += ["-fvk-b-shift", "5", "0", "--locations", "locations.txt", VULKAN_1_1]
        for index, debug in enumerate([[RICH], [RICH, "-spirv"], ["-Zi", "-spirv"]]):
            code = self.module(*flags, *debug, "-Fc", "out.txt", "src/main.hlsl")
            validate(code, flags)
            info = DebugInfo(code)
            self.assertEqual(next(iter(info.files)), "src/main.hlsl")
            self.assertEqual(len(info.files), len(TREE))
            self.assertNotIn("out.", info.flags)
            empty = self.folder / f"empty{index}"
            name = ["as-dxc"] if "-spirv" in debug else []
            self.assertEqual(self.module(*name, *info.unpack(empty), folder=empty), code)

    def test_a_zero_byte_does_not_cut_the_text_short(self):
        source = "// a\0\0b\n#if 0\n\0\n#endif\n/* \0 */\n" + PLAIN
        self.write("main.hlsl", source)
        for debug in RICH, "-Zi":
            code = self.module("-Tps_6_0", VULKAN_1_1, debug, "main.hlsl")
            validate(code, [VULKAN_1_1])
            self.assertIn(source.replace("\0", " ").encode(), code)

    def test_a_linked_stage_holds_only_its_own_files(self):
        self.write("v.hlsl", "float4 main() : SV_Position { return 1; }")
        self.write("p.hlsl", "float4 main() : SV_Target { return 1; }")
        stages = ["--stage", "vs_6_0", "main", "v.hlsl", "--stage", "ps_6_0", "main", "p.hlsl"]
        self.succeed("link", *stages, RICH, "-Fo", "out")
        info = DebugInfo(self.read("out.frag.spv"))
        self.assertEqual(list(info.files), ["p.hlsl"])
        self.assertEqual(info.flags, f" -E main -T ps_6_0 {RICH}")

    def test_each_kind_overrules_zi(self):
        marks = {"file": "test.hlsl", "source": "x * 2", "line": "Line ", "tool": "dxc-cl-option"}
        for kind, wanted in [
            ("file", {"file"}),
            ("source", {"file", "source"}),
            ("line", {"file", "source", "line"}),
            ("tool", {"file", "tool"}),
            ("vulkan", {"file", "line"}),
        ]:
            for flags in ["-Zi", f"-fspv-debug={kind}"], [f"-fspv-debug={kind}", "-Zi"]:
                text = hlsl(PLAIN, "ps", VULKAN_1_1, *flags).text()
                self.assertEqual({name for name, mark in marks.items() if mark in text}, wanted)

    def test_every_variable_is_described(self):
        names = "light material uv built turn copy made table i unused total limit"
        parts = [("built", 0), ("built", 1), ("turn", 0), ("turn", 1), ("copy", 1), ("made", 1)]
        for level in "-O0", "-O3":
            info = DebugInfo(hlsl(VARIABLES, "ps", RICH, level).code)
            self.assertLessEqual(set(names.split()), set(info.variables.values()))
            for part in [*parts, ("light", 1), ("table",), ("total",), ("limit",)]:
                if part != ("built", 0) or level == "-O0":  # nothing reads it
                    self.assertTrue({part, part[:1]} & info.parts, (level, part))

    def test_shared_memory_and_a_payload_are_where_they_were_declared(self):
        source = """struct P { int n; };
        groupshared int tally;
        [shader("compute")] [numthreads(1, 1, 1)] void count() { tally++; }
        [shader("miss")] void sky(inout P light) { light.n = 1; }"""
        text = hlsl(source, "lib", RICH, "-fspv-target-env=vulkan1.2").text()
        found = re.findall(r"DebugGlobalVariable \S+ \S+ \S+ %uint_(\d+) \S+ \S+ \S+ %(\w+)", text)
        self.assertEqual(sorted(found), [("2", "tally"), ("4", "light")])

    def test_columns(self):
        source = "float4 main(float4 x : X) : SV_Target { return sqrt(abs(x)) >= x; }"
        columns = DebugInfo(hlsl(source, "ps", RICH).code).columns
        found = {source[first - 1 : last] for _, first, last in columns}
        self.assertLessEqual({"sqrt(abs(x))", "abs(x)", ">="}, found)
