"""Warnings about valid code. Each group has code that draws it, and near misses that do not."""

import re
import tempfile
import unittest
from pathlib import Path

from harness.compiler import HLSPV, diagnostics, run

PRELUDE = """
#define EITHER(a) (a)
#define NOTHING
#define COMPARED(a) a == 1
enum Mode { FLAT, SMOOTH, SAME_AS_SMOOTH = 1 };
struct Bits { uint low : 3; };
struct Vertex { float4 position : SV_Position; float2 uv : TEXCOORD; };
struct [[nodiscard]] Status { int code; };
[[nodiscard]] int careful() { return 1; }
Status status() { return (Status)0; }
void fill(out int x) { x = 1; }
void change(inout int x) { x = 1; }
void coherent(globallycoherent RWBuffer<int> b) {}
RWBuffer<int> buffer; Texture2D image; SamplerState sampled;
static int i, j; static uint u; static float f; static double d; static bool b, c;
static float3 v; static min16float m; static Mode mode; static Bits bits;
"""

# For each group, statements that draw it by default.
DEFAULT = {
    "conversion": ["f = v;", "f = d;", "m = i;", "m += f;", "m = -0.5f;", "coherent(buffer);"],
    "literal-conversion": ["i = 2.5;", "u = -0.5f;", "b = 0.25;", "f = v[1.5];"],
    "constant-conversion": ["i = 0x100000000;", "u = -3000000000;"],
    "bitfield-constant-conversion": ["bits.low = 8;"],
    "comma-in-init": ["float3 w = (1, f, 3);", "v = (float3)(1, f, 3);", "v = (1, f, 3);"],
    "duplicate-decl-specifier": ["const const int x = 1;", "precise precise float x = f;"],
    "promoted-precision": ["min10float x = 1;", "min12int2 x = 1;"],
    "literal-range": ["f = 1e39f;"],
    "hlsl-202x-extensions": ["f = 1.0f32;"],
    "ambig-lit-shift": ["i = 1 << j;"],
    "shift-count-negative": ["i = j << -1;"],
    "shift-count-overflow": ["i = j >> 32;", "u <<= 40;"],
    "division-by-zero": ["i = j / 0;", "u %= 0;"],
    "tautological-compare": ["b = u >= 0;", "b = u < 0;", "b = i == i;"],
    "parentheses": ["if (i = 1) {}", "while (i = j) {}", "b = u & 4 == 0;", "f = f * b ? 1 : 2;"],
    "shift-op-parentheses": ["u = u << 1 + 2;", "u = u - 1 >> 2;"],
    "bitwise-op-parentheses": ["u = u & 1 | 2;"],
    "logical-op-parentheses": ["b = b && c || i;", "b = b || c && i;"],
    "logical-not-parentheses": ["b = !i == j;"],
    "parentheses-equality": ["if ((i == j)) {}"],
    "dangling-else": ["if (b) if (c) i++; else j++;"],
    "empty-body": ["if (b);", "while (i--); {}", "for (; i; i--); {}"],
    "switch": ["switch (mode) { case FLAT: break; }"],
    "unused-value": [
        "i;",
        "i + 1;",
        "v.x;",
        "-f;",
        "for (; b; i + 1) {}",
        "abs(f);",
        "image.SampleLevel(sampled, 0, 0);",
    ],
    "switch-bool": ["switch (b) { case 1: break; }"],
    "attribute-statement": ["[unroll] if (b) i++;", "[branch] while (b) i++;"],
    "attribute-type": ["[unroll(1.5)] while (b) i++;"],
    "unused-comparison": ["i == 1;", "f < 1;"],
    "unused-result": ["careful();", "status();"],
    "uninitialized": [
        "int x = x + 1;",
        "float2 x = x.yx;",
        "int x; i = x;",
        "int x; x++;",
        "float sum; for (i = 0; i < j; i++) sum += f;",
        "float4 x; x.xy = 1; f = x.z;",
        "Vertex x; x.uv = 0; v = x.position.xyz;",
        "float x[2]; x[0] = 1; f = x[1];",
        "int x; if (b) { x = 1; return; } i = x;",
    ],
}
# The same for the groups that must be asked for.
ON_REQUEST = {
    "double-promotion": ["d = f;", "f = m;"],
    "hlsl-legacy-literal": ["u = 0x80000000;", "u = 020000000000;"],
    "sign-compare": ["b = i < u;"],
    "self-assign": ["i = i;"],
    "shadow": ["int i = 1;", "int x = 1; { int x = 2; }"],
    "unused-variable": ["int x = 1;", "{ Vertex x; }"],
    "sometimes-uninitialized": [
        "int x; if (b) x = 1; i = x;",
        "float2 x; if (b) x = 1; else if (c) x = 2; if (c) i++; f = x.y;",
        "int x; switch (i) { case 0: x = 1; break; default: break; } i = x;",
    ],
    "partly-uninitialized": ["float3 x; x.xy = 1; v = x;"],
}
# None of these draws anything under -Wall.
INNOCENT = [
    "f = (float)d; m = 1.5f; m = 0.5; i = 2.0; u = -1; i = 0xFFFFFFFF; f = i; b = d;",
    "min16uint x = 1; x = x << u; x <<= u; u = x;",
    "bits.low = 7; v = float3(1, f, 3); f = (i++, f);",
    "i = 1u << j; i = 1 << 4; f /= 0; b = u > 0; b = f == f;",
    "if ((i = 1)) {} b = (u & 4) == 0; b = i == 1 | j == 2; u = u << (1 + 2); u = (u & 1) | 2;",
    "b = (b && c) || i; b = EITHER(b && c || i); b = b && c || false; b = !b == c; f = f * (float)b ? 1 : 2;",
    "if (EITHER(i == j)) {} if ((i + 1 == j)) {}",
    "if (b) { if (c) i++; else j++; } if (b) if (c) i++; else j++; else u++;",
    "if (b) NOTHING; if (b); else i++; while (i--); i++; if (b)\n;",
    "switch (mode) { case FLAT: case SMOOTH: break; } switch (mode) { default: break; }",
    "(void)i; (void)careful(); COMPARED(i); b && careful(); modf(f, f); buffer[0];",
    "int x; fill(x); i = x; int y; change(y); i = y; uint z; InterlockedAdd(buffer[0], 1, z); u = z;",
    "int x; if (b) x = 1; else x = 2; i = x;",
    "int x; if (b) x = 1; if (b) i = x;",
    "int x; if (b) x = 1; i = b ? x : 0;",
    "int x; if (b) x = 1; if (!b) return; i = x;",
    "int x; if (b && (x = j)) i = x;",
    "int x; if (true) x = 1; i = x;",
    "int x; for (i = 0; i < 4; i++) { if (i) j = x; x = i; } j = x;",
    "int x; while (true) { x = i; if (b) break; } j = x;",
    "int x; switch (i) { case 0: x = 1; break; case 1: x = 2; break; } j = x;",
    "float x[4]; for (i = 0; i < 4; i++) x[i] = i; f = x[2];",
    "float x[100]; x[99] = 1; f = x[i];",
    "Vertex x; x.uv = 0; Vertex y = x; v.xy = y.uv;",
    "float3 x; x.zx = 1; x[1] = 2; v = x; float2x2 y; y._12_21 = 1; f = y[1][0];",
    "int x = sizeof(x); i = x; [[maybe_unused]] int y;",
]

