"""What was written against a release still works, and what it stored still opens."""

import json
import os
import shutil

from harness.build import compile_c
from harness.command import CommandTest
from harness.compiler import BUILD, ROOT, succeed, validate

REFLECTED = {
    "vertex.json": "-T vs_6_0 -E VS --locations locations.txt shaders/lit.hlsl",
    "compute.json": "-T cs_6_0 shaders/count.comp",
    "pipeline.json": "link --stage vs_6_0 VS shaders/lit.hlsl --stage ps_6_0 PS shaders/lit.hlsl"
    " -D LIGHT=0 -Fo lit",
}

# The upgrade step of a program that wants DXC's choices, such as Vulkan 1.0, to stay its defaults.
UPGRADE = """
#include <hlspv/hlspv.h>
hlspv_job *create_with_spirv(const hlspv_allocator *allocator) {
    hlspv_job *job = hlspv_create(allocator);
    if (job) hlspv_add_defaults(job, "-spirv");
    return job;
}"""


class EveryRelease:
    """The tests that the samples of each release pass."""

    def setUp(self):
        super().setUp()
        shutil.copytree(ROOT / "Test/released" / self.version, self.folder, dirs_exist_ok=True)

    def upgrade(self):
        """What a program is built with besides."""
        return []

    def test_a_program_built_with_the_old_header(self):
        for library in ["libhlspv.so", "libhlspv.a"]:
            program = self.folder / "program"
            flags = [f"-I{self.folder}", f"-Wl,-rpath,{BUILD}", "-o", program]
            compile_c(self.folder / "program.c", *self.upgrade(), BUILD / library, *flags)
            succeed(program, cwd=self.folder)

    def test_the_old_program_builds_with_the_new_header(self):
        compile_c(f"-I{ROOT}/include", "-fsyntax-only", self.folder / "program.c")

    def test_every_flag_is_still_taken(self):
        for line in self.read("flags.txt").decode().splitlines()[1:]:
            if not line.startswith(" "):
                command = line.split()
                continue
            with self.subTest(f"{command[0]} {line.strip()}"):
                self.succeed(*command, *line.split())

    def test_the_retired_word_dxc_is_ignored_with_a_warning(self):
        result = self.hlspv("dxc", "-T", "cs_6_0", "shaders/count.comp", "-Fo", "a.spv")
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertIn("'dxc' is neither a flag nor a file, and is ignored", result.stderr)
        validate(self.read("a.spv"))

    def assert_all_pass(self, results, *cases, flags=()):
        count = len(list((self.folder / results).rglob("*.out")))
        self.assertIn(f"{count} passed", self.succeed("golden", *cases, results, "--", *flags))

    def test_golden_files_of_the_interface_pass(self):
        self.assert_all_pass("golden-interface", "shaders")

    def test_whole_golden_files_are_read(self):
        """Their code may have moved since, but a real change is still told."""
        self.assertNotIn("location", self.hlspv("golden", "--brief", "shaders", "golden").stdout)
        header = self.read("shaders/common.hlsli")
        self.write("shaders/common.hlsli", header.replace(b"(t1)", b"(t7)"))
        self.refuse(1, ["golden", "--brief", "shaders", "golden"], "albedo", "binding 7")
        self.succeed("golden", "--update", "shaders", "golden")
        self.assert_all_pass("golden", "shaders")

    def assert_holds(self, new, old, path):
        """Later versions may add keys, and change nothing else."""
        if isinstance(old, dict):
            for key, value in old.items():
                self.assert_holds(new[key], value, f"{path}.{key}")
        elif isinstance(old, list):
            for index, pair in enumerate(zip(new, old, strict=True)):
                self.assert_holds(*pair, f"{path}[{index}]")
        else:
            self.assertEqual(new, old, path)

    def assert_reflects(self, name, command):
        new = json.loads(self.succeed(*command.split(), "-spirv", "--reflect", "-"))
        self.assert_holds(new, json.loads(self.read(name)), name)

    def test_reflection_and_location_maps(self):
        for name, command in REFLECTED.items():
            self.assert_reflects(name, command)

    def match_the_records(self, cache):
        """Makes every file look as its record says, so that only the compiler differs."""
        for record in self.folder.glob(f"{cache}/*/*"):
            for line in record.read_text().strip().splitlines()[1:]:
                size, time, name = line.replace(":", " ", 1).split()
                if name.startswith("out/"):
                    self.write(name, bytes(int(size, 16)))
                os.utime(self.folder / name, ns=(int(time, 16),) * 2)

    def test_a_batch_replaces_what_the_old_compiler_made(self):
        self.match_the_records("shaders.list.cache")
        self.refuse(0, ["batch", "shaders.list"], "3 compiled, 0 up to date")
        for name in ["lit.vert", "lit_0", "lit_1"]:
            validate(self.read(f"out/{name}.spv"))
        self.refuse(0, ["batch", "shaders.list"], "0 compiled, 3 up to date")


class Release1(EveryRelease, CommandTest):
    version = "0.1.0"

    def upgrade(self):
        step = self.folder / "upgrade.o"
        compile_c(f"-I{ROOT}/include", "-c", self.write("upgrade.c", UPGRADE), "-o", step)
        return [step, "-Dhlspv_create=create_with_spirv"]


class Release2(EveryRelease, CommandTest):
    """`defaults/` has a `b0` beside a `t0`, and a storage image whose format was guessed."""

    version = "0.2.0"

    def test_golden_files_of_a_list_pass(self):
        self.assert_all_pass("golden-list", "--list", "shaders.list")

    def test_spirv_keeps_the_interface_that_the_defaults_gave(self):
        self.assert_all_pass("golden-defaults", "defaults", flags=["-spirv"])
        self.assert_reflects("clash.json", "-T ps_6_0 defaults/clash.frag")
        self.assert_reflects("image.json", "-T cs_6_0 defaults/image.comp")

    def test_golden_files_of_the_defaults_are_read_without_spirv(self):
        for results in ["golden-defaults", "golden-defaults-whole"]:
            said = self.succeed("golden", "--update", "defaults", results)
            self.assertIn("0 new, 0 stale", said)
            self.assertNotIn("another format", said)
            self.assert_all_pass(results, "defaults")

    def test_a_list_of_the_defaults_builds_with_spirv(self):
        self.match_the_records("defaults.list.cache")
        self.refuse(0, ["batch", "defaults.list", "--", "-spirv"], "2 compiled, 0 up to date")
        validate(self.read("out/clash.spv"))
        new, old = (json.loads(self.read(name)) for name in ["out/image.json", "image.json"])
        self.assert_holds(new, old, "image.json")
