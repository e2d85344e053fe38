"""`hlspv compare --dxc PATH LIST`, against a mock of DXC."""

import json
import os
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path
from xml.etree import ElementTree

from harness.command import CommandTest
from harness.compiler import HLSPV, ROOT

SHADER = """
#if defined(MOCK) && defined(THEY_REFUSE) || !defined(MOCK) && defined(WE_REFUSE)
#error refused
#endif
#if defined(MOCK) && defined(MOVED)
[[vk::binding(7)]]
#endif
RWStructuredBuffer<uint> result;

#if defined(MOCK) && defined(ASKS_MORE) || !defined(MOCK) && defined(ASKS_LESS)
[[vk::ext_capability(11)]]
#endif
[numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex)
{
#if defined(MOCK) && defined(MISCOUNTS)
    result[i] = i + 100;
#else
    result[i] = i + 200;
#endif
}
"""
GEOMETRY = """
struct V { float4 p : SV_Position; };
[maxvertexcount(1)] void main(point V v[1], inout PointStream<V> s) { s.Append(v[0]); }
"""
LINE = "-spirv -T cs_6_0 a.hlsl"


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, check=False)
    return state.stdout.strip()[:1] not in (b"", b"Z")


class ListTest(CommandTest):
    def setUp(self):
        super().setUp()
        mock = shlex.join([sys.executable, "-S", f"{ROOT}/Test/harness/mock_dxc.py", str(HLSPV)])
        self.write("the dxc", f'#!/bin/sh\nexec {mock} "$@"\n').chmod(0o755)
        self.write("a.hlsl", SHADER)
        (self.folder / "scratch").mkdir()
        self.environment = os.environ | {"TMPDIR": str(self.folder / "scratch")}

    def compare(self, status, lines, *flags):
        self.write("a.list", "".join(f"{line}\n" for line in lines))
        result = self.hlspv("compare", "--dxc", "./the dxc", "a.list", *flags, env=self.environment)
        self.assertEqual(result.returncode, status, result.stdout + result.stderr)
        self.assertEqual(list((self.folder / "scratch").iterdir()), [])
        return result.stdout

    def report(self, status, lines, *flags):
        return json.loads(self.compare(status, lines, "--json", *flags))["comparisons"]

    def calls(self):
        """What DXC was given, without the output that the command adds."""
        return [json.loads(line)[:-2] for line in self.read("calls.json").splitlines()]


class Verdicts(ListTest):
    def test_agreement(self):
        said = self.compare(0, [f"{LINE} -D N={{1,2}} -Fo {{N}}.spv"]).splitlines()
        self.assertRegex(said[0], r"against DXC \(mock 1.0\), on 2 compilations .*: 2 the same\.")
        self.assertEqual(said[1:3], ["- Compiled: 2 by both.", "- Interfaces: 2 the same."])
        self.assertRegex(said[3], r"- Values: 2 equal; the runs reached 100% ")
        self.assertRegex(said[4], r"- CPU time .*: DXC \d+\.\d+ s, hlspv \d+\.\d+ s\.")
        self.assertEqual(self.files(), ["a.hlsl", "a.list", "calls.json", "the dxc"])

    def test_a_fault_that_only_dxc_has_is_excused(self):
        source = """groupshared uint cells[4]; RWStructuredBuffer<uint> result;
            [numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex) {
            #if defined(MOCK) == THEIRS
                cells[i + 1] = 1;
            #endif
                result[i] = i + 200;
            }"""
        self.write("a.hlsl", source)
        found = self.report(1, [f"{LINE} -O0 -DTHEIRS={{1,0}}"])
        self.assertEqual([each["values"]["verdict"] for each in found], ["equal", "different"])

    def test_what_only_one_compiles(self):
        macros = ["", "-DTHEY_REFUSE", "-DWE_REFUSE", "-DTHEY_REFUSE -DWE_REFUSE --must-fail"]
        found = self.report(1, [f"{LINE} {each}" for each in macros])
        self.assertEqual(
            [(c["line"], c["outcome"], c["result"]) for c in found],
            [
                (1, "compared", "same"),
                (2, "only-hlspv", "different"),
                (3, "only-dxc", "different"),
                (4, "neither", "unchecked"),
            ],
        )
        refusals = [["refused" in said for said in c["messages"]] for c in found[1:]]
        self.assertEqual(refusals, [[True, False], [False, True], [True, True]])
        self.assertTrue(all(seconds > 0 for seconds in found[0]["cpuSeconds"]))

    def test_an_interface(self):
        words = "resource result: Binding is 7 with DXC, but 0 with hlspv"
        said = self.compare(1, ["# a comment", f"{LINE} -DMOVED"])
        self.assertIn(
            "a.list:2: different: a.hlsl: the interfaces differ, and the values are equal", said
        )
        self.assertIn(words, said)
        self.assertIn("1 different (Binding in 1)", said)
        self.refuse(1, ["compare", "a.list.compare/2.dxc.spv", "a.list.compare/2.hlspv.spv"])
        said = self.compare(0, [f"{LINE} -DMOVED"], "--accept", "result*Binding", "--verbose")
        self.assertIn(f"accepted: {words}", said)
        self.compare(1, [f"{LINE} -DMOVED"], "--accept", "Offset")

    def test_asking_less_of_the_device_is_harmless_and_asking_more_is_not(self):
        said = self.compare(0, [f"{LINE} -DASKS_MORE"], "--verbose")
        self.assertIn("harmless: capability Int64: only with DXC", said)
        self.assertIn("1 with harmless differences (capability in 1)", said)
        self.assertIn("capability Int64: only with hlspv", self.compare(1, [f"{LINE} -DASKS_LESS"]))

    def test_the_commands_show_the_values(self):
        [found] = self.report(1, [f"{LINE} -DMISCOUNTS"], "--into", "it's kept")
        values = found["values"]
        self.assertEqual(values["verdict"], "different")
        self.assertEqual(int(values["values"][1]) - int(values["values"][0]), 100)
        for command, value in zip(values["commands"], values["values"], strict=True):
            self.assertRegex(self.succeed(*shlex.split(command)[1:]), rf"\b{value}\b")
        self.compare(0, [f"{LINE} -DMISCOUNTS"], "--no-values")

    def test_what_cannot_be_run_is_unchecked(self):
        self.write("g.hlsl", GEOMETRY)
        said = self.compare(0, ["-spirv -T gs_6_0 g.hlsl"])
        for words in ["1 not fully checked", "Interfaces: 1 the same.", "Values: 1 unchecked."]:
            self.assertIn(words, said)

    def test_the_order_is_the_lists(self):
        lines = [f"{LINE} -DMOVED -D N={{1..6}}"]
        one, many = (self.compare(1, lines, "-j", n).split("- CPU")[0] for n in "14")
        self.assertEqual(one, many)
        self.assertEqual(len(list((self.folder / "a.list.compare").iterdir())), 12)

    def test_filters(self):
        lines = [f"{LINE} -DMOVED", f"{LINE} -D N={{1,2}}"]
        self.assertEqual(len(self.report(0, lines, "--filter", "hlsl*N=2")), 1)
        self.compare(2, lines, "--filter", "absent")


