"""After any change to an input, `hlspv batch` leaves what a forced run writes."""

import os
import random
import shutil
import subprocess
import time

from harness.command import CommandTest
from harness.compiler import HLSPV

SHADER = '#include "c.h"\nfloat main() : SV_Target { return V; }\n'
LINE = "-T ps_6_0 -I near -I far a.hlsl"


class Project(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("a.hlsl", SHADER)
        self.write("list", f"{LINE} -Fo out/a.spv")

    def batch(self, *flags, says="", status=0, **options):
        return self.refuse(status, ["batch", "list", *flags], says, **options)

    def link(self, name, target):
        (self.folder / name).unlink(missing_ok=True)
        (self.folder / name).symlink_to(target)

    def module_of(self, value):
        self.write("expected/a.hlsl", SHADER)
        self.write("expected/c.h", f"#define V {value}")
        self.succeed("-Tps_6_0", "expected/a.hlsl", "-Fo", "expected/a.spv")
        return self.read("expected/a.spv")

    def assert_builds(self, value, name="out/a.spv"):
        """The batch makes the module that returns the value, and has no more to do."""
        self.batch()
        self.assertEqual(self.read(name), self.module_of(value))
        self.assertRegex(self.batch(), "^0 compiled")


class Inputs(Project):
    def rewrite_in_disguise(self, name, text):
        old = (self.folder / name).stat()
        os.utime(self.write(name, text), ns=(old.st_atime_ns, old.st_mtime_ns))

    def test_new_text_of_the_same_size_and_time(self):
        self.write("c.h", "#define V 1")
        self.assert_builds(1)
        self.rewrite_in_disguise("c.h", "#define V 2")
        self.assert_builds(2)
        self.rewrite_in_disguise("out/a.spv", bytes(len(self.read("out/a.spv"))))
        self.assert_builds(2)

    def test_a_link_to_another_file_of_the_same_size_and_time(self):
        for value in (1, 2):
            os.utime(self.write(f"{value}.h", f"#define V {value}"), (1000, 1000))
        for value in (1, 2):
            self.link("c.h", f"{value}.h")
            self.assert_builds(value)

    def test_a_header_that_is_replaced_during_the_batch(self):
        """The second line writes to a pipe, which holds the batch until the header is replaced."""
        self.write("c.h", "#define V 1")
        os.utime(self.write("new.h", "#define V 22"), (1000, 1000))
        os.mkfifo(self.folder / "pipe")
        outputs = ["out/first.spv", "pipe", "out/a.spv"]
        self.write("list", "\n".join(f"{LINE} -Fo {name}" for name in outputs))
        command = [HLSPV, "batch", "-j1", "--quiet", "list"]
        with subprocess.Popen(command, cwd=self.folder) as process:
            while process.poll() is None and not (self.folder / outputs[0]).exists():
                time.sleep(0.005)
            (self.folder / "new.h").replace(self.folder / "c.h")
            self.read("pipe")
        self.write("list", f"{LINE} -Fo out/a.spv")
        self.assert_builds(22)

    def test_the_second_name_of_a_file(self):
        self.write("base.h", "#pragma once\n#define V 1")
        self.write("high.h", "#undef V\n#define V 22")
        self.write("c.h", '#include "base.h"\n#include "quality.h"\n#include "far/../base.h"')
        self.write("far/other.h", "")
        self.link("quality.h", "base.h")
        self.assert_builds(1)
        rule = self.succeed(*LINE.split(), "-M").replace("\\", "").split()
        self.assertEqual(rule[1:], ["a.hlsl", "c.h", "base.h", "quality.h"])
        self.link("quality.h", "high.h")
        self.assert_builds(22)

    def test_a_new_file_in_another_letter_case(self):
        for value, name in enumerate(["far/C.h", "far/C.H", "NEAR/C.h", "far/c.h"]):
            self.write(name, f"#define V {value}")
            self.assert_builds(value)

    def test_a_new_answer_to_has_include(self):
        self.write("c.h", '#if __has_include("fast.h")\n#define V 2\n#else\n#define V 1\n#endif')
        self.assert_builds(1)
        self.write("far/Fast.h", "")
        self.assert_builds(2)

    def test_a_file_in_the_place_of_a_folder(self):
        self.write("far/c.h", "#define V 1")
        (self.folder / "near/c.h").mkdir(parents=True)
        self.assert_builds(1)
        (self.folder / "near/c.h").rmdir()
        self.write("near/c.h", "#define V 2")
        self.assert_builds(2)

    def test_a_new_file_that_an_argument_names(self):
        self.write("c.h", "#define V 1")
        self.write("list", f"stray {LINE} -Fo out/a.spv")
        self.assert_builds(1)
        self.write("stray", SHADER)
        self.batch(status=2, says="1 failed")

    def test_a_response_file(self):
        self.write("c.h", "")
        self.write("flags", "-DV=1")
        self.write("list", f"{LINE} @flags -Fo out/a.spv")
        self.assert_builds(1)
        self.rewrite_in_disguise("flags", "-DV=2")
        self.assert_builds(2)

    def test_another_build_of_the_compiler(self):
        self.write("c.h", "#define V 1")
        program = shutil.copy(HLSPV, self.folder / "hlspv")
        self.batch(program=program, says="1 compiled")
        self.batch(program=program, says="1 up to date")
        self.write("hlspv", self.read("hlspv") + b"another")
        self.batch(program=program, says="1 compiled")

    def test_a_damaged_record(self):
        self.write("c.h", "#define V 1")
        self.batch()
        (record,) = self.folder.glob("list.cache/*/*")
        for damage in [
            lambda text: text[:-1],
            lambda text: text[: text.rindex(b"\n", 0, -2) + 1],
            lambda text: text[:-1] + b"1\n\n",
            lambda text: text[:-9] + bytes(9),
        ]:
            record.write_bytes(damage(record.read_bytes()))
            self.batch(says="1 compiled")

    def test_random_changes_in_quick_succession(self):
        rng = random.Random(1)
        names = ["c.h", "near/c.h", "near/C.h", "far/c.h", "far/C.H"]
        self.write("far/C.h", "#define V 0")
        for step in range(60):
            path = self.folder / rng.choice(names)
            text = f"#define V {step + 10}"
            change = rng.choice(["write", "write", "remove", "link", "move"])
            if change == "write":
                self.write(path, text)
            elif change == "move":
                os.utime(self.write(path.with_name("new"), text), (1000, 1000))
                path.with_name("new").replace(path)
            else:
                path.unlink(missing_ok=True)
            if change == "link":
                self.link(path, self.write(path.with_name(f"{step}.h"), text))
            self.batch()
            self.succeed(*LINE.split(), "-Fo", "single.spv")
            self.assertEqual(self.read("out/a.spv"), self.read("single.spv"), (step, change))


class GeneratedHeaders(Project):
    def test_later_lines_see_the_new_text(self):
        """The header is slow to make, so that other threads reach its users first."""
        padding = "#if 0 + K\n#endif\n" * 5000
        self.write("in.h", f"{padding}static const float V = K;")
        self.link("c.h", "made/real.h")
        self.write("made/real.h", "static const float V = 0;")
        for value, flags in enumerate([["-j1"], ["-j4"], ["-j1", "--force"], ["-j4", "--force"]]):
            lines = [
                f"{LINE} -Fo out/first.spv",
                f"-DK={value + 1} -P in.h -Fi middle.h",
                "-P middle.h -Fi made/real.h",
                f"{LINE} -DN={{1..6}} -Fo out/{{N}}.spv",
            ]
            self.write("list", "\n".join(lines))
            self.batch(*flags)
            modules = {self.read(f"out/{n}.spv") for n in range(1, 7)}
            self.assertEqual(modules, {self.module_of(value + 1)}, flags)


class Outputs(Project):
    def setUp(self):
        super().setUp()
        self.write("c.h", "")

    def assert_one_file(self, first, second, *flags):
        self.write("list", f"{LINE} -DV=1 -Fo {first}\n{LINE} -DV=2 -Fo {second}")
        self.batch(*flags, status=2, says="list:2:1: error: this and line 1 would overwrite")

    def test_two_lines_that_spell_one_output_differently(self):
        self.assert_one_file("out/a.spv", self.folder / "out/a.spv")
        self.link("linked", "out")
        self.assert_one_file("out/a.spv", "linked/a.spv")
        self.link("b.spv", "out/b.spv")
        self.assert_one_file("b.spv", "out/b.spv")
        os.link(self.folder / "out/a.spv", self.folder / "hard.spv")
        self.assert_one_file("out/a.spv", "hard.spv")
        self.assert_one_file("a.spv", self.folder / "moved/a.spv", "--into", "moved")

    def test_paths_that_only_look_alike(self):
        (self.folder / "deep/er").mkdir(parents=True)
        self.link("linked", "deep/er")
        self.write("list", f"{LINE} -DV=1 -Fo a.spv\n{LINE} -DV=2 -Fo linked/../a.spv")
        self.assert_builds(2, "deep/a.spv")

    def test_two_outputs_of_one_command(self):
        arguments = [*LINE.split(), "-DV=1", "-Fo", "a.spv", "-Fc", self.folder / "a.spv"]
        self.refuse(2, arguments, "are one file")
        self.assertNotIn("a.spv", self.files())

    def test_a_depfile_names_the_moved_target(self):
        self.write("list", f"{LINE} -DV=1 -Fo out/a.spv -MD -Fe a.log")
        self.batch("--into", "moved")
        self.assertRegex(self.read("moved/out/a.spv.d"), b"^moved/out/a.spv:")
        self.assertIn("moved/a.log", self.files())

    def test_it_is_the_moved_output_that_must_not_be_an_input(self):
        self.write("list", f"{LINE} -DV=1 -P -Fi a.hlsl")
        self.batch("--into", "moved", says="1 compiled")
        self.write("list", "-P moved/a.hlsl -Fi a.hlsl")
        self.batch("--into", "moved", status=2, says="'moved/a.hlsl' is an input")
