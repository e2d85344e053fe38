"""-pack-optimized gives DXC's locations and components, and the values still arrive."""

import json

from harness.command import CommandTest
from harness.compiler import diagnostics, hlsl
from harness.gpu import Image, draw

PAIR = """
struct V {
    float4 position : SV_Position;
    float a : A;
    float2 b[2] : B;
    float2x2 c : C;
    float3 d : D;
    float e : E;
};
V vertex(uint id : SV_VertexID) {
    V v = { id == 1 ? 3 : -1, id == 2 ? 3 : -1, 0, 1,   1,   2, 3, 4, 5,   6, 7, 8, 9,   10, 11, 12,   13 };
    return v;
}
float4 pixel(V v) : SV_Target {
    return float4(v.a + v.b[1].x * 100, v.c[(int)v.position.x + 1].y, v.c._12 + v.d.z * 100, v.e);
}
"""


class Packing(CommandTest):
    def places(self, source, profile, entry, side):
        self.write("a.hlsl", source)
        flags = ["-spirv", "-T", profile, "-E", entry, "-pack-optimized", "--reflect", "-"]
        found = json.loads(self.succeed(*flags, "a.hlsl"))["modules"][0]["entries"][0][side]
        return {
            v["semantic"]: (v["location"], v.get("component", 0)) for v in found if "location" in v
        }

    def test_each_takes_the_first_room(self):
        wanted = {"A": (0, 0), "B": (1, 0), "C": (0, 2), "D": (3, 0), "E": (2, 2)}
        self.assertEqual(self.places(PAIR, "vs_6_0", "vertex", "outputs"), wanted)
        self.assertEqual(self.places(PAIR, "ps_6_0", "pixel", "inputs"), wanted)

    def test_the_values_arrive(self):
        stages = {"vs": "vertex", "ps": "pixel"}
        picture = Image(1, 1)
        draw(
            [hlsl(PAIR, s, "-pack-optimized", entry=entry) for s, entry in stages.items()], picture
        )
        self.assertEqual([round(value) for value in picture.texels()[0]], [401, 9, 1207, 13])

    def test_patch_constants_go_first_and_a_double_starts_at_an_even_component(self):
        source = """
            struct Point { float a : A; };
            [domain("tri")] float4 main(OutputPatch<Point, 3> p, float y : Y, double z : Z) : SV_Position
            { return p[0].a + y + (float)z; }"""
        wanted = {"Y": (0, 0), "Z": (0, 2), "A": (1, 0)}
        self.assertEqual(self.places(source, "ds_6_0", "main", "inputs"), wanted)

    def test_neighbours_that_are_interpolated_differently_are_refused(self):
        for second in "int", "centroid float":
            source = f"float4 main(float a : A, {second} b : B) : SV_Target {{ return a + b; }}"
            status, said = diagnostics(source, "ps", "-spirv", "-pack-optimized")
            self.assertEqual(status, 1)
            self.assertIn("same interpolation", said)

    def test_only_the_neighbours_that_are_used_must_be_alike(self):
        source = "float4 main(float a : A, int b : B, float c : C) : SV_Target { return %s; }"
        for value, status in ("a + c", 0), ("b", 0), ("b + c", 1):
            self.assertEqual(diagnostics(source % value, "ps", "-pack-optimized")[0], status)
