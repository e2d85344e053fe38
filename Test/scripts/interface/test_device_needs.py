"""The list of what a device needs is complete, and asks for nothing in vain."""

import itertools

from harness.command import CommandTest
from harness.compiler import run
from harness.needs import listed_needs, try_on_bare_devices

VULKAN_1_2 = "-fspv-target-env=vulkan1.2"
RELAXED = "VK_KHR_relaxed_block_layout or Vulkan 1.1"
EXTENDED_TYPES = "shaderSubgroupExtendedTypes"


def pixel(declarations, body):
    return f"{declarations} float4 main(uint i : I) : SV_Target {{ {body}; return 0; }}"


def compute(declarations, body, threads="1, 1, 1"):
    entry = f"[numthreads({threads})] void main(uint i : SV_GroupIndex)"
    return f"RWStructuredBuffer<float> o; {declarations} {entry} {{ {body}; }}"


# The validation layer checks these when a shader is created: profile, flags, source, needs.
CHECKED = [
    ("cs_6_0", "", compute("", "o[0] = 1"), []),
    ("cs_6_0", "", compute("cbuffer B { float a; float3 b; };", "o[0] = a"), [RELAXED]),
    ("cs_6_0", "-fvk-use-dx-layout", compute("cbuffer B { float4 a, b; };", "o[0] = a.x"), []),
    (
        "cs_6_0",
        "-fvk-use-dx-layout",
        compute("cbuffer B { float a[2]; float b; };", "o[0] = b"),
        ["scalarBlockLayout"],
    ),
    (
        "cs_6_6",
        VULKAN_1_2,
        compute("RWStructuredBuffer<uint64_t> b;", "InterlockedAdd(b[0], 1)"),
        ["Vulkan 1.2", "shaderInt64", "shaderBufferInt64Atomics"],
    ),
    (
        "cs_6_6",
        VULKAN_1_2,
        compute("groupshared uint64_t b;", "InterlockedAdd(b, 1); o[0] = b"),
        ["Vulkan 1.2", "shaderInt64", "shaderSharedInt64Atomics"],
    ),
    (
        "cs_6_6",
        VULKAN_1_2,
        compute("", "float old; InterlockedExchange(o[0], 1.5, old)"),
        ["Vulkan 1.2", "shaderBufferFloat32Atomics"],
    ),
    (
        "cs_6_2",
        f"{VULKAN_1_2} -enable-16bit-types",
        compute("", "o[0] = WaveActiveSum((half)o[i])"),
        [
            "Vulkan 1.2",
            "shaderFloat16",
            "VK_SUBGROUP_FEATURE_ARITHMETIC_BIT",
            "shaderSubgroupExtendedTypes",
        ],
    ),
    (
        "cs_6_0",
        "",
        compute("", "o[0] = vk::ReadClock(vk::DeviceScope)"),
        ["shaderInt64", "VK_KHR_shader_clock", "shaderDeviceClock"],
    ),
    ("ps_6_0", "-fspv-reflect", pixel("", ""), ["VK_GOOGLE_hlsl_functionality1"]),
]

