"""What only a Release build promises of the shared library."""

import re

from harness.command import CommandTest
from harness.compiler import BUILD, succeed

LIBRARY = BUILD / "libhlspv.so"


class Size(CommandTest):
    def test_it_is_small(self):
        succeed("strip", LIBRARY, "-o", self.folder / "stripped.so")
        self.assertLess(len(self.read("stripped.so")), 2_000_000)

    def test_it_needs_only_libc(self):
        needed = re.findall(r"NEEDED\s+(\S+)", succeed("objdump", "-p", LIBRARY).decode())
        self.assertEqual(needed, ["libc.so.6"])
