"""What is done only so that a driver has less to do, and where it must stop."""

import unittest

from harness.compiler import hlsl


def code_of(body, declarations=""):
    source = f"""
        cbuffer C {{ float near, far, table[4]; bool is_flat; uint n; }}; {declarations}
        float main(float z : Z) : SV_Target {{ {body} return z; }}"""
    return hlsl(source, "ps").text().partition("OpFunction ")[2]


class Hoisting(unittest.TestCase):
    def loads_in_branch(self, body):
        return code_of(body).partition("OpSelectionMerge")[2].count("OpLoad")

    def test_constants_are_loaded_ahead_of_a_small_branch(self):
        self.assertEqual(self.loads_in_branch("if (is_flat) z = near + z; else z = far / z;"), 0)

    def test_only_as_far_as_the_buffer_has_been_read(self):
        self.assertEqual(self.loads_in_branch("if (far > 0) z += near;"), 0)
        self.assertEqual(self.loads_in_branch("if (near > 0) z += far;"), 1)
        self.assertEqual(self.loads_in_branch("if (table[2] > 0) z += table[1];"), 0)
        self.assertEqual(self.loads_in_branch("if (table[2] > 0) z += table[3];"), 1)
        self.assertEqual(
            self.loads_in_branch("[branch] if (z > 0) z += n; if (z > 1) z += far;"), 2
        )

    def test_what_may_be_out_of_bounds_stays_behind_its_test(self):
        self.assertEqual(self.loads_in_branch("if (n < 4) z += table[n];"), 1)

    def test_a_hint_or_a_loop_keeps_them_in(self):
        self.assertEqual(self.loads_in_branch("[branch] if (is_flat) z += near;"), 1)
        self.assertEqual(self.loads_in_branch("while (z < 9) { if (z > 1) z += near; z++; }"), 1)


class Texels(unittest.TestCase):
    def test_a_texel_has_as_many_components_as_its_format(self):
        write = "image[uint2(0, 0)] = z;"
        narrow = '[[vk::image_format("r32f")]] RWTexture2D<float> image;'
        self.assertNotIn("v4float", code_of(write, narrow))
        wide = '[[vk::image_format("rgba8")]] RWTexture2D<float> image;'
        self.assertIn("OpCompositeConstruct %v4float", code_of(write, wide))


if __name__ == "__main__":
    unittest.main()
