"""Projects outside the checkout use hlspv: installed, packed, added as a folder, and fetched."""

import json
import os
import re
import shutil
import subprocess
import time

from harness.build import compile_c, configure, configure_against, install
from harness.command import CommandTest
from harness.compiler import BUILD, ROOT, run, succeed, validate

PROJECT = """
cmake_minimum_required(VERSION 3.21)
project(game C)
{get_hlspv}
hlspv_add_shaders(shaders SOURCES "my shaders/sky.vert" "my shaders/blur.comp.hlsl" REFLECT)
foreach(quality 1 2)
    hlspv_add_shaders(shaders SOURCES "my shaders/lit.hlsl" PROFILE ps_6_0 ENTRY PS
                      SUFFIX _${{quality}} DEFINES QUALITY=${{quality}} INCLUDE_DIRECTORIES common
                      FLAGS -fvk-b-shift 7 0)
endforeach()
add_executable(game game.c)
target_link_libraries(game PRIVATE hlspv::static)
hlspv_add_shaders(game SOURCES "my shaders/sky.vert" OUTPUT_DIRECTORY embedded HEADERS)
"""
FILES = {
    "my shaders/sky.vert": '#include "far é.hlsli"\nfloat4 main() : SV_Position { return FAR; }',
    "my shaders/far é.hlsli": "#define FAR 1\n",
    "my shaders/blur.comp.hlsl": "[numthreads(1, 1, 1)] void main() {}",
    "my shaders/lit.hlsl": '#include "lights.hlsli"\nfloat4 PS() : SV_Target { return QUALITY * gain; }',
    "common/lights.hlsli": '#if QUALITY > 1\n#include "fine.hlsli"\n#endif\ncbuffer L : register(b0) { float gain; };',
    "common/fine.hlsli": "",
    "game.c": '#include <hlspv/hlspv.h>\n#include <stdio.h>\n#include "sky.vert.h"\n'
    'int main(void) { printf("%s %x", hlspv_version(), *(const unsigned *)sky_vert); }',
}
VERSION = re.search(r'HLSPV_VERSION "(.*)"', (ROOT / "include/hlspv/hlspv.h").read_text())[1]
PROGRAM = "#include <hlspv/hlspv.h>\n#include <stdio.h>\nint main(void) { puts(hlspv_version()); }"


