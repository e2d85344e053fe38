"""Runs a table of expressions, and compares each with its value."""

import unittest

from .compiler import hlsl
from .gpu import Buffer, dispatch, ints

SHADER = """
RWStructuredBuffer<int> results : register(u0);
StructuredBuffer<int> inputs : register(t1);
{declarations}
[numthreads(1, 1, 1)] void main()
{{
    const int one = {one}, two = 2 * one, seven = 7 * one;
    {statements}
}}
"""


class ExpressionTest(unittest.TestCase):
    def check(self, cases, declarations="", setup="", flags=()):
        """Each case is an expression and its value. `one`, `two` and `seven` are constants in
        one run, and come from a buffer in the other."""
        stores = "".join(f"results[{i}] = (int)({text});\n" for i, text in enumerate(cases))
        for one in ("1", "inputs[0]"):
            with self.subTest(one=one):
                source = SHADER.format(
                    declarations=declarations, one=one, statements=setup + stores
                )
                results = Buffer(4 * len(cases))
                dispatch(hlsl(source, "cs", *flags), {0: results, 1: Buffer(ints(1))})
                self.assertEqual(dict(zip(cases, results.ints(), strict=True)), cases)
