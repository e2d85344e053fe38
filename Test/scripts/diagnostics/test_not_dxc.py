"""What hlspv compiles and DXC refuses is a warning, and an error under the name `dxc`."""

import re
import tempfile
import unittest
from pathlib import Path

from harness.compiler import HLSPV, diagnostics, hlsl, run
from harness.gpu import Buffer, Uniforms, dispatch, ints

MAIN = "[numthreads(1, 1, 1)] void main() {}"
RAY = "RaytracingAccelerationStructure scene; static RayDesc ray;"
SAMPLE = "namespace N { int sample() { return 1; } }"
SWITCH = "void f(int k) { switch (k) { %s } }"
TEXELS = (
    "Texture2D t; SamplerState s; int2 o; float4 main() : SV_Target { float4 r = 0; %s return r; }"
)
LOOP = "for (int i = 0; i < 2; i++) r += t.%s, int2(i, 0));"

# Each is refused on its first line, and its twin is not.
DECLARATIONS = [
    ("linear static float x;", "static float x;"),
    ("struct S { const int x; };", "struct S { static const int x = 1; };"),
    ("extern groupshared int x;", "groupshared int x;"),
    ("void f(uniform centroid float x) {}", "void f(uniform float x) {}"),
    ("void f(point line float x[1]) {}", "void f(point float x[1]) {}"),
    ("void f(inout groupshared int x) {}", "void f(groupshared int x) {}"),
    ("globallycoherent Buffer<int> b;", "globallycoherent RWBuffer<int> b;"),
    ("typedef float T : A;", "typedef float T;"),
    ("void f() { int x : A; }", "void f(int x : A) {}"),
    ("float f() : sv_target8 { return 0; }", "float f() : sv_target7 { return 0; }"),
    ("Texture2D t : register(u0);", "Texture2D t : register(s0);"),
    ("RWBuffer<int> t[2] : register(t0);", "RWBuffer<int> t[2] : register(u0);"),
    ("Buffer<int> t : register(s0);", "Buffer<int> t : register(t0);"),
    ("cbuffer B : register(t0) { int x; }", "tbuffer B : register(t0) { int x; }"),
    ("float x : register(t0);", "float x : register(c0);"),
    ("float Texture2D;", "cbuffer B { float Texture2D; }"),
    ("Texture2D ResourceDescriptorHeap[];", "Texture2D heap[];"),
    ('void f() { string s = "a"; }', 'string s = "a";'),
    ("void f(PointStream<int> s) {}", "void f(inout PointStream<int> s) {}"),
    ("struct { int x; } f();", "struct { int x; } v;"),
    ("struct S { typedef int T; };", "struct S { using T = int; };"),
    ("struct S { int x : 2 : A; };", "struct S { int x : A; };"),
    ("struct S { operator int() { return 1; } };", "struct S { int f() { return 1; } };"),
    ("struct S {}; S operator+(S a, S b);", "struct S { S operator+(S b); };"),
    ("namespace a {} namespace b = a;", "namespace a {} using namespace a;"),
    ("int f(float x) { return static_cast<int>(x); }", "int f(float x) { return (int)x; }"),
    ("int2 f() { return {1, 2}; }", "int2 f() { int2 x = {1, 2}; return x; }"),
    ("void f(min16int x) { x = x / x; }", "void f(min16uint x) { x = x / x; }"),
    ("void f(double x) { x %= x; }", "void f(float x) { x %= x; }"),
    ("void f(bool x) { x += x; }", "void f(bool x) { x |= x; }"),
    ("void f(InputPatch<int, 2> p) { p[0] = 1; }", "void f(int p[2]) { p[0] = 1; }"),
    ("void f(double d, float x) { d = fma(d, d, x); }", "void f(double d) { d = fma(d, d, 1); }"),
    ("void f(float x) { WaveActiveBitOr(x); }", "void f(uint x) { WaveActiveBitOr(x); }"),
    (
        "void g(groupshared int x) {} void f(int y) { g(y); }",
        "groupshared int y[2]; void g(groupshared int x) {} void f() { g(y[1]); }",
    ),
    ("void f() { uint16_t2 x; }", "typedef half float16_t; void f() { float16_t x; }"),
    ("RWBuffer b;", "Buffer b;"),
    ("Texture2DMS t;", "Texture2DMS<float, -1> t;"),
    ("static const int2 N = 2; vector<int, N.y> v;", "static const int2 N = 2; int v[N.y];"),
    ("struct [payload] P {};", "struct [raypayload] P {};"),
    ("[WaveSize(12)] void f() {}", "[WaveSize(16)] void f() {}"),
    ("[WaveSize(16, 8)] void f() {}", "[WaveSize(8, 16)] void f() {}"),
    ("[WaveSize(8, 16, 32)] void f() {}", "[WaveSize(8, 32, 16)] void f() {}"),
    ("[WaveSize(8)] [WaveSize(16)] void f() {}", "[WaveSize(8)] [WaveSize(8)] void f() {}"),
    ("struct P { int x : read(miss); };", "struct P { int x : read(miss) : write(anyhit); };"),
    (
        "struct P { int x : write(miss) : read(anyhit) : write(caller); };",
        "struct P { int x : write(miss) : read(caller); };",
    ),
    ("struct P { int x : read(pixel); };", "struct P { int x; };"),
    ("void f(float2 x) { CallShader(0, x); }", "void f(RayDesc x) { CallShader(0, x); }"),
    ("static decltype(1) x;", "static __decltype(1) x;"),
    ("void f() { decltype(1) x; }", "int decltype(int x) { return x; } void f() { decltype(1); }"),
    ('struct S { static_assert(1, "a"); };', 'struct S { _Static_assert(1, "a"); };'),
    (
        f"{SAMPLE} int f() {{ return N::sample(); }}",
        f"{SAMPLE} using namespace N; int f() {{ return sample(); }}",
    ),
    (f"{SAMPLE} using N::sample;", "struct S { int sample(); }; int S::sample() { return 1; }"),
    (
        "static int center; int f() { return ::center; }",
        "struct S { int center; }; int f(S s) { return s.S::center; }",
    ),
    ("void f(float line) {}", "void f(float indices) {}"),
    (
        SWITCH % "case 0: int a = 1; break; case 1: break;",
        SWITCH % "case 0: { int a = 1; } break; case 1: int b = 1;",
    ),
    (
        SWITCH % "const int a = 1; default: break;",
        SWITCH % "static int a = 1; int b; default: break;",
    ),
    (
        SWITCH % "case 0: { int a = 1; case 1: break; }",
        SWITCH % "case 0: for (int a = 1;;) break; case 1: break;",
    ),
    (
        SWITCH % "case 0: RayQuery<0> q; case 1: break;",
        SWITCH % "case 0: RayDesc q; case 1: break;",
    ),
]

