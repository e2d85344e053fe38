"""A buffer that Direct3D lays out otherwise gets a warning."""

import unittest

from harness.compiler import diagnostics

TAIL = "cbuffer B { float w[2]; float x; };"

# Declarations, a use, and what the warning says.
DIFFERENT = [
    (TAIL, "x", "'x' of 'B' is at byte 32, but in Direct3D 20"),
    ("float2x2 m; float x;", "x", "'x' of '$Globals' is at byte 32, but in Direct3D 24"),
    (
        "struct A { float a; }; struct S { A a; float x; }; ConstantBuffer<S> b[2];",
        "b[1].x",
        "'x' of 'b' is at byte 16, but in Direct3D 4",
    ),
    ("cbuffer B { float1x3 x; };", "x._11", "'x' of 'B' has a stride of 4, but in Direct3D 16"),
    (
        "[[vk::push_constant]] cbuffer B { float x[2]; };",
        "x[1]",
        "'x' of 'B' has a stride of 4, but in Direct3D 16",
    ),
    ("StructuredBuffer<float3> b;", "b[0].x", "'b' has a stride of 16, but in Direct3D 12"),
]

# Declarations, a use, and flags.
QUIET = [
    ("cbuffer B { float a; float3 b; float4x4 m; float w[2]; float4 x; };", "x", ""),
    ("cbuffer B { [[vk::offset(0)]] float1x4 m; [[vk::offset(16)]] float x; };", "x", "-Zpr"),
    ("struct S { float3 a; float b; }; StructuredBuffer<S> b;", "b[0].b", ""),
    (TAIL, "1", ""),
    (TAIL, "x", "-fvk-use-dx-layout"),
    (TAIL, "x", "-fvk-use-gl-layout"),
    (TAIL, "x", "-Wno-direct3d-offsets"),
]


def messages(declarations, use, *flags):
    return diagnostics(
        f"{declarations} float4 main() : SV_Target {{ return {use}; }}", "ps", "-Wall", *flags
    )


class Offsets(unittest.TestCase):
    def test_the_first_difference_is_named_and_is_no_error(self):
        for declarations, use, wanted in DIFFERENT:
            status, said = messages(declarations, use, "-WX")
            self.assertEqual(status, 0)
            self.assertIn(f"warning: {wanted}", said)

    def test_nothing_is_said_of_equal_unused_or_chosen_layouts(self):
        for declarations, use, flags in QUIET:
            self.assertEqual(messages(declarations, use, *flags.split()), (0, ""))

    def test_offsets_that_would_overlap_in_direct3d_are_no_error(self):
        source = "cbuffer B { float1x4 m; [[vk::offset(16)]] float x; };"
        self.assertEqual(messages(source, "x")[0], 0)
