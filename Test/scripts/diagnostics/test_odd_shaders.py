"""Shaders that no one would write on purpose, of the kinds that tools/fuzz finds. Each must give a
valid module or a clear error."""

import unittest

from harness.compiler import diagnostics, hlsl

VULKAN_12 = "-fspv-target-env=vulkan1.2"
UNIVERSAL = "-fspv-target-env=universal1.5"
PATCH = "struct V { float4 p : SV_Position; }; typedef InputPatch<V, 3> Patch;"
MESH = """struct V { float4 p : SV_Position; }; [numthreads(1, 1, 1)] [outputtopology("line")]
void main(out vertices V v[2], out indices uint2 lines[1]) { %s }"""
FLAT = "float2 main(nointerpolation float2 v : V) : SV_Target { return %s; }"


def compute(before, body=""):
    return f"RWStructuredBuffer<int> o; {before} [numthreads(2, 2, 1)] void main() {{ {body} }}"


# The stage and flags, and the source.
ACCEPTED = [
    ("cs", compute("int f() { return 1; }", "o[0] = f();")),
    ("cs", compute("", r'printf("cut\0short");')),
    ("lib -fspv-target-env=universal1.5", "export uint f() { return WaveGetLaneIndex(); }"),
    ("cs", compute("struct E {}; struct S { float f; E e[2]; }; RWByteAddressBuffer b;", "b.Store(0, b.Load<S>(64));")),
    ("cs", compute("struct S { static const auto k = 1; }; const auto S::k;", "o[0] = S::k;")),
    ("cs", compute("struct S { static int k; }; auto S::k = 1;", "o[0] = S::k;")),
    ("cs", compute("struct S { int k; } f()[2] { S s[2] = {1, 2}; return s; }", "o[0] = f()[1].k;")),
    ("gs", PATCH + "[maxvertexcount(1)] void main(inout line V v[2], inout PointStream<V> s) { v[0].p++; s.Append(v[0]); }"),
    ("ds", PATCH + '[domain("tri")] V main(inout OutputPatch<V, 3> v) { v[0].p++; return v[0]; }'),
    ("ps", "uint main(uint c[1] : SV_InnerCoverage, uint i : I) : SV_Target { return c[0] + c[i]; }"),
    ("cs", compute("struct E {}; struct S : E { int k; }; static const S s = {1}; [noinline] int f(S a) { return a.k; }", "if (o[0]) o[1] = f(s); else o[2] = f(s);")),
    ("ps", "struct S { bool b : 1; }; [noinline] int f(S s) { return s.b; } int main(S s : S) : SV_Target { return f(s); }"),
    ("ps", "float main(payload float x : X) : SV_Target { return ++x; }"),
    ("ps", "float main(uniform payload float x) : SV_Target { return ++x; }"),
    ("ps", FLAT % "GetAttributeAtVertex(v, GetAttributeAtVertex(v.x, 1))"),
    ("ps", FLAT % "GetAttributeAtVertex(EvaluateAttributeCentroid(v), 1)"),
    ("ps", FLAT % "EvaluateAttributeCentroid(GetAttributeAtVertex(v, 1))"),
]  # fmt: skip

