"""Where the language leaves rounding open, values have the bits that DXC's modules give.

Operands are read from a buffer, and each expected value is worked out here in DXC's order.
"""

import math
import random
import struct
import unittest

from harness.compiler import as_glslang, hlsl
from harness.gpu import Buffer, dispatch, floats
from harness.module import Module

PRELUDE = """
    RWStructuredBuffer<float> results : register(u0);
    StructuredBuffer<float> given : register(t1);"""


def single(value):
    return struct.unpack("f", struct.pack("f", value))[0]


def half(value):
    return struct.unpack("e", struct.pack("e", value))[0]


def source_of(expressions, statements=""):
    stores = "".join(f"results[{i}] = {text};\n" for i, text in enumerate(expressions))
    return f"""{PRELUDE}
        [numthreads(1, 1, 1)] void main() {{
            float x = given[0], y = given[1], z = given[2];
            float3 u = float3(given[3], given[4], given[5]);
            {statements}
            {stores}
        }}"""


def arithmetic(shader):
    """The real operations of a module in order, with their constants, as in "FMul 3"."""
    constants, found = {}, []
    for words in map(str.split, shader.text().splitlines()):
        op = words[2].removeprefix("Op") if words[1:2] == ["="] else ""
        if op == "Constant":
            constants[words[0]] = words[4]
        elif op == "ConstantComposite":
            constants[words[0]] = constants.get(words[4])
        elif op in ("FAdd", "FSub", "FMul", "FDiv", "FNegate", "Dot", "VectorTimesScalar"):
            found.append(" ".join([op, *(constants[w] for w in words[4:] if w in constants)]))
        elif op == "ExtInst":
            found.append(words[5])
    return found


