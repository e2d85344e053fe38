"""HLSPV_RECORD: the list that an engine leaves gives the engine's own bytes again."""

import os
import re
import resource
import shutil
import subprocess
import tempfile
from pathlib import Path

from harness.build import compile_c
from harness.command import CommandTest
from harness.compiler import BUILD, HLSPV, ROOT
from harness.editor import Editor

LIBRARY = BUILD / "dxc/libdxcompiler.so"
FLAGS = ["-spirv", "-T", "ps_6_0", "-fspv-target-env=vulkan1.2"]
DEBUG_FLAGS = [[], ["-Zi"], ["-fspv-debug=vulkan-with-source"]]


def shader(value, *includes):
    lines = "".join(f'#include "{name}"\n' for name in includes)
    return f"{lines}float main() : SV_Target {{ return {value}; }}\n"


class RecordTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.folder = self.folder.resolve()
        self.record = self.folder / "the record"
        self.list = self.record / "shaders.list"
        self.environment = os.environ | {"HLSPV_RECORD": str(self.record)}
        self.dxc = self.folder / "dxc"
        self.dxc.symlink_to(HLSPV)

    def lines(self):
        return [line for line in self.list.read_text().split("\n") if line[:1] not in ("", "#")]

    def saved(self):
        return sorted(p.read_text() for p in self.record.glob("sources/**/*") if p.is_file())

    def assert_replays(self, modules):
        """From another working folder, with one cache for all lines and with several."""
        self.assertNotIn("does not give", self.list.read_text())
        self.assertEqual(len(self.lines()), len(modules))
        for threads in ["1", "4"]:
            shutil.rmtree(self.record / "modules", ignore_errors=True)
            self.succeed("batch", "-j", threads, self.list, cwd="/")
            made = [path.read_bytes() for path in self.record.glob("modules/*")]
            self.assertEqual(sorted(made), sorted(modules))


