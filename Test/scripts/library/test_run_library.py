"""The runner as a library of its own: what it exports and needs, and programs built against it."""

import re

from harness.build import compile_c, configure_against, install, sanitizer_flags
from harness.command import CommandTest
from harness.compiler import BUILD, ROOT, hlsl, succeed

LIBRARY = BUILD / "libhlspv_run.so"
ARCHIVE = BUILD / "libhlspv_run.a"
SHADER = """
RWStructuredBuffer<uint> numbers;
[numthreads(4, 1, 1)] void main(uint i : SV_DispatchThreadID) { numbers[i] *= numbers[i]; }
"""
# It runs the module on its standard input, and defines names that the library uses inside.
PROGRAM = r"""
#include <hlspv/run.h>
#include <stdio.h>
int grammar_find, wave_run, texel_decode;
int main(void)
{
    static uint32_t words[4096];
    uint32_t numbers[] = {2, 3, 5, 7};
    size_t count = fread(words, 4, 4096, stdin);
    hlspv_runner *runner = hlspv_runner_create();
    const hlspv_program *program = hlspv_runner_load(runner, words, count, NULL, NULL, 0);
    hlspv_run_descriptor buffer = {.bytes = numbers, .size = sizeof numbers};
    hlspv_run_state state = {.descriptors = &buffer, .descriptor_count = 1};
    if (!program || hlspv_runner_dispatch(runner, program, &state, 1, 1, 1))
        fputs(hlspv_runner_fault(runner)->message, stdout);
    printf("%u %u %u %u", numbers[0], numbers[1], numbers[2], numbers[3]);
    hlspv_runner_destroy(runner);
}
"""
PROJECT = """
cmake_minimum_required(VERSION 3.21)
project(game C)
find_package(hlspv REQUIRED)
add_executable(shared a.c)
target_link_libraries(shared PRIVATE hlspv::run_shared)
add_executable(static a.c)
target_link_libraries(static PRIVATE hlspv::run)
add_executable(both a.c version.c)
target_link_libraries(both PRIVATE hlspv::static hlspv::run)
"""
VERSION_SOURCE = "#include <hlspv/hlspv.h>\nconst char *version(void) { return hlspv_version(); }"


class RunLibrary(CommandTest):
    def assert_squares(self, program):
        self.assertEqual(succeed(program, stdin=hlsl(SHADER, "cs").code), b"4 9 25 49")

    def test_it_exports_the_header_and_nothing_else(self):
        header = (ROOT / "include/hlspv/run.h").read_text()
        declared = re.findall(r"(?m)^HLSPV_API [^(]*\b(hlspv_\w+)\(", header)
        for table, library in [("--dynamic", LIBRARY), ("--extern-only", ARCHIVE)]:
            symbols = succeed("nm", table, "--defined-only", "-j", library).decode().split()
            self.assertEqual(sorted(symbols), sorted(declared))

    def test_it_needs_the_c_library_alone(self):
        needed = re.findall(r"NEEDED +(\w+)", succeed("objdump", "-p", LIBRARY).decode())
        runtimes = {"libasan", "libubsan", "libtsan"} if sanitizer_flags() else set()
        self.assertEqual(set(needed) - runtimes, {"libc"})

    def test_neither_library_holds_the_other(self):
        self.assertNotIn(b"wave_run", succeed("nm", BUILD / "libhlspv.a"))
        self.assertNotIn(b"parse_unit", succeed("nm", ARCHIVE))
        self.assertIn(b"wave_run", succeed("nm", ARCHIVE))

    def test_cmake(self):
        install(self.folder / "prefix")
        self.write("game/CMakeLists.txt", PROJECT)
        self.write("game/a.c", PROGRAM)
        self.write("game/version.c", VERSION_SOURCE)
        configure_against(self.folder / "prefix", self.folder / "game", self.folder / "build")
        succeed("cmake", "--build", self.folder / "build")
        for name in ["shared", "static", "both"]:
            self.assert_squares(self.folder / "build" / name)

    def test_pkg_config(self):
        install(self.folder / "prefix")
        (file,) = self.folder.glob("prefix/**/hlspv-run.pc")
        flags = succeed("pkg-config", "--cflags", "--libs", file).decode().split()
        rpath = f"-Wl,-rpath,{file.parents[1]}"
        compile_c(self.write("a.c", PROGRAM), *flags, rpath, "-o", self.folder / "a")
        self.assert_squares(self.folder / "a")
