"""A store reaches just the memory that the source names, a load sees the stores before it, and no
flag changes either. Each shader is run under several flags, against results worked out here."""

import struct
import unittest

from harness.compiler import hlsl
from harness.gpu import Buffer, Image, Sampler, Texture, Uniforms, dispatch, floats, ints

VARIANTS = ([], ["-O0"], ["-fspv-debug=vulkan-with-source"])


def compute(declarations, body, threads=1):
    return f"""
        RWStructuredBuffer<int> data : register(u0);
        {declarations}
        [numthreads({threads}, 1, 1)] void main(uint t : SV_GroupIndex) {{ {body} }}"""


class Case(unittest.TestCase):
    def check(self, source, given, expected, others=lambda data: {}, flags=()):
        """`data` holds `given` before the run. `others` makes the bindings beside it."""
        for variant in VARIANTS:
            data = Buffer(ints(*given))
            dispatch(hlsl(source, "cs", *flags, *variant), {0: data, **others(data)})
            self.assertEqual(data.ints(), expected, variant)


class Neighbours(Case):
    """Four threads each write one number of the same vector or matrix."""

    def stored(self, member, statement):
        source = f"""
            struct S {{ {member}; }};
            RWStructuredBuffer<S> b : register(u0);
            [numthreads(4, 1, 1)] void main(uint t : SV_GroupIndex) {{ {statement}; }}"""
        results = []
        for variant in VARIANTS:
            data = Buffer(ints(9, 9, 9, 9))
            dispatch(hlsl(source, "cs", *variant), {0: data})
            results.append(data.ints())
        self.assertEqual(results[1:], results[:-1])
        return results[0]

    def test_an_element_of_an_integer_matrix(self):
        store = "b[0].m[t / 2][t % 2] = t"
        self.assertEqual(self.stored("column_major int2x2 m", store), [0, 2, 1, 3])
        self.assertEqual(self.stored("row_major int2x2 m", store), [0, 1, 2, 3])

    def test_a_component_of_a_swizzle(self):
        self.assertEqual(self.stored("int4 v", "b[0].v.wzyx[t] = t"), [3, 2, 1, 0])
        self.assertEqual(self.stored("int4 v", "b[0].v.yzwx.wzyx[t] += t"), [9, 12, 11, 10])
        self.assertEqual(self.stored("int4 v", "if (t < 2) b[0].v.wy[t] = t"), [9, 1, 9, 0])

    def test_a_component_of_a_matrix_swizzle(self):
        store = "b[0].m._22_11_21_12[t] = t"
        self.assertEqual(self.stored("row_major int2x2 m", store), [1, 3, 2, 0])

    def test_an_atomic_on_a_component_of_a_swizzle(self):
        add = "InterlockedAdd(b[0].v.wy[t % 2], t)"
        self.assertEqual(self.stored("int4 v", add), [9, 13, 9, 11])

    def test_in_shared_memory(self):
        body = """
            v.zxwy[t] = t; m._12_21_22_11[t] = 10 * t;
            GroupMemoryBarrierWithGroupSync();
            data[t] = v[t] + m[t / 2][t % 2];"""
        source = compute("groupshared int4 v; groupshared float2x2 m;", body, 4)
        self.check(source, [0] * 4, [31, 3, 10, 22])


class Parameters(Case):
    def test_an_output_that_is_not_written_keeps_its_argument(self):
        for hint in ("", "[noinline]"):
            declarations = f"""
                static int kept = 2;
                {hint} void maybe(out int x, out int y, bool c) {{ if (c) x = y = 5; }}"""
            body = """
                int a = 1, pair[2] = {3, 4};
                maybe(a, kept, data[0]);
                maybe(pair[0], pair[1], data[0]);
                data[0] = a; data[1] = kept; data[2] = pair[0]; data[3] = pair[1];"""
            self.check(compute(declarations, body), [0] * 4, [1, 2, 3, 4])
            self.check(compute(declarations, body), [1] * 4, [5] * 4)

    def test_an_input_is_the_value_at_the_call(self):
        declarations = """
            struct S { int a[2]; int swap(S other) { a[0] = 7; return other.a[data[3]]; } };
            static S kept = {{1, 1}};
            groupshared S shared_one;
            int after_static(S s) { kept.a[0] = 7; return s.a[data[3]]; }
            int after_shared(S s) { shared_one.a[0] = 7; return s.a[data[3]]; }"""
        body = """
            S local = {{3, 3}};
            shared_one.a[0] = 2;
            data[0] = after_static(kept);
            data[1] = after_shared(shared_one);
            data[2] = local.swap(local);"""
        self.check(compute(declarations, body), [0] * 4, [1, 2, 3, 0])


