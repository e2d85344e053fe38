"""hlspv in DXC's place: its library, and the command under its name."""

import os
import re
import shutil
import tempfile
from pathlib import Path
from unittest import mock

from dxcompiler import shaders
from harness.build import compile_c
from harness.command import CommandTest
from harness.compiler import BUILD, HLSPV, ROOT, succeed, validate

LIBRARY = BUILD / "dxc/libdxcompiler.so"
PIXEL = "float4 main(float4 c : COLOR) : SV_Target { return c; }\n"


class Library(CommandTest):
    @classmethod
    def setUpClass(cls):
        folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.client, cls.other = folder / "client", folder / "libdxcompiler.so"
        compile_c(ROOT / "Test/dxcompiler/client.c", "-pthread", "-ldl", "-lm", "-o", cls.client)
        other = ["-shared", "-fPIC", "-Wl,-soname,libdxcompiler.so", "-o", cls.other]
        compile_c(ROOT / "Test/dxcompiler/other_dxc.c", *other)

    def setUp(self):
        super().setUp()
        os.mkfifo(self.folder / "pipe")  # which the client must fail to load, and not wait for

    def run_client(self, *arguments, dxc=""):
        shaders.fill(self)
        environment = os.environ | {"HLSPV_DXCOMPILER": str(dxc)}
        self.succeed(*arguments, program=self.client, env=environment)

    def test_a_lone_copy_serves_every_caller(self):
        self.run_client(shutil.copy(LIBRARY, self.folder))

    def test_dxil_goes_to_the_library_that_is_named(self):
        self.run_client(LIBRARY, "passing", dxc=self.other)

    def test_a_library_that_is_missing_or_is_ours_gives_an_error(self):
        self.run_client(LIBRARY, "unloadable", dxc=self.folder / "none.so")
        self.run_client(LIBRARY, "unloadable", dxc=LIBRARY)
        self.run_client(LIBRARY, "unloadable", dxc=shutil.copy(LIBRARY, self.folder))

    def test_dxil_goes_to_the_renamed_library_beside_ours(self):
        (self.folder / "bin").mkdir()
        ours = shutil.copy(LIBRARY, self.folder / "bin")
        real = shutil.copy(self.other, self.folder / "bin/libdxcompiler-real.so")
        self.run_client("bin/libdxcompiler.so", "passing")
        (self.folder / "link.so").symlink_to(ours)
        self.run_client("./link.so", "passing")
        self.run_client(ours, "unloadable", dxc=self.folder / "none.so")
        shutil.copy(LIBRARY, real)
        self.run_client(ours, "unloadable")

    def test_a_renamed_library_elsewhere_is_not_loaded(self):
        shutil.copy(self.other, self.folder / "libdxcompiler-real.so")
        self.enterContext(mock.patch.dict(os.environ, LD_LIBRARY_PATH=str(self.folder)))
        self.run_client(LIBRARY)

    def test_its_names_are_those_that_callers_look_for(self):
        symbols = succeed("nm", "-D", "--defined-only", "-j", LIBRARY).decode().split()
        self.assertEqual(symbols, ["DxcCreateInstance", "DxcCreateInstance2"])
        headers = succeed("objdump", "-p", LIBRARY).decode()
        self.assertEqual(re.findall(r"SONAME\s+(\S+)", headers), ["libdxcompiler.so"])


class Command(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("src/f.hlsl", PIXEL)
        self.dxc = self.folder / "dxc"
        self.dxc.symlink_to(HLSPV)

    def named(self, dxc):
        return {"program": self.dxc, "env": os.environ | {"HLSPV_DXC": str(dxc)}}

    def test_dxil_is_never_answered_with_spirv(self):
        arguments = ["-T", "ps_6_0", "src/f.hlsl", "-Fo", "f.dxil"]
        self.refuse(2, arguments, "ask for DXIL", "HLSPV_DXC", **self.named(""))
        self.refuse(2, arguments, "ask for DXIL", **self.named(self.dxc))
        self.refuse(2, arguments, "cannot run", **self.named(self.folder / "none"))
        self.assertNotIn("f.dxil", self.files())

    def test_dxil_goes_to_the_command_that_is_named(self):
        other = self.write("other", '#!/bin/sh\nprintf "<%s>" "$@"\ncat\nexit 7\n')
        other.chmod(0o755)
        arguments = ["-Tps_6_0", "a b", "-a-later-flag"]
        said = "<-Tps_6_0><a b><-a-later-flag>input"
        self.refuse(7, arguments, said, input="input", **self.named(other))
        by_word = self.named(other) | {"program": HLSPV, "input": "input"}
        self.assertEqual(self.refuse(7, ["as-dxc", *arguments], **by_word), said)
        self.write("flags", "-spirv -Tps_6_0")
        self.succeed("@flags", "src/f.hlsl", "-Fo", "f.spv", **self.named(other))
        validate(self.read("f.spv"))
        self.succeed("-Tps_6_0", "src/f.hlsl", **by_word)

    def test_dxil_goes_to_the_renamed_command_beside_ours(self):
        self.write("dxc-real", '#!/bin/sh\nprintf "<%s>" "$@"\nexit 7\n').chmod(0o755)
        arguments = ["-Tps_6_0", "a b"]
        on_path = {"program": "dxc", "env": os.environ | {"PATH": str(self.folder)}, "cwd": "/"}
        for way in [{"program": self.dxc}, {"program": "./dxc"}, on_path]:
            self.refuse(7, arguments, "<-Tps_6_0><a b>", **way)
        self.succeed("-spirv", "-Tps_6_0", "src/f.hlsl", program=self.dxc)
        self.refuse(2, arguments, "cannot run", **self.named(self.folder / "none"))

    def test_a_renamed_command_elsewhere_is_not_run(self):
        self.write("dxc-real", "#!/bin/sh\nexit 7\n").chmod(0o755)
        (self.folder / "src/dxc").symlink_to(HLSPV)
        way = {"program": "src/dxc", "env": os.environ | {"PATH": str(self.folder)}}
        renames = ["rename its dxc to dxc-real", "libdxcompiler.so to libdxcompiler-real.so"]
        self.refuse(2, ["-Tps_6_0", "src/f.hlsl"], *renames, **way)

    def test_a_renamed_command_that_is_ours_makes_no_spirv(self):
        arguments = ["-Tps_6_0", "src/f.hlsl"]
        for make in [os.symlink, shutil.copy]:
            make(HLSPV, self.folder / "dxc-real")
            self.refuse(2, arguments, "ask for DXIL", program=self.dxc)
            (self.folder / "dxc-real").unlink()

    def test_outputs_are_named_as_dxc_names_them(self):
        flags = ["-spirv", "-Tps_6_0", "src/f.hlsl"]
        self.succeed(*flags, "-MD", "-Fo", "a.spv", program=self.dxc)
        self.assertEqual(self.read("src/f.d"), b"a.spv: \\\n  src/f.hlsl\n")
        self.assertRegex(self.succeed(*flags, "-M", program=self.dxc), "^src/f.hlsl: ")
        self.assertEqual(self.succeed(*flags, "-P", program=self.dxc), "")
        self.assertIn(b"SV_Target", self.read("src/f.i"))
        self.assertIn("SV_Target", self.succeed(*flags, "-P"))

    def test_the_first_number_of_a_version_is_the_peers(self):
        for name, number in [("as-dxc", "1.9.2607"), ("glslang", "16.6.0"), ("glslc", "2026.3")]:
            said = self.succeed(name, "--version")
            self.assertEqual(re.search(r"\d+(\.\d+)+", said)[0], number)
            self.assertIn("hlspv", said)
