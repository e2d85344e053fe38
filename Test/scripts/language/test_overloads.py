"""Which overload a call means, for every pair of scalar types, and against intrinsics."""

import itertools
import re
import unittest

from harness.compiler import diagnostics
from harness.expressions import ExpressionTest

# For each argument, the types of a parameter from the best to the worst; `=` joins equals.
NATIVE = {
    "(bool)1": "bool int=uint=float int16_t=uint16_t=int64_t=uint64_t=half=double",
    "(int16_t)1": "int16_t int int64_t uint uint64_t uint16_t bool float half=double",
    "(uint16_t)1": "uint16_t uint uint64_t int16_t int int64_t bool float half=double",
    "(int)1": "int int64_t uint64_t uint int16_t bool uint16_t float half=double",
    "(uint)1": "uint uint64_t int int64_t uint16_t int16_t bool float half=double",
    "(int64_t)1": "int64_t uint64_t int int16_t bool uint uint16_t float half=double",
    "(uint64_t)1": "uint64_t int64_t uint uint16_t int int16_t bool float half=double",
    "(half)1": "half float double int=uint int16_t=uint16_t=int64_t=uint64_t bool",
    "(float)1": "float double half int=uint int16_t=uint16_t=int64_t=uint64_t bool",
    "(double)1": "double float half int=uint int16_t=uint16_t=int64_t=uint64_t bool",
    "1": "int=uint int16_t=uint16_t=int64_t=uint64_t bool float half=double",
    "1.0": "float half=double int=uint int16_t=uint16_t=int64_t=uint64_t bool",
    "ONE": "int int64_t uint uint64_t float half=double int16_t uint16_t bool",
}
MINIMUM_PRECISION = {
    "(min16int)1": "min16int int bool min16uint uint float min16float half",
    "(min16uint)1": "min16uint uint min16int int bool float min16float half",
    "(int)1": "int uint min16int bool min16uint float min16float half",
    "(min16float)1": "min16float float int=uint min16int=min16uint bool half",
    "(half)1": "half float bool min16float int=uint min16int=min16uint",
    "(float)1": "float min16float=half int=uint min16int=min16uint bool",
    "1": "int=uint bool min16int=min16uint float min16float=half",
    "1.0": "float half int=uint min16int=min16uint bool min16float",
}
MAIN = "\nvoid main() {}"


class Ranking(unittest.TestCase):
    def test_a_tie_is_ambiguous_however_many_overloads_there_are(self):
        tie = "void f(int a) {} void f(int a, int b = 0) {} void main() { int x = 1; f(x); }"
        for count in 0, 100:
            others = "".join(f"struct S{i} {{}}; void f(S{i} s) {{}}" for i in range(count))
            self.assertIn("the call 'f(int)' is ambiguous", diagnostics(others + tie, "vs")[1])

    def check_order(self, argument, order, *flags):
        """Declares each pair of overloads in both orders, and asserts which one is called."""
        ranks = {name: i for i, equals in enumerate(order.split()) for name in equals.split("=")}
        pairs = list(itertools.permutations(ranks, 2))
        lines = [
            f"int2 f{i}({a} x); int3 f{i}({b} x); "
            f'_Static_assert(sizeof(f{i}({argument})) == {8 if ranks[a] < ranks[b] else 12}, "");'
            for i, (a, b) in enumerate(pairs)
        ]
        source = "enum Number { ONE = 1 };" + "\n".join(lines) + MAIN
        _, text = diagnostics(source, "vs", "-w", *flags)
        errors = re.findall(r"test.hlsl:(\d+):\d+: error: .*?(\w+)$", text, re.MULTILINE)
        self.assertEqual(
            [(pairs[int(line) - 1], word) for line, word in errors],
            [((a, b), "ambiguous") for a, b in pairs if ranks[a] == ranks[b]],
        )

    def test_native_types(self):
        for argument, order in NATIVE.items():
            with self.subTest(argument):
                self.check_order(argument, order, "-enable-16bit-types")

    def test_minimum_precision_types(self):
        for argument, order in MINIMUM_PRECISION.items():
            with self.subTest(argument):
                self.check_order(argument, order)

    def test_a_tie_that_only_hlspv_breaks_is_noticed(self):
        overloads = "void f(float x) {} void f(double x) {} void main() { f(%s); }"
        self.assertIn(
            "to DXC the call 'f(literal float)' is", diagnostics(overloads % "1.5", "vs")[1]
        )
        self.assertEqual(diagnostics(overloads % "1.5f", "vs"), (0, ""))

    def test_two_conversion_operators_can_be_ambiguous(self):
        source = """struct S { operator int() { return 1; } operator uint() { return 2; } };
            void main() { S s; bool b = s; }"""
        self.assertIn("the conversion of 'S' to 'bool' is ambiguous", diagnostics(source, "vs")[1])


