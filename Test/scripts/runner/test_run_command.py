"""`hlspv run`: its flags, its defaults, what it prints, and what it refuses."""

import json
import os
import pty
import select
import signal
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

from PIL import Image

from harness.compiler import HLSPV, glslang, hlsl, run

SCALE = """
cbuffer Constants : register(b0) { float scale; };
StructuredBuffer<float> given : register(t0);
RWStructuredBuffer<float> result : register(u0);
[numthreads(4, 1, 1)]
void main(uint i : SV_DispatchThreadID) { result[i] = given[i] * scale; }
"""

PIPELINE = """
struct Vertex { float2 place : POSITION; float value : VALUE; };
struct Out { float4 p : SV_Position; float first : FIRST; float second : SECOND; };
Out VS(Vertex v) { Out o = {float4(v.place, 0.5, 1), v.value, 7}; return o; }
float PS(float second : SECOND) : SV_Target { return second; }
float First(nointerpolation float first : FIRST) : SV_Target { return first; }
"""
COVERING = "-1,-1,3,-1,-1,3"


def compute(declarations, body, threads=1):
    entry = f"[numthreads({threads}, 1, 1)] void main(uint3 id : SV_DispatchThreadID)"
    return f"{declarations}\n{entry} {{\n{body}\n}}\n"


