"""Specialization constants as lengths and numbers of threads: one module, run with several values."""

import unittest

from harness.compiler import as_glslang, diagnostics, hlsl
from harness.gpu import Buffer, Uniforms, dispatch, ints

PRELUDE = """
    [[vk::constant_id(0)]] const uint N = 2;
    [[vk::constant_id(1)]] const bool WIDE = false;
    RWStructuredBuffer<int> data : register(u0);"""
TARGET = "-fspv-target-env=vulkan1.3"


def source_of(declarations, body, threads="1"):
    return f"""{PRELUDE} {declarations}
        [numthreads({threads}, 1, 1)] void main(uint t : SV_GroupIndex) {{ {body} }}"""


class Lengths(unittest.TestCase):
    def check(self, source, expected, others=lambda n: {}):
        """`expected` gives data[0] for a value of N. WIDE is true for the larger ones."""
        for flags in ([], ["-O0"], ["-fspv-debug=vulkan"]):
            shader = hlsl(source, "cs", TARGET, *flags)
            for n in (1, 2, 7):
                data = Buffer(4)
                dispatch(shader, {0: data, **others(n)}, constants={0: n, 1: int(n > 2)})
                self.assertEqual(data.ints(), [expected(n)], (n, flags))

    def test_shared_memory_for_a_specialized_group(self):
        declarations = "static const uint THREADS = 2 * N + 1; groupshared int each[THREADS];"
        body = """
            each[t] = t * t;
            GroupMemoryBarrierWithGroupSync();
            if (t == 0) for (uint i = 0; i < THREADS; i++) data[0] += each[i];"""
        source = source_of(declarations, body, "THREADS")
        self.check(source, lambda n: sum(t * t for t in range(2 * n + 1)))

    def test_locals_are_cleared_copied_and_passed_whole(self):
        declarations = """
            struct Bag { int items[N]; int count; };
            static int kept[N];
            int total(int items[N]) { for (uint i = 1; i < N; i++) items[0] += items[i]; return items[0]; }
            Bag filled() { Bag bag = (Bag)0; for (uint i = 0; i < N; i++) bag.items[i] += ++bag.count; return bag; }"""
        body = """
            const Bag bag = filled();
            int copy[N] = bag.items;
            copy[N - 1] += kept[N - 1] + filled().items[0];
            data[0] = total(copy) + 100 * total(bag.items);"""
        self.check(source_of(declarations, body), lambda n: 101 * n * (n + 1) // 2 + 1)

    def test_a_constant_index_past_the_default(self):
        body = """
            int a[WIDE ? int(N) - 1 : 1], after[2] = {5, 6}, literals[WIDE ? 2 : 1];
            a[0] = 1;
            if (WIDE) { a[5] = 10; a[0] += a[5]; }
            data[0] = a[0] + after[t];"""
        self.check(source_of("", body), lambda n: 16 if n > 2 else 6)

    def test_the_last_member_of_a_constant_buffer(self):
        declarations = "cbuffer Lights : register(b1) { int4 scale; int4 lights[N]; };"
        body = "int4 copy[N] = lights; copy[0].x++; data[0] = scale.y * copy[N - 1].y + lights[N - 1].z;"
        self.check(
            source_of(declarations, body),
            lambda n: 4 * n + 1 + 4 * n + 2,
            lambda n: {1: Uniforms(ints(*range(4 + 4 * max(n, 2))))},
        )

    def test_an_array_of_descriptors(self):
        declarations = "StructuredBuffer<int> parts[N] : register(t1);"
        self.check(
            source_of(declarations, "for (uint i = 0; i < N; i++) data[0] += parts[i][0];"),
            lambda n: 2**n - 1,
            lambda n: {1: [Buffer(ints(1 << i)) for i in range(n)]},
        )

    def test_select_gives_a_whole_array(self):
        declarations = "struct Bag { int count; int items[N]; };"
        body = """
            Bag a = (Bag)0, b = a;
            for (uint i = 0; i < N; i++) { a.items[i] = 1; b.items[i] = 10 * ++b.count; }
            Bag chosen = select(t == 1, a, b);
            data[0] = chosen.count + chosen.items[N - 1] + select(t == 0, a.items, b.items)[N - 1];"""
        self.check(source_of(declarations, body), lambda n: 11 * n + 1)

    def test_shared_floats_whose_bits_are_compared_are_copied_whole(self):
        declarations = "struct Row { float2 cells[N]; }; groupshared Row rows[int(N) + 1];"
        body = """
            Row own[int(N) + 1];
            for (uint i = 0; i < N * (N + 1); i++) own[i / N].cells[i % N] = i;
            rows = own;
            InterlockedCompareStoreFloatBitwise(rows[0].cells[0].y, 0.0, 100.0);
            own = rows;
            data[0] = own[t].cells[t].y + own[N].cells[N - 1].x;"""
        self.check(source_of(declarations, body), lambda n: 99 + n * (n + 1))

    def test_a_list_takes_it_whole(self):
        declarations = "struct Bag { int items[N]; int last; }; struct Like { int items[N]; };"
        body = """
            const int ZERO = 0;
            int items[N] = (int[N])ZERO;
            items[N - 1] = N;
            Bag bag = {items, 10}, bags[2] = {bag, items, 20};
            data[0] = ((Like)bags[0]).items[N - 1] + bags[1].items[N - 1] + bags[1].last;"""
        self.check(source_of(declarations, body), lambda n: 2 * n + 20)

    def test_no_pattern_takes_the_default_for_the_length(self):
        declarations = """
            template <class T> struct Kind { static const int value = 1; };
            template <class T, uint K> struct Kind<T[K]> { static const int value = 2; };
            template <class T> struct Kind<T[]> { static const int value = 3; };
            template <class T> struct Two { static const int value = 10; };
            template <class T> struct Two<T[2]> { static const int value = 20; };
            template <class T> T last(T items[N]) { return items[N - 1]; }
            int which(int items[2]) { return 2000; }
            int which(int items[N]) { return 1000; }"""
        body = """
            int a[N];
            a[N - 1] = 100 * N;
            data[0] = Kind<int[N]>::value + Two<int[N]>::value + last(a) + which(a);"""
        self.check(source_of(declarations, body), lambda n: 1011 + 100 * n)

    def test_long_formulas(self):
        doubled = "".join(
            f"static const uint C{i + 1} = (C{i} | C{i} >> 1) & 255;" for i in range(60)
        )
        flat = " + ".join(["N"] * 400)
        choices = "".join(f"N == {i} ? {i + 1}u : " for i in range(50)) + "1u"
        for length, expected in [
            ("C60", lambda n: 2 ** n.bit_length() - 1),
            (flat, lambda n: 400 * n),
            (choices, lambda n: n + 1),
        ]:
            body = f"""
                static const uint LENGTH = {length};
                int a[LENGTH], b[{length}];
                for (uint i = 0; i < LENGTH; i++) a[i] = i + 1;
                b = a;
                data[0] = b[LENGTH - 1];"""
            with self.subTest(length[:20]):
                self.check(source_of("static const uint C0 = N;" + doubled, body), expected)

    def test_long_formulas_that_differ_give_different_types(self):
        flat = " + ".join(["N"] * 100)
        body = f"int a[N + {flat}], b[N * {flat}]; a = b;"
        self.assertIn("cannot convert", diagnostics(source_of("", body), "cs")[1])

    def test_glslang_compares_every_element(self):
        declarations = "struct Cell { int2x2 m; float pair[2]; }; struct Row { Cell cells[N]; };"
        body = """
            Row a = {0}, b = {0};
            data[0] = a == b;
            b.cells[N - 1].m[1][1] = 1;
            data[0] += 10 * int(a == b) + 100 * int(a.cells != b.cells);
            a = b;
            a.cells[N - 1].pair[1] = 1;
            data[0] += 1000 * int(a != b);"""
        shader = as_glslang(source_of(declarations, body), "cs")
        for n in (1, 2, 7):
            data = Buffer(4)
            dispatch(shader, {0: data}, constants={0: n})
            self.assertEqual(data.ints(), [1101], n)

    def test_glslang_clears_a_constant_that_has_no_value(self):
        shader = as_glslang(source_of("", "const int a[N]; data[0] += a[N - 1];"), "cs")
        data = Buffer(ints(5))
        dispatch(shader, {0: data}, constants={0: 7})
        self.assertEqual(data.ints(), [5])

    def test_what_needs_the_length_now_is_refused(self):
        for declarations, body, message in [
            ("", "int a[N] = {1, 2}; data[0] = a[t];", "filled from a list"),
            ("", "int a[N] = (int[N])3; data[0] = a[t];", "cannot cast"),
            ("static int a[N];", "int b[2] = (int[2])a; data[0] = b[t];", "cannot cast"),
            (
                "static const int a[N] = (int[N])0;",
                "int b[] = {a}; data[0] = b[t];",
                "cannot convert",
            ),
            ("static int a[N];", "int b[2] = a; data[0] = b[t];", "cannot convert"),
            ("", "int a[N] = {0}; data[0] = a[t];", "cannot convert"),
            ("static const int a[N] = {1, 2};", "data[0] = a[1];", "filled from a list"),
            ("template <int K> int f(int a[K]) { return K; }", "int a[N]; data[0] = f(a);", "'f'"),
            ("", "data[0] = sizeof(int[N]);", "not known until it is specialized"),
            ("cbuffer C { int a[N]; int b; };", "data[0] = b;", "followed by another member"),
            ("struct S { int a[N]; }; StructuredBuffer<S> b;", "data[0] = b[0].a[0];", "element"),
            ("struct S { int a[N]; };ByteAddressBuffer b;", "data[0] = b.Load<S>(0).a[t];", "raw"),
            ("Buffer<int> b[2][N];", "data[0] = b[1][t][0];", "several dimensions"),
            ("", "Buffer<int> b[N];", "holds resources"),
            ("", "int a[N - 2];", "is 0 by default"),
            ("", "int a[uint(N * 1.5)];", "length"),
        ]:
            status, said = diagnostics(source_of(declarations, body), "cs", "-w")
            self.assertEqual(status, 1, body)
            self.assertIn(message, said)
        status, said = diagnostics(
            PRELUDE + "float main(float a[N] : A) : SV_Target { return a[0]; }", "ps"
        )
        self.assertEqual((status, "cannot be an input" in said), (1, True))


if __name__ == "__main__":
    unittest.main()
