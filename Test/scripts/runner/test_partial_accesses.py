"""A shader that touches part of a vector or of a word raises no alarm over the rest."""

import unittest
from itertools import product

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

    def test_each_bit_field_must_be_set(self):
        for field in ("low", "high"):
            with self.subTest(field), self.assertRaisesRegex(AssertionError, "an unset value"):
                run("uint low : 4; uint high : 8;", f"S s; s.{field} = 5; b[i] = s;", bytes(8))

    def test_unset_high_bits_are_a_fault(self):
        for value in ("x << 8", "i | x << 16", "x * 2", "x & ~15"):
            with self.subTest(value), self.assertRaisesRegex(AssertionError, "an unset value"):
                run("uint n;", f"uint x; b[i].n = {value};", bytes(8))

    def test_a_bit_field_with_no_name_is_padding(self):
        fields = "uint : 4; uint low : 4; uint : 4; uint high : 4;"
        results = run(fields, "S s; s.low = i; s.high = 5; b[i] = s;", bytes(8))
        self.assertEqual([word & 0xF0F0 for word in results], [0x5000, 0x5010])
        results = run("uint : 32; uint n;", "S s; s.n = i + 1; b[i] = s;", bytes(16))
        self.assertEqual(results[1::2], [1, 2])

    def test_padding_that_is_set_keeps_its_value(self):
        results = run("uint low : 4;", "S s = b[i]; s.low = i; b[i] = s;", ints(0xABC, 0xDEF))
        self.assertEqual(results, [0xAB0, 0xDE1])

    def test_bit_fields_of_each_width_pass_through_a_byte_address_buffer(self):
        for unit, storage, flags in product(
            ("uint16_t", "uint", "uint64_t", "int64_t"),
            ("", "groupshared"),
            ((), ("-O0",), ("-O0", "--keep-faults")),
        ):
            declaration = f"{storage} S s[2];"
            source = f"""struct S {{ {unit} low : 4; {unit} high : 8; }}; RWByteAddressBuffer b;
                {declaration * bool(storage)}
                [numthreads(2, 1, 1)] void main(uint i : SV_GroupIndex) {{
                    {declaration * (not storage)}
                    s[i].low = ({unit})i; s[i].high = 5; b.Store<S>(8 * i, s[i]);
                }}"""
            with self.subTest(unit=unit, storage=storage, flags=flags):
                buffer = cpu.Buffer(bytes(16))
                cpu.dispatch(hlsl(source, "cs", "-enable-16bit-types", *flags), {0: buffer})
                self.assertEqual([word & 0xFFF for word in buffer.unpack("Q")], [0x50, 0x51])
