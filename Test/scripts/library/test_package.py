"""Projects outside the checkout use hlspv: installed, packed, added as a folder, and fetched."""

import json
import os
import re
import shutil
import subprocess
import time

from harness.build import compile_c, configure, configure_against, install, sanitizer_runtimes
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
            ("s PIPELINE p STAGES vs_6_0 main", "a profile, an entry and a file"),
            ("s SOURCES a.vert BYPRODUCTS a.h", "what a LIST writes"),
            ("s SOURCES a.vert b.vert FLAGS --host-header a.h", "would both become"),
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


class Configurations(CommandTest):
    """Projects with no language, which configure at once."""

    def setUp(self):
        super().setUp()
        self.prefix = self.folder / "prefix"
        install(self.prefix)

    def configure(self, text, *flags):
        start = "cmake_minimum_required(VERSION 3.21)\nproject(game NONE)\nfind_package(hlspv REQUIRED)\n"
        self.write("game/CMakeLists.txt", start + text)
        found = f"-DCMAKE_PREFIX_PATH={self.prefix}"
        succeed("cmake", "-S", "game", "-B", "build", found, *flags, cwd=self.folder)

    def build(self, *flags):
        return succeed("cmake", "--build", "build", *flags, cwd=self.folder).decode()

    def test_each_configuration_has_its_flags_and_its_module(self):
        self.write("game/inc/gain.hlsli", "#ifndef A\n#define A 0\n#define B 0\n#endif")
        self.write(
            "game/a.frag",
            '#include "gain.hlsli"\nfloat4 main() : SV_Target { return A + B + max(C); }',
        )
        self.configure(
            """hlspv_add_shaders(s SOURCES a.frag DEFINES "$<$<CONFIG:Debug>:A=1;B=2>" C=4,5 "Q=\\"q\\""
                                 INCLUDE_DIRECTORIES $<$<CONFIG:Debug>:/nowhere> inc
                                 FLAGS $<$<CONFIG:Debug>:-Zi;-Od>)""",
            "-GNinja Multi-Config",
        )
        for name, flags in [("Debug", ["-DA=1", "-DB=2", "-Od"]), ("Release", [])]:
            self.build("--config", name)
            built = succeed("spirv-dis", self.folder / f"build/shaders/{name}/a.frag.spv")
            self.assertEqual(b"OpLine" in built, bool(flags))
            self.assertIn(b"%float 8" if flags else b"%float 5", built)
        self.assertIn("no work to do", self.build("--config", "Debug"))

        (command,) = json.loads(self.read("build/hlspv_commands.json"))
        source, folder = str(self.folder / "game/a.frag"), f"-I{self.folder}/game/inc"
        flags = ["-Zi", "-Od", "-DA=1", "-DB=2", "-DC=4,5", '-DQ="q"', "-I/nowhere", folder]
        self.assertEqual(command["arguments"], ["hlspv", *flags, source])
        self.assertEqual(
            (command["file"], command["directory"]), (source, str(self.folder / "build"))
        )

    def test_a_pipeline(self):
        self.write(
            "game/v.hlsl",
            "float4 VS(out float a : A, out float b : B) : SV_Position { return a = b = 1; }",
        )
        self.write("game/p.hlsl", '#include "p.hlsli"')
        self.write("game/p.hlsli", "float4 PS(float b : B) : SV_Target { return b; }")
        self.configure(
            "hlspv_add_shaders(s PIPELINE sky STAGES ps_6_0 PS p.hlsl vs_6_0 VS v.hlsl HEADERS)",
            "-GNinja",
        )
        self.build()
        self.assertIn("no work to do", self.build())
        program = """#include "build/shaders/sky.h"\n#include <stdio.h>
            int main(void) { fwrite(sky_vert, 1, sizeof sky_vert, stdout); fwrite(sky_frag, 1, sizeof sky_frag, stdout); }"""
        compile_c(self.write("a.c", program), "-o", self.folder / "a")
        modules = [self.read(f"build/shaders/sky.{stage}.spv") for stage in ["vert", "frag"]]
        self.assertEqual(succeed(self.folder / "a"), b"".join(modules))
        self.assertEqual(len(json.loads(self.read("build/hlspv_commands.json"))), 2)
        time.sleep(0.05)  # past the tick of the file system's clock
        (self.folder / "game/p.hlsli").touch()
        self.assertIn("Compiling shader sky", self.build())

    def test_the_list_of_a_batch(self):
        self.write("game/fx/a.frag", "float4 main() : SV_Target { return N * M; }")
        self.write("game/fx/all.list", "a.frag -D N={1,2} -Fo a{N}.spv")
        self.configure("hlspv_add_shaders(s LIST fx/all.list DEFINES M=3)", "-GNinja")
        self.build()
        module = self.folder / "build/shaders/a2.spv"
        self.assertIn(b"%float 6", succeed("spirv-dis", module))
        written = module.stat().st_mtime_ns
        self.build()
        self.assertEqual(module.stat().st_mtime_ns, written)
        self.assertEqual(len([name for name in self.files() if name.startswith("game/")]), 3)

    def test_one_build_brings_a_program_up_to_date_with_its_host_headers(self):
        shader = "cbuffer Frame { float4 v[%d]; };\nfloat4 main() : SV_Target { return v[0]; }"
        headers = {"a": "host/a.h", "b": "b.h", "c": "c.h"}
        self.write("game/all.list", "-T ps_6_0 c.hlsl -Fo c.spv --host-header c.h")
        for name, header in headers.items():
            self.write(f"game/{name}.hlsl", shader % 1)
            self.write(
                f"game/{name}.c",
                f'#include "{header}"\nint main(void) {{ return sizeof({name}_Frame); }}',
            )
        self.configure(
            """enable_language(C)
            foreach(name a b c)
                add_executable(${name} ${name}.c)
            endforeach()
            include_directories(${CMAKE_BINARY_DIR}/shaders)
            hlspv_add_shaders(a SOURCES a.hlsl PROFILE ps_6_0 HOST_HEADERS)
            hlspv_add_shaders(b SOURCES b.hlsl PROFILE ps_6_0 FLAGS --host-header shaders/b.h)
            hlspv_add_shaders(c LIST all.list BYPRODUCTS c.h)""",
            "-GNinja",
        )
        self.build()
        time.sleep(0.05)  # past the tick of the file system's clock
        for name in headers:
            self.write(f"game/{name}.hlsl", shader % 2)
        self.build()
        self.assertEqual(
            [run(self.folder / "build" / name).returncode for name in headers], [32] * 3
        )
        self.assertNotIn("Building", self.build())
        for header in headers.values():
            (self.folder / "build/shaders" / header).unlink()
            self.build()
            self.assertIn(f"build/shaders/{header}", self.files())

    def test_find_vulkan_takes_it_for_dxc(self):
        (dxc,) = self.prefix.glob("*/**/hlspv/dxc")
        self.configure(
            "enable_language(C)\nfind_package(Vulkan REQUIRED COMPONENTS dxc)\n"
            'file(WRITE ${CMAKE_BINARY_DIR}/found "${Vulkan_dxc_EXECUTABLE}\\n${Vulkan_dxc_LIBRARY}")',
            f"-DCMAKE_PREFIX_PATH={self.prefix};{dxc}",
        )
        command, library = self.read("build/found").decode().splitlines()
        self.assertEqual([command, library], [f"{dxc}/bin/dxc", f"{dxc}/lib/libdxcompiler.so"])
        self.assertRegex(self.succeed("--version", program=command), r"^\D*1\.9\.")
        self.assertEqual([path.name for path in self.prefix.glob("[bl]i[nb]/*dxc*")], [])

    def test_the_glslc_that_links_shaderc_runs_on_ours(self):
        (folder,) = self.prefix.glob("*/**/hlspv/shaderc")
        self.write("gain.hlsli", "#define GAIN __hlspv__ * 7")
        self.write("a.hlsl", '#include "gain.hlsli"\nfloat4 main() : SV_Target { return GAIN; }')
        preloads = [*sanitizer_runtimes(), str(folder / "libshaderc.so.1")]
        environment = os.environ | {
            "LD_PRELOAD": " ".join(preloads),
            "ASAN_OPTIONS": "detect_leaks=0",
        }
        self.succeed(
            "-fshader-stage=frag", "a.hlsl", "-o", "a.spv", program="glslc", env=environment
        )
        self.assertIn(b"%float 7", succeed("spirv-dis", self.folder / "a.spv"))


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
                "spirv-headers.txt",
            ]:
                self.assertEqual(len(list(prefix.rglob(name))), 1, name)
