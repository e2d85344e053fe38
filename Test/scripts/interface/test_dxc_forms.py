"""What tools read from a module is as DXC writes it: names, order, extensions and decorations."""

import json
import re
import unittest

from harness.compiler import HLSPV, diagnostics, glslang, hlsl, succeed

VULKAN_1_2 = "-fspv-target-env=vulkan1.2"

# A declaration of `r`, a use of it, and the name of its type.
RESOURCES = [
    ("cbuffer r { float a; };", "a", "type.r"),
    ("tbuffer r { float a; };", "a", "type.r"),
    ("ConstantBuffer<S> r;", "r.x", "type.ConstantBuffer.S"),
    ("TextureBuffer<S> r;", "r.x", "type.TextureBuffer.S"),
    ("[[vk::push_constant]] S r;", "r.x", "type.PushConstant.S"),
    ("[[vk::push_constant]] ConstantBuffer<S> r;", "r.x", "type.ConstantBuffer.S"),
    ("StructuredBuffer<S> r;", "r[0].x", "type.StructuredBuffer.S"),
    ("StructuredBuffer<N::Box<int>::Inner> r;", "r[0].x", "type.StructuredBuffer.Inner"),
    ("StructuredBuffer<N::Box<S> > r;", "r[0].held.x", "type.StructuredBuffer.Box"),
    ("RWStructuredBuffer<float4> r;", "r[0]", "type.RWStructuredBuffer.v4float"),
    ("StructuredBuffer<float2x3> r;", "r[0]._11", "type.StructuredBuffer.mat2v3float"),
    ("ConsumeStructuredBuffer<uint> r;", "r.Consume()", "type.ConsumeStructuredBuffer.uint"),
    ("ByteAddressBuffer r;", "r.Load(0)", "type.ByteAddressBuffer"),
    ("RWByteAddressBuffer r;", "r.Load(0)", "type.RWByteAddressBuffer"),
    ("namespace N { Texture2D r; }", "N::r.Load(0)", "type.2d.image"),
    ("RWTexture1DArray<float> r;", "r[uint2(0, 0)]", "type.1d.image.array"),
    ("Buffer<float> r;", "r[0]", "type.buffer.image"),
    ("TextureCube r; SamplerState s;", "r.Sample(s, 0)", "type.cube.image"),
    ("TextureCube t; SamplerState r;", "t.Sample(r, 0)", "type.sampler"),
]
TYPES = """
    struct S { float x; };
    namespace N { template <typename T> struct Box { T held; struct Inner { float x; }; }; }
"""

# Declarations, an expression, and the capabilities that only --strict-capabilities adds.
IMPLIED = [
    ("Texture2D t[4];", "t[i].Load(0)", "SampledImageArrayDynamicIndexing"),
    ("Texture2D t[4]; [[vk::constant_id(0)]] const uint n = 1;", "t[n].Load(0)", ""),
    (
        "Texture2D t[4];",
        "t[NonUniformResourceIndex(i)].Load(0)",
        "SampledImageArrayDynamicIndexing",
    ),
    (
        "ByteAddressBuffer t[4];",
        "t[NonUniformResourceIndex(i)].Load(0)",
        "StorageBufferArrayDynamicIndexing StorageBufferArrayNonUniformIndexing",
    ),
    ("TextureCubeArray t; SamplerState s;", "t.Sample(s, 0)", "SampledCubeArray"),
]


def pixel(declarations, expression, *flags):
    main = f"float4 main(uint i : I) : SV_Target {{ return {expression}; }}"
    return hlsl(f"{declarations} {main}", "ps", "-spirv", *flags)


def raw_text(shader):
    return succeed("spirv-dis", "--raw-id", "-", stdin=shader.code).decode()


def declared(shader, kind):
    return set(re.findall(rf'Op{kind} "?(\w+)', shader.text()))


def cross(shader, *flags):
    return succeed("spirv-cross", "-", *flags, stdin=shader.code).decode()


def relaxed_opcodes(shader):
    text = raw_text(shader)
    marked = re.findall(r"OpDecorate (%\d+) RelaxedPrecision", text)
    return {re.search(rf"{id} = Op(\w+)", text)[1] for id in marked}


