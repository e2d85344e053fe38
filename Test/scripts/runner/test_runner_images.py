"""The runner's instructions on images. Each texel holds its own index, so that a result says which
texels were read. Test/unit/runner_texels.c has the formats and the finer points of filtering."""

import struct
import unittest

from harness.compiler import glslang, hlsl
from harness.cpu import Buffer, Image, Sampler, StorageTexelBuffer, Texture, dispatch
from harness.gpu import floats, ints

LINE_FLAGS = "-O0", "--keep-faults", "-fspv-debug=line"


def counting(width, height=1, **more):
    """`more` has the depth, layers or levels."""
    count = more.get("layers", 1) * sum(
        max(width >> i, 1) * max(height >> i, 1) * max(more.get("depth", 1) >> i, 1)
        for i in range(more.get("levels", 1))
    )
    return Texture(width, height, floats(*range(count)), texel="f", **more)


def run(declaration, body, resource, sampler=None, *flags, threads="1, 1, 1", **more):
    """Returns what the body, which is on line 4, adds to `o`, thread after thread."""
    source = f"""RWStructuredBuffer<float> o : register(u0);
        {declaration} t : register({"u" if declaration.startswith("RW") else "t"}1);
        SamplerState s : register(s2); SamplerComparisonState c : register(s3);
        [numthreads({threads})] void main(uint i : SV_GroupIndex) {{ {body} }}"""
    out, sampler = Buffer(64), sampler or Sampler(mipmaps=True)
    shader = hlsl(source, "cs_6_8", *LINE_FLAGS, *flags)
    dispatch(shader, {0: out, 1: resource, 2: sampler, 3: sampler}, **more)
    return out.unpack("f")


class ImageTest(unittest.TestCase):
    def check(self, declaration, resource, wanted, sampler=None, flags=(), **more):
        """`wanted` maps each expression to its value, or to the list of its components."""
        values, body = [], ""
        for expression, value in wanted.items():
            for k, each in enumerate(value if isinstance(value, list) else [value]):
                body += f"o[{len(values)}] = ({expression}).{'xyzw'[k]};"
                values.append(each)
        got = run(declaration, body, resource, sampler, *flags, **more)
        self.assertEqual(got[: len(values)], values)


class Sampling(ImageTest):
    def test_each_dimension(self):
        linear = Sampler(linear=True)
        for declaration, texture, coordinate, value in [
            ("Texture1D", counting(4), "0.5", 1.5),
            ("Texture1DArray", counting(4, layers=3), "float2(0.5, 2)", 9.5),
            ("Texture2D", counting(4, 4), "float2(0.5, 0.25)", 3.5),
            ("Texture2DArray", counting(4, 4, layers=2), "float3(0.5, 0.25, 1)", 19.5),
            ("Texture3D", counting(2, 2, depth=2), "float3(0.25, 0.75, 0.5)", 4),
            ("TextureCube", counting(2, 2, layers=6), "float3(0, -3, 0)", 13.5),
            ("TextureCubeArray", counting(2, 2, layers=12), "float4(0, 0, 1, 1)", 41.5),
        ]:
            with self.subTest(declaration):
                wanted = {f"t.SampleLevel(s, {coordinate}, 0)": [value, 0, 0, 1]}
                self.check(declaration, texture, wanted, linear)

    def test_explicit_levels_and_offsets(self):
        wanted = {
            "t.SampleLevel(s, 0.01, 1)": 64,
            "t.SampleLevel(s, 0.01, 1.25)": 68,
            "t.SampleLevel(s, 0.01, 1, int2(-1, 2))": 64 + 2 * 4 + 3,
            "t.SampleGrad(s, 0.01, float2(0.25, 0), float2(0, 0.5))": 80,
            "t.SampleGrad(s, 0.01, 0, 0, int2(1, 0), 2)": 81,
        }
        self.check("Texture2D<float>", counting(8, 8, levels=4), wanted)

    def test_implicit_levels(self):
        """Each thread is in the first texel, and the quad's coordinates span two texels."""
        uv = "float2(1.0 * (i & 1) + 0.01, 0.01)"
        texture = counting(2, 2, levels=2)
        wanted = {
            f"t.Sample(s, {uv})": 4,
            f"t.SampleBias(s, {uv}, -0.75)": 1,
            f"t.SampleBias(s, {uv}, -1, 0, 0.5)": 2,
            f"t.CalculateLevelOfDetail(s, {uv} * 4)": 1,
            f"t.CalculateLevelOfDetailUnclamped(s, {uv} * 4)": 3,
        }
        for expression, value in wanted.items():
            body = f"o[i] = {expression};"
            got = run("Texture2D<float>", body, texture, threads="4, 1, 1")
            self.assertEqual(got[:4], [value] * 4, expression)

    def test_comparisons_and_gathers(self):
        wanted = {
            "t.SampleCmpLevelZero(c, 0.5, 6)": 0.5,
            "t.Gather(s, 0.5)": [9, 10, 6, 5],
            "t.GatherAlpha(s, 0.5)": 1,
            "t.GatherCmp(c, 0.5, 5.5)": [1, 1, 1, 0],
            "t.GatherRed(s, 0.5, int2(0, 0), int2(1, 0), int2(-1, 2), int2(2, -1))": [5, 6, 12, 3],
        }
        self.check("Texture2D", counting(4, 4), wanted, Sampler(linear=True, compares=True))

    def test_projection(self):
        source = """#version 450
            layout(binding = 0) buffer B { float o; };
            layout(binding = 1) uniform texture2D t;
            layout(binding = 2) uniform sampler s;
            void main() { o = textureProjLod(sampler2D(t, s), vec3(3.5, 1.5, 4), 0).x; }"""
        out = Buffer(4)
        dispatch(glslang(source, "cs"), {0: out, 1: counting(4, 4), 2: Sampler()})
        self.assertEqual(out.unpack("f"), [7])

    def test_every_texel_is_resident(self):
        body = "uint r; o[0] = t.Load(int3(1, 1, 0), 0, r); o[1] = CheckAccessFullyMapped(r);"
        self.assertEqual(run("Texture2D<float>", body, counting(4, 4))[:2], [5, 1])