class Calls(ExpressionTest):
    def test_a_vector_that_is_derived_from_32_bit_halves_is_of_floats(self):
        declarations = """
            int kind(half a) { return 1; }  int kind(float a) { return 2; }
            int kind(half3 a) { return 1; } int kind(float3 a) { return 2; }
            void twice(inout half3 a) { a *= 2; }"""
        setup = "half s = one; half3 v = half3(s, 2, 3); twice(v.zyx);"
        kept = ["v", "v * v", "v * s", "-v", "v.x", "abs(s)", "dot(v, v)"]
        derived = ["refract(v, v, s)", "abs(v)", "v.xyz", "s.xxx", "v.xyz * s", "s > 0 ? v : v"]
        for flags, kind in (((), 2), (["-enable-16bit-types"], 1)):
            cases = {f"kind({e})": 1 for e in kept} | {f"kind({e})": kind for e in derived}
            self.check(cases | {"v.z": 6}, declarations, setup, flags)

    def test_the_worst_conversion_of_any_argument_decides(self):
        self.check(
            {"spread(1.0f * one, 1.0f)": 2, "cut(float3(one, 0, 0))": 1, "plain(1.0)": 1},
            """
            int spread(int a, float b) { return 1; }  int spread(float2 a, float2 b) { return 2; }
            int cut(int3 a) { return 1; }             int cut(float2 a) { return 2; }
            int plain(double a) { return 1; }         template <typename T> int plain(T a) { return 2; }
            """,
        )

    def test_an_intrinsic_takes_every_call_that_it_can(self):
        self.check(
            {
                "min(seven, 2.5f) * 2": 5,
                "abs(-seven)": 7,
                "abs((Box)seven)": 70,
                "maths::abs(-seven)": 100,
                "maths::twice(-seven)": 14,
                "((Box)seven).through_method()": 200,
                "max(two, one, seven)": 300,
            },
            """
            struct Box {
                int x;
                int abs(int a) { return 200; }
                int through_method() { return abs(x); }
            };
            int min(int a, float b) { return -1; }
            int abs(Box box) { return 10 * abs(box.x); }
            int max(int a, int b, int c) { return 300; }
            namespace maths {
                int abs(int a) { return 100; }
                int twice(int a) { return 2 * abs(a); }
            }
            """,
        )

    def test_a_vector_of_one_cuts_an_intrinsics_other_arguments(self):
        self.check(
            {"max(int1(two), int3(one, seven, seven)).x": 2, "dot(int1(two), int3(3, 4, 5))": 6}
        )

    def test_conversion_operators_rank_by_their_results(self):
        self.check(
            {
                "(float)one_way": 70,
                "(int64_t)two_ways": 1,
                "(double)two_ways": 2,
                "take(derived)": 70,
            },
            """
            struct OneWay { int x; operator int() { return 10 * x; } };
            struct Derived : OneWay {};
            struct TwoWays { operator int() { return 1; } operator float() { return 2; } };
            int take(float x) { return x; }
            """,
            "OneWay one_way = {seven}; Derived derived = {seven}; TwoWays two_ways;",
        )

    def test_each_of_very_many_is_found_through_a_conversion(self):
        count = 40
        overloads = "".join(
            f"struct S{i} {{ int x; }}; struct D{i} : S{i} {{}}; enum E{i} {{ A{i} }};"
            f"int f(S{i} s, float k) {{ return {i}; }} int f(E{i} e, float k) {{ return {100 + i}; }}"
            f"int f(int a[{i + 2}], float k) {{ return {200 + i}; }}"
            for i in range(count)
        )
        self.check(
            {
                "f((S0)0, one)": 0,
                "f((S39)0, one)": 39,
                "f((D17)0, one)": 17,
                "f(A5, one)": 105,
                "f(square, one)": 202,
                "f(OTHER, one)": -1,
                "f(two, one)": -1,
            },
            overloads + "enum Other { OTHER }; int f(int a, float k) { return -1; }",
            "int square[2][2] = {1, 2, 3, 4};",
        )