class Rewrites(unittest.TestCase):
    """A driver may regroup what is not precise, so these read the module and do not run it."""

    def check(self, expected, *flags):
        for text, operations in expected.items():
            statements, _, expression = text.rpartition(";")
            with self.subTest(text):
                shader = hlsl(source_of([expression], statements + ";"), "cs", *flags)
                self.assertEqual(arithmetic(shader), operations)

    def test_a_constant_divisor_becomes_a_factor(self):
        self.check(
            {
                "x / 3.0": ["FMul 0.333333343"],
                "(u / 3).y": ["FMul 0.333333343"],
                "x / 1e38": ["FDiv 9.99999968e+37"],
                "x / 0.0": ["FDiv 0"],
            }
        )

    def test_constants_merge(self):
        self.check(
            {
                "x * 3 / 7": ["FMul 0.428571463"],
                "7 / (x * 3)": ["FDiv 2.33333325"],
                "(x * 3) / (y / 7)": ["FDiv", "FMul 20.9999981"],
                "(3 / x) * (7 / y)": ["FMul", "FDiv 21"],
                "7 - (x + 3)": ["FSub 4"],
                "(3 - x) - (y + 7)": ["FAdd", "FSub -4"],
                "-(x * 3) * 7": ["FMul -21"],
                "x * 1e30 * 1e30": ["FMul 1.00000002e+30"] * 2,
                "x * 3 * y * 7": ["FMul 3", "FMul", "FMul 7"],
            }
        )

    def test_a_scalar_factor_of_a_vector_does_not_merge(self):
        self.check(
            {
                "(u * 3 * 7).y": ["VectorTimesScalar 3", "VectorTimesScalar 7"],
                "u *= 3; (u / 4).y": ["VectorTimesScalar 3", "FMul 0.25"],
                "(u / 4 * 1 / 2).y": ["FMul 0.25", "VectorTimesScalar 1", "FMul 0.5"],
                "(u * float3(3, 3, 3) * (float3)7).y": ["FMul 21"],
            }
        )

    def test_inverses_cancel(self):
        cancelled = ("x - y + y", "x / y * y", "x * y / y", "x - x", "x / x", "x * 0", "0 / x")
        self.check({text: [] for text in cancelled} | {"x + y - y": ["FAdd", "FSub"]})

    def test_a_common_factor_is_taken_out_if_that_spares_both_products(self):
        self.check(
            {
                "x * y + x * z": ["FAdd", "FMul"],
                "x * 12 - x * 5": ["FMul 7"],
                "given[6] * y - given[6] * z": ["FSub", "FMul"],
                "float a = x * y; (a + x * z) / a": ["FMul", "FMul", "FAdd", "FDiv"],
            }
        )

    def test_an_axis_or_an_end_picks_an_operand(self):
        self.check({"dot(u, float3(0, 1, 0))": [], "lerp(x, y, 1)": [], "lerp(x, y, 0)": []})

    def test_halves_keep_their_divisors_and_constants(self):
        self.check(
            {"(half)x / 3": ["FDiv 0x1.8p+1"], "(half)x * 3 * 3": ["FMul 0x1.8p+1"] * 2},
            "-enable-16bit-types",
        )

    def test_exact_arithmetic_is_as_written(self):
        text, written = "x / 3 * 0 + sqrt(2.0f)", ["FDiv 3", "FMul 0", "Sqrt", "FAdd"]
        self.check({f"precise float a = {text}; a": written})
        for flags in (["-Gis"], ["-denorm", "preserve"], ["-O0"]):
            self.check({text: written}, *flags)

    def test_a_precise_operand_stays_whole(self):
        self.check({"precise float a = x * 3; a * 7": ["FMul 3", "FMul 7"]})
        self.check({"precise float a = 1 / x; a * x": ["FDiv 1", "FMul"]})

    def test_precise_reaches_through_statics_and_shared_memory(self):
        declarations = """
            static float kept, passed, other;
            groupshared float tile[4];
            [noinline] float get() { precise float a = kept; return a; }
            [noinline] float peek() { return kept + other; }
            [noinline] void put(float a) { kept = a; }
            [noinline] void round_off(float a) { kept = a + 3 - 3; }
            [noinline] void pass() { kept = passed; }
            [noinline] void fill(out float a, float b) { a = b + 3 - 3; }
            """
        for statements in (
            "kept = x + 3 - 3; float a = get();",
            "kept = x + 3 - 3; other = y + 3 - 3; precise float a = kept; results[1] = peek();",
            "round_off(x); precise float a = kept;",
            "put(x + 3 - 3); precise float a = kept;",
            "passed = x + 3 - 3; pass(); float a = get();",
            "fill(kept, x); float a = get();",
            "tile[y] = x + 3 - 3; precise float a = tile[z];",
        ):
            source = source_of(["a"], statements).replace(PRELUDE, PRELUDE + declarations)
            for flags in ([], ["-fspv-debug=vulkan"]):
                with self.subTest(statements, flags=flags):
                    found = arithmetic(hlsl(source, "cs", "-w", *flags))
                    found = [operation for operation in found if operation.endswith(" 3")]
                    self.assertEqual(found, ["FAdd 3", "FSub 3"])

    def test_full_precision_is_not_merged_into_minimum_precision(self):
        for text, marks in (
            ("(min16float)(x * 0.001) * (min16float)2", 0),
            ("-(min16float)(x - 100000)", 0),
            ("(min16float)(x * y) + (min16float)(x * z)", 0),
            ("(min16float)x * (min16float)3 * (min16float)7", 1),
        ):
            with self.subTest(text):
                self.assertEqual(
                    hlsl(source_of([text]), "cs").text().count("RelaxedPrecision"), marks
                )

    def test_mad_is_one_operation(self):
        source = source_of(["mad(x, y, z)"])
        for shader, marks in ((hlsl(source, "cs"), 1), (as_glslang(source, "cs"), 0)):
            self.assertEqual(arithmetic(shader), ["Fma"])
            self.assertEqual(shader.text().count("NoContraction"), marks)


