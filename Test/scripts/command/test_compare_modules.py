"""`hlspv compare A.spv B.spv`: each kind of difference between two interfaces, and damaged words."""

import json
import random
import struct

from harness.command import CommandTest
from harness.compiler import succeed

PIXEL = """
struct Light { float3 direction; float power; row_major float2x2 turn; };
struct Push { uint index; };
cbuffer Frame : register(b0) { float4 tint; float weights[3]; };
StructuredBuffer<Light> lights : register(t1);
Texture2D<float4> maps[4] : register(t2);
[[vk::image_format("rgba8")]] RWTexture2D<float4> target : register(u3);
SamplerState smooth : register(s4);
[[vk::push_constant]] Push push;
[[vk::constant_id(5)]] const float gain = 1.5;

float4 main(float2 uv : UV, float fog : FOG, float4 at : SV_Position) : SV_Target0
{
    target[at.xy] = lights[push.index].power * weights[1];
    return tint * maps[1].Sample(smooth, uv) * fog * gain;
}
"""
LIBRARY = """
struct Payload { float3 colour; uint depth; };
RaytracingAccelerationStructure scene;
RWBuffer<float> image;
[shader("raygeneration")] void cast()
{
    Payload payload = (Payload)0;
    TraceRay(scene, 0, 255, 0, 0, 0, (RayDesc)0, payload);
}
[shader("miss")] void miss(inout Payload payload) { image[0] = ++payload.depth; }
"""
HEAP = """[numthreads(8, 1, 1)] void main()
{
    RWBuffer<uint> a = ResourceDescriptorHeap[0]; RWStructuredBuffer<int> b = ResourceDescriptorHeap[1];
    a[0] = 1; b[0] = 2;
}"""
MODULE = """OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
{annotations}
%void = OpTypeVoid
%function = OpTypeFunction %void
%t0 = OpTypeInt 32 0
{types}
%pointer = OpTypePointer Uniform %block
%buffer = OpVariable %pointer Uniform
%main = OpFunction %void None %function
%entry = OpLabel
OpReturn
OpFunctionEnd
"""


class ModuleTest(CommandTest):
    def compile(self, name, source, flags):
        self.succeed(*flags.split(), "-", "-Fo", name, input=source)

    def assemble(self, name, annotations="", types="%block = OpTypeStruct %t0"):
        text = MODULE.format(annotations=annotations, types=types)
        self.write(name, succeed("spirv-as", "-", "-o", "-", stdin=text.encode()))

    def differences(self):
        result = self.hlspv("compare", "--no-values", "--json", "a.spv", "b.spv")
        found = json.loads(result.stdout)["comparisons"][0]["interface"]
        self.assertEqual(result.returncode, 1 if found else 0)
        return [(each["subject"], each["trait"], *each["values"]) for each in found]

    def check(self, source, flags, changes):
        self.compile("a.spv", source, flags)
        for old, new, *expected in changes:
            with self.subTest(new):
                self.assertIn(old, source + flags)
                self.compile("b.spv", source.replace(old, new), flags.replace(old, new))
                self.assertCountEqual(self.differences(), expected)


