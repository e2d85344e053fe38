"""What the checker works out: intrinsics of constants, `constexpr` calls, and sizes."""

import math
import random
import struct
import unittest

from harness.compiler import hlsl
from harness.gpu import Buffer, Uniforms, dispatch, ints
from harness.values import ValueTest

HELD = "template <int N> struct Held { static const int value = N; };"


class Intrinsics(ValueTest):
    flags = ("-enable-16bit-types",)

    def test_a_constant_is_what_the_gpu_computes(self):
        """Each call is made of a template's argument, and again of a number that is loaded."""
        for type_name, number, calls in [
            ("uint", 0x50, {"countbits(@)": 2, "firstbithigh(@)": 6, "firstbitlow(@)": 4, "reversebits(@)": 0x0A000000}),
            ("uint", 0, {"firstbithigh(@)": -1, "firstbitlow(@)": -1, "sign(@)": 0, "any(uint2(@, 1))": 1, "all(uint2(@, 1))": 0}),
            ("int", -20, {"firstbithigh(@)": 4, "countbits(@)": 29, "abs(@)": 20, "sign(@)": -1, "clamp(@, -7, 7)": -7}),
            ("int", 3, {"mad(@, 5, 1)": 16, "select(@ > 2, 8, 9)": 8, "and(@ > 2, @ > 3)": 0, "or(@ > 2, @ > 3)": 1, "countbits(int2(@, 7)).y": 3}),
            ("int64_t", -1, {"countbits(@)": 64, "firstbithigh(@)": -1, "firstbitlow(@ << 40)": 40, "reversebits(@ << 63)": 1}),
            ("uint16_t", 6, {"reversebits(@)": 0x6000, "firstbithigh(@)": 2}),
            ("float", -9, {"ceil(@ / 4)": -2, "floor(@ / 4)": -3, "trunc(@ / 4)": -2, "abs(@)": 9}),
        ]:  # fmt: skip
            expected = {}
            for call, value in calls.items():
                constant = call.replace("@", f"(({type_name}){number})")
                expected[f"Held<(int){constant}>::value"] = value
                expected[f"(int){call.replace('@', 'loaded')}"] = value
            with self.subTest(type_name, number=number):
                self.check(HELD, expected, f"{type_name} loaded = results[0] + {number};")

    def test_a_length_and_a_size_of_group(self):
        source = """
            static const uint SIZE = 256;
            RWStructuredBuffer<int> data;
            [numthreads(countbits(SIZE - 249), 1, 1)] void main(uint t : SV_GroupIndex) {
                int levels[firstbithigh(SIZE)];
                data[t] = sizeof(levels);
            }"""
        data = Buffer(16)
        dispatch(hlsl(source, "cs"), {0: data})
        self.assertEqual(data.ints(), [32, 32, 32, 0])


class Doubles(unittest.TestCase):
    def values(self, expressions):
        stores = "".join(f"results[{i}] = {text};\n" for i, text in enumerate(expressions))
        source = f"""RWStructuredBuffer<double> results; RWStructuredBuffer<int> flags;
            [numthreads(1, 1, 1)] void main() {{ {stores} }}"""
        results = Buffer(8 * len(expressions))
        dispatch(hlsl(source, "cs"), {0: results, 1: Buffer(ints(1))})
        return struct.unpack(f"{len(expressions)}d", ints(*results.ints()))

    def test_functions_of_literals_have_every_digit(self):
        chance = random.Random(1)
        expected = {}
        for name, function, *ranges in [
            *[(name, getattr(math, name), (-30, 30)) for name in ["exp", "sin", "cos", "tan", "atan", "sinh", "cosh", "tanh", "degrees", "radians"]],
            *[(name, getattr(math, name), (0, 500)) for name in ("log", "log2", "log10")],
            ("asin", math.asin, (-1, 1)),
            ("acos", math.acos, (-1, 1)),
            ("exp2", lambda x: 2**x, (-200, 200)),
            ("pow", math.pow, (0, 9), (-40, 40)),
            ("atan2", math.atan2, (-9, 9), (-9, 9)),
            ("ldexp", lambda x, y: x * 2**y, (-9, 9), (-9, 9)),
        ]:  # fmt: skip
            for _ in range(20):
                arguments = [chance.uniform(*bounds) for bounds in ranges]
                expected[f"{name}({', '.join(map(repr, arguments))})"] = function(*arguments)
        for (text, wanted), value in zip(expected.items(), self.values(expected), strict=True):
            # The C library that Python asks is itself wrong by a bit or two.
            self.assertLessEqual(abs(value - wanted), 2 * math.ulp(wanted), text)

    def test_exact_results(self):
        expected = {
            "acos(-1.0)": math.pi,
            "4 * atan(1.0)": math.pi,
            "2 * asin(1)": math.pi,
            "radians(180.0)": math.pi,
            "exp(1.0)": math.e,
            "log(1.0)": 0,
            "log2(1024.0)": 10,
            "log10(1000.0)": 3,
            "pow(-3.0, 33)": -(3**33),
            "exp2(-200)": 2**-200,
            "cos(acos(-1.0))": -1,
            "pow(sqrt(2.0), 1)": math.sqrt(2),
            "flags[0] ? acos(-1.0) : 0.0": math.pi,
        }
        self.assertEqual(dict(zip(expected, self.values(expected), strict=True)), expected)

    def test_what_is_no_constant_is_computed_as_a_float(self):
        self.assertAlmostEqual(self.values(["exp(flags[0] ? 1.0 : 2.0)"])[0], math.e, places=5)