class Values(unittest.TestCase):
    def run_all(self, expressions, given=(0,) * 6, compiler=hlsl):
        results = Buffer(4 * len(expressions))
        shader = compiler(source_of(expressions), "cs")
        dispatch(shader, {0: results, 1: Buffer(floats(*given))})
        return dict(zip(expressions, results.floats(), strict=True))

    def check(self, expected, **options):
        rounded = {text: single(value) for text, value in expected.items()}
        self.assertEqual(self.run_all(list(expected), **options), rounded)

    def test_rewriting_keeps_the_real_value(self):
        """With powers of two for factors and small whole terms, no step rounds."""
        generator = random.Random(1)

        def operand(operators):
            name, constant = generator.choice("xyz"), generator.choice(["2.0", "8.0", "-0.5"])
            op = generator.choice(operators)
            forms = [f"({name} {op} {constant})", f"({constant} {op} {name})", name, constant]
            return generator.choice(["", "", "- "]) + generator.choice(forms)

        texts = [
            f"{operand(inner)} {generator.choice(outer)} {operand(inner)}"
            for inner, outer in [("+-", "+-"), ("*/", "*/"), ("*", "+-")] * 120
        ]
        values = {"x": 4.0, "y": -0.25, "z": 32.0}
        self.check({text: eval(text, values) for text in texts}, given=(4, -0.25, 32, 0, 0, 0))

    def test_functions_of_constants_are_rounded_once(self):
        generator = random.Random(2)
        domains = {
            "sqrt": (math.sqrt, 0, 1e4),
            "exp": (math.exp, -80, 80),
            "exp2": (lambda x: 2**x, -120, 120),
            "log": (math.log, 0, 3),
            "log2": (math.log2, 0, 1e6),
            "sin": (math.sin, -1e4, 1e4),
            "cos": (math.cos, -7, 7),
            "tan": (math.tan, -7, 7),
            "asin": (math.asin, -1, 1),
            "acos": (math.acos, -1, 1),
            "atan": (math.atan, -20, 20),
        }
        expected = {"pow(-2.0f, 3.0f)": -8, "pow(4097.0f, 2.0f)": 4097**2, "acos(-1.0f)": math.pi}
        for _ in range(20):
            for name, (function, least, most) in domains.items():
                x = single(generator.uniform(least, most))
                expected[f"{name}({x!r}f)"] = function(x)
            x, y = (single(generator.uniform(-9, 9)) for _ in range(2))
            expected[f"atan2({y!r}f, {x!r}f)"] = math.atan2(y, x)
            expected[f"pow({abs(x)!r}f, {y!r}f)"] = abs(x) ** y
        self.check(expected)
        self.assertEqual(arithmetic(hlsl(source_of(expected), "cs")), [])

    def test_a_constant_of_minimum_precision_has_16_bits(self):
        expected = {
            "(min16float)0.3": half(0.3),
            "(min16float)x * 0.3": half(0.3),
            "(min16float)x * 0.3f": 0.3,
            "(min16float)4097": 4096,
            "min16float3(0.3, 0.7f, x).y": half(0.7),
            "(min16float)y": 0.3,
        }
        self.check(expected, given=(1, 0.3, 0, 0, 0, 0))
        self.check({"(min16float)0.3": 0.3}, compiler=as_glslang)

    def test_a_literal_that_is_typed_through_an_expression_is_cut_short(self):
        below = single(0.3) - 2**-25
        self.assertLess(below, 0.3)
        expected = {
            "x > 0 ? 0.3 : 0.5": below,
            "x < 0 ? 0.5 : -0.3": -below,
            "x < 0 ? 0.3 : 0.5": 0.5,
            "x > 0 ? 0.3f : 0.5": 0.3,
            "x > 0 ? 0.3 : y": 0.3,
            "x * 0.3": 0.3,
        }
        self.check(expected, given=(1, 0, 0, 0, 0, 0))


