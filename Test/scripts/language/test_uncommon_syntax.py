"""Valid HLSL that few shaders use."""

import unittest

from harness.compiler import diagnostics, hlsl
from harness.gpu import Buffer, Uniforms, dispatch, ints
from harness.values import ValueTest

VULKAN_12 = "-fspv-target-env=vulkan1.2"


class Declarations(ValueTest):
    def test_a_typedef_can_be_precise(self):
        shader = """typedef %s float Sum;
            float main(float3 v : V) : SV_Target { Sum s = v.x * v.y + v.z; return s; }"""
        self.assertIn("NoContraction", hlsl(shader % "precise", "ps").text())
        self.assertNotIn("NoContraction", hlsl(shader % "", "ps").text())

    def test_a_discarded_element_of_a_heap_still_has_its_index_computed(self):
        statements = "int n = 1; ResourceDescriptorHeap[n++]; SamplerDescriptorHeap[n *= 5];"
        self.check("", {"n": 10}, statements, ["-Wno-unused-value"])

    def test_a_block_can_hold_a_prototype(self):
        declarations = """
            int early(int x) { typedef int T; int late(T), none(); return late(x) + none(); }
            namespace n {
                struct S { int f() { int late(int y); return late(1); } };
                template <class T> T g(T x) { int late(int); return late(x); }
                int late(int y) { return y + 100; }
            }
            int late(int y) { return y * 2; }
            int none() { return 1; }"""
        expected = {"early(4)": 9, "s.f()": 101, "n::g(2)": 102, "n::g(3u)": 103}
        self.check(declarations, expected, "n::S s;")
        self.assert_refused("void f() { int g(int x) { return x; } }", "inside another")
        self.assert_refused("struct S {}; void f() { S s(); }", "cannot be declared here")

    def test_a_groupshared_overload_is_not_for_other_arguments(self):
        declarations = """int f(groupshared int x) { return 1; } int f(int x) { return 2; }
            int g(groupshared int x) { return 3; } int g(inout int x) { return 4; }"""
        self.check(declarations, {"f(7)": 2, "f(n)": 2, "g(n)": 4}, "int n = 0;", ["-HV", "202x"])

    def test_a_member_of_a_payload_can_have_no_readers_or_writers(self):
        self.assert_quiet("struct [raypayload] P { int unused : read() : write(); };")

    def test_a_statement_can_require_capabilities_and_extensions(self):
        source = """template <int N> void need() { [[vk::ext_capability(N)]] return; }
            [numthreads(1, 1, 1)] void main() {
                [[vk::ext_capability(5055)]] [[vk::ext_extension("SPV_KHR_shader_clock")]]
                need<11>();
            }"""
        text = hlsl(source, "cs").text()
        for wanted in ("ShaderClockKHR", "SPV_KHR_shader_clock", "OpCapability Int64"):
            self.assertIn(wanted, text)


