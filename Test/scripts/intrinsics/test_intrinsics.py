"""Runs the intrinsics that compute, and compares them with Python's arithmetic."""

import math
import struct
import unittest

from harness.compiler import hlsl
from harness.gpu import Buffer, Image, dispatch, draw, floats, ints

VULKAN_1_2 = "-fspv-target-env=vulkan1.2"
NONE = 0xFFFFFFFF


def evaluate(scalar, declarations, expressions, inputs, *flags, lanes=1):
    """Each lane's values of the expressions. Inputs come from a buffer, so that nothing folds."""
    count = len(expressions)
    stores = "\n".join(f"results[lane * {count} + {i}] = {e};" for i, e in enumerate(expressions))
    source = f"""
        ByteAddressBuffer inputs : register(t0);
        RWStructuredBuffer<{scalar}> results : register(u1);
        [numthreads({lanes}, 1, 1)] void main(uint lane : SV_GroupIndex) {{
            {declarations}
            {stores}
        }}"""
    results = Buffer(4 * count * lanes)
    dispatch(hlsl(source, "cs", *flags), {0: Buffer(inputs), 1: results})
    values = results.unpack({"float": "f", "int": "i", "uint": "I"}[scalar])
    return {expression: values[i::count] for i, expression in enumerate(expressions)}


def reverse(value, width):
    return int(f"{value:0{width}b}"[::-1], 2)


