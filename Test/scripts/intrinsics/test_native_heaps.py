"""SPV_EXT_descriptor_heap. Some modules are read, and some run on heaps that the player fills."""

import re
import unittest

from harness.compiler import diagnostics, hlsl
from harness.gpu import (
    Buffer,
    Image,
    Sampler,
    StorageTexelBuffer,
    TexelBuffer,
    Texture,
    Uniforms,
    dispatch_with_heaps,
    floats,
    ints,
)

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


class Running(unittest.TestCase):
    def results(self, body, resources, samplers=(), flags=(), strides=(0, 0)):
        """What two threads put in `result`. The resources are in the slots from 1 on."""
        source = f"""
            struct Record {{ uint id; row_major float2x2 turn; }};
            [numthreads(2, 1, 1)] void main(uint thread : SV_GroupIndex) {{
                RWStructuredBuffer<int> results = ResourceDescriptorHeap[0];
                int result;
                {body}
                results[thread] = result;
            }}"""
        out = Buffer(8)
        shader = hlsl(source, "cs_6_6", *NATIVE, *flags)
        dispatch_with_heaps(shader, [out, *resources], samplers, strides)
        return out.ints()

    def test_buffers(self):
        body = """
            ConstantBuffer<Record> constants = ResourceDescriptorHeap[1];
            StructuredBuffer<Record> records = ResourceDescriptorHeap[constants.id];
            globallycoherent RWByteAddressBuffer bytes = ResourceDescriptorHeap[3];
            uint count, stride;
            records.GetDimensions(count, stride);
            bytes.InterlockedAdd(0, thread + 1);
            bytes.InterlockedAdd64(8, 1ull << 32 + thread);
            result = 100 * count + records[thread].turn[1][0];"""
        for flags in [
            (),
            ("-O0",),
            ("-fspv-use-vulkan-memory-model",),
            ("-fspv-debug=vulkan-with-source",),
        ]:
            with self.subTest(flags):
                counts = Buffer(16)
                records = Buffer(floats(*range(15)))
                resources = [Uniforms(ints(2) + bytes(60)), records, counts]
                flags += ("-fvk-use-dx-layout",)
                self.assertEqual(self.results(body, resources, flags=flags), [303, 308])
                self.assertEqual(counts.uints(), [3, 0, 0, 3])

    def test_images_and_texel_buffers(self):
        body = """
            RWTexture2D<uint> image = ResourceDescriptorHeap[1];
            Buffer<int> source = ResourceDescriptorHeap[2];
            RWBuffer<uint> target = ResourceDescriptorHeap[3];
            image[uint2(thread, 0)] = 7 + thread;
            InterlockedAdd(image[uint2(2, 0)], 10);
            InterlockedMax(target[0], 20 + thread);
            result = source[1 - thread];"""
        image, target = Image(3, texel="I"), StorageTexelBuffer(4, "I")
        resources = [image, TexelBuffer(ints(-5, 6), "i"), target]
        self.assertEqual(self.results(body, resources), [6, -5])
        self.assertEqual((image.uints(), target.uints()), ([7, 8, 20], [21]))

    def test_each_thread_has_its_own_texture_and_sampler_at_any_stride(self):
        body = """
            Texture2D<float> row = ResourceDescriptorHeap[NonUniformResourceIndex(1 + thread)];
            SamplerState filter = SamplerDescriptorHeap[NonUniformResourceIndex(thread)];
            result = row.SampleLevel(filter, float2(0.375, 0.5), 0);"""
        stated = "-fvk-resource-heap-stride", "256", "-fvk-sampler-heap-stride", "256"
        for flags, sizes in [((), (0, 0)), (stated, (256, 256))]:
            with self.subTest(flags):
                rows = [Texture(2, 1, floats(first, first + 40), texel="f") for first in (1, 100)]
                samplers = [Sampler(), Sampler(linear=True)]
                self.assertEqual(self.results(body, rows, samplers, flags, sizes), [1, 110])

    def test_a_branch_chooses_the_slot(self):
        body = """
            ByteAddressBuffer bytes = ResourceDescriptorHeap[1];
            if (thread) bytes = ResourceDescriptorHeap[2];
            result = bytes.Load(4);"""
        self.assertEqual(self.results(body, [Buffer(ints(1, 2)), Buffer(ints(3, 4))]), [2, 4])
