"""Lowering remembers what a local holds, and must forget it wherever paths join."""

import unittest

from harness.compiler import diagnostics, hlsl
from harness.gpu import Buffer, dispatch, ints


class TrackedLocals(unittest.TestCase):
    def check(self, body, expected, before=""):
        """The body leaves its answer in `r`, and `expected` has one for each `n` from 0.
        Constants are not remembered, so `one` is a 1 that the compiler cannot know."""
        source = f"""RWStructuredBuffer<int> data : register(u0); {before}
            [numthreads(1, 1, 1)] void main() {{
                int n = data[0], one = 1 + n / 99, r; {body} data[0] = r; }}"""
        shader = hlsl(source, "cs")
        for n, answer in enumerate(expected):
            data = Buffer(ints(n))
            dispatch(shader, {0: data})
            self.assertEqual(data.ints(), [answer], n)

    def check_compiles(self, body, before):
        """For a shader that a driver would take minutes over."""
        source = f"""RWStructuredBuffer<int> data : register(u0); {before}
            [numthreads(1, 1, 1)] void main() {{ int n = data[0]; {body} }}"""
        self.assertEqual(diagnostics(source, "cs"), (0, ""))

    def test_a_store_in_one_side_of_a_branch(self):
        self.check("int x = one; if (n) x = 2 * one; r = x;", [1, 2])
        self.check("int x = one; if (n) { x = 2 * one; r = x; } else r = x + 10;", [11, 2])

    def test_a_store_later_in_a_loop(self):
        self.check(
            "int x = one; r = 0; for (int i = 0; i < n; i++) { r += x; x = 10; }", [0, 1, 11]
        )

    def test_a_load_before_an_inner_loop(self):
        inner = "for (int j = 0; j < n; j++) x += 1;"
        body = f"int x = one; r = 0; do {{ r += x; {inner} r += x; }} while (r < 4);"
        self.check(body, [4, 8, 4])

    def test_an_exit_between_two_stores(self):
        self.check("int x; for (;;) { x = one; if (n) break; x = 2 * one; break; } r = x;", [2, 1])
        leave = "void f(int n, int one, inout int x) { x = one; if (n) return; x = 2 * one; }"
        self.check("r = 0; f(n, one, r);", [2, 1], leave)

    def test_stores_with_no_instruction_between(self):
        self.check("int x = one; x = 2 * one; x = 3 * one; if (n) x = 4; r = x;", [3, 4])

    def test_a_store_that_cannot_be_reached(self):
        self.check(
            "int x = one; for (;; x = 5 * one) { if (n) x = 2 * one; break; } r = x;", [1, 2]
        )

    def test_cases_that_fall_through(self):
        cases = "case 0: x = 2 * one; case 1: r = x; break; default: r = x + 10;"
        self.check(f"int x = one; switch (n) {{ {cases} }}", [2, 1, 11])

    def test_the_members_of_a_struct(self):
        struct = "struct S { int2 v; uint low : 4, high : 4; int a[2]; };"
        change = "s.v[n] = 7; s.a[n] = 8; if (n) s.low = 19;"
        digits = "t.v.x * 10000 + t.v.y * 1000 + t.low * 100 + t.high * 10 + t.a[1]"
        body = f"S s = {{ (int2)one, one, one, one, one }}, t; {change} t = s; r = {digits};"
        self.check(body, [71111, 17318], struct)

    def test_arguments_of_a_call_that_is_not_inlined(self):
        call = """struct S { int a, b; };
            [noinline] void f(inout S s, int k) { k += 1; s.b += s.a * k; }"""
        self.check("S s; s.a = 3; s.b = 1; f(s, n); r = s.b;", [4, 7], call)

    def test_many_copies_of_a_struct_with_many_members(self):
        """To follow each member through each copy would exceed the limit on memory."""
        struct = "struct S { " + "".join(f"int m{i}; " for i in range(500)) + "};"
        copies = "b = n ? a : b; " * 3000
        self.check_compiles(f"S a = (S)n, b = a; a.m1++; {copies} data[0] = b.m3;", struct)

    def test_many_copies_of_a_struct_with_many_empty_members(self):
        levels = "".join(f"struct E{i + 1} {{ E{i} a, b; }}; " for i in range(14))
        structs = f"struct E0 {{}}; {levels} struct S {{ int x; E14 empty; }};"
        copies = "b = a; a = b; " * 500
        self.check_compiles(f"S a, b; a.x = n; {copies} data[0] = a.x;", structs)

    def test_an_error_under_a_condition_that_is_known(self):
        source = """struct S { bool is_on; }; void absent();
            [numthreads(1, 1, 1)] void main() { S s; s.is_on = false; if (s.is_on) absent(); }"""
        self.assertIn("never defined", diagnostics(source, "cs")[1])


if __name__ == "__main__":
    unittest.main()