# The same, and what the error says.
REFUSED = [
    ("ps", "groupshared int g; int main() : SV_Target { return g++; }", "have groupshared memory"),
    ("cs -fspv-preserve-bindings", compute("[[vk::constant_id(0)]] const uint n = 2; typedef int Row[n]; StructuredBuffer<Row> b;"), "has a specialized length"),
    (f"cs {VULKAN_12}", compute("[[vk::shader_record_ext]] cbuffer C { int c; }", "o[0] = c;"), "have a shader record"),
    ("ps", "[[vk::depth_unchanged]] float main() : SV_DepthLessEqual { return 0; }", "contradicts"),
    ("cs", compute('[[vk::image_format("r8ui")]] RWBuffer<uint> b;', "RWBuffer<uint> c; c = b; InterlockedAdd(c[0], 1);"), "format"),
    ("as", compute("", "o[0] = ddx((float)o[1]);"), "SPV_NV_mesh_shader lacks"),
    (f"ms {VULKAN_12}", MESH % "uint n = 2; SetMeshOutputCounts(n, n);", "asks for 2 primitives, but 'main' has room for 1"),
    ("cs", compute("string s;", "o[0] = (int)s;"), "'s' cannot be used"),
    ("cs", compute(PATCH + "Patch p;", "o[0] = p[0].p.x;"), "cannot be stored in a buffer"),
    ("cs", compute(PATCH + "RWByteAddressBuffer b;", "b.Store(0, b.Load<Patch>(64));"), "holds only numbers"),
    ("cs", compute("struct S { InputPatch<float, 3> p[2]; }; RWByteAddressBuffer b;", "o[0] = b.Load<S>(0).p[0][0];"), "holds only numbers"),
    ("cs", compute("struct S { InputPatch<float, 3> p[2]; }; StructuredBuffer<S> b;", "o[0] = b[0].p[0][0];"), "cannot be stored in a buffer"),
    ("cs", compute(PATCH + "typedef Patch Pair[2];", "o[0] = sizeof(Pair);"), "has no size"),
    ("cs", compute(PATCH + "struct S { float f; Patch p; };", "o[0] = sizeof(S);"), "has no size"),
    ("cs", compute("StructuredBuffer<InputPatch<float, 3> > b;", "o[0] = b[0][0];"), "a type that can be stored"),
    ("gs", "[maxvertexcount(1)] void main(InputPatch<float4, 3> p : P) {}", "and no patch"),
    ("cs -fvk-use-gl-layout", compute("cbuffer C { float2 v : packoffset(c1.y); }", "o[0] = v.x;"), "not a multiple of 8"),
    ("cs -fvk-use-dx-layout", compute("struct S { double d; }; cbuffer C { [[vk::offset(4)]] S s; }", "o[0] = s.d;"), "not a multiple of 8"),
    ("cs", compute("", "auto x = x + 1; o[0] = x;"), "takes its type from its initializer"),
    ("cs", compute("static auto x = sizeof(x);", "o[0] = x;"), "takes its type from its initializer"),
    ("cs", compute("typedef auto T;", "T x = 1; o[0] = x;"), "only be the type of a variable"),
    ("cs", compute("using T = auto;", "T x = 1; o[0] = x;"), "only be the type of a variable"),
    ("cs", compute("struct S { static int k; }; auto S::k = float2(1, 2);"), "was declared as 'int'"),
    ("cs", compute("", "int a[2] = {1, 2}; auto b[3] = a;"), "an array of 'auto'"),
    ("cs", compute("struct A { template <class T> struct B { static int k; }; static B<int> b; template <class T> int B<T>::k = 1; };"), "inside another struct"),
    (f"cs {VULKAN_12} -fspv-use-descriptor-heap", compute("", "RWByteAddressBuffer b = SamplerDescriptorHeap[0]; b.Store(0, 1);"), "heap of samplers cannot hold"),
    ("ms", "struct P { int n; Buffer<int> b; };" + MESH.replace("main(", "main(in payload P p, ") % "", "can hold only numbers"),
    (f"cs {VULKAN_12}", compute("struct S { Buffer<int> b; RayQuery<0> q; };", "S s[2]; o[0] = s[o[1]].q.Proceed();"), "cannot hold its resource"),
    ("cs", compute("", "ConsumeStructuredBuffer<int> c; o[0] = c.Consume();"), "error: this resource is used before"),
    (f"lib {UNIVERSAL}", "export float f(float x) { return EvaluateAttributeCentroid(x); }", "exported function does not have"),
    (f"lib {UNIVERSAL}", "export float f(float x) { return GetAttributeAtVertex(x, 1); }", "exported function does not have"),
    ("ps", FLAT % "GetAttributeAtVertex(GetAttributeAtVertex(v, 2), 1)", "needs a 'nointerpolation' input"),
    ("ps", FLAT % "GetAttributeAtVertex(float2(v.x, GetAttributeAtVertex(v, 2).y), 1)", "needs a 'nointerpolation' input"),
]  # fmt: skip