class Names(unittest.TestCase):
    def test_the_type_of_each_kind_of_resource(self):
        for declaration, use, wanted in RESOURCES:
            text = raw_text(pixel(TYPES + declaration, use))
            variable = re.search(r'OpName (%\d+) "r"', text)[1]
            pointer = re.search(rf"{variable} = OpVariable (%\d+)", text)[1]
            type_id = re.search(rf"{pointer} = OpTypePointer \w+ (%\d+)", text)[1]
            self.assertIn(f'OpName {type_id} "{wanted}"', text)

    def test_globals_counters_and_members(self):
        source = "struct A { float a; }; struct B : A {}; RWStructuredBuffer<B> r; float loose;"
        text = pixel(source, "r[r.IncrementCounter()].a + loose").text()
        names = set(re.findall(r'OpName \S+ "(.*)"', text))
        wanted = {"$Globals", "type.$Globals", "counter.var.r", "type.ACSBuffer.counter", "A", "B"}
        self.assertLessEqual(wanted, names)
        self.assertEqual(
            set(re.findall(r'OpMemberName .* "(.*)"', text)), {"a", "counter", "loose"}
        )

    def test_a_user_type_is_as_it_was_written(self):
        for declaration, use, wanted in [
            ("Texture2D r;", "r.Load(0)", "texture2d"),
            ("Texture2D<float4> r;", "r.Load(0)", "texture2d:<float4>"),
            ("Buffer q, r[2] : register(t3);", "r[i][0]", "buffer"),
            ("struct S { Texture3D t; } r;", "r.t.Load(0)", "texture3d"),
            ("Buffer<unorm float4> r;", "r[0]", "buffer:<unorm float4>"),
            (
                TYPES + "StructuredBuffer<N::Box<S>> r;",
                "r[0].held.x",
                "structuredbuffer:<N::Box<S> >",
            ),
            ("Texture2DMS<float4> r;", "r.Load(0, 1)", "texture2dms:<float4>"),
            ("Texture2DMSArray<float2, 4> r;", "r.Load(0, 1).x", "texture2dmsarray:<float2,4>"),
        ]:
            text = pixel(declaration, use, "-fspv-reflect").text()
            self.assertEqual(re.findall(r'UserTypeGOOGLE "(.*)"', text), [wanted])

    def test_a_uniform_parameter_with_a_semantic_is_an_input(self):
        source = """struct S { float m : M; };
            float4 main(float4 p : P, uniform float k : K, uniform float n, uniform S s) : SV_Target
            { return p * k + n + s.m; }"""
        for flags, inputs, members in (
            (["-spirv"], ["P", "K", "M"], ["n"]),
            ([], ["P"], ["m", "k", "n", "s"]),
        ):
            text = hlsl(source, "ps", *flags).text()
            self.assertEqual(re.findall(r'OpName \S+ "in.var.(.*)"', text), inputs)
            self.assertEqual(re.findall(r'OpMemberName .* "(.*)"', text), members)

    def test_a_built_in_has_no_name(self):
        source = "float4 main(uint id : SV_VertexID, float4 p : P) : SV_Position { return p + id; }"
        self.assertEqual(
            re.findall(r'OpName \S+ "(.*)"', hlsl(source, "vs").text()), ["in.var.P", "main"]
        )


class Order(unittest.TestCase):
    def test_metal_numbers_resources_as_they_are_declared(self):
        source = "Texture2D albedo, normals; cbuffer A { float a; }; cbuffer B { float b; };"
        metal = cross(pixel(source, "normals.Load(0) * b + albedo.Load(0) * a"), "--msl")
        slots = re.findall(r"(\w+) \[\[(?:texture|buffer)\((\d)\)", metal)
        self.assertEqual(dict(slots), {"A": "0", "B": "1", "albedo": "0", "normals": "1"})

    def test_a_counter_comes_just_before_its_buffer(self):
        source = "ConsumeStructuredBuffer<float> a; RWStructuredBuffer<float> b, c;"
        text = pixel(source, "c[b.IncrementCounter()] + b[0] + a.Consume()").text()
        self.assertEqual(
            re.findall(r"%(\w+) = OpVariable \S+ Uniform", text),
            ["counter_var_a", "a", "counter_var_b", "b", "c"],
        )

    def test_inputs_are_listed_as_they_are_declared(self):
        source = """
            struct In { float4 a : A; float4 b : B; float4 c : C; };
            float4 main(In v) : SV_Position { return v.c * v.a + v.b; }"""
        shader = hlsl(source, "vs", VULKAN_1_2)
        inputs = json.loads(cross(shader, "--reflect"))["inputs"]
        self.assertEqual([item["name"] for item in inputs], ["in.var.A", "in.var.B", "in.var.C"])
        self.assertIn('"main" %in_var_A %in_var_B %in_var_C %gl_Position', shader.text())