class Command(RecordTest):
    def compile(self, *arguments, **options):
        output = self.folder / "out.spv"
        options = {"program": self.dxc, "env": self.environment} | options
        self.succeed(*FLAGS, *arguments, "-Fo", output, **options)
        return output.read_bytes()

    def start(self, *arguments):
        command = [self.dxc, *FLAGS, *arguments]
        return subprocess.Popen(command, cwd=self.folder, env=self.environment)

    def test_a_line_names_the_files_on_disk_as_dxc_would_take_them(self):
        self.write("src/a.hlsl", shader("A + B", "a.h", "b.h"))
        self.write("inc/a.h", "#define A 1\n")
        self.write("build/b.h", "#define B 2\n")
        self.write("build/flags", "-I../inc")
        module = self.compile("@flags", "../src/a.hlsl", cwd=self.folder / "build")
        start, _, output = self.lines()[0].partition(" -Fo ")
        paths = f"-I {self.folder}/inc -I {self.folder}/build {self.folder}/src/a.hlsl"
        self.assertEqual(start, f"as-dxc {' '.join(FLAGS)} {paths}")
        self.assertRegex(output, rf'^"{re.escape(str(self.record))}/modules/a-[0-9a-f]{{16}}.spv"$')
        self.assertEqual(self.saved(), [])
        self.assert_replays([module])

    def test_debug_information_keeps_the_names_that_were_given(self):
        self.write("src/a.hlsl", shader("f()", "a.h", "../inc/A.H"))
        self.write("inc/a.h", "#pragma once\nfloat f() { return 1; }\n")
        self.write("map", "TEXCOORD0 3\n")
        more = ["-Iinc", "--locations", "map", "src/a.hlsl"]
        self.assert_replays([self.compile(*flags, *more) for flags in DEBUG_FLAGS])

    def test_the_name_of_a_file_is_kept_where_the_code_has_it(self):
        self.write("a.h", "void say() { printf(__FILE__); }\n")
        self.write("a.hlsl", shader("say(), 1", "a.h"))
        self.assert_replays([self.compile("a.hlsl"), self.compile(self.folder / "a.hlsl")])

    def test_hlspvs_own_paths_and_a_stage_from_an_ending(self):
        self.write("a.frag", shader("A + B", "/Engine/a.h"))
        self.write("engine/a.h", "#define A 1\n")
        self.write("b.h", "#define B 2\n")
        flags = ["-spirv", "--include-root", "/Engine=engine", "-include", "b.h", "a.frag"]
        self.succeed(*flags, "-Fo", "a.spv", program=self.dxc, env=self.environment)
        self.assert_replays([self.read("a.spv")])

    def test_any_argument_stays_one_argument(self):
        name = "a 'b' \"c\" {d}\n#e.hlsl"
        self.write(name, shader(1))
        values = ["a b", '"q"', "'s'", "{1,2}", "a\nb", "a\r\n'\\", "c:\\d\\", '\\"x\\" ', "\x1a"]
        for flags in DEBUG_FLAGS[:2]:
            shutil.rmtree(self.record, ignore_errors=True)
            modules = [self.compile(*flags, "-I", f"X={v}", "-I", "", name) for v in values]
            self.assert_replays(modules)

    def test_a_macro_may_have_spaces_quotes_and_lines(self):
        self.write("a.hlsl", shader("X"))
        values = ["1 + 2", "'a'", "3\n", "4 // \"x\" $'y' --must-fail"]
        self.assert_replays([self.compile("-Zi", f"-DX={value}", "a.hlsl") for value in values])

    def test_standard_input_is_saved(self):
        modules = [self.compile("-Zi", "-", input=shader(n)) for n in range(2)]
        self.assertEqual(self.saved(), [shader(0), shader(1)])
        self.assert_replays(modules)

    def test_a_replay_writes_none_of_the_engines_files(self):
        self.write("a.hlsl", shader(1))
        outputs = [
            "-Fh",
            "a.h",
            "-Fc",
            "a.txt",
            "-MD",
            "-MF",
            "a.d",
            "-Fe",
            "a.log",
            "-Fd",
            "a.pdb",
        ]
        module = self.compile("a.hlsl", *outputs)
        self.assertNotRegex(self.lines()[0], r"-F[^o]|-M|out\.spv")
        for name in ["a.h", "a.txt", "a.d", "out.spv"]:
            (self.folder / name).unlink()
        before = self.files()
        self.assert_replays([module])
        self.assertEqual(
            {name.split("/")[0] for name in {*self.files()} - {*before}}, {"the record"}
        )

    def test_only_compilations_for_spirv_under_dxcs_name_are_listed(self):
        self.write("a.hlsl", shader(1))
        self.write("wrong.hlsl", shader("missing"))
        as_dxc = {"program": self.dxc, "env": self.environment}
        self.succeed(*FLAGS, "a.hlsl", env=self.environment)
        for flag in ["-P", "-M", "--version"]:
            self.succeed(*FLAGS, flag, "a.hlsl", **as_dxc)
        self.refuse(2, ["-Tps_6_0", "a.hlsl"], "DXIL", **as_dxc)
        self.refuse(1, [*FLAGS, "wrong.hlsl"], "missing", **as_dxc)
        self.assertEqual(len(self.lines()), 1)
        self.refuse(1, ["batch", self.list], "wrong.hlsl:1:")

    def test_a_repeat_is_listed_once_whatever_became_of_the_list(self):
        self.write("a.hlsl", shader("N"))
        relative = {"env": self.environment | {"HLSPV_RECORD": "./the record/"}}
        changes = [
            lambda: None,
            lambda: self.list.write_text("# a note\n" + self.lines()[1]),
            self.list.unlink,
            lambda: shutil.rmtree(self.record / "index"),
            lambda: None,
        ]
        modules = [self.compile(f"-DN={n}", "a.hlsl") for n in range(3)]
        for change in changes:
            change()
            for n in range(3):
                self.compile(f"-DN={n}", "a.hlsl", **relative)
            self.assertEqual(len(self.lines()), 3)
        self.assert_replays(modules)

    def test_many_processes(self):
        self.write("a.hlsl", shader("N"))
        running = [self.start(f"-DN={n % 12}", "a.hlsl", "-Fo", f"{n}.spv") for n in range(36)]
        self.assertEqual([process.wait() for process in running], [0] * 36)
        self.assert_replays([self.read(f"{n}.spv") for n in range(12)])

    def test_killed_processes_leave_a_list_that_can_be_used_and_added_to(self):
        self.write("a.hlsl", shader("N"))
        running = [self.start(f"-DN={n}", "a.hlsl", "-Fo", f"{n}.spv") for n in range(24)]
        running[12].wait()
        for process in running:
            process.kill()
            process.wait()
        self.succeed("batch", self.list)
        self.assert_replays([self.compile(f"-DN={n}", "a.hlsl") for n in range(24)])

    def test_a_line_that_is_cut_short_is_not_run(self):
        self.write("a.hlsl", shader("N"))
        arguments = ["a.hlsl", "-I", "long" * 500]
        modules = [self.compile("-DN=1", *arguments)]
        most = self.list.stat().st_size + 100
        limit = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (most, most))}
        second = self.compile("-DN=2", *arguments, **limit)
        self.assertEqual(self.list.stat().st_size, most)
        self.assert_replays(modules)
        self.compile("-DN=2", *arguments)
        self.assert_replays([*modules, second])

    def test_a_folder_that_cannot_be_written_is_one_warning(self):
        self.write("a.hlsl", shader(1))
        self.write("the record", "a file")
        arguments = [*FLAGS, "a.hlsl", "-Fo", "a.spv"]
        said = self.refuse(0, arguments, program=self.dxc, env=self.environment)
        self.assertRegex(said, r"^hlspv: warning: HLSPV_RECORD: cannot write '.*the record.*\n\Z")
        self.assertIn("a.spv", self.files())