# Whole functions, and the group that each draws under -Wall.
FUNCTIONS = {
    "void g(out int x) {}": "parameter-usage",
    "int g(out int x) { return x; }": "parameter-usage",
    "void g(out int x) { change(x); }": "parameter-usage",
    "void g(out int x) { if (b) return; x = 1; }": "parameter-usage",
    "void g(out int x) { if (b) x = 1; }": "parameter-usage",
    "void g(out float2 x) { x += 1; }": "uninitialized",
    "bool g(out float2 x) { if (b) return false; x = 1; return true; }": "unwritten-parameter",
    "void g(out float2 x : A) {}": "unwritten-output",
    "void g(out Vertex x) { x.position = 1; }": "unwritten-output",
    "Vertex g() { Vertex x; x.position = 1; if (b) x.uv = 1; return x; }": "unwritten-output",
    "static const int spare = 1;": "unused-const-variable",
    "RWBuffer<int> g(globallycoherent RWBuffer<int> x) { return x; }": "conversion",
    "void g(centroid sample float x) {}": "specifier-override",
    "void g(groupshared int x) {}": "hlsl-groupshared-202x",
    "cbuffer C { float x : packoffset(c0) : packoffset(c1); };": "packoffset-override",
    "cbuffer C { float x : packoffset(c0); float y; };": "packoffset-mix",
    "cbuffer C { float x : packoffset(c0) : packoffset(c0); Texture2D y; };": None,
    "void g(in out int x) {}": None,
    "float select(float x, float y, bool z) { return z ? x : y; } void g() { f = select(f, f, b); }": "bypassed-function",
    "float sign(float x) { return 1; } void g() { f = sign(f) + sign(f); }": "bypassed-function",
    "template <typename T> T rcp(T x) { return x; } void g() { v = rcp(f) * rcp(v); }": "bypassed-function",
    "float sign(float x) { return 1; } void g() { v = sign(v); }": None,
    "float abs(Vertex x) { return 1; } void g() { f = abs((Vertex)0) + abs(f); }": None,
    "namespace n { float abs(float x) { return 1; } void g() { f = abs(f); } }": None,
    "static void g() {}": "unused-function",
    "static void g() {} void h() { g(); }": None,
    "template <int N> min16int g() { return N; } void h() { m = g<1>(); }": None,
    "void g(inout int x) {}": None,
    "void g([maybe_unused] out int x) {}": None,
    "void g(out int x) { if (b) discard; else fill(x); }": None,
    "void g(out int x) { for (i = 0; i < j; i++) x = i; }": None,
    "Vertex g() { Vertex x; x.position = 1; x.uv.x = 1; return x; }": None,
}