class Projects(CommandTest):
    def write_project(self, get_hlspv):
        self.write("game/CMakeLists.txt", PROJECT.format(get_hlspv=get_hlspv))
        for name, text in FILES.items():
            self.write(f"game/{name}", text)
        return self.folder / "game", self.folder / "out put"

    def build(self, folder):
        """Returns the shaders that were compiled. The whole compiler may be too, so it takes time."""
        command = ["cmake", "--build", folder, "--parallel", str(os.cpu_count())]
        result = subprocess.run(command, capture_output=True, text=True, check=False)
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        self.said = result.stdout
        return sorted(re.findall(r"Compiling shader (.*)\.spv", result.stdout))

    def touch(self, name):
        time.sleep(0.05)  # past the tick of the file system's clock
        (self.folder / "game" / name).touch()

    def check_rebuilds(self, build):
        self.assertEqual(self.build(build), ["blur.comp", "lit_1", "lit_2", "sky.vert", "sky.vert"])
        self.assertEqual(self.build(build), [])
        self.assertNotRegex(self.said, "Building|Linking")
        self.assertEqual(succeed(build / "game").decode(), f"{VERSION} 7230203")
        for name, users in [
            ("common/fine.hlsli", ["lit_2"]),
            ("common/lights.hlsli", ["lit_1", "lit_2"]),
            ("my shaders/far é.hlsli", ["sky.vert", "sky.vert"]),
        ]:
            self.touch(name)
            self.assertEqual(self.build(build), users)
            self.assertEqual(self.build(build), [])

    def test_the_installed_package_after_a_move(self):
        install(self.folder / "elsewhere")
        prefix = (self.folder / "elsewhere").rename(self.folder / "the prefix")
        source, build = self.write_project(f"find_package(hlspv {VERSION} REQUIRED)")
        configure_against(prefix, source, build)
        self.check_rebuilds(build)
        self.assertIn("no work to do", self.said)

        module = (build / "shaders/lit_2.spv").read_bytes()
        validate(module)
        flags = ["-Tps_6_0", "-EPS", "-DQUALITY=2", "-Igame/common", "-fvk-b-shift", "7", "0"]
        self.succeed(*flags, "game/my shaders/lit.hlsl", "-Fo", "direct.spv")
        self.assertEqual(module, self.read("direct.spv"))
        reflection = json.loads((build / "shaders/blur.comp.json").read_text())
        self.assertEqual(reflection["modules"][0]["entries"][0]["stage"], "compute")

    def test_fetched_from_a_git_url(self):
        origin = self.folder / "origin"
        for name in ["cmake", "grammar", "include", "src"]:
            shutil.copytree(ROOT / name, origin / name)
        shutil.copy(ROOT / "CMakeLists.txt", origin)
        git = ["git", "-C", origin, "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        succeed(*git, "init")
        succeed(*git, "add", ".")
        succeed(*git, "commit", "--no-gpg-sign", "--message", "All")
        commit = succeed(*git, "rev-parse", "HEAD").decode().strip()

        source, build = self.write_project(
            "include(FetchContent)\n"
            f"FetchContent_Declare(hlspv GIT_REPOSITORY {origin.as_uri()} GIT_TAG {commit})\n"
            "FetchContent_MakeAvailable(hlspv)"
        )
        configure(source, build)
        self.check_rebuilds(build)
        self.assertIn("no work to do", self.said)
        succeed("cmake", "--install", build, "--prefix", self.folder / "installed")
        self.assertFalse((self.folder / "installed").exists())

    def test_added_as_a_folder_with_a_command_from_elsewhere(self):
        self.write(
            "game/CMakeLists.txt",
            "cmake_minimum_required(VERSION 3.21)\nproject(game C)\n"
            f'add_subdirectory("{ROOT}" hlspv EXCLUDE_FROM_ALL)\n'
            "hlspv_add_shaders(shaders SOURCES a.comp)",
        )
        self.write("game/a.comp", '#include "a.hlsli"')
        self.write("game/a.hlsli", FILES["my shaders/blur.comp.hlsl"])
        build, command = self.folder / "build", f"-DHLSPV_COMMAND={BUILD / 'hlspv'}"
        configure(self.folder / "game", build, command, generator="Unix Makefiles")
        self.assertEqual(self.build(build), ["a.comp"])
        self.assertEqual(self.build(build), [])
        self.touch("a.hlsli")
        self.assertEqual(self.build(build), ["a.comp"])
        self.assertFalse((build / "hlspv/hlspv").exists())

    def test_mistakes_are_named(self):
        install(self.folder / "prefix")
        for call, message in [
            ("s a.vert", "no keyword takes 'a.vert'"),
            ("s", "after SOURCES"),
            ("s SOURCES a.vert other/a.vert", "would both become"),
        ]:
            self.write(
                "CMakeLists.txt",
                "cmake_minimum_required(VERSION 3.21)\nproject(game NONE)\n"
                f"find_package(hlspv REQUIRED)\nhlspv_add_shaders({call})",
            )
            found = f"-DCMAKE_PREFIX_PATH={self.folder / 'prefix'}"
            result = run("cmake", "-B", "build", found, cwd=self.folder)
            self.assertIn(message, " ".join(result.stderr.decode().split()))


class Packages(CommandTest):
    def test_pkg_config(self):
        install(self.folder / "prefix")
        (file,) = self.folder.glob("prefix/**/hlspv.pc")
        flags = succeed("pkg-config", "--cflags", "--libs", file).decode().split()
        rpath = f"-Wl,-rpath,{file.parents[1]}"
        compile_c(self.write("a.c", PROGRAM), *flags, rpath, "-o", self.folder / "a")
        self.assertEqual(succeed(self.folder / "a"), succeed("pkg-config", "--modversion", file))

    def test_cpack(self):
        succeed("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", self.folder)
        (deb,), (archive,) = self.folder.glob("*.deb"), self.folder.glob("*.tar.gz")
        self.assertIn(b"libc6", succeed("dpkg-deb", "--field", deb, "Depends"))
        succeed("dpkg-deb", "--extract", deb, self.folder)
        succeed(
            "tar", "-xf", archive, "--one-top-level=tar", "--strip-components=1", cwd=self.folder
        )
        for prefix in [self.folder / "usr", self.folder / "tar"]:
            self.assertIn(VERSION, self.succeed("--version", program=prefix / "bin/hlspv"))
            for name in [
                "hlspv.1",
                "hlspv.h",
                "hlspv-config.cmake",
                "libhlspv_shaderc.so",
                "LICENSE.txt",
            ]:
                self.assertEqual(len(list(prefix.rglob(name))), 1, name)
