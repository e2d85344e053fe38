"""A release's installed tree, on its target. tools/packaging/binaries builds it and runs these."""

import os
import re
import shutil
from pathlib import Path

from dxcompiler import shaders
from harness.command import CommandTest
from harness.compiler import ROOT, succeed
from harness.editor import Editor

PREFIX = Path(os.environ["HLSPV_PREFIX"])
TRIPLE = os.environ["HLSPV_TRIPLE"]
FLAGS = os.environ["HLSPV_TARGET_FLAGS"].split()
EMULATOR = os.environ["HLSPV_EMULATOR"].split()
IS_WINDOWS = "mingw" in TRIPLE
EXE = ".exe" if IS_WINDOWS else ""

SYSTEM_LIBRARIES = re.compile(
    r"(kernel32|shell32|ole32|msvcrt)\.dll|lib(c|m|dl|pthread)\.so\.\d|ld-linux.*|libhlspv\..*"
)


def binaries():
    files = [path for path in PREFIX.rglob("*") if path.is_file() and not path.is_symlink()]
    return [path for path in files if path.read_bytes().startswith((b"\x7fELF", b"MZ"))]


def version(text):
    return [int(part) for part in text.split(".")]


class TargetEditor(Editor):
    def uri(self, name):
        """Wine shows the root as the drive Z, and VS Code spells a drive like this."""
        return super().uri(name).replace("://", ":///z%3A" if IS_WINDOWS else "://")


class Installed(CommandTest):
    def hlspv(self, *arguments, program=PREFIX / f"bin/hlspv{EXE}", **options):
        return super().hlspv(*EMULATOR[1:], program, *arguments, program=EMULATOR[0], **options)

    def build(self, source, *libraries, flags=FLAGS):
        program = self.folder / f"caller{EXE}"
        system = ["-lole32"] if IS_WINDOWS else ["-pthread", "-ldl", "-lm"]
        words = [f"-I{PREFIX}/include", ROOT / "Test" / source, *libraries, *system]
        succeed(f"{TRIPLE}-gcc", *flags, *words, "-o", program)
        return program

    def shared(self, folder, *names):
        """The flags with which a program links the libraries, and finds them when it runs."""
        if not IS_WINDOWS:
            return [f"-L{folder}", f"-Wl,-rpath,{folder}", *(f"-l{name}" for name in names)]
        for library in folder.glob("*.dll"):
            shutil.copy(library, self.folder)
        return [f"-L{folder}", *(f"-l{name}" for name in names)]

    def test_the_binaries_need_only_an_old_system(self):
        self.assertGreaterEqual(len(binaries()), 6)
        for path in binaries():
            with self.subTest(path.name):
                headers = succeed(f"{TRIPLE}-objdump", "-p", path).decode()
                needed = re.findall(r"(?:NEEDED|DLL Name:) +(\S+)", headers)
                self.assertTrue(needed)
                for name in needed:
                    self.assertTrue(SYSTEM_LIBRARIES.fullmatch(name.lower()), name)
                if not IS_WINDOWS:
                    newest = max(map(version, re.findall(r"GLIBC_([\d.]+)", headers)))
                    self.assertLessEqual(newest, version(os.environ["HLSPV_GLIBC"]))

    def test_no_file_holds_the_folder_or_the_time_of_its_build(self):
        for path in filter(Path.is_file, PREFIX.rglob("*")):
            for folder in [ROOT, PREFIX.parent]:
                self.assertFalse(bytes(folder) in path.read_bytes(), path)
        for path in PREFIX.rglob("*.a"):
            listing = succeed("env", "TZ=UTC", f"{TRIPLE}-ar", "tv", path).decode()
            self.assertEqual(set(re.findall(r"\d:\d\d (\d{4}) ", listing)), {"1970"}, path)

    def test_the_notices_of_the_libraries_inside(self):
        for name in ["jansson", "libpng", "spirv-headers", "zlib"]:
            self.assertIn("Copyright", (PREFIX / f"share/doc/hlspv/notices/{name}.txt").read_text())

    def test_the_command_writes_and_reads_png(self):
        self.write("a.frag", "float4 main() : SV_Target { return float4(1, 0.2, 0, 1); }")
        self.succeed("run", "a.frag", "--size", "2x2", "--image", "a.png")
        self.assertTrue(self.read("a.png").startswith(b"\x89PNG"))
        self.write(
            "b.comp",
            "Texture2D t; RWStructuredBuffer<uint> green;"
            "[numthreads(1, 1, 1)] void main() { green[0] = round(t[uint2(1, 1)].g * 25500); }",
        )
        self.assertIn("5100", self.succeed("run", "b.comp", "--set", "t=@a.png"))

    def test_the_server_reads_a_header_and_finds_an_error(self):
        self.write("a.hlsli", "static const float gain = 2;")
        self.write("a.frag", '#include "a.hlsli"\nfloat4 main() : SV_Target { return gain * x; }')
        editor = TargetEditor(
            EMULATOR[0], self.folder, *EMULATOR[1:], PREFIX / f"bin/hlspv-lsp{EXE}"
        )
        editor.start(with_root=False)
        [error] = editor.open("a.frag")
        self.assertIn("'x'", error["message"])
        place = editor.ask("definition", "a.frag", position={"line": 1, "character": 36})
        self.assertRegex(str(place), r"file:///(?i:z(:|%3A)/)?\w.*/a\.hlsli")
        self.assertEqual(editor.stop(), 0)

    def test_the_shared_libraries(self):
        flags = self.shared(PREFIX / ("bin" if IS_WINDOWS else "lib"), "hlspv", "hlspv_run")
        program = self.build("binaries/runner_caller.c", *flags)
        self.assertIn("the root is 7", self.succeed(program=program))

    def test_the_static_libraries_with_an_old_and_a_new_c_library(self):
        archives = [PREFIX / "lib/libhlspv.a", PREFIX / "lib/libhlspv_run.a"]
        for flags in [FLAGS, ["-static"]]:
            program = self.build("binaries/runner_caller.c", *archives, flags=flags)
            self.assertIn("the root is 7", self.succeed(program=program))
        self.build("binaries/runner_caller.c", *archives, flags=[])

    def test_the_stand_in_for_shaderc(self):
        flags = self.shared(PREFIX / "lib/hlspv/shaderc", "shaderc_shared")
        program = self.build("binaries/shaderc_caller.c", *flags)
        self.assertIn("0x7230203", self.succeed(program=program))

    def test_the_stand_in_for_dxcompiler(self):
        shaders.fill(self)
        name = "bin/dxcompiler.dll" if IS_WINDOWS else "lib/libdxcompiler.so"
        shutil.copy(PREFIX / "lib/hlspv/dxc" / name, self.folder)
        self.succeed(f"./{Path(name).name}", program=self.build("dxcompiler/client.c"))
