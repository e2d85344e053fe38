"""Which of the runner's operations take a denormal for zero."""

import math
import unittest

from harness import cpu
from harness.compiler import hlsl
from harness.gpu import floats

TINY = 2.0**-140
SOURCE = """
RWStructuredBuffer<float> b;
[numthreads(1, 1, 1)] void main() { float x = b[0]; b[1] = log2(x); b[2] = sqrt(x); b[3] = x + x; }
"""


class Denormals(unittest.TestCase):
    def results(self, *flags):
        buffer = cpu.Buffer(floats(TINY, 0, 0, 0))
        cpu.dispatch(hlsl(SOURCE, "cs", *flags), {0: buffer})
        return buffer.unpack("f")[1:]

    def test_functions_flush_and_sums_do_not(self):
        self.assertEqual(self.results(), [-math.inf, 0, 2 * TINY])

    def test_a_module_may_keep_them(self):
        self.assertEqual(self.results("-denorm", "preserve"), [-140, 2.0**-70, 2 * TINY])