def function_of(statements):
    return f"void g() {{ {statements} }}"


class Lints(unittest.TestCase):
    def groups(self, declaration, *flags):
        """The group of each warning that a declaration draws."""
        status, text = diagnostics(f"{PRELUDE}{declaration}\nvoid main() {{}}", "ps", *flags)
        self.assertEqual(status, 0, text)
        return re.findall(r"warning: .* \[-W(.*)\]$", text, re.MULTILINE)

    def test_by_default(self):
        for group, cases in DEFAULT.items():
            for statements in cases:
                with self.subTest(statements):
                    self.assertEqual(self.groups(function_of(statements)), [group])

    def test_on_request(self):
        for group, cases in ON_REQUEST.items():
            for statements in cases:
                with self.subTest(statements):
                    self.assertEqual(self.groups(function_of(statements)), [])
                    self.assertEqual(self.groups(function_of(statements), f"-W{group}"), [group])

    def test_near_misses(self):
        for statements in INNOCENT:
            with self.subTest(statements):
                self.assertEqual(self.groups(function_of(statements), "-Wall"), [])

    def test_functions(self):
        for function, group in FUNCTIONS.items():
            with self.subTest(function):
                self.assertEqual(self.groups(function, "-Wall"), [group] if group else [])

    def test_each_of_many_variables_is_followed(self):
        declared = "".join(f"float4 x{i}; " for i in range(40))
        written = "".join(f"x{i} = 1; " for i in range(40) if i not in (3, 39))
        read = "".join(f"f += x{i}.w; " for i in range(40))
        self.assertEqual(self.groups(function_of(declared + written + read)), ["uninitialized"] * 2)

    def test_the_branch_that_skips_a_write_is_named(self):
        source = """void g(int k, out int x) {
            if (k == 0) x = 1;
            else if (k == 1) x = 2;
            if (k > 5) k++;
        }
        void main() {}"""
        places = re.findall(r"test.hlsl:(\d+):\d+: (\w+)", diagnostics(source, "vs")[1])
        self.assertEqual(places, [("3", "warning"), ("5", "note"), ("1", "note")])

    def test_entries(self):
        old = "float4 main() : POSITION { return 0; }"
        self.assertIn("[-Wdx9-deprecation]", diagnostics(old, "vs")[1])
        self.assertEqual(diagnostics(old, "vs", "-Gec"), (0, ""))
        library = '[numthreads(1, 1, 1)] void f() {} [shader("vertex")] void main() {}'
        self.assertIn("[-Wmisplaced-attributes]", diagnostics(library, "lib")[1])
        self.assertEqual(diagnostics(library, "vs"), (0, ""))

    def test_a_loops_variable_that_outlives_it(self):
        source = "void main() { for (int i = 0; i < 2; i++) {} for (int i = 0; i < 2; i++) {} }"
        self.assertIn("[-Wfor-redefinition]", diagnostics(source, "vs", "-HV", "2018")[1])
        self.assertEqual(diagnostics(source, "vs"), (0, ""))

    def test_wx_promotes_only_what_dxc_gives(self):
        for statements, flags, status in [
            ("i = 2.5;", (), 1),
            ("int x = x + 1;", (), 1),
            ("int x; i = x;", (), 0),
            ("int x; i = x;", ("-Wall",), 1),
            ("float2 x; f = x.x;", ("-Wall",), 0),
            ("v = (1, f, 3);", (), 0),
        ]:
            with self.subTest(statements, flags=flags):
                source = f"{PRELUDE}void main() {{ {statements} }}"
                self.assertEqual(diagnostics(source, "vs", "-WX", *flags)[0], status)

    def test_glslangs_dialect_has_none(self):
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "a.frag").write_text(
                "float2 main(float4 c : C) : SV_Target { int i = 0.5; if (i = 1); return c; }"
            )
            result = run(HLSPV, "glslc", "-x", "hlsl", "-Werror", "a.frag", cwd=folder)
        self.assertEqual((result.returncode, result.stderr), (0, b""))
