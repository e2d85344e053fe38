"""Layouts and bindings on lavapipe. An input buffer holds at each offset that offset itself, so a
shader that copies a member out tells where it read it."""

import struct
import unittest

from harness.compiler import hlsl, needs_current_tools
from harness.gpu import (
    Buffer,
    Combined,
    Sampler,
    Texture,
    Uniforms,
    dispatch,
    floats,
    ints,
)

OFFSETS = floats(*range(0, 512, 4))
DX, GL, SCALAR = "-fvk-use-dx-layout", "-fvk-use-gl-layout", "-fvk-use-scalar-layout"


def evaluate(declarations, expressions, bindings, *flags, statements="", **more):
    stores = "".join(f"results[{i}] = {text}; " for i, text in enumerate(expressions))
    source = f"""{declarations}
    [[vk::binding(0, 7)]] RWStructuredBuffer<float> results;
    [numthreads(1, 1, 1)] void main(uint zero : SV_GroupIndex) {{ {statements} {stores} }}
    """
    results = Buffer(4 * len(expressions))
    dispatch(hlsl(source, "cs", *flags), {**bindings, (7, 0): results}, **more)
    return results.floats()


def texture(value):
    return Texture(1, 1, floats(value), texel="f")


class Layouts(unittest.TestCase):
    MEMBERS = "float a; float3 b; float c[2]; float d; float2x2 m; float e;"
    READS = ("b.x", "c[0]", "c[1]", "d", "m[0][1]", "m[1][0]", "e")

    def test_constant_buffer_under_each_rule(self):
        expected = {
            (): [4, 16, 32, 48, 80, 68, 96],
            (DX,): [4, 16, 32, 36, 64, 52, 72],
            (GL,): [16, 32, 48, 64, 96, 84, 112],
            (SCALAR,): [4, 16, 20, 24, 36, 32, 44],
            ("-Zpr",): [4, 16, 32, 48, 68, 80, 96],
            (DX, "-Zpr"): [4, 16, 32, 36, 52, 64, 72],
        }
        for flags, offsets in expected.items():
            with self.subTest(flags):
                source = f"cbuffer C {{ {self.MEMBERS} }}"
                bindings = {0: Uniforms(OFFSETS)}
                self.assertEqual(evaluate(source, self.READS, bindings, *flags), offsets)

    def test_structured_buffer_under_each_rule(self):
        expected = {
            (): [4, 16, 20, 24, 40, 36, 48, 64],
            (DX,): [4, 16, 20, 24, 36, 32, 44, 48],
            (GL,): [16, 28, 32, 36, 48, 44, 56, 64],
        }
        source = f"struct S {{ {self.MEMBERS} }}; StructuredBuffer<S> s;"
        reads = [f"s[0].{read}" for read in self.READS] + ["s[1].a"]
        for flags, offsets in expected.items():
            with self.subTest(flags):
                self.assertEqual(evaluate(source, reads, {0: Buffer(OFFSETS)}, *flags), offsets)

    def test_member_in_the_last_row_of_a_nested_row_major_matrix(self):
        source = "struct S { row_major float2x3 m[2]; }; cbuffer C { S s; float after; }"
        reads = ["copy.m[1][1][2]", "s.m[zero][zero + 1].x", "after"]
        found = evaluate(source, reads, {0: Uniforms(OFFSETS)}, DX, statements="S copy = s;")
        self.assertEqual(found, [56, 16, 60])

    def test_matrices_of_one_row_or_column_in_direct3d(self):
        source = "cbuffer C { float a; float1x3 row; float3x1 column; float z; }"
        reads = ["row[0][2]", "column[2][0]", "z"]
        self.assertEqual(evaluate(source, reads, {0: Uniforms(OFFSETS)}, DX), [48, 60, 64])

    def test_integer_matrices_keep_their_order(self):
        source = "cbuffer C { int2x3 columns; row_major int2x3 rows; }"
        reads = ["columns[1][2]", "columns[0].y", "rows[1][2]"]
        bindings = {0: Uniforms(ints(*range(0, 512, 4)))}
        self.assertEqual(evaluate(source, reads, bindings), [36, 16, 72])

    def test_a_vector_in_a_nested_struct_stays_in_one_row(self):
        source = """struct Inner { float a; float2 b; };
        struct Outer { float2 x; Inner inner; }; StructuredBuffer<Outer> s;"""
        self.assertEqual(evaluate(source, ["s[0].inner.b.x"], {0: Buffer(OFFSETS)}), [20])

    def test_a_vector_of_doubles_keeps_its_whole_alignment(self):
        source = "struct S { double a; double3 b; }; StructuredBuffer<S> s;"
        offsets = Buffer(struct.pack("16d", *range(0, 128, 8)))
        self.assertEqual(evaluate(source, ["(float)s[0].b.x"], {0: offsets}), [32])

    def test_stated_offsets(self):
        source = """
        cbuffer C : register(b0) { float late : packoffset(c2.w); float2 early : packoffset(c0.z); }
        float unstated; float stated : register(c3);
        struct P { float a; [[vk::offset(40)]] float b; float c; }; [[vk::push_constant]] P p;
        """
        reads = ["late", "early.y", "unstated", "stated", "p.b", "p.c"]
        bindings = {0: Uniforms(OFFSETS), 1: Uniforms(OFFSETS)}
        found = evaluate(source, reads, bindings, push=OFFSETS[:64])
        self.assertEqual(found, [44, 12, 52, 48, 40, 44])

    def test_bit_fields_bools_and_empty_structs(self):
        source = """struct Empty {}; struct S { uint low : 4; uint high : 8; Empty e; bool flag; int n; };
        ConstantBuffer<S> s;"""
        reads = ["s.low", "s.high", "s.flag", "s.n"]
        self.assertEqual(
            evaluate(source, reads, {0: Uniforms(ints(0x123, 0, 0, 0, 8, -3, 0, 0))}),
            [3, 18, 1, -3],
        )