class Misbehaviour(ListTest):
    def test_each_is_a_result(self):
        acts = ["crash", "internal", "silent", "garbage", "shout"]
        found = self.report(1, [*(f"{LINE} -D ACT={act}" for act in acts), LINE])
        self.assertEqual(
            [c["outcome"] for c in found],
            ["dxc-crashed", "dxc-crashed", "dxc-crashed", "damaged", "only-hlspv", "compared"],
        )
        self.assertEqual(found[0]["reason"], "DXC crashed with signal 9; hlspv compiles it")
        self.assertNotIn("\x1b", self.compare(1, [f"{LINE} -D ACT=shout"]))

    def await_child(self):
        while not (self.folder / "child.pid").exists():
            time.sleep(0.01)
        return self.read("child.pid").decode()

    def assert_ends(self, pid):
        self.assertTrue(any(time.sleep(0.05) or not is_running(pid) for _ in range(400)))

    def test_a_hang(self):
        [found] = self.report(1, [f"{LINE} -D ACT=hang"], "--timeout", "1")
        self.assertEqual(found["outcome"], "dxc-timed-out")

    def test_an_interrupt_stops_dxc_and_all_that_it_started(self):
        self.write("a.list", f"{LINE} -D ACT=hang")
        command = [HLSPV, "compare", "--dxc", "./the dxc", "a.list"]
        with subprocess.Popen(
            command, cwd=self.folder, env=self.environment, stdout=subprocess.DEVNULL
        ) as process:
            child = self.await_child()
            process.terminate()
        self.assertEqual(process.returncode, -signal.SIGTERM)
        self.assert_ends(child)
        self.assertEqual(list((self.folder / "scratch").iterdir()), [])

    def test_hlspv_in_the_place_of_dxc_is_pointed_out(self):
        (self.folder / "dxc").symlink_to(HLSPV)
        self.write("a.list", LINE)
        self.assertIn("names hlspv itself", self.succeed("compare", "--dxc", "./dxc", "a.list"))

    def test_wrong_command_lines(self):
        self.write("a.list", LINE)
        dxc = ["compare", "--dxc", "./the dxc"]
        self.refuse(2, ["compare", "--dxc", "./absent", "a.list"], "cannot run './absent'")
        self.refuse(2, ["compare", "--dxc", "./a.hlsl", "a.list"], "permission is denied")
        self.refuse(2, [*dxc, "absent.list"], "cannot read 'absent.list'")
        self.refuse(2, [*dxc, "a.list", "--timeout", "soon"], "--timeout")
        self.refuse(2, [*dxc, "a.list", "--html", "./a.list"], "would overwrite 'a.list'")
        self.refuse(2, [*dxc, "a.list", "--junit", "a.hlsl/a.xml"], "a.hlsl/a.xml")
        self.refuse(2, [*dxc, "a.list"], "temporary folder", env={"TMPDIR": "absent"})
        self.refuse(2, ["compare", "a.list"], "--dxc PATH")
        self.assertIn("--timeout", self.succeed("--help", "compare"))


