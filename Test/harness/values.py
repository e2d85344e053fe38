"""A base for tests of the front end, which run expressions and compare their values."""

import unittest

from harness.compiler import diagnostics, hlsl
from harness.gpu import Buffer, dispatch

EMPTY_ENTRY = "\n[numthreads(1, 1, 1)] void main() {}\n"


class ValueTest(unittest.TestCase):
    flags = ()

    def check(self, declarations, expected, statements="", flags=()):
        """`expected` maps an integer expression to its value."""
        stores = "".join(f"results[{i}] = {text};\n" for i, text in enumerate(expected))
        source = (
            f"RWStructuredBuffer<int> results;\n{declarations}\n"
            f"[numthreads(1, 1, 1)] void main() {{\n{statements}\n{stores}}}\n"
        )
        out = Buffer(4 * len(expected))
        dispatch(hlsl(source, "cs", *self.flags, *flags), {0: out})
        self.assertEqual(dict(zip(expected, out.ints(), strict=True)), expected)

    def assert_quiet(self, declarations):
        self.assertEqual(diagnostics(declarations + EMPTY_ENTRY, "cs", *self.flags), (0, ""))

    def assert_refused(self, declarations, message, flags=()):
        status, text = diagnostics(declarations + EMPTY_ENTRY, "cs", *self.flags, *flags)
        self.assertEqual(status, 1, text)
        self.assertIn(message, text)

    def assert_not_dxc(self, declarations, message):
        """It compiles, with a warning that DXC would refuse it."""
        status, text = diagnostics(declarations + EMPTY_ENTRY, "cs", *self.flags)
        self.assertEqual(status, 0, text)
        self.assertRegex(text, f"{message}.*-Wnot-dxc")