class Arithmetic(unittest.TestCase):
    def check(self, scalar, declarations, inputs, expected, *flags):
        found = evaluate(scalar, declarations, list(expected), inputs, *flags)
        for expression, value in expected.items():
            with self.subTest(expression):
                delta = 1e-3 * max(1, abs(value)) if scalar == "float" else 0
                self.assertAlmostEqual(found[expression][0], value, delta=delta)

    def test_reals(self):
        x, y, z = 0.625, -2.5, 7.0
        names = "sin cos tan asin acos atan sinh cosh tanh sqrt exp log log2 log10 degrees radians"
        expected = {f"{name}(x)": getattr(math, name)(x) for name in names.split()}
        expected |= {
            "abs(y)": 2.5,
            "sign(y)": -1,
            "ceil(y)": -2,
            "floor(y)": -3,
            "trunc(y)": -2,
            "round(y)": -2,
            "frac(y - x)": 0.875,
            "rcp(y)": 1 / y,
            "rsqrt(z)": z**-0.5,
            "exp2(y)": 2**y,
            "pow(z, x)": z**x,
            "atan2(y, z)": math.atan2(y, z),
            "fmod(-z, -y)": math.fmod(-z, -y),
            "ldexp(x, y)": x * 2**y,
            "mad(x, y, z)": x * y + z,
            "clamp(z, y, x)": x,
            "saturate(y) + 2 * saturate(z)": 2,
            "lerp(y, z, x)": y + (z - y) * x,
            "step(x, z) + 2 * step(x, y)": 1,
            "smoothstep(0, 1, x)": x * x * (3 - 2 * x),
            "frexp(z, first)": 0.875,
            "first": 3,
            "modf(y, second)": -0.5,
            "second": -2,
            "(sincos(x, first, second), first / second)": math.tan(x),
        }
        declarations = """
            float3 v = inputs.Load<float3>(0);
            float x = v.x, y = v.y, z = v.z, first, second;"""
        self.check("float", declarations, floats(x, y, z), expected)

    def test_special_values(self):
        declarations = """
            float4 v = inputs.Load<float4>(0);
            int4 weights = {1, 2, 4, 8};"""
        expected = {
            "dot(isnan(v), weights)": 1,
            "dot(isinf(v), weights)": 2,
            "dot(isfinite(v), weights)": 12,
            "dot(isnormal(v), weights)": 8,
            "min(v.x, v.w)": 3,
            "max(v.w, v.x)": 3,
            "saturate(v.x)": 0,
        }
        self.check("int", declarations, floats(math.nan, -math.inf, 0, 3), expected)

    def test_vectors_and_matrices(self):
        declarations = """
            float3 a = inputs.Load<float3>(0), b = inputs.Load<float3>(12);
            float2x3 m = {a, b};
            float3 up = {0, 1, 0};
            float2x3 whole;"""
        expected = {
            "dot(a, b)": 12,
            "length(a)": math.sqrt(14),
            "distance(a, b)": math.sqrt(67),
            "normalize(a).z": 3 / math.sqrt(14),
            "cross(a, b).x": 27,
            "reflect(b, up).y": 5,
            "refract(-up, up, a.x / 2).y": -1,
            "faceforward(a, b, up).z": 3,
            "dst(a.xyzx, b.xyzx).y": -10,
            "lit(a.y, a.z, a.y).z": 9,
            "lit(b.y, a.z, a.y).z": 0,
            "mul(m, a).y": 12,
            "mul(a.xy, m).z": 15,
            "mul(m, transpose(m))._m11": 77,
            "transpose((int2x3)m)._m21": 6,
            "mul(a.y, m)._m12": 12,
            "mul(a, b)": 12,
            "determinant((float2x2)m)": -13,
            "abs(m)._m11": 5,
            "max(m, 2)._m00": 2,
            "select(m < 0, 9, m)._m11": 9,
            "modf(m / 4, whole)._m12": 0.5,
            "whole._m11": -1,
            "all(m) + 2 * all(m > 0) + 4 * any(m < 0)": 5,
            "and(a > 1, b > 0).z + 2 * or(a > 2, b > 0).y": 1,
        }
        self.check("float", declarations, floats(1, 2, 3, 4, -5, 6), expected)

    def test_words(self):
        word = 0x80F27A10
        signed = list(struct.unpack("4b", ints(word)))
        unsigned = list(ints(word))
        expected = {
            "countbits(u)": word.bit_count(),
            "firstbithigh(u)": 31,
            "firstbithigh(i)": 30,
            "firstbithigh(0x80000000)": 31,
            "firstbitlow(u)": 4,
            "firstbitlow(u & 1)": NONE,
            "reversebits(u)": reverse(word, 32),
            "abs(i)": 2**32 - word,
            "abs(u)": word,
            "sign(i) + 2 * sign(u)": 1,
            "min(i, 1)": word,
            "min(u, 1)": 1,
            "asuint(asfloat(i))": word,
            "f32tof16(f16tof32(u.xx)).y": word & 0xFFFF,
            "f16tof32(u)": int(struct.unpack("e", ints(word)[:2])[0]),
            "D3DCOLORtoUBYTE4(unpack_u8u32(u) / 255.0).x": unsigned[2],
            "unpack_s8s32(u).z": signed[2] & NONE,
            "pack_u8(unpack_u8u32(u).wzyx)": int.from_bytes(ints(word), "big"),
            "pack_clamp_u8(unpack_s8s32(u) * 4)": 0x0000FF40,
            "pack_clamp_s8(unpack_s8s32(u) * 4)": 0x80C87F40,
            "AddUint64(uint2(u, 1), uint2(u, 2)).y": 4,
            "msad4(u & 0xFFFF00FF, uint2(0x04030201, 0x08070605), 100).z": 100
            + sum(abs(unsigned[k] - (3 + k)) for k in (0, 2, 3)),
            "dot4add_i8packed(u, u, 1)": 1 + sum(byte * byte for byte in signed),
            "dot4add_u8packed(u, u, 1)": 1 + sum(byte * byte for byte in unsigned),
        }
        declarations = "uint u = inputs.Load(0); int i = u;"
        self.check("uint", declarations, ints(word), expected, "-fspv-target-env=vulkan1.3")

    def test_narrow_and_wide(self):
        wide = 0xFFF0_0000_0000_C200
        declarations = """
            uint64_t u = inputs.Load<uint64_t>(0);
            int16_t narrow = (int16_t)u;
            uint low, high;"""
        expected = {
            "countbits(u)": wide.bit_count(),
            "countbits(narrow)": 3,
            "firstbithigh(u)": 63,
            "firstbithigh((int64_t)u)": 51,
            "firstbithigh(u & 0xFFFF)": 15,
            "firstbithigh(u & 1)": NONE,
            "firstbithigh(narrow)": 13,
            "firstbitlow(u)": 9,
            "firstbitlow(u >> 16)": 36,
            "uint(reversebits(u))": reverse(wide, 64) & NONE,
            "uint(reversebits(u) >> 32)": reverse(wide, 64) >> 32,
            "reversebits(narrow)": reverse(0xC200, 16),
            "-asfloat16(narrow)": 3,
            "asuint16(asfloat16(narrow) * -2)": 0x4600,
            "dot2add(asfloat16(narrow), asfloat16(narrow), 1)": 19,
            "(asuint(asdouble(narrow & 0, 0x40080000) * 2, low, high), high)": 0x40180000,
            "uint(fma(double(narrow & 0x200), 2, 1))": 1025,
        }
        flags = ["-enable-16bit-types", VULKAN_1_2]
        self.check("uint", declarations, struct.pack("Q", wide), expected, *flags)


