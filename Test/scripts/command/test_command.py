"""The command line: flags, outputs, response files, help, and what a failure leaves behind."""

import os
import re
import resource
import struct

from harness.command import CommandTest
from harness.compiler import HLSPV, ROOT, succeed, validate

PIXEL = "float4 main(float4 c : COLOR) : SV_Target { return c * 2; }\n"
VERTEX = "float4 main(float4 p : POSITION) : SV_Position { return p; }\n"
RESOURCES = """
cbuffer Scale : register(b1) { float scale; };
Texture2D image : register(t2, space1);
SamplerState filter : register(s3);
float4 main(float2 uv : UV) : SV_Target { return image.Sample(filter, uv) * scale; }
"""


def words_in(text):
    return b"".join(struct.pack("<I", int(word, 16)) for word in re.findall(r"0x\w{8}", text))


class Command(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("a.hlsl", PIXEL)
        self.write("r.hlsl", RESOURCES)

    def module(self, *arguments):
        self.succeed(*arguments, "-Fo", "module.spv")
        return self.read("module.spv")

    def bindings(self, *arguments):
        text = self.succeed("dump", *arguments, "--only", "interface")
        found = re.findall(r"set (\d+) binding (\d+): [^,\n]* (\w+)", text)
        return {name: (int(number), int(binding)) for number, binding, name in found}


class Flags(Command):
    def test_spellings(self):
        expected = self.module("-T", "ps_6_0", "-E", "main", "a.hlsl")
        validate(expected)
        self.write("a.frag", PIXEL)
        self.write("Data/a.frag.hlsl", PIXEL)
        for arguments in [
            ["-Tps_6_0", "-Emain", "a.hlsl"],
            ["/T", "ps_6_0", "/Emain", "/nologo", "/Zpc", "a.hlsl"],
            ["a.hlsl", "-T", "ps_5_0", "-O0", "-O3"],
            ["-Tps_6_0", "-Qstrip_reflect", "-Wall", "-Fd", "a.pdb", "-Oconfig=-O", "a.hlsl"],
            ["-Tps_6_0", "external", "a.hlsl", "-fspv-extension=SPV_KHR_non_semantic_info"],
            ["a.frag"],
            [self.folder / "Data/a.frag.hlsl"],
        ]:
            with self.subTest(arguments):
                self.assertEqual(self.module(*arguments), expected)

    def test_targets(self):
        for name, minor in {"vulkan1.0": 0, "vulkan1.1spirv1.4": 4, "vulkan1.3": 6}.items():
            code = self.module("-Tps_6_0", "a.hlsl", f"-fspv-target-env={name}")
            self.assertEqual(code[4:8], bytes([0, minor, 1, 0]))

    def test_bindings(self):
        shifts = ["-fvk-b-shift", "10", "0", "-fvk-t-shift", "20", "all", "-fvk-s-shift", "-1", "0"]
        expected = {"Scale": (0, 11), "image": (1, 22), "filter": (0, 2)}
        self.assertEqual(self.bindings("-Tps_6_0", "r.hlsl", *shifts), expected)
        placed = [
            "-vkbr",
            "b1",
            "0",
            "11",
            "0",
            "-vkbr",
            "t2",
            "1",
            "22",
            "1",
            "-fvk-bind-register",
            "s3",
            "0",
            "2",
            "0",
        ]
        self.assertEqual(self.bindings("-Tps_6_0", "r.hlsl", *placed), expected)

    def test_wrong_command_lines(self):
        for line, message in [
            ("", "no file to compile"),
            ("a.hlsl", "give it with -T"),
            ("-Tps_6_0 none.hlsl", "cannot read 'none.hlsl'"),
            ("-Tps_6_0 .", "it is a folder"),
            ("-Tps_6_0 a.hlsl r.hlsl", "both 'a.hlsl' and 'r.hlsl'"),
            ("dmup -Tps_6_0 a.hlsl", "did you mean 'dump'"),
            ("-Tpx_6_0 a.hlsl", "'px_6_0' is not a profile"),
            ("-Tms_6_0 a.hlsl", "begin at ms_6_5"),
            ("a.hlsl -T", "-T must be followed by PROFILE"),
            ("-fvk-use-dx-layuot", "did you mean '-fvk-use-dx-layout'"),
            ("-fspv-target-evn=vulkan1.1", "did you mean '-fspv-target-env'"),
            ("-fspv-target-env=vulkan2", "not 'vulkan2'"),
            ("-fspv-extension=SPV_KHR_multiveiw", "did you mean 'SPV_KHR_multiview'"),
            ("-HV 2020", "2016, 2017, 2018, 2021 or 202x"),
            ("-fvk-b-shift 1 x", "takes a number"),
            ("-fvk-bind-register x1 0 0 0", "a register such as"),
            ("-fvk-use-dx-layout -fvk-use-gl-layout", "contradicts"),
            ("-Tps_6_0 a.hlsl -vkbr b0 0 0 0 -fvk-b-shift 1 0", "cannot be used with"),
            ("-Tps_6_0 a.hlsl -Fh a.h -Vn a;b", "cannot name an array"),
            ("-Tps_6_0 a.hlsl -Fo a.hlsl", "would be overwritten"),
            ("-Tps_6_0 a.hlsl -Fo x -Fc x", "two outputs"),
            ("-Tps_6_0 a.hlsl --only ast", "is for 'hlspv dump'"),
            ("-Tps_6_0 a.hlsl --passthrough-hull 3", "is for 'hlspv link'"),
            ("-Tps_6_0 a.hlsl --locations none", "cannot read 'none'"),
            ("--stream-output A " * 5, "more than four streams"),
            ("link a.hlsl", "--stage PROFILE ENTRY FILE"),
            ("link --stage ps_6_0 main a.hlsl -Fo -", "takes a stem"),
            ("-ast-dump", "not supported"),
            ("--help nothing", "the topics are"),
        ]:
            with self.subTest(line):
                self.refuse(2, line.split(), message)
        self.assertEqual(self.files(), ["a.hlsl", "r.hlsl"])

    def test_warnings(self):
        self.write("w.hlsl", "#warning mind\n" + PIXEL)
        base = ["-Tps_6_0", "w.hlsl", "--check"]
        self.refuse(0, base, "w.hlsl:1:2: warning: #warning mind")
        self.refuse(1, [*base, "-WX"], "w.hlsl:1:2: error")
        self.refuse(0, [*base, "-fcolor-diagnostics"], "\033[")
        self.assertEqual(self.refuse(0, [*base, "-WX", "-Wno-#warnings"]), "")

    def test_messages_in_a_file(self):
        self.write("w.hlsl", "#line 9\nnonsense;")
        said = self.refuse(1, ["-Tps_6_0", "w.hlsl", "-Fe", "log", "-Fo", "w.spv"], "w.hlsl:9:1:")
        self.assertEqual((self.read("log").decode(), "w.spv" in self.files()), (said, False))
        self.refuse(1, ["-Tps_6_0", "w.hlsl", "-ignore-line-directives"], "w.hlsl:2:1:")

    def test_response_files(self):
        self.write("a b/l'eau\\x.hlsl", PIXEL.replace("2", "N"))
        self.write("inner.rsp", '-T ps_6_0 # a comment\n\'-DN=(1 + 1)\' "-DS=\\"x\\""')
        text = '@inner.rsp\r\n"a b/l\'eau\\x.hlsl"\r\n'
        expected = self.module("-Tps_6_0", "a.hlsl")
        for saved in [text.encode(), text.encode("utf-16"), text.encode("utf-8-sig") + b"\x1a"]:
            self.write("flags.rsp", saved)
            self.assertEqual(self.module("@flags.rsp"), expected)
        self.write("flags.rsp", "@flags.rsp")
        self.refuse(2, ["@flags.rsp"], "name itself")
        self.write("flags.rsp", '"a.hlsl\n')
        self.refuse(2, ["@flags.rsp"], "is not closed")


class Outputs(Command):
    def test_standard_streams(self):
        code = succeed(HLSPV, "-Tps_6_0", "-", "-Fo", "-", stdin=PIXEL.encode())
        self.assertEqual(code, self.module("-Tps_6_0", "a.hlsl", "-Fc", "a.txt"))
        self.assertEqual(self.succeed("-Tps_6_0", "a.hlsl"), self.read("a.txt").decode())
        self.refuse(1, ["-Tps_6_0", "-"], "<stdin>:1:", input="nonsense;")

    def test_header_is_aligned_and_holds_the_module(self):
        code = self.module("-Tps_6_0", "a.hlsl", "-Fh", "a.h")
        self.write(
            "use.c",
            '#include <stdio.h>\nconst char odd = 1;\n#include "a.h"\n'
            '_Static_assert(__alignof__(g_main) >= 4, "");\n'
            "int main(void) { return !fwrite(g_main, sizeof g_main, 1, stdout); }",
        )
        succeed("cc", "use.c", "-o", "use", cwd=self.folder)
        self.assertEqual(succeed(self.folder / "use"), code)

    def test_depfile(self):
        self.write("my dir/$a#.h", "")
        self.write("b.hlsl", '#include "MY DIR\\$A#.H"\n' * 2 + PIXEL)
        self.succeed("-Tps_6_0", "b.hlsl", "-Fo", "b c.spv", "-MD", "-MF", "b.d")
        validate(self.read("b c.spv"))
        self.assertEqual(self.read("b.d"), b"b\\ c.spv: \\\n  b.hlsl \\\n  my\\ dir/$$a\\#.h\n")
        self.assertEqual(self.succeed("-M", "a.hlsl", "-MT", "x"), "x: \\\n  a.hlsl\n")

    def test_preprocessed_text_compiles_to_the_same_module(self):
        self.succeed("-P", "-Fi", "a.i", "a.hlsl")
        self.assertEqual(self.module("-Tps_6_0", "a.i"), self.module("-Tps_6_0", "a.hlsl"))

    def test_preprocessing_overwrites_only_a_file_that_is_named_as_its_output(self):
        for arguments, is_written in [
            ("one -Po two", True),
            ("-Po two one", True),
            ("-Po -DX two one", False),
            ("one -P two", False),
            ("-P one two", False),
        ]:
            with self.subTest(arguments):
                self.write("one", "int first;")
                self.write("two", "int second;")
                self.refuse(0 if is_written else 2, arguments.split())
                self.assertEqual(self.read("one"), b"int first;")
                self.assertIn(b"first" if is_written else b"second", self.read("two"))

    def test_link_names_each_stage(self):
        self.write("v.hlsl", VERTEX)
        self.write("p.hlsl", "float4 main() : SV_Target { return 1; }")
        stages = ["--stage", "ps_6_0", "main", "p.hlsl", "--stage", "vs_6_0", "main", "v.hlsl"]
        self.succeed("link", *stages, "-Fo", "x", "-MD")
        validate(self.read("x.vert.spv"))
        validate(self.read("x.frag.spv"))
        self.assertIn(b"p.hlsl", self.read("x.vert.spv.d"))

    def test_an_output_that_is_a_link_stays_one(self):
        self.write("real.spv", "old")
        (self.folder / "module.spv").symlink_to("real.spv")
        self.assertEqual(self.module("-Tps_6_0", "a.hlsl"), self.read("real.spv"))

    def test_a_failure_leaves_the_old_output(self):
        def fill_disk():
            resource.setrlimit(resource.RLIMIT_FSIZE, (16, 16))

        self.write("out.spv", "old")
        self.write("bad.hlsl", "nonsense")
        before = self.files()
        base = ["-Tps_6_0", "-Fo", "out.spv"]
        self.refuse(1, [*base, "bad.hlsl"], "bad.hlsl:1:1: error")
        self.refuse(2, [*base, "a.hlsl"], "cannot write 'out.spv'", preexec_fn=fill_disk)
        self.refuse(2, [*base, "a.hlsl", "-Fh", "none/a.h"], "cannot write 'none/a.h'")
        self.refuse(2, [*base, "a.hlsl", "-Fh", "."], "it is a folder")
        self.refuse(2, [*base, "a.hlsl", "-Fc", "/dev/full"], "the disk is full")
        self.assertEqual((self.read("out.spv"), self.files()), (b"old", before))

    def test_a_closed_pipe(self):
        reading, writing = os.pipe()
        os.close(reading)
        self.addCleanup(os.close, writing)
        self.refuse(2, ["-Tps_6_0", "a.hlsl"], "the pipe is closed", stdout=writing)


class OtherCompilers(Command):
    def linked_as(self, name):
        (self.folder / name).symlink_to(HLSPV)
        return self.folder / name

    def test_glslang_outputs(self):
        program = self.linked_as("glslangValidator")
        base = ["-D", "-V", "-S", "frag", "-e", "other", "--sep", "main", "--iy", "a.hlsl"]
        self.succeed(*base, program=program)
        code = self.read("frag.spv")
        validate(code)
        self.assertIn(b"other\0", code)
        self.succeed(*base, "--vn", "code", "-o", "a.h", program=program)
        self.assertIn(b"const uint32_t code[] = {", self.read("a.h"))
        self.assertEqual(words_in(self.read("a.h").decode()), code)
        self.assertEqual(words_in(self.succeed("glslang", *base, "-x", "-o", "-")), code)

    def test_glslang_versions_in_either_order(self):
        for first, second in [("spirv1.4", "vulkan1.1"), ("vulkan1.1", "spirv1.4")]:
            targets = ["--target-env", first, "--target-env", second]
            self.succeed("glslang", "-D", "-Sfrag", "-e", "main", *targets, "a.hlsl")
            self.assertEqual(self.read("frag.spv")[5], 4)

    def test_glslang_shifts(self):
        base = ["glslang", "-D", "-V", "-S", "frag", "--hlsl-iomap"]
        shifts = [
            "--scb",
            "10",
            "--stb",
            "frag",
            "5",
            "0",
            "20",
            "1",
            "--ssb",
            "vert",
            "30",
            "r.hlsl",
        ]
        expected = {"Scale": (0, 11), "image": (1, 22), "filter": (0, 3)}
        self.assertEqual(self.bindings(*base, *shifts), expected)
        placed = self.bindings(*base, "--rsb", "frag", "b1", "4", "5", "r.hlsl")
        self.assertEqual((placed["Scale"], placed["filter"]), ((4, 5), (0, 3)))

    def test_glslc(self):
        program = self.linked_as("glslc")
        self.write("v.hlsl", "#pragma shader_stage(vertex)\n" + VERTEX)
        self.write("p.frag", PIXEL)
        self.succeed("-x", "hlsl", "-c", "-MD", "v.hlsl", "p.frag", program=program)
        validate(self.read("v.spv"))
        validate(self.read("p.frag.spv"))
        self.succeed("glslc", "-fshader-stage=fragment", "-fentry-point=main", "-O", "a.hlsl")
        self.assertLess(len(self.read("a.spv")), len(self.read("p.frag.spv")))
        text = self.succeed("glslc", "v.hlsl", "-mfmt=c", "-o", "-")
        self.assertEqual((text[0], words_in(text)), ("{", self.read("v.spv")))
        self.succeed("glslc", "-S", "v.hlsl")
        self.assertIn(b"OpEntryPoint Vertex", self.read("v.spvasm"))

    def test_glsl_is_sent_back(self):
        self.write("g.frag", "#version 450\nvoid main() {}")
        self.refuse(2, ["glslang", "-V", "g.frag"], "keep glslang")
        self.refuse(2, ["glslc", "g.frag"], "-x hlsl")


class Help(CommandTest):
    def test_every_topic(self):
        topics = self.succeed("--help").split("says more:")[1].replace(",", " ").split()
        self.assertIn("batch", topics)
        for topic in topics:
            lines = self.succeed("--help", topic).splitlines()
            self.assertTrue(any(line.startswith("  -") for line in lines), topic)
            self.assertLessEqual(max(map(len, lines)), 100, topic)

    def test_version(self):
        self.assertRegex(self.succeed("--version"), r"^hlspv \d+\.\d+\.\d+\n$")

    def test_the_manual_page_is_current(self):
        written = (ROOT / "docs/hlspv.1").read_text()
        self.assertEqual(self.succeed("--help", "man"), written, "hlspv --help man > docs/hlspv.1")
