"""Shaders that both glslang's and DXC's rules compile, to different values. Each has glslang's values
under its flags, DXC's under the native command, and a warning that finds the place."""

import math
from typing import NamedTuple

from harness.command import CommandTest
from harness.compiler import HLSPV, Shader, needs_current_tools, succeed, validate
from harness.gpu import Buffer, dispatch, floats, ints

SOURCE = """
[[vk::binding(0)]] RWStructuredBuffer<float4> data;
[[vk::binding(1)]] RWByteAddressBuffer bytes;
%s
[numthreads(1, 1, 1)] void main() {
    float4 v = data[0], r = 0;
    int4 i = v;
    uint4 u = v;
    float2x2 m = float2x2(v);
    {
%s
    }
    data[0] = r;
}"""
TARGET = "--target-env=vulkan1.1"
GLSLANG = ["-D", "-V", "-e", "main", "--target-env", "vulkan1.1", "a.comp", "-o", "a.spv"]
GLSLC = ["-x", "hlsl", "-fshader-stage=compute", TARGET, "a.comp", "-o", "a.spv"]
NATIVE = ["-T", "cs_6_0", "-fspv-target-env=vulkan1.1", "a.comp", "-Fo", "a.spv"]
FOUND = "[-Wglslang-values]"


class Case(NamedTuple):
    """The statements set `r`, from 1, 2, 3 and 4 in `v`, `i`, `u` and `m`."""

    statements: str
    glslang: list
    native: list | None = None  # None where DXC's rules refuse it
    places: int = 1
    declarations: str = ""


def condition(expression):
    return f"#if {expression}\nr.x = 1;\n#else\nr.x = 2;\n#endif"