class Loads(Case):
    def test_what_load_gives_is_a_copy(self):
        declarations = """
            struct S { int a[2]; void change() { a[0] = 9; } };
            RWStructuredBuffer<S> typed : register(u1);
            RWByteAddressBuffer raw : register(u2);
            int overwrite() { typed[0].a[1] = 7; raw.Store(4, 7); return 1; }"""
        body = """
            typed.Load(0).change(); raw.Load<S>(0).change();
            data[0] = typed[0].a[0]; data[1] = raw.Load(0);
            data[2] = raw.Load2(0)[overwrite()];
            typed[0].a[1] = 2;
            data[3] = typed.Load(0).a[overwrite()];"""
        self.check(
            compute(declarations, body),
            [0] * 4,
            [1, 1, 2, 2],
            lambda data: {1: Buffer(ints(1, 2)), 2: Buffer(ints(1, 2))},
        )

    def test_a_texel_is_read_again_after_it_is_written(self):
        body = "data[0] = image[0]; image[0] = 8; data[1] = image[0];"
        self.check(
            compute("RWTexture1D<int> image : register(u1);", body),
            [0, 0],
            [3, 8],
            lambda data: {1: Image(1, 1, ints(3), texel="i", shape="1D")},
        )

    def test_two_bindings_may_be_one_buffer(self):
        body = "int before = data[0]; same[0] = before + 1; data[1] = data[0] - before;"
        source = compute("RWStructuredBuffer<int> same : register(u1);", body)
        self.check(source, [5, 0], [6, 1], lambda data: {1: data})

    def test_a_loop_that_waits_for_another_thread_stays(self):
        def loops(declaration, read):
            source = compute(declaration, f"while ({read} == 0) {{}} data[t] = 1;", 4)
            return hlsl(source, "cs").text().count("OpLoopMerge")

        self.assertEqual(loops("globallycoherent RWStructuredBuffer<uint> f;", "f[t]"), 1)
        self.assertEqual(loops("globallycoherent RWTexture1D<uint> f;", "f[t]"), 1)
        self.assertEqual(loops("groupshared uint f[4];", "f[t]"), 1)
        self.assertEqual(loops("StructuredBuffer<uint> f;", "f[t]"), 0)

    def test_a_negative_index_that_is_never_reached(self):
        body = (
            "[unroll] for (int i = 0; i < 4; i++) if (i > n) data[0] += a[i - 1].x + a[0][i - 1];"
        )
        self.check(
            compute("cbuffer C : register(b1) { int4 a[4]; int n; };", body),
            [0],
            [4 + 1 + 8 + 2],
            lambda data: {1: Uniforms(ints(*range(16), 1))},
        )