class Arguments(ListTest):
    def test_no_output_of_a_line_is_written(self):
        names = ["o", "c", "h", "e", "d", "r", "x.h", "rsp"]
        for name in names:
            self.write(name, "built")
        self.write("flags.rsp", "-DMOVED -Fo rsp")
        self.compare(
            1,
            [
                f"{LINE} -Fo o -Fc c -Fh h -Vn v -Fe e -MD -MF d --reflect r --host-header x.h",
                f'{LINE} -Foo /Fcc /Fh h "-Fe e" -Fre=r',
                f"{LINE} @flags.rsp",
            ],
            "-j1",
            "--",
            "-Fc",
            "c",
        )
        self.assertEqual({self.read(name) for name in names}, {b"built"})
        self.assertEqual(self.calls(), [LINE.split(), LINE.split(), [*LINE.split(), "-DMOVED"]])

    def test_no_shell_reads_them(self):
        odd = "X=$(touch ran); `touch ran` > ran *"
        self.compare(0, [f"hlspv as-dxc {LINE} -w -D '{odd}' -I /Fonts"])
        self.assertEqual(self.calls(), [[*LINE.split(), "-no-warnings", "-D", odd, "-I", "/Fonts"]])
        self.assertNotIn("ran", self.files())

    def test_dxc_gets_the_text_that_our_own_flags_lead_to(self):
        self.write("first.h", "#define TYPE uint\n")
        self.write("engine/b.h", "RWStructuredBuffer<TYPE> b;\n")
        self.write(
            "b.hlsl", '#include "/Engine/b.h"\n[numthreads(N, 1, 1)] void main() { b[0] = 1; }'
        )
        line = "-spirv -T cs_6_0 -DN=1 -include first.h --include-root /Engine=engine b.hlsl -Fo b"
        self.assertIn("1 by both; hlspv preprocessed 1 for DXC", self.compare(0, [line]))
        [call] = self.calls()
        self.assertEqual(
            [*call[:-1], Path(call[-1]).name], [*LINE.split()[:3], "preprocessed.hlsl"]
        )

    def test_a_recorded_list(self):
        (self.folder / "dxc").symlink_to(HLSPV)
        recording = os.environ | {"HLSPV_RECORD": "record"}
        for flags in [[], ["-Zi"]]:
            self.succeed(*LINE.split(), *flags, "-Fo", "a.spv", program="./dxc", env=recording)
        lines = self.read("record/shaders.list").decode().splitlines()
        self.assertIn("--replay-", lines[-1])
        self.assertEqual([c["result"] for c in self.report(0, lines)], ["same", "same"])

    def test_what_dxc_cannot_do_is_unchecked(self):
        reasons = {
            f"{LINE} --strip-names": "DXC has no flag '--strip-names'",
            f"{LINE} -Gfp": "DXC has no flag '-Gfp'",
            f"{LINE} -P -Fi a.i": "with -P there is no module",
            "-spirv a.comp": "the line has no -T",
            "as-dxc -T cs_6_0 a.hlsl": "asks for DXIL",
            "run -T cs_6_0 a.hlsl": "no command like 'hlspv run'",
            f"{LINE} -include absent.h": "cannot be preprocessed",
        }
        for found, reason in zip(self.report(1, reasons), reasons.values(), strict=True):
            self.assertEqual((found["outcome"], found["result"]), ("unchecked", "unchecked"))
            self.assertIn(reason, found["reason"])

    def test_a_list_from_windows(self):
        self.write("a.list", f"{LINE}\r\n".encode("utf-16"))
        self.assertIn("1 the same", self.succeed("compare", "--dxc", "./the dxc", "a.list"))


class Files(ListTest):
    def test_junit_and_the_page_keep_text_as_text(self):
        odd = "-D 'X=<script>&\"'"
        lines = [LINE, f"{LINE} -DMOVED {odd}", f"{LINE} -P {odd}", f"{LINE} -D ACT=shout"]
        self.compare(1, lines, "--junit", "a.xml", "--html", "a.html")
        suite = ElementTree.fromstring(self.read("a.xml"))
        self.assertEqual([suite.get(key) for key in ("tests", "failures", "skipped")], [*"421"])
        self.assertEqual([case.get("name") for case in suite], lines)
        self.assertEqual(
            [[child.tag for child in case] for case in suite],
            [[], ["failure"], ["skipped"], ["failure"]],
        )
        self.assertIn("Binding is 7", suite[1][0].text)
        page = self.read("a.html").decode()
        self.assertIn("<td>resource result</td><td>Binding</td><td>7</td><td>0</td>", page)
        self.assertNotRegex(page, "<script|<b>")