class Bindings(unittest.TestCase):
    REGISTERS = """cbuffer C : register(b1) { float c; }
    Texture2D<float> t : register(t1); RWStructuredBuffer<float> u : register(u1, space2);"""

    def check_registers(self, flags, c, t, u):
        bindings = {c: Uniforms(floats(1, 0, 0, 0)), t: texture(2), u: Buffer(floats(3))}
        found = evaluate(self.REGISTERS, ["c", "t[int2(0, 0)]", "u[0]"], bindings, *flags.split())
        self.assertEqual(found, [1, 2, 3])

    def test_shifts(self):
        self.check_registers("-fvk-t-shift 10 all -fvk-u-shift 20 2", 1, 11, (2, 21))

    def test_unique(self):
        self.check_registers("--bindings=unique", 4, 5, (2, 7))
        self.check_registers("--bindings=unique -fvk-t-shift 3 0", 4, 17, (2, 7))

    def test_struct_of_resources_and_numbers(self):
        source = """struct Layer { Texture2D<float> map; float weight; };
        Layer layers[2] : register(t3);
        float weigh(Layer layer) { return layer.map[int2(0, 0)] * layer.weight; }"""
        statements = "float sum = 0; [unroll] for (int i = 0; i < 2; i++) sum += weigh(layers[i]);"
        bindings = {0: Uniforms(floats(10, 0, 0, 0, 100, 0, 0, 0)), 3: texture(2), 4: texture(3)}
        self.assertEqual(evaluate(source, ["sum"], bindings, statements=statements), [320])

    @needs_current_tools
    def test_array_of_several_levels(self):
        reads = ["maps[zero + 1][0][int2(0, 0)]", "maps[0][zero + 2][int2(0, 0)]"]
        bindings = {0: [texture(n) for n in range(6)]}
        self.assertEqual(evaluate("Texture2D<float> maps[2][3];", reads, bindings), [3, 2])

    def test_flattened_array(self):
        reads = ["maps[1][int2(0, 0)]", "maps[zero + 2][int2(0, 0)]", "next[int2(0, 0)]"]
        source = "Texture2D<float> maps[3]; Texture2D<float> next;"
        bindings = {n: texture(10 + n) for n in range(4)}
        found = evaluate(source, reads, bindings, "-fspv-flatten-resource-arrays")
        self.assertEqual(found, [11, 12, 13])

    def test_a_counter_follows_its_buffer(self):
        source = """RWStructuredBuffer<uint> plain, counted[2];
        uint bump(RWStructuredBuffer<uint> b) { return b.IncrementCounter(); }"""
        counters = [Buffer(ints(5)), Buffer(ints(8))]
        bindings = {0: Buffer(4), 1: [Buffer(4), Buffer(4)], 2: counters}
        self.assertEqual(evaluate(source, ["bump(counted[zero + 1])"], bindings), [8])
        self.assertEqual([counter.ints() for counter in counters], [[5], [9]])

    @needs_current_tools
    def test_descriptor_heaps(self):
        statements = """Texture2D<float> map = ResourceDescriptorHeap[zero + 1];
        SamplerState s = SamplerDescriptorHeap[0];"""
        bindings = {0: [texture(1), texture(2)], 1: [Sampler()]}
        found = evaluate("", ["map.SampleLevel(s, 0, 0)"], bindings, statements=statements)
        self.assertEqual(found, [2])

    def test_combined_by_attribute(self):
        source = """[[vk::combinedImageSampler]] Texture2D<float> maps[2] : register(t3);
        [[vk::combinedImageSampler]] SamplerState samplers[2] : register(s3);"""
        bindings = {3: [Combined(texture(n), Sampler()) for n in (5, 6)]}
        reads = ["maps[1].SampleLevel(samplers[1], 0, 0)", "maps[0][int2(0, 0)]"]
        self.assertEqual(evaluate(source, reads, bindings), [6, 5])

    def test_combined_by_flag_only_where_sampled(self):
        source = "SamplerState s; Texture2D<float> sampled, fetched;"
        bindings = {0: Combined(texture(5), Sampler()), 1: texture(6)}
        reads = ["sampled.SampleLevel(s, 0, 0)", "fetched[int2(0, 0)]"]
        self.assertEqual(evaluate(source, reads, bindings, "--combined-samplers"), [5, 6])

    def test_specialization_constants(self):
        source = """[[vk::constant_id(3)]] const int given = 1; [[vk::constant_id(4)]] const float kept = -2;
        [[vk::constant_id(5)]] const bool flag = false;"""
        found = evaluate(source, ["given * 2", "kept", "flag ? 7 : 8"], {}, constants={3: 21, 5: 1})
        self.assertEqual(found, [42, -2, 7])

    def test_push_constants_passed_as_a_constant_buffer(self):
        source = """struct P { float a[2]; }; [[vk::push_constant]] ConstantBuffer<P> p;
        float second(ConstantBuffer<P> c) { return c.a[1]; }"""
        statements = "ConstantBuffer<P> alias; alias = p;"
        reads = ["second(p)", "alias.a[1]"]
        self.assertEqual(
            evaluate(source, reads, {}, statements=statements, push=floats(1, 2)), [2, 2]
        )