class Capabilities(unittest.TestCase):
    def test_those_that_dxc_leaves_out_wait_for_a_flag(self):
        for declarations, expression, wanted in IMPLIED:
            usual = declared(pixel(declarations, expression), "Capability")
            strict = declared(
                pixel(declarations, expression, "--strict-capabilities"), "Capability"
            )
            self.assertEqual(strict - usual, set(wanted.split()))

    def test_extensions(self):
        reflected = {"SPV_GOOGLE_hlsl_functionality1", "SPV_GOOGLE_user_type"}
        for declarations, expression, flags, wanted in [
            ("Buffer<float> b;", "b[0]", "-fspv-reflect", reflected),
            ("Buffer<float> b;", "b[0]", f"-fspv-reflect {VULKAN_1_2}", reflected),
            ("Buffer<float> b[2];", "b[i][0]", "-fspv-extension=KHR", set()),
            ("", "WaveMatch(i)", VULKAN_1_2, {"SPV_NV_shader_subgroup_partitioned"}),
            (
                "",
                "WaveMatch(i)",
                f"{VULKAN_1_2} -fspv-extension=SPV_EXT_shader_subgroup_partitioned",
                {"SPV_EXT_shader_subgroup_partitioned"},
            ),
            ("", "IsHelperLane()", "-fspv-extension=KHR", {"SPV_EXT_demote_to_helper_invocation"}),
            ("", "i", "-Gis -fspv-extension=SPV_KHR_multiview", {"SPV_KHR_float_controls"}),
        ]:
            shader = pixel(declarations, expression, *flags.split())
            self.assertEqual(declared(shader, "Extension"), wanted)

    def test_glslang_reflects_no_types(self):
        source = "Buffer<float> b; float4 main(uint i : I) : SV_Target { return b[i]; }"
        flags = ["-D", "-V", "-S", "frag", "-e", "main", "-fhlsl_functionality1", "--stdin"]
        text = succeed(HLSPV, "dump", "glslang", "--only", "spirv", *flags, stdin=source.encode())
        self.assertEqual(
            re.findall(rb'OpExtension "(\w+)', text), [b"SPV_GOOGLE_hlsl_functionality1"]
        )

    def test_a_helper_lane_needs_no_feature_in_vulkan_1_3(self):
        shader = pixel("", "IsHelperLane()", "-fspv-target-env=vulkan1.3")
        self.assertEqual(declared(shader, "Capability"), {"Shader"})
        self.assertIn("%gl_HelperInvocation Volatile", shader.text())

    def test_coverage_after_a_test_that_is_not_early(self):
        source = "[[vk::post_depth_coverage]] float4 main() : SV_Target { return 1; }"
        self.assertIn("add [earlydepthstencil]", diagnostics(source, "ps")[1])
        self.assertEqual(diagnostics(f"[earlydepthstencil] {source}", "ps"), (0, ""))


class Precision(unittest.TestCase):
    def test_an_image_passes_its_precision_to_its_texels(self):
        shader = pixel("Texture2D<min16float4> t; SamplerState s;", "t.Sample(s, 0)")
        self.assertEqual(relaxed_opcodes(shader), {"Variable", "Load", "ImageSampleImplicitLod"})

    def test_a_member_passes_its_precision_to_its_loads(self):
        source = "cbuffer B { float4 wide; min16float4 narrow; };"
        self.assertRegex(pixel(source, "narrow").text(), r"%type_B 1 RelaxedPrecision")
        self.assertEqual(relaxed_opcodes(pixel(source, "narrow")), {"Load"})
        self.assertEqual(relaxed_opcodes(pixel(source, "wide")), set())

    def test_a_sum_in_a_loop_becomes_valid_glsl_es(self):
        for declaration, name in (
            ("min16float3 sum;", "sum"),
            ("struct { min16float3 sum; } s;", "s.sum"),
        ):
            source = f"""
                Texture2D t; SamplerState p;
                float4 main(float2 uv : UV) : SV_Target {{
                    {declaration} {name} = t.Sample(p, uv).rgb;
                    for (int i = 0; i < 64; i++) {name} += (min16float3)t.Sample(p, uv + i).rgb;
                    return float4({name}, 1);
                }}"""
            shader = hlsl(source, "ps")
            self.assertLessEqual({"Phi", "FAdd"}, relaxed_opcodes(shader))
            glslang(cross(shader, "--es", "--version", "320", "-V"), "ps")


class Alignment(unittest.TestCase):
    def test_each_access_has_what_is_known_of_its_address(self):
        types = "struct S { float4 a; float b; float c; float2 d; float4 e[4]; }; uint64_t address;"
        for expression, wanted in [
            ("vk::RawBufferLoad<float4>(address)", 4),
            ("vk::RawBufferLoad<float4>(address, 16)", 16),
            ("vk::RawBufferLoad<double>(address, 4)", 8),
            ("vk::RawBufferLoad<S>(address, 16).d.x", 8),
            ("vk::BufferPointer<S>(address).Get().a", 16),
            ("vk::BufferPointer<S, 4>(address).Get().a", 4),
            ("vk::BufferPointer<S, 32>(address).Get().a", 32),
            ("vk::BufferPointer<S, 32>(address).Get().b", 16),
            ("vk::BufferPointer<S, 32>(address).Get().c", 4),
            ("vk::BufferPointer<S, 32>(address).Get().e[2]", 32),
            ("vk::BufferPointer<S, 32>(address).Get().e[i]", 16),
        ]:
            text = pixel(types, expression).text()
            self.assertEqual(re.findall(r"Aligned (\d+)", text), [str(wanted)], expression)
