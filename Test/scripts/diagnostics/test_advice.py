"""Passing the flags that a message names makes it go away, on whichever command line drew it."""

import re

from harness.command import CommandTest
from harness.compiler import EXTENSIONS, profile_of

PIXEL = "%s float4 main(float2 v : V) : SV_Target { return %s; }"
LOADED = "image.Load(0) * scale"
PADDED = "float a[2] : register(c0); [[vk::offset(20)]] float b;"
MESH = """
    struct V { float4 p : SV_Position; };
    struct P { uint rate : SV_ShadingRate; };
    [outputtopology("triangle")] [numthreads(1, 1, 1)]
    void main(out vertices V v[3], out indices uint3 i[1], out primitives P p[1]) {
        SetMeshOutputCounts(3, 1);
        v[0].p = v[1].p = v[2].p = i[0].x = p[0].rate = 0;
    }"""
TASK = """
    struct P { %s x; };
    groupshared P p;
    [numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex) { p.x = %s; DispatchMesh(1, 1, 1, p); }"""
MESH_CASES = [
    ("ms", MESH, "to set the shading rate"),
    ("as", TASK % ("float", "ddx((float)i)"), "SPV_NV_mesh_shader lacks"),
]
POINTER = "vk::BufferPointer<float4>"
POINTER_CASE = ("as", TASK % (POINTER, f"{POINTER}((uint64_t)i)"), "cannot hold a pointer")


def command_line(syntax, stage):
    return {
        "dxc": ["-spirv", "-T", profile_of(stage)],
        "glslang": ["glslang", "-D", "-V", "-S", EXTENSIONS[stage], "-e", "main"],
        "glslc": ["glslc", "-x", "hlsl", f"-fshader-stage={EXTENSIONS[stage]}"],
    }[syntax]


def named_flags(said):
    """Those of the lines that are not quoted source, with the year that follows -HV."""
    prose = "\n".join(re.findall(r"(?:error|warning|help): (.*)", said))
    return " ".join(re.findall(r"(?<= )(?:-HV \d+|--?[a-z][\w=.-]*)", prose)).split()


class Advice(CommandTest):
    def follow(self, syntax, stage, source, message, given=(), choose=list):
        with self.subTest(syntax=syntax, message=message, given=given):
            self.write("a.hlsl", source)
            said = self.hlspv(*command_line(syntax, stage), *given, "a.hlsl").stderr
            self.assertIn(message, said)
            if "under plain 'hlspv'" in said:
                self.assertNotEqual(syntax, "dxc")
                syntax = "dxc"
            advised = choose(named_flags(said))
            result = self.hlspv(*command_line(syntax, stage), *given, *advised, "a.hlsl")
            self.assertEqual(result.returncode, 0, f"{advised}: {result.stderr}")
            self.assertNotIn(message, result.stderr)

    def test_on_every_command_line(self):
        cases = [
            *MESH_CASES,
            ("ps", PIXEL % ("", "WaveActiveSum(v.x)"), "'WaveActiveSum' needs"),
            ("ps", PIXEL % ("", "v.x * 2.0f16"), "'f16' needs"),
            ("ps", PIXEL % (PADDED, "a[0] + b"), "overlaps another"),
            ("ps", PIXEL % ("static int a[2];", "a.Length"), "was removed"),
        ]
        for syntax in "dxc", "glslang", "glslc":
            for case in cases:
                self.follow(syntax, *case)

    def test_what_only_glslangs_rules_draw(self):
        cases = [
            (PIXEL % ("template<class T> T f(T x) { return x; }", "f(v.x)"), "templates need"),
            (PIXEL % ("Texture2D image; cbuffer C { float scale; };", LOADED), "the same binding"),
        ]
        for syntax in "glslang", "glslc":
            for case in cases:
                self.follow(syntax, "ps", *case)

    def test_both_ways_to_part_registers(self):
        registers = "Texture2D image : register(t0); cbuffer C : register(b0) { float scale; };"
        case = ("ps", PIXEL % (registers, LOADED), "the same binding")
        for syntax, operands in ("dxc", ["8", "0"]), ("glslang", ["8"]), ("glslc", ["8"]):
            self.follow(syntax, *case, choose=lambda flags: flags[:1])
            self.follow(syntax, *case, choose=lambda flags, more=operands: flags[1:2] + more)

    def test_whatever_chose_the_older_mesh_extension(self):
        older = "-fspv-extension=SPV_NV_mesh_shader"
        for given in [], [older], [older, "-fspv-target-env=vulkan1.3"]:
            for case in [*MESH_CASES, POINTER_CASE]:
                self.follow("dxc", *case, given and [*given, "-fspv-extension=KHR"])
