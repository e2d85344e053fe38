"""Valid HLSL that few shaders use."""

import unittest

from harness.compiler import diagnostics, hlsl
from harness.values import ValueTest

VULKAN_12 = "-fspv-target-env=vulkan1.2"


class Declarations(ValueTest):
    def test_a_typedef_can_be_precise(self):
        shader = """typedef %s float Sum;
            float main(float3 v : V) : SV_Target { Sum s = v.x * v.y + v.z; return s; }"""
        self.assertIn("NoContraction", hlsl(shader % "precise", "ps").text())
        self.assertNotIn("NoContraction", hlsl(shader % "", "ps").text())

    def test_a_discarded_element_of_a_heap_still_has_its_index_computed(self):
        statements = "int n = 1; ResourceDescriptorHeap[n++]; SamplerDescriptorHeap[n *= 5];"
        self.check("", {"n": 10}, statements, ["-Wno-unused-value"])


class DecorationsWithIds(unittest.TestCase):
    # Decoration 27 is UniformId.
    DECLARATIONS = """[[vk::constant_id(0)]] const uint scope = 2; static uint varies = 3;
        uint computed() { return varies; }"""
    PLACES = (
        "float main(%s float x : X) : SV_Target { return x; }",
        "%s Texture2D<float> t; float main() : SV_Target { return t[uint2(0, 0)]; }",
        "float main(float x : X) : SV_Target { %s float y = x; return y; }",
    )

    def source(self, place, operand):
        return self.DECLARATIONS + place % f"[[vk::ext_decorate_id(27, {operand})]]"

    def test_an_operand_that_takes_code_is_refused(self):
        for place in self.PLACES:
            for operand in ("computed()", "varies", "varies ? 2 : 3"):
                with self.subTest(place=place, operand=operand):
                    status, text = diagnostics(self.source(place, operand), "ps", VULKAN_12)
                    self.assertEqual(status, 1, text)
                    self.assertIn("must be a constant or a specialization constant", text)
