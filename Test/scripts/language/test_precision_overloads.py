"""With -enable-16bit-types `min16float` is `half`, yet DXC lets each have an overload."""

import unittest

from harness.compiler import diagnostics, hlsl
from harness.gpu import Buffer, dispatch

NATIVE = "-enable-16bit-types"
OVERLOADS = """
    RWStructuredBuffer<int4> got;
    int f(half2 x) { return 1; }
    int f(min16float2 x) { return 2; }
    int f(float2 x) { return 3; }
"""


def compute(body, head=""):
    variables = "half2 h = 0; min16float2 m = 0; float16_t2 n = 0;"
    return f"{OVERLOADS}{head} [numthreads(1, 1, 1)] void main() {{ {variables} {body} }}"


class Twins(unittest.TestCase):
    def test_a_variable_chooses_by_how_its_type_is_written(self):
        out = Buffer(16)
        source = compute("got[0] = int4(f(h), f(m), f(n), f(float2(h)));")
        dispatch(hlsl(source, "cs_6_2", NATIVE), {0: out})
        self.assertEqual(out.ints(), [1, 2, 1, 3])

    def test_nothing_is_guessed(self):
        for body in ["f(m + m);", "typedef min16float2 T; T t = 0; f(t);"]:
            self.assertIn("is ambiguous", diagnostics(compute(body), "cs_6_2", NATIVE)[1])

    def test_two_names_of_one_type_still_clash(self):
        source = compute("", "int f(float16_t2 x) { return 4; }")
        self.assertIn("already defined", diagnostics(source, "cs_6_2", NATIVE)[1])

    def test_being_static_makes_no_twin(self):
        """Only one of the two has a `this`, which is not among the parameters that are compared."""
        for parameters in ["", "half a", "half a, min16float b", "half a, float b, int c, int d"]:
            for first, second in [("", "static"), ("static", "")]:
                methods = "".join(f"{word} void g({parameters}) {{}}" for word in (first, second))
                with self.subTest(methods):
                    source = compute("", f"struct S {{ {methods} }};")
                    self.assertIn(
                        "'S::g' is already defined", diagnostics(source, "cs_6_2", NATIVE)[1]
                    )