class Library(RecordTest):
    @classmethod
    def setUpClass(cls):
        cls.engine = Path(cls.enterClassContext(tempfile.TemporaryDirectory())) / "engine"
        compile_c(ROOT / "Test/dxcompiler/engine.c", "-pthread", "-ldl", "-o", cls.engine)

    def run_engine(self, source, *arguments, threads=1, archive="archive"):
        self.write("hidden/source", source)
        words = [LIBRARY, str(threads), archive, "hidden/source", "module", *FLAGS, *arguments]
        said = self.refuse(0, words, program=self.engine, env=self.environment)
        (self.folder / "hidden/source").unlink()
        return said

    def compile(self, *arguments, **options):
        self.assertEqual(self.run_engine(*arguments, **options), "")
        self.assertNotEqual(self.read("module0"), b"")
        return self.read("module0")

    def test_a_source_from_memory_is_known_for_the_file_that_it_came_from(self):
        path = self.write("shaders/a.hlsl", b"\xef\xbb\xbf" + shader("A", "a.h").encode())
        self.write("shaders/a.h", "#define A 1\n")
        modules = [
            self.compile(path.read_bytes(), "-Ishaders", *name, *flags, archive=".")
            for flags in DEBUG_FLAGS
            for name in [["a.hlsl"], ["-DUNNAMED"]]
        ]
        self.assertEqual(self.saved(), [])
        self.assertTrue(all(f" {path} " in line for line in self.lines()))
        self.assert_replays(modules)

    def test_what_a_handler_gives_is_saved_where_dxc_finds_it(self):
        self.write("archive/inc/lib/a.h", '#include "b.h"\n')
        self.write("archive/inc/lib/b.h", "#define B 2\n")
        module = self.compile(shader("B", "lib/a.h"), "-Iinc", "a.hlsl")
        shutil.rmtree(self.folder / "archive")
        self.assertNotIn("--replay", self.lines()[0])
        self.assert_replays([module])

    def test_each_content_is_saved_once(self):
        header, modules = "#define A 1\n", []
        self.write("archive/a.h", header)
        self.write("archive/b.h", header)
        sources = [shader("A", "a.h"), shader("A + 1", "a.h"), shader("A + 2", "b.h")]
        for source in sources:
            modules += [self.compile(source, "-Zi", name) for name in ["x.hlsl", "y/z.hlsl"]]
        self.assertEqual(self.saved(), sorted([header, *sources]))
        self.assert_replays(modules)

    def test_two_contents_under_one_name(self):
        self.write("a.hlsl", shader(99))
        self.write("a.h", "#define A 99\n")
        modules = []
        for n, flags in [(0, []), (1, []), (2, ["-Zi"]), (3, ["-Zi"])]:
            self.write("archive/a.h", f"#define A {n}\n")
            modules += [self.compile(shader(v, "a.h"), *flags, "a.hlsl") for v in ["A", "A + 10"]]
        self.assert_replays(modules)

    def test_includes_that_no_folder_could_stand_for(self):
        same = '#pragma once\n#include "value.h"\n'
        files = {"x/same.h": same, "y/same.h": same, "Engine/c.h": "static const int c = 3;\n"}
        files |= {f"{n}/value.h": f"static const int {n} = {ord(n)};\n" for n in "xy"}
        for name, text in (files | {"up.h": "static const int up = 4;\n"}).items():
            self.write(f"archive/{name}", text)
        (self.folder / "archive/src").mkdir()
        unseen = self.write("unseen.h", "#error on disk, but not in the archive\n")
        source = f'#if __has_include("{unseen}")\n#include "{unseen}"\n#endif\n'
        source += shader("x + y + c + up", "x/same.h", "y/same.h", "/Engine/c.h", "../up.h")
        modules = [self.compile(source, *flags, "src/a.hlsl") for flags in DEBUG_FLAGS]
        self.assert_replays(modules)

    def test_a_name_leads_nowhere_outside_the_folder(self):
        names = ["../../../a.hlsl", "..", "c:*?.hlsl", "n" * 300, "/"]
        modules = [self.compile(shader(n), "-Zi", name) for n, name in enumerate(names)]
        self.assertEqual(len(self.saved()), len(names))
        self.assert_replays(modules)

    def test_many_threads(self):
        self.write("archive/a.h", "#define A THREAD\n")
        self.run_engine(shader("A", "a.h"), threads=32)
        self.assertEqual(len(self.saved()), 2)
        self.assert_replays([self.read(f"module{n}") for n in range(4)])

    def test_a_folder_that_cannot_be_written_is_one_warning(self):
        for obstacle in ["the record/sources", "the record/shaders.list/file"]:
            shutil.rmtree(self.record, ignore_errors=True)
            self.write(obstacle, "")
            said = self.run_engine(shader("THREAD"), threads=8)
            self.assertRegex(said, r"^hlspv: warning: HLSPV_RECORD: cannot write '.*\n\Z")
            self.assertTrue(all(self.read(f"module{n}") for n in range(8)))

    def test_the_list_serves_golden_files(self):
        self.write("archive/a.h", "#define A 1\n")
        self.compile(shader("A", "a.h"), "a.hlsl")
        self.succeed("golden", "--update", "--must-compile", "--list", self.list, "golden")
        self.succeed("golden", "--list", self.list, "golden")
        next(self.record.glob("sources/*/a.h")).write_text("#define A 2\n")
        self.refuse(1, ["golden", "--list", self.list, "golden"], "a.hlsl")

    def record_what_only_the_engine_can_compile(self):
        """Returns the shader, which is on disk. One of its lines has every --replay flag."""
        self.write("archive/a.h", "#define A 1\n")
        self.write("archive/Engine/b.h", "#define B 2\n")
        source = shader("A + B + C", "a.h").replace("\n", "\n#include HEADER\n", 1)
        self.write("a.hlsl", source)
        self.compile(source, '-DHEADER="Engine/b.h"', "-DC=3", "a.hlsl")
        self.compile(source, '-DHEADER="/Engine/b.h"', "-DC=4", "-Zi", "a.hlsl")
        shutil.rmtree(self.folder / "archive")
        flags = [set(re.findall(r"--replay-\w+", line)) for line in self.lines()]
        self.assertEqual(flags, [set(), {"--replay-include", "--replay-name", "--replay-flags"}])
        return "a.hlsl"

    def test_the_list_serves_compare(self):
        self.record_what_only_the_engine_can_compile()
        self.assertIn("2 the same", self.succeed("compare", "--dxc", self.dxc, self.list))

    def test_the_list_serves_the_editor(self):
        name = self.record_what_only_the_engine_can_compile()
        editor = Editor(BUILD / "hlspv-lsp", self.folder)
        editor.start()
        self.assertEqual(editor.open(name), [])
        wrong = editor.edit(name, 0, 0, "static int x = missing;\n")
        self.assertEqual([found["range"]["start"]["line"] for found in wrong], [0])
        self.assertEqual(editor.stop(), 0)
