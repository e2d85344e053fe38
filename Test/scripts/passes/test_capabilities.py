"""The capabilities and features that Vulkan's text asks for, and that spirv-val does not."""

import re
import unittest

from harness.command import CommandTest
from harness.compiler import hlsl
from harness.needs import listed_needs

VULKAN = "-fspv-target-env=vulkan1.3"


def capabilities(source, profile, *flags):
    text = hlsl(source, profile, VULKAN, "--bindings=unique", *flags).text()
    return set(re.findall(r"OpCapability (\w+)", text))


def strictly(source, profile, *flags):
    return capabilities(source, profile, "--strict-capabilities", *flags)


def pixel(declarations, body):
    return f"""{declarations}
        float4 main(uint i : INDEX) : SV_Target {{ float4 c = 0; {body}; return c; }}"""


def tracing(body):
    return f"""
        RaytracingAccelerationStructure scene; RWStructuredBuffer<uint> words;
        struct [raypayload] P {{ float x : read(caller, miss) : write(caller, miss); }};
        [shader("raygeneration")] void main() {{ RayDesc ray = (RayDesc)0; P p = {{0}}; {body}; }}"""


# A declaration, a use of its element `@`, and what Vulkan calls that kind of descriptor.
KINDS = [
    ("Texture2D a[4];", "c = a[@].Load(0)", "SampledImage"),
    ("Texture2D a[4];", "a[@].GetDimensions(c.x, c.y)", "SampledImage"),
    ("SamplerState a[4]; Texture2D t;", "c = t.Sample(a[@], 0)", "SampledImage"),
    ("vk::SampledTexture2D<float4> a[4];", "c = a[@].Sample(0)", "SampledImage"),
    ("RWTexture2D<float> a[4];", "a[@][i.xx] = 1", "StorageImage"),
    ("RWTexture2D<uint> a[4];", "InterlockedAdd(a[@][i.xx], 1)", "StorageImage"),
    ("Buffer<float> a[4];", "c = a[@][0]", "UniformTexelBuffer"),
    ("RWBuffer<float> a[4];", "c = a[@][0]", "StorageTexelBuffer"),
    ("RWBuffer<uint> a[4];", "InterlockedAdd(a[@][0], 1)", "StorageTexelBuffer"),
    ("struct T { float x; }; ConstantBuffer<T> a[4];", "c = a[@].x", "UniformBuffer"),
    ("struct T { float x; }; TextureBuffer<T> a[4];", "c = a[@].x", "StorageBuffer"),
    ("StructuredBuffer<float> a[4];", "c = a[@][0]", "StorageBuffer"),
    ("ByteAddressBuffer a[4];", "uint n; a[@].GetDimensions(n); c = n", "StorageBuffer"),
    ("RWStructuredBuffer<float> a[4];", "c = a[@].IncrementCounter()", "StorageBuffer"),
    ("RWByteAddressBuffer a[4];", "a[@].InterlockedAdd64(0, 1ull)", "StorageBuffer"),
    (
        "[[vk::input_attachment_index(0)]] SubpassInput a[4];",
        "c = a[@].SubpassLoad()",
        "InputAttachment",
    ),
]