class Texels(ImageTest):
    def test_fetches(self):
        wanted = {
            "t.Load(int4(1, 0, 1, 1))": 16 + 2 + 1,
            "t.Load(int4(1, 0, 1, 0), int2(2, 1))": 15,
        }
        self.check("Texture2DArray<float>", counting(4, 2, layers=2, levels=2), wanted)

    def test_sizes(self):
        body = "t.GetDimensions(1, o[0], o[1], o[2], o[3]);"
        for declaration, texture, sizes in [
            ("Texture2DArray", counting(8, 2, layers=5, levels=3), [4, 1, 5, 3]),
            ("Texture3D", counting(2, 4, depth=8, levels=2), [1, 2, 4, 2]),
            ("TextureCubeArray", counting(4, 4, layers=12, levels=2), [2, 2, 2, 2]),
        ]:
            self.assertEqual(run(declaration, body, texture)[:4], sizes, declaration)

    def test_a_write_is_converted(self):
        image = Image(2, 1, bytes(8), texel="4B")
        body = "t[uint2(1, 0)] = float4(2, 0.2, -1, 1); o[0] = t[uint2(1, 0)].x;"
        self.assertEqual(run("RWTexture2D<unorm float4>", body, image)[0], 1)
        self.assertEqual(image.read(), bytes([0, 0, 0, 0, 255, 51, 0, 255]))

    def test_atomics(self):
        buffer = StorageTexelBuffer(ints(10, 5, 2), "i")
        body = """int old; InterlockedAdd(t[0], i, old); o[i] = old;
            InterlockedMin(t[1], 1 - (int)i); InterlockedCompareStore(t[2], i, 7);"""
        self.assertEqual(
            run("RWBuffer<int>", body, buffer, threads="4, 1, 1")[:4], [10, 10, 11, 13]
        )
        self.assertEqual(struct.unpack("3i", buffer.read()), (16, -2, 7))


class Faults(ImageTest):
    def fails(self, message, declaration, body, resource):
        with self.assertRaises(AssertionError) as caught:
            run(declaration, body, resource)
        self.assertIn(message, str(caught.exception))
        return str(caught.exception)

    def test_outside(self):
        image = Image(2, 1, bytes(8), texel="I")
        for message, declaration, body, resource in [
            (
                "a read of texel (4, -1) is outside 't', whose size is 4x2",
                "Texture2D<float>",
                "o[0] = t.Load(int3(4, -1, 0));",
                counting(4, 2),
            ),
            ("mip level 1 is outside", "Texture1D<float>", "o[0] = t.mips[1][0];", counting(4)),
            ("a write of texel (0, 1)", "RWTexture2D<uint>", "t[uint2(0, 1)] = 1;", image),
            ("atomic", "RWTexture2D<uint>", "InterlockedOr(t[uint2(2, 0)], 1);", image),
        ]:
            self.assertIn("test.hlsl:4", self.fails(message, declaration, body, resource))

    def test_outside_as_direct3d_has_it(self):
        image = Image(2, 1, ints(3, 4), texel="I")
        body = "t[uint2(2, 0)] = 1; InterlockedOr(t[uint2(0, 1)], 8); o[0] = 5 + t[uint2(2, 0)];"
        self.assertEqual(run("RWTexture2D<uint>", body, image, checks="d3d")[0], 5)
        self.assertEqual(image.read(), ints(3, 4))

    def test_unset(self):
        unset = "float2 v; v.x = 0; "
        body = unset + "o[0] = t.SampleLevel(s, v, 0);"
        self.fails("unset value decides an image's coord", "Texture2D<float>", body, counting(2, 2))
        image = Image(1, 1, bytes(8), texel="2f")
        self.fails("unset value is written", "RWTexture2D<float2>", unset + "t[0] = v;", image)

    def test_a_race(self):
        image, body = (
            Image(4, 1, bytes(16), texel="f"),
            "t[uint2(i, 0)] = i; %s o[i] = t[uint2(i ^ 1, 0)];",
        )
        with self.assertRaisesRegex(AssertionError, "a race on 't'"):
            run("RWTexture2D<float>", body % "", image, threads="4, 1, 1")
        ordered = body % "DeviceMemoryBarrierWithGroupSync();"
        got = run("RWTexture2D<float>", ordered, image, threads="4, 1, 1")
        self.assertEqual(got[:4], [1, 0, 3, 2])

    def test_refusals(self):
        for message, declaration, body in [
            ("multisampled images are not run", "Texture2DMS<float>", "o[0] = t.Load(0, 0);"),
            ("six square layers", "TextureCube<float>", "o[0] = t.SampleLevel(s, 1, 0);"),
            ("declares it with integers", "Texture2D<uint>", "o[0] = t.Load(0);"),
        ]:
            self.fails(message, declaration, body, counting(2, 2))