# A whole shader, a profile that DXC refuses it for, and one that it takes or None.
ENTRIES = [
    ("[numthreads(1,1,1)] void main() { Barrier(UAV_MEMORY, 0); }", "cs_6_7", "cs_6_8"),
    ("[numthreads(1,1,1)] void main() { Barrier(NODE_INPUT_MEMORY, 0); }", "cs_6_8", None),
    ("[numthreads(1,1,1)] void main() { Barrier(0, DEVICE_SCOPE); }", "cs_6_8", None),
    ("void f() { Barrier(GROUP_SHARED_MEMORY, 0); } void main() { f(); }", "vs_6_8", None),
    ("[WaveSize(8)] [numthreads(1,1,1)] void main() {}", "cs_6_5", "cs_6_6"),
    ("[WaveSize(8, 16)] [numthreads(1,1,1)] void main() {}", "cs_6_7", "cs_6_8"),
    ('[shader("pixel")] void main() {}', "vs_6_0", "ps_6_0"),
    ("float main(uniform float a) : SV_Target { return a; }", "ps_6_0", None),
    (
        "Texture2D t; SamplerComparisonState s; "
        "float main() : SV_Target { return t.CalculateLevelOfDetail(s, 0); }",
        "ps_6_7",
        "ps_6_8",
    ),
    ('struct P { int x; }; [shader("miss")] void main(inout P p) {}', "lib_6_7", "lib_6_6"),
    (
        f'struct P {{ int x; }}; {RAY} [shader("raygeneration")] '
        "void main() { P p = {0}; TraceRay(scene, 0, 0, 0, 0, 0, ray, p); }",
        "lib_6_7",
        "lib_6_6",
    ),
]
VULKAN = "-fspv-target-env=vulkan1.2"


def as_dxc(source, profile, *flags):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "dxc").symlink_to(HLSPV)
        Path(folder, "test.hlsl").write_text(source)
        command = [
            "-spirv",
            "-Werror=not-dxc",
            "-T",
            profile,
            *flags,
            "test.hlsl",
            "-Fo",
            "test.spv",
        ]
        result = run(Path(folder, "dxc"), *command, cwd=folder)
    return result.returncode, result.stderr.decode()