class Values(Case):
    def test_a_precise_sum_with_zero_stays_for_it_clears_the_sign(self):
        body = "float x = asfloat(data[0]) + 0.0; precise float y = x * 2; data[0] = asint(y);"
        self.assertIn("OpFAdd", hlsl(compute("", body), "cs").text())
        self.assertNotIn("OpFAdd", hlsl(compute("", body.replace("precise", "")), "cs").text())

    def test_exact_functions_of_constants_are_constants(self):
        declarations = """
            Texture2D<float> picture : register(t1);
            float at(uint n) {
                int2 offset = int2(log2(n) - firstbithigh(n), exp2(countbits(n)) - firstbitlow(n));
                return picture.Load(0, offset + int2(1, 0));
            }"""
        self.check(
            compute(declarations, "data[0] = at(4); data[1] = at(2);"),
            [0, 0],
            [2, 4],
            lambda data: {1: Texture(2, 2, floats(1, 2, 3, 4), texel="f")},
        )

    def test_each_variable_offset_of_a_gather_gives_its_own_component(self):
        declarations = "Texture2D<float> picture : register(t1); SamplerState s : register(s2);"
        body = """
            int2 x = int2(data[0], 0), y = x.yx;
            int4 moved = picture.GatherRed(s, 0.25, x - x.xy * data[0], x, y, x + y);
            for (int i = 0; i < 4; i++) data[i] = moved[i];"""
        texture = Texture(4, 4, floats(*range(16)), texel="f")
        # Texels (0, 1), (1, 1), (1, 0) and (0, 0) of a footprint, each moved by its offset.
        expected = [4, 5 + 1, 1 + 4, 0 + 5]
        others = {1: texture, 2: Sampler()}
        self.check(compute(declarations, body), [1] * 4, expected, lambda data: others)

    def test_the_quads_of_a_square_group_are_square(self):
        source = """
            RWStructuredBuffer<int> data : register(u0);
            [numthreads(4, 2, 1)] void main(uint t : SV_GroupIndex) {
                data[t] = QuadReadAcrossY(t);
            }"""
        flag = "-fspv-target-env=vulkan1.1"
        self.check(source, [0] * 8, [4, 5, 6, 7, 0, 1, 2, 3], flags=[flag])
        self.assertIn("DerivativeGroupQuads", hlsl(source, "cs_6_0", flag).text())
        row = source.replace("(4, 2, 1)", "(8, 1, 1)")
        self.assertIn("DerivativeGroupLinear", hlsl(row, "cs_6_6", flag).text())
        self.assertNotIn("DerivativeGroup", hlsl(row, "cs_6_5", flag).text())
        self.assertIn("DerivativeGroupLinear", hlsl(row, "cs_6_5", flag, "-spirv").text())

    def test_a_storage_image_of_half_has_sixteen_bits(self):
        source = compute("RWTexture2D<half4> image : register(u1);", "image[uint2(0, 0)] = 1.5;")
        image = Image(1, 1, texel="4e")
        dispatch(hlsl(source, "cs"), {1: image})
        self.assertEqual(image.read(), struct.pack("4e", *[1.5] * 4))

    def test_a_discard_leaves_a_helper_lane_for_a_shader_that_asks(self):
        source = """
            float main(float x : X) : SV_Target {
                bool was_helper = IsHelperLane();
                if (x < 0) discard;
                return ddx(x) + was_helper;
            }"""
        text = hlsl(source, "ps").text()
        self.assertIn("OpDemoteToHelperInvocation", text)
        self.assertNotIn("OpKill", text)


class InlineSpirv(unittest.TestCase):
    def test_a_member_cannot_say_whether_its_pointer_aliases(self):
        declarations = """
            struct Cell { int value; };
            struct Link { [[vk::ext_decorate(5356)]] vk::BufferPointer<Cell> cell; };
            StructuredBuffer<Link> links;"""
        source = compute(declarations, "Link link = links[t]; data[0] = link.cell.Get().value;")
        self.assertNotRegex(hlsl(source, "cs", "-O0").text(), "OpMemberDecorate.*AliasedPointer")


class ChosenDescriptors(unittest.TestCase):
    def is_marked(self, body):
        source = f"""
            Texture2D t[3]; cbuffer C {{ int n; }};
            float4 main(int v : V) : SV_Target {{ Texture2D x = t[0]; {body} return x[uint2(0, 0)]; }}"""
        return "NonUniform" in hlsl(source, "ps").text()

    def test_a_choice_that_varies_is_marked(self):
        self.assertTrue(self.is_marked("if (v) x = t[1];"))
        self.assertTrue(self.is_marked("Texture2D pair[2] = {t[2], t[1]}; x = pair[v];"))
        self.assertTrue(
            self.is_marked("for (int i = 0; i < 3; i++) { if (i == v) break; x = t[i]; }")
        )

    def test_a_choice_by_a_uniform_needs_no_feature(self):
        self.assertFalse(self.is_marked("if (n) x = t[1];"))
        self.assertFalse(self.is_marked("for (int i = 0; i < n; i++) x = t[i];"))


if __name__ == "__main__":
    unittest.main()