class Descriptors(unittest.TestCase):
    """An engine need not bind what DXC's module does not use."""

    def used(self, declarations, body, *flags):
        source = f"""{PRELUDE} {declarations}
            StructuredBuffer<float4> spare : register(t2);
            [numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex) {{ {body} }}"""
        shader = hlsl(source, "cs", *flags)
        results = Buffer(16)
        spare = Buffer(floats(*range(100, 116)))
        dispatch(shader, {0: results, 1: Buffer(floats(1, 2, 3, 4)), 2: spare})
        return "spare" in Module(shader.code).bindings(), results.floats()

    def test_a_product_with_zero(self):
        body = """float4 sun = 0; float4 lit = sun * spare[i].x;
            if (lit.y > 0) results[i] = spare[0].y; else results[i] = given[i] + lit.x;"""
        self.assertEqual(self.used("", body), (False, [1, 2, 3, 4]))
        self.assertEqual(self.used("", body, "-Gis"), (True, [1, 2, 3, 4]))

    def test_an_integer_that_cannot_change_the_result(self):
        known = {
            "k - k": 0,
            "k / k": 1,
            "0 / k": 0,
            "0 % k": 0,
            "k % 1": 0,
            "0u << k": 0,
            "k < 0u": 0,
        }
        for text, value in (known | {"k - 99": 1, "k % 3": 1, "k < 1u": 0, "200 / k": 2}).items():
            with self.subTest(text):
                body = f"uint k = spare[0].x; results[i] = {text};"
                self.assertEqual(self.used("", body), (text not in known, [value] * 4))

    def test_components_that_are_overwritten(self):
        body = """float4 c = given[i];
            [branch] if (c.a > 2) c.rgb += spare[i].rgb;
            [loop] for (uint k = 0; k < i; k++) c = abs(c + float4(spare[k].xyz, 10));
            c.%s = 5;
            results[i] = dot(c, 1);"""
        self.assertEqual(self.used("", body % "rgb"), (False, [16, 27, 38, 49]))
        self.assertEqual(self.used("", body % "rga"), (True, [16, 119, 336, 451]))

    def test_components_that_move_round_a_loop(self):
        body = """float4 c = float4(spare[0].x, 1, 2, 3);
            [loop] for (uint k = 0; k < i; k++) c = c.wxyz;
            results[i] = c.w;"""
        self.assertEqual(self.used("", body), (True, [3, 2, 1, 100]))

    def test_a_function_of_a_whole_vector_needs_all_of_it(self):
        body = "results[i] = cross(float3(given[i], spare[0].x, 0), float3(0, 0, given[0])).x;"
        self.assertEqual(self.used("", body), (True, [100] * 4))

    def test_shared_memory_that_nothing_reads(self):
        fill = "tile[i] = spare[i].x; GroupMemoryBarrierWithGroupSync();"
        shared = "groupshared float tile[4];"
        reader = shared + "[noinline] float peek(uint k) { return tile[k]; }"
        summed = "float sum = 0; for (uint k = 0; k < i; k++) sum += tile[k];"
        for declarations, rest, expected in (
            (shared, "results[i] = given[i];", (False, [1, 2, 3, 4])),
            (shared, "tile[i] += 1; results[i] = given[i];", (False, [1, 2, 3, 4])),
            (shared, summed + "results[i] = given[i];", (False, [1, 2, 3, 4])),
            (shared, summed + "results[i] = sum;", (True, [0, 100, 204, 312])),
            (shared, "while (tile[0] < 1) {} results[i] = given[i];", (True, [1, 2, 3, 4])),
            (shared, "results[i] = tile[3 - i];", (True, [112, 108, 104, 100])),
            (reader, "results[i] = peek(3 - i);", (True, [112, 108, 104, 100])),
        ):
            with self.subTest(rest):
                self.assertEqual(self.used(declarations, fill + rest), expected)

    def test_shared_memory_that_is_read_keeps_all_that_is_stored_there(self):
        stores = "tile[i] = spare[i].x; tile[i] = given[i]; "
        for rest, is_used in (("results[i] = tile[i];", True), ("results[i] = given[i];", False)):
            used = self.used("groupshared float tile[4];", stores + "tile[i] *= 1; " + rest)
            self.assertEqual(used, (is_used, [1, 2, 3, 4]))


if __name__ == "__main__":
    unittest.main()
