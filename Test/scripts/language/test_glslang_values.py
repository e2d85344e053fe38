"""What only glslang compiles has glslang's values under `hlspv glslang`. Each case runs with both,
against numbers worked out here."""

import unittest

from harness.command import CommandTest
from harness.compiler import as_glslang, diagnostics, glslang
from harness.gpu import Buffer, dispatch, floats

SOURCE = """
    [[vk::binding(0)]] RWStructuredBuffer<float4> data;
    struct Pair { float3 p; float q; };
    static float scale = 3;
    namespace inner { static float scale = scale + 1; }
    float twice(float x) { return 2 * x; }
    [numthreads(1, 1, 1)] void main() {
        float4 v = data[0], r = 0;
        float2x2 m = float2x2(v);
        float2x3 wide = float2x3(v, 5, 6);
        float3x2 tall = float3x2(v, 5, 6);
        { %s }
        data[0] = r;
    }"""
GIVEN = floats(1, 2, 3, 4)

NAMES = {
    "float v = v.y * 5; r = v;": [10] * 4,
    "float x = 1, v = v.w + x, y = v; r = y;": [5] * 4,
    "float scale = scale * 2; r.xy = float2(scale, inner::scale);": [6, 4, 0, 0],
    "float twice = twice(v.z); r = twice;": [6] * 4,
    "for (int v = v.y; v < 5; v++) r.x += v;": [9, 0, 0, 0],
    "const float2 k; const int list[2]; r.xy = k + list[1] + 1;": [1, 1, 0, 0],
}
SHORT_LISTS = {
    "Pair s = {1, 2}; r = float4(s.p, s.q);": [1, 0, 0, 2],
    "Pair s = {{0}, v.w}; r = float4(s.p, s.q);": [0, 0, 0, 4],
    "Pair s[2] = {{{1}, 2}, {5}}; r = float4(s[0].p.y, s[0].q, s[1].p.x, s[1].q);": [0, 2, 5, 0],
    "float2 list[2] = {v.y, v.zw}; r = float4(list[0], list[1]);": [2, 0, 3, 4],
    "float list[][2] = {{1}, {2}}; r = float4(list[0][0], list[0][1], list[1][0], 9);": [
        1,
        0,
        2,
        9,
    ],
    "float2x2 n = {1, 2}; r = float4(n[0], n[1]);": [1, 0, 2, 0],
    "float4 w = {v.zw, 7}; r = w;": [3, 4, 7, 0],
}
FROM_GLSL = {
    "r = float4(v.ts, v.qp);": [2, 1, 4, 3],
    "r = fma(v, v.wzyx, 1);": [5, 7, 7, 5],
    "r = float4(m * v.xy, v.xy * m);": [7, 10, 5, 11],
    "r.xyz = wide * int2(1, 10);": [41, 52, 63, 0],
    "r.xy = v.xyz * wide;": [14, 32, 0, 0],
    "r.xyz = (tall * float2x3(1, 0, 0, 0, 0, 10))[1].xyy;": [50, 60, 60, 0],
    "r = v; r.zw *= m;": [1, 2, 11, 25],
    "r.zw = float2x2(++r.x, 0, 0, 1) * float2(++r.x, 7);": [2, 0, 2, 7],
}


def result_of(shader, **settings):
    data = Buffer(GIVEN)
    dispatch(shader, {0: data}, **settings)
    return data.floats()


