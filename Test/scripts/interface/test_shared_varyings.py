"""Structs whose members are not one varying each."""

import unittest

from harness.compiler import diagnostics, hlsl
from harness.gpu import Image, draw, ints

CORNER = "float4(id == 1 ? 3 : -1, id == 2 ? 3 : -1, 0, 1)"


class BitFields(unittest.TestCase):
    def test_those_in_one_word_are_one_varying(self):
        source = f"""
            struct Cell {{ int x : 11; int y : 5; int z : 16; uint whole; }};
            struct Out {{ float4 at : SV_Position; nointerpolation Cell cell : CELL; }};
            Out vertex(uint id : SV_VertexID, Cell cell : CELL) {{
                Out o = {{ {CORNER}, cell }};
                o.cell.x += 1;
                return o;
            }}
            int4 pixel(Out i) : SV_Target {{
                return int4(i.cell.x, i.cell.y, i.cell.z, i.cell.whole);
            }}"""
        word = 1000 | (32 - 5) << 11 | 777 << 16
        target = Image(1, texel="4i")
        draw(
            [hlsl(source, "vs", entry="vertex"), hlsl(source, "ps", entry="pixel")],
            target,
            attributes={0: ("i", ints(word) * 3), 1: ("I", ints(9) * 3)},
        )
        self.assertEqual(target.texels(), [(1001, -5, 777, 9)])


class PointSize(unittest.TestCase):
    STAR = """struct Star {
        [[vk::builtin("PointSize")]] float width : PSIZE; float glow : GLOW; };
        float shade(Star star) { return star.glow; }\n"""

    def test_a_pixel_shader_takes_it_and_gives_it_no_location(self):
        source = self.STAR + "float main(Star star) : SV_Target { return shade(star); }"
        for flags in [(), ("-O0",)]:
            text = hlsl(source, "ps", *flags).text()
            self.assertNotIn("PointSize", text)
            self.assertRegex(text, r"GLOW Location 0")

    def test_a_pixel_shader_cannot_read_it(self):
        source = self.STAR + "float main(Star star) : SV_Target { return star.width; }"
        status, text = diagnostics(source, "ps")
        self.assertEqual(status, 1)
        self.assertRegex(text, r"test.hlsl:4:\d+: error: only the rasterizer")
