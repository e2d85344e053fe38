"""What calls, jumps, inheritance, matrices and statics compute, run on lavapipe."""

import struct
import unittest

from harness.compiler import hlsl
from harness.gpu import Buffer, Uniforms, dispatch, floats, ints

# `n[i]` is i, but the compiler cannot know it.
PRELUDE = """
[[vk::binding(0)]] RWStructuredBuffer<int> results;
[[vk::binding(1)]] StructuredBuffer<int> n;
static uint count;
void put(int v) { results[++count] = v; results[0] = count; }
void put2(int2 v) { put(v.x); put(v.y); }
void put3(int3 v) { put2(v.xy); put(v.z); }
void put4(int4 v) { put3(v.xyz); put(v.w); }
"""


class LanguageTest(unittest.TestCase):
    def check(self, declarations, body, expected, *flags, more=None):
        source = f"{PRELUDE}{declarations}\n[numthreads(1, 1, 1)] void main() {{\n{body}\n}}"
        for level in ("-O0", "-O3"):
            with self.subTest(level=level):
                results = Buffer(1024)
                bindings = {0: results, 1: Buffer(ints(*range(16))), **(more or {})}
                dispatch(hlsl(source, "cs", level, *flags), bindings)
                count, *values = results.ints()
                self.assertEqual(values[:count], expected)


class Inheritance(LanguageTest):
    STRUCTS = """
        struct a {
            float4 aa, bb;
            float sum() { return aa.x + bb.x; }
            void clear() { bb = 0; }
        };
        struct b : a { float4 cc; };
        struct c : b { float4 bb; float both() { return bb.x + a::bb.x; } };
    """

    def test_members_in_a_buffer(self):
        self.check(
            self.STRUCTS + "[[vk::binding(2)]] ConstantBuffer<c> k;",
            "c v = k; put4(int4(v.aa.x, ((a)v).bb.y, v.cc.z, v.bb.w));",
            [0, 5, 10, 15],
            more={2: Uniforms(floats(*range(16)))},
        )

    def test_methods_see_their_own_members(self):
        body = """
            c v = {(float4)n[1], (float4)n[2], (float4)n[4], (float4)n[8]};
            put(v.sum()); put(v.both()); v.clear(); put(v.both());
        """
        self.check(self.STRUCTS, body, [3, 10, 8])

    def test_a_base_is_assigned_and_passed(self):
        body = """
            c v = (c)n[1];
            (a)v = (a)n[2];
            triple(v);
            put4(int4(v.aa.x, ((a)v).bb.x, v.cc.x, v.bb.x));
        """
        self.check(self.STRUCTS + "void triple(inout a x) { x.bb *= 3; }", body, [2, 6, 1, 1])


class ControlFlow(LanguageTest):
    def test_return_from_nested_loops(self):
        declarations = """
            int factor(int product) {
                for (int i = 2; i < 6; i++) {
                    int j = i;
                    while (true) {
                        if (i * j == product) return i * 10 + j;
                        if (++j > 6) break;
                    }
                }
                return -1;
            }
        """
        self.check(declarations, "put(factor(n[15])); put(factor(n[7]));", [35, -1])

    def test_continue_reaches_the_step_and_the_test(self):
        body = """
            for (int i = 0; i < n[4]; i++) {
                switch (i) { case 1: continue; case 2: break; }
                put(i);
            }
            int j = 0;
            do { if (j == 1) continue; put(10 + j); } while (++j < n[3]);
        """
        self.check("", body, [0, 2, 3, 10, 12])

    def test_fall_through(self):
        declarations = """
            int path(int x) {
                int r = 0;
                switch (x) {
                case 0: r = r * 10 + 1;
                case 1: r = r * 10 + 2; if (x == 1) break;
                default: r = r * 10 + 3;
                case 3: r = r * 10 + 4; break;
                case 4: int late = 9; return late;
                case 5: late = 5; r = late;
                }
                return r;
            }
        """
        body = "for (int i = 0; i < n[6]; i++) put(path(i));"
        self.check(declarations, body, [1234, 2, 34, 4, 9, 5])

    def test_short_circuits(self):
        declarations = "bool note(int x) { put(x); return x > 1; }"
        body = """
            bool b = note(n[1]) && note(10);
            b = note(n[2]) || note(20);
            b = n[0] ? note(30) : note(40);
        """
        self.check(declarations, body, [1, 2, 40])
        self.check(declarations, body, [1, 10, 2, 20, 30, 40], "-HV", "2018")