class Interfaces(ModuleTest):
    def test_resources(self):
        lights = "resource lights[]"
        self.check(
            PIXEL,
            "-spirv -T ps_6_0",
            [
                ("fog * gain", "gain * fog"),
                ("t1)", "t9)", ("resource lights", "Binding", "1", "9")),
                ("s4)", "s4, space2)", ("resource smooth", "DescriptorSet", "0", "2")),
                ("smooth", "rough", ("resource smooth", "name", "smooth", "rough")),
                ("power", "watts", (f"{lights}.power", "name", "power", "watts")),
                ("Light", "Lamp", (lights, "type name", "Light", "Lamp"),
                 ("resource lights", "type name", *(f"type.StructuredBuffer.{n}" for n in ("Light", "Lamp")))),
                ("uint index", "[[vk::offset(8)]] uint index", ("push constants push.index", "Offset", "0", "8")),
                ("uint index", "int index", ("push constants push.index", "type", "uint32", "int32")),
                ("turn;", "turn; float4 more;", (lights, "ArrayStride", "32", "48"),
                 (f"{lights}.more", None, None, "offset 32")),
                ("row_major", "column_major", (f"{lights}.turn", "ColMajor", "present", None),
                 (f"{lights}.turn", "RowMajor", None, "present")),
                ("weights[3]", "weights[4]", ("resource Frame.weights", "type", "float32[3]", "float32[4]")),
                ("rgba8", "rgba16f", ("resource target", "format", "Rgba8", "Rgba16f")),
                ("maps[4]", "maps[5]",
                 ("resource maps", "type", *(f"2D sampled image of float32[{n}]" for n in (4, 5)))),
                ("lights[push.index].power", "push.index", ("resource lights", None, "set 0, binding 1", None)),
                ("1.5", "2.5", ("specialization constant gain", "default", "1.5", "2.5")),
                ("id(5)", "id(6)", ("specialization constant gain", "SpecId", "5", "6")),
            ],
        )  # fmt: skip

    def test_a_resource_that_is_declared_but_no_longer_used(self):
        change = (
            "lights[push.index].power",
            "push.index",
            ("resource lights", "used", "yes", "no"),
        )
        self.check(PIXEL, "-spirv -T ps_6_0 -fspv-preserve-bindings", [change])

    def test_a_pointer_to_a_type_that_was_already_shown(self):
        source = """
            struct A { float x; }; struct B { uint y; float z; };
            struct Push { vk::BufferPointer<A> a; vk::BufferPointer<B> b; vk::BufferPointer<A> c; };
            [[vk::push_constant]] Push push;
            float4 main() : SV_Position { return push.a.Get().x + push.b.Get().z; }"""
        pointees = (f"the variable's pointee {n}" for n in (1, 2))
        change = ("<A> c", "<B> c", ("push constants push.c", "pointee", *pointees))
        self.check(source, "-T vs_6_0", [change])

    def test_a_group_size_that_is_computed(self):
        source = """[[vk::constant_id(7)]] const uint width = 4;
            static const uint wider = width * 2;
            [numthreads(wider, 1, 1)] void main() {}"""
        sizes = (f"OpIMul(constant 7, {n}) 1 1" for n in (2, 3))
        change = ("* 2", "* 3", ("entry main", "LocalSize", *sizes))
        self.check(source, "-T cs_6_0 -fspv-target-env=vulkan1.3", [change])

    def test_varyings_modes_and_requirements(self):
        fog, uv = "entry main, input in.var.FOG", "entry main, input in.var.UV"
        self.check(
            PIXEL,
            "-spirv -T ps_6_0",
            [
                ("float2 uv : UV, float fog : FOG", "float fog : FOG, float2 uv : UV",
                 (uv, "Location", "0", "1"), (fog, "Location", "1", "0")),
                ("float fog", "nointerpolation float fog", (fog, "Flat", None, "present")),
                (": UV", ": ST", (uv, "name", "in.var.UV", "in.var.ST")),
                ("at.xy", "uv", ("entry main, input (built-in FragCoord)", None, "", None)),
                ("float4 main", "[earlydepthstencil] float4 main",
                 ("entry main", "EarlyFragmentTests", None, "present")),
                ("float4 main", '[[vk::ext_capability(11), vk::ext_extension("SPV_X")]] float4 main',
                 ("capability Int64", None, None, ""), ("extension SPV_X", None, None, "")),
                ("-spirv", "-spirv -fspv-entrypoint-name=other", ("entry main", "name", "main", "other")),
                ("-spirv", "-spirv -fspv-target-env=vulkan1.1 -O0 -fspv-debug=line",
                 ("module", "SPIR-V version", "1.0", "1.3")),
            ],
        )  # fmt: skip

    def test_a_library(self):
        self.check(
            LIBRARY,
            "-spirv -T lib_6_3 -fspv-target-env=vulkan1.2",
            [
                ("payload", "renamed"),
                ("uint depth", "int depth",
                 ("entry cast, outgoing payload Payload.depth", "type", "uint32", "int32"),
                 ("entry miss, incoming payload Payload.depth", "type", "uint32", "int32")),
                ("(Payload)0;", "(Payload)0; image[1] = 1;",
                 ("entry cast, use of image", None, None, "set 0, binding 1")),
            ],
        )  # fmt: skip

    def test_the_views_of_a_heap_are_paired_by_type(self):
        first, second = HEAP.splitlines()[2].strip().split("; ")
        swap = (
            f"{first}; {second}\n    a[0] = 1; b[0] = 2;",
            f"{second} {first}; b[0] = 2; a[0] = 1;",
        )
        size = ("8, 1, 1", "4, 2, 1", ("entry main", "LocalSize", "8 1 1", "4 2 1"))
        self.check(HEAP, "-spirv -T cs_6_6", [swap, size])

    def test_without_names_parts_are_paired_by_their_numbers(self):
        self.compile("a.spv", PIXEL, "-spirv -T ps_6_0")
        self.compile("b.spv", PIXEL, "-spirv -T ps_6_0 --strip-names")
        self.assertEqual({each[1] for each in self.differences()}, {"name", "type name"})

    def test_a_group_of_decorations(self):
        self.assemble("a.spv", "OpDecorate %buffer Binding 3")
        group = "OpDecorate %g Binding {}\n%g = OpDecorationGroup\nOpGroupDecorate %g %buffer"
        self.assemble("b.spv", group.format(3))
        self.assertEqual(self.differences(), [])
        self.assemble("b.spv", group.format(4))
        self.assertNotEqual(self.differences(), [])

    def test_the_other_byte_order(self):
        self.compile("a.spv", PIXEL, "-T ps_6_0")
        code = self.read("a.spv")
        count = len(code) // 4
        self.write("b.spv", struct.pack(f">{count}I", *struct.unpack(f"<{count}I", code)))
        self.assertEqual(self.differences(), [])

    def test_a_name_stays_text(self):
        self.assemble("a.spv", 'OpName %buffer "a"')
        self.assemble("b.spv", 'OpName %buffer "\x1b[2J\n"')
        self.assertEqual(self.differences(), [("resource a", "name", "a", "\\x1B[2J\\x0A")])