class NamesInParentheses(ValueTest):
    """Headers that are shared with C++ write these to keep a macro of the same name out."""

    def test_they_are_declared_and_called(self):
        declarations = """
            #define larger(a, b) 99
            int (larger)(int a, int b) { return a > b ? a : b; }
            template <class T> T (twice)(T x) { return x + x; }
            static const int (table)[2] = {5, 6};
            typedef int (Pair)[2];
            namespace n { int g(int x) { return x + 1; } }
            struct S {
                int (field);
                static int (seven)() { return 7; }
                int operator()(int x) { return (seven)() + x + field; }
            };"""
        expected = {
            "larger(1, 2)": 99,
            "(larger)(1, 2)": 2,
            "(twice)(table[1])": 12,
            "(twice<int2>)(int2(1, 4)).y": 8,
            "(n::g)(1) * (S::seven)()": 14,
            "(min)(3, 4)": 3,
            "(s)(1)": 18,
            "((Pair)3)[1] + (int)(2.5)": 5,
        }
        self.check(declarations, expected, "S s = {10};")

    def test_locals_and_parameters_are_declared(self):
        declarations = """
            #define DECLARE(T, name) T (name)
            namespace n { struct S { int m; }; }
            int sum(int (first), const int (rest)[2], int (last) = 100) {
                return first + rest[0] + rest[1] + last;
            }"""
        statements = """DECLARE(int, a) = 1; int (pair)[2] = {2, 3}; int (b), (c) = 5; b = 4;
            vector<int, 2> (v) = 6; n::S (s) = {7}; ::n::S (t); t = s;
            int total = 0; for (int (i) = 0; i < 3; i++) total += i;"""
        expected = {"sum(a, pair)": 106, "b * c": 20, "v.y * t.m": 42, "total": 3}
        self.check(declarations, expected, statements)

    def test_a_local_hides_the_variable_that_it_seems_to_assign(self):
        statements = "int a = 1, inner; { int (a) = 2; inner = a; } int(a); float(a).x;"
        self.check("", {"a": 1, "inner": 2}, statements)

    def test_a_macro_can_add_more_of_them(self):
        declarations = """
            #define CALL(f, x) (f)(x)
            int next(int x) { return x + 1; }
            template <class T> T twice(T x) { return x + x; }
            template <class... T> int all_next(T... x) { return (((next))(x) + ...); }"""
        expected = {
            "CALL((next), 1)": 2,
            "2 * (((next)))(3) + 1": 9,
            "((twice<int2>))(((next))(2)).y": 6,
            "((abs)(-4))": 4,
            "all_next(1, 2, 3)": 9,
        }
        self.check(declarations, expected, "", ["-HV", "202x"])

    def test_a_method_is_called(self):
        declarations = """
            struct Adder { int n; int operator()(int x) { return x + n; } };
            struct Base { int least() { return 1; } };
            struct Box : Base {
                Adder add;
                int least() { return 2; }
                int grow(int by) { return add.n += by; }
                Adder adder() { return add; }
                template <class T> T as() { return add.n; }
            };
            template <class T> int sum(T t) { return (t.template as<int>)() + (t.least)(); }"""
        expected = {
            "(boxes[0].least)()": 2,
            "3 * ((boxes[(1)].Base::least))() + 1": 4,
            "(boxes[0].as<int2>)().y": 10,
            "(boxes[0].add)(5)": 15,
            "(boxes[0].Box::add)(1) + boxes[0].Box::add(2)": 23,
            "(boxes[0].adder)()(6)": 16,
            "((boxes[0].adder)())(7)": 17,
            "sum(boxes[1])": 24,
            "i": 2,
        }
        statements = "Box boxes[2] = {10, 20}; int i = 1; (boxes[i++].grow)((boxes[0].least)());"
        self.check(declarations, expected, statements)

    def test_a_resources_method_is_called(self):
        shader = """Texture2D t; SamplerState s;
            float4 main(float2 uv : UV) : SV_Target { return %s(s, uv); }"""
        enclosed, plain = (hlsl(shader % callee, "ps") for callee in ("(t.Sample)", "t.Sample"))
        self.assertEqual(enclosed.text(), plain.text())

    def test_only_what_is_alone_in_them_is_called(self):
        source = "struct S { int m(int x) { return x; } }; int f(int x) { S s; return %s(1); }"
        for callee in ("(1 + s.m)", "(-s.m)", "f(s.m)", "f((s.m))", "(x, s.m)", "(1 + (s.m))"):
            self.assert_refused(source % callee, "'m' is a method, and must be called")
        for callee in ("(1 + f)", "((int)f)", "abs(f)", "(x ? 1 : (f))"):
            self.assert_refused(source % callee, "'f' is a function, not a value")

    def test_the_arguments_namespaces_are_not_searched(self):
        declarations = """struct Base { int x; }; int f(Base b) { return 1; }
            namespace n { struct S : Base {}; int f(S s) { return 2; } }
            template <class T> int g(T t) { return (f)(t) * 10 + f(t); }"""
        self.check(declarations, {"f(s)": 2, "(f)(s)": 1, "g(s)": 12}, "n::S s = (n::S)0;")

    def test_what_is_no_function_is_not_called(self):
        self.assert_refused("int f(int x) { return (x)(1); }", "'int' cannot be called")
        self.assert_refused("int f() { return (innt)(1); }", "unknown name 'innt'")

    def test_a_constructor_is_named_as_one(self):
        for parameters in ("", "float", "int a, int b"):
            self.assert_refused(f"struct S {{ S({parameters}) {{}} }};", "has no constructors")


