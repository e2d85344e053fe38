"""What a debugger is told of the sizes of types, and of variables where paths join."""

import re
import unittest

from harness.compiler import hlsl


def described(source, stage="ps"):
    """The module's text, with each id of a string replaced by that string."""
    text = hlsl(source, stage, "-fspv-debug=vulkan", "-spirv").text()
    strings = dict(re.findall(r'(%\d+) = OpString "(.*)"', text))
    return re.sub(r"%\d+", lambda match: strings.get(match[0], match[0]), text)


class Sizes(unittest.TestCase):
    def test_a_struct_in_a_buffer_reaches_the_end_of_its_last_member(self):
        text = described("""
            cbuffer Frame { float gain; float2x3 turn; float weights[3]; row_major float2x3 last; };
            float main() : SV_Target { return gain; }""")
        found = re.findall(r"DebugTypeMember (\w+) .* %uint_(\d+) %uint_(\d+) %uint_3\n", text)
        in_bytes = [(name, int(start) // 8, int(size) // 8) for name, start, size in found]
        expected = [("gain", 0, 4), ("turn", 16, 48), ("weights", 64, 48), ("last", 112, 32)]
        self.assertEqual(in_bytes, expected)
        self.assertRegex(text, rf"DebugTypeComposite type.Frame .* %uint_{144 * 8} %uint_3 ")


class Joins(unittest.TestCase):
    def test_each_phi_is_reported_as_the_part_that_it_holds(self):
        text = described("""
            struct Inner { float unused, total; }; struct Sums { float first; Inner inner; };
            float main(uint n : N) : SV_Target {
                Sums sums = (Sums)0;
                for (uint i = 0; i < n; i++) sums.inner.total += i;
                float root = 1;
                [branch] if (n) root = sqrt(sums.inner.total);
                return root;
            }""")
        names = dict(re.findall(r"(%\d+) = .* DebugLocalVariable (\w+)", text))
        phis = re.findall(r"(%\w+) = OpPhi", text)
        reports = re.findall(r"DebugValue (%\d+) (%\w+) %\d+(.*)", text)
        found = {names[variable] + path for variable, value, path in reports if value in phis}
        self.assertEqual(found, {"i", "root", "sums %uint_1 %uint_1"})


class EarlyRemoval(unittest.TestCase):
    """`thin` removes unused code early, and must keep the reports of the values that stay."""

    def assert_reports(self, source, expected, stage="ps"):
        text = described(source, stage)
        names = dict(re.findall(r"(%\d+) = .* DebugLocalVariable (\w+)", text))
        reported = {names[variable] for variable in re.findall(r"DebugValue (%\d+)", text)}
        self.assertLessEqual(expected, reported)

    def test_in_a_function_whose_products_share_a_factor(self):
        source = """
            float main(float3 v : V) : SV_Target {
                float root = sqrt(v.z);
                float sum = root * v.x + root * v.y;
                return sum;
            }"""
        self.assert_reports(source, {"root", "sum"})

    def test_in_a_function_that_uses_shared_memory(self):
        source = """
            RWStructuredBuffer<uint> data;
            groupshared uint tile[2];
            [numthreads(2, 1, 1)] void main(uint i : SV_GroupIndex) {
                uint own = data[i];
                tile[i] = own;
                GroupMemoryBarrierWithGroupSync();
                uint other = tile[1 - i];
                data[i] = other;
            }"""
        self.assert_reports(source, {"own", "other"}, "cs")
