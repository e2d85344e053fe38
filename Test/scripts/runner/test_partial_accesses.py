"""A shader that touches part of a vector or of a word raises no alarm over the rest."""

import unittest

from harness import cpu
from harness.compiler import hlsl
from harness.gpu import ints


def run(element, body, contents):
    source = f"""struct S {{ {element} }}; RWStructuredBuffer<S> b;
        [numthreads(2, 1, 1)] void main(uint i : SV_GroupIndex) {{ {body} }}"""
    buffer = cpu.Buffer(contents)
    cpu.dispatch(hlsl(source, "cs", "-O0", "--keep-faults"), {0: buffer})
    return buffer.unpack("I")


class PartialAccesses(unittest.TestCase):
    def test_each_thread_has_half_of_a_vector(self):
        body = "if (i) b[0].v.zw += 10; else b[0].v.yx += 20;"
        self.assertEqual(run("uint4 v;", body, ints(1, 2, 3, 4)), [21, 22, 13, 14])

    def test_each_thread_has_a_column_of_a_matrix(self):
        results = run("uint2x2 m;", "b[0].m[0][i] *= 10;", ints(1, 2, 3, 4))
        self.assertEqual(results, [10, 2, 30, 4])
        with self.assertRaisesRegex(AssertionError, "out of the bounds"):
            run("uint2x2 m; uint n[2];", "b[0].n[i] = b[0].m[0][i + 1];", bytes(24))

    def test_the_padding_after_bit_fields_may_be_written(self):
        fields = "uint low : 4; uint high : 8;"
        results = run(fields, "S s; s.low = i; s.high = 5; b[i] = s;", bytes(8))
        self.assertEqual([word & 0xFFF for word in results], [0x50, 0x51])
        with self.assertRaisesRegex(AssertionError, "an unset value"):
            run(fields, "S s; s.high = 5; b[i] = s;", bytes(8))