class Fallbacks(ValueTest):
    """Operands that SPIR-V's own instruction does not take."""

    def test_bools_are_added_ordered_and_switched_on(self):
        statements = """bool yes = results[0] == 0, no = !yes, sum = yes, product = yes;
            sum += yes; product *= no;
            int chosen = 0;
            switch (yes) { case false: chosen = 4; break; case true: chosen = 5; }"""
        expected = {"yes + yes": 2, "no < yes": 1, "sum": 1, "product": 0, "chosen": 5}
        self.check("", {**expected, "max(no, yes)": 1, "min(no, yes)": 0}, statements)

    def test_a_choice_between_arrays_of_a_specialized_length(self):
        declarations = "[[vk::constant_id(0)]] const uint N = 3; struct S { int a[N]; };"
        statements = "S x = (S)0, y = (S)0; x.a[2] = 7; y.a[2] = 8; S z = results[0] ? x : y;"
        self.check(declarations, {"z.a[2]": 8, "z.a[1]": 0}, statements, ["-HV", "2018"])


class BoolBitFields(ValueTest):
    FLAGS = "struct Flags { bool a : 1; bool b : 2; uint n : 4; bool c : 1; };"

    def test_they_share_a_word_with_unsigned_ones(self):
        self.check(
            self.FLAGS + "static const Flags known = {false, 6, 3, true};",
            {"sizeof(Flags)": 4, "f.a": 0, "f.b": 1, "f.n": 9, "(uint)f": 0b11001010,
             "((Flags)2).a": 0, "((Flags)2).b": 1, "(uint)known": 0b10011010, "(f.a = 4)": 1},
            "Flags f = {true, false, 9, true}; f.a = !f.c; f.b = 4;",
        )  # fmt: skip

    def test_in_buffers(self):
        source = """RWByteAddressBuffer raw; RWStructuredBuffer<Flags> list;
            ConstantBuffer<Flags> given;
            [numthreads(1, 1, 1)] void main() {
                Flags f = raw.Load<Flags>(0); f.a = true; raw.Store(4, f);
                list[0] = f; list[1].c = given.b; list[2] = given; list[3] = list[0];
            }"""
        raw, out = Buffer(ints(0b0101010, 0)), Buffer(16)
        dispatch(hlsl(self.FLAGS + source, "cs"), {0: raw, 1: out, 2: Uniforms(ints(0b11010))})
        self.assertEqual(raw.ints(), [0b0101010, 0b0101011])
        self.assertEqual(out.ints(), [0b0101011, 0b10000000, 0b11010, 0b0101011])

    def test_dxc_has_them_only_in_buffers(self):
        self.assert_quiet(self.FLAGS + "StructuredBuffer<Flags> list; Flags given;")
        outer = self.FLAGS + "struct Outer { Flags f[2]; };"
        for use in ("static Outer o;", "void f(Flags p[2]) {}", "void f() { Outer o; }"):
            self.assert_not_dxc(outer + use, "only in a buffer")

    def test_between_stages(self):
        source = """struct V { Flags f : FLAGS; float4 p : SV_Position; };
            V main(Flags f : IN) { V v = {f, (float4)f.a}; v.f.b = f.n > 2; return v; }"""
        self.assertEqual(hlsl(self.FLAGS + source, "vs").text().count(" Location "), 2)


class DecorationsWithIds(unittest.TestCase):
    # Decoration 27 is UniformId.
    DECLARATIONS = """[[vk::constant_id(0)]] const uint scope = 2; static uint varies = 3;
        uint computed() { return varies; }"""
    PLACES = (
        "float main(%s float x : X) : SV_Target { return x; }",
        "%s Texture2D<float> t; float main() : SV_Target { return t[uint2(0, 0)]; }",
        "float main(float x : X) : SV_Target { %s float y = x; return y; }",
    )

    def source(self, place, operand):
        return self.DECLARATIONS + place % f"[[vk::ext_decorate_id(27, {operand})]]"

    def test_an_operand_that_takes_code_is_refused(self):
        for place in self.PLACES:
            for operand in ("computed()", "varies", "varies ? 2 : 3"):
                with self.subTest(place=place, operand=operand):
                    status, text = diagnostics(self.source(place, operand), "ps", VULKAN_12)
                    self.assertEqual(status, 1, text)
                    self.assertIn("must be a constant or a specialization constant", text)
