"""The build under the flags and generators of hosts and distributions."""

import re

from harness.build import configure
from harness.command import CommandTest
from harness.compiler import ROOT, succeed

PROJECT = f"""
cmake_minimum_required(VERSION 3.21)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
project(joined C)
include({ROOT.as_posix()}/cmake/symbols.cmake)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_library(insides OBJECT inner.c outer.c)
hlspv_join_objects(joined.o insides)
add_library(joined STATIC joined.o)
set_target_properties(joined PROPERTIES LINKER_LANGUAGE C)
add_executable(host host.c)
target_link_libraries(host joined)
target_link_options(host PRIVATE -nostdlib -Wl,-emain)
"""


class Toolchains(CommandTest):
    def test_joined_objects_leave_their_names_to_the_host(self):
        """Nothing needs a C library, so -m32 works wherever the compiler is for x86."""
        self.write("CMakeLists.txt", PROJECT)
        self.write("inner.c", "int count; int evaluate(void) { return ++count; }")
        self.write("outer.c", "int evaluate(void); int hlspv_run(void) { return evaluate(); }")
        self.write(
            "host.c",
            "int total, hlspv_run(void); int evaluate(void) { return ++total; }\n"
            "int main(void) { return hlspv_run() + evaluate(); }",
        )
        settings = ["-DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON", "-DCMAKE_C_FLAGS=-flto"]
        if succeed("uname", "-m").strip() == b"x86_64":
            settings.append("-DCMAKE_C_FLAGS=-m32")
        for number, setting in enumerate(settings):
            with self.subTest(setting):
                build = self.folder / str(number)
                configure(self.folder, build, setting)
                succeed("cmake", "--build", build)

    def test_a_generator_of_many_configurations_optimizes_only_its_releases(self):
        configure(ROOT, self.folder, "-DHLSPV_TESTS=OFF", generator="Ninja Multi-Config")
        for configuration, is_optimized in [("Debug", False), ("Release", True)]:
            rules = f"build-{configuration}.ninja"
            commands = succeed("ninja", "-C", self.folder, "-f", rules, "-t", "commands", "hlspv")
            link = commands.decode().splitlines()[-1]
            for flag in ["-O2", "-flto", "-static"]:
                self.assertEqual(bool(re.search(f" {flag}", link)), is_optimized, link)