class Descriptors(unittest.TestCase):
    def indexing(self, declaration, use, *flags):
        return {
            name for name in strictly(pixel(declaration, use), "ps", *flags) if "Indexing" in name
        }

    def test_each_kind_of_array(self):
        for declaration, use, kind in KINDS:
            dynamic, non_uniform = (
                f"{kind}Array{how}Indexing" for how in ("Dynamic", "NonUniform")
            )
            for index, expected in [
                ("1", set()),
                ("i", {dynamic}),
                ("NonUniformResourceIndex(i)", {dynamic, non_uniform}),
            ]:
                with self.subTest(declaration, use=use, index=index):
                    self.assertEqual(self.indexing(declaration, use.replace("@", index)), expected)

    def test_a_heap_and_a_choice_that_varies(self):
        both = {"StorageBufferArrayDynamicIndexing", "StorageBufferArrayNonUniformIndexing"}
        heap = "ByteAddressBuffer b = ResourceDescriptorHeap[NonUniformResourceIndex(i)]"
        for flags in [(), ("-fspv-use-descriptor-heap",)]:
            self.assertEqual(self.indexing("", f"{heap}; c = b.Load(0)", *flags), both)
        choice = "ByteAddressBuffer b = a[0]; if (i) b = a[1]; c = b.Load(0)"
        self.assertEqual(self.indexing("ByteAddressBuffer a[2];", choice), both)

    def test_images(self):
        unknown = '[[vk::image_format("unknown")]] RWTexture2D<float4> a;'
        inline = "[[vk::ext_instruction(98)]] float4 read(RWTexture2D<float4> image, int2 at);"
        for declaration, use, expected in [
            (unknown, "c = a[i.xx]", {"StorageImageReadWithoutFormat"}),
            (unknown, "a[i.xx] = 1", {"StorageImageWriteWithoutFormat"}),
            (unknown + inline, "c = read(a, i)", {"StorageImageReadWithoutFormat"}),
            ('[[vk::image_format("rgba8")]] RWTexture2D<float4> a;', "a[i.xx] = 1", set()),
            (
                '[[vk::image_format("rg16f")]] RWTexture2D<float2> a;',
                "a[i.xx] = 1",
                {"StorageImageExtendedFormats"},
            ),
            ("TextureCubeArray a; SamplerState s;", "c = a.Sample(s, 1)", {"SampledCubeArray"}),
        ]:
            with self.subTest(declaration, use=use):
                self.assertEqual(strictly(pixel(declaration, use), "ps") - {"Shader"}, expected)

    def test_an_image_with_no_format_is_not_readable_if_nothing_reads_it(self):
        declarations = """
            RWTexture2D<float4> a, b, many[2]; RWBuffer<float> texels;
            [[vk::image_format("rgba8")]] RWTexture2D<float4> stated;
            [[vk::ext_instruction(98)]] float4 read(RWTexture2D<float4> image, int2 at);
            [noinline] float4 read_b() { return b[uint2(0, 0)]; }"""
        for use, expected in [
            ("a[i.xx] = b[i.xx]; a.GetDimensions(c.x, c.y)", ["a"]),
            ("a[i.xx] = b[i.xx] = 1; c = read_b()", ["a"]),
            ("a[i.xx] = read(b, i)", ["a"]),
            ("a[i.xx] += 1; stated[i.xx] = 1; texels[i] = 1", ["texels"]),
            ("many[NonUniformResourceIndex(i)][i.xx] = 1", ["many"]),
            ("many[0][i.xx] = many[NonUniformResourceIndex(i)][i.xx]", []),
            ("RWTexture2D<float4> e = a; if (i) e = b; a[i.xx] = b[i.xx] = e[i.xx]", []),
        ]:
            for level in ["-O3", "-O0"]:
                with self.subTest(use, level=level):
                    flags = ["--strict-capabilities", "-fspv-use-unknown-image-format", level]
                    text = hlsl(pixel(declarations, use), "ps", *flags).text()
                    self.assertEqual(re.findall(r"OpDecorate %(\w+) NonReadable", text), expected)


class Rays(unittest.TestCase):
    CULLING = "RayTraversalPrimitiveCullingKHR"

    def test_a_flag_that_skips_primitives_needs_nothing_of_a_device_made_for_dxc(self):
        for body in [
            "TraceRay(scene, RAY_FLAG_SKIP_TRIANGLES, 1, 0, 0, 0, ray, p)",
            "uint f = 0; f |= 0x200; TraceRay(scene, f | words[0], 1, 0, 0, 0, ray, p)",
            "TraceRay(scene, words[0] ? 0x100 : 0, 1, 0, 0, 0, ray, p)",
            "RayQuery<RAY_FLAG_SKIP_TRIANGLES> q; q.TraceRayInline(scene, words[0], 1, ray)",
        ]:
            with self.subTest(body):
                self.assertIn(self.CULLING, strictly(tracing(body), "lib_6_6"))
                self.assertNotIn(self.CULLING, capabilities(tracing(body), "lib_6_6", "-spirv"))

    def test_in_a_pipeline_it_brings_no_extension_for_queries(self):
        source = tracing("TraceRay(scene, RAY_FLAG_SKIP_TRIANGLES, 1, 0, 0, 0, ray, p)")
        only = "-fspv-extension=SPV_KHR_ray_tracing"
        self.assertIn(self.CULLING, strictly(source, "lib_6_6", only))

    def test_a_flag_that_is_known_only_after_the_passes(self):
        body = "uint f = 0; f += RAY_FLAG_FORCE_OMM_2_STATE; TraceRay(scene, f, 1, 0, 0, 0, ray, p)"
        self.assertIn("RayTracingOpacityMicromapKHR", capabilities(tracing(body), "lib_6_9"))

    def test_a_shader_record_of_halves(self):
        record = "struct R { half h; }; [[vk::shader_record_ext]] ConstantBuffer<R> record;"
        source = record + tracing("words[0] = record.h")
        self.assertIn(
            "StorageBuffer16BitAccess", strictly(source, "lib_6_6", "-enable-16bit-types")
        )