class Values(unittest.TestCase):
    def check(self, cases):
        for statements, expected in cases.items():
            source = SOURCE % statements
            with self.subTest(statements):
                self.assertEqual(result_of(as_glslang(source, "cs")), expected)
                self.assertEqual(result_of(glslang(source, "cs", "-D", "-e", "main")), expected)

    def test_an_initializer_sees_what_its_variable_hides(self):
        self.check(NAMES)

    def test_a_short_list_fills_each_part(self):
        self.check(SHORT_LISTS)

    def test_what_comes_from_glsl(self):
        self.check(FROM_GLSL)

    def test_specialization_constants_and_a_short_numthreads(self):
        source = """
            [[vk::binding(0)]] RWStructuredBuffer<float> data;
            [[vk::constant_id(1)]] static const float scale = 2;
            [[vk::constant_id(2)]] const float bias;
            [numthreads(3)] void main(uint t : SV_GroupIndex) { data[t] = data[t] * scale + bias; }"""
        for shader in as_glslang(source, "cs"), glslang(source, "cs", "-D", "-e", "main"):
            self.assertEqual(result_of(shader), [2, 4, 6, 4])
            self.assertEqual(result_of(shader, constants={1: 3.0, 2: 1.0}), [4, 7, 10, 4])

    def test_dxcs_rules_have_none_of_it(self):
        for statements in [*SHORT_LISTS, *FROM_GLSL]:
            with self.subTest(statements):
                source = SOURCE % statements.replace("list[][2]", "list[2][2]")
                self.assertEqual(diagnostics(source, "cs")[0], 1)


class Waves(CommandTest):
    def test_the_target_is_asked_for_in_glslangs_words(self):
        source = SOURCE % "r = float4(WavePrefixSum(v.y), WavePrefixProduct(v.y), 0, 0);"
        self.write("a.comp", source)
        arguments = ["glslang", "-D", "-V", "-e", "main", "a.comp"]
        self.refuse(1, arguments, "needs --target-env=vulkan1.1")
        self.succeed(*arguments, "--target-env=vulkan1.1")


class MatrixOrders(CommandTest):
    def test_a_buffer_decides_for_the_matrices_within(self):
        for declarations, is_by_rows in [
            ("struct S { float2x2 m; }; @ StructuredBuffer<S> b;", False),
            ("struct S { float2x2 m; }; @ row_major StructuredBuffer<S> b;", True),
            ("struct S { float2x2 m; };\n#pragma pack_matrix(row_major)\n@ StructuredBuffer<S> b;", True),
            ("struct S { column_major float2x2 m; }; @ row_major StructuredBuffer<S> b;", False),
            ("typedef row_major float2x2 M; struct S { M m; }; @ StructuredBuffer<S> b;", False),
        ]:  # fmt: skip
            source = f"""{declarations.replace("@", "[[vk::binding(1)]]")}
                [[vk::binding(0)]] RWStructuredBuffer<float4> data;
                [numthreads(1, 1, 1)] void main() {{ data[0] = (float4)b[0].m; }}"""
            for shader in as_glslang(source, "cs"), glslang(source, "cs", "-D", "-e", "main"):
                with self.subTest(declarations):
                    data = Buffer(floats(0, 0, 0, 0))
                    dispatch(shader, {0: data, 1: Buffer(GIVEN)})
                    self.assertEqual(data.floats(), [1, 2, 3, 4] if is_by_rows else [1, 3, 2, 4])

    def test_what_is_ignored_or_unlike_is_named(self):
        for declarations, message in [
            ("typedef row_major float2x2 M; struct S { M m; }; S b;", "no effect in a typedef"),
            ("struct S { row_major float2x2 m; }; ConstantBuffer<S> b;", "'m' is column-major"),
            (
                "struct S { column_major float2x2 m; }; row_major ConstantBuffer<S> b;",
                "'m' is row-major",
            ),
            (
                """struct S { float2x2 m; }; row_major StructuredBuffer<S> rows; S b;
                void take(StructuredBuffer<S> columns) {} void give() { take(rows); }""",
                "only one of the two holds row-major matrices",
            ),
        ]:
            self.write("a.frag", f"{declarations} float main() : SV_Target {{ return b.m[0][1]; }}")
            with self.subTest(declarations):
                said = self.hlspv("glslang", "-D", "-V", "-e", "main", "a.frag").stderr
                self.assertEqual(said.count(message), 1, said)
