"""Bazel's rule with a remote cache, and `hlspv batch --shard` on Dask. All is on the loopback."""

import http.server
import shutil
import subprocess
import threading
import unittest

from harness.command import CommandTest
from harness.compiler import HLSPV, ROOT, run

LINE = "-T ps_6_0 -I include -D QUALITY={0,1,2} -D LIGHTS={1..8} lit.hlsl -Fo %s/lit_{QUALITY}_{LIGHTS}.spv\n"

# Bazel's built-in module downloads the rules of several languages, of which these tests use none.
# An empty one takes its place, and with it goes what local_path_override is made of.
OFFLINE = """
common --registry=file://%workspace%/offline --repository_disable_download --lockfile_mode=off
common --override_repository=bazel_tools=%workspace%/offline --incompatible_autoload_externally=
common --override_repository=rules_hlspv+=../../tools/bazel
common --host_platform=//host --platforms=//host
"""

MORE_TARGETS = r"""
hlspv_shader(name = "quoted", src = "quoted.comp", defines = ['HEADER="odd {name}.hlsli"', "END=\\"],
             hdrs = ["odd {name}.hlsli"])
hlspv_shader(name = "undeclared", src = "quoted.comp", defines = ['HEADER="odd {name}.hlsli"'])
"""


class Cache(http.server.BaseHTTPRequestHandler):
    """Bazel's HTTP protocol for a remote cache."""

    protocol_version = "HTTP/1.1"

    def do_PUT(self):
        self.server.blobs[self.path] = self.rfile.read(int(self.headers["Content-Length"]))
        self.answer(200, b"")

    def do_GET(self):
        blob = self.server.blobs.get(self.path)
        self.answer(404 if blob is None else 200, blob or b"")

    def answer(self, status, body):
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class Clusters(CommandTest):
    def modules(self, folder):
        return {path.name: path.read_bytes() for path in folder.glob("lit_*.spv")}

    def expected(self, folder):
        self.succeed("batch", "-", input=LINE % "expected", cwd=folder)
        modules = self.modules(folder / "expected")
        self.assertEqual(len(set(modules.values())), 24)
        return modules

    def check_out(self, name):
        shutil.copytree(ROOT / "tools/bazel", self.folder / name / "tools/bazel")
        workspace = f"{name}/examples/bazel"
        ignored = shutil.ignore_patterns("bazel-*")
        shutil.copytree(ROOT / "examples/bazel", self.folder / workspace, ignore=ignored)
        shutil.copy(HLSPV, self.folder / workspace)
        self.write(f"{workspace}/.bazelrc", OFFLINE)
        self.write(f"{workspace}/offline/MODULE.bazel", 'module(name = "bazel_tools")')
        self.write(f"{workspace}/host/BUILD.bazel", 'platform(name = "host")')
        return self.folder / workspace

    def bazel(self, workspace, port):
        start = ["--batch", "--nohome_rc", "--nosystem_rc", f"--output_base={workspace}.out"]
        start.append("--host_jvm_args=-XX:TieredStopAtLevel=1")  # it runs too briefly to gain
        flags = ["--keep_going", f"--remote_cache=http://127.0.0.1:{port}"]
        command = ["bazel", *start, "build", *flags, "//:all"]
        return subprocess.run(command, cwd=workspace, capture_output=True, text=True, check=False)

    @unittest.skipUnless(shutil.which("bazel"), "Bazel is not installed")
    def test_bazel(self):
        server = self.enterContext(http.server.ThreadingHTTPServer(("127.0.0.1", 0), Cache))
        server.blobs = {}
        threading.Thread(target=server.serve_forever).start()
        self.addCleanup(server.shutdown)

        first = self.check_out("first")
        result = self.bazel(first, server.server_port)
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertRegex(result.stderr, r"processes: .*\b4 \w+-sandbox")
        self.assertEqual(self.modules(first / "bazel-bin"), self.expected(first))

        # Another checkout compiles only what differs, and cannot see what is not declared.
        second = self.check_out("second")
        with (second / "screen.vert").open("a") as file:
            file.write("// changed\n")
        with (second / "BUILD.bazel").open("a") as file:
            file.write(MORE_TARGETS)
        (second / "quoted.comp").write_text("#include HEADER\n")
        (second / "odd {name}.hlsli").write_text("[numthreads(1, 1, 1)] void main() {}")
        result = self.bazel(second, server.server_port)
        self.assertRegex(result.stderr, r"processes: 3 remote cache hit, .*\b2 \w+-sandbox")
        self.assertIn("cannot find the file 'odd {name}.hlsli'", result.stderr)
        self.assertEqual(self.modules(second / "bazel-bin"), self.modules(first / "bazel-bin"))
        self.assertTrue((second / "bazel-bin/quoted.spv").exists())
        self.assertFalse((second / "bazel-bin/undeclared.spv").exists())

    def test_dask(self):
        if run("python3", "-c", "import distributed").returncode != 0:
            self.skipTest("Dask is not installed")
        folder = self.check_out("tree")
        (folder / "shaders.list").write_text(LINE % "out" + "-T ps_6_0 screen.vert -Fo wrong.spv\n")
        arguments = ["shaders.list", "--shards", "5", "--compiler", HLSPV]
        program = ROOT / "tools/dask_batch.py"
        said = self.refuse(1, arguments, "screen.vert:", program=program, cwd=folder)
        self.assertNotIn("Traceback", said)
        self.assertEqual(self.modules(folder / "out"), self.expected(folder))