class Waves(unittest.TestCase):
    def test_one_quad(self):
        expected = {
            "WaveGetLaneIndex()": [0, 1, 2, 3],
            "WaveGetLaneCount() >= 4": [1] * 4,
            "WaveIsFirstLane()": [1, 0, 0, 0],
            "WaveActiveAnyTrue(x < 0) + 2 * WaveActiveAllTrue(x < 0)": [1] * 4,
            "WaveActiveBallot(x > 0).x": [0b1101] * 4,
            "WaveActiveCountBits(x > 0)": [3] * 4,
            "WavePrefixCountBits(x > 0)": [0, 1, 1, 2],
            "WaveActiveAllEqual(int2(x, x < 9)).x": [0] * 4,
            "WaveActiveAllEqual(int2(x, x < 9)).y": [1] * 4,
            "WaveReadLaneFirst(x)": [3] * 4,
            "WaveReadLaneAt(int2x2(0, 0, x, 0), 3 - lane)._m10": [6, 5, -2, 3],
            "WaveActiveSum(x)": [12] * 4,
            "WaveActiveProduct(float(x))": [-180] * 4,
            "WaveActiveMin(x)": [-2] * 4,
            "WaveActiveMin(uint(x))": [3] * 4,
            "WaveActiveMax(x)": [6] * 4,
            "WaveActiveBitAnd(uint(x | 8))": [8] * 4,
            "WaveActiveBitOr(uint(abs(x)))": [7] * 4,
            "WaveActiveBitXor(uint(x))": [3 ^ -2 ^ 5 ^ 6] * 4,
            "WavePrefixSum(x)": [0, 3, 1, 6],
            "WavePrefixProduct(x)": [1, 3, -6, -30],
            "WaveMultiPrefixCountBits(x > 0, lane & 1 ? 0xA : 0x5)": [0, 0, 1, 0],
            "QuadReadAcrossX(x)": [-2, 3, 6, 5],
            "QuadReadAcrossY(x)": [5, 6, 3, -2],
            "QuadReadAcrossDiagonal(x)": [6, 5, -2, 3],
            "QuadReadLaneAt(x, 1)": [-2] * 4,
            "QuadReadLaneAt(x, 3 - lane)": [6, 5, -2, 3],
            "QuadAny(x < 0) + 2 * QuadAll(x < 0)": [1] * 4,
        }
        declarations = "int x = inputs.Load(4 * lane);"
        inputs = ints(3, -2, 5, 6)
        found = evaluate("int", declarations, list(expected), inputs, VULKAN_1_2, lanes=4)
        self.assertEqual(found, expected)


class TessellationFactors(unittest.TestCase):
    def process(self, partitioning):
        """The factors that a patch constant function derives from the edges 0.5, 2.5, 5 and 99."""
        source = f"""
            RWStructuredBuffer<float4> data : register(u0);
            struct Factors {{ float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; }};
            Factors constants() {{
                float4 raw = data[0], edges;
                ProcessTriTessFactorsAvg(raw.xyz, 0.5, data[1].xyz, data[2].x, data[2].y);
                ProcessIsolineTessFactors(raw.w, raw.y, data[2].z, data[2].w);
                Process2DQuadTessFactorsMax(raw, float2(1, 0.25), edges, data[3].xy, data[3].zw);
                ProcessQuadTessFactorsMin(raw.yyzw, 7, edges, data[4].xy, data[4].zw);
                return (Factors)1;
            }}
            void vertex() {{}}
            [domain("tri")] [partitioning("{partitioning}")] [outputtopology("triangle_cw")]
            [outputcontrolpoints(1)] [patchconstantfunc("constants")]
            void hull() {{}}
            [domain("tri")] float4 domain(Factors factors) : SV_Position {{ return 0; }}
            float4 pixel() : SV_Target {{ return 0; }}"""
        stages = {"vs": "vertex", "hs": "hull", "ds": "domain", "ps": "pixel"}
        shaders = [hlsl(source, stage, entry=entry) for stage, entry in stages.items()]
        data = Buffer(floats(0.5, 2.5, 5, 99) + bytes(64))
        draw(shaders, Image(1, 1), vertices=1, patch=1, bindings={0: data})
        return [round(value, 2) for value in data.floats()[4:]]

    def test_each_partitioning(self):
        expected = {
            "integer": [1, 3, 5, 0, 2, 1.42, 64, 3, 5, 16, 5, 16, 3, 3, 2.5, 2.5],
            "pow2": [1, 4, 8, 0, 2, 1.42, 64, 4, 8, 16, 5, 16, 4, 4, 2.5, 2.5],
            "fractional_even": [2, 2.5, 5, 0, 2, 1.58, 64, 2.5, 5, 16, 5, 16] + [2.5] * 4,
            "fractional_odd": [1, 2.5, 5, 0, 2.5, 1.42, 63, 2.5, 5, 15.75, 5, 15.75] + [2.5] * 4,
        }
        for partitioning, factors in expected.items():
            with self.subTest(partitioning):
                self.assertEqual(self.process(partitioning), factors)