class Arguments(LanguageTest):
    def test_one_variable_twice_is_copied(self):
        declarations = "void f(inout int x, inout int y) { x += 1; put(y); y += 10; }"
        self.check(declarations, "int a = n[1]; f(a, a); put(a);", [1, 11])

    def test_an_input_keeps_its_value(self):
        declarations = """
            struct S { int v[2]; void swap(S o) { v[0] = o.v[1]; v[1] = o.v[0]; } };
            void reverse(int from[2], out int to[2]) { to[0] = from[1]; to[1] = from[0]; }
            int first(int v[2], int ignored) { return v[0]; }
        """
        body = """
            S s = {n[1], n[2]};
            s.swap(s); put(s.v[0]); put(s.v[1]);
            reverse(s.v, s.v); put(s.v[0]); put(s.v[1]);
            put(first(s.v, s.v[0] = 7));
        """
        self.check(declarations, body, [2, 1, 1, 2, 1])

    def test_a_static_is_copied(self):
        declarations = "static int g = 1; void f(inout int x) { x = 5; put(g); g = 9; }"
        self.check(declarations, "f(g); put(g);", [1, 5])

    def test_a_place_is_evaluated_once(self):
        body = "int v[3] = {0, 0, 0}; int i = n[0]; f(v[i++]); v[i++] += 4; put3((int3)v); put(i);"
        self.check("void f(inout int x) { x += 3; }", body, [3, 4, 0, 2])

    def test_outputs_are_converted(self):
        declarations = "void f(inout float2 x) { x = x * 1.5 + float2(0, 10); }"
        self.check(declarations, "int3 v = n[3]; f(v.zx); put3(v);", [14, 3, 4])

    def test_shared_memory_is_passed_by_reference(self):
        declarations = """
            groupshared int total;
            void add(inout int x) { InterlockedAdd(x, 2); put(total); }
        """
        self.check(declarations, "total = n[1]; add(total);", [3])

    def test_an_untouched_argument_is_copied_back(self):
        for attribute in ("", "[noinline]"):
            declarations = attribute + " void f(inout int x, inout int y) { x = 5; }"
            self.check(declarations, "int a = n[1]; f(a, a); put(a);", [1])

    def test_this_is_the_object_itself(self):
        declarations = """
            struct S { int x; [noinline] int read(); };
            static S s;
            [noinline] int S::read() { s.x = n[7]; return x; }
        """
        self.check(declarations, "put(s.read()); put(s.x);", [7, 7])

    def test_noinline(self):
        declarations = """
            static int g = n[2];
            [noinline] int f(int x, inout int y) {
                static int calls = 10;
                y += x++;
                g *= 2;
                return calls++;
            }
        """
        body = "int a = 1; put(f(a, a)); put(f(a, a)); put(a); put(g);"
        self.check(declarations, body, [10, 11, 4, 8])


class Statics(LanguageTest):
    def test_initializers_run_in_order(self):
        declarations = """
            static int a = n[1];
            static int before = a;
            static int unused = a++;
            static int after = a;
        """
        self.check(declarations, "put(after); put(before);", [2, 1])

    def test_a_local_is_initialized_once(self):
        declarations = "int next(int start) { static int value = start; return value++; }"
        self.check(declarations, "for (int i = 0; i < n[2]; i++) put(next(5 + 4 * i));", [5, 6])

    def test_tables(self):
        declarations = "static const int2 t[2][2] = {1, 2, 3, 4, 5, 6, 7, 8};"
        self.check(declarations, "put2(t[n[1]][0]); put(t[0][n[1]][n[1]]);", [5, 6, 4])