class Refusals(unittest.TestCase):
    def assert_noticed(self, source, profile, group="not-dxc"):
        status, text = diagnostics(source, profile, VULKAN)
        self.assertEqual(status, 0, text)
        self.assertRegex(text, rf"test.hlsl:1:\d+: warning: .*\[-W{group}\]")
        status, text = as_dxc(source, profile, VULKAN, f"-Werror={group}")
        self.assertEqual(status, 1)
        self.assertRegex(text, r"test.hlsl:1:\d+: error: .*not-dxc")

    def assert_portable(self, source, profile, *flags):
        status, text = as_dxc(source, profile, VULKAN, *flags)
        self.assertEqual(status, 0, text)

    def test_declarations_and_expressions(self):
        for refused, portable in DECLARATIONS:
            with self.subTest(refused):
                self.assert_noticed(f"{refused}\n{MAIN}", "cs_6_6")
                self.assert_portable(f"{portable}\n{MAIN}", "cs_6_6")

    def test_texel_offsets(self):
        for refused, portable in [
            ("r = t.Load(0, o);", "r = t.Gather(s, 0, o);"),
            ("int2 q = 1; r = t.Load(0, q);", "int2 q = 1; r = t.Sample(s, 0, q);"),
            ("const int2 q = 1; r = t.Load(0, q);", "const int q = 1; r = t.Load(0, int2(q, -q));"),
            ("r = t.Load(0, int2(1, 0) * 2);", "r = t.Load(0, int2(true ? 1 : o.x, max(1, 2)));"),
            ("[unroll] " + LOOP % "Load(0", "if (false) r = t.Load(0, o);"),
            (LOOP % "Sample(s, 0", "[unroll] " + LOOP % "Sample(s, 0"),
        ]:
            with self.subTest(refused):
                self.assert_noticed(TEXELS % refused, "ps_6_7", "not-dxc-offset")
                self.assertEqual(as_dxc(TEXELS % refused, "ps_6_7", VULKAN)[0], 0)
                self.assert_portable(TEXELS % portable, "ps_6_7")
        said = diagnostics(TEXELS % "r = t.Sample(s, 0, o);", "ps", "--variable-texel-offsets")[1]
        self.assertIn("[-Wnot-dxc-offset]", said)

    def test_va_opt_where_it_is_expanded_and_is_no_macro(self):
        define = "#define F(...) static int x __VA_OPT__(= 1);\n"
        self.assertRegex(diagnostics(f"{define}F(a)\n{MAIN}", "cs")[1], r":2:1: .*-Wnot-dxc")
        self.assert_portable(define + MAIN, "cs_6_6")
        self.assert_portable(f"{define}F(a)\n{MAIN}", "cs_6_6", "-D__VA_OPT__(x)=x")

    def test_hlsl_202x_has_the_keywords_of_cxx(self):
        source = f'static decltype(1) x; static_assert(1, "a"); {MAIN}'
        self.assert_portable(source, "cs_6_6", "-HV", "202x")

    def test_what_depends_on_the_profile(self):
        for source, refused, portable in ENTRIES:
            with self.subTest(source):
                self.assert_noticed(source, refused)
                if portable:
                    self.assert_portable(source, portable)

    def test_only_what_an_entry_reaches_is_held_to_its_model(self):
        self.assert_portable(f"void f() {{ Barrier(UAV_MEMORY, 0); }} {MAIN}", "cs_6_0")

    def test_payload_qualifiers_can_be_waived(self):
        self.assert_portable(ENTRIES[-1][0], "lib_6_7", "-disable-payload-qualifiers")

    def test_recursion_that_never_runs(self):
        source = "void f() { if (false) f(); } [numthreads(1, 1, 1)] void main() { f(); }"
        hlsl(source, "cs")
        self.assertIn("'f' is recursive", as_dxc(source, "cs_6_0")[1])

    def test_what_only_direct3d_refuses_is_told_on_request(self):
        source = "uint main(uint x : X) : SV_Target { return pack_u8(x.xxxx); }"
        self.assertEqual(as_dxc(source, "ps_6_5"), (0, ""))
        self.assertIn("Shader Model 6.6", diagnostics(source, "ps_6_5", "-Wshader-model")[1])
        self.assertEqual(diagnostics(source, "ps_6_6", "-Wshader-model"), (0, ""))


class NothingIsDroppedInSilence(unittest.TestCase):
    def test_a_groupshared_initializer(self):
        status, text = diagnostics(f"groupshared uint n = 7;\n{MAIN}", "cs", "-WX")
        self.assertEqual(status, 0)
        self.assertIn("test.hlsl:1:18: warning: the initializer of 'n' is ignored", text)

    def test_a_wave_size(self):
        self.assertIn("[WaveSize] is ignored", diagnostics(f"[WaveSize(32)] {MAIN}", "cs")[1])

    def test_export_for_vulkan(self):
        exported = "export float f(float a) { return a; }\n"
        status, text = diagnostics(exported, "lib")
        self.assertEqual((status, re.findall(r":1:14: (\w+)", text)), (1, ["error"]))
        status, text = diagnostics(f'{exported}[shader("compute")] {MAIN}', "lib")
        self.assertEqual((status, re.findall(r":1:14: (\w+)", text)), (0, ["warning"]))
        self.assertIn("Export", hlsl(exported, "lib", "-fspv-target-env=universal1.5").text())

    def test_a_library_with_nothing_in_it(self):
        self.assertIn("no entry point", diagnostics("void f() {}", "lib")[1])


class Direct3D9(unittest.TestCase):
    def test_a_uniform_that_is_changed_has_a_private_copy(self):
        source = """
            cbuffer B : register(b1) { int first; int2 pair; int last; }
            RWStructuredBuffer<int> results : register(u0);
            void bump() { pair.y += first; }
            [numthreads(2, 1, 1)] void main(uint id : SV_GroupIndex) {
                for (uint i = 0; i <= id; i++) bump();
                results[id] = 100 * pair.y + last;
            }"""
        out = Buffer(8)
        dispatch(hlsl(source, "cs", "-Gec"), {0: out, 1: Uniforms(ints(1, 2, 3, 4))})
        self.assertEqual(out.ints(), [404, 504])