class OddShaders(unittest.TestCase):
    def test_accepted(self):
        for flags, source in ACCEPTED:
            for level in ("-O0", "-O3"):
                with self.subTest(source, level=level):
                    self.assertTrue(hlsl(source, *flags.split(), level).code)

    def test_refused(self):
        for flags, source, said in REFUSED:
            with self.subTest(source):
                status, messages = diagnostics(source, *flags.split())
                self.assertEqual(status, 1, messages)
                self.assertIn(said, messages)
                self.assertNotIn("hlspv: error", messages, "an error has no place")

    def test_what_spirv_lacks_is_refused_only_where_an_entry_reaches_it(self):
        for statement in [
            "abort();",
            "o[0] = GetRenderTargetSampleCount();",
            "o[0] = GetRenderTargetSamplePosition(1).y;",
            "o[0] = dx::IsDebuggingEnabled();",
        ]:
            helper = f"RWBuffer<float> o;\nvoid help() {{ {statement} }}\n"
            for level in ("-O0", "-O3"):
                with self.subTest(statement, level=level):
                    self.assertTrue(hlsl(helper + "void main() {}", "ps_6_10", level).code)
                    said = diagnostics(helper + "void main() { help(); }", "ps_6_10", level)[1]
                    self.assertRegex(said, r":2:\d+: error: '\S+' has no equivalent in SPIR-V")

    def test_direct3d9_sampling_is_refused_only_where_an_entry_reaches_it(self):
        for call in ["tex1D(s, 0)", "tex2Dlod(s, p)", "tex3D(s, p.xyz, 0, 0)", "texCUBEbias(s, p)"]:
            helper = f"sampler s;\nfloat4 help(float4 p) {{ return {call}; }}\n"
            entry = "float4 main(float4 p : P) : SV_Target { return %s; }"
            with self.subTest(call):
                self.assertTrue(hlsl(helper + entry % "p", "ps").code)
                for result in "help(p)", "help(p), p":
                    said = diagnostics(helper + entry % result, "ps")[1]
                    self.assertRegex(said, r":2:\d+: error: the sampler of '\w+' holds no texture")

    def test_a_shader_may_supply_direct3d9_sampling(self):
        source = """
            sampler s;
            float tex2D(sampler unused, half2 uv) { return uv.y; }
            float main() : SV_Target { return tex2D(s, float2(1, 8)); }"""
        self.assertRegex(hlsl(source, "ps").text(), r"OpStore \S+ %float_8\n")

    def test_a_shader_may_supply_what_spirv_lacks(self):
        source = """
            uint GetRenderTargetSampleCount() { return 4; }
            float2 GetRenderTargetSamplePosition(int i) { return 2 * i; }
            float main() : SV_Target {
                return GetRenderTargetSamplePosition(GetRenderTargetSampleCount()).x;
            }"""
        self.assertRegex(hlsl(source, "ps").text(), r"OpStore \S+ %float_8\n")

    def test_a_ray_shader_regroups_its_invocations(self):
        source = (
            'RWBuffer<int> o; [shader("raygeneration")] void main() { o[0] = WaveGetLaneIndex(); }'
        )
        flags = ["-fspv-use-vulkan-memory-model", "-fspv-enable-maximal-reconvergence"]
        text = hlsl(source, "lib", VULKAN_12, *flags).text()
        self.assertRegex(text, r"OpLoad %uint \S+ Volatile")
        self.assertNotIn("MaximallyReconverges", text)
