"""Shader Model 6.7's texture operations: offsets that vary, and GatherRaw."""

import tempfile
import unittest
from pathlib import Path

from harness.compiler import HLSPV, diagnostics, hlsl, succeed
from harness.gpu import Buffer, Image, Sampler, Texture, dispatch, draw, floats, ints, require


class Offsets(unittest.TestCase):
    def test_a_load_takes_the_low_four_bits_of_any(self):
        source = """
            Texture2DArray<int> layers; StructuredBuffer<int2> offsets; RWStructuredBuffer<int> got;
            [numthreads(3, 1, 1)] void main(uint id : SV_GroupIndex) {
                got[id] = layers.Load(int4(1, 1, 1, 0), offsets[id]);
            }"""
        layers = Texture(3, 3, ints(*range(18)), texel="i", shape="2DArray", depth=2)
        out = Buffer(12)
        offsets = Buffer(ints(1, 0, -1, 1, 15, 16))
        dispatch(hlsl(source, "cs_6_7"), {0: layers, 1: offsets, 2: out})
        self.assertEqual(out.ints(), [14, 15, 12])
        self.assertIn("Shader Model 6.7", diagnostics(source, "cs_6_6")[1])

    def test_a_constant_past_four_bits_gets_one_warning(self):
        for statement, warnings in [
            ("c = t.Sample(s, uv, int2(-8, 7));", 0),
            ("c = t.Sample(s, uv, int2(0, 8));", 1),
            ("c = t.SampleGrad(s, uv, uv, uv, int2(-9, 0));", 1),
            ("c = t.Load(int3(uv, 0), 8);", 1),
            ("c = row.Sample(s, uv.x, -9);", 1),
            ("c = t.Gather(s, uv, int2(31, -32));", 0),
            ("[unroll] for (int i = -8; i < 8; i++) c += t.Sample(s, uv, i);", 0),
            ("[unroll] for (int i = -12; i < 12; i++) c += t.Sample(s, uv, i);", 1),
        ]:
            source = f"""Texture2D t; Texture1D row; SamplerState s;
                float4 main(float2 uv : A) : SV_Target {{ float4 c = 0; {statement} return c; }}"""
            for level in ("-O0", "-O3"):
                with self.subTest(statement, level=level):
                    status, said = diagnostics(source, "ps", "-spirv", "-WX", level)
                    self.assertEqual((status, said.count("[-Wtexel-offset]")), (0, warnings), said)

    def test_a_sample_needs_a_flag(self):
        source = """Texture2D t; SamplerState s;
            float4 main(float2 uv : A, int2 o : B) : SV_Target { return t.Sample(s, uv, o); }"""
        self.assertIn("--variable-texel-offsets", diagnostics(source, "ps_6_7")[1])
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "a.hlsl").write_text(source)
            flags = ["-T", "ps_6_7", "--variable-texel-offsets", "a.hlsl"]
            succeed(HLSPV, *flags, "-Fo", "a.spv", cwd=folder)
            rule = ["--target-env", "vulkan1.1", "--allow-offset-texture-operand"]
            succeed("spirv-val", *rule, "a.spv", cwd=folder)
            self.assertIn(b"maintenance8", succeed(HLSPV, "explain", *flags, cwd=folder))

    def test_a_sample_takes_the_low_four_bits_of_any(self):
        require("VK_KHR_maintenance8")
        source = """
            Texture2D<float> t; SamplerState s; StructuredBuffer<int2> offsets;
            float4 corner(uint v : SV_VertexID) : SV_Position {
                return float4(v & 1 ? 3 : -1, v & 2 ? 3 : -1, 0, 1);
            }
            float4 main(float4 at : SV_Position) : SV_Target {
                int2 o = offsets[at.x];
                float2 uv = 1.5 / 4;
                return float4(t.Sample(s, uv, o), t.SampleLevel(s, uv, 0, o),
                              t.SampleGrad(s, uv, 0, 0, o), t.SampleBias(s, uv, 0, o));
            }"""
        shaders = [
            hlsl(source, "vs_6_7", entry="corner"),
            hlsl(source, "ps_6_7", "--variable-texel-offsets"),
        ]
        grid = Texture(4, 4, floats(*(x + 10 * y for y in range(4) for x in range(4))), texel="f")
        offsets = Buffer(ints(1, 0, -1, 2, 15, 16, 2, -1))
        picture = Image(4)
        draw(shaders, picture, bindings={0: grid, 1: Sampler(), 2: offsets})
        self.assertEqual(picture.texels(), [(texel,) * 4 for texel in (12, 30, 10, 3)])


class GatherRaw(unittest.TestCase):
    def test_it_gives_four_whole_texels(self):
        source = """
            Texture2D<uint> t; SamplerState s; RWStructuredBuffer<uint4> got;
            [numthreads(1, 1, 1)] void main() { got[0] = t.GatherRaw(s, 0.5); }"""
        out = Buffer(16)
        texture = Texture(2, 2, ints(1, 2, 3, -4), texel="I")
        dispatch(hlsl(source, "cs_6_7"), {0: texture, 1: Sampler(), 2: out})
        self.assertEqual(out.ints(), [3, -4, 2, 1])

    def test_a_texel_must_be_one_unsigned_integer(self):
        for texel in ["float", "int", "uint2"]:
            source = f"""Texture2D<{texel}> t; SamplerState s;
                float4 main() : SV_Target {{ return t.GatherRaw(s, 0.5); }}"""
            self.assertIn("one unsigned integer", diagnostics(source, "ps_6_7")[1])
