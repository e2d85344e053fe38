"""What a module declares follows from what it uses, and its text is faithful and stable."""

import difflib
import re
import unittest

from harness.compiler import HLSPV, ROOT, diagnostics, hlsl, needs_current_tools, succeed
from harness.values import EMPTY_ENTRY

# Declarations, an expression in a pixel shader, flags, and what that adds to the module.
NEEDS = [
    ("", "1", "", ""),
    ("Texture1D t; static const float unused = t[0].x;", "1", "", ""),
    ("Texture1D t;", "t[i]", "", "Sampled1D"),
    ("RWTexture1D<float4> t;", "t[i]", "", "Image1D"),
    ("RWTexture2D<float2> t;", "t[i.xx].x", "", "StorageImageExtendedFormats"),
    (
        "RWTexture2D<float4> t;",
        "t[i.xx]",
        "-fspv-use-unknown-image-format",
        "StorageImageReadWithoutFormat",
    ),
    ("TextureCubeArray t; SamplerState s;", "t.Sample(s, f)", "", "SampledCubeArray"),
    ("Texture2D t; SamplerState s;", "t.Gather(s, f.xy, int2(1, 1))", "", ""),
    ("Texture2D t; SamplerState s;", "t.Gather(s, f.xy, i.xx)", "", "ImageGatherExtended"),
    ("", "ddx_fine(f)", "", "DerivativeControl"),
    ("", "(float)((double)f.x / 3)", "", "Float64"),
    ("", "WaveActiveSum(f)", "-fspv-target-env=vulkan1.1", "GroupNonUniformArithmetic"),
    (
        "Texture2D t[];",
        "t[i][i.xx]",
        "",
        "SampledImageArrayDynamicIndexing RuntimeDescriptorArray SPV_EXT_descriptor_indexing",
    ),
    (
        "Texture2D t[];",
        "t[i][i.xx]",
        "-fspv-target-env=vulkan1.2",
        "SampledImageArrayDynamicIndexing RuntimeDescriptorArray",
    ),
    (
        "Buffer<float4> t[2];",
        "t[NonUniformResourceIndex(i)][0]",
        "-fspv-target-env=vulkan1.2",
        "SampledBuffer ShaderNonUniform UniformTexelBufferArrayDynamicIndexing UniformTexelBufferArrayNonUniformIndexing",
    ),
    (
        "StructuredBuffer<float4> t[2];",
        "t[NonUniformResourceIndex(i)][0]",
        "-fspv-target-env=vulkan1.2",
        "ShaderNonUniform StorageBufferArrayDynamicIndexing StorageBufferArrayNonUniformIndexing",
    ),
    (
        "half h;",
        "h",
        "-enable-16bit-types -fspv-target-env=vulkan1.1",
        "Float16 UniformAndStorageBuffer16BitAccess",
    ),
    ("", "1", "-denorm ftz", "DenormFlushToZero SPV_KHR_float_controls"),
]

# An author's instruction: its opcode and signature, a call, and what its operands add.
ATOMIC = "T f([[vk::ext_reference]] T at, uint scope, uint semantics, T value)"
DOT = "uint f(T a, T b, [[vk::ext_literal]] uint format)"
INLINE_NEEDS = [
    (234, ATOMIC, "uint", "f(b[0], QUEUE, 0, 1)", ""),
    (234, ATOMIC, "uint", "f(b[0], DEVICE, 0, 1)", "VulkanMemoryModelDeviceScope"),
    (235, ATOMIC, "uint64_t", "f(b[0], QUEUE, 0, 1)", "Int64 Int64Atomics"),
    (6035, ATOMIC, "float", "f(b[0], QUEUE, 0, 1)", "AtomicFloat32AddEXT"),
    (
        6035,
        ATOMIC,
        "half",
        "f(b[0], QUEUE, 0, 1)",
        "Float16 StorageBuffer16BitAccess AtomicFloat16AddEXT",
    ),
    (5614, ATOMIC, "double", "f(b[0], QUEUE, 0, 1)", "Float64 AtomicFloat64MinMaxEXT"),
    (
        225,
        "void f(T scope, T semantics)",
        "uint",
        "f(DEVICE, 0x48)",
        "VulkanMemoryModelDeviceScope",
    ),
    (224, "void f(T, T, T)", "uint", "f(2, DEVICE, 0x48)", "VulkanMemoryModelDeviceScope"),
    (4452, DOT, "uint", "b[0] = f(b[1], b[2], 0)", "DotProduct DotProductInput4x8BitPacked"),
    (4451, "uint f(T a, T b)", "uint2", "b[0] = f(b[1], b[2])", "DotProduct DotProductInputAll"),
]


def text_of(source, *flags):
    command = [HLSPV, "dump", "--only", "spirv", "-T", "cs_6_2", *flags, "-"]
    return succeed(*command, stdin=source.encode()).decode()


