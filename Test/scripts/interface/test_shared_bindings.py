"""Linked stages share a binding for a buffer of one name only if they lay it out alike."""

import re
import unittest

from harness.command import CommandTest
from harness.compiler import Shader


class SharedBindings(CommandTest):
    def bindings(self, vertex_members, pixel_members):
        main = "cbuffer Light {{ {}; }}; float4 main() : {} {{ return power; }}"
        self.write("vs.hlsl", main.format(vertex_members, "SV_Position"))
        self.write("ps.hlsl", main.format(pixel_members, "SV_Target"))
        stages = [("--stage", f"{stage}_6_0", "main", f"{stage}.hlsl") for stage in ("vs", "ps")]
        self.succeed("link", *stages[0], *stages[1], "-Fo", "out")
        modules = [Shader("", self.read(name)) for name in self.files() if name.endswith(".spv")]
        self.assertEqual(len(modules), 2)
        return {re.search(r"Binding (\d+)", module.text())[1] for module in modules}

    def test_the_same_layout_shares_one(self):
        members = "float2 spot; float power"
        self.assertEqual(self.bindings(members, members), {"0"})

    def test_another_layout_gets_its_own(self):
        self.assertEqual(self.bindings("float2 spot; float power", "float power"), {"0", "1"})


if __name__ == "__main__":
    unittest.main()