COUNTER = "static int n = 0; int next() { return ++n; }"
JOIN = "int join(int a, int b) { return a * 10 + b; }"
TWO_31 = 2.0**31
# fmt: off
REMAINDERS = [
    Case("r.xyz = float3(fmod(-1, 3), fmod(-v.x, 3), fmod(v.x, -3));", [2, 2, -2], [-1, -1, 1], 3),
    Case("r = int4(-i.x, i.x, -i.x, -i.z) % int4(3, -3, -3, 3);", [2, -2, -1, 0], [-1, 1, -1, 0]),
    Case("r.x = -v.x % 2.5;", [1.5], [-1]),
    Case("r = (float4)fmod(-m, 3);", [2, 1, 0, 2], [-1, -2, 0, -1]),
    Case("int a = -1; float b = -1; a %= 3; b %= 3; r.xy = float2(a, b);", [2, 2], [-1, -1], 2),
    Case("int a = -1; const int b = -i.x; r.xy = int2(a % 3, b % 3);", [2, 2], [-1, -1], 2),
    Case("r.x = k % 3;", [2], [-1], 1, "[[vk::constant_id(0)]] const int k = -1;"),
    Case("const int a = -1; r.xyz = int3(-1 % 3, a % 3, abs(a) % -3);", [-1, -1, 1], [-1, -1, 1], 0),
    Case("r.xy = float2(u.w % 3, fmod(5, 3));", [1, 2], [1, 2], 0),
]
PRODUCTS = [
    Case("r = (float4)(m * float2x2(0, 1, 5, 0));", [3, 4, 5, 10], [0, 2, 15, 0]),
    Case("m *= float2x2(0, 1, 5, 0); r = (float4)m;", [3, 4, 5, 10], [0, 2, 15, 0]),
    Case("float2x2 a[2] = {m, m}; int k = 0; a[k++] *= m; r = (float4)a[0] + k;",
         [8, 11, 16, 23], [2, 5, 10, 17]),
    Case("float2 a[2] = {v.xy, v.zw}; a[i.x * 1] *= m; r.xy = a[1];", [11, 25], None, 0),
    Case("float2x3 a = float2x3(v, 5, 6); a *= m; r = float4(a[0], a[1].x);", [9, 12, 15, 19], None, 0),
    Case("r = v * m;", [7, 10, 15, 22], [1, 4, 9, 16]),
    Case("r = m * v + (float4)(2 * m);", [3, 8, 15, 24], [3, 8, 15, 24], 0),
]
UPDATES = [
    Case("int a = 8, b = 8; a *= 1.5; b += -v.x / 2; r.xy = int2(a, b);", [8, 8], [12, 7], 2),
    Case("int a = -8; a /= u.y; r.x = a & 0x7F000000 ? a >> 24 : 0;", [-1], [127]),
    Case("int2 a = 5; a *= v.xy / 2; r.xy = a;", [0, 5], [2, 5]),
    Case("int a = 8; a &= v.w * 3; r.x = a;", [8], None),
    Case("int a = -8; a += u.y; a *= 2.0; a >>= u.x; r.x = a; r.x *= i.y;", [-12], [-12], 0),
]
ORDER = [
    Case("int a[2] = {7, 7}, k = 0; a[k++] = k; r.x = a[0];", [1], [0]),
    Case("int a[2] = {7, 7}, k = 0; a[k] += ++k; r.xy = int2(a[0], a[1]);", [8, 7], [7, 8]),
    Case("int a[2] = {7, 7}; a[n] = next(); r.xy = int2(a[0], a[1]);", [1, 7], [7, 1], 1, COUNTER),
    Case("int k = 0; data[k++].x = k; r.x = data[0].x;", [1], [0]),
    Case("int a[2] = {7, 7}, k = 0; a[k++] = next(); r.x = a[0];", [1], [1], 0, COUNTER),
    Case("int k = 1; r.x = join(k, k++); r.y = join(k++, k); r.z = join(k + 0, k++);", [21, 23, 33], [11, 23, 33], 1, JOIN),
    Case("r.x = join(n, next());", [11], [1], 1, COUNTER + JOIN),
    Case("int a[2] = {1, 5}, k = 0; r.x = join(a[k], k++); r.y = join(a[0], a[0]++);", [10, 21], [10, 11], 1, JOIN),
    Case("r.x = join(data[0].x, data[0].x++);", [21], [11], 1, JOIN.replace("int", "float")),
    Case("int k = 1; r.x = join(k, k++);", [11], [11], 0, JOIN.replace("int a", "const int a")),
    Case("int k = 1; r.x = join(k, k++);", [11], [11], 0, JOIN.replace("int a", "float a")),
    Case("P p = {1}; r.x = join(p, p.a++);", [21], [11], 1,
         "struct P { int a; }; int join(P p, int b) { return p.a++ * 10 + b; }"),
    Case("int k = 0; bool b = v.x < 0 && ++k > 0; r.x = k;", [1], [0]),
    Case("r.x = v.x > 0 ? 5 : next(); r.y = n;", [5, 1], [5, 0], 1, COUNTER),
    Case("r.x = v.x > 0 || twice(v.y) > 0;", [1], [1], 0, "float twice(float x) { x *= 2; return x; }"),
]
LITERALS = [
    Case("r.xyz = float3(1 > 0x80000000, 0xFFFFFFFF < 0, 2147483648);",
         [1, 1, -TWO_31], [0, 0, TWO_31], 3),
    Case("r.x = 65536 * 65536 > 0;", [0], [1]),
    Case("r.xy = float2(0x80000000u, 0x7FFFFFFF > 0);", [TWO_31, 1], [TWO_31, 1], 0),
]
INTRINSICS = [
    Case("r.xy = sign(float2(v.x, -v.y)) / 2;", [0.5, -0.5], [0, 0]),
    Case("r.x = sign(u.x - 2);", [-1], [1]),
    Case("r.x = sign(i.x) / 2;", [0], [0], 0),
    Case("r.xyz = float3(abs(u.xw - 3), abs(u.z) - 4 < 0);", [2, 1, 0], [2 * TWO_31, 1, 0], 2),
    Case("const uint k = -1; r.xyz = float3(abs(0xFFFFFFFFu), abs(k), abs(-i.y));",
         [2 * TWO_31, 2 * TWO_31, 2], [2 * TWO_31, 2 * TWO_31, 2], 0),
    Case("r = float4(firstbithigh(i.x - 1), firstbitlow(i.xy - 1), countbits(i.z) - 3 < 0);",
         [-1, -1, 0, 1], [2 * TWO_31, 2 * TWO_31, 0, 0], 3),
    Case("r.x = firstbitlow(0);", [-1], [2 * TWO_31]),
    Case("r.xy = float2(firstbitlow(u.x - 1), countbits(u.z));", [2 * TWO_31, 2], [2 * TWO_31, 2], 0),
    Case("r = lit(v.x, v.w, v.z);", [1, 1, 12, 1], [1, 1, 64, 1]),
    Case("r.xy = float2(WavePrefixSum(v.y), WavePrefixProduct(v.z));", [2, 3], [0, 1], 2),
    Case("uint size; bytes.GetDimensions(size); r.x = size;", [4], [16]),
    Case("bytes.Store(0, v.z); r.x = bytes.Load(0) == 3;", [1], [0]),
    Case("bytes.Store(0, i.z); r.x = bytes.Load(0);", [3], [3], 0),
]
DECLARATIONS = [
    Case("float2 a[] = {1, 2, 3, 4}; r = float4(a[0], a[1]);", [1, 0, 2, 0], [1, 2, 3, 4]),
    Case("P a[] = {1, 2, 3, 4}; r.xy = float2(a[1].a, a[1].b);", [2, 0], [3, 4], 1, "struct P { float a, b; };"),
    Case("float2 a[] = {v.xy, {3, 4}}; r = float4(a[0], a[1]);", [1, 2, 3, 4], [1, 2, 3, 4], 0),
    Case("float v = v.y * 5; r.x = v;", [10], None),
    Case("r.x = k;", [3], None, 1, "const float k = 3;"),
    Case("r.x = rcp(v.y);", [7], [0.5], 1, "float rcp(float x) { return 7; }"),
]
PREPROCESSOR = [
    Case(condition("true"), [2], [1]),
    Case(condition("0xFFFFFFFF > 0"), [2], [1]),
    Case(condition("(1 << 31) < 0"), [1], [2]),
    Case(condition("-1 < 1 << 30 && !false"), [1], [1], 0),
    Case("float ab = 1, aN = 2, bc = 3, Nc = 4; r.xy = float2(AFTER(N), BEFORE(N));", [1, 3], [2, 4], 2,
         "#define N b\n#define AFTER(x) a##x\n#define BEFORE(x) x##c"),
    Case("float ab = 1; r.x = AFTER(b);", [1], [1], 0, "#define AFTER(x) a##x"),
    Case("SET({4, 3, 2, 1});", [4, 3, 2, 1], None, 0, "#define SET(x) float4 q = x; r = q"),
    Case("SET({{4, 3}, {2, 1}}, 10);", [40, 30, 20, 10], None, 0,
         "#define SET(x, k) float2 q[2] = x; r = float4(q[0], q[1]) * k"),
    Case('#include "once.h"\n#include "once.h"', [2], [1]),
]
# fmt: on