# It checks these only with a whole pipeline, or not at all: profile, source, and one of the needs.
UNCHECKED = [
    ("ps_6_0", pixel("RWBuffer<uint> b;", "b[0] = 1"), "fragmentStoresAndAtomics"),
    (
        "vs_6_0",
        "RWByteAddressBuffer b; float4 main() : SV_Position { return b.Load(0); }",
        "vertexPipelineStoresAndAtomics",
    ),
    (
        "ps_6_0",
        "void main([[vk::location(0), vk::index(1)]] out float4 b : SV_Target1) { b = 1; }",
        "dualSrcBlend",
    ),
    (
        "vs_6_0",
        "void main(out float4 d[4] : SV_ClipDistance) { d = (float4[4])1; }",
        "maxClipDistances of 16",
    ),
    ("cs_6_0", compute("", "", "16, 16, 1"), "maxComputeWorkGroupInvocations of 256"),
    (
        "cs_6_0",
        compute("Texture2D t[4];", "o[0] = t[i][i.xx].x"),
        "shaderSampledImageArrayDynamicIndexing",
    ),
    ("cs_6_0", compute("", "o[0] = WaveActiveAllEqual((int64_t)o[i])"), EXTENDED_TYPES),
    ("cs_6_0", compute("", "o[0] = WaveActiveSum((int64_t2)o[i]).y"), EXTENDED_TYPES),
    (
        "ms_6_5",
        """struct V { float4 p : SV_Position; }; [outputtopology("line")] [numthreads(1, 1, 1)]
        void main(out vertices V v[2], out indices uint2 i[1]) { SetMeshOutputCounts(0, 0); }""",
        "meshShader",
    ),
    (
        "as_6_5",
        compute("struct P { uint x; }; groupshared P p;", "DispatchMesh(1, 1, 1, p)"),
        "taskShader",
    ),
    (
        "cs_6_5",
        compute(
            "RaytracingAccelerationStructure s;",
            "RayQuery<0> q; q.TraceRayInline(s, 0, 1, (RayDesc)0); o[0] = q.Proceed()",
        ),
        "accelerationStructure",
    ),
    ("vs_6_4", "uint main() : SV_ShadingRate { return 1; }", "primitiveFragmentShadingRate"),
    (
        "ps_6_0",
        "[[vk::early_and_late_tests]] float4 main() : SV_Target { return 0; }",
        "shaderEarlyAndLateFragmentTests",
    ),
]

MEMBERS = ["float", "float2", "float3", "float2x2", "row_major float2x3", "Pair", "double"]


class Needs(CommandTest):
    def needs(self, profile, flags, source, module="a.spv"):
        self.write("a.hlsl", source)
        command = ["explain", "-spirv", "-T", profile, *flags.split(), "a.hlsl", "-Fo", module]
        return listed_needs(self.succeed(*command))

    def test_a_device_with_these_alone_takes_the_shader_and_one_with_less_does_not(self):
        enough, too_little = [], []
        for index, (profile, flags, source, wanted) in enumerate(CHECKED):
            module = self.folder / f"{index}.spv"
            self.assertEqual(self.needs(profile, flags, source, module), wanted)
            enough.append((module, wanted))
            if wanted:
                too_little.append((module, wanted[:-1]))
        answers = try_on_bare_devices(enough + too_little)
        self.assertEqual(answers[: len(enough)], [{"messages": [], "lacks": []}] * len(enough))
        for job, answer in zip(too_little, answers[len(enough) :], strict=True):
            self.assertTrue(answer["messages"], job)

    def test_what_only_a_pipeline_would_show(self):
        for profile, source, wanted in UNCHECKED:
            self.assertIn(wanted, self.needs(profile, VULKAN_1_2, source))

    def test_a_buffer_that_is_only_read_needs_no_stores(self):
        self.assertEqual(
            self.needs("ps_6_0", "", pixel("ByteAddressBuffer b;", "return b.Load(0)")), []
        )

    def test_the_layout_rule_is_the_strictest_that_spirv_val_accepts(self):
        rules = {"scalarBlockLayout": "--scalar-block-layout", RELAXED: "--relax-block-layout"}
        buffers = [
            "ConstantBuffer<S> b;",
            "struct Two { S s[2]; }; [[vk::push_constant]] Two two; static S b = two.s[1];",
        ]
        seen = set()
        for index, (first, second) in enumerate(itertools.product(MEMBERS, repeat=2)):
            struct = (
                f"struct Pair {{ float a, b; }}; struct S {{ {first} x; {second} y; float z; }};"
            )
            flag = "-fvk-use-dx-layout" if index % 3 else "-fvk-use-scalar-layout"
            needs = self.needs("cs_6_0", flag, compute(struct + buffers[index % 2], "o[0] = b.z"))
            listed = next((rule for need, rule in rules.items() if need in needs), "")
            accepted = (
                rule
                for rule in ["", *reversed(rules.values())]
                if not run(
                    "spirv-val", "--target-env", "vulkan1.0", *rule.split(), self.folder / "a.spv"
                ).returncode
            )
            # spirv-val overlooks a member in the padding of a matrix, which Vulkan's text forbids.
            if "x2" not in first + second or listed != "--scalar-block-layout":
                self.assertEqual(listed, next(accepted), (struct, flag, index % 2))
            seen.add(listed)
        self.assertEqual(len(seen), 3)
