"""Runs the methods of textures on a 4 by 4 image whose texel at (x, y) is (10y + x, x, y, 1)."""

import unittest

from harness.compiler import as_glslang, hlsl
from harness.gpu import (
    Buffer,
    Combined,
    Image,
    Sampler,
    StorageTexelBuffer,
    TexelBuffer,
    Texture,
    dispatch,
    draw,
    floats,
    ints,
)

TEXELS = floats(*(c for y in range(4) for x in range(4) for c in (10 * y + x, x, y, 1)))
DEPTHS = floats(*(i / 16 for i in range(16)))

COVER = """
    float4 main(uint id : SV_VertexID) : SV_Position {
        return float4(id == 1 ? 3 : -1, id == 2 ? 3 : -1, 0, 1);
    }"""


class Textures(unittest.TestCase):
    def test_reads(self):
        expected = {
            "image.SampleLevel(nearest, inside, 0)": (21, 1, 2, 1),
            "image.SampleLevel(nearest, inside, 0, int2(1, -2))": (2, 2, 0, 1),
            "image.SampleGrad(nearest, inside, 0, 0)": (21, 1, 2, 1),
            "combined.SampleLevel(inside, 0)": (21, 1, 2, 1),
            "image.Load(int3(3, 1, 0))": (13, 3, 1, 1),
            "image.Load(int3(3, 1, 0), int2(-1, 1))": (22, 2, 2, 1),
            "image[uint2(0, 3)]": (30, 0, 3, 1),
            "image.mips[0][uint2(2, 3)]": (32, 2, 3, 1),
            "image.Gather(nearest, corner)": (10, 11, 1, 0),
            "image.GatherBlue(nearest, corner, int2(0, 1))": (2, 2, 1, 1),
            "image.GatherRed(nearest, corner, 0, 1, 2, int2(3, 0))": (0, 11, 22, 3),
            # With an offset that varies, component i is that of the gather at offset i, as in DXC.
            "image.GatherRed(nearest, corner, 0, one, 2, int2(3, 0))": (10, 22, 23, 3),
            "depth.GatherCmp(less, corner, 0.2)": (1, 1, 0, 0),
            "depth.SampleCmpLevelZero(less, inside, 0.5)": (1, 1, 1, 1),
            "depth.SampleCmpLevel(less, inside, 0.6, 0)": (0, 0, 0, 0),
            "typed[1].xyxy + typed.Load(0).x": (4, 5, 4, 5),
            "(image.GetDimensions(0, size.x, size.y, size.z), size)": (4, 4, 1, 0),
            "(typed.GetDimensions(size.w), size)": (4, 4, 1, 2),
        }
        stores = "\n".join(f"results[{i}] = {text};" for i, text in enumerate(expected))
        source = f"""
            RWStructuredBuffer<float4> results : register(u0);
            Texture2D image : register(t1);
            Texture2D<float> depth : register(t2);
            SamplerState nearest : register(s3);
            SamplerComparisonState less : register(s4);
            vk::SampledTexture2D<float4> combined : register(t5);
            Buffer<int2> typed : register(t6);
            [numthreads(1, 1, 1)] void main(uint lane : SV_GroupIndex) {{
                float2 inside = float2(1.5, 2.5) / 4, corner = 0.25;
                int2 one = lane + 1;
                float4 size = 0;
                {stores}
            }}"""
        results = Buffer(16 * len(expected))
        image = Texture(4, 4, TEXELS)
        bindings = {
            0: results,
            1: image,
            2: Texture(4, 4, DEPTHS, texel="depth"),
            3: Sampler(),
            4: Sampler(compares=True),
            5: Combined(image, Sampler()),
            6: TexelBuffer(ints(1, 2, 3, 4), texel="2i"),
        }
        dispatch(hlsl(source, "cs_6_8"), bindings)
        values = results.floats()
        found = {text: tuple(values[4 * i : 4 * i + 4]) for i, text in enumerate(expected)}
        self.assertEqual(found, expected)

    def test_writes(self):
        source = """
            RWTexture2DArray<float4> layers : register(u0);
            RWBuffer<uint> typed : register(u1);
            [numthreads(1, 1, 1)] void main() {
                layers[uint3(0, 0, 1)] = layers[uint3(0, 0, 0)].wzyx;
                layers[uint3(0, 0, 0)].yw += 10;
                uint3 size;
                layers.GetDimensions(size.x, size.y, size.z);
                typed[1] += size.z + typed.Load(0);
            }"""
        layers = Image(1, 1, floats(1, 2, 3, 4, 0, 0, 0, 0), shape="2DArray", depth=2)
        typed = StorageTexelBuffer(ints(10, 100), texel="I")
        dispatch(hlsl(source, "cs"), {0: layers, 1: typed})
        self.assertEqual(layers.texels(), [(1, 12, 3, 14), (4, 3, 2, 1)])
        self.assertEqual(typed.uints(), [10, 112])

    def test_derivatives_and_clipping(self):
        source = """
            Texture2D image : register(t0);
            SamplerState nearest : register(s1);
            float4 main(float4 position : SV_Position) : SV_Target {
                float2 uv = position.xy / 4;
                float texel = image.Sample(nearest, uv).x;
                float level = image.CalculateLevelOfDetailUnclamped(nearest, uv * 4);
                float4 result = {texel, ddy_fine(texel), fwidth(texel), round(level)};
                clip(float2(3, 2) - position.xy);
                return result;
            }"""
        picture = Image(4, 4)
        bindings = {0: Texture(4, 4, TEXELS), 1: Sampler()}
        draw([hlsl(COVER, "vs"), hlsl(source, "ps")], picture, bindings=bindings)
        expected = [
            (10 * y + x, 10, 11, 2) if x < 3 and y < 2 else (0, 0, 0, 0)
            for y in range(4)
            for x in range(4)
        ]
        self.assertEqual(picture.texels(), expected)

    def test_direct3d_9(self):
        source = """
            sampler2D image : register(s0);
            float4 main() : COLOR {
                float2 inside = float2(1.5, 2.5) / 4;
                return float4(tex2D(image, inside).x, tex2Dproj(image, float4(inside, 0, 0.5)).x,
                              tex2Dlod(image, float4(inside.yx, 9, 0)).x,
                              tex2Dbias(image, 0.1).w + tex2D(image, inside, 0, 0).y);
            }"""
        shader = as_glslang(source, "ps", "--hlsl-dx9-compatible")
        picture = Image(1, 1)
        bindings = {0: Combined(Texture(4, 4, TEXELS), Sampler())}
        draw([hlsl(COVER, "vs"), shader], picture, bindings=bindings)
        self.assertEqual(picture.texels(), [(21, 13, 12, 2)])