class Moving(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("once.h", "#pragma once\nr.x += 1;\n")

    def values(self, *command):
        succeed(*command, cwd=self.folder)
        code = self.read("a.spv")
        if command[0] == HLSPV:
            validate(code, [TARGET])
        data = Buffer(floats(1, 2, 3, 4))
        dispatch(Shader("cs", code), {0: data, 1: Buffer(ints(5, 5, 5, 5))})
        return data.floats()

    def assert_values(self, expected, *command):
        found = self.values(*command)
        # A power and a reciprocal need not be exact.
        is_close = all(map(lambda a, b: math.isclose(a, b, rel_tol=1e-5), found, expected))
        self.assertTrue(is_close, f"{command[:2]} gave {found}, not {expected}")

    def check(self, cases, peers=(["glslangValidator", *GLSLANG], ["glslc", *GLSLC])):
        for case in cases:
            self.write("a.comp", SOURCE % (case.declarations, case.statements))
            with self.subTest(case.statements):
                for command in *peers, [HLSPV, "glslang", *GLSLANG], [HLSPV, "glslc", *GLSLC]:
                    self.assert_values(case.glslang, *command)
                if case.native is not None:
                    self.assert_values(case.native, HLSPV, *NATIVE)
                said = self.hlspv("glslang", *GLSLANG, "-Wglslang-values").stderr
                self.assertEqual(said.count(FOUND), case.places, said)

    def test_remainders(self):
        self.check(REMAINDERS)

    def test_products_of_matrices(self):
        self.check(PRODUCTS)

    def test_compound_assignments(self):
        self.check(UPDATES)

    def test_the_order_of_effects(self):
        self.check(ORDER)

    def test_literals(self):
        self.check(LITERALS)

    def test_intrinsics(self):
        self.check(INTRINSICS)

    def test_declarations(self):
        self.check(DECLARATIONS)

    @needs_current_tools
    def test_the_preprocessor(self):
        self.check(PREPROCESSOR)

    def test_atomics_on_bytes_have_no_sign(self):
        """glslang's module for this is not valid, so only its opcodes are compared."""
        statements = """bytes.InterlockedMin(0, -i.x); bytes.InterlockedMax(4, -i.x);
            r.xy = asint(bytes.Load2(0));"""
        self.check([Case(statements, [5, -1], [-1, 5], 2)], peers=())
        succeed("glslangValidator", *GLSLANG, cwd=self.folder)
        self.assertRegex(Shader("cs", self.read("a.spv")).text(), "(?s)OpAtomicUMin.*OpAtomicUMax")

    def test_a_specialized_length_takes_the_same_remainder(self):
        declarations = "[[vk::constant_id(0)]] const int k = -1; groupshared int a[k % 3];"
        statements = "a[i.x] = 6; r.x = a[1];"
        self.check([Case(statements, [6], None, 1, declarations)], peers=())

    def test_an_entry_can_be_named_by_pasting(self):
        source = "#define KERNEL(kind) run##kind\n[numthreads(4, 1, 1)] void KERNEL(KIND)() {}"
        self.write("a.comp", source)
        self.succeed("glslang", "-D", "-V", "-e", "runBlur", "-DKIND=Blur", "a.comp")

    def test_the_warning_is_off_until_asked_for_and_only_under_glslangs_rules(self):
        self.write("a.comp", SOURCE % ("", "r = fmod(v, 3);"))
        self.assertEqual(self.hlspv("glslang", *GLSLANG).stderr, "")
        self.assertNotIn(FOUND, self.hlspv(*NATIVE, "-Wglslang-values").stderr)
        self.succeed("glslc", *GLSLC, "-Werror", "-Wglslang-values")
        self.refuse(1, ["glslc", *GLSLC, "-Werror=glslang-values"], "a.comp:11:5: error")

    def test_the_remainder_of_constant_reals_is_not_glslangs_and_says_so(self):
        self.write("a.comp", SOURCE % ("", "r.x = 5.5 % 2.0;"))
        self.assert_values([5.5], "glslangValidator", *GLSLANG)
        self.assert_values([1.5], HLSPV, "glslang", *GLSLANG)
        self.assertIn("[-Wnot-glslang]", self.hlspv("glslang", *GLSLANG).stderr)