class Emitter(unittest.TestCase):
    def test_capabilities_follow_from_use(self):
        for declarations, expression, flags, wanted in NEEDS:
            with self.subTest(declarations + expression):
                source = f"{declarations} float4 main(float4 f : F, int i : I) : SV_Target {{ return {expression}; }}"
                text = hlsl(source, "ps", "-spirv", "--strict-capabilities", *flags.split()).text()
                found = re.findall(r'Op(?:Capability|Extension) "?(\w+)', text)
                self.assertEqual(set(found), {"Shader", *wanted.split()})

    @needs_current_tools
    def test_capabilities_follow_from_the_operands_of_inline_spirv(self):
        flags = "-fspv-target-env=vulkan1.3 -fspv-use-vulkan-memory-model -enable-16bit-types"
        for opcode, signature, element, call, wanted in INLINE_NEEDS:
            with self.subTest(f"{opcode} on {element}: {call}"):
                source = f"""typedef {element} T; enum {{ DEVICE = 1, QUEUE = 5 }};
                    RWStructuredBuffer<T> b; [[vk::ext_instruction({opcode})]] {signature};
                    [numthreads(1, 1, 1)] void main() {{ {call}; }}"""
                found = re.findall(r"OpCapability (\w+)", hlsl(source, "cs", *flags.split()).text())
                self.assertEqual(set(found), {"Shader", "VulkanMemoryModel", *wanted.split()})

    def test_under_the_memory_model_a_barrier_orders_what_an_address_leads_to(self):
        source = """
            [[vk::push_constant]] struct { uint64_t raw; vk::BufferPointer<int> typed; } push;
            [numthreads(2, 1, 1)] void main() {
                vk::RawBufferStore<int>(push.raw, push.typed.Get());
                DeviceMemoryBarrierWithGroupSync();
                push.typed.Get() = vk::RawBufferLoad<int>(push.raw);
            }"""
        flags = ["-fspv-target-env=vulkan1.3", "-fspv-use-vulkan-memory-model"]
        masks = re.findall(r"Op(?:Load|Store) .* (Aligned\S*)", hlsl(source, "cs", *flags).text())
        self.assertEqual(masks, ["Aligned|NonPrivatePointer"] * 4)

    def test_text_keeps_every_bit_of_a_number(self):
        source = """
            RWStructuredBuffer<float> f; RWStructuredBuffer<half> h;
            RWStructuredBuffer<double> d; RWStructuredBuffer<int16_t> s;
            [numthreads(1, 1, 1)] void main() {
                f[0] = asfloat(0x7FC12345); f[1] = -1.#INF; f[2] = asfloat(1); f[3] = -0.0; f[4] = 0.1;
                h[0] = 0.1; h[1] = 1.#INF; h[2] = 6e-8; d[0] = 0.1L; d[1] = 1.#INF; s[0] = -2;
            }"""
        flags = ["-enable-16bit-types"]
        again = succeed("spirv-as", "-", "-o", "-", stdin=text_of(source, *flags).encode())

        def constants(text):
            return re.findall(r"OpConstant %\w+ (\S+)", text)

        wanted = constants(hlsl(source, "cs_6_2", *flags).text())
        self.assertIn("0x1.82468ap+128", wanted)
        self.assertEqual(constants(succeed("spirv-dis", "-", stdin=again).decode()), wanted)

    def test_a_small_edit_gives_a_small_diff(self):
        def lines(edit):
            steps = "".join(f"x = sin(x) * {n}.5 + b[{n}];" for n in range(100))
            body = f"float x = b[0]; {edit} {steps} b[0] = x;"
            source = f"RWStructuredBuffer<float> b; [numthreads(1, 1, 1)] void main() {{ {body} }}"
            return text_of(source).splitlines()

        for edit in ("x = sqrt(x);", "x *= x;", "x = sin(x);"):
            changed = [line for line in difflib.ndiff(lines(""), lines(edit)) if line[0] in "+-"]
            self.assertIn(len(changed), range(1, 12), edit)

    def test_long_source_text_is_continued(self):
        source = "// " + "é" * 300_000 + "\n[numthreads(1, 1, 1)] void main() {}\n"
        for flag in ("-Zi", "-fspv-debug=vulkan-with-source"):
            text = hlsl(source, "cs", flag).text()
            self.assertEqual(text.count("é"), 300_000)
            self.assertIn("SourceContinued", text)

    def test_a_constant_of_a_type_that_the_grammar_lacks(self):
        source = """
            typedef vk::SpirvType<4096, 1, 1> Strange;
            [[vk::ext_instruction(43)]] Strange constant([[vk::ext_literal]] uint value);
            [[vk::ext_instruction(113)]] uint widen(Strange value);
            RWStructuredBuffer<uint> data;
            [numthreads(1, 1, 1)] void main() { data[0] = widen(constant(7)); }"""
        self.assertRegex(text_of(source), r"= OpConstant %\d+ 7\n")


@needs_current_tools
class StatedExtensions(unittest.TestCase):
    def test_each_is_valid_for_the_target_that_it_asks_for(self):
        grammar = (ROOT / "src/back/ir/grammar.def").read_text()
        names = re.findall(r"^EXTENSION\((SPV_\w+)\)", grammar, re.MULTILINE)
        self.assertIn("SPV_EXT_mesh_shader", names)
        for name in names:
            with self.subTest(name):
                source = f'[[vk::ext_extension("{name}")]] {EMPTY_ENTRY}'
                advice = re.findall(r"-fspv-target-env=\S+", diagnostics(source, "cs")[1])
                self.assertIn(f'OpExtension "{name}"', hlsl(source, "cs", *advice).text())

    def test_a_capability_needs_the_version_of_its_extension_and_says_so_once(self):
        capability = "[[vk::ext_capability(4484)]]"
        for extension in ("", '[[vk::ext_extension("SPV_QCOM_image_processing")]]'):
            status, messages = diagnostics(f"{capability} {extension} {EMPTY_ENTRY}", "cs")
            self.assertEqual((status, messages.count("needs SPIR-V 1.4")), (1, 1))