class PartsOfTexels(unittest.TestCase):
    """A store to a part keeps the rest. `i` is 1, though not a constant."""

    def written(self, compile_, declarations, statements):
        source = f"""{declarations} RWTexture2D<T> image : register(u0);
            [numthreads(1, 1, 1)] void main(uint t : SV_GroupIndex) {{
                uint i = t + 1;
                const uint2 at = 0, next = uint2(1, 0);
                {statements}
            }}"""
        image = Image(2, 1, floats(1, 2, 3, 4, 5, 6, 7, 8))
        dispatch(compile_(source, "cs"), {0: image})
        return image.texels()

    def test_a_component_by_a_variable_index(self):
        statements = "image[at][i] += 20; image[next].zx[i] = image[at][i + 1];"
        texels = self.written(hlsl, "typedef float4 T;", statements)
        self.assertEqual(texels, [(1, 22, 3, 4), (3, 6, 7, 8)])

    def test_a_member_of_a_struct(self):
        statements = "image[at].a = image[next].b[i]; image[next].b[i] = 40; image[next].a.y++;"
        texels = self.written(as_glslang, "struct T { float2 a; float b[2]; };", statements)
        self.assertEqual(texels, [(8, 8, 3, 4), (5, 7, 7, 40)])

    def test_a_part_of_a_matrix_in_a_struct(self):
        statements = "image[at].m[i][t] = 30; image[next].m._12_22 = image[at].m[t];"
        texels = self.written(as_glslang, "struct T { float2x2 m; };", statements)
        self.assertEqual(texels, [(1, 2, 30, 4), (5, 1, 7, 2)])