class Damage(ModuleTest):
    def test_what_is_no_module_is_never_the_same_as_itself(self):
        self.compile("a.spv", PIXEL, "-T ps_6_0")
        code = self.read("a.spv")
        for damaged in [b"", b"text", code[:20], code[:-1], code[:-4], code[: len(code) // 8 * 4]]:
            self.write("b.spv", damaged)
            self.refuse(1, ["compare", "b.spv", "b.spv"], "b.spv cannot be read")
        self.refuse(2, ["compare", "a.spv", "absent.spv"], "cannot read 'absent.spv'")
        self.refuse(2, ["compare", "a.spv", "."], "cannot read '.'")

    def test_types_that_unfold_without_end(self):
        doubling = "".join(f"%t{i + 1} = OpTypeStruct %t{i} %t{i}\n" for i in range(60))
        for types, words in [
            (f"{doubling}%block = OpTypeStruct %t60", "too large"),
            ("%block = OpTypeStruct %block", "nest too deeply"),
            ("%block = OpTypeRuntimeArray %block", "too large"),
        ]:
            self.assemble("a.spv", types=types)
            self.refuse(1, ["compare", "a.spv", "a.spv"], words)

    def test_changed_words(self):
        self.compile("a.spv", PIXEL, "-T ps_6_0")
        code, choose = self.read("a.spv"), random.Random(1)
        for _ in range(150):
            changed = bytearray(code)
            for _ in range(3):
                changed[choose.randrange(len(code)) & ~1] = choose.choice([0, 1, 9, 30, 255])
            self.write("b.spv", bytes(changed))
            result = self.hlspv("compare", "--no-values", "--json", "a.spv", "b.spv")
            self.assertIn(result.returncode, (0, 1), result.stderr)
            json.loads(result.stdout)
