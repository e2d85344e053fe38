"""libdxcompiler under a C++ program that is compiled against DXC's own header.

HLSPV_DXC_HEADERS=FOLDER python3 -m unittest dxcompiler.test_header

The folder holds dxc/dxcapi.h and dxc/WinAdapter.h, from DXC's repository or the Vulkan SDK.
"""

import os

from harness.build import sanitizer_flags
from harness.command import CommandTest
from harness.compiler import BUILD, ROOT, succeed

from . import shaders


class Header(CommandTest):
    def test_the_callers(self):
        shaders.fill(self)
        folder = BUILD / "dxc"
        headers = ["-isystem", os.environ["HLSPV_DXC_HEADERS"]]
        library = [f"-L{folder}", f"-Wl,-rpath,{folder}", "-ldxcompiler", "-pthread"]
        source = ROOT / "Test/dxcompiler/callers.cpp"
        succeed(
            "c++",
            "-std=c++17",
            "-Wall",
            "-Werror",
            *sanitizer_flags(),
            *headers,
            source,
            *library,
            "-o",
            self.folder / "callers",
        )
        self.succeed(program=self.folder / "callers")
