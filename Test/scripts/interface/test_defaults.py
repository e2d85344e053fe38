"""With no -spirv, a module is one that Vulkan can use as it is. With it, the choices are DXC's."""

import re
import unittest

from harness.command import CommandTest
from harness.compiler import diagnostics, hlsl, reflection, succeed

LOADS = "float4 main(uint i : I) : SV_Target { return %s; }"
CLASH = "cbuffer C : register(b0) { float4 c; }; Texture2D t : register(t0);" + (
    LOADS % "c * t.Load(0)"
)
HULL = """
    struct Levels { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; };
    Levels levels() { return (Levels)1; }
    [domain("tri")] [outputcontrolpoints(3)] [patchconstantfunc("levels")] %s
    float4 main() : A { return 0; }"""
UNUSABLE = {
    "array-bounds": [
        ("ps", "Texture2D t[2];" + LOADS % "t[2].Load(0)"),
        ("ps", "float4 rows[2];" + LOADS % "rows[2].x"),
    ],
    "binding-clash": [("ps", CLASH)],
    "missing-attachment-index": [("ps", "SubpassInput s;" + LOADS % "s.SubpassLoad()")],
    "post-depth-coverage": [("ps", "[[vk::post_depth_coverage]]" + LOADS % "1")],
    "packed-mismatch": [("vs", "void main(out float2 a : A, out uint2 b : B) { a = b = 1; }")],
    "texel-offset": [("ps", "Texture2D t; SamplerState s;" + LOADS % "t.Sample(s, 0, 9)")],
    "tessellation": [
        ("hs", HULL % '[outputtopology("triangle_cw")]'),
        ("hs", HULL % '[outputtopology("line")] [partitioning("integer")]'),
    ],
}


def formats(shader):
    """The format of each image variable, by its name."""
    text = shader.text()
    definitions = dict(re.findall(r"(%\w+) = Op(.*)", text))

    def format_of(definition):
        if definition.startswith("TypeImage"):
            return definition.split()[-1]
        inner = re.search(r"%\w+", definition)
        return format_of(definitions[inner[0]]) if inner else None

    variables = re.findall(r"%(\w+) = Op(Variable .*) UniformConstant", text)
    return {name: format_of(definition) for name, definition in variables}


class Unusable(CommandTest):
    def test_it_is_an_error_unless_dxcs_choices_are_asked_for(self):
        for group, cases in UNUSABLE.items():
            for stage, source in cases:
                with self.subTest(source):
                    self.write("a.hlsl", source)
                    flags = ["-T", f"{stage}_6_0", "-pack-optimized", "a.hlsl", "-Fo", "a.spv"]
                    for quiet in [], ["-w"]:
                        self.refuse(1, flags + quiet, "error: ", f"[-W{group}]")
                    self.assertNotIn("a.spv", self.files())
                    self.refuse(0, [*flags, "-spirv"], "warning: ", f"[-W{group}]")
                    self.assertEqual(self.refuse(0, ["as-dxc", "-spirv", *flags]), "")
                    (self.folder / "a.spv").unlink()

    def test_under_dxcs_name_a_flag_brings_a_warning_of_ours(self):
        self.write("a.hlsl", CLASH)
        command = ["as-dxc", "-spirv", "-T", "ps_6_0", "a.hlsl", "-Fo", "a.spv"]
        self.refuse(0, [*command, "-Wbinding-clash"], "warning: 't' has the same binding")

    def test_a_stand_in_compiles_what_dxc_refuses(self):
        self.write(
            "a.hlsl", "void f() { if (false) f(); } [numthreads(1, 1, 1)] void main() { f(); }"
        )
        command = ["as-dxc", "-spirv", "-WX", "-T", "cs_6_0", "a.hlsl", "-Fo", "a.spv"]
        self.assertEqual(self.refuse(0, command), "")
        self.refuse(1, [*command, "-Werror=not-dxc"], "recursive")


class Bindings(unittest.TestCase):
    def test_the_error_names_each_way_out(self):
        _, said = diagnostics(CLASH, "ps")
        for way in "--bindings=unique", "-fvk-t-shift 1 all", "-spirv":
            self.assertIn(way.split()[0], said)
            self.assertEqual(diagnostics(CLASH, "ps", *way.split())[0], 0)

    def test_what_may_share_a_binding(self):
        texture, sampler = "Texture2D t : register(t1);", "SamplerState s : register(s1);"
        stated = "[[vk::binding(1)]]"
        for declarations, value, may_share in [
            (texture + sampler, "t.Sample(s, 0)", True),
            (sampler + texture, "t.Sample(s, 0)", True),
            (texture + sampler + "Texture2D u : register(t1);", "t.Sample(s, 0)", True),
            (texture + sampler + "Texture2D u : register(t1);", "t.Sample(s, 0) + u[0..xx]", False),
            (
                texture + sampler + "SamplerState r : register(s1);",
                "t.Sample(s, t.Sample(r, 0).x)",
                False,
            ),
            (sampler + "Buffer<float> b : register(t1); Texture2D t;", "t.Sample(s, b[0])", False),
            (f"{stated} Texture2D t; {stated} Texture3D u;", "t.Load(0) + u.Load(0)", True),
            (f"{stated} Texture2D t; {stated} ByteAddressBuffer b;", "t.Load(b.Load(0))", False),
            (
                f"{stated} Texture2D t[]; {stated} ByteAddressBuffer b[];",
                "t[0].Load(b[1].Load(0))",
                True,
            ),
        ]:
            with self.subTest(declarations, value=value):
                status, said = diagnostics(declarations + LOADS % value, "ps")
                self.assertEqual((status, "same binding" in said), (not may_share,) * 2, said)


