"""SPV_EXT_descriptor_heap. Lavapipe lacks it, so the modules are validated and read."""

import re
import unittest

from harness.compiler import diagnostics, hlsl

NATIVE = "-fspv-target-env=vulkan1.3", "-fspv-use-descriptor-heap"
EVERY_KIND = """
    struct Light { float3 color; uint next; };
    float4 main(float2 uv : UV, uint i : INDEX) : SV_Target {
        Texture2D picture = ResourceDescriptorHeap[NonUniformResourceIndex(i)];
        SamplerState filter = SamplerDescriptorHeap[0];
        ConstantBuffer<Light> sun = ResourceDescriptorHeap[1];
        StructuredBuffer<Light> lights = ResourceDescriptorHeap[sun.next];
        globallycoherent RWByteAddressBuffer bytes = ResourceDescriptorHeap[3];
        RWTexture2D<uint> counts = ResourceDescriptorHeap[4];
        RaytracingAccelerationStructure scene = ResourceDescriptorHeap[5];
        uint count, stride;
        lights.GetDimensions(count, stride);
        bytes.Store(0, count);
        bytes.InterlockedAdd64(8, 1ull);
        InterlockedAdd(counts[uint2(uv)], 1);
        RayQuery<0> query;
        query.TraceRayInline(scene, 0, 255, (RayDesc)0);
        return picture.Sample(filter, uv) * lights[i].color.r * query.Proceed();
    }
"""


def strides(text):
    return set(re.findall(r"ArrayStrideIdEXT (%\w+)", text))


class Heaps(unittest.TestCase):
    def test_two_variables_serve_every_kind(self):
        text = hlsl(EVERY_KIND, "ps_6_6", *NATIVE).text()
        self.assertEqual(text.count("OpUntypedVariableKHR"), 2)
        self.assertNotIn("Binding", text)
        self.assertEqual(len(strides(text)), 2)
        coherent = re.search(r"OpDecorate (%\w+) Coherent", text)[1]
        self.assertIn(f"{coherent} = OpBufferPointerEXT", text)

    def test_stated_strides(self):
        flags = "-fvk-resource-heap-stride", "64", "-fvk-sampler-heap-stride", "16"
        text = hlsl(EVERY_KIND, "ps_6_6", *NATIVE, *flags).text()
        self.assertEqual(strides(text), {"%uint_64", "%uint_16"})

    def test_no_flag_spoils_them(self):
        for flag in [
            "-O0",
            "-fspv-debug=vulkan-with-source",
            "-fspv-reflect",
            "-fspv-use-vulkan-memory-model",
            "-fspv-preserve-bindings",
        ]:
            with self.subTest(flag):
                hlsl(EVERY_KIND, "ps_6_6", *NATIVE, flag)

    def test_counters_keep_a_binding(self):
        source = """[numthreads(1, 1, 1)] void main() {
            AppendStructuredBuffer<uint> list = ResourceDescriptorHeap[2];
            list.Append(1);
        }"""
        text = hlsl(source, "cs_6_6", *NATIVE, "-fspv-reflect").text()
        self.assertRegex(text, r"%counter_var_ResourceDescriptorHeap Binding 0")

    def test_what_is_needed_is_named(self):
        coherent = EVERY_KIND.replace("RWTexture2D", "globallycoherent RWTexture2D")
        self.assertIn("memory-model", diagnostics(coherent, "ps_6_6", *NATIVE)[1])
        self.assertIn("needs SPIR-V 1.4", diagnostics(EVERY_KIND, "ps_6_6", NATIVE[1])[1])
