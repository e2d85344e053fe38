"""The type and the value of a literal, and the type that two operands meet in."""

import random
import re
import struct
import unittest

from harness.compiler import diagnostics, hlsl
from harness.expressions import ExpressionTest
from harness.gpu import Buffer, dispatch, floats, ints

SAME = """
template <typename A, typename B> struct Same { static const bool value = false; };
template <typename A> struct Same<A, A> { static const bool value = true; };
"""
NEXT = ("-HV", "202x")
NATIVE = "-enable-16bit-types"

# A spelling, and its type in HLSL 2021 and in 202x. None stands for an untyped literal.
TYPES = {
    "1": (None, "int"),
    "2147483647": (None, "int"),
    "2147483648": (None, "int64_t"),
    "0x7fffffff": (None, "int"),
    "0x80000000": (None, "uint"),
    "020000000000": (None, "uint"),
    "0x100000000": (None, "int64_t"),
    "0x8000000000000000": ("uint64_t", "uint64_t"),
    "1u": ("uint", "uint"),
    "4294967296u": ("uint64_t", "uint64_t"),
    "1l": ("int", "int64_t"),
    "1ul": ("uint", "uint64_t"),
    "1LU": ("uint", "uint64_t"),
    "1ll": ("int64_t", "int64_t"),
    "1ull": ("uint64_t", "uint64_t"),
    "'a'": ("uint", "uint"),
    "1.0": (None, "float"),
    "1e3": (None, "float"),
    "1.0f": ("float", "float"),
    "1.0h": ("float", "half"),
    "1.0l": ("double", "double"),
    "1.0f32": ("float", "float"),
    "1.0F64": ("double", "double"),
    "(half)1 * 2.0": ("half", "float"),
    "(min16int)1 + 1": ("min16int", "int"),
    "true ? (min16float)1 : 1.0h": ("float", "half"),
    "true ? 1u : 1ll": ("uint64_t", "int64_t"),
}

# The type of `row + column`.
SUMS = """
             bool        min16int    min16uint   int         uint        int64_t     min16float  half    float   double
bool         int         min16int    min16uint   int         uint        int64_t     min16float  half    float   double
min16int     min16int    min16int    min16uint   int         uint        int64_t     min16float  float   float   double
min16uint    min16uint   min16uint   min16uint   uint        uint        uint64_t    min16float  float   float   double
int          int         int         uint        int         uint        int64_t     min16float  float   float   double
uint         uint        uint        uint        uint        uint        uint64_t    min16float  float   float   double
int64_t      int64_t     int64_t     uint64_t    int64_t     uint64_t    int64_t     min16float  float   float   double
min16float   min16float  min16float  min16float  min16float  min16float  min16float  min16float  float   float   double
half         half        float       float       float       float       float       float       half    float   double
float        float       float       float       float       float       float       float       float   float   double
double       double      double      double      double      double      double      double      double  double  double
"""


class Types(unittest.TestCase):
    def assert_types(self, types, *flags):
        lines = [
            f'_Static_assert(Same<__decltype({text}), {type_}>::value, "");'
            for text, type_ in types.items()
        ]
        source = SAME + "\n".join(lines) + "void main() {}"
        self.assertEqual(diagnostics(source, "vs", "-w", *flags), (0, ""))

    def test_each_spelling(self):
        self.assert_types({text: old for text, (old, _) in TYPES.items() if old})
        self.assert_types({text: new for text, (_, new) in TYPES.items()}, *NEXT)
        self.assert_types({"1.0h": "float16_t", "1.0f16": "float16_t"}, NATIVE)

    def test_an_untyped_literal_yields_to_the_smallest_type(self):
        untyped = {text: new for text, (old, new) in TYPES.items() if not old}
        smallest = {text: "half" if new == "float" else "int16_t" for text, new in untyped.items()}
        self.assert_types({f"({to})1 + {text}": to for text, to in smallest.items()}, NATIVE)

    def test_each_sum(self):
        columns, *rows = (line.split() for line in SUMS.strip().splitlines())
        self.assert_types(
            {
                f"({row[0]})1 + ({column})1": type_
                for row in rows
                for column, type_ in zip(columns, row[1:], strict=True)
            }
        )

    def test_bad_suffixes(self):
        for text, said in {
            "1.0f16": "needs -enable-16bit-types",
            "1.0f8": "invalid suffix 'f8'",
            "1.0f320": "invalid suffix 'f320'",
            "1lll": "invalid suffix 'lll'",
        }.items():
            with self.subTest(text):
                self.assertIn(said, diagnostics(f"static float x = {text};", "vs", *NEXT)[1])


