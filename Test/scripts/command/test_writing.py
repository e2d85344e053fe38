"""How the command writes: a file stays the same file, and a stream is written where it stands."""

import fcntl
import os
import resource
import shutil
import signal
import stat
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

from harness.command import CommandTest
from harness.compiler import HLSPV, succeed

PIXEL = "float4 main(float4 c : COLOR) : SV_Target { return c * 2; }\n"
NOBODY = 65534


class Writing(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("a.frag", PIXEL)
        self.module = succeed(HLSPV, "a.frag", "-Fo", "-", cwd=self.folder)

    def start(self, *arguments, **options):
        process = self.enterContext(
            subprocess.Popen([HLSPV, *arguments], cwd=self.folder, **options)
        )
        self.addCleanup(process.kill)
        return process

    def wait_for_draft(self):
        deadline = time.monotonic() + 60
        while not any(path.stat().st_size for path in self.folder.glob(".hlspv-*")):
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.002)

    def test_permissions_are_kept(self):
        self.write("a.spv", "old").chmod(0o640)
        self.succeed("a.frag", "-Fo", "a.spv")
        self.assertEqual(stat.S_IMODE((self.folder / "a.spv").stat().st_mode), 0o640)
        self.assertEqual(self.read("a.spv"), self.module)

    def test_a_hard_link_is_kept(self):
        (self.folder / "other").hardlink_to(self.write("a.spv", ""))
        for old in ["short", "long" * 1000]:
            self.write("a.spv", old)
            self.succeed("a.frag", "-Fo", "a.spv")
            self.assertEqual(self.read("other"), self.module)

    def test_a_full_disk_leaves_a_hard_link_whole(self):
        def fill_disk():
            resource.setrlimit(resource.RLIMIT_FSIZE, (16, 16))

        (self.folder / "other").hardlink_to(self.write("a.spv", "old"))
        self.refuse(2, ["a.frag", "-Fo", "a.spv"], "cannot write", preexec_fn=fill_disk)
        self.assertEqual(self.read("a.spv"), b"old")

    def test_a_writable_file_in_a_read_only_folder(self):
        program = shutil.copy(HLSPV, self.folder)
        self.write("locked/a.spv", "old").chmod(0o666)
        self.folder.chmod(0o755)
        (self.folder / "locked").chmod(0o555)
        options = {"program": program, "user": NOBODY if os.geteuid() == 0 else None}
        self.succeed("a.frag", "-Fo", "locked/a.spv", **options)
        self.assertEqual(self.read("locked/a.spv"), self.module)
        self.refuse(2, ["a.frag", "-Fo", "locked/new.spv"], "permission is denied", **options)

    def test_symbolic_links_are_followed_to_a_file_that_is_not_there_yet(self):
        (self.folder / "out").mkdir()
        (self.folder / "a.spv").symlink_to("out/link")
        (self.folder / "out/link").symlink_to("real.spv")
        self.succeed("a.frag", "-Fo", "a.spv")
        self.assertEqual(self.read("out/real.spv"), self.module)
        (self.folder / "loop").symlink_to("loop")
        self.refuse(2, ["a.frag", "-Fo", "loop"], "in a loop")
        self.refuse(2, ["-Tps_6_0", "loop"], "cannot read 'loop'", "in a loop")

    def test_a_descriptor_is_appended_to(self):
        with self.write("log", "earlier\n").open("ab") as log:
            number = log.fileno()
            self.succeed("a.frag", "-M", "-MF", f"/dev/fd/{number}", pass_fds=[number])
            self.assertEqual(self.start("a.frag", "-Fo", "/dev/stderr", stderr=log).wait(), 0)
        self.assertEqual(self.read("log"), b"earlier\na.spv: \\\n  a.frag\n" + self.module)

    def test_pipes_that_do_not_block_are_waited_for(self):
        source = "int word;\n" * 30000
        (input_end, feed), (drain, output_end) = os.pipe(), os.pipe()
        for end in input_end, output_end:
            fcntl.fcntl(end, fcntl.F_SETFL, os.O_NONBLOCK)
        process = self.start("-P", "-", stdin=input_end, stdout=output_end)
        os.close(input_end)
        os.close(output_end)
        with open(feed, "w") as pipe:
            time.sleep(0.05)
            pipe.write(source)
        with open(drain) as pipe:
            time.sleep(0.05)
            self.assertEqual(pipe.read().count("int word"), 30000)
        self.assertEqual(process.wait(), 0)

    def test_an_interrupt_ends_the_wait_for_a_reader(self):
        os.mkfifo(self.folder / "pipe")
        process = self.start("a.frag", "-Fo", "a.spv", "-Fc", "pipe", stderr=subprocess.DEVNULL)
        self.wait_for_draft()
        process.terminate()
        self.assertEqual(process.wait(60), -signal.SIGTERM)
        self.assertEqual(self.files(), ["a.frag"])

    def test_a_reader_may_come_late(self):
        os.mkfifo(self.folder / "pipe")
        process = self.start("a.frag", "-Fo", "a.spv", "-Fc", "pipe")
        self.wait_for_draft()
        self.assertIn(b"OpEntryPoint", self.read("pipe"))
        self.assertEqual(process.wait(60), 0)

    def test_a_draft_is_cleared_only_when_its_writer_is_dead(self):
        os.mkfifo(self.folder / "pipe")
        process = self.start("a.frag", "-Fo", "a.spv", "-Fc", "pipe")
        self.wait_for_draft()
        self.succeed("a.frag", "-Fo", "a.spv")
        self.assertEqual(len(self.files()), 3)
        process.kill()
        process.wait()
        self.succeed("a.frag", "-Fo", "a.spv")
        self.assertEqual(self.files(), ["a.frag", "a.spv"])

    def test_many_writers_of_one_file(self):
        with ThreadPoolExecutor(8) as pool:
            list(pool.map(lambda _: self.succeed("a.frag", "-Fo", "a.spv"), range(64)))
        self.assertEqual((self.files(), self.read("a.spv")), (["a.frag", "a.spv"], self.module))