class Formats(unittest.TestCase):
    IMAGES = """
        RWTexture2D<unorm float4> colour; RWTexture2D<uint> flags; RWBuffer<uint64_t> wide;
        [[vk::image_format("rg16f")]] RWTexture2D<float2> stated; Buffer<float2> read;
        [numthreads(1, 1, 1)] void main(uint2 at : SV_DispatchThreadID) {
            colour[at] = wide[0] = flags[at] = 1; stated[at] = read[0];
        }"""

    def test_a_format_is_unknown_where_the_texel_does_not_fix_it(self):
        wanted = dict.fromkeys(["colour", "flags", "read"], "Unknown")
        wanted |= {"wide": "R64ui", "stated": "Rg16f"}
        self.assertEqual(formats(hlsl(self.IMAGES, "cs")), wanted)

    def test_dxcs_guesses(self):
        wanted = {"colour": "Rgba32f", "flags": "R32ui", "read": "Rg32f"}
        wanted |= {"wide": "R64ui", "stated": "Rg16f"}
        self.assertEqual(formats(hlsl(self.IMAGES, "cs", "-spirv")), wanted)

    def test_dxc_guesses_16_bits_for_a_half_of_any_width(self):
        source = """
            RWTexture2D<half4> colour; RWTexture2D<min16float2> pair; RWTexture2D<min16uint> count;
            [numthreads(1, 1, 1)] void main(uint2 at : SV_DispatchThreadID) {
                colour[at] = 1; pair[at] = 2; count[at] = 3;
            }"""
        wanted = {"colour": "Rgba16f", "pair": "Rg16f", "count": "R16ui"}
        for flags in [], ["-enable-16bit-types"]:
            self.assertEqual(formats(hlsl(source, "cs", "-spirv", *flags)), wanted, flags)

    def test_only_the_images_that_an_atomic_reaches_get_its_format(self):
        source = """
            RWTexture2D<uint> left, right, plain; RWBuffer<int> many[4];
            void count(RWTexture2D<uint> image) { InterlockedAdd(image[uint2(0, 0)], 1); }
            [numthreads(2, 1, 1)] void main(uint i : SV_GroupIndex) {
                RWTexture2D<uint> chosen = left;
                if (i) chosen = right;
                count(chosen);
                plain[i.xx] = left[i.xx] + many[0][1];
                InterlockedMin(many[NonUniformResourceIndex(i)][0], -1);
                RWTexture2D<int> heaped = ResourceDescriptorHeap[0];
                InterlockedOr(heaped[i.xx], heaped[1..xx]);
            }"""
        wanted = {"left": "R32ui", "right": "R32ui", "plain": "Unknown", "many": "R32i"}
        wanted["ResourceDescriptorHeap"] = "R32i"
        for flags in [], ["-O0"], ["-spirv", "-fspv-use-unknown-image-format"]:
            self.assertEqual(formats(hlsl(source, "cs", *flags)), wanted)
        left = reflection(source, "cs")["resources"][0]
        self.assertEqual((left["format"], left["formatGuessed"]), ("r32ui", False))


class Targets(CommandTest):
    RELAXED = "struct S { float a; float3 b; }; RWStructuredBuffer<S> s;" + LOADS % "s[i].b.x"

    def test_the_default_layout_is_valid_for_the_default_target(self):
        code = hlsl(self.RELAXED, "ps").code
        self.assertEqual(code[4:8], bytes([0, 3, 1, 0]))
        succeed("spirv-val", "--target-env", "vulkan1.1", "-", stdin=code)

    def test_spirv_changes_only_the_default(self):
        named = "-fspv-target-env=vulkan1.2"
        for flags, minor in (["-spirv"], 0), (["-spirv", named], 5), ([named, "/spirv"], 5):
            self.assertEqual(hlsl(self.RELAXED, "ps", *flags).code[5], minor)

    def test_dxc_has_buffer_blocks_for_as_long_as_spirv_does(self):
        for flags, has in [
            ("-fspv-target-env=vulkan1.1", False),
            ("-fspv-target-env=vulkan1.1 -spirv", True),
            ("-fspv-target-env=vulkan1.1spirv1.4 -spirv", False),
        ]:
            self.assertEqual("BufferBlock" in hlsl(self.RELAXED, "ps", *flags.split()).text(), has)

    def test_every_capability_is_declared(self):
        source = "TextureCubeArray t; SamplerState s;" + LOADS % "t.Sample(s, 0)"
        self.assertIn("SampledCubeArray", hlsl(source, "ps").text())
        self.assertNotIn("SampledCubeArray", hlsl(source, "ps", "-spirv").text())

    def test_one_spirv_serves_a_list_of_any_syntax(self):
        self.write("a.hlsl", CLASH)
        self.write("list", "-T ps_6_0 a.hlsl -Fo a.spv\nglslang -V -S frag -e main a.hlsl -o b.spv")
        self.refuse(0, ["batch", "list", "--", "-spirv"], "2 compiled")
