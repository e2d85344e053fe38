"""A real editor, set up as the manual says, uses the language server."""

import json
import os
import shutil
import unittest
from pathlib import Path

from harness.command import CommandTest
from harness.compiler import BUILD, ROOT

SHADER = """#include "shade.hlsli"\r
float4 main(float4 colour : COLOR) : SV_Target\r
{\r
    /* 😀 */ return darken(colur);\r
}\r
"""
HEADER = "// Halves it.\nfloat4 darken(float4 c) { return c / 2; }\n"


@unittest.skipUnless(shutil.which("nvim"), "needs Neovim: see docs/testing.md")
class Neovim(CommandTest):
    def test_a_diagnostic_a_fix_a_hint_a_definition_and_a_rename(self):
        self.write("main.hlsl", SHADER)
        self.write("shade.hlsli", HEADER)
        homes = {f"XDG_{kind}_HOME": str(self.folder / kind) for kind in ("STATE", "CACHE", "DATA")}
        said = self.succeed(
            *["--headless", "-n", "--clean", "-u", ROOT / "editors/neovim/hlspv.lua"],
            *["-l", Path(__file__).with_name("neovim.lua")],
            program="nvim",
            env={**os.environ, **homes, "PATH": f"{BUILD}{os.pathsep}{os.environ['PATH']}"},
        )
        seen = json.loads(said)
        column = SHADER.splitlines()[3].encode().index(b"colur")
        self.assertEqual(
            seen["diagnostic"], [4, column, "unknown name 'colur'\ndid you mean 'colour'?"]
        )
        self.assertEqual(seen["hints"], ["location 0", "location 0"])
        self.assertEqual(seen["definition"], ["shade.hlsli", 2, "darken"])
        mended = SHADER.replace("colur", "colour").replace("darken", "dim")
        self.assertEqual(self.read("main.hlsl").decode(), mended)
        self.assertEqual(self.read("shade.hlsli").decode(), HEADER.replace("darken", "dim"))


if __name__ == "__main__":
    unittest.main()
