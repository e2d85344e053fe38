"""What starts as zero, or is cleared, though it holds more than numbers."""

import unittest

from harness.compiler import hlsl
from harness.values import ValueTest

LINK = "struct Link { int count; vk::BufferPointer<int> to[2]; float2x2 m; int low : 3; int high : 9; };"


class Statics(ValueTest):
    """`results` starts as zeros, so no store under `if (results[0])` happens."""

    def check_at_each_level(self, declarations, expected, statements):
        for flags in [], ["-O0"]:
            self.check(declarations, expected, statements, flags)

    def test_numbers_beside_a_resource(self):
        declarations = """
            struct Writer { int count; RWStructuredBuffer<int> to; int low : 3; int high : 9; };
            static Writer writer;
            static struct { Writer writers[2]; float sums[3]; } all;
            int next() { static Writer own; return ++own.count; }"""
        statements = """
            if (results[0]) { writer.count = all.writers[1].count = all.sums[2] = writer.high = 7; }
            writer.low = 1;"""
        expected = {
            "writer.count + 1": 1,
            "writer.high + writer.low": 1,
            "all.writers[1].count + all.sums[2] + 1": 1,
            "next() + 10 * next()": 21,
        }
        self.check_at_each_level(declarations, expected, statements)

    def test_pointers_and_the_numbers_beside_them(self):
        declarations = LINK + "static Link link; static vk::BufferPointer<int> alone;"
        statements = """
            if (results[0]) {
                alone = link.to[1] = vk::BufferPointer<int>(64);
                link.count = link.m._21 = 7;
            }"""
        expected = {"!(bool)alone": 1, "!(bool)link.to[1]": 1, "link.count + link.m._21 + 1": 1}
        self.check_at_each_level(declarations, expected, statements)


class Casts(ValueTest):
    def test_zero_makes_pointers_null(self):
        statements = """
            Link link = { 1, vk::BufferPointer<int>(64), vk::BufferPointer<int>(128), 2, 3, 4, 5, 1, 6 };
            Link links[2] = (Link[2])0;
            if (!results[0])
                link = (Link)0;"""
        expected = {
            "!(bool)link.to[1]": 1,
            "!(bool)links[results[1]].to[0]": 1,
            "link.count + link.m._21 + link.high + 1": 1,
        }
        self.check(LINK, expected, statements)

    def test_no_other_number_fills_a_pointer(self):
        self.assert_refused(LINK + "static Link link = (Link)1;", "cannot cast")
        self.assert_refused(LINK + "Link filled(int n) { return (Link)n; }", "cannot cast")

    def test_a_missing_cast_is_named(self):
        self.assert_refused(LINK + "static Link link = 0;", "convert it with a cast: '(Link)'")
        self.assert_refused(
            LINK + "bool is_set(Link l) { return l.to[0]; }", "convert it with a cast: '(bool)'"
        )


class Capabilities(unittest.TestCase):
    def test_a_null_pointer_needs_no_64_bit_integers(self):
        source = f"""{LINK} RWStructuredBuffer<Link> links;
            [numthreads(1, 1, 1)] void main() {{ links[0] = (Link)0; }}"""
        self.assertNotIn("OpCapability Int64", hlsl(source, "cs").text())
