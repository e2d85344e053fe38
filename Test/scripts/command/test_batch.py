"""`hlspv batch`."""

import re
import signal
import subprocess
import time

from harness.command import CommandTest
from harness.compiler import HLSPV, validate

LINE = "-T ps_6_0 -D A={1,2} -DB={3..5} a.hlsl -Fo out/{A}/{B}.spv"
OUTPUTS = [f"out/{a}/{b}.spv" for a in (1, 2) for b in (3, 4, 5)]


class Batch(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("scale.h", "#define SCALE 10")
        self.write(
            "a.hlsl", '#include "scale.h"\nfloat main() : SV_Target { return A * SCALE + B; }'
        )
        self.write("list", f"# permutations\n\n{LINE}\n")

    def batch(self, *flags, says, status=0):
        return self.refuse(status, ["batch", "list", *flags], says)

    def outputs(self):
        return [name for name in self.files() if name.startswith("out/")]

    def test_quiet(self):
        self.assertEqual(self.batch("--quiet", says=""), "")
        self.assertEqual(self.outputs(), OUTPUTS)

    def test_a_quote_may_close_after_backslashes(self):
        self.write("list", '"-DEND=x\\\\" ' + LINE)
        self.batch(says="6 compiled")

    def test_the_same_bytes_as_single_runs(self):
        self.batch(says="6 compiled, 0 up to date, 0 failed")
        self.assertEqual(self.outputs(), OUTPUTS)
        for name in OUTPUTS:
            a, b = re.findall(r"\d", name)
            self.succeed("-Tps_6_0", f"-DA={a}", f"-DB={b}", "a.hlsl", "-Fo", "single.spv")
            self.assertEqual(self.read(name), self.read("single.spv"))

    def test_what_is_up_to_date(self):
        self.batch(says="6 compiled")
        self.batch(says="0 compiled, 6 up to date")
        (self.folder / OUTPUTS[0]).unlink()
        self.write(OUTPUTS[1], "damaged")
        self.batch(says="2 compiled, 4 up to date")
        self.write("scale.h", "#define SCALE 100")
        self.batch(says="6 compiled")
        self.batch("--force", says="6 compiled")
        self.batch("--", "-Zi", says="6 compiled")
        self.batch(says="6 compiled")

    def test_failures_come_in_order_and_stop_nothing(self):
        failing = "".join(f"-Tps_6_0 -DA=no{i} -DB=1 a.hlsl -Fo out/x{i}.spv\n" for i in range(40))
        self.write("list", failing + LINE)
        said = self.batch("-j4", status=1, says="6 compiled, 0 up to date, 40 failed")
        self.assertEqual(re.findall(r"error: .*'no(\d+)'", said), [str(i) for i in range(40)])
        self.assertIn("list:40:1: note: in -Tps_6_0 -DA=no39", said)
        self.assertEqual(self.outputs(), OUTPUTS)

    def test_permutations_warn_once(self):
        self.write("scale.h", "#warning mind\n#define SCALE 1")
        self.assertEqual(self.batch(says="6 compiled").count("warning: "), 1)

    def test_shards_cover_the_list_once(self):
        for shard, count in [(1, 2), (2, 2), (3, 1), (4, 1)]:
            self.batch("--shard", f"{shard}/4", says=f"{count} compiled, 0 up to date")
        self.batch("--shard=0/4", says="1 up to date")
        self.assertEqual(self.outputs(), OUTPUTS)

    def test_lists_as_saved(self):
        text = f"# {'long ' * 3270}\r\n" * 3 + f"hlspv {LINE}\r\nnonsense.hlsl\r\n"
        for saved in [
            text.encode("utf-8-sig") + b"\x1a",
            text.encode("utf-16"),
            text.replace("\n", "").encode(),
        ]:
            self.write("list", saved)
            said = self.batch("--force", status=2, says="6 compiled, 0 up to date, 1 failed")
            self.assertIn("list:5:1: note", said)

    def test_printed_text_and_quoted_braces(self):
        self.write("p.hlsl", "A B")
        text = self.succeed("batch", "-", input='-P p.hlsl -DA={x,y} "-DB={1,2}"')
        self.assertEqual(re.findall(r"(?m)^\w.*", text), ["x {1,2}", "y {1,2}"])

    def test_an_interrupt_leaves_whole_files(self):
        self.write("list", "-Tps_6_0 -DA={1..9999} -DB={1..9999} a.hlsl -Fo out/{A}_{B}.spv")
        with subprocess.Popen([HLSPV, "batch", "list"], cwd=self.folder) as process:
            while process.poll() is None and not (self.folder / "out/1_9.spv").exists():
                time.sleep(0.01)
            process.terminate()
        self.assertEqual(process.returncode, -signal.SIGTERM)
        modules = [self.read(name) for name in self.outputs()]
        self.assertTrue(all(name.endswith(".spv") for name in self.outputs()))
        validate(min(modules, key=len))

    def test_wrong_use(self):
        self.refuse(2, ["batch"], "takes one file")
        self.refuse(2, ["batch", "none"], "cannot read 'none'")
        self.batch("--shard", "5/4", status=2, says="--shard takes")
        self.write("list", LINE.replace("{B}.spv", "b.spv"))
        self.batch(status=2, says="put {B} in the name")

    def test_two_lines_with_one_output(self):
        self.write("one.frag", "float4 main() : SV_Target { return N; }")
        lines = [f"one.frag -DN={n} -Fo out/{n}.spv -Fc /dev/null" for n in range(900)]
        self.write("two.list", "\n".join([*lines, lines[0], "one.frag -DN=-1 -Fo ./out/4.spv"]))
        self.refuse(
            2,
            ["batch", "two.list"],
            "two.list:902:1: error: this and line 5 would overwrite one another",
            "1 failed",
        )
        self.succeed("one.frag", "-DN=4", "-Fo", "4.spv")
        self.assertEqual(self.read("out/4.spv"), self.read("4.spv"))

    def test_a_new_file_that_hides_an_include(self):
        self.write("far/n.hlsli", "#define N 1")
        self.write("one.frag", '#include "n.hlsli"\nfloat4 main() : SV_Target { return N; }')
        self.write("one.list", "one.frag -I near -I far -Fo one.spv")
        self.succeed("batch", "one.list")
        self.write("near/n.hlsli", "#error found")
        self.refuse(1, ["batch", "one.list"], "found")
