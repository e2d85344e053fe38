"""The Windows build, under Wine. tools/windows builds it and runs these."""

import json
import os
import re
import shutil

from dxcompiler import shaders
from harness.command import CommandTest
from harness.compiler import BUILD, ROOT, succeed, validate

PROGRAM = BUILD / "hlspv.exe"
SHADER = '#include "sub\\色.hlsli"\r\nfloat4 main() : SV_Target { return GAIN * tint; }\r\n'
FOLDER = "Шейдеры é 🙂"


class Wine(CommandTest):
    def hlspv(self, *arguments, **options):
        return super().hlspv(PROGRAM, *arguments, program="wine", **options)

    def setUp(self):
        super().setUp()
        self.write(f"{FOLDER}/光.frag", SHADER)
        self.write(f"{FOLDER}/sub/色.hlsli", "static const float tint = 2;".encode("utf-16"))

    def test_the_golden_files_in_a_folder_that_is_not_ascii(self):
        for name in ["Test", "baseResults"]:
            shutil.copytree(ROOT / name, self.folder / FOLDER / name)
        self.succeed("golden", "Test", "baseResults", cwd=self.folder / FOLDER)

    def test_paths_that_are_not_ascii(self):
        source, module = f"{FOLDER}\\光.frag", f"{FOLDER}\\出力.spv"
        for gain in ["1", "3"]:  # the second replaces the files of the first
            said = self.succeed(f"/DGAIN={gain}", source, "/Fo", module, "-MD", "--reflect", "-")
        self.assertEqual(json.loads(said)["modules"][0]["entries"][0]["stage"], "pixel")
        code = self.read(f"{FOLDER}/出力.spv")
        validate(code)
        self.assertIn(b" %float 6", succeed("spirv-dis", "-", stdin=code))
        self.assertIn("sub/色.hlsli", self.read(f"{FOLDER}/出力.spv.d").decode())
        self.refuse(1, [source], "光.frag:2:", "'GAIN'")
        self.refuse(2, ["無.frag"], "無.frag", "no such file")

    def test_a_path_with_a_drive(self):
        source = "Z:" + str(self.folder / FOLDER / "光.frag").replace("/", "\\")
        self.assertIn("OpEntryPoint Fragment", self.succeed("-DGAIN=1", source))

    def test_pipes_carry_bytes_unchanged(self):
        source = b"float4 main() : SV_Target { return asfloat(0x0A0D1A0A); }"
        code = succeed("wine", PROGRAM, "-Tps_6_0", "-", "-Fo", "-", stdin=source)
        validate(code)
        self.assertIn(b"\x0a\x1a\x0d\x0a", code)

    def test_a_batch_on_threads(self):
        self.write("表.list", f'"{FOLDER}/光.frag" -D GAIN={{1..40}} -Fo 出/{{GAIN}}.spv\r\n')
        self.succeed("batch", "-j", "4", "表.list")
        modules = sorted((self.folder / "出").iterdir())
        self.assertEqual(len({path.read_bytes() for path in modules}), 40)
        times = [path.stat().st_mtime_ns for path in modules]
        self.succeed("batch", "表.list")
        self.assertEqual([path.stat().st_mtime_ns for path in modules], times)

    def test_a_long_path(self):
        folder = "/".join(["long " * 18 + "name"] * 4)
        self.write(f"{folder}/a.frag", '#include "B.h"')
        self.write(f"{folder}/b.h", "float4 main() : SV_Target { return 1; }")
        for _ in range(2):
            self.succeed(f"{folder}/a.frag", "-Fo", f"{folder}/a.spv")
        validate(self.read(f"{folder}/a.spv"))

    def test_a_hard_link_is_kept(self):
        (self.folder / "other").hardlink_to(self.write("a.spv", "old" * 1000))
        self.succeed("-DGAIN=1", f"{FOLDER}/光.frag", "-Fo", "a.spv")
        validate(self.read("other"))

    def test_dxil_goes_to_the_command_that_is_named(self):
        self.write(
            "other.c",
            "#include <stdio.h>\n"
            'int main(int n, char **a) { while (*++a) printf("<%s>", *a); return 7; }',
        )
        succeed("x86_64-w64-mingw32-gcc", "other.c", "-o", "the other.exe", cwd=self.folder)
        arguments = ["-Tps_6_0", "a b\\", '\\"q"', ""]
        environment = os.environ | {"HLSPV_DXC": "the other.exe"}
        said = self.refuse(7, ["as-dxc", *arguments], env=environment)
        self.assertEqual(said, "".join(f"<{argument}>" for argument in arguments))
        shutil.copy(PROGRAM, self.folder / "dxc.exe")
        (self.folder / "the other.exe").rename(self.folder / "dxc-real.exe")
        self.assertEqual(super().hlspv("dxc.exe", *arguments, program="wine").stdout, said)

    def test_compare_runs_dxc_and_outlives_it(self):
        self.write(
            "other.c",
            "#include <string.h>\n#include <windows.h>\n"
            "int main(int n, char **a) { while (*++a) {"
            '  if (!strcmp(*a, "CRASH")) ExitProcess(0xC0000005);'
            '  if (!strcmp(*a, "HANG")) Sleep(INFINITE); } }',
        )
        succeed("x86_64-w64-mingw32-gcc", "other.c", "-o", "the other.exe", cwd=self.folder)
        shutil.copy(PROGRAM, self.folder / FOLDER / "dxc.exe")
        line = f'-spirv -T ps_6_0 "{FOLDER}/光.frag" -D "GAIN=1 + 1"'
        self.write("表.list", f"{line} -D CRASH\r\n{line} -D HANG\r\n")
        said = self.succeed("compare", "--dxc", f"{FOLDER}\\dxc.exe", "表.list")
        self.assertIn("2 the same", said)
        other = ["compare", "--dxc", "the other.exe", "--timeout", "5", "表.list"]
        self.refuse(1, other, "the exception 0xC0000005", "stopped after 5 s")
        self.refuse(2, ["compare", "--dxc", "dxc.bat", "表.list"], "batch file")

    def test_the_callers_of_dxcompiler(self):
        shaders.fill(self)
        shutil.copy(BUILD / "dxc/dxcompiler.dll", self.folder)
        compiler, sources = "x86_64-w64-mingw32-gcc", ROOT / "Test/dxcompiler"
        succeed(compiler, sources / "client.c", "-lole32", "-o", self.folder / "client.exe")
        succeed(compiler, "-shared", sources / "other_dxc.c", "-o", self.folder / "other.dll")
        other = "Z:" + str(self.folder / "other.dll").replace("/", "\\")
        for mode, named in [([], ""), (["passing"], other), (["unloadable"], "dxcompiler.dll")]:
            environment = os.environ | {"HLSPV_DXCOMPILER": named}
            result = super().hlspv(
                "client.exe", "dxcompiler.dll", *mode, program="wine", env=environment
            )
            self.assertEqual(result.returncode, 0, result.stderr)

        shutil.copy(self.folder / "other.dll", self.folder / "dxcompiler-real.dll")
        result = super().hlspv("client.exe", "dxcompiler.dll", "passing", program="wine")
        self.assertEqual(result.returncode, 0, result.stderr)

    def test_a_record_gives_the_same_bytes_again(self):
        shutil.copy(BUILD / "dxc/dxcompiler.dll", self.folder)
        engine = self.folder / "engine.exe"
        succeed("x86_64-w64-mingw32-gcc", ROOT / "Test/dxcompiler/engine.c", "-o", engine)
        self.write("archive/sub/a.h", "#define A THREAD")
        self.write("hidden/a", '#include "sub\\a.h"\nfloat main() : SV_Target { return A; }')
        options = {"env": os.environ | {"HLSPV_RECORD": f"{FOLDER}\\record"}}
        flags = ["-spirv", "-Tps_6_0", "-Zi"]
        words = [engine, "dxcompiler.dll", "8", "archive", "hidden/a", "module", *flags]
        self.assertEqual(super().hlspv(*words, program="wine", **options).returncode, 0)
        self.succeed("as-dxc", *flags, "-DGAIN=1", f"{FOLDER}\\光.frag", "-Fomodule4", **options)
        self.succeed("batch", "record/shaders.list", cwd=self.folder / FOLDER)
        made = [path.read_bytes() for path in (self.folder / FOLDER).glob("record/modules/*")]
        self.assertEqual(sorted(made), sorted(self.read(f"module{n}") for n in range(5)))

    def test_dxcompiler_has_dxcs_conventions_in_32_bits(self):
        """This Wine runs no 32-bit code, so two of its files are linked alone and read."""
        sources = [
            ROOT / "src/programs/dxcompiler/instance.c",
            ROOT / "src/programs/dxcompiler/result.c",
        ]
        compiler = ["x86_64-w64-mingw32-gcc", "-m32", f"-I{ROOT}/src", f"-I{ROOT}/include"]
        succeed(*compiler, "-c", *sources, cwd=self.folder)
        linker = ["i686-w64-mingw32-ld", "--shared", "--enable-stdcall-fixup"]
        inputs = ["instance.o", "result.o", ROOT / "cmake/dxcompiler.def"]
        succeed(*linker, "--noinhibit-exec", *inputs, "-o", "part.dll", cwd=self.folder)
        text = succeed("x86_64-w64-mingw32-objdump", "-pd", self.folder / "part.dll").decode()
        self.assertRegex(text, r"\] DxcCreateInstance\n")
        self.assertRegex(text, r"\] DxcCreateInstance2\n")
        # A method takes its arguments off the stack, and under thiscall `this` is not among them.
        popped = {"count_outputs": "", "get_kind_at": "$0x4", "get_primary_kind": ""}
        for name, size in (popped | {"has_output": "$0x8"}).items():
            self.assertEqual(re.search(rf"(?s){name}@\d+>:.*?\tret *(\S*)", text)[1], size)

    def test_it_needs_only_what_windows_has(self):
        for name in ["hlspv.exe", "libhlspv.dll", "dxc/dxcompiler.dll"]:
            headers = succeed("x86_64-w64-mingw32-objdump", "-p", BUILD / name).decode().lower()
            needed = set(re.findall(r"dll name: (\S+)", headers))
            self.assertLessEqual(needed, {"kernel32.dll", "shell32.dll", "ole32.dll", "msvcrt.dll"})

    def test_programs_link_the_libraries(self):
        example = re.search(r"```c\n(.*?)```", (ROOT / "docs/api.md").read_text(), re.DOTALL)[1]
        self.write("example.c", example)
        compiler = ["x86_64-w64-mingw32-gcc", f"-I{ROOT}/include", "example.c", "-o", "example.exe"]
        for library in ["libhlspv.a", "libhlspv.dll.a"]:
            succeed(*compiler, BUILD / library, cwd=self.folder)
            environment = os.environ | {"WINEPATH": f"Z:{BUILD}"}
            result = super().hlspv("example.exe", program="wine", env=environment)
            self.assertIn("a pixel shader", result.stdout)