class Matrices(LanguageTest):
    def test_products(self):
        body = """
            T2x3 a = T2x3(n[1], 2, 3, 4, 5, 6);
            T2x2 square = mul(a, transpose(a));
            put2(square[0]); put2(square[1]);
            put2(mul(a, T3(1, 0, n[2]))); put3(mul(T2(n[1], 2), a));
            put3(mul(T2x1(n[2], 3), T1x3(1, 2, 3))[1]); put3(mul((T)n[2], a)[1]);
        """
        expected = [14, 32, 32, 77, 7, 16, 9, 12, 15, 3, 6, 9, 8, 10, 12]
        for scalar in ("float", "int"):
            self.check("", body.replace("T", scalar), expected)

    def test_elements(self):
        body = """
            int3x2 m = {1, 2, 3, 4, 5, 6};
            m._m00_m21 = m._32_11 * n[1];
            m[n[1]].yx = int2(7, 8);
            m._m01_m20[n[1]] = 0;
            put4((int4)(int2x2)m); put2(m[2]);
            float1x2 thin = float1x2(n[3], 4);
            thin[0][n[1]] += 1; put2(thin[0]);
        """
        self.check("", body, [6, 2, 8, 7, 0, 1, 3, 5])

    def test_majorness_in_a_buffer(self):
        declarations = """
            struct S { row_major T2x2 r; column_major T2x2 c; };
            [[vk::binding(2)]] RWStructuredBuffer<S> s;
        """
        body = "put2(s[0].r[n[1]]); put2(s[0].c[n[1]]); s[1].r = s[0].c; s[1].c = s[0].r;"
        for scalar, code in (("float", "f"), ("int", "i")):
            data = Buffer(struct.pack(f"16{code}", *range(16)))
            self.check(declarations.replace("T", scalar, 2), body, [2, 3, 5, 7], more={2: data})
            self.assertEqual(data.unpack(code)[8:], [4, 6, 5, 7, 0, 2, 1, 3])

    def test_a_column_in_direct3d_registers(self):
        self.check(
            "[[vk::binding(2)]] cbuffer C { float1x2 wide; row_major float2x1 tall; };",
            "put2(wide[0]); put2((float2)tall); put(tall[n[1]][0]);",
            [0, 4, 8, 12, 12],
            "-fvk-use-dx-layout",
            more={2: Uniforms(floats(*range(16)))},
        )


class Storage(LanguageTest):
    def test_bit_fields(self):
        declarations = """
            struct B { int low : 4; int middle : 4; int high : 24; };
            [[vk::binding(2)]] RWStructuredBuffer<B> b;
        """
        body = """
            B v = b[0];
            put3(int3(v.low, v.middle, v.high));
            put(v.low += n[15]);
            b[1] = v; b[1].middle = -n[2];
            B listed = {n[1], n[9], 3}; put3((int3)listed);
        """
        data = Buffer(ints(0x1F2, 0))
        self.check(declarations, body, [2, -1, 1, 1, 1, -7, 3], more={2: data})
        self.assertEqual(data.uints()[1], 0x1E1)

    def test_a_large_array_changes_layout(self):
        declarations = """
            struct Big { bool flags[200]; };
            [[vk::binding(2)]] ConstantBuffer<Big> source;
            [[vk::binding(3)]] RWStructuredBuffer<Big> target;
        """
        target = Buffer(3 * 800)
        source = Uniforms(ints(*(i // 4 % 3 for i in range(800))))
        body = """
            target[0].flags = source.flags;
            target[1] = target[0];
            Big own = target[1];
            own.flags[n[0]] = true;
            target[2] = (own = own);
        """
        self.check(declarations, body, [], more={2: source, 3: target})
        flags = [int(i % 3 != 0) for i in range(200)]
        self.assertEqual(target.uints(), flags + flags + [1, *flags[1:]])

    def test_flat_casts(self):
        declarations = "struct P { float2 a; int b[2]; }; struct Q { int x; float3 y; };"
        body = "P p = {n[1], 2.5, 3, 4}; Q q = (Q)p; put(q.x); put3(q.y * 2);"
        self.check(declarations, body, [1, 5, 6, 8])

    def test_bool_matrices_in_a_buffer(self):
        declarations = """
            struct S { bool2x2 m; bool1x2 thin; };
            [[vk::binding(2)]] RWStructuredBuffer<S> s;
        """
        body = "S v = s[0]; v.m = !v.m; s[1] = v; s[1].m[n[1]][n[0]] = false; put2(v.m[0]);"
        data = Buffer(ints(7, 0, 0, 7, 0, 9, *[5] * 6))
        self.check(declarations, body, [0, 1], more={2: data})
        self.assertEqual(data.uints()[6:], [0, 0, 1, 0, 0, 1])

    def test_an_opaque_spirv_value_is_copied(self):
        declarations = """
            using Word = vk::SpirvOpaqueType<21, vk::Literal<vk::integral_constant<uint, 32> >,
                                                 vk::Literal<vk::integral_constant<uint, 1> > >;
            [[vk::ext_instruction(124)]] Word wrap(uint x);
            [[vk::ext_instruction(124)]] uint unwrap(Word x);
            void change(Word w) { w = wrap(9); }
        """
        body = """
            Word a = wrap(n[1]); Word b = a;
            a = wrap(n[2]); change(a);
            put(unwrap(a)); put(unwrap(b));
        """
        self.check(declarations, body, [2, 1])