class Values(ExpressionTest):
    def test_hlsl_202x_computes_as_c_does(self):
        cases = {"(2147483647 + one) / 2 < 0": 1, "0x80000000 >> (30 + one)": 1}
        cases |= {"(double)one * 0.1 == 0.1l": 0, "__HLSL_VERSION": 2029}
        cases |= {"int3(one, 0, 0) > 0 ? 5 : 6": 5, "int3(0, one, one) > 0 ? 5 : 6": 6}
        self.check(cases, flags=NEXT)

    def test_arithmetic_on_a_choice_of_literals_keeps_their_values(self):
        self.check(
            {
                "20u + (one ? -9 : 9) / 3": 17,
                "20u + ((one ? -16 : 16) >> 2)": 16,
                "20u + (one ? -9 : 9) % 5": 16,
                "(one ? 0xF0000000 : 0) >> 28": 15,
                "(one ? 0x80000000 : 0) > 5": 1,
                "((one ? 1 << 40 : 0) >> 38) * 1.0f": 4,
                "(uint64_t)((one ? -8 : 8) / 2) >> 62": 3,
            }
        )

    def test_an_intrinsic_of_literals_is_a_literal(self):
        self.check(
            {
                "(double)select(one > 0, 0.3, 0.7) == 0.3l": 1,
                "(double)clamp(0.3, 0.1, 1) == 0.3l": 1,
                "(double)frac(1.0000000001) > 0": 1,
                "sizeof((half)one * sqrt(4.0))": 2,
                "cos(0.0) * seven": 7,
            },
            flags=(NATIVE,),
        )

    def test_each_call_of_an_intrinsic_fits_its_own_literals(self):
        self.check({"max(1, 2)": 2, "max(1, 5000000000) / 1000": 5000000, "sizeof(max(3, 4))": 4})

    def test_each_call_of_an_intrinsic_has_its_own_warnings(self):
        call = "float f{0}(float3 a, float2 b) {{ return dot(a, b); }}\n"
        source = "".join(map(call.format, range(3))) + "[numthreads(1, 1, 1)] void main() {}"
        _, text = diagnostics(source, "cs")
        self.assertEqual(re.findall(r":(\d+):\d+: warning: implicit truncation", text), list("123"))

    def test_a_float_is_rounded_once(self):
        """Each is so near the middle of two floats that as a double it is the middle itself."""
        self.check(
            {
                "asuint(16777217.000000001f) & 3": 1,
                "asuint(16777218.999999999f) & 3": 1,
                "asuint(16777217.0f) & 3": 0,
            }
        )

    def test_decimals_of_every_length(self):
        generator = random.Random(1)
        cases = {}
        for length in list(range(1, 21)) * 3:
            digits = "".join(generator.choices("0123456789", k=length))
            point = generator.randrange(length + 1)
            text = f"{digits[:point]}.{digits[point:]}"
            low, high = struct.unpack("<ii", struct.pack("<d", float(text)))
            cases |= {f"low({text})": low, f"high({text})": high}
            cases[f"asint({text}f)"] = struct.unpack("<i", struct.pack("<f", float(text)))[0]
        self.check(
            cases,
            """int low(double d) { uint a, b; asuint(d, a, b); return a; }
            int high(double d) { uint a, b; asuint(d, a, b); return b; }""",
        )

    def test_characters_and_sizes(self):
        self.check({r"'\xfe'": -2, r"'\x7f'": 127, "sizeof(min16float3)": 12, "sizeof(half)": 4})

    def test_bit_operators_make_ints_of_bools(self):
        self.check(
            {
                "kind(yes & yes)": 2,
                "kind(yes ^ yes | yes)": 2,
                "kind(yes && yes)": 1,
                "~(yes | yes)": -2,
            },
            "int kind(bool x) { return 1; } int kind(int x) { return 2; }",
            "bool yes = one;",
        )

    def test_a_constant_condition_leaves_out_one_side_in_every_version(self):
        setup = "int n = 0; int a = true ? one : ++n; int b = false ? ++n : one;"
        self.check({"n + a + b": 2}, setup=setup, flags=("-HV", "2018"))


class Atomics(unittest.TestCase):
    def test_the_sign_of_an_operand(self):
        source = """RWByteAddressBuffer bytes; RWStructuredBuffer<int> signs; StructuredBuffer<float> reals;
            [numthreads(1, 1, 1)] void main() {
                bytes.InterlockedMax(0, -7);
                bytes.InterlockedMin(4, reals[0] > 0 ? -7 : 1);
                bytes.InterlockedMax(8, 1);
                InterlockedOr(signs[0], reals[0]);
            }"""
        raw, signs = Buffer(ints(2, 2, -1)), Buffer(ints(1))
        dispatch(hlsl(source, "cs"), {0: raw, 1: signs, 2: Buffer(floats(3 << 30))})
        self.assertEqual(raw.ints() + signs.ints(), [2, -7, -1, 1 - (1 << 30)])