class RunCase(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def call(self, source, flags):
        """A source of bytes is a module. Flags with no stage are for a compute shader."""
        name = "a.spv" if isinstance(source, bytes) else "a.hlsl"
        (self.folder / name).write_bytes(source if name == "a.spv" else source.encode())
        words = flags.split()
        if "--stage" not in words:
            words += [name] if "-T" in words or name == "a.spv" else ["-T", "cs_6_6", name]
        result = run(HLSPV, "run", *words, cwd=self.folder)
        return result.returncode, result.stdout.decode(), result.stderr.decode()

    def text(self, source, flags=""):
        status, output, errors = self.call(source, flags)
        self.assertEqual(status, 0, errors)
        return output

    def values(self, source, flags=""):
        return json.loads(self.text(source, flags + " --json"), parse_constant=self.fail)

    def fails(self, source, flags, status, *phrases):
        result = self.call(source, flags)
        self.assertEqual(result[:2], (status, ""), result[2])
        for phrase in phrases:
            self.assertIn(phrase, result[2])


class Buffers(RunCase):
    def test_registers_of_one_number(self):
        for source in [SCALE, hlsl(SCALE, "cs", "-spirv").code]:
            values = self.values(source, "--set scale=2 --set given=1,2,3,4.5")
            self.assertEqual(values, {"result": [2, 4, 6, 9]})

    def test_defaults(self):
        self.assertEqual(self.text(SCALE, "--dispatch 2"), "result[0..7] = 0\n")
        source = compute("RWByteAddressBuffer raw;", "raw.Store(8, 5);")
        self.assertEqual(self.text(source), "raw[0] = 0\nraw[1] = 0\nraw[2] = 5\n")
        self.assertEqual(self.values(source, "--elements raw=5"), {"raw": [0, 0, 5, 0, 0]})

    def test_scalars_are_in_the_order_of_the_source(self):
        for major in ["row_major", "column_major"]:
            source = compute(
                f"struct Light {{ float3 colour; {major} float2x3 m; bool on; }};"
                "cbuffer C { float pad; Light lights[2]; }; RWStructuredBuffer<Light> o;",
                "o[0] = lights[1]; o[0].colour.x = lights[1].m[0][2];",
            )
            flags = "--set lights[1].m=1,2,3,4,5,6 --set C.lights[1].on=true"
            flags += " --set lights[1].colour.z=0.1"
            self.assertEqual(
                self.text(source, flags),
                "o[0] = {colour = (3, 0, 0.1), m = ((1, 2, 3), (4, 5, 6)), on = 1}\n",
            )

    def test_matrices_of_integers_go_row_by_row(self):
        for major in ["row_major", "column_major"]:
            source = compute(
                f"struct S {{ {major} int2x3 m[2]; int3 plain[2]; }};"
                f"cbuffer C {{ {major} int2x3 k; }};"
                "RWStructuredBuffer<S> o;",
                "o[0].m[1] = k; o[0].plain[0] = k[0]; o[0].plain[1] = k[1];",
            )
            rows, zeros = [[1, 2, 3], [4, 5, 9]], [[0] * 3] * 2
            flags = "--set k=1,2,3,4,5,6 --set k[1][2]=9"
            self.assertEqual(
                self.values(source, flags), {"o": [{"m": [zeros, rows], "plain": rows}]}
            )

    def test_a_trace_names_a_row_before_its_column(self):
        for major in ["row_major", "column_major"]:
            declarations = f"struct S {{ {major} int2x3 m; }}; RWStructuredBuffer<S> o;"
            trace = self.text(compute(declarations, "o[0].m[1][2] = 9;"), "--trace 0")
            self.assertIn("// o[0].m[1].z = 9\n", trace)

    def test_bit_fields_go_by_their_names(self):
        fields = "uint : 2; uint a : 4; uint b : 26; int c : 5; int d : 3; float f; uint : 7;"
        declarations = f"struct S {{ {fields} }}; RWStructuredBuffer<S> o; RWBuffer<int> sum;"
        source = compute(declarations, "S s = o[0]; s.d = -4; o[0] = s; sum[0] = s.a + s.b + s.c;")
        flags = "--set o=15,1000,-16,3,0.5 --set o[0].b=100"
        wanted = {"o": [{"a": 15, "b": 100, "c": -16, "d": -4, "f": 0.5}], "sum": [99]}
        self.assertEqual(self.values(source, flags), wanted)
        trace = self.text(source, f"{flags} --trace 0")
        for line in ["s = {a = 15, b = 100, c = -16, d = 3, f = 0.5}", "s.d = -4", "o[0].b = 100"]:
            self.assertIn(f"// {line}\n", trace)
        self.fails(source, "--set o[0].a=16", 2, "takes a 4-bit unsigned integer")
        self.fails(source, "--set o[0].d=4", 2, "takes a 3-bit signed integer")
        self.fails(source, "--set o[0].a=@a.hlsl", 2, "is a bit field")

    def test_a_module_is_known_by_its_ending_and_place(self):
        self.text(SCALE, "-Fo A.SPV -Fc listing.spv")
        self.assertEqual(run(HLSPV, "run", "A.SPV", cwd=self.folder).stdout, b"result[0..3] = 0\n")

    def test_every_width(self):
        source = compute(
            "struct S { half h; int16_t s; double d; int64_t l; uint64_t u; };"
            "RWStructuredBuffer<S> o;",
            "o[0].s += 1;",
        )
        flags = f"-enable-16bit-types --set o=0.1,-32768,0.1,{-(2**63)},0xFFFFFFFFFFFFFFFF"
        wanted = {"h": 0.1, "s": -32767, "d": 0.1, "l": -(2**63), "u": 2**64 - 1}
        self.assertEqual(self.values(source, flags), {"o": [wanted]})

    def test_json_of_what_is_no_number(self):
        values = self.values(SCALE, "--set scale=1 --set given=nan,inf,-inf,1e-30")
        self.assertEqual(values["result"], ["NaN", "Infinity", "-Infinity", 1e-30])

    def test_json_of_any_name(self):
        code = hlsl(SCALE, "cs", "-spirv").code.replace(b"result", b'a"\\\n\xffz')
        self.assertEqual(list(self.values(code)), ['a"\\\n\ufffdz'])

    def test_file(self):
        (self.folder / "data").write_bytes(struct.pack("4f", 1, 2, 3, 4))
        values = self.values(SCALE, "--set scale=-1 --set given=@data")
        self.assertEqual(values["result"], [-1, -2, -3, -4])

    def test_response_file(self):
        (self.folder / "flags").write_text('--set scale=3\n--set "given=1 2 3 4" # a comment\n')
        self.assertEqual(self.values(SCALE, "@flags")["result"], [3, 6, 9, 12])

    def test_constants_and_counters(self):
        source = compute(
            "[[vk::constant_id(3)]] const int level = 1; struct P { int a; };"
            "[[vk::push_constant]] P push; AppendStructuredBuffer<int> o;",
            "o.Append(level * push.a);",
        )
        values = self.values(source, "--set level=-3 --set push.a=5")
        self.assertEqual(values, {"o": [-15], "o.counter": [1]})

    def test_array_of_buffers(self):
        source = compute(
            "StructuredBuffer<int> b[3]; RWStructuredBuffer<int> o[2];",
            "o[1][0] = b[0][0] + b[1][0] + b[2][0];",
        )
        values = self.values(source, "--set b=1 --set b[1]=20")
        self.assertEqual(values, {"o[0]": [0], "o[1]": [22]})

    def test_address(self):
        source = compute("uint64_t at;", "vk::RawBufferStore(at + 4, vk::RawBufferLoad(at) + 1);")
        values = self.values(source, "--set at=0x1000 --set 0x1000=8,0")
        self.assertEqual(values, {"0x1000": [8, 9]})

    def test_module_of_glslang(self):
        source = """#version 450
            layout(binding = 0) uniform U { int step; };
            layout(binding = 1) buffer B { int total; int items[]; } b;
            void main() { b.total = b.items[0] + b.items[1] + step; }"""
        values = self.values(glslang(source, "cs").code, "--set step=10 --set b=0,1,2")
        self.assertEqual(values, {"b": [{"total": 13, "items": [1, 2]}]})

    def test_wave_size(self):
        source = compute("RWStructuredBuffer<uint> o;", "o[id.x] = WaveActiveSum(1);", 8)
        self.assertEqual(self.values(source, "--wave-size 4")["o"], [4] * 8)
        self.assertEqual(self.values(source)["o"], [8] * 8)


class Pictures(RunCase):
    SAMPLE = """Texture2D t : register(t0); SamplerState s : register(s0);
        float4 main(float4 p : SV_Position) : SV_Target { return t.SampleLevel(s, p.xy / 2, 0); }"""

    def pixels(self, name):
        with Image.open(self.folder / name) as image:
            return image.size, list(image.convert("RGBA").getdata())

    def test_png_comes_back_unchanged(self):
        colours = [(255, 0, 0, 255), (1, 2, 3, 4), (0, 0, 0, 0), (128, 64, 200, 255)]
        image = Image.new("RGBA", (2, 2))
        image.putdata(colours)
        image.save(self.folder / "in.png")
        self.assertEqual(self.text(self.SAMPLE, "-T ps_6_0 --set t=@in.png --image out.png"), "")
        self.assertEqual(self.pixels("out.png"), ((2, 2), colours))

    def test_sampler(self):
        flags = "-T ps_6_0 --size 4x1 --elements t=2x1 --set t=1,0,0,0,2,0,0,0 --set s=nearest,"
        for mode, reds in [("wrap", [1, 2, 1, 2]), ("mirror", [1, 2, 2, 1])]:
            texels = self.values(self.SAMPLE, flags + mode)["SV_Target"]
            self.assertEqual([texel[0] for texel in texels], reds)

    def test_pattern_and_its_last_level(self):
        source = compute(
            "Texture2D t; RWStructuredBuffer<float4> o;",
            "o[0] = t[uint2(63, 0)]; o[1] = t.Load(int3(0, 0, 6));",
        )
        corner, average = self.values(source)["o"]
        self.assertEqual(corner, [1, 0, 1, 1])
        for channel in average[:3]:
            self.assertAlmostEqual(channel, 0.5, delta=0.005)

    def test_groups_cover_a_storage_texture(self):
        source = compute("RWTexture2D<float2> o;", "o[id.xy] = id.xy / 5.0;", 2)
        self.text(source, "--size 4x2 --image o=out.png")
        wanted = [(51 * x, 51 * y, 0, 255) for y in range(2) for x in range(4)]
        self.assertEqual(self.pixels("out.png"), ((4, 2), wanted))

    def test_texels_have_the_stated_format(self):
        for name, given, wanted in [
            ("rg8", "0.2,2", [0.2, 1]),
            ("rg8snorm", "-2,1", [-1, 1]),
            ("rg16f", "2049,1e9", [2048, "Infinity"]),
        ]:
            declaration = f'[[vk::image_format("{name}")]] RWBuffer<float2> o;'
            source = compute(declaration, "o[1] = o[0];")
            values = self.values(source, f"--set o={given} --elements o=2")
            self.assertEqual(values["o"], [wanted, wanted])

    def test_several_targets(self):
        source = """void main(float4 p : SV_Position, out int2 a : SV_Target0,
                              out float b : SV_Target2) { a = p.xy; b = p.x; }"""
        self.assertEqual(
            self.text(source, "-T ps_6_0 --size 2x1"),
            "SV_Target0[0, 0] = (0, 0)\nSV_Target0[1, 0] = (1, 0)\n"
            "SV_Target2[0, 0] = 0.5\nSV_Target2[1, 0] = 1.5\n",
        )

    def draw(self, entry, flags):
        stages = f"--stage vs_6_0 VS a.hlsl --stage ps_6_0 {entry} a.hlsl --size 1x1 "
        return self.values(PIPELINE, stages + flags)

    def test_linked_and_apart(self):
        flags = f"--set POSITION={COVERING} --set v.value=2"
        self.assertEqual(self.draw("PS", flags), {"SV_Target": [7]})
        self.assertEqual(self.draw("PS", flags + " --apart"), {"SV_Target": [2]})

    def test_default_triangle(self):
        self.assertEqual(self.draw("PS", ""), {"SV_Target": [7]})

    def test_a_strip(self):
        square = "--size 2x2 --set place=-1,-1,1,-1,-1,1,1,1 --set value=1,2,3,4"
        # The diagonal is a left edge of the second triangle, whose first vertex has the value 2.
        self.assertEqual(self.draw("First", square + " --strip"), {"SV_Target": [1, 2, 2, 2]})
        self.assertEqual(self.draw("First", square), {"SV_Target": [1, 0, 0, 0]})

    def test_instances(self):
        source = """
            struct Out { float4 p : SV_Position; nointerpolation uint n : N; };
            Out VS(float2 place : POSITION, uint n : SV_InstanceID) {
                Out o = {float4((place.x + n) / 2 - 1, place.y, 0, 1), n + 1};
                return o;
            }
            uint PS(Out o) : SV_Target { return o.n; }"""
        flags = "--stage vs_6_0 VS a.hlsl --stage ps_6_0 PS a.hlsl --size 4x1 --strip"
        flags += " --set place=0,-1,1,-1,0,1,1,1"
        self.assertEqual(self.values(source, flags), {"SV_Target": [1, 0, 0, 0]})
        self.assertEqual(self.values(source, flags + " --instances 3"), {"SV_Target": [1, 2, 3, 0]})

    def test_a_vertex_shader_alone(self):
        values = self.values(PIPELINE, "-T vs_6_0 -E VS --set place=1,2,3,4 --set value=5,6")
        self.assertEqual(values["SV_Position"], [[1, 2, 0.5, 1], [3, 4, 0.5, 1]])
        self.assertEqual((values["FIRST"], values["SECOND"]), ([5, 6], [7, 7]))

    def test_depth(self):
        flags = f"--set place={COVERING},{COVERING} --set value=1,1,1,2,2,2"
        self.assertEqual(self.draw("First", flags), {"SV_Target": [2]})
        values = self.draw("First", flags + " --depth")
        self.assertEqual(values, {"SV_Target": [1], "SV_Depth": [0.5]})


class Failures(RunCase):
    ENDLESS = compute("RWTexture2D<float> o; int n;", "while (n == 0)\no[id.xy] += 1;")

    def test_outside(self):
        flags = "--set scale=1 --set given=1,2,3"
        phrases = ["a.hlsl:6:", "thread (3, 0, 0)", "    6 | void", "Direct3D", "--allow outside"]
        self.fails(SCALE, flags, 1, *phrases)
        self.assertEqual(self.values(SCALE, flags + " --allow outside")["result"], [1, 2, 3, 0])

    def test_race_shows_both_accesses(self):
        source = compute("RWStructuredBuffer<uint> o;", "o[0] = id.x;", 64)
        self.fails(source, "", 1, "error: ", "note: the other access is here, in thread")

    def test_fault_of_a_vertex(self):
        source = """float4 VS(uint i : SV_VertexID) : SV_Position { return 1 / (i - 2); }
                    float PS() : SV_Target { return 1; }"""
        stages = "--stage vs_6_0 VS a.hlsl --stage ps_6_0 PS a.hlsl"
        self.fails(source, stages, 1, "a.hlsl:1:", "in vertex 2 of instance 0")

    def test_limits(self):
        self.fails(self.ENDLESS, "--max-steps 1000 --image out.png", 1, "a.hlsl:", "--max-steps")
        self.assertFalse((self.folder / "out.png").exists())
        self.fails(SCALE, "--elements result=1000000 --max-memory 1", 2, "--max-memory")

    def test_wrong_shader(self):
        self.fails("nonsense", "", 1, "a.hlsl:1:1: error")
        self.fails(b"not a module", "", 1, "hlspv: error")
        self.fails(hlsl(SCALE, "cs", "-spirv").code[:-40], "", 1, "hlspv: error")

    def test_wrong_command_lines(self):
        for flags, phrase in {
            "--set scael=1": "nothing named 'scael'",
            "--set scale=1,2": "takes 1 value, not 2",
            "--set scale=one": "32-bit float",
            "--set scale": "NAME=VALUE",
            "--set given=@absent": "cannot read 'absent'",
            "--set given[2000]=1": "whose length is 1024",
            "--set given[1].z=1": "nothing named",
            "--set given=@/dev/null": "a pipe or a device",
            "--image a.hlsl": "must end in .png",
            "--elements scale=2": "named 'scale'",
            "--elements given=0": "from 1",
            "--dispatch 1,0": "--dispatch takes",
            "--wave-size 12": "--wave-size takes",
            "--allow much": "--allow takes",
            "--trace 4": "is outside",
            "--image out.png": "writes none",
            "--vertices 3": "compute shader",
        }.items():
            with self.subTest(flags):
                self.fails(SCALE, flags, 2, phrase)
        self.fails(Pictures.SAMPLE, "-T ps_6_0 --instances 2", 2, "need a vertex shader")
        constant = compute(
            "[[vk::constant_id(0)]] const int level = 1; RWBuffer<int> o;", "o[0] = level;"
        )
        self.fails(constant, "--set levle=1", 2, "it uses o, level")
        self.fails(Pictures.SAMPLE, "-T ps_6_0 --set t=@a.hlsl", 2, "as a PNG")
        self.fails(Pictures.SAMPLE, "-T ps_6_0 --image absent/out.png", 2, "cannot write")

    def test_progress_and_interrupt(self):
        source = compute("RWTexture2D<float> o;", "for (int i = 0; i < 5000; i++) o[id.xy] += 1;")
        (self.folder / "a.hlsl").write_text(source)
        command = [HLSPV, "run", "-T", "cs_6_0", "a.hlsl", "--size", "999x999", "--image", "o.png"]
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        with subprocess.Popen(command, cwd=self.folder, stderr=theirs) as process:
            os.close(theirs)
            shown = os.read(ours, 100) if select.select([ours], [], [], 60)[0] else b""
            process.send_signal(signal.SIGINT)
        self.assertIn(b"running: ", shown)
        self.assertEqual(process.returncode, -signal.SIGINT)
        self.assertEqual(os.listdir(self.folder), ["a.hlsl"])


class Commentary(RunCase):
    SOURCE = compute(
        "RWStructuredBuffer<uint> o;",
        'uint x = id.x + 1;\nx *= 3;\nif (id.x == 0) printf("x is %u", x);\no[id.x] = x;',
        2,
    )

    def test_trace(self):
        output = self.text(self.SOURCE, "--trace 1,0,0")
        self.assertRegex(output, r"a.hlsl:3: uint x = id.x \+ 1; +// x = 2\n")
        self.assertRegex(output, r"a.hlsl:4: x \*= 3; +// x = 6\n")

    def test_trace_of_a_vertex(self):
        flags = "-T vs_6_0 -E VS --set value=5 --trace "
        self.assertRegex(self.text(PIPELINE, flags + "1"), r"// v\b.*\(0.75, 0.75\)")
        self.assertIn("the trace is empty", self.call(PIPELINE, flags + "3")[2])

    def test_json_stands_alone(self):
        status, output, errors = self.call(self.SOURCE, "--json --trace 1")
        self.assertEqual((status, json.loads(output)), (0, {"o": [3, 6]}))
        self.assertIn("x is 3\n", errors)

    def test_help(self):
        for words in [["run", "--help"], ["--help", "run"], ["--help", "man"]]:
            self.assertIn(b"wave", run(HLSPV, *words).stdout)
        self.assertIn(b"hlspv run FLAGS", run(HLSPV, "--help").stdout)
