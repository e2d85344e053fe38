"""Rasterizer-ordered views are used inside one critical section."""

import re
import unittest

from harness.compiler import diagnostics, hlsl

SOURCE = """
    RasterizerOrderedTexture2D<uint> layers;
    Texture2D<uint> plain;
    [noinline] void add(uint2 at, uint layer) { layers[at] = layers[at] * 10 + layer; }
    void main(float4 at : SV_Position INPUT) {
        uint layer = plain[at.xy];
        if (layer == 0) return;
        for (uint i = 0; i < layer; i++) add(at.xy, i);
    }"""


class OrderedViews(unittest.TestCase):
    def test_one_section_surrounds_every_use(self):
        for extra, mode in [
            ("", "Pixel"),
            (", uint index : SV_SampleIndex", "Sample"),
            (", sample float2 uv : TEXCOORD", "Sample"),
            (", uint rate : SV_ShadingRate", "ShadingRate"),
        ]:
            text = hlsl(SOURCE.replace("INPUT", extra), "ps").text()
            main = text.split("OpFunctionEnd")[0]
            self.assertEqual(
                re.findall(r"OpExecutionMode %main (\w+)InterlockOrdered", text), [mode]
            )
            self.assertIn("OpDecorate %layers Coherent", text)
            self.assertEqual(
                re.findall(r"Op(Begin|End|FunctionCall|Return)(?:InvocationInterlockEXT)?\b", main),
                ["Begin", "FunctionCall", "End", "Return"],
            )

    def test_other_stages_are_refused(self):
        source = "RasterizerOrderedBuffer<uint> b; [numthreads(1, 1, 1)] void main() { b[0] = 1; }"
        self.assertIn("only a pixel shader", diagnostics(source, "cs")[1])