class Constexpr(ValueTest):
    flags = ("-HV", "202x")

    def test_a_table_may_have_any_number_of_small_calls(self):
        declarations = """
            constexpr int leaves(int depth) { return depth ? leaves(depth - 1) + leaves(depth - 1) : 1; }
            #define TEN(x) x, x, x, x, x, x, x, x, x, x
            #define ROW TEN(TEN(TEN(TEN(leaves(3)))))
            static const int table[] = {ROW, ROW, ROW, ROW};"""
        self.check(declarations, {"table[39999]": 8})


class Sizes(ValueTest):
    def test_minimum_precision_takes_a_word(self):
        declarations = """
            struct Pair { min16float a; min16uint b; };
            struct Mixed { min16int a[3]; float b; };
            typedef min16float Scalars[3];
            typedef Pair Pairs[2];"""
        expected = {"sizeof(Pair)": 8, "sizeof(Mixed)": 16, "sizeof(Pairs)": 16}
        expected |= {"sizeof(min16float3)": 12, "sizeof(min16float2x2)": 16}
        self.check(declarations, expected | {"sizeof(min16float)": 2, "sizeof(Scalars)": 6})

    def test_an_empty_array_moves_nothing(self):
        padded = "struct Padded { int a; int none[0]; int b; };"
        self.check(
            padded + "StructuredBuffer<Padded> unused;",
            {"sizeof(Padded)": 8, "p.b": 2, "((int2)p).y": 2, "((Padded)int2(3, 4)).b": 4},
            "Padded p = {1, results[0] + 2};",
        )
        source = f"""{padded} RWByteAddressBuffer raw;
            [numthreads(1, 1, 1)] void main() {{ raw.Store(8, raw.Load<Padded>(0)); }}"""
        raw = Buffer(ints(1, 2, 3, 4, 5))
        dispatch(hlsl(source, "cs"), {0: raw})
        self.assertEqual(raw.ints(), [1, 2, 1, 2, 5])
        source = """RWByteAddressBuffer raw; cbuffer C { int none[2][0]; int after; };
            [numthreads(1, 1, 1)] void main() { raw.Store(0, after ? after : none[1][after]); }"""
        dispatch(hlsl(source, "cs"), {0: raw, 1: Uniforms(ints(*range(7, 23)))})
        self.assertEqual(raw.ints()[0], 7)
        for declarations, value in [
            ("StructuredBuffer<Padded> s;", "s[0].b"),
            ("struct Outer { Padded p[2]; }; ConstantBuffer<Outer> c;", "c.p[1].b"),
        ]:
            with self.subTest(declarations):
                source = (
                    f"{padded} {declarations} RWBuffer<int> o;"
                    f"[numthreads(1, 1, 1)] void entry() {{ o[0] = {value}; }}"
                )
                self.assert_refused(source, "error: a buffer cannot hold", ("-E", "entry"))


class Enums(ValueTest):
    def test_a_difference_may_be_negative(self):
        statements = (
            "Step low = (Step)(results[0] + 2), high = (Step)(results[0] + 7), gap = high - low;"
        )
        expected = {"(float)(low - high) * 2": -10, "(double)(low - high) < 0": 1, "gap": 5}
        self.check("enum Step { FIRST, LAST = 9 };", expected, statements)

    def test_one_that_fits_an_int_computes_as_an_int(self):
        declarations = """enum Step { LOW = 2, HIGH = 7 };
            int kind(Step s) { return 1; } int kind(int i) { return 2; }"""
        expected = {
            "(int64_t)(low - high) >> 32": -1,
            "(uint64_t)~low >> 60": 15,
            "low - high < low": 1,
            "(low - high) / low": -2,
            "(low - high) % low": -1,
            "kind(-low)": 1,
        }
        for zero in "0", "results[0]":
            with self.subTest(zero=zero):
                statements = f"const Step low = (Step)({zero} + 2), high = (Step)({zero} + 7);"
                self.check(declarations, expected, statements)


if __name__ == "__main__":
    unittest.main()