class Features(CommandTest):
    def needs(self, profile, source, *flags):
        self.write("a.hlsl", source)
        return listed_needs(self.succeed("explain", "-T", profile, VULKAN, *flags, "a.hlsl"))

    def test_of_a_mesh_shader(self):
        source = """
            struct V { float4 at : SV_Position; };
            struct P { uint rate : SV_ShadingRate; uint viewport : SV_ViewportArrayIndex; };
            [outputtopology("line")] [numthreads(2, 2, 1)]
            void main(uint view : SV_ViewID, out vertices V v[2], out indices uint2 i[1],
                      out primitives P p[1]) {
                SetMeshOutputCounts(2, 1);
                v[0].at = ddy((float)view); i[0] = 0; p[0].rate = 1; p[0].viewport = 1;
            }"""
        needs = self.needs("ms_6_6", source)
        self.assertIn("multiviewMeshShader", needs)
        self.assertIn("meshAndTaskShaderDerivatives", needs)
        self.assertEqual(
            [need for need in needs if "ShadingRate" in need],
            [
                "primitiveFragmentShadingRate",
                "primitiveFragmentShadingRateMeshShader",
                "primitiveFragmentShadingRateWithMultipleViewports",
            ],
        )

    def test_views_in_geometry_and_tessellation(self):
        geometry = """struct V { float4 at : SV_Position; }; [maxvertexcount(1)]
            void main(point V v[1], uint view : SV_ViewID, inout PointStream<V> s) {
                s.Append((V)view); }"""
        self.assertIn("multiviewGeometryShader", self.needs("gs_6_1", geometry))
        domain = """[domain("isoline")] float4 main(float f[2] : SV_TessFactor, uint view : SV_ViewID)
            : SV_Position { return view; }"""
        self.assertIn("multiviewTessellationShader", self.needs("ds_6_1", domain))

    def test_any_of_three_features_lets_a_pixel_shader_read_its_rate(self):
        needs = self.needs("ps_6_4", "uint main(uint r : SV_ShadingRate) : SV_Target { return r; }")
        three = (f"{kind}FragmentShadingRate" for kind in ("pipeline", "primitive", "attachment"))
        self.assertIn(" or ".join(three), needs)

    def test_an_input_attachment_with_no_index(self):
        for index, is_needed in [("", True), ("[[vk::input_attachment_index(0)]]", False)]:
            source = pixel(f"{index} SubpassInput a;", "c = a.SubpassLoad()")
            needs = self.needs("ps_6_0", source, "-spirv")
            self.assertEqual("dynamicRenderingLocalRead" in needs, is_needed)

    def test_an_image_with_no_format_counts_by_its_decorations(self):
        read, write = (f"shaderStorageImage{how}WithoutFormat" for how in ("Read", "Write"))
        for use, flags, expected in [
            ("a[i.xx] = 1", [], {write}),
            ("a[i.xx] = 1", ["-spirv", "-fspv-use-unknown-image-format"], {read, write}),
            ("c = a[i.xx]", [], {read, write}),
            ("c = a[i.xx]", ["-spirv"], set()),
        ]:
            with self.subTest(use, flags=flags):
                needs = self.needs("ps_6_0", pixel("RWTexture2D<float4> a;", use), *flags)
                self.assertEqual({read, write} & set(needs), expected)

    def test_quads_outside_pixel_and_compute_shaders(self):
        task = """groupshared struct P { uint n; } p; [numthreads(4, 1, 1)]
            void main(uint i : SV_GroupIndex) { DispatchMesh(QuadReadAcrossX(i), 1, 1, p); }"""
        self.assertIn("subgroupQuadOperationsInAllStages", self.needs("as_6_6", task))
        needs = self.needs("ps_6_0", pixel("", "c = QuadReadAcrossX(i)"))
        self.assertNotIn("subgroupQuadOperationsInAllStages", needs)
