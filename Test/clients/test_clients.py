"""hassle-rs on libdxcompiler, shaderc-rs on libshaderc, and naga on modules."""

import shutil
import tempfile
import unittest
from pathlib import Path

from harness.build import install
from harness.cargo import TARGET, cargo, lint
from harness.compiler import HLSPV, ROOT, hlsl, run, succeed, validate

CRATE = ROOT / "Test/clients"
FILES = {
    "lit.hlsl": '#include "light.h"\nfloat4 main(float2 uv : UV) : SV_Target { return lit(uv); }',
    "pack/light.h": """
        Texture2D albedo : register(t0);
        SamplerState smooth : register(s1);
        cbuffer Light : register(b2) { float4 colour; };
        float4 lit(float2 uv) { return albedo.Sample(smooth, uv) * colour * GAIN; }""",
}


def setUpModule():
    """The libraries are found where they are installed, as the manual tells a user to."""
    global folder, stand_ins
    folder = Path(unittest.enterModuleContext(tempfile.TemporaryDirectory()))
    # Cargo remembers shaderc's folder from its first build, so the prefix must not move.
    prefix = TARGET / "prefix"
    shutil.rmtree(prefix, ignore_errors=True)
    install(prefix)
    (stand_ins,) = {path.parent for path in prefix.glob("lib*/**/hlspv/shaderc")}
    cargo("build", "--locked", cwd=CRATE, SHADERC_LIB_DIR=stand_ins / "shaderc")
    (folder / "pack").mkdir()
    for name, text in FILES.items():
        (folder / name).write_text(text)


def client(name, libraries, method, *flags):
    program = ["env", f"LD_LIBRARY_PATH={stand_ins / libraries}", TARGET / "debug" / name]
    return run(*program, method, "lit.hlsl", "ps_6_0", "main", *flags, cwd=folder)


class Sources(unittest.TestCase):
    def test_lint(self):
        lint(CRATE, SHADERC_LIB_DIR=stand_ins / "shaderc")


class Hassle(unittest.TestCase):
    def hassle(self, *words):
        return client("hassle", "dxc/lib", *words)

    def test_it_gets_the_commands_module(self):
        flags = ["-spirv", "-Ipack", "-DGAIN=7", "-T", "ps_6_0", "lit.hlsl", "-Fo", "a.spv"]
        succeed(HLSPV, "as-dxc", *flags, cwd=folder)
        code = self.hassle("compile", "-spirv", "-Ipack").stdout
        self.assertEqual(code, (folder / "a.spv").read_bytes())

    def test_it_preprocesses(self):
        self.assertIn(b"colour * 7", self.hassle("preprocess", "-Ipack").stdout)

    def test_it_gets_an_error(self):
        self.assertRegex(
            self.hassle("compile", "-spirv").stderr, rb"^lit\.hlsl:1:\d+: error: .*light"
        )


class Shaderc(unittest.TestCase):
    def shaderc(self, method, *flags):
        return client("shaderc", "shaderc", method, "-DGAIN=7", *flags)

    def test_it_gets_the_commands_module(self):
        flags = ["-Ipack", "-DGAIN=7", "-fauto-bind-uniforms", "-fshader-stage=frag"]
        succeed(HLSPV, "glslc", *flags, "lit.hlsl", "-o", "b.spv", cwd=folder)
        code = self.shaderc("compile", "-Ipack").stdout
        validate(code)
        self.assertEqual(code, (folder / "b.spv").read_bytes())

    def test_it_gets_texts(self):
        self.assertIn(b"colour * 7", self.shaderc("preprocess", "-Ipack").stdout)
        self.assertIn(b"OpImageSampleImplicitLod", self.shaderc("assembly", "-Ipack").stdout)

    def test_it_gets_its_own_includers_error(self):
        self.assertRegex(self.shaderc("compile").stderr, rb"(?s)lit\.hlsl:1:.*no light\.h here")


class Naga(unittest.TestCase):
    def assert_takes(self, source, stage, entry, *flags):
        (folder / "c.spv").write_bytes(hlsl(source, stage, "-spirv", *flags).code)
        said = succeed(TARGET / "debug/naga", "c.spv", cwd=folder).decode()
        self.assertEqual(said, f"c.spv: takes {entry} main\n")

    def test_a_pixel_shader(self):
        flags = [f"-I{folder}/pack", "-DGAIN=7"]
        self.assert_takes(FILES["lit.hlsl"], "ps", "Fragment", *flags)

    def test_a_vertex_shader(self):
        source = "float4x4 view; float4 main(float4 p : P) : SV_Position { return mul(view, p); }"
        self.assert_takes(source, "vs", "Vertex")

    def test_negated_unsigned_numbers(self):
        source = """RWStructuredBuffer<uint2> data;
            [numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) { data[-i] = -data[i] - 5; }"""
        self.assert_takes(source, "cs", "Compute")
