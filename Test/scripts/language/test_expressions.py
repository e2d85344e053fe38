"""Expressions compute what the language says, whether they are folded or run."""

from harness.expressions import ExpressionTest


class Expressions(ExpressionTest):
    def test_literals_take_the_type_they_meet(self):
        self.check(
            {
                "(1 << 40) >> 38": 4,
                "0xFFFFFFFF / 0x10000": 0xFFFF,
                "0x80000000 >> (30 + one)": -1,
                "0x80000000 >> (30u + one)": 1,
                "(one > 0 ? 7 : 9) / 2 * 2.0": 6,
                "(one > 0 ? 7 : 9) / 2.0 * 2": 7,
                "(one > 0 ? -7 : 9) < 0": 1,
                "(int64_t)(one > 0 ? 1 << 40 : 0) >> 39": 2,
                "(double)one * 0.1 == 0.1l": 1,
                "(float)one * 0.1 == 0.1f": 1,
                "010 + 0x10 + 0b10 + 'a'": 8 + 16 + 2 + 97,
            }
        )

    def test_usual_arithmetic_conversions(self):
        self.check(
            {
                "-one < 0u": 0,
                "-seven / two": -3,
                "-seven % two": -1,
                "-seven >> 1u": -4,
                "(uint)-seven >> 29": 7,
                "one << (32 + two)": 4,
                "seven / 2.0 * 2": 7,
                "(bool)two + (bool)seven": 2,
                "(bool)two ^ (bool)seven": 0,
                "(bool)two & (bool)one": 1,
                "(bool)two > false": 1,
                "-(bool)seven": -1,
                "~(bool)seven": -2,
                "!(0.5 * one)": 0,
            }
        )

    def test_shapes(self):
        self.check(
            {
                "(m + one)._m12": 7,
                "((int2x2)m)[1][0]": 4,
                "((int4)(int2x2)m).w": 5,
                "((int2x2)int4(one, two, 3, 4))._21": 3,
                "m._m10_m02.y": 3,
                "(m[1] * int2(two, seven)).y": 35,
                "int4(m[0].zy, seven.xx).y": 2,
            },
            setup="const int2x3 m = {one, two, 3, {4, 5}, 6};",
        )

    def test_flat_casts_and_lists(self):
        self.check(
            {
                "mixed.whole": 1,
                "mixed.parts[1].x * 2": 7,
                "mixed.flag": 1,
                "((int4)mixed).w": 3,
                "((Mixed)seven).parts[0].y": 7,
                "((Mixed)seven).flag": 1,
                "bits.low": 7 & 3,
                "bits.high": -1,
                "sizeof(Mixed)": 24,
            },
            "struct Mixed { int whole; float2 parts[2]; bool flag; };"
            "struct Bits { uint low : 2; int high : 3; };",
            "const Mixed mixed = {float2(1.5, two), 2.5, seven / 2.0, 0, seven};"
            "const Bits bits = {seven, seven};",
        )

    def test_compound_assignment_computes_in_the_common_type(self):
        self.check(
            {"(n *= 0.5)": 3, "n++": 3, "++(++n)": 6, "((n = two) += seven)": 9, "(b += two)": 1},
            setup="int n = seven; bool b = false;",
        )

    def test_logic_is_lazy_since_2021(self):
        setup = "int n = 0; one == 0 && ++n; one == 1 || ++n; one ? 0 : ++n;"
        self.check({"n": 0}, setup=setup)
        self.check({"n": 3}, setup=setup, flags=("-HV", "2018"))

    def test_overloads(self):
        self.check(
            {
                "width(1.0f * one)": 2,
                "kind(one)": 1,
                "kind(1.5)": 2,
                "shape(float3(one, 0, 0))": 2,
                "nearest((Leaf)one)": 2,
                "defaults(one)": 21,
                "abs((Leaf)seven) + abs(-two)": 72,
            },
            """
            struct Base { int x; }; struct Middle : Base {}; struct Leaf : Middle {};
            int width(half x) { return 1; }    int width(double x) { return 2; }
            int kind(uint x) { return 1; }     int kind(float x) { return 2; }
            int shape(float2 x) { return 1; }  int shape(int3 x) { return 2; }
            int nearest(Base x) { return 1; }  int nearest(Middle x) { return 2; }
            int defaults(int a, int b = 20) { return a + b; }
            int abs(Leaf leaf) { return leaf.x * 10; }
            """,
        )

    def test_outputs_convert_both_ways(self):
        self.check(
            {
                "(halve(n), n)": 3,
                "(bump(derived), derived.x)": 3,
                "derived.y": 2,
                "(halve(++(++n)), n)": 2,
            },
            "struct Base { int x; }; struct Derived : Base { int y; };"
            "void halve(inout float x) { x /= 2; } void bump(inout Base b) { b.x++; }",
            "int n = seven; Derived derived = (Derived)two;",
        )

    def test_one_of_very_many_overloads(self):
        overloads = "".join(
            f"struct S{i} {{ int x; }}; int f(S{i} s) {{ return s.x + {i}; }}" for i in range(40)
        )
        self.check(
            {"f((S0)one)": 1, "f((S39)one)": 40, "f(two)": -2},
            overloads + "int f(float x) { return -x; }",
        )

    def test_overloaded_operators(self):
        self.check(
            {"(a + a).value": 14, "(-a).value": -7, "a[two]": 9, "a(two, one)": 15, "a < 8": 1},
            """
            struct Number {
                int value;
                Number operator+(Number b) { return (Number)(value + b.value); }
                Number operator-() { return (Number)-value; }
                int operator[](int i) { return value + i; }
                int operator()(int scale, int bias) { return value * scale + bias; }
                template <typename T> bool operator<(T b) { return value < b; }
            };
            """,
            "Number a = {seven};",
        )
